import type { Box } from "../base/point.ts";
import { type CellSpec, type Floor, GROUND, readFloor } from "./cell.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, type Chunk } from "./chunk.ts";
import type { TerrainSource } from "./source.ts";

/** A source that does not state its cheapest cost is read whole to find it, if it has no more chunks than this. */
const MOST_CHUNKS_READ = 256;

type ChunkAt = (chunkX: number, chunkY: number) => Chunk;

/** Keeps track of the lowest cost on a terrain, which searches need for their estimates. */
export class CheapGround {
  /** For each cost below 1, how many edited floors have it. */
  #edited = new Map<number, number>();
  #ofSource: number | undefined;
  #overall: number | undefined;

  count(floors: readonly Floor[], change: 1 | -1): void {
    for (const { traits } of floors) {
      if (traits.cost >= 1) continue;
      const count = (this.#edited.get(traits.cost) ?? 0) + change;
      if (count > 0) this.#edited.set(traits.cost, count);
      else this.#edited.delete(traits.cost);
      this.#overall = undefined;
    }
  }

  forgetSource(): void {
    this.#ofSource = this.#overall = undefined;
  }

  copy(other: CheapGround): void {
    this.#edited = new Map(other.#edited);
    this.#ofSource = other.#ofSource;
  }

  cheapest(source: TerrainSource, chunkAt: ChunkAt): number {
    if (this.#overall === undefined) {
      this.#ofSource ??= Math.min(
        1,
        source.cheapestCost ?? (isCheapestKnown(source) ? readCheapest(source, chunkAt) : 1),
      );
      this.#overall = this.#ofSource;
      for (const cost of this.#edited.keys()) this.#overall = Math.min(this.#overall, cost);
    }
    return this.#overall;
  }
}

/**
 * False for a source that does not state its cheapest cost, which is then taken to be 1, and that is too large to read
 * whole or is made of blocks, which are slow to read.
 */
export function isCheapestKnown({ bounds: { x, y, width, height }, cheapestCost, changing }: TerrainSource): boolean {
  const chunksAlong = (from: number, cells: number): number =>
    ((from + cells - 1) >> CHUNK_SHIFT) - (from >> CHUNK_SHIFT) + 1;
  return (
    cheapestCost !== undefined || (!changing && chunksAlong(x, width) * chunksAlong(y, height) <= MOST_CHUNKS_READ)
  );
}

function readCheapest({ bounds }: TerrainSource, chunkAt: ChunkAt): number {
  const [left, right] = [bounds.x >> CHUNK_SHIFT, (bounds.x + bounds.width - 1) >> CHUNK_SHIFT];
  const [top, bottom] = [bounds.y >> CHUNK_SHIFT, (bounds.y + bounds.height - 1) >> CHUNK_SHIFT];
  let cheapest = 1;
  for (let chunkY = top; chunkY <= bottom; chunkY++) {
    for (let chunkX = left; chunkX <= right; chunkX++)
      cheapest = Math.min(cheapest, cheapestIn(chunkAt(chunkX, chunkY)));
  }
  return cheapest;
}

/** No floor of the chunk costs less. At most 1. */
export function cheapestIn({ palette, upper }: Chunk): number {
  let cheapest = 1;
  for (const { cost } of palette) cheapest = Math.min(cheapest, cost);
  for (const floors of upper?.values() ?? [])
    for (const { traits } of floors) cheapest = Math.min(cheapest, traits.cost);
  return cheapest;
}

/** The same from a game's function. Only costs are looked at, which is many times quicker and holds nothing in memory. */
export function skimCosts(
  bounds: Box,
  chunkX: number,
  chunkY: number,
  cellSize: number,
  cellAt: (x: number, y: number) => CellSpec | CellSpec[],
): number {
  const right = Math.min(bounds.x + bounds.width, (chunkX + 1) * CHUNK_SIZE);
  const bottom = Math.min(bounds.y + bounds.height, (chunkY + 1) * CHUNK_SIZE);
  let cheapest = 1;
  const note = (floor: CellSpec): void => {
    if ((floor?.cost ?? 1) < cheapest) cheapest = readFloor(floor, GROUND, "cellAt()", cellSize).traits.cost;
  };
  for (let y = Math.max(bounds.y, chunkY * CHUNK_SIZE); y < bottom; y++) {
    for (let x = Math.max(bounds.x, chunkX * CHUNK_SIZE); x < right; x++) {
      const cell = cellAt(x * cellSize, y * cellSize);
      if (Array.isArray(cell)) cell.forEach(note);
      else note(cell);
    }
  }
  return cheapest;
}
