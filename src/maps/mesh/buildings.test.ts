import { expect, it } from "vitest";
import { box, floor, house, objOf } from "../../../test/support/levels.ts";
import { Link, play } from "../../../test/support/link.ts";
import { createZone, findPath, restoreZone, Terrain } from "../../index.ts";
import { Buildings, loadMap, loadMesh } from "../node.ts";

const kinds = { walker: { speed: 4, climb: 0.4, drop: 0.4 } };
const { Ground: _, ...standing } = house();
const meshes = {
  house: await loadMesh(objOf(standing)),
  wall: await loadMesh(objOf({ wall: box([-0.2, 0, -3], [0.2, 2.5, 3]) })),
};
const { terrain: level } = await loadMap(objOf({ ground: floor(-20, -20, 20, 20, 1) }));

it("a building goes up in a running zone, is seen by its clients, outlasts a restore and comes down", () => {
  const zone = createZone({ terrain: level.fork(), kinds });
  const walker = zone.spawn("walker", { at: { x: 4, y: -15 }, owner: "ada" });
  const link = new Link(zone, { controls: walker, view: { radius: 40 } });
  play(zone, link, 1);
  zone.data.buildings = {};
  const id = new Buildings(zone.terrain, meshes, zone.data.buildings).add("house", {
    at: { x: 0, y: -4 },
    yaw: Math.PI / 2,
  });
  const order = walker.travelTo({ x: 1, y: 0, z: 4 });
  play(zone, link, 12);
  expect(order.end.reason).toBe("arrived");
  expect(link.client.terrain.floorsAt(1, 0)).toEqual([1, 4, 7.203125]);
  expect(link.client.me.z).toBeCloseTo(4, 1);

  const later = restoreZone(zone.snapshot(), { terrain: level.fork(), kinds });
  const buildings = new Buildings(later.terrain, meshes, later.data.buildings);
  expect(buildings.list()).toEqual([{ id, name: "house", at: { x: 0, y: -4, z: 1 }, yaw: Math.PI / 2 }]);
  expect([buildings.remove(id), buildings.remove(id)]).toEqual([true, false]);
  later.step();
  expect(later.terrain.store.edits()).toEqual([]);
  expect(later.entity(walker.id).z).toBe(1);
});

it("buildings that overlap come down in any order, and leave the ground as it was", () => {
  const sites = [0, 1, 2].map((i) => ({ at: { x: i / 4, y: 0, z: 1 + i }, yaw: i }));
  const built = (which: number[]) => {
    const terrain = level.fork();
    terrain.setCell(0.1, 0.1, { cost: 3 });
    const buildings = new Buildings(terrain, meshes);
    return { terrain, buildings, ids: which.map((i) => buildings.add("wall", sites[i])) };
  };
  for (const order of [
    [0, 1, 2],
    [1, 2, 0],
    [2, 0, 1],
  ]) {
    const { terrain, buildings, ids } = built([0, 1, 2]);
    for (const [count, i] of order.entries()) {
      buildings.remove(ids[i]);
      expect(terrain.store.edits()).toEqual(built(order.slice(count + 1).sort()).terrain.store.edits());
    }
  }
});

it("a building stands on cells of a metre too, and is refused whole where it does not fit", () => {
  const terrain = Terrain.flat(20, 20);
  const buildings = new Buildings(terrain, meshes);
  buildings.add("wall", { at: { x: 10.5, y: 10 } });
  expect(findPath(terrain, { x: 5, y: 10 }, { x: 15, y: 10 }).length).toBeGreaterThan(11.5);
  expect(() => buildings.add("house", { at: { x: 15, y: 10 } })).toThrow(/Part of "house"/);
  expect(() => buildings.add("castle" as "wall", { at: { x: 5, y: 5 } })).toThrow(/one of the meshes/);
  expect(buildings.list()).toHaveLength(1);
});
