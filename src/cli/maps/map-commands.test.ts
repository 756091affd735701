import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { decode } from "fast-png";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { fixture, objectLayer, pngFile, refusal, tiledMap, tileLayer } from "../../../test/support/maps.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { WalkMap } from "../../terrain/walk/walk-map.ts";
import { inspectCommand } from "../inspect/inspect.ts";
import { pathCommand } from "../path.ts";
import { areaToPlay } from "../sandbox/spawn-area.ts";
import { findIslands } from "./islands.ts";
import { addMapOptions, loadMapFromOptions, spellAsFlags, toLoadOptions } from "./map-options.ts";
import { COLOURS } from "./map-picture.ts";

const folder = mkdtempSync(join(tmpdir(), "wayfare-cli-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

function written(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

async function run(command, ...args) {
  const write = vi.spyOn(process.stdout, "write").mockClear().mockReturnValue(true);
  await command().exitOverride().parseAsync(args, { from: "user" });
  return write.mock.calls.map(([text]) => text).join("");
}

function colourAt(file, x, y) {
  const { data, width } = decode(readFileSync(file));
  const at = (y * 32 * width + x * 32) * 3;
  return [...data.subarray(at, at + 3)];
}

const rooms = written("rooms.txt", "...#..\n.#.#..\n.#.###\n...#.#\n");
const wall = { width: 16, height: 16 };
const torn = written(
  "torn.tmj",
  JSON.stringify(tiledMap(3, 1, [tileLayer("My walls\x1b", ["010"]), objectLayer("Solid", [wall])])),
);

test.each([
  {
    collision: [
      { layer: "Tom's walls", tileIds: [1, 2] },
      { tileProperty: "solid", layers: ["A", "B"] },
    ],
  },
  {
    collision: [
      { layerProperty: "p" },
      { tileShapes: "exact" },
      { objectLayer: "*" },
      { objectType: "t" },
      { intGrid: "g", values: [3] },
    ],
  },
  { collision: "rpgjs", level: "World/Level", cellsPerTile: 2, properties: { height: "z", cost: false } },
  { heights: { min: -5, max: 9 }, waterLevel: -1, properties: false, legend: { 2: { cost: 3 } } },
  { heights: "terrain-rgb", voxels: { water: [1, 2], ladder: [3], air: [4], ground: true } },
])("the flags that spell %o give it back", (options) => {
  const words = spellAsFlags(options).match(/(?:'[^']*'|\\'|\S)+/g) ?? [];
  const args = words.map((word) => word.replace(/'([^']*)'|\\(')/g, "$1$2"));
  expect(toLoadOptions(addMapOptions(new Command()).parse(args, { from: "user" }).opts())).toEqual(options);
});

test("errors name flags, not options", async () => {
  const { code, message } = await refusal(loadMapFromOptions(torn, {}));
  expect([code, message.includes("--collision-object-layer Solid"), message.includes("{")]).toEqual([
    "ambiguous-collision",
    true,
    false,
  ]);
  expect((await refusal(loadMapFromOptions(torn, { tileIds: [1] }))).message).toBe(
    "--tile-ids needs --collision-layer.",
  );
});

test("a pit is reached but a plateau is an island", () => {
  const terrain = Terrain.fromRows(["v...^^#."], { v: { height: -2 }, "^": { height: 2 } });
  const reach = findIslands(WalkMap.of(terrain.store, readMover()));
  const main = [];
  reach.forEachMainCell(({ x }) => main.push(x));
  expect([main, reach.islands.map(({ cells }) => cells)]).toEqual([
    [0.5, 1.5, 2.5, 3.5],
    [2, 1],
  ]);
});

describe("inspect", () => {
  test("prints size, layers and conventions", async () => {
    const text = await run(inspectCommand, fixture("village.tmx"));
    for (const part of [
      "8 × 5 tiles",
      /Town\/Collision +3 tiles/,
      "--collision-layer-property solid",
      "1 spawn",
      "No islands",
    ]) {
      expect(text).toMatch(part);
    }
  });

  test("finds and draws islands", async () => {
    const png = join(folder, "rooms.png");
    const report = JSON.parse(await run(inspectCommand, rooms, "--json", "--png", png));
    expect(report).toMatchObject({ main: { cells: 10 }, islands: [{ cells: 4, box: { x: 4, y: 0 } }, { cells: 1 }] });
    expect([colourAt(png, 0, 0), colourAt(png, 3, 0)]).toEqual([COLOURS.ground, COLOURS.blocked]);
    expect(colourAt(png, 4, 0)[1]).toBeLessThan(150);
    expect(JSON.parse(await run(inspectCommand, rooms, "--json", "--flies")).islandCount).toBe(0);
    expect((await refusal(run(inspectCommand, rooms, "--png", rooms))).message).toContain("would overwrite the map");
  });

  test("opens what loadMap would ask about, and says what it assumed", async () => {
    const text = await run(inspectCommand, torn);
    expect(text).toContain("This report assumes --collision-layer 'My walls");
    expect(text).not.toContain("\x1b");
  });

  test("describes tilesets and templates", async () => {
    expect(await run(inspectCommand, fixture("sets/terrain.tsx"))).toContain('"collides" (2 tiles)');
    expect(JSON.parse(await run(inspectCommand, fixture("sets/chest.tx"), "--json")).format).toBe("tiled-template");
  });
});

