import { hashIntegers } from "../../base/random.ts";
import { encodeChunk, encodePatch } from "../../protocol/chunk-codec.ts";
import { CHUNK_SIZE, type Chunk, columnOf } from "../../terrain/chunk.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import type { InterestTile } from "./interest-tile.ts";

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
  private readonly encoded = new WeakMap<InterestTile, EncodedChunk>();
  private readonly edits = new Map<InterestTile, Set<number>>();
  /** Outlasts the watching of a tile, so that a view that comes back costs little. */
  private readonly byChunk = new WeakMap<Chunk, { version: number; encoded: EncodedChunk }>();
  private encodingsLeft = 0;

  constructor(store: ChunkStore) {
    this.store = store;
  }

  noteEdit(tile: InterestTile, x: number, y: number): void {
    if (this.encoded.has(tile)) this.edits.set(tile, (this.edits.get(tile) ?? new Set()).add(columnOf(x, y)));
  }

  /** Starts a frame, and returns the tiles whose terrain has changed. */
  update(): InterestTile[] {
    this.encodingsLeft = ENCODINGS_PER_FRAME;
    for (const [tile, columns] of this.edits) {
      const chunk = this.store.chunkAt(tile.x, tile.y);
      const now = this.encode(tile);
      const body = encodePatch(new Map([...columns].map((column) => [column, chunk.floorsOf(column)])));
      const from = (this.encoded.get(tile) as EncodedChunk).hash;
      this.encoded.set(tile, body.length < now.body.length ? { ...now, patch: { from, body } } : now);
    }
    const changed = [...this.edits.keys()];
    this.edits.clear();
    return changed;
  }

  hasTerrain({ x, y }: InterestTile): boolean {
    const { bounds } = this.store;
    const [left, top] = [x * CHUNK_SIZE - bounds.x, y * CHUNK_SIZE - bounds.y];
    return left > -CHUNK_SIZE && top > -CHUNK_SIZE && left < bounds.width && top < bounds.height;
  }

  has(tile: InterestTile): boolean {
    return this.encoded.has(tile);
  }

  /** Undefined if it must wait for a later frame. */
  get(tile: InterestTile): EncodedChunk | undefined {
    if (!this.encoded.has(tile) && this.encodingsLeft-- > 0) this.encoded.set(tile, this.encode(tile));
    return this.encoded.get(tile);
  }

  private encode({ x, y, key }: InterestTile): EncodedChunk {
    const [chunk, version] = [this.store.chunkAt(x, y), this.store.versionOf(key)];
    const known = this.byChunk.get(chunk);
    if (known?.version === version) return known.encoded;
    const body = encodeChunk(chunk);
    const encoded = { body, hash: body.reduce((hash, byte) => hashIntegers(hash, byte), body.length) };
    this.byChunk.set(chunk, { version, encoded });
    return encoded;
  }
}
