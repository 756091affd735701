import { expect, test } from "vitest";
import { centre, drawRows } from "../../../test/support/grounds.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { findPath } from "./find-path.ts";

/** The path along a corridor of the given cells, from its first to its last. */
function along(cells, mover) {
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: cells.length, height: 1 }, (x) => cells[x]);
  return findPath(terrain, centre(0, 0), centre(cells.length - 1, 0), { mover });
}

const ramp = [0, 0, 1, 2, 3, 3].map((height) => ({ height }));
const pool = { height: -3, water: 3 };

test.each([
  ["headroom", [{}, { headroom: 1.5 }, {}], { height: 1.5 }, {}],
  ["the floor above", [{}, [{}, { height: 1.5 }], {}], { height: 1.4 }, {}],
  ["climb", [{}, { height: 1.5 }], { climb: 1.5 }, {}],
  ["drop", [{ height: 4 }, {}], { drop: 4 }, {}],
  ["a dive into deep water", [{ height: 10 }, pool], { swims: true }, { swims: true, dive: 5 }],
  ["slope", ramp, { maxSlope: Math.PI / 4 }, { maxSlope: 0.7 }],
  ["wading", [{}, { height: -0.75, water: 0.75 }, {}], {}, { wade: 0.5 }],
  ["swimming", [{}, pool, {}], { swims: true }, {}],
  ["flying", [{}, { blocked: true }, { height: 50 }, pool, {}], { flies: true }, { swims: true }],
  ["a shut door", [{}, { door: "shut" }, {}], { opensDoors: true }, {}],
  ["a locked door", [{}, { door: "locked" }, {}], { flies: true }, { opensDoors: true }],
  ["a thin wall", [{ walls: ["east"] }, {}], { flies: true }, {}],
  ["a ladder", [{ ladder: 6 }, { height: 6 }], { climbsLadders: true }, {}],
  ["a jump", [{ jumps: [{ dx: 2, dy: 0 }] }, { blocked: true }, {}], {}, { jumps: false }],
  ["a forbidden surface", [{}, { surface: "lava" }, {}], {}, { surfaces: { lava: "forbidden" } }],
])("%s lets one mover by and stops another", (_, cells, able, unable) => {
  expect([along(cells, able).status, along(cells, unable).status]).toEqual(["found", "no-route"]);
});

test("a one-way edge can be left through but not entered", () => {
  expect(along([{ oneWay: ["east"] }, {}]).status).toBe("found");
  expect(along([{}, { oneWay: ["west"] }]).status).toBe("no-route");
});

test("a roofed wall stops a flier", () => {
  expect(along([{}, { blocked: true, headroom: 3 }, {}], { flies: true }).status).toBe("no-route");
});

test("leaps are named where they land", () => {
  const cells = [{ ladder: 6 }, { height: 6, jumps: [{ dx: 2, dy: 0 }] }, { blocked: true }, { height: 6 }];
  expect(along(cells, { climbsLadders: true }).points).toEqual([
    { x: 0.5, y: 0.5, z: 0 },
    { x: 1.5, y: 0.5, z: 6, via: "ladder" },
    { x: 3.5, y: 0.5, z: 6, via: "jump" },
  ]);
});

test("a body fits a gap as wide as itself and no narrower", () => {
  for (const gap of [1, 2, 3, 4]) {
    const terrain = Terrain.fromRows(drawRows(21, 14, (x, y) => (x === 10 && (y < 5 || y >= 5 + gap) ? "#" : ".")));
    const status = (radius) => findPath(terrain, centre(4, 4), centre(16, 9), { mover: { radius } }).status;
    expect([status(gap / 2), status(gap / 2 + 0.01)]).toEqual(["found", "no-route"]);
  }
});

test("a hybrid walks round a small obstacle and flies over a large one", () => {
  const crossing = (wall) => {
    const terrain = Terrain.fromRows(
      drawRows(9, 21, (x, y) => (x > 2 && x < 6 && Math.abs(y - 10) <= wall ? "#" : ".")),
    );
    return findPath(terrain, centre(0, 10), centre(8, 10), { mover: { flies: "when-needed" } }).length;
  };
  expect(crossing(0)).toBeGreaterThan(8);
  expect(crossing(8)).toBe(8);
});

test("a cheap surface is worth a detour only to a mover that cares", () => {
  const terrain = Terrain.fromRows([".".repeat(20), ".".repeat(20), "=".repeat(20)], { "=": { surface: "road" } });
  const takesRoad = (mover) => findPath(terrain, centre(0, 0), centre(19, 0), { mover }).points.some(({ y }) => y > 2);
  expect([takesRoad({ surfaces: { road: { cost: 0.5 } } }), takesRoad({})]).toEqual([true, false]);
});

test("z picks between the floors over and under a bridge", () => {
  const terrain = Terrain.fromRows(["123.3", ".....", "....."], {
    1: { height: 1 },
    2: { height: 2 },
    3: { height: 3 },
  });
  terrain.setFloors(3, 0, [{}, { height: 3 }]);
  const to = (z) => findPath(terrain, centre(3, 2), { ...centre(3, 0), z });
  expect([to(0).length, to(undefined).length, to(3).points.at(-1).z]).toEqual([2, 2, 3]);
  expect(to(3).length).toBeGreaterThan(6);
});

test("tile movers go from centre to centre in their own directions", () => {
  const trip = (movement) =>
    findPath(Terrain.flat(9, 9), { x: 0.1, y: 0.9 }, { x: 5.2, y: 3.3 }, { mover: { movement } });
  expect(trip("tiles-4").points.map(({ x, y }) => [x, y])).toEqual([
    [0.5, 0.5],
    [0.5, 3.5],
    [5.5, 3.5],
  ]);
  expect(trip("tiles-8").points.map(({ x, y }) => [x, y])).toEqual([
    [0.5, 0.5],
    [3.5, 3.5],
    [5.5, 3.5],
  ]);
});
