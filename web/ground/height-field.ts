import type { Cell } from "wayfare";
import { type Look, lookOf, type Structure } from "./surfaces.ts";

export const CHUNK = 32;
/** Metres. Neighbouring cells that differ by more meet in a cliff, and otherwise in a slope. */
export const STEEPEST_SLOPE = 1.6;

/** Metres that a structure stands above the ground where its cell does not say. Clicks pass through those with 0. */
const STATURES: Record<Structure, number> = { wall: 2, house: 2.9, crag: 1.1, tree: 0, boulder: 0 };

/** What drawing needs to know of one cell. */
export interface Column {
  /** Of the lowest floor, or of the ground under a structure. */
  height: number;
  /** Of the highest floor, water or structure, not counting trees and roofs. */
  top: number;
  water: number;
  look: Look;
  structure: Structure | undefined;
  /** Every floor, kept only where there is more to draw: upper floors, thin walls, a door or a ladder. */
  floors: Cell[] | undefined;
}

export function chunkId(chunkX: number, chunkY: number): number {
  return chunkY * 2 ** 26 + chunkX;
}

function describe(floors: Cell[]): Column | undefined {
  const [lowest] = floors;
  if (!lowest) return undefined;
  const look = lookOf(lowest);
  const plain = floors.length === 1 && lowest.walls.length === 0 && lowest.door === "none" && lowest.ladder === 0;
  const structure = lowest.blocked && lowest.door === "none" ? look.structure : undefined;
  const highest = floors[floors.length - 1];
  const { height, water } = lowest;
  return { height, top: highest.height + highest.water, water, look, structure, floors: plain ? undefined : floors };
}

/** A structure's cell may give the height of its top, so its footing is taken from the open ground nearest to it. */
function settleStructures(columns: (Column | undefined)[]): void {
  const settled = new Set<number>();
  columns.forEach((column, index) => {
    if (column && (!column.structure || column.structure === "crag")) settled.add(index);
  });
  for (const index of settled) {
    const across = index % CHUNK;
    for (const next of [
      index - CHUNK,
      index + CHUNK,
      across > 0 ? index - 1 : -1,
      across < CHUNK - 1 ? index + 1 : -1,
    ]) {
      const column = columns[next];
      if (!column || settled.has(next)) continue;
      column.height = Math.min(column.height, columns[index]?.height ?? Infinity);
      settled.add(next);
    }
  }
  for (const column of columns) {
    if (!column?.structure) continue;
    const stature = STATURES[column.structure];
    const raised = stature > 0 && column.top > column.height + stature / 2;
    if (!raised) column.top = column.height + column.water + stature;
  }
}

/** The terrain in view, in a form that is quick to read thousands of times a frame. */
export class HeightField {
  private readonly chunks = new Map<number, (Column | undefined)[]>();

  read(chunkX: number, chunkY: number, cellsAt: (x: number, y: number) => Cell[]): void {
    const columns = Array.from({ length: CHUNK * CHUNK }, (_, index) =>
      describe(cellsAt(chunkX * CHUNK + (index % CHUNK), chunkY * CHUNK + Math.floor(index / CHUNK))),
    );
    settleStructures(columns);
    this.chunks.set(chunkId(chunkX, chunkY), columns);
  }

  forget(chunkX: number, chunkY: number): void {
    this.chunks.delete(chunkId(chunkX, chunkY));
  }

  /** Takes whole numbers. Undefined outside the terrain and where it has not arrived. */
  columnAt(x: number, y: number): Column | undefined {
    return this.chunks.get(chunkId(x >> 5, y >> 5))?.[(y & 31) * CHUNK + (x & 31)];
  }

  topAt(x: number, y: number): number | undefined {
    return this.columnAt(Math.floor(x), Math.floor(y))?.top;
  }

  /** Where to draw feet that are at height `z`: cells are level, but the drawn ground slopes between them. */
  footingAt(x: number, y: number, z: number): number {
    const own = this.columnAt(Math.floor(x), Math.floor(y));
    if (!own || Math.abs(z - own.height) > 0.75) return z;
    const left = Math.floor(x - 0.5);
    const top = Math.floor(y - 0.5);
    const across = x - 0.5 - left;
    const down = y - 0.5 - top;
    const upper = this.slopeTo(own, left, top) * (1 - across) + this.slopeTo(own, left + 1, top) * across;
    const lower = this.slopeTo(own, left, top + 1) * (1 - across) + this.slopeTo(own, left + 1, top + 1) * across;
    return upper * (1 - down) + lower * down;
  }

  private slopeTo(from: Column, x: number, y: number): number {
    const height = this.columnAt(x, y)?.height ?? from.height;
    return Math.abs(height - from.height) > STEEPEST_SLOPE ? from.height : height;
  }
}
