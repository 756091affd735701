import { describe, expect, it } from "vitest";
import { box, doorway, floor, objOf, Scene } from "../../../test/support/levels.ts";
import { createZone, findPath } from "../../index.ts";
import { loadMap } from "../node.ts";

const ground = floor(-10, -6, 10, 6);
const block = (x, height = 1) => box([x, 0, 0], [x + 2, height, 2]);

describe("names and extras", () => {
  it("give spawns, portals and areas, which stop nobody", async () => {
    const scene = new Scene({ ground, Trigger_Ambush: block(2, 3), Start_Platform: block(-4), Exit_Sign: block(6) });
    scene.add("PlayerStart").setTranslation([1, 0.5, -2]);
    scene.add("Spawns").addChild(scene.add("Wolves").setTranslation([3, 0, 3]));
    scene.add("Cave", block(-8, 2)).setExtras({ type: "portal", map: "cave" });
    scene.add("Camera");
    const { terrain, spawns, portals, areas, objects } = await loadMap(await scene.glb());
    expect(spawns).toMatchObject([
      { name: "PlayerStart", x: 1, y: -2, z: 0.5 },
      { name: "Wolves", layer: "Spawns" },
    ]);
    expect(portals).toMatchObject([{ name: "Cave", x: -7, y: 1, shape: "polygon", properties: { map: "cave" } }]);
    expect(objects).toHaveLength(5);
    expect([3, -7, -3, 7].map((x) => terrain.floorsAt(x, 1))).toEqual([[0], [0], [1], [1]]);
    const zone = createZone({ terrain, kinds: { walker: { speed: 4 } } });
    const entered = [];
    zone.addArea(areas[0]);
    zone.on("area-enter", ({ area }) => entered.push(area));
    zone.spawn("walker", { at: { x: 3, y: -2 } }).travelTo({ x: 3, y: 4 });
    for (let tick = 0; tick < 60; tick++) zone.step();
    expect(entered).toEqual(["Trigger_Ambush"]);
  });

  it("give a door, which opens and locks as one", async () => {
    const { terrain } = await loadMap(
      objOf({ ground, Wall: doorway(2), "Door.001": box([-0.03, 0, -1], [0.03, 2, 1]) }),
    );
    const trip = [terrain, { x: -3, y: 0 }, { x: 3, y: 0 }] as const;
    const states = () => [-0.7, 0.7].map((y) => terrain.cellsAt(0.05, y)[0].door);
    expect(findPath(...trip).status).toBe("no-route");
    const zone = createZone({ terrain, kinds: { walker: { speed: 4, opensDoors: true } } });
    zone.spawn("walker", { at: trip[1] }).travelTo(trip[2]);
    for (let tick = 0; tick < 60; tick++) zone.step();
    expect(states()).toEqual(["open", "open"]);
    expect(terrain.setDoor({ x: 0.4, y: 0 }, "locked")).toBe(true);
    expect(states()).toEqual(["locked", "locked"]);
    expect(findPath(...trip, { mover: { opensDoors: true } }).status).toBe("no-route");
    expect(terrain.setDoor({ x: 5, y: 0 }, "open")).toBe(false);
  });

  it("give water, as deep as the ground lies under it, and surfaces", async () => {
    const scene = new Scene({
      Shore: floor(-10, -6, 0, 6),
      Bed: floor(0, -6, 10, 0, -3),
      Water: floor(0, -6, 10, 6, -0.5),
      Bridge: box([0, -0.2, -5], [10, 0, -3]),
      surface_mud: floor(-9, 0, -7, 2),
      Water_Tower: block(-3, 4),
    });
    scene.add("Road", floor(-6, -6, -4, 6)).setExtras({ surface: "road", cost: 0.5 });
    scene.add("Swamp").setTranslation([-8, 0, -3]).setExtras({ cost: 4 });
    scene.add("Lawn", floor(-3, -5, -1, -3, 0.05)).setExtras({ walkable: false });
    const { terrain } = await loadMap(await scene.glb());
    expect(terrain.cellsAt(5, -1)).toMatchObject([{ height: -3, water: 2.5 }]);
    expect(terrain.cellsAt(5, 3)).toMatchObject([{ height: -2.5, water: 2, blocked: false }]);
    expect(terrain.cellsAt(5, -4)).toMatchObject([{ water: 2.5 }, { height: 0, water: 0 }]);
    const spots = [
      [-8, 1],
      [-5, 0],
      [-8, -3],
      [-2, 1],
      [-2, -4],
    ];
    expect(spots.map(([x, y]) => terrain.cellAt(x, y))).toMatchObject([
      { surface: "mud" },
      { surface: "road", cost: 0.5 },
      { cost: 4 },
      { height: 4, water: 0 },
      { blocked: true },
    ]);
  });

  it("keep a sea only near the land", async () => {
    const { terrain } = await loadMap(objOf({ ground, Water: floor(-5000, -5000, 5000, 20, -0.5) }));
    expect(terrain.bounds).toEqual({ x: -74, y: -70, width: 148, height: 90 });
    expect([terrain.cellAt(-60, 0).water, terrain.cellAt(0, 0).water]).toEqual([2, 0]);
  });

  it.each(["UCX_Hedge", "UBX_Hedge_01", "Hedge-colonly", "Hedge_collision-convcolonly.001"])(
    "let %s take the place of what is seen",
    async (name) => {
      const { terrain } = await loadMap(
        objOf({ ground, Hedge: block(0), [name]: block(3), Rock: block(6), "Sky-noimp": block(-4) }),
      );
      expect([1, 4, 7, -3].map((x) => terrain.cellAt(x, 1).height)).toEqual([0, 1, 1, 0]);
    },
  );

  it("follow Godot where its suffixes make up the ground, and a property before that", async () => {
    const scene = new Scene({ "Ground-col": ground, Grass: block(0), "Crate-col": block(3) });
    scene.add("Rock", block(6)).setExtras({ collision: true });
    scene.add("Ghost-col", block(-4)).setExtras({ collision: false });
    const { terrain, convention } = await loadMap(await scene.glb());
    expect([1, 4, 7, -3].map((x) => terrain.cellAt(x, 1).height)).toEqual([0, 1, 1, 0]);
    expect(convention.description).toMatch(/Godot/);
  });
});
