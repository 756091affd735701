import { expect, test } from "vitest";
import { fixture, load, refusal, tileRows } from "../../../test/support/maps.ts";
import { loadMap } from "../node.ts";

const keep = (options = {}) => loadMap(fixture("keep.ldtk"), options);
const intGrid = (name, gridSize, cells) => {
  const side = Math.sqrt(cells.length);
  return { __identifier: name, __type: "IntGrid", __gridSize: gridSize, __cWid: side, __cHei: side, intGridCsv: cells };
};
const level = (identifier, cells, more = {}) => ({
  identifier,
  pxWid: 32,
  pxHei: 32,
  layerInstances: [intGrid("Walls", 16, cells)],
  ...more,
});

test("a linear world is laid edge to edge, external levels included", async () => {
  const map = await keep();
  expect(map.convention.collision).toEqual({ intGrid: "Rooms", values: [1] });
  expect(tileRows(map)).toEqual(["####..#", "......#", "....###"]);
  expect(map.levels).toMatchObject([{ properties: { dark: true } }, { name: "Yard", tiles: { x: 4, y: 0, width: 3 } }]);
  expect(map.areas).toMatchObject([{ type: "Trap", x: 5, y: 1.5, properties: { lever: { x: 4.5, y: 0.5 } } }]);
});

test("a level has its own coordinates, fields, entities and tagged tiles", async () => {
  const collision = [{ intGrid: "rooms" }, { tileProperty: "Heavy" }];
  const map = await keep({ level: "hall", collision });
  expect(tileRows(map)).toEqual(["####", "....", "#..#"]);
  expect([map.properties, map.terrain.cellAt(2, 2).cost]).toEqual([{ dark: true }, 4]);
  expect(map.objects[0]).toMatchObject({ id: "guard", role: "other", x: 1.5, y: 1.5 });
  expect(map.patrols[0].points.map(({ x }) => x)).toEqual([1.5, 3.5]);
});

test("a legend gives meaning to IntGrid values, by name or number", async () => {
  for (const key of ["Moat", "2"]) {
    expect((await keep({ level: "Hall", legend: { [key]: { water: 3 } } })).terrain.cellAt(0, 2).water).toBe(3);
  }
});

test("a level's own file loads by itself", async () => {
  expect(tileRows(await loadMap(fixture("keep/Yard.ldtkl")))).toEqual(["..#", "..#"]);
});

test("several worlds need a choice, of a world or a level", async () => {
  const worlds = [
    { identifier: "Up", worldLayout: "LinearVertical", levels: [level("A", [1, 0, 0, 0]), level("B", [0, 0, 0, 1])] },
    {
      identifier: "Free",
      levels: [level("A", [0, 1, 0, 0], { worldX: -32 }), level("Attic", [1, 1, 1, 1], { worldDepth: 1 })],
    },
  ];
  const project = (level?) => load({ jsonVersion: "1.5.3", levels: [], worlds }, { level });
  expect((await refusal(project())).message).toContain('{ level: "Free/Attic" }');
  expect([(await refusal(project("A"))).code, (await refusal(project("C"))).code]).toEqual([
    "ambiguous-level",
    "unknown-level",
  ]);
  expect(tileRows(await project("Up"))).toEqual(["#.", "..", "..", ".#"]);
  expect((await project("Free/A")).tiles.x).toBe(0);
  const free = await project("Free");
  expect([free.tiles.x, tileRows(free), free.notes]).toEqual([-2, [".#", ".."], [expect.stringContaining("Attic")]]);
});

test("layers on different grids meet on the finest that a rule names", async () => {
  const layerInstances = [intGrid("Coarse", 32, [1]), intGrid("Fine", 16, [0, 1, 0, 0])];
  const project = (...names) =>
    load(
      { jsonVersion: "1", levels: [level("A", [], { layerInstances })] },
      { collision: names.map((name) => ({ intGrid: name })) },
    );
  expect(tileRows(await project("Coarse"))).toEqual(["#"]);
  expect(tileRows(await project("Fine"))).toEqual([".#", ".."]);
  expect(tileRows(await project("Coarse", "Fine"))).toEqual(["##", "##"]);
});

