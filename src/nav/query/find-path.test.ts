import { describe, expect, test } from "vitest";
import { centre, clearance, drawRows, scatteredWalls } from "../../../test/support/grounds.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { findPath, findPathToNearest, prepareSearch } from "./find-path.ts";

const flatPoints = (path) => path.points.map(({ x, y }) => [x, y]);
const segments = ({ points }) => points.slice(1).map((point, i) => [point.x - points[i].x, point.y - points[i].y]);

function wallRound(terrain, x, y, radius) {
  for (let i = -radius; i <= radius; i++) {
    for (const side of [-radius, radius]) {
      terrain.setBlocked(x + i, y + side, true);
      terrain.setBlocked(x + side, y + i, true);
    }
  }
}

describe("findPath", () => {
  const room = () => Terrain.fromRows(["..#..", "..#..", "....."]);

  test("starts and ends at the very points given, even against a wall", () => {
    for (const smooth of [true, false]) {
      const { status, points } = findPath(room(), { x: 1.95, y: 0.1 }, { x: 3.01, y: 0.7 }, { smooth });
      expect([status, points[0], points.at(-1)]).toEqual([
        "found",
        { x: 1.95, y: 0.1, z: 0 },
        { x: 3.01, y: 0.7, z: 0 },
      ]);
    }
  });

  test("without smoothing keeps to eight directions, also off the cells' centres", () => {
    const path = findPath(room(), { x: 0.2, y: 0.4 }, { x: 4.6, y: 0.1 }, { smooth: false });
    for (const [dx, dy] of segments(path)) expect(dx * dy * (Math.abs(dx) - Math.abs(dy))).toBeCloseTo(0, 9);
  });

  test("a start or goal in a wall or outside is no-route", () => {
    for (const bad of [centre(2, 0), centre(-1, 0), { x: 2 ** 32 + 0.5, y: 0.5 }, { x: 1e300, y: 0 }]) {
      expect(findPath(room(), bad, centre(0, 0))).toEqual({ status: "no-route", points: [], length: 0 });
      expect(findPath(room(), centre(0, 0), bad).status).toBe("no-route");
      expect(findPath(room(), centre(0, 0), bad, { nearest: true }).status).toBe("nearest");
    }
  });

  test("smoothed paths keep the radius from every wall", () => {
    const random = new Random(5);
    for (const radius of [0.1, 0.3, 0.5, 0.9, 1.4]) {
      const terrain = scatteredWalls(random, 48, 0.02 / radius);
      const inner = () => ({
        x: 3 + random.below(42) + (radius === 0.9 ? 0 : 0.5),
        y: 3 + random.below(42) + (radius === 0.9 ? 0 : 0.5),
      });
      const paths = Array.from({ length: 20 }, () => findPath(terrain, inner(), inner(), { mover: { radius } }));
      const gaps = paths.flatMap((path) =>
        segments(path).flatMap(([dx, dy], i) => {
          const { x, y } = path.points[i];
          return Array.from({ length: 60 }, (_, k) =>
            clearance(terrain, { x: x + (dx * k) / 60, y: y + (dy * k) / 60 }, 2),
          );
        }),
      );
      expect(gaps.length).toBeGreaterThan(500);
      expect(Math.min(...gaps)).toBeGreaterThan(radius - 1e-4);
    }
  });

  test("smoothing crosses no mud, ledge or floor that the path avoided", () => {
    const rows = [".xxxxx.", ".xxxxx.", "......."];
    const lowest = (terrain) => Math.max(...findPath(terrain, centre(0, 0), centre(6, 0)).points.map(({ y }) => y));
    expect(lowest(Terrain.fromRows(rows, { x: { cost: 4 } }))).toBe(2.5);
    expect(lowest(Terrain.fromRows(rows, { x: { height: -2 } }))).toBe(2.5);
    const decked = Terrain.flat(7, 3);
    for (let x = 1; x < 6; x++)
      for (const y of [0, 1]) decked.setFloors(x, y, [{ height: -5 }, { height: 0, cost: 3 }]);
    expect(lowest(decked)).toBe(2.5);
  });

  test("running out of nodes gives a partial path that makes headway", () => {
    const terrain = Terrain.fromRows(drawRows(300, 40, (x, y) => (x % 4 === 2 && (y + x) % 5 < 3 ? "#" : ".")));
    const path = findPath(terrain, centre(0, 20), centre(299, 20), { maxNodes: 200 });
    expect(path.status).toBe("partial");
    expect(path.points.at(-1).x).toBeGreaterThan(10);
  });

  test("an edit is never missed, whether or not the indexes were built", () => {
    const terrain = Terrain.fromRows(drawRows(90, 90, (x, y) => (x === 45 && y < 89 ? "#" : ".")));
    const length = () => findPath(terrain, centre(5, 5), centre(85, 5), { smooth: false }).length;
    prepareSearch(terrain);
    const round = length();
    terrain.setBlocked(45, 5, false);
    expect(length()).toBe(80);
    terrain.setBlocked(45, 5, true);
    expect(length()).toBe(round);
    terrain.setBlocked(45, 89, true);
    expect(length()).toBe(0);
  });

  test("a mover that is changed between calls is read anew", () => {
    const [terrain, mover] = [Terrain.fromRows([".l."], { l: { surface: "lava" } }), { surfaces: {} }];
    expect(findPath(terrain, centre(0, 0), centre(2, 0), { mover }).status).toBe("found");
    mover.surfaces.lava = "forbidden";
    expect(findPath(terrain, centre(0, 0), centre(2, 0), { mover }).status).toBe("no-route");
  });

  test.each([
    ["terrain", () => findPath({}, centre(0, 0), centre(1, 0))],
    ["from.x", () => findPath(room(), { x: NaN, y: 0 }, centre(1, 0))],
    ["to", () => findPath(room(), centre(2, 0), null)],
    ["options", () => findPath(room(), centre(0, 0), centre(1, 0), null)],
    ["smooth", () => findPath(room(), centre(0, 0), centre(1, 0), { smooth: 1 })],
    ["maxNodes", () => findPath(room(), centre(0, 0), centre(1, 0), { maxNodes: -1 })],
    ["mover.radius", () => prepareSearch(room(), { radius: -1 })],
    ["goals[1].y", () => findPathToNearest(room(), centre(0, 0), [centre(1, 0), { x: 1 }])],
  ])("refuses a bad %s by name", (name, mistake) => {
    expect(mistake).toThrow(
      expect.objectContaining({ code: "invalid-argument", message: expect.stringContaining(`${name} must`) }),
    );
  });
});

