// A level from a 3D tool, played: by hand, by click, and by a crowd.
import { expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { createZone } from "../src/index.ts";
import { loadMap } from "../src/maps/node.ts";
import { box, floor, house, objOf, placed } from "./support/levels.ts";
import { Link, play } from "./support/link.ts";

const body = { speed: 4, climb: 0.4, drop: 0.4 };
const kinds = { hero: body, guard: { ...body, solid: true } };
const { terrain } = await loadMap(objOf(house()));

function scene(at) {
  const zone = createZone({ terrain: terrain.fork(), kinds });
  const hero = zone.spawn("hero", { at, owner: "ada" });
  const link = new Link(zone, { controls: hero, view: { radius: 40 }, delayMs: 75, jitterMs: 10 });
  play(zone, link, 1);
  return { zone, hero, client: link.client, run: (seconds, each?) => play(zone, link, seconds, each) };
}

it("a player steers in at the door and up the stairs, and is never pulled back", () => {
  const { hero, client, run } = scene({ x: -3, y: 0.2, z: 0 });
  for (const [dx, dy, seconds] of [
    [1, 0, 1],
    [0, 1, 1.2],
    [1, 0, 2],
  ]) {
    client.me.steer(dx, dy);
    let last = { ...client.me };
    run(seconds, () => {
      expect(client.me.x).toBeGreaterThan(last.x - 0.002);
      expect(Math.abs(client.me.z - last.z)).toBeLessThan(0.25);
      last = { ...client.me };
    });
  }
  client.me.steer(0, 0);
  run(1);
  expect([hero.z, client.me.z]).toEqual([3, 3]);
  expect(distance(client.me, hero)).toBeLessThan(0.01);
});

it.each([8, 20, 45, 70, -33])(
  "a player who steers into a wall at %i° to the cells slides along it",
  async (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const level = await loadMap(
      objOf({ all: placed([...floor(-14, -3, 14, 3), ...box([-14, 0, 0], [14, 3, 0.3])], angle) }),
    );
    for (const into of [0.15, 0.5, 0.8]) {
      const zone = createZone({ terrain: level.terrain.fork(), kinds });
      const [[x, , y]] = placed([[-10, 0, -0.6]], angle);
      const hero = zone.spawn("hero", { at: { x, y }, owner: "ada" });
      const link = new Link(zone, { controls: hero, view: { radius: 20 }, delayMs: 50 });
      play(zone, link, 0.6);
      link.client.me.steer(Math.cos(angle + into), Math.sin(angle + into));
      play(zone, link, 3);
      link.client.me.steer(0, 0);
      play(zone, link, 0.4);
      const [[along, , across]] = placed([[hero.x, 0, hero.y]], -angle);
      expect(along + 10, `${into} rad into it`).toBeGreaterThan(0.6 * 12 * Math.cos(into));
      expect(across).toBeLessThan(-0.15);
      expect(distance(link.client.me, hero)).toBeLessThan(0.05);
    }
  },
);

it("a click upstairs gets there, and a watcher sees walkers on the right storey all the way", async () => {
  const { zone, hero, client, run } = scene({ x: -6, y: -6, z: 0 });
  const other = zone.spawn("hero", { at: { x: 1, y: -3, z: 3 } });
  const arrival = client.me.travelTo({ x: 1, y: -2, z: 3 });
  other.travelTo({ x: 6, y: -3, z: 0 });
  run(0.5);
  run(9, () => {
    expect(Math.abs(client.me.z - hero.z)).toBeLessThan(1);
    expect(Math.abs(client.entities.get(other.id).z - other.z)).toBeLessThan(1);
  });
  expect(await arrival).toMatchObject({ reason: "arrived" });
  expect([client.me.z, client.entities.get(other.id).z]).toEqual([3, 0]);
});

it("solids follow a player through the door and upstairs", () => {
  const zone = createZone({ terrain: terrain.fork(), kinds });
  const hero = zone.spawn("hero", { at: { x: 3, y: -1, z: 3 } });
  const guards = Array.from({ length: 8 }, (_, i) => zone.spawn("guard", { at: { x: -5, y: i - 4, z: 0 } }));
  for (const guard of guards) guard.follow(hero, { within: 2 });
  for (let tick = 0; tick < 500; tick++) zone.step();
  expect(guards.map(({ z }) => z)).toEqual(Array(8).fill(3));
  for (const guard of guards) expect(distance(guard, hero)).toBeLessThan(3.5);
});