describe("path", () => {
  const path = (...args) => run(pathCommand, rooms, "--tiles", "--from", "0,2", ...args);

  test("prints, draws and gives JSON", async () => {
    expect(await path("--to", "2,2")).toContain("4.00 m through 4 points.\n0.5,2.5\n0.5,3.5\n2.5,3.5\n2.5,2.5\n");
    expect(await path("--to", "2,2", "--draw")).toContain("A#B###\n***#.#");
    const png = join(folder, "path.png");
    expect(JSON.parse(await path("--to", "2,2", "--json", "--png", png))).toMatchObject({ status: "found", length: 4 });
    expect(colourAt(png, 1.5, 3.5)).toEqual(COLOURS.path);
    expect(process.exitCode).toBeUndefined();
  });

  test("says when a flag has no effect", async () => {
    const idle = ["--to", "2,2", "--no-project", "--no-smooth", "--movement", "tiles-4"];
    expect(await path(...idle)).toMatch(/--no-project has no effect.*\n--no-smooth has no effect/);
    expect(JSON.parse(await path(...idle, "--json")).notes).toHaveLength(2);
    vi.spyOn(process.stderr, "write").mockReturnValue(true);
    await expect(path("--to", "2,2", "--json", "--draw")).rejects.toThrow("cannot be used with");
  });

  test("says why there is no route", async () => {
    expect(await path("--to", "1,1")).toContain("the goal, 1.5,1.5, is blocked");
    expect(await path("--to", "5,0")).toContain("cannot be reached");
    expect(process.exitCode).toBe(2);
    expect((await refusal(path("--to", "9,0"))).message).toContain("--to at (9.5, 0.5) is outside");
  });
});

test("inspect leads with the value that it does not know, and counts the walls that it does", async () => {
  const lines = (await run(inspectCommand, written("slip.csv", "0,1,1\n0,n/a,0\n0,0,0\n"))).split("\n");
  expect(lines[0]).toContain('"n/a" (first at column 1, row 1)');
  expect(lines.join()).toContain("6 open, 3 blocked");
});

test("each flag that is advised for a steep mountain makes it walkable", async () => {
  const rows = Array.from({ length: 24 }, (_, y) => [0, ...Array.from({ length: 24 }, (_, x) => 5 * (x + y))]);
  const file = written("peak.png", pngFile([24, 24, 8, 0], rows.flat()));
  const heights = { min: 0, max: 200 };
  const [, heightScale, cellsPerTile] = /--height-scale (\S+) .*--cells-per-tile (\d+)/
    .exec((await loadMapFromOptions(file, { heights })).notes[0])
    .map(Number);
  for (const flags of [{ heightScale }, { cellsPerTile }]) {
    const map = await loadMapFromOptions(file, { heights, ...flags });
    const { area, notes } = areaToPlay(map, () => {});
    expect([area, ...map.notes, ...notes]).toEqual([map.terrain.bounds.width ** 2]);
  }
  const drowned = await loadMapFromOptions(file, { waterLevel: 27 });
  expect(areaToPlay(drowned, () => {}).notes[0]).toContain("lower --water-level");
});

test("players start at their spawn though it is in the smaller room, and wanderers live round theirs", async () => {
  const walls = tileLayer("Walls", Array(3).fill(`${"0".repeat(30)}1${"0".repeat(40)}`));
  const marks = objectLayer("Marks", [
    { name: "Enemy spawn", x: 8, y: 8 },
    { name: "Start", x: 16 * 28.5, y: 24 },
  ]);
  const map = await loadMapFromOptions(written("rooms.tmj", JSON.stringify(tiledMap(71, 3, [walls, marks]))), {});
  const { entrance, anywhere } = areaToPlay(map, () => {});
  const random = new Random(1);
  expect(entrance).toEqual({ x: 28.5, y: 1.5, z: 0 });
  expect(Math.max(...Array.from({ length: 100 }, () => anywhere(random).x))).toBeLessThan(7);
});
