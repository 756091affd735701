import { hashIntegers } from "../../base/random.ts";
import { encodeChunks, encodePatch } from "../../protocol/chunk-codec.ts";
import type { Floor } from "../../terrain/cell.ts";
import { CHUNK_COLUMNS, CHUNK_SHIFT, CHUNK_SIZE, type Chunk, chunkKey, columnOf } from "../../terrain/chunk.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import type { InterestTile } from "./interest-tile.ts";

/** Chunks encoded for new watchers in one frame. Making one from a generator takes far longer than sending it. */
export const ENCODINGS_PER_FRAME = 48;

/** One version of a tile's terrain as it is sent. `hash` names the version, in any zone. */
export interface EncodedChunk {
  readonly hash: number;
  readonly body: Uint8Array;
  /** The way here from the version before, where that is shorter than `body`. */
  readonly patch?: { readonly from: number; readonly body: Uint8Array };
}

/** Encodes the terrain of each watched tile once, and again in a frame that follows edits to it. */
export class ChunkCache {
  /** What a tile counts as. One of fine cells has many chunks, which may still have to be traced, so it takes a frame. */
  readonly encodingsPerTile: number;
  private readonly across: number;
  private readonly store: ChunkStore;
  private readonly encoded = new WeakMap<InterestTile, EncodedChunk>();
  private readonly edits = new Map<InterestTile, Set<number>>();
  /** Outlasts the watching of a tile, so that a view that comes back costs little. */
  private readonly byChunk = new WeakMap<Chunk, { version: number; key: number; encoded: EncodedChunk }>();
  private encodingsLeft = 0;

  constructor(store: ChunkStore) {
    this.store = store;
    this.across = 1 / store.cellSize;
    this.encodingsPerTile = Math.min(ENCODINGS_PER_FRAME, this.across ** 3);
  }

  /** `x` and `y` count cells. */
  noteEdit(tile: InterestTile, x: number, y: number): void {
    if (!this.encoded.has(tile)) return;
    const { across } = this;
    const nth = ((y >> CHUNK_SHIFT) - tile.y * across) * across + (x >> CHUNK_SHIFT) - tile.x * across;
    this.edits.set(tile, (this.edits.get(tile) ?? new Set()).add(nth * CHUNK_COLUMNS + columnOf(x, y)));
  }

  /** Starts a frame, and returns the tiles whose terrain has changed. */
  update(): InterestTile[] {
    this.encodingsLeft = ENCODINGS_PER_FRAME;
    for (const [tile, columns] of this.edits) {
      const { chunks } = this.read(tile);
      const floorsOf = (column: number): Floor[] =>
        chunks[Math.floor(column / CHUNK_COLUMNS)].floorsOf(column % CHUNK_COLUMNS);
      const now = this.encode(tile);
      const body = encodePatch(new Map([...columns].map((column) => [column, floorsOf(column)])));
      const from = (this.encoded.get(tile) as EncodedChunk).hash;
      this.encoded.set(tile, body.length < now.body.length ? { ...now, patch: { from, body } } : now);
    }
    const changed = [...this.edits.keys()];
    this.edits.clear();
    return changed;
  }

  hasTerrain({ x, y }: InterestTile): boolean {
    const { bounds } = this.store;
    const span = CHUNK_SIZE * this.across;
    const [left, top] = [x * span - bounds.x, y * span - bounds.y];
    return left > -span && top > -span && left < bounds.width && top < bounds.height;
  }

  has(tile: InterestTile): boolean {
    return this.encoded.has(tile);
  }

  /** Undefined if it must wait for a later frame. */
  get(tile: InterestTile): EncodedChunk | undefined {
    if (!this.encoded.has(tile) && this.encodingsLeft > 0) {
      this.encodingsLeft -= this.encodingsPerTile;
      this.encoded.set(tile, this.encode(tile));
    }
    return this.encoded.get(tile);
  }

  private read(tile: InterestTile): { chunks: Chunk[]; version: number } {
    const { store, across } = this;
    const chunks: Chunk[] = [];
    let version = 0;
    for (let y = tile.y * across; y < (tile.y + 1) * across; y++) {
      for (let x = tile.x * across; x < (tile.x + 1) * across; x++) {
        chunks.push(store.chunkAt(x, y));
        version = Math.max(version, store.versionOf(chunkKey(x, y)));
      }
    }
    return { chunks, version };
  }

  private encode(tile: InterestTile): EncodedChunk {
    const { chunks, version } = this.read(tile);
    const [chunk] = chunks;
    const known = this.byChunk.get(chunk);
    // A source may give one chunk for many places, which says nothing of the rest of a tile.
    if (known?.version === version && (chunks.length === 1 || known.key === tile.key)) return known.encoded;
    const body = encodeChunks(chunks);
    const encoded = { body, hash: body.reduce((hash, byte) => hashIntegers(hash, byte), body.length) };
    this.byChunk.set(chunk, { version, key: tile.key, encoded });
    return encoded;
  }
}
