import { CHUNK_MASK, CHUNK_SHIFT } from "../../terrain/chunk.ts";
import { type ChunkGrid, NO_CHUNK } from "../grid/chunk-grid.ts";
import { type ArcList, headingOf } from "./arcs.ts";

/** A tile has 4 × 4 patches of 8 × 8 nodes, and a patch has a bit for each node in two words. */
export const PATCH_SHIFT = 3;
export const PATCH_MASK = (1 << PATCH_SHIFT) - 1;
export const PATCHES_ACROSS = 4;
/**
 * A tile's table starts with the places of two lists for each patch, and of the end of the last. An entry of the first
 * is a junction that all the patch sees, and its x and y from the tile's corner in one word. One of the second also has
 * the nodes that see it.
 */
export const LISTS = 2 * PATCHES_ACROSS * PATCHES_ACROSS;
export const WHOLE_ENTRY = 2;
export const PARTIAL_ENTRY = 4;
/** Words of all tables together. */
const MOST_WORDS = 3 * 2 ** 20;
/** Scans from a tile that take about as long as making its table. */
const HOT = 255;

/** Tells the kinds of step apart: by their signs, by which side is longer, and by whether the other is 0. */
function sectorOf(dx: number, dy: number, excess: number, shorter: number): number {
  return (dx >>> 31) | ((dy >>> 31) << 1) | ((excess >>> 31) << 2) | ((-excess >>> 31) << 3) | ((-shorter >>> 31) << 4);
}

/**
 * Remembers which junctions the nodes of a tile see, so that the ends of a search are joined to the graph without a scan.
 * A table is dropped when a junction that sees its tile is linked again, and made anew once searches have earned that.
 */
export class Sightings {
  /** The numbers in the grid of tiles that have earned a table. */
  readonly hot: number[] = [];
  private readonly grid: ChunkGrid;
  private readonly diagonals: boolean;
  private readonly headings = new Uint8Array(32);
  /** By the tile's number in the grid. They are never changed, so forks share them. */
  private tables: (Int32Array | undefined)[] = [];
  private heat = new Uint8Array(0);
  private words = 0;

  constructor(grid: ChunkGrid, diagonals: boolean) {
    this.grid = grid;
    this.diagonals = diagonals;
    for (let dy = -2; dy <= 2; dy++) {
      for (let dx = -2; dx <= 2; dx++) {
        const [wide, tall] = [Math.abs(dx), Math.abs(dy)];
        this.headings[sectorOf(dx, dy, wide - tall, Math.min(wide, tall))] = headingOf(dx, dy, diagonals);
      }
    }
  }

  /** Whether it has had any table, or been asked for one. */
  get isInUse(): boolean {
    return this.tables.length > 0;
  }

  adopt(other: Sightings): void {
    this.tables = other.tables.slice();
    this.heat = new Uint8Array(other.tables.length);
    this.words = other.words;
  }

  has(chunkX: number, chunkY: number): boolean {
    return this.tables[this.grid.indexOf(chunkX, chunkY)] !== undefined;
  }

  /** Keeps a tile's table, if there is room. */
  keep(index: number, table: Int32Array): void {
    const words = this.words + table.length - (this.tables[index]?.length ?? 0);
    if (words > MOST_WORDS) return;
    this.makeRoom();
    this.tables[index] = table;
    this.words = words;
  }

  /** Drops the tables of the tiles that touch a box of nodes, ends included. */
  drop(left: number, top: number, right: number, bottom: number): void {
    const { grid, tables, heat } = this;
    const first = Math.max(0, (left >> CHUNK_SHIFT) - grid.left);
    const last = Math.min(grid.width - 1, (right >> CHUNK_SHIFT) - grid.left);
    const lastRow = Math.min(grid.height - 1, (bottom >> CHUNK_SHIFT) - grid.top);
    for (let row = Math.max(0, (top >> CHUNK_SHIFT) - grid.top); row <= lastRow; row++) {
      for (let index = row * grid.width + first; index <= row * grid.width + last; index++) {
        this.words -= tables[index]?.length ?? 0;
        tables[index] = undefined;
        heat[index] = 0;
      }
    }
  }

  /**
   * Finds the arcs from a node of the lowest floor that is no stop, if its tile has a table, and returns whether it has.
   * The graph must be whole.
   */
  lookUp(x: number, y: number, perMetre: number, arcs: ArcList): boolean {
    const index = this.grid.indexOf(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    if (index === NO_CHUNK) return false;
    this.makeRoom();
    const table = this.tables[index];
    if (table === undefined) {
      if (this.heat[index] < HOT && ++this.heat[index] === HOT && this.words < MOST_WORDS) this.hot.push(index);
      return false;
    }
    const column = x & CHUNK_MASK;
    const row = y & CHUNK_MASK;
    const list = 2 * ((row >> PATCH_SHIFT) * PATCHES_ACROSS + (column >> PATCH_SHIFT));
    const half = WHOLE_ENTRY + ((row >> 2) & 1);
    const bit = ((row & 3) << PATCH_SHIFT) | (column & PATCH_MASK);
    const partial = table[list + 1];
    const saved = this.diagonals ? 2 - Math.SQRT2 : 0;
    arcs.count = 0;
    for (let at = table[list], end = table[list + 2]; at < end; at += at < partial ? WHOLE_ENTRY : PARTIAL_ENTRY) {
      if (at >= partial && ((table[at + half] >> bit) & 1) === 0) continue;
      const dx = ((table[at + 1] << 16) >> 16) - column;
      const dy = (table[at + 1] >> 16) - row;
      const wide = Math.abs(dx);
      const tall = Math.abs(dy);
      const shorter = wide + ((tall - wide) & ((tall - wide) >> 31));
      const heading = this.headings[sectorOf(dx, dy, wide - tall, shorter)];
      arcs.add(table[at], heading, (wide + tall - shorter * saved) * perMetre);
    }
    return true;
  }

  private makeRoom(): void {
    if (this.isInUse) return;
    this.tables = Array.from({ length: this.grid.count });
    this.heat = new Uint8Array(this.grid.count);
  }
}