describe("on terrain too large to index whole", () => {
  const world = () => Terrain.flat(128_000, 128_000);

  test("open ground is crossed in one line", () => {
    expect(flatPoints(findPath(world(), centre(3, 9), centre(127_000, 90_000)))).toEqual([
      [3.5, 9.5],
      [127_000.5, 90_000.5],
    ]);
    expect(findPath(world(), centre(3, 9), centre(127_000, 90_000), { smooth: false }).points).toHaveLength(3);
  });

  test("a long wall is walked round by the shortest way", () => {
    const terrain = world();
    for (let y = 60_000; y < 61_000; y++) terrain.setBlocked(64_000, y, true);
    const { length } = findPath(terrain, centre(63_999, 60_400), centre(64_001, 60_400), { smooth: false });
    expect(length).toBe(2 * 401 + 2);
  });

  test("a wall in the middle of a very long trip costs only a little length", () => {
    const terrain = world();
    for (let y = 19_700; y < 20_300; y++) terrain.setBlocked(50_000, y, true);
    const { status, length } = findPath(terrain, centre(0, 0), centre(100_000, 40_000));
    expect(status).toBe("found");
    expect(length / Math.hypot(100_000, 40_000)).toBeLessThan(1.02);
  });

  test("a walled-in goal is refused from its own side", () => {
    const terrain = world();
    wallRound(terrain, 90_000, 90_000, 20);
    expect(findPath(terrain, centre(5, 5), centre(90_000, 90_000)).status).toBe("no-route");
    const { status, points } = findPath(terrain, centre(89_000, 90_000), centre(89_999, 90_000), { nearest: true });
    expect([status, points.at(-1)]).toEqual(["nearest", { x: 89_979.5, y: 90_000.5, z: 0 }]);
  });

  test("a short search makes only the chunks round it, and finds a road that nobody declared", () => {
    const terrain = Terrain.fromFunction({ x: -5000, y: -5000, width: 10_000, height: 10_000 }, (x, y) =>
      x === -10 && y === -20 ? { blocked: true } : { cost: y === -18 ? 0.1 : 1 },
    );
    expect(findPath(terrain, centre(-25, -20), centre(-3, -20)).points[1].y).toBe(-17.5);
    expect(terrain.store.loadedCount).toBeLessThan(30);
  });
});

describe("findPathToNearest", () => {
  const terrain = Terrain.fromRows([".#........", ".#.#......", ".#.#######", "...#..#..."]);

  test("goes by the cost of the way, not by the straight line", () => {
    const path = findPathToNearest(terrain, centre(0, 0), [centre(2, 0), centre(1, 0), centre(4, 3), centre(1, 3)]);
    expect([path.status, path.goal, path.length]).toEqual(["found", 3, 4]);
  });

  test("is no-route when no goal can be reached", () => {
    for (const goals of [[], [centre(4, 3), centre(8, 3)]]) {
      expect(findPathToNearest(terrain, centre(0, 0), goals)).toEqual({
        status: "no-route",
        points: [],
        length: 0,
        goal: -1,
      });
    }
  });
});
