import { expect, test } from "vitest";
import { codeOf } from "../../test/support/zones.ts";
import { chunkKey, chunkXOf, chunkYOf } from "./chunk.ts";
import { Terrain } from "./terrain.ts";

test("rows, a legend and points inside cells", () => {
  const terrain = Terrain.fromRows([".#", "🌊^"], { "🌊": { water: 2 }, "^": { height: 1.51, cost: 3 } });
  expect(terrain.bounds).toEqual({ x: 0, y: 0, width: 2, height: 2 });
  expect([terrain.isBlocked(0.9, 0.9), terrain.isBlocked(1.1, 0), terrain.isBlocked(-0.1, 0)]).toEqual([
    false,
    true,
    true,
  ]);
  expect(terrain.cellAt(0, 1).water).toBe(2);
  expect(terrain.cellAt(1.5, 1.5)).toMatchObject({ height: 97 / 64, cost: 3, blocked: false });
});

test("a huge flat terrain makes only the chunks that are touched", () => {
  const terrain = Terrain.flat(100_000_000, 100_000_000);
  terrain.setBlocked(99_999_999, 5, true);
  expect([terrain.isBlocked(99_999_999, 5), terrain.isBlocked(99_999_998, 5)]).toEqual([true, false]);
  expect(terrain.store.loadedCount).toBe(1);
});

test("floors are sorted, edited one at a time, and can be taken away", () => {
  const terrain = Terrain.flat(4, 4);
  terrain.setFloors(1, 1, [{ height: 5 }, { height: 0, water: 2 }, { height: 9, blocked: true }]);
  expect(terrain.floorsAt(1, 1)).toEqual([0, 5]);
  terrain.setCell(1, 1, { door: "shut" }, 4);
  expect(terrain.cellsAt(1, 1).map(({ door }) => door)).toEqual(["none", "shut", "none"]);
  terrain.setFloors(1, 1, []);
  expect([terrain.floorsAt(1, 1), terrain.isBlocked(1, 1)]).toEqual([[], true]);
});

test("a fork starts as its parent is, and then each goes its own way", () => {
  const parent = Terrain.flat(4, 4);
  parent.setBlocked(0, 0, true);
  const fork = parent.fork();
  fork.setBlocked(1, 0, true);
  parent.setBlocked(0, 0, false);
  expect([0, 1].map((x) => fork.isBlocked(x, 0))).toEqual([true, true]);
  expect([0, 1].map((x) => parent.isBlocked(x, 0))).toEqual([false, false]);
  expect(parent.store.edits()).toEqual([]);
});

test("edits outlast eviction, and any number of distinct ones fit a chunk", () => {
  const terrain = Terrain.fromFunction({ x: -32, y: -32, width: 64, height: 64 }, (x) => ({ height: x }));
  for (let i = 0; i < 6000; i++) terrain.setCell(-1 - (i % 32), -1, { cost: 1 + i / 100 });
  terrain.store.evict(chunkKey(-1, -1));
  expect(terrain.cellAt(-16, -1)).toMatchObject({ height: -16, cost: 1 + 5999 / 100 });
});

test.each([
  [0, 0],
  [-1, 5],
  [16_383, -16_384],
  [16_384, 0],
  [-16_000_000, 16_000_000],
])("chunk (%d, %d) has a key of its own", (x, y) => {
  expect([chunkXOf(chunkKey(x, y)), chunkYOf(chunkKey(x, y))]).toEqual([x, y]);
});

test("mistakes are refused by name and change nothing", () => {
  const terrain = Terrain.flat(4, 4);
  expect(() => Terrain.fromRows(["..", "."])).toThrow(/rows\[1\]/);
  expect(() => Terrain.fromRows([".x"])).toThrow(/"x" at column 1/);
  expect(() => terrain.setCell(0, 0, { height: 3, cost: 0 })).toThrow(/cell\.cost/);
  expect(codeOf(() => terrain.setBlocked(4, 0, true))).toBe("out-of-bounds");
  expect(codeOf(() => terrain.isBlocked(NaN, 0))).toBe("invalid-argument");
  expect(codeOf(() => terrain.setFloors(0, 0, [{ height: 1 }, { height: 1 }]))).toBe("invalid-argument");
  expect(terrain.store.version).toBe(0);
});
