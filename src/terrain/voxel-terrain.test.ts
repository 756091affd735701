import { expect, test } from "vitest";
import { Random } from "../base/random.ts";
import { findPath } from "../nav/query/index.ts";
import { MAX_FLOORS } from "./cell.ts";
import { chunkKey } from "./chunk.ts";
import { VoxelTerrain } from "./voxel-terrain.ts";

const BLOCKS = {
  "#": "solid",
  ".": "air",
  "~": "water",
  H: "ladder",
  _: { height: 0.5, surface: "slab", cost: 2 },
  "|": { blocked: true },
};

/** Each string is a column, from the bottom up. */
function fromColumns(...columns: string[]) {
  const bounds = { x: 0, y: 0, width: columns.length, height: 1 };
  return VoxelTerrain.fromBlocks({ bounds, maxZ: 200, blockAt: (x, _, z) => BLOCKS[columns[x][z] ?? "."] });
}

function editableWorld() {
  const blocks = new Map();
  const blockAt = (x, y, z) => blocks.get(`${x},${y},${z}`) ?? (z < 0 ? "solid" : "air");
  const make = () =>
    VoxelTerrain.fromBlocks({ bounds: { x: -32, y: 0, width: 64, height: 3 }, minZ: -2, maxZ: 6, blockAt });
  return { make, put: (x, y, z, block) => blocks.set(`${x},${y},${z}`, block) };
}

test.each([
  ["##", [{ height: 2, headroom: Infinity }]],
  ["#...#.##", [{ height: 1, headroom: 3 }, { height: 5, headroom: 1 }, { height: 8 }]],
  ["#~~.~", [{ height: 1, water: 2 }]],
  ["#HHH.H", [{ height: 1, ladder: 5 }]],
  ["#..H", [{ height: 1, ladder: 0 }]],
  ["#_~.#", [{ height: 1.5, water: 1.5, headroom: 2.5, surface: "slab", cost: 2 }, { height: 5 }]],
  ["#|", [{ height: 2, blocked: true }]],
  ["..~", [{ blocked: true, headroom: 0 }]],
])("the column %s has its floors", (column, floors) => {
  expect(fromColumns(column).cellsAt(0, 0)).toMatchObject(floors);
});

test("of too many floors, the roomiest are kept", () => {
  const heights = fromColumns(`${"#.".repeat(80)}#...#`).floorsAt(0, 0);
  expect([heights.length, ...heights.slice(-2)]).toEqual([MAX_FLOORS, 161, 165]);
});

test("a ladder leads up a cliff, and a low tunnel lets only the small through", () => {
  const status = (terrain, mover) => findPath(terrain, { x: 0.5, y: 0.5 }, { x: 2.5, y: 0.5 }, { mover }).status;
  const cliff = fromColumns("#", "#HHHH", "#####");
  expect([status(cliff, {}), status(cliff, { climbsLadders: true })]).toEqual(["no-route", "found"]);
  const tunnel = fromColumns("#", "#.####", "#");
  expect([status(tunnel, {}), status(tunnel, { height: 0.9 })]).toEqual(["no-route", "found"]);
});

test.each(["made", "not yet made", "evicted"])("a change in a chunk that was %s is heard, in forks too", (state) => {
  const { make, put } = editableWorld();
  const terrain = make();
  const fork = terrain.fork().fork();
  if (state !== "not yet made") terrain.cellAt(5, 1);
  if (state === "evicted") terrain.store.evict(chunkKey(0, 0));
  const heard = new Set();
  fork.store.watch((x, y) => heard.add(`${x},${y} is at ${fork.floorsAt(x, y)}`));
  put(5, 1, 0, "solid");
  terrain.blocksChanged(5, 1);
  expect([...heard]).toEqual(["5,1 is at 1"]);
  expect(terrain.store.versionOf(chunkKey(0, 0))).toBeGreaterThan(0);
  for (const { store } of [terrain, fork])
    expect(store.edits()).toMatchObject([{ x: 5, y: 1, floors: [{ height: 1 }] }]);
});

test("after any changes and evictions, floors and paths are those of a fresh terrain", () => {
  const random = new Random(11);
  const { make, put } = editableWorld();
  const terrain = make();
  const crossing = (ground) => {
    const { status, length } = findPath(ground, { x: -7.5, y: 1.5 }, { x: 7.5, y: 1.5 }, { smooth: false });
    return `${status} ${length.toFixed(3)}`;
  };
  const outcomes = new Set();
  for (let round = 0; round < 60; round++) {
    const [x, y, block] = [random.below(6) - 3, random.below(3), ["solid", "air", "air", "water"][random.below(4)]];
    for (let z = 0; z < 2; z++) for (const dx of [0, 1]) put(x + dx, y, z, block);
    if (random.next() < 0.3) terrain.store.evict(chunkKey(random.below(2) - 1, 0));
    terrain.blocksChanged(x, y, { width: 2, height: 1 });
    const fresh = make();
    expect(terrain.cellsAt(x + 1, y)).toEqual(fresh.cellsAt(x + 1, y));
    expect(crossing(terrain)).toBe(crossing(fresh));
    outcomes.add(crossing(terrain));
  }
  expect(outcomes.size).toBeGreaterThan(2);
});

test("mistakes are named", () => {
  const bounds = { x: 0, y: 0, width: 1, height: 1 };
  expect(() => VoxelTerrain.fromBlocks({ bounds, maxZ: 5000, blockAt: () => "air" })).toThrow("maxZ");
  expect(() => VoxelTerrain.fromBlocks({ bounds, maxZ: 1, blockAt: () => 7 }).cellAt(0, 0)).toThrow("blockAt()");
  expect(() => fromColumns("#").blocksChanged(0, 0, { width: 2, height: 1 })).toThrow("outside the terrain");
});
