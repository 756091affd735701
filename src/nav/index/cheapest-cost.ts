import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";

/** Chunks round one end of a route that are read for its sake: 16,384² cells, or 4,096² where they must be made to be read. */
const MOST_SKIMMED = 513 * 513;
const MOST_MADE = 129 * 129;
const WORK_PER_READING = 128;
const WORK_PER_RECALL = 1 / 4;
/** A word records 32 chunks of a row, as a power of two. */
const WORD_SHIFT = 5;
const MOST_WORDS = 2 ** 17;

/** The least that a metre can cost, which estimates rest on. Where the terrain does not say, it reads the ground. */
export class CheapestCost {
  private readonly walk: WalkMap;
  private readonly grid: ChunkGrid;
  /** A bit for each chunk that has been read. */
  private readonly read = new Map<number, number>();
  private readCount = 0;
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
    return this.walk.knowsCheapestCost || this.readCount === this.grid.count;
  }

  note(perMetre: number): void {
    this.met = Math.min(this.met, perMetre);
  }

  /**
   * Reads the ground round the ends of a way that costs `cost`, out to where going there and back would cost as much.
   * So unless that lowers `perMetre`, no way over cheaper ground can beat it. Returns false, at once, where that is too
   * much to read.
   */
  *readAround(ends: readonly NavPosition[], cost: number, budget: Budget): Sliced<boolean> {
    const { grid, read, perMetre, walk } = this;
    const reach = Math.min(cost / perMetre / 2 + 2, 2 ** 28);
    const span = ((2 * reach) >> CHUNK_SHIFT) + 1;
    const most = walk.store.source.cheapestIn ? MOST_SKIMMED : MOST_MADE;
    if (Math.min(span, grid.width) * Math.min(span, grid.height) > most) return false;
    if (read.size > MOST_WORDS) {
      read.clear();
      this.readCount = 0;
    }
    for (const { x, y } of ends) {
      const left = Math.max(grid.left, Math.floor(x - reach) >> CHUNK_SHIFT);
      const right = Math.min(grid.left + grid.width - 1, (x + reach) >> CHUNK_SHIFT);
      const top = Math.max(grid.top, Math.floor(y - reach) >> CHUNK_SHIFT);
      const bottom = Math.min(grid.top + grid.height - 1, (y + reach) >> CHUNK_SHIFT);
      for (let chunkY = top; chunkY <= bottom; chunkY++) {
        for (let chunkX = left; chunkX <= right && this.perMetre === perMetre; chunkX++) {
          const key = chunkKey(chunkX >> WORD_SHIFT, chunkY);
          const word = read.get(key) ?? 0;
          const isNew = (word & (1 << chunkX)) === 0;
          if (isNew) {
            this.note(walk.cheapestCostIn(chunkX, chunkY));
            read.set(key, word | (1 << chunkX));
            this.readCount++;
          } else if (word === -1) chunkX |= (1 << WORD_SHIFT) - 1;
          if (budget.charge(isNew ? WORK_PER_READING : WORK_PER_RECALL)) yield;
        }
      }
    }
    return true;
  }
}
