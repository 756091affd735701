import { describe, expect, test } from "vitest";
import {
  fixture,
  linePoints,
  load,
  objectLayer,
  propertyList,
  refusal,
  tiledMap,
  tileLayer,
  tileRows,
  tileset,
} from "../../../test/support/maps.ts";
import { Random } from "../../base/random.ts";
import { findPath } from "../../nav/query/index.ts";
import { loadMap } from "../node.ts";

const village = (options) => loadMap(fixture("village.tmx"), options);
const tilesWith = (...all) => ({
  tilesets: [tileset(all.map((each, id) => ({ id, properties: propertyList(each) })))],
});
const HOUSE = ["...##...", "...#....", "........", "........", "........"];

test.each([
  { layer: "COLL*" },
  { layer: "Town" },
  { layer: "town/collision" },
  { layer: "*", tileIds: [1] },
  { layerProperty: "Solid" },
  { tileProperty: "collides" },
  { tileProperty: "collides", layers: ["Collision"] },
  ({ type }) => type === "Stone",
])("%o picks the house", async (collision) => {
  expect(tileRows(await village({ collision }))).toEqual(HOUSE);
});

test("rules add up, and the objects that they take become obstacles", async () => {
  const map = await village({ collision: [{ layer: "Collision" }, { objectType: "furn*" }] });
  expect(tileRows(map)).toEqual([...HOUSE.slice(0, 4), ".....##."]);
  expect(map.objects[2].role).toBe("obstacle");
});

test("a callback and a legend can give whole cells", async () => {
  const { terrain } = await village({
    collision: ({ layer, column, row }) => layer === "Ground" && column === row && { cost: 1 + row },
    legend: { pond: { surface: "reeds" } },
  });
  expect([terrain.cellAt(3, 3).cost, terrain.cellAt(3, 2).cost, terrain.cellAt(1, 3).surface]).toEqual([4, 1, "reeds"]);
});

test.each([
  [{ layer: "Fences" }, '"Ground", "Town/Collision"'],
  [{ layer: "Collision", tileIds: [4] }, "none of 4"],
  [{ layerProperty: "hard" }, '"hard" is true for no layer'],
  [{ tileProperty: "collides", layers: ["Ground"] }, "true for no tile"],
  [{ tileProperty: "collides", layers: ["Collision", "Roof"] }, '"Roof"'],
  [{ tileShapes: "exact" }, "collision shapes"],
  [{ objectLayer: "Ground" }, '"Things"'],
  [{ objectType: "Rock" }, '"Spawn"'],
  [{ intGrid: "Collision" }, "The map has none"],
  ["grid-engine", "ge_collide"],
  ["rpgjs", '"collision"'],
])("%o matches nothing, and says so", async (collision, part) => {
  const { code, message } = await refusal(village({ collision }));
  expect(code).toBe("no-match");
  expect(message).toContain(part);
});

describe("properties", () => {
  const file = tiledMap(2, 1, [tileLayer("Ground", ["12"])], tilesWith({ cost: "dear" }, { Level: 2, water: true }));

  test("can be renamed or left unread", async () => {
    const renamed = await load(file, { collision: "none", properties: { height: "level" } });
    expect(renamed.terrain.cellAt(1, 0)).toMatchObject({ height: 2, water: 2 });
    expect((await load(file, { collision: "none", properties: false })).terrain.cellAt(1, 0).water).toBe(0);
  });

  test("that cannot be used are noted, or refused if they were asked for", async () => {
    expect((await load(file, { collision: "none" })).notes[0]).toContain('"cost" of tile 0 of "art" cannot be used');
    const refused = async (properties) => (await refusal(load(file, { collision: "none", properties }))).code;
    expect([await refused({ cost: "cost" }), await refused({ door: "gate" })]).toEqual(["malformed-map", "no-match"]);
  });
});

