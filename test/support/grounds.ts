// Random ground for tests, and a judge of overlap that shares no code with the product.
import type { Point } from "../../src/base/point.ts";
import type { Random } from "../../src/base/random.ts";
import { Terrain } from "../../src/terrain/terrain.ts";

export function drawRows(width: number, height: number, characterAt: (x: number, y: number) => string): string[] {
  return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => characterAt(x, y)).join(""));
}

export function scatteredWalls(random: Random, size: number, density: number): Terrain {
  return Terrain.fromRows(drawRows(size, size, () => (random.next() < density ? "#" : ".")));
}

/** Metres from a point to the nearest blocked cell, or `limit` if there is none that near. */
export function clearance(terrain: Terrain, { x, y }: Point, limit: number): number {
  let nearest = limit;
  for (let j = Math.floor(y - limit); j <= y + limit; j++) {
    for (let i = Math.floor(x - limit); i <= x + limit; i++) {
      if (!terrain.isBlocked(i, j)) continue;
      nearest = Math.min(nearest, Math.hypot(Math.max(i - x, 0, x - i - 1), Math.max(j - y, 0, y - j - 1)));
    }
  }
  return nearest;
}

export const centre = (x: number, y: number): Point => ({ x: x + 0.5, y: y + 0.5 });
