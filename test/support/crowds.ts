// A zone with a kind for each way of moving among others.
import { createZone, type Entity, type Order, Terrain, type ZoneOptions } from "../../src/index.ts";
import { centre, drawRows } from "./grounds.ts";

export const kinds = {
  walker: { speed: 4 },
  solid: { speed: 4, solid: true },
  ogre: { speed: 3, solid: true, radius: 0.9 },
  bird: { speed: 4, flies: true },
  rook: { speed: 4, solid: true, movement: "tiles-4" },
  king: { speed: 3, solid: true, movement: "tiles-8" },
} as const;

export const open = (width: number, height: number): string[] => drawRows(width, height, () => ".");

export function arena(rows: string[], options: Partial<ZoneOptions> = {}) {
  const terrain = Terrain.fromRows(rows, { m: { cost: 8 }, "^": { height: 2 } });
  const zone = createZone({ terrain, kinds, ...options });
  const spawn = (kind: keyof typeof kinds, x: number, y: number): Entity => zone.spawn(kind, { at: centre(x, y) });
  const play = (ticks: number, eachTick = (): void => {}): void => {
    for (let tick = 0; tick < ticks; tick++) {
      zone.step();
      eachTick();
    }
  };
  /** Steps until all have ended, and gives their distinct reasons. */
  const finish = (orders: Order | Order[], limit: number, eachTick?: () => void): string => {
    const all = [orders].flat();
    for (let tick = 0; tick < limit && all.some(({ end }) => !end); tick++) play(1, eachTick);
    return [...new Set(all.map(({ end }) => end?.reason ?? "unfinished"))].sort().join();
  };
  return { terrain, zone, spawn, play, finish };
}

export const placesOf = (units: Entity[]) => units.map(({ x, y }) => ({ x, y }));

export function closest(units: Entity[]): number {
  const places = placesOf(units).sort((a, b) => a.x - b.x);
  let least = Infinity;
  for (let i = 0; i < places.length; i++) {
    for (let j = i - 1; j >= 0 && places[i].x - places[j].x < least; j--)
      least = Math.min(least, Math.hypot(places[i].x - places[j].x, places[i].y - places[j].y));
  }
  return least;
}
