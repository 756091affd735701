import { expect, test } from "vitest";
import { centre, clearance, drawRows } from "../../../test/support/grounds.ts";
import { Terrain } from "../../terrain/terrain.ts";
import {
  canReach,
  canWalkStraight,
  hasLineOfSight,
  nearestWalkablePoint,
  prepareSearch,
  randomReachablePoint,
} from "./index.ts";

test("canReach respects direction, with and without indexes", () => {
  const terrain = Terrain.fromRows(["^^..#."], { "^": { height: 2 } });
  const answers = () =>
    [
      [0, 3],
      [3, 0],
      [3, 5],
      [4, 3],
    ].map(([from, to]) => canReach(terrain, centre(from, 0), centre(to, 0)));
  expect(answers()).toEqual([true, false, false, false]);
  prepareSearch(terrain);
  expect(answers()).toEqual([true, false, false, false]);
  terrain.setBlocked(4, 0, false);
  expect(answers()).toEqual([true, false, true, true]);
});

test("canReach finds a way that is too long for a search, and never takes giving up for a no", () => {
  const wall = (x, y) => (x === 0 && Math.abs(y) < 3000 ? { blocked: true } : { cost: 1 + ((x ^ y) & 1) });
  const long = Terrain.fromFunction({ x: -16, y: -3001, width: 32, height: 6002 }, wall);
  expect(canReach(long, centre(-5, 0), centre(5, 0))).toBe(true);
  const endless = Terrain.flat(2 ** 22, 8);
  expect(() => canReach(endless, centre(5, 5), centre(2 ** 22 - 5, 5))).toThrow(
    expect.objectContaining({ code: "search-limit", message: expect.stringMatching(/found neither a way nor an end/) }),
  );
  expect(canReach(endless, centre(5, 5), centre(5000, 5))).toBe(true);
});

test("canWalkStraight counts the body's width", () => {
  const terrain = Terrain.fromRows([".....", "..#..", "....."]);
  const fits = (radius) => canWalkStraight(terrain, { x: 0.5, y: 0.7 }, { x: 4.5, y: 0.7 }, { mover: { radius } });
  expect([fits(0.3), fits(0.35)]).toEqual([true, false]);
});

test("nearestWalkablePoint steps just clear of the wall, within its reach", () => {
  const terrain = Terrain.fromRows([".####."]);
  expect(nearestWalkablePoint(terrain, { x: 3.5, y: 0.5 })).toEqual({ x: 5.3, y: 0.5, z: 0 });
  expect(nearestWalkablePoint(terrain, { x: 3.5, y: 0.5 }, { within: 1 })).toBeUndefined();
});

test("random points are reachable, clear, within the radius, spread out and repeatable", () => {
  const terrain = Terrain.fromRows(drawRows(40, 40, (x, y) => (x === 20 || (x % 3 === 0 && y % 3 === 0) ? "#" : ".")));
  const points = Array.from({ length: 100 }, (_, seed) =>
    randomReachablePoint(terrain, centre(19, 20), { radius: 9, seed }),
  );
  for (const point of points) {
    expect(point.x).toBeLessThan(20);
    expect(Math.hypot(point.x - 19.5, point.y - 20.5)).toBeLessThanOrEqual(9);
    expect(clearance(terrain, point, 1)).toBeGreaterThan(0.299);
  }
  expect(new Set(points.map(({ x, y }) => `${x | 0},${y | 0}`)).size).toBeGreaterThan(50);
  expect(randomReachablePoint(terrain, centre(19, 20), { radius: 9, seed: 7 })).toEqual(points[7]);
});

test("a random point is found in a small cell of a large map", () => {
  const terrain = Terrain.fromRows(
    drawRows(200, 200, (x, y) => ((x === 2 && y <= 1) || (y === 1 && x <= 2) ? "#" : ".")),
  );
  expect(randomReachablePoint(terrain, centre(0, 0), { random: () => 0.75 })).toEqual({ x: 1.5, y: 0.5, z: 0 });
  expect(randomReachablePoint(terrain, centre(2, 0), { seed: 1 })).toBeUndefined();
  for (const options of [{}, { random: () => 1 }, { seed: 1, radius: -1 }]) {
    expect(() => randomReachablePoint(terrain, centre(0, 0), options)).toThrow(/must be/);
  }
});

test.each([
  ["water", { height: -3, water: 3 }, true],
  ["a chasm", { height: -50 }, true],
  ["a low step", { height: 1.5 }, true],
  ["an open door", { door: "open" }, true],
  ["the space under a bridge", [{}, { height: 3 }], true],
  ["a hill", { height: 2 }, false],
  ["a wall", { blocked: true }, false],
  ["a thin wall", { walls: ["west"] }, false],
  ["a shut door", { door: "shut" }, false],
  ["a low ceiling", { headroom: 1 }, false],
])("sight across %s", (_, middle, sees) => {
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 5, height: 1 }, (x) => (x === 2 ? middle : {}));
  expect(hasLineOfSight(terrain, centre(0, 0), centre(4, 0))).toBe(sees);
  expect(hasLineOfSight(terrain, centre(4, 0), centre(0, 0))).toBe(sees);
});

test("sight passes one corner, but not between two, nor through a floor", () => {
  expect(hasLineOfSight(Terrain.fromRows([".#", ".."]), centre(0, 0), centre(1, 1))).toBe(true);
  expect(hasLineOfSight(Terrain.fromRows([".#", "#."]), centre(0, 0), centre(1, 1))).toBe(false);
  const storeys = Terrain.fromFunction({ x: 0, y: 0, width: 5, height: 1 }, () => [{}, { height: 3 }]);
  expect(hasLineOfSight(storeys, centre(0, 0), { ...centre(4, 0), z: 3 })).toBe(false);
  expect(hasLineOfSight(storeys, { ...centre(0, 0), z: 3 }, { ...centre(4, 0), z: 3 })).toBe(true);
});
