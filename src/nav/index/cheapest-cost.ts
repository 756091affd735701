import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";

/** Chunks round one end of a route that are read for its sake: all of 4,096² cells, or 2 km each way on a larger map. */
const MOST_CHUNKS_READ = 129 * 129;
const WORK_PER_READING = 128;
const WORK_PER_RECALL = 1 / 4;

/** Chunks from one row or column that is read to the next, or 0 if not even one of each can be. A power of two, so that routes share them. */
function spacingFor(width: number, height: number): number {
  if (width + height > MOST_CHUNKS_READ) return 0;
  if (width * height <= MOST_CHUNKS_READ) return 1;
  let spacing = 2;
  while (Math.ceil(width / spacing) * height + Math.ceil(height / spacing) * width > MOST_CHUNKS_READ) spacing *= 2;
  return spacing;
}

/** The least that a metre can cost, which estimates rest on. Where the terrain does not say, it reads the ground. */
export class CheapestCost {
  private readonly walk: WalkMap;
  private readonly grid: ChunkGrid;
  private readonly read = new Set<number>();
  private met = Infinity;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.grid = new ChunkGrid(walk.bounds);
  }

  /** As far as is known. */
  get perMetre(): number {
    return Math.min(this.walk.cheapestCost, this.met);
  }

  get isCertain(): boolean {
    return this.walk.knowsCheapestCost || this.read.size === this.grid.count;
  }

  note(perMetre: number): void {
    this.met = Math.min(this.met, perMetre);
  }

  /**
   * Reads the ground round the ends of a way that costs `cost`, out to where going there and back would cost as much.
   * So unless that lowers `perMetre`, no way over cheaper ground can beat it. Where that is too much to read, it reads
   * evenly spaced rows and columns of chunks, which any road that is longer than their spacing must cross.
   */
  *readAround(ends: readonly NavPosition[], cost: number, budget: Budget): Sliced<void> {
    const { grid, read, perMetre } = this;
    const reach = Math.min(cost / perMetre / 2 + 2, 2 ** 28);
    if (read.size > 4 * MOST_CHUNKS_READ) read.clear();
    for (const { x, y } of ends) {
      const left = Math.max(grid.left, Math.floor(x - reach) >> CHUNK_SHIFT);
      const right = Math.min(grid.left + grid.width - 1, (x + reach) >> CHUNK_SHIFT);
      const top = Math.max(grid.top, Math.floor(y - reach) >> CHUNK_SHIFT);
      const bottom = Math.min(grid.top + grid.height - 1, (y + reach) >> CHUNK_SHIFT);
      const spacing = spacingFor(right - left + 1, bottom - top + 1);
      for (let chunkY = top; chunkY <= bottom && spacing > 0; chunkY++) {
        const stride = chunkY % spacing === 0 ? 1 : spacing;
        const first = Math.ceil(left / stride) * stride || 0;
        for (let chunkX = first; chunkX <= right && this.perMetre === perMetre; chunkX += stride) {
          const isNew = !read.has(chunkKey(chunkX, chunkY));
          if (isNew) this.note(this.walk.cheapestCostIn(chunkX, chunkY));
          read.add(chunkKey(chunkX, chunkY));
          if (budget.charge(isNew ? WORK_PER_READING : WORK_PER_RECALL)) yield;
        }
      }
    }
  }
}
