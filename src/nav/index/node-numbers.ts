import { CHUNK_COLUMNS, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { OPEN_NODE, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { type ChunkGrid, NO_CHUNK } from "../grid/chunk-grid.ts";

/** Numbers every node of a whole map as it was at one time: the lowest floors row by row, then the upper ones. */
export class NodeNumbers {
  readonly grid: ChunkGrid;
  readonly chunks: readonly WalkChunk[];
  /** Cells in a row. */
  readonly stride: number;
  readonly count: number;
  private readonly left: number;
  private readonly top: number;
  /** By chunk, what to add to the slot of an upper floor. */
  private readonly upperOffsets: Int32Array;

  constructor(grid: ChunkGrid, chunks: readonly WalkChunk[]) {
    this.grid = grid;
    this.chunks = chunks;
    this.stride = grid.width * CHUNK_SIZE;
    this.left = grid.left * CHUNK_SIZE;
    this.top = grid.top * CHUNK_SIZE;
    this.upperOffsets = new Int32Array(grid.count);
    let count = grid.count * CHUNK_COLUMNS;
    for (const [index, chunk] of chunks.entries()) {
      this.upperOffsets[index] = count - CHUNK_COLUMNS;
      count += chunk.flags.length - CHUNK_COLUMNS;
    }
    this.count = count;
  }

  /** The cell must be inside the bounds. */
  chunkOf(x: number, y: number): WalkChunk {
    return this.chunks[this.grid.indexOfCell(x, y)];
  }

  isOpen(x: number, y: number, layer: number): boolean {
    const index = this.grid.indexOfCell(x, y);
    if (index === NO_CHUNK) return false;
    const chunk = this.chunks[index];
    const column = columnOf(x, y);
    return layer >= 0 && layer < chunk.layersIn(column) && (chunk.flags[chunk.slotOf(column, layer)] & OPEN_NODE) !== 0;
  }

  /** The cell must be inside the bounds. A floor built since then gets the number of the lowest. */
  numberOf(x: number, y: number, layer: number): number {
    if (layer > 0) {
      const index = this.grid.indexOfCell(x, y);
      const chunk = this.chunks[index];
      if (layer < chunk.layersIn(columnOf(x, y))) return this.upperOffsets[index] + chunk.slotOf(columnOf(x, y), layer);
    }
    return (y - this.top) * this.stride + x - this.left;
  }
}
