import type { Box } from "../../base/point.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { chunkOf } from "./population.ts";

/** The chunks that have a point within `radius` metres of some point of the centre chunk. */
export interface ChunkDisc {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

/** How many chunks to each side of its centre a disc has in a row, or -1 if it misses the row. */
function spanOf({ y, radius }: ChunkDisc, chunkY: number): number {
  const reach = radius / CHUNK_SIZE;
  const away = Math.abs(chunkY - y);
  const gap = Math.max(0, away - 1);
  return away > Math.ceil(reach) ? -1 : Math.ceil(Math.sqrt(reach * reach - gap * gap));
}

/** Counts the holds on each chunk. */
export class ChunkHolds {
  private readonly counts = new Map<number, number>();
  private readonly bounds: Box;
  /** Hears of a chunk's first hold and of the end of its last. */
  private readonly onChange: (chunkX: number, chunkY: number, held: boolean) => void;

  constructor(bounds: Box, onChange: (chunkX: number, chunkY: number, held: boolean) => void) {
    this.bounds = bounds;
    this.onChange = onChange;
  }

  get size(): number {
    return this.counts.size;
  }

  has(key: number): boolean {
    return this.counts.has(key);
  }

  keys(): Iterable<number> {
    return this.counts.keys();
  }

  /** Chunks that are in both discs are left alone. */
  move(from: ChunkDisc | undefined, to: ChunkDisc | undefined): void {
    if (to) this.count(to, from, 1);
    if (from) this.count(from, to, -1);
  }

  private count(disc: ChunkDisc, except: ChunkDisc | undefined, change: 1 | -1): void {
    const { x, y, width, height } = this.bounds;
    const rows = Math.ceil(disc.radius / CHUNK_SIZE);
    const lastY = Math.min(chunkOf(y + height - 1), disc.y + rows);
    for (let chunkY = Math.max(chunkOf(y), disc.y - rows); chunkY <= lastY; chunkY++) {
      const span = spanOf(disc, chunkY);
      const spared = except ? spanOf(except, chunkY) : -1;
      const lastX = Math.min(chunkOf(x + width - 1), disc.x + span);
      for (let chunkX = Math.max(chunkOf(x), disc.x - span); chunkX <= lastX; chunkX++) {
        if (except && Math.abs(chunkX - except.x) <= spared) continue;
        const key = chunkKey(chunkX, chunkY);
        const count = (this.counts.get(key) ?? 0) + change;
        if (count === 0) this.counts.delete(key);
        else this.counts.set(key, count);
        if (count === (change > 0 ? 1 : 0)) this.onChange(chunkX, chunkY, count > 0);
      }
    }
  }
}
