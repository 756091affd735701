import type { Floor } from "./cell.ts";
import { CHUNK_SHIFT, type Chunk } from "./chunk.ts";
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
