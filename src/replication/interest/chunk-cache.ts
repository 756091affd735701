import { hashIntegers } from "../../base/random.ts";
import { encodeChunk, encodePatch } from "../../protocol/chunk-codec.ts";
import { CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import type { Cell } from "./interest-tile.ts";

/** Chunks encoded for new watchers in one frame. Making one from a generator takes far longer than sending it. */
export const ENCODINGS_PER_FRAME = 48;

/** One version of a chunk as it is sent. `hash` names the version, in any zone. */
export interface EncodedChunk {
  readonly hash: number;
  readonly body: Uint8Array;
  /** The way here from the version before, where that is shorter than `body`. */
  readonly patch?: { readonly from: number; readonly body: Uint8Array };
}

/** Encodes each watched chunk once, and again in a frame that follows edits to it. */
export class ChunkCache {
  private readonly store: ChunkStore;
  private readonly encoded = new WeakMap<Cell, EncodedChunk>();
  private readonly edits = new Map<Cell, Set<number>>();
  private encodingsLeft = 0;

  constructor(store: ChunkStore) {
    this.store = store;
  }

  noteEdit(cell: Cell, x: number, y: number): void {
    if (this.encoded.has(cell)) this.edits.set(cell, (this.edits.get(cell) ?? new Set()).add(columnOf(x, y)));
  }

  /** Starts a frame, and returns the cells whose terrain has changed. */
  update(): Cell[] {
    this.encodingsLeft = ENCODINGS_PER_FRAME;
    for (const [cell, columns] of this.edits) {
      const chunk = this.store.chunkAt(cell.x, cell.y);
      const now = this.encode(cell);
      const body = encodePatch(new Map([...columns].map((column) => [column, chunk.floorsOf(column)])));
      const from = (this.encoded.get(cell) as EncodedChunk).hash;
      this.encoded.set(cell, body.length < now.body.length ? { ...now, patch: { from, body } } : now);
    }
    const changed = [...this.edits.keys()];
    this.edits.clear();
    return changed;
  }

  hasTerrain({ x, y }: Cell): boolean {
    const { bounds } = this.store;
    const [left, top] = [x * CHUNK_SIZE - bounds.x, y * CHUNK_SIZE - bounds.y];
    return left > -CHUNK_SIZE && top > -CHUNK_SIZE && left < bounds.width && top < bounds.height;
  }

  has(cell: Cell): boolean {
    return this.encoded.has(cell);
  }

  /** Undefined if it must wait for a later frame. */
  get(cell: Cell): EncodedChunk | undefined {
    if (!this.encoded.has(cell) && this.encodingsLeft-- > 0) this.encoded.set(cell, this.encode(cell));
    return this.encoded.get(cell);
  }

  private encode({ x, y }: Cell): EncodedChunk {
    const body = encodeChunk(this.store.chunkAt(x, y));
    return { body, hash: body.reduce((hash, byte) => hashIntegers(hash, byte), body.length) };
  }
}
