import { createRequire } from "node:module";
import { canWalkStraight, findPath, type Path, type Point, prepareSearch, Terrain } from "../../src/index.ts";
import type { Solver } from "./solver.ts";
import { centre } from "./trials.ts";

// The peers are CommonJS modules without types.
const require = createRequire(import.meta.url);
const wallsOf = (rows: string[]): number[][] => rows.map((row) => [...row].map((cell) => Number(cell !== ".")));

export function wayfare(name: string, smooth: boolean): Solver {
  return {
    name,
    queries: 150,
    edits: 200,
    prepare(rows) {
      const terrain = Terrain.fromRows(rows);
      const options = { smooth };
      prepareSearch(terrain);
      return {
        search: (from, to) => findPath(terrain, from, to, options),
        cornersOf: (path) => (path as Path).points,
        toggle(x, y) {
          for (const blocked of [true, false]) {
            terrain.setBlocked(x, y, blocked);
            // Makes the edited chunk's walk data again, as the next search there would.
            canWalkStraight(terrain, centre(x, y), centre(x, y));
          }
        },
      };
    },
  };
}

export const pathfindingJs: Solver = {
  name: "PathFinding.js",
  queries: 4,
  edits: 200,
  prepare(rows) {
    const { AStarFinder, DiagonalMovement, Grid, Heuristic } = require("pathfinding");
    const finder = new AStarFinder({
      diagonalMovement: DiagonalMovement.OnlyWhenNoObstacles,
      heuristic: Heuristic.octile,
    });
    const grid = new Grid(wallsOf(rows));
    return {
      search: (from, to) => finder.findPath(from.x | 0, from.y | 0, to.x | 0, to.y | 0, grid),
      cornersOf: (path) => (path as number[][]).map(([x, y]) => centre(x, y)),
      reset() {
        for (const row of grid.nodes) {
          for (const node of row)
            if (node.opened) Object.assign(node, { opened: false, closed: false, h: 0, parent: null });
        }
      },
      toggle(x, y) {
        grid.setWalkableAt(x, y, false);
        grid.setWalkableAt(x, y, true);
      },
    };
  },
};

export const easystar: Solver = {
  name: "easystarjs",
  queries: 4,
  edits: 200,
  prepare(rows) {
    const finder = new (require("easystarjs").js)();
    const grid = wallsOf(rows);
    finder.setGrid(grid);
    finder.setAcceptableTiles([0]);
    finder.enableDiagonals();
    finder.disableCornerCutting();
    finder.enableSync();
    return {
      search(from, to) {
        let found: Point[] | null = null;
        finder.findPath(from.x | 0, from.y | 0, to.x | 0, to.y | 0, (path: Point[] | null) => {
          found = path;
        });
        finder.calculate();
        return found;
      },
      cornersOf: (path) => ((path ?? []) as Point[]).map(({ x, y }) => centre(x, y)),
      toggle(x, y) {
        grid[y][x] = 1;
        grid[y][x] = 0;
      },
    };
  },
};

export const l1PathFinder: Solver = {
  name: "l1-path-finder",
  queries: 150,
  edits: 0,
  prepare(rows) {
    const [width, height] = [rows[0].length, rows.length];
    const cells = Uint8Array.from(rows.join(""), (cell) => Number(cell !== "."));
    const planner = require("l1-path-finder")(require("ndarray")(cells, [width, height], [1, width]));
    return {
      search(from, to) {
        const path: number[] = [];
        planner.search(from.x | 0, from.y | 0, to.x | 0, to.y | 0, path);
        return path;
      },
      cornersOf: (path) => (path as number[]).flatMap((x, i, all) => (i % 2 === 0 ? [centre(x, all[i + 1])] : [])),
    };
  },
};
