// Generated ground with costs, heights and floors, for the path benchmark.
import { Random } from "../../src/base/random.ts";
import type { Point } from "../../src/index.ts";
import { canReach, Terrain, VoxelTerrain } from "./built.ts";
import { centre, type Query } from "./trials.ts";

const KNOTS = 64;
const QUERIES = 400;
const PLOT = 16;
const STOREY = 4;

export interface Ground {
  terrain: Terrain;
  queries: Query[];
}

/** Smooth noise from 0 to 1, with features about `size` cells across. */
function noise(seed: number, size: number): (x: number, y: number) => number {
  const random = new Random(seed);
  const knots = Array.from({ length: KNOTS * KNOTS }, () => random.next());
  const knot = (i: number, j: number): number => knots[(j % KNOTS) * KNOTS + (i % KNOTS)];
  return (x, y) => {
    const [i, j, u, v] = [Math.floor(x / size), Math.floor(y / size), (x / size) % 1, (y / size) % 1];
    return (
      (1 - v) * ((1 - u) * knot(i, j) + u * knot(i + 1, j)) + v * ((1 - u) * knot(i, j + 1) + u * knot(i + 1, j + 1))
    );
  };
}

/** The map with a grid of roads, and forests and marshes, in the characters of `COSTS`. */
export function weighted(rows: string[]): string[] {
  const damp = noise(3, 24);
  const groundAt = (x: number, y: number): string => {
    if (x % 60 < 2 || y % 60 < 2) return "r";
    return damp(x, y) < 0.3 ? "f" : damp(x, y) > 0.78 ? "m" : ".";
  };
  return rows.map((row, y) => [...row].map((cell, x) => (cell === "." ? groundAt(x, y) : cell)).join(""));
}

/** Trips that can be made, between any floors. They are drawn on a fork, which keeps what that labels. */
function withQueries(terrain: Terrain): Ground {
  const [random, fork] = [new Random(4), terrain.fork()];
  const anywhere = (): Point => {
    const { x, y } = centre(random.below(terrain.bounds.width), random.below(terrain.bounds.height));
    const floors = fork.floorsAt(x, y);
    return { x, y, z: floors[random.below(floors.length)] };
  };
  const queries: Query[] = [];
  while (queries.length < QUERIES) {
    const [from, to] = [anywhere(), anywhere()];
    if (canReach(fork, from, to)) queries.push({ from, to, optimum: Number.NaN });
  }
  return { terrain, queries };
}

/** Hills on which many slopes can be walked down but not up, and some neither way. */
export function hills(): Ground {
  const [ridges, bumps] = [noise(5, 48), noise(6, 10)];
  const heightAt = (x: number, y: number): number => 60 * ridges(x, y) + 7 * bumps(x, y);
  return withQueries(
    Terrain.fromFunction({ x: 0, y: 0, width: 512, height: 512 }, (x, y) => ({ height: heightAt(x, y) }), {
      cheapestCost: 1,
    }),
  );
}

/** Houses of one to three storeys, each with a door, and a flight of steps up to every floor and the roof. */
export function townOfVoxels(): Ground {
  const isSolid = (x: number, y: number, z: number): boolean => {
    const [i, j] = [(x % PLOT) - 3, (y % PLOT) - 3];
    const storeys = 1 + ((7 * Math.floor(x / PLOT) + 5 * Math.floor(y / PLOT)) % 3);
    if (z === 0) return true;
    if (i < 0 || j < 0 || i > 10 || j > 10 || z > storeys * STOREY) return false;
    const [storey, height] = [Math.floor((z - 1) / STOREY), ((z - 1) % STOREY) + 1];
    if (i % 10 === 0 || j % 10 === 0) return !(z <= 2 && i === 5 && j === 0);
    const isFlight = i === 2 + 2 * storey && j >= 3 && j < 3 + STOREY;
    return isFlight ? height <= j - 2 : height === STOREY;
  };
  const world = { bounds: { x: 0, y: 0, width: 256, height: 256 }, minZ: 0, maxZ: 4 * STOREY };
  return withQueries(VoxelTerrain.fromBlocks({ ...world, blockAt: (x, y, z) => (isSolid(x, y, z) ? "solid" : "air") }));
}