test("grid-engine blocks empty cells, and edges from one side only", async () => {
  const tiles = tilesWith({}, { ge_collide: true }, { ge_collide_left: true });
  for (const cellsPerTile of [1, 2]) {
    const layers = [tileLayer("Ground", ["13110"]), tileLayer("Trees", ["00020"])];
    const map = await load(tiledMap(5, 1, layers, tiles), { cellsPerTile });
    expect([map.convention.collision, tileRows(map)]).toEqual(["grid-engine", ["...##"]]);
    expect(findPath(map.terrain, map.tile(0, 0), map.tile(2, 0)).status).toBe("no-route");
    expect(findPath(map.terrain, map.tile(2, 0), map.tile(0, 0)).status).toBe("found");
  }
});

test("rpgjs lets the topmost tile at level 0 decide", async () => {
  const tiles = tilesWith({}, { collision: true }, { collision: true, z: 1 });
  const roof = tileLayer("Roof", ["200000"], { properties: propertyList({ z: 1 }) });
  const map = await load(tiledMap(6, 1, [tileLayer("Low", ["121100"]), tileLayer("High", ["012330"]), roof], tiles));
  expect([map.convention.collision, tileRows(map)]).toEqual(["rpgjs", ["..#.##"]]);
});

test("a line across the map is a thin wall without a gap, at any angle", async () => {
  const random = new Random(3);
  const mover = { radius: 0.1 };
  for (let i = 0; i < 60; i++) {
    // On multiples of 8 px, so that many lines pass exactly through centres and corners.
    const polyline = linePoints(
      ...[-8, 8 * random.below(16), 136].map((y): [number, number] => [24 + 8 * random.below(11), y]),
    );
    const map = await load(tiledMap(8, 8, [objectLayer("Walls", [{ polyline }])]));
    expect(tileRows(map).join("")).not.toContain("#");
    expect(findPath(map.terrain, map.tile(0, 0), map.tile(7, 7), { mover }).status).toBe("no-route");
    expect(findPath(map.terrain, map.tile(0, 0), map.tile(0, 7), { mover }).status).toBe("found");
  }
});

describe("with no rule", () => {
  test("conventions that pick the same tiles are one, and it is named", async () => {
    const map = await village({});
    expect(tileRows(map)).toEqual(HOUSE);
    const description = 'layers with the property "solid" (3 tiles)';
    expect(map.convention).toEqual({ collision: { layerProperty: "solid" }, detected: true, description });
  });

  test("a layer called Collision counts before one called Walls, and No collision does not count", async () => {
    const layers = [tileLayer("Walls", ["110"]), tileLayer("Collision", ["100"]), tileLayer("No collision", ["001"])];
    expect(tileRows(await load(tiledMap(3, 1, layers)))).toEqual(["#.."]);
  });

  test("two that differ are both offered, as options", async () => {
    const layers = [tileLayer("Ground", ["12"]), tileLayer("Obstacles", ["10"])];
    const { code, message } = await refusal(load(tiledMap(2, 1, layers, tilesWith({}, { collides: true }))));
    expect(code).toBe("ambiguous-collision");
    expect(message).toContain('{ collision: { layer: "Obstacles" } }');
    expect(message).toContain('{ collision: { tileProperty: "collides" } }');
  });

  test("several codes from a collision tileset are not all taken for walls", async () => {
    const file = tiledMap(2, 1, [tileLayer("Collision", ["12"])], { tilesets: [tileset([], { name: "collision" })] });
    expect((await refusal(load(file))).message).toContain('{ layer: "Collision", tileIds: [1] }');
  });

  test("a map that marks nothing is not silently open", async () => {
    const file = tiledMap(2, 1, [tileLayer("Trees", ["10"])]);
    const { code, message } = await refusal(load(file));
    expect(code).toBe("no-collision");
    expect(message).toMatch(/\{ collision: "none" \}.*\{ collision: \{ layer: "Trees" \} \}/s);
    expect(tileRows(await load(file, { collision: "none" }))).toEqual([".."]);
  });
});
