import type { Box } from "../base/point.ts";
import { CHUNK_SIZE, chunkKey } from "../terrain/chunk.ts";
import { chunkOf } from "./population.ts";

/** The chunks that have a point within `radius` metres of some point of the centre chunk. */
export interface ChunkDisc {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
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

  /** Takes the new hold before giving up the old, so that chunks in both never notice. */
  move(from: ChunkDisc | undefined, to: ChunkDisc | undefined): void {
    if (to) this.count(to, 1);
    if (from) this.count(from, -1);
  }

  private count(disc: ChunkDisc, change: 1 | -1): void {
    const { x, y, width, height } = this.bounds;
    const reach = disc.radius / CHUNK_SIZE;
    const lastY = Math.min(chunkOf(y + height - 1), disc.y + Math.ceil(reach));
    for (let chunkY = Math.max(chunkOf(y), disc.y - Math.ceil(reach)); chunkY <= lastY; chunkY++) {
      const gapY = Math.max(0, Math.abs(chunkY - disc.y) - 1);
      const span = Math.ceil(Math.sqrt(reach * reach - gapY * gapY));
      const lastX = Math.min(chunkOf(x + width - 1), disc.x + span);
      for (let chunkX = Math.max(chunkOf(x), disc.x - span); chunkX <= lastX; chunkX++) {
        const key = chunkKey(chunkX, chunkY);
        const count = (this.counts.get(key) ?? 0) + change;
        if (count === 0) this.counts.delete(key);
        else this.counts.set(key, count);
        if (count === (change > 0 ? 1 : 0)) this.onChange(chunkX, chunkY, count > 0);
      }
    }
  }
}
