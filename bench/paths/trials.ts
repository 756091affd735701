// The maps and queries of the path benchmark.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/base/random.ts";
import type { Point } from "../../src/index.ts";
import { findPath, Terrain } from "./built.ts";

export interface Query {
  from: Point;
  to: Point;
  /** The length of the shortest path in eight directions. */
  optimum: number;
}

export interface Trial {
  name: string;
  /** "." is ground and "#" is blocked. */
  rows: string[];
  /** Shortest first. */
  queries: Query[];
}

const GENERATED_SIZE = 384;
const GENERATED_QUERIES = 600;

export const centre = (x: number, y: number): Point => ({ x: x + 0.5, y: y + 0.5 });
const shortestFirst = (queries: Query[]): Query[] =>
  queries.filter(({ optimum }) => optimum > 0).sort((a, b) => a.optimum - b.optimum);
const linesOf = (file: string): string[] => readFileSync(file, "utf8").trim().split(/\r?\n/);

/** `count` queries spread evenly over all lengths. Different phases in [0, 1) give different ones. */
export function sample(queries: Query[], count: number, phase: number): Query[] {
  return Array.from({ length: count }, (_, i) => queries[Math.floor(((i + phase) * queries.length) / count)]);
}

/** Every Moving AI `.map` in a folder that has a `.map.scen` beside it. */
export function readTrials(folder: string): Trial[] {
  const maps = readdirSync(folder).filter((file) => file.endsWith(".map") && existsSync(join(folder, `${file}.scen`)));
  if (maps.length === 0) throw new Error(`${folder} has no .map file with a .map.scen beside it.`);
  return maps.map((file) => {
    const rows = linesOf(join(folder, file)).slice(4);
    const queries = linesOf(join(folder, `${file}.scen`))
      .slice(1)
      .map((line) => line.trim().split(/\s+/).slice(-5).map(Number))
      .map(([fromX, fromY, toX, toY, optimum]) => ({ from: centre(fromX, fromY), to: centre(toX, toY), optimum }));
    const open = (row: string): string => row.replace(/[GS]/g, ".").replace(/[^.]/g, "#");
    return { name: file.slice(0, -".map".length), rows: rows.map(open), queries: shortestFirst(queries) };
  });
}

function drawRows(size: number, characterAt: (x: number, y: number) => string): string[] {
  return Array.from({ length: size }, (_, y) => Array.from({ length: size }, (_, x) => characterAt(x, y)).join(""));
}

function randomQueries(terrain: Terrain, count: number, random: Random): Query[] {
  const anywhere = (): Point => centre(random.below(terrain.bounds.width), random.below(terrain.bounds.height));
  const queries: Query[] = [];
  while (queries.length < count) {
    const [from, to] = [anywhere(), anywhere()];
    const { length } = findPath(terrain, from, to, { smooth: false });
    if (length > 0) queries.push({ from, to, optimum: length });
  }
  return shortestFirst(queries);
}

export function generateTrials(): Trial[] {
  const random = new Random(1);
  const doors = Array.from({ length: 1024 }, () => 1 + random.below(18));
  const ponds = Array.from({ length: 260 }, () => [
    random.below(GENERATED_SIZE),
    random.below(GENERATED_SIZE),
    3 + random.below(11),
  ]);
  const isWall: Record<string, (x: number, y: number) => boolean> = {
    rooms: (x, y) => {
      const door = doors[Math.floor(y / 16) * 32 + Math.floor(x / 16)];
      return (x % 16 === 0 || y % 16 === 0) && (x % 16) + (y % 16) !== door;
    },
    ponds: (x, y) => ponds.some(([pondX, pondY, radius]) => Math.hypot(x - pondX, y - pondY) < radius),
    scatter: () => random.next() < 0.15,
  };
  return Object.entries(isWall).map(([name, blocks]) => {
    const rows = drawRows(GENERATED_SIZE, (x, y) => (blocks(x, y) ? "#" : "."));
    return { name, rows, queries: randomQueries(Terrain.fromRows(rows), GENERATED_QUERIES, random) };
  });
}
