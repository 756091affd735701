import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";

/**
 * Chunks round one end of a route that are read for its sake: 4,096² cells. Where they need not be made to be read, a search
 * that does not pause reads 16,384². That would hold up a zone's journeys for minutes.
 */
const MOST_READ = 129 * 129;
const MOST_SKIMMED_AT_ONCE = 513 * 513;
const WORK_PER_READING = 128;
const WORK_PER_RECALL = 1 / 4;
/** A word records 32 chunks of a row, as a power of two. */
const WORD_SHIFT = 5;
const MOST_WORDS = 2 ** 17;

/** Chunks from one strip to the next, or 0 if not even one each way can be read. A power of two, so that routes share them. */
function stripSpacing(width: number, height: number): number {
  if (width + height > MOST_READ) return 0;
  let spacing = 2;
  while (Math.ceil(width / spacing) * height + Math.ceil(height / spacing) * width > MOST_READ) spacing *= 2;
  return spacing;
}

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
   * So unless that lowers `perMetre`, no way over cheaper ground can beat it. Where that is too much to read, it reads
   * evenly spaced strips, which any road that is longer than their spacing must cross.
   */
  *readAround(ends: readonly NavPosition[], cost: number, atOnce: boolean, budget: Budget): Sliced<void> {
    const { grid, read, perMetre, walk } = this;
    const reach = Math.min(cost / perMetre / 2 + 2, 2 ** 28);
    const most = atOnce && walk.store.source.cheapestIn ? MOST_SKIMMED_AT_ONCE : MOST_READ;
    if (read.size > MOST_WORDS) {
      read.clear();
      this.readCount = 0;
    }
    for (const { x, y } of ends) {
      const left = Math.max(grid.left, Math.floor(x - reach) >> CHUNK_SHIFT);
      const right = Math.min(grid.left + grid.width - 1, (x + reach) >> CHUNK_SHIFT);
      const top = Math.max(grid.top, Math.floor(y - reach) >> CHUNK_SHIFT);
      const bottom = Math.min(grid.top + grid.height - 1, (y + reach) >> CHUNK_SHIFT);
      const [width, height] = [right - left + 1, bottom - top + 1];
      const spacing = width * height <= most ? 1 : stripSpacing(width, height);
      for (let chunkY = top; chunkY <= bottom && spacing > 0; chunkY++) {
        const stride = chunkY % spacing === 0 ? 1 : spacing;
        const first = (left + stride - 1) & -stride;
        for (let chunkX = first; chunkX <= right && this.perMetre === perMetre; chunkX += stride) {
          const key = chunkKey(chunkX >> WORD_SHIFT, chunkY);
          const word = read.get(key) ?? 0;
          const isNew = (word & (1 << chunkX)) === 0;
          if (isNew) {
            this.note(walk.cheapestCostIn(chunkX, chunkY));
            read.set(key, word | (1 << chunkX));
            this.readCount++;
          } else if (word === -1 && stride === 1) chunkX |= (1 << WORD_SHIFT) - 1;
          if (budget.charge(isNew ? WORK_PER_READING : WORK_PER_RECALL)) yield;
        }
      }
    }
  }
}
