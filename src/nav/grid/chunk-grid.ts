import type { Box } from "../../base/point.ts";
import { CHUNK_SHIFT } from "../../terrain/chunk.ts";

export const NO_CHUNK = -1;

/** Numbers the chunks that cover some bounds, row by row. */
export class ChunkGrid {
  /** In chunks, like the others. */
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly count: number;

  constructor({ x, y, width, height }: Box) {
    this.left = x >> CHUNK_SHIFT;
    this.top = y >> CHUNK_SHIFT;
    this.width = ((x + width - 1) >> CHUNK_SHIFT) - this.left + 1;
    this.height = ((y + height - 1) >> CHUNK_SHIFT) - this.top + 1;
    this.count = this.width * this.height;
  }

  indexOf(chunkX: number, chunkY: number): number {
    const i = chunkX - this.left;
    const j = chunkY - this.top;
    return i >= 0 && j >= 0 && i < this.width && j < this.height ? j * this.width + i : NO_CHUNK;
  }

  chunkX(index: number): number {
    return this.left + (index % this.width);
  }

  chunkY(index: number): number {
    return this.top + Math.floor(index / this.width);
  }
}
