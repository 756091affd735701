import { length } from "../../base/point.ts";
import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import type { HeldChunk } from "../../protocol/commands.ts";
import { writeEvent } from "../../protocol/events.ts";
import { covers, type ViewArea } from "../../protocol/view.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import { type ChunkCache, ENCODINGS_PER_FRAME } from "../interest/chunk-cache.ts";
import type { InterestTile } from "../interest/interest-tile.ts";

const BITS_PER_FRAME = 8 * 16_384;
/** No one client may use up what a frame encodes for all. */
const ENCODINGS_PER_CLIENT = ENCODINGS_PER_FRAME / 2;
/** Chunks that a client keeps besides those in view, so that coming back to them costs nothing. */
const SPARE_CHUNKS = 256;
/** Metres from the anchor within which chunks are sent without waiting to hear what the client has already. */
const URGENT_WITHIN = 1.5 * CHUNK_SIZE;

/** Keeps one client's terrain in step with the chunks that it watches, nearest first. */
export class TerrainFeed {
  private readonly cache: ChunkCache;
  /** By key, the hash of each chunk that the client has in use, the longest out of view first. */
  private held = new Map<number, number>();
  /** The same for those that it kept from an earlier zone or connection. Undefined until it has said. */
  private offered: Map<number, number> | undefined;
  private readonly wanted = new Set<InterestTile>();

  constructor(cache: ChunkCache) {
    this.cache = cache;
  }

  get hasOffer(): boolean {
    return this.offered !== undefined;
  }

  takeOffer(chunks: readonly HeldChunk[]): void {
    this.offered = hashesOf(chunks);
  }

  /** After frames were lost, only the client knows what it has. */
  takeStock(chunks: readonly HeldChunk[]): void {
    this.held = hashesOf(chunks);
    this.offered ??= new Map();
  }

  want(tile: InterestTile): void {
    if (this.cache.hasTerrain(tile)) this.wanted.add(tile);
  }

  /** Returns whether any chunk is still wanted. */
  write(out: BitWriter, view: ViewArea | undefined, tilesInView: number): boolean {
    if (this.wanted.size === 0 || !view) return false;
    const due: { tile: InterestTile; gap: number }[] = [];
    for (const tile of this.wanted) {
      const gap = length((tile.x + 0.5) * CHUNK_SIZE - view.x, (tile.y + 0.5) * CHUNK_SIZE - view.y);
      if (this.offered || gap <= URGENT_WITHIN) due.push({ tile, gap });
    }
    const limit = out.length + BITS_PER_FRAME;
    let encodings = ENCODINGS_PER_CLIENT;
    for (const { tile } of due.sort((a, b) => a.gap - b.gap)) {
      if (out.length > limit) break;
      if (!this.cache.has(tile)) {
        if (encodings <= 0) continue;
        encodings -= this.cache.encodingsPerTile;
      }
      if (this.send(out, tile)) this.wanted.delete(tile);
    }
    for (const key of this.held.keys()) {
      if (this.held.size <= tilesInView + SPARE_CHUNKS) break;
      const [x, y] = [chunkXOf(key), chunkYOf(key)];
      if (covers(view, x, y)) continue;
      this.held.delete(key);
      writeEvent(out, { type: "drop", x, y });
    }
    return this.wanted.size > 0;
  }

  unwant(tile: InterestTile): void {
    this.wanted.delete(tile);
  }

  private send(out: BitWriter, tile: InterestTile): boolean {
    const chunk = this.cache.get(tile);
    if (!chunk) return false;
    const { x, y, key } = tile;
    const { hash, body, patch } = chunk;
    const had = this.held.get(key);
    this.held.delete(key);
    this.held.set(key, hash);
    if (had === hash) return true;
    if (patch && patch.from === had) writeEvent(out, { type: "patch", x, y, hash, body: patch.body });
    else writeEvent(out, { type: "chunk", x, y, hash, body: this.offered?.get(key) === hash ? undefined : body });
    this.offered?.delete(key);
    return true;
  }
}

function hashesOf(chunks: readonly HeldChunk[]): Map<number, number> {
  return new Map(chunks.map(({ x, y, hash }) => [chunkKey(x | 0, y | 0), hash]));
}
