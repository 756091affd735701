import type { Group } from "three";
import type { Cell } from "wayfare";
import type { FetchedArt } from "../art/map-art.ts";
import { type Look, lookOf, type Structure } from "./surfaces.ts";

export const CHUNK = 32;
/** Metres. Neighbouring cells that differ by more meet in a cliff, and otherwise in a slope. */
export const STEEPEST_SLOPE = 1.6;

/** Metres that a structure stands above the ground where its cell does not say. Clicks pass through those with 0. */
const STATURES: Record<Structure, number> = { wall: 2, house: 2.9, crag: 1.1, tree: 0, boulder: 0 };

/** Metres. No upper floor is drawn thinner. */
export const DECK = 0.35;

export type Art = FetchedArt["art"] | { kind: "mesh"; scene: Group };

/** What drawing needs to know of one cell. */
export interface Column {
  /** Of the lowest floor, or of the ground under a structure. */
  height: number;
  /** Of the highest floor, water or structure, not counting trees and roofs. */
  top: number;
  water: number;
  blocked: boolean;
  /** Whether the map's own art shows it as it is now. */
  pictured: boolean;
  /** Whether its lowest floor is drawn as land, which is never cut away. */
  isLand: boolean;
  look: Look;
  structure: Structure | undefined;
  /** Every floor, kept only where there is more to draw: upper floors, thin walls, a door or a ladder. */
  floors: Cell[] | undefined;
}

export function chunkId(chunkX: number, chunkY: number): number {
  return chunkY * 2 ** 26 + chunkX;
}

/** The top of the floor, the water or the structure that a point at height `z` is inside. */
export function surfaceOver({ floors, top }: Column, z: number): number | undefined {
  if (z > top) return undefined;
  if (!floors || floors.length === 1) return top;
  const layer = floors.findIndex(({ height, water }) => z <= height + water);
  const [floor, below] = [floors[layer], floors[layer - 1]];
  if (!floor) return top;
  const underside = below ? Math.min(floor.height - DECK, below.height + below.headroom) : -Infinity;
  return z >= underside ? floor.height + floor.water : undefined;
}

/** An edit shows through the art, which knows only the map as it was loaded. */
function isPictured(art: Art, floors: Cell[], x: number, y: number): boolean {
  if (art?.kind === "mesh") return true;
  const [{ blocked, door }] = floors;
  // A door opens and shuts, and is drawn over the picture either way.
  if (art?.kind === "tiles") return art.shows(x, y, blocked) || (door !== "none" && art.shows(x, y, !blocked));
  const runs = art?.runsAt(x, y);
  return !!runs && floors.every(({ height, blocked }) => !blocked && runs.some(({ top }) => top === height));
}

function describe(floors: Cell[], art: Art, x: number, y: number): Column | undefined {
  const [lowest] = floors;
  if (!lowest || (lowest.blocked && lowest.surface === "chasm")) return undefined;
  const look = lookOf(lowest);
  const pictured = isPictured(art, floors, x, y);
  const isOpenAbove = floors.length === 1 && lowest.headroom === Infinity;
  const plain = isOpenAbove && lowest.walls.length === 0 && lowest.door === "none" && lowest.ladder === 0;
  const structure = lowest.blocked && lowest.door === "none" && !pictured ? look.structure : undefined;
  const highest = floors[floors.length - 1];
  const { height, blocked } = lowest;
  // The picture has water of its own.
  const isFlat = pictured && art?.kind === "tiles";
  const [water, top] = isFlat ? [0, highest.height] : [lowest.water, highest.height + highest.water];
  const isLand = isFlat || !pictured;
  return { height, top, water, blocked, pictured, isLand, look, structure, floors: plain ? undefined : floors };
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
  /** The map's own looks, by which the chunks that are read from now on are described. */
  art: Art;
  private cellsAt: ((x: number, y: number) => Cell[]) | undefined;
  private readonly chunks = new Map<number, (Column | undefined)[]>();

  read(chunkX: number, chunkY: number, cellsAt: (x: number, y: number) => Cell[]): void {
    const columns = Array.from({ length: CHUNK * CHUNK }, (_, index) => {
      const [x, y] = [chunkX * CHUNK + (index % CHUNK), chunkY * CHUNK + Math.floor(index / CHUNK)];
      return describe(cellsAt(x, y), this.art, x, y);
    });
    this.cellsAt = cellsAt;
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

  /** At any point. The cells of a mesh are finer than those that are kept here. */
  columnUnder(x: number, y: number): Column | undefined {
    if (this.art?.kind !== "mesh") return this.columnAt(Math.floor(x), Math.floor(y));
    return this.chunks.has(chunkId(Math.floor(x / CHUNK), Math.floor(y / CHUNK)))
      ? describe(this.cellsAt?.(x, y) ?? [], this.art, x, y)
      : undefined;
  }

  topAt(x: number, y: number): number | undefined {
    return this.columnUnder(x, y)?.top;
  }

  /** Where to draw feet that are at height `z`: cells are level, but the drawn ground slopes between them. */
  footingAt(x: number, y: number, z: number): number {
    const own = this.columnAt(Math.floor(x), Math.floor(y));
    if (!own?.isLand || Math.abs(z - own.height) > 0.75) return z;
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
