import { createRequire } from "node:module";
import type { Path, Point } from "../../src/index.ts";
import { canWalkStraight, findPath, prepareSearch, Terrain } from "./built.ts";
import { COSTS, type Prepared, type Solver } from "./solver.ts";
import { centre } from "./trials.ts";

// The peers are CommonJS modules without types.
const require = createRequire(import.meta.url);
/** Ground is tile 0 and a wall tile 1. */
const TILES = [".", "#", ...Object.keys(COSTS)];
const tilesOf = (rows: string[]): number[][] => rows.map((row) => [...row].map((cell) => TILES.indexOf(cell)));
const LEGEND = Object.fromEntries(Object.entries(COSTS).map(([cell, cost]) => [cell, { cost }]));

export function wayfare(name: string, smooth: boolean): Solver {
  const options = { smooth };
  const on = (terrain: Terrain): Prepared => ({
    search: (from, to) => findPath(terrain, from, to, options),
    cornersOf: (path) => (path as Path).points,
    setBlocked: (x, y, blocked) => terrain.setBlocked(x, y, blocked),
    toggle(x, y) {
      for (const blocked of [true, false]) {
        terrain.setBlocked(x, y, blocked);
        // Makes the edited chunk's walk data again, as the next search there would.
        canWalkStraight(terrain, centre(x, y), centre(x, y));
      }
    },
  });
  return {
    name,
    queries: 150,
    edits: 200,
    takesCosts: true,
    takesEdits: true,
    load: (rows) => on(Terrain.fromRows(rows)),
    prepare(rows) {
      const terrain = Terrain.fromRows(rows, LEGEND);
      prepareSearch(terrain);
      return on(terrain);
    },
  };
}

export const pathfindingJs: Solver = {
  name: "PathFinding.js",
  queries: 4,
  edits: 200,
  takesEdits: true,
  prepare(rows) {
    const { AStarFinder, DiagonalMovement, Grid, Heuristic } = require("pathfinding");
    const finder = new AStarFinder({
      diagonalMovement: DiagonalMovement.OnlyWhenNoObstacles,
      heuristic: Heuristic.octile,
    });
    const grid = new Grid(tilesOf(rows));
    return {
      search: (from, to) => finder.findPath(from.x | 0, from.y | 0, to.x | 0, to.y | 0, grid),
      cornersOf: (path) => (path as number[][]).map(([x, y]) => centre(x, y)),
      reset() {
        for (const row of grid.nodes) {
          for (const node of row)
            if (node.opened) Object.assign(node, { opened: false, closed: false, h: 0, parent: null });
        }
      },
      setBlocked: (x, y, blocked) => grid.setWalkableAt(x, y, !blocked),
      toggle(x, y) {
        grid.setWalkableAt(x, y, false);
        grid.setWalkableAt(x, y, true);
      },
    };
  },
};

export const easystar: Solver = {
  name: "easystarjs",
  takesCosts: true,
  queries: 4,
  edits: 200,
  takesEdits: true,
  prepare(rows) {
    const finder = new (require("easystarjs").js)();
    const grid = tilesOf(rows);
    finder.setGrid(grid);
    finder.setAcceptableTiles([...TILES.keys()].filter((tile) => tile !== 1));
    for (const [cell, cost] of Object.entries(COSTS)) finder.setTileCost(TILES.indexOf(cell), cost);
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
      setBlocked(x, y, blocked) {
        grid[y][x] = Number(blocked);
      },
      toggle(x, y) {
        grid[y][x] = 1;
        grid[y][x] = 0;
      },
    };
  },
};

interface L1Planner {
  search(fromX: number, fromY: number, toX: number, toY: number, path: number[]): number;
}

export const l1PathFinder: Solver = {
  name: "l1-path-finder",
  queries: 150,
  edits: 0,
  takesEdits: true,
  prepare(rows) {
    const [width, height] = [rows[0].length, rows.length];
    const cells = Uint8Array.from(rows.join(""), (cell) => Number(cell !== "."));
    const build = (): L1Planner => require("l1-path-finder")(require("ndarray")(cells, [width, height], [1, width]));
    let planner: L1Planner | undefined = build();
    return {
      search(from, to) {
        const path: number[] = [];
        planner ??= build();
        planner.search(from.x | 0, from.y | 0, to.x | 0, to.y | 0, path);
        return path;
      },
      setBlocked(x, y, blocked) {
        cells[y * width + x] = Number(blocked);
        planner = undefined;
      },
      cornersOf: (path) => (path as number[]).flatMap((x, i, all) => (i % 2 === 0 ? [centre(x, all[i + 1])] : [])),
    };
  },
};