test("a tagged tile counts under another, and where an IntGrid's rules drew it", async () => {
  const defs = { tilesets: [{ uid: 1, enumTags: [{ enumValueId: "Solid", tileIds: [7] }] }] };
  const drawing = { __tilesetDefUid: 1, autoLayerTiles: [7, 3].map((t) => ({ px: [16, 0], t })) };
  for (const __type of ["AutoLayer", "IntGrid"]) {
    const layerInstances = [{ ...intGrid("Ground", 16, [0, 0, 0, 0]), __type, ...drawing }];
    const project = { jsonVersion: "1.5.3", defs, levels: [level("Hall", [], { layerInstances })] };
    expect(tileRows(await load(project, { collision: { tileProperty: "Solid" } }))).toEqual([".#", ".."]);
  }
});

test("a tile's custom data may have no-break spaces", async () => {
  const defs = { tilesets: [{ uid: 1, customData: [{ tileId: 7, data: '{\u00a0"solid":\u00a0true }' }] }] };
  const drawing = { __type: "Tiles", __tilesetDefUid: 1, gridTiles: [{ px: [16, 0], t: 7 }] };
  const layerInstances = [{ ...intGrid("Ground", 16, [0, 0, 0, 0]), ...drawing }];
  const map = await load({ jsonVersion: "1.5.3", defs, levels: [level("Hall", [], { layerInstances })] });
  expect(tileRows(map)).toEqual([".#", ".."]);
});

test("levels of a project too old to place them lie side by side", async () => {
  const map = await load({ jsonVersion: "0.5.2", levels: [level("A", [1, 0, 0, 0]), level("B", [0, 0, 0, 1])] });
  expect(tileRows(map)).toEqual(["#...", "...#"]);
});

test.each(["walls", ""])("beside %j, water is deep, lava blocks, and any other value is noted", async (first) => {
  const names = [first, "Water", "hot_lava", ...(first ? ["dirt"] : [])];
  const intGridValues = names.map((identifier, i) => ({ value: i + 1, identifier }));
  const layerInstances = [{ ...intGrid("Ground", 16, [1, 2, 3, first ? 4 : 0]), layerDefUid: 1 }];
  const file = {
    jsonVersion: "1.5.3",
    defs: { layers: [{ uid: 1, intGridValues }] },
    levels: [level("A", [], { layerInstances })],
  };
  const map = await load(file);
  expect([tileRows(map), map.terrain.cellAt(1, 0).water, map.terrain.cellAt(0, 1).surface]).toEqual([
    ["#.", "#."],
    2,
    "lava",
  ]);
  expect(map.notes.map((note) => /"(\w+)"/.exec(note)[1])).toEqual(names.slice(1));
  expect(tileRows(await load(file, { collision: map.convention.collision }))).toEqual(tileRows(map));
  const described = await load(file, { legend: { water: { cost: 2 }, hot_lava: { cost: 9 } } });
  expect([tileRows(described), described.terrain.cellAt(1, 0).water]).toEqual([["#.", ".."], 0]);
});

test.each([
  ["deepwater", 2],
  ["SHALLOWWATER", 0.5],
  ["water_deep", 2],
  ["seawater", 2],
  ["watermelon", 0],
  ["seat", 0],
])("the value %s has %d m of water", async (name, depth) => {
  const intGridValues = ["walls", name].map((identifier, i) => ({ value: i + 1, identifier }));
  const layerInstances = [{ ...intGrid("Ground", 16, [1, 2, 0, 0]), layerDefUid: 1 }];
  const levels = [level("A", [], { layerInstances })];
  const { terrain } = await load({ jsonVersion: "1.5.3", defs: { layers: [{ uid: 1, intGridValues }] }, levels });
  expect(terrain.cellAt(1, 0).water).toBe(depth);
});
