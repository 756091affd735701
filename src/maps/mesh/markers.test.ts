import { describe, expect, it } from "vitest";
import { box, doorway, floor, objOf, placed, quad, Scene } from "../../../test/support/levels.ts";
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

  it.each([
    ["with a bed", { Bed: floor(0, -6, 10, 6, -3) }],
    ["with none", {}],
  ])("give no way through what stands in water %s", async (_, bed) => {
    const { terrain } = await loadMap(
      objOf({
        ...bed,
        Quay: box([-10, -3, -6], [0, 3, 6]),
        Dam: box([4, -3, -6], [5, 4, 6]),
        Pier: box([7, 1, -6], [8, 4, 0]),
        Water: floor(-10, -6, 10, 6),
      }),
    );
    expect([-5, 4.5].map((x) => terrain.floorsAt(x, 1))).toEqual([[3], [4]]);
    const [under] = terrain.cellsAt(7.5, -3);
    expect([under.height + under.water, under.height + under.headroom]).toEqual([0, 1]);
    const swim = (x) => findPath(terrain, { x: 2, y: 2 }, { x, y: 2 }, { mover: { swims: "only" } }).status;
    expect([swim(3), swim(9)]).toEqual(["found", "no-route"]);
  });

  it("give no sea under an island, but under a bridge that is one sheet", async () => {
    const Island = [...floor(-10, -6, 0, 6, 3), ...quad([0, 3, -6], [0, 3, 6], [4, -1, 6], [4, -1, -6])];
    const { terrain } = await loadMap(objOf({ Island, Bridge: floor(5, 0, 9, 2, 3), Water: floor(-20, -9, 20, 9) }));
    expect([-5, 7].map((x) => terrain.floorsAt(x, 1))).toEqual([[3], [-2, 3]]);
  });

  it("give floors that nobody stands on, and that shots pass over", async () => {
    const scene = new Scene({ ground });
    scene.add("Lava", floor(-2, -6, 2, 6, 0.125)).setExtras({ walkable: false });
    scene.add("Heat").setExtras({ surface: "ash" });
    const zone = createZone({ terrain: (await loadMap(await scene.glb())).terrain, kinds: {} });
    const [west, east] = [-5, 5].map((x) => ({ x, y: 0, z: 1.125 }));
    expect(findPath(zone.terrain, west, east).status).toBe("no-route");
    expect(zone.raycast(west, east)).toBeUndefined();
    expect(zone.raycast(west, { ...east, z: -0.875 }).at).toEqual({
      x: expect.closeTo(0),
      y: 0,
      z: expect.closeTo(0.125),
    });
  });

  const leaf = box([-0.03, 0, -0.45], [0.03, 2, 0.45]);
  const glass = box([-0.04, 1, -0.35], [0.04, 1.8, 0.35]);
  const handle = box([-0.1, 1, 0.2], [0.1, 1.05, 0.4]);
  it.each<[string, (scene: Scene) => unknown]>([
    ["with parts", (s) => s.add("Door", leaf).addChild(s.add("Glass", glass)).addChild(s.add("Knob", handle))],
    ["beside its handle", (s) => [s.add("Door", leaf), s.add("Door_Handle", handle)]],
    ["on a hinge", (s) => s.add("Door").addChild(s.add("Cube", leaf)).addChild(s.add("Knob", handle))],
    ["in a group that says so", (s) => s.add("Gate").setExtras({ door: "shut" }).addChild(s.add("Cube", leaf))],
  ])("give a door %s, all of which opens", async (_, build) => {
    const scene = new Scene({ ground, Wall: doorway(0.9) });
    build(scene);
    const { terrain } = await loadMap(await scene.glb());
    const pass = (opensDoors) => findPath(terrain, { x: -3, y: 0 }, { x: 3, y: 0 }, { mover: { opensDoors } }).status;
    expect([pass(false), pass(true), terrain.cellAt(0.8, 0).door]).toEqual(["no-route", "found", "none"]);
  });

  it("make no door of the floor over one, nor of a lamp beside it", async () => {
    const scene = new Scene({ ground, Walkway: box([-2, 2.8, -2], [2, 3, 2]), Door: box([0, 0, -1], [0.1, 3, 1]) });
    scene.add("Door_Light").setTranslation([5, 1, 0]);
    scene.add("PlayerCamera").setCamera(scene.document.createCamera());
    const { terrain, spawns } = await loadMap(await scene.glb());
    expect(terrain.cellsAt(0.05, 0).map(({ door }) => door)).toEqual(["shut", "none"]);
    expect([terrain.cellAt(5, 0).door, spawns]).toEqual(["none", []]);
  });

  it("hold where a compressor has moved each mesh to a child with no name", async () => {
    const scene = new Scene();
    const objects = { ground, Hedge: block(0), UCX_Hedge: block(3), Cave: block(6), Water: floor(-9, 0, -5, 4, 0.5) };
    for (const [name, soup] of Object.entries(objects)) {
      const child = scene.add("", placed(soup, 0, [0, -1, 0])).setTranslation([0, 1, 0]);
      scene
        .add(name)
        .setExtras(name === "Cave" ? { type: "portal" } : {})
        .addChild(child);
    }
    const { terrain, portals } = await loadMap(await scene.glb());
    expect([1, 4, 7].map((x) => terrain.cellAt(x, 1).height)).toEqual([0, 1, 0]);
    expect([terrain.cellAt(-7, 1).water, portals]).toMatchObject([0.5, [{ name: "Cave", x: 7, shape: "polygon" }]]);
  });

  it("are those of an OBJ's groups, where it has one object", async () => {
    const slab = box([-10, -3, -6], [10, 0, 6]);
    const groups = { Top: slab.slice(0, 6), Sides: slab.slice(6), Trigger_Trap: block(0) };
    const text = new TextDecoder().decode(objOf(groups)).replaceAll(/^o /gm, "g ");
    const { areas, terrain } = await loadMap(new TextEncoder().encode(`o Level\n${text}`));
    expect(areas).toMatchObject([{ name: "Trigger_Trap" }]);
    expect(terrain.floorsAt(-5, 0)).toEqual([0]);
  });

  it("let a copy of a collision mesh take the place of the copy of its object", async () => {
    const { terrain } = await loadMap(objOf({ ground, "Hedge.001": block(0), "UCX_Hedge_00.001": block(3) }));
    expect([1, 4].map((x) => terrain.cellAt(x, 1).height)).toEqual([0, 1]);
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
