import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import type { ChunkHolds } from "./chunk-holds.ts";
import { type ChunkPlace, chunksAround } from "./vicinity.ts";

/** What a chunk with heights, water and one class's walk data takes. */
const BYTES_A_CHUNK = 24 * 1024;
/** Chunks to each side of a holder that are made ahead: those that its next leg reads. */
const AHEAD_REACH = 2;
const MADE_A_TICK = 2;
const EVICTED_A_TICK = 256;

/** Makes chunks a little ahead of need and frees unheld ones. Neither changes any result. */
export class ChunkMemory {
  private readonly store: ChunkStore;
  private readonly held: ChunkHolds;
  private readonly mostChunks: number;
  private readonly wanted = new Set<number>();

  constructor(store: ChunkStore, held: ChunkHolds, megabytes: number) {
    this.store = store;
    this.held = held;
    this.mostChunks = (megabytes * 2 ** 20) / BYTES_A_CHUNK;
  }

  makeAround(centre: ChunkPlace): void {
    const { x: left, y: top, width, height } = this.store.bounds;
    const across = 1 / this.store.cellSize;
    const middle = { x: centre.x * across + (across >> 1), y: centre.y * across + (across >> 1) };
    for (const { x, y } of chunksAround(middle, AHEAD_REACH * across)) {
      const inside =
        (x + 1) * CHUNK_SIZE > left &&
        (y + 1) * CHUNK_SIZE > top &&
        x * CHUNK_SIZE < left + width &&
        y * CHUNK_SIZE < top + height;
      if (inside) this.wanted.add(chunkKey(x, y));
    }
  }

  step(): void {
    if (this.wanted.size > 0) this.makeAhead();
    if (this.store.loadedCount > this.mostChunks) this.evict();
  }

  /** Holds are on squares of 32 m, which have several chunks where cells are finer than a metre. */
  private isHeld(key: number): boolean {
    const { store } = this;
    return this.held.has(chunkKey(store.metreOf(chunkXOf(key)), store.metreOf(chunkYOf(key))));
  }

  private makeAhead(): void {
    const enough = this.store.loadedCount + MADE_A_TICK;
    for (const key of this.wanted) {
      if (this.store.loadedCount >= enough) return;
      this.wanted.delete(key);
      if (this.isHeld(key)) this.store.chunkAt(chunkXOf(key), chunkYOf(key));
    }
  }

  private evict(): void {
    const enough = Math.max(0.9 * this.mostChunks, this.store.loadedCount - EVICTED_A_TICK);
    for (const key of this.store.loadedKeys()) {
      if (this.store.loadedCount <= enough) return;
      if (!this.isHeld(key)) this.store.evict(key);
    }
  }
}
