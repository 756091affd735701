import EasyStar from "easystarjs";
import PathFinding from "pathfinding";
import { expect, test, vi } from "vitest";
import { findPath, Terrain } from "wayfare";
import { Random } from "../src/base/random.ts";
import { centre } from "./support/grounds.ts";

test("the example finds its way round the walls, and none once the gap is shut", async () => {
  const log = vi.spyOn(console, "log").mockReturnValue();
  await import("../examples/pathfinding/main.js");
  const lines = log.mock.calls.map((parts) => parts.join(" "));
  expect(lines).toEqual([expect.stringMatching(/^found 1\d\.\d m: 0\.5,0\.5 .* 5\.5,3\.5$/), "no-route"]);
});

test("the settings in docs/migrating.md give paths as long as the other libraries' own", () => {
  const random = new Random(2);
  let routes = 0;
  for (let round = 0; round < 30; round++) {
    const grid = Array.from({ length: 12 }, () => Array.from({ length: 12 }, () => Number(random.next() < 0.25)));
    grid[0][0] = grid[11][11] = 0;
    const bounds = { x: 0, y: 0, width: grid[0].length, height: grid.length };
    const terrain = Terrain.fromFunction(bounds, (x, y) => ({ blocked: grid[y][x] === 1 }));
    const ours = (movement) => findPath(terrain, centre(0, 0), centre(11, 11), { mover: { movement } }).length;

    const finder = new PathFinding.AStarFinder({ diagonalMovement: PathFinding.DiagonalMovement.OnlyWhenNoObstacles });
    const theirs = finder.findPath(0, 0, 11, 11, new PathFinding.Grid(grid));
    expect(ours("tiles-8")).toBeCloseTo(PathFinding.Util.pathLength(theirs));

    const easystar = new EasyStar.js();
    let steps: number | undefined;
    easystar.setGrid(grid);
    easystar.setAcceptableTiles([0]);
    easystar.enableSync();
    easystar.findPath(0, 0, 11, 11, (path) => {
      steps = path ? path.length - 1 : 0;
    });
    easystar.calculate();
    expect(ours("tiles-4")).toBe(steps);
    routes += Number(theirs.length > 0);
  }
  expect(routes).toBeGreaterThan(5);
});
