import type { Box } from "../base/point.ts";
import { MAX_JUMP } from "./cell.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "./chunk.ts";
import type { ChunkStore, Derived } from "./chunk-store.ts";
import { footprintOf, type MoverRules, walkClassOf } from "./mover.ts";
import { NarrowNodes } from "./narrow-nodes.ts";
import { NodePatch, PATCH_BORDER } from "./node-patch.ts";
import { WalkChunk } from "./walk-chunk.ts";
import { WalkGraph } from "./walk-graph.ts";
import { WideNodes } from "./wide-nodes.ts";

/** Chunks remembered in a table indexed by the low bits of their place, which is quicker than the map. */
const RECENT_SIDE = 64;

function recentIndex(chunkX: number, chunkY: number): number {
  return (chunkY & (RECENT_SIDE - 1)) * RECENT_SIDE + (chunkX & (RECENT_SIDE - 1));
}

/**
 * The graph that one class of mover walks, derived chunk by chunk and dropped where an edit reaches.
 * It is a pure cache. Node (x, y) stands at (x + 0.5 + offset, y + 0.5 + offset): a body an even number of cells
 * wide has its nodes on cell corners, so that it fits any gap as wide as itself.
 */
export class WalkMap extends WalkGraph implements Derived {
  readonly store: ChunkStore;
  readonly bounds: Box;
  readonly rules: MoverRules;
  /** Equal for maps of the same class of mover. */
  readonly walkClass: string;
  readonly footprint: number;
  readonly offset: 0 | 0.5;
  readonly diagonals: boolean;
  /** Grows with every edit. */
  version = 0;
  private readonly chunks = new Map<number, WalkChunk>();
  private readonly recentKeys = new Float64Array(RECENT_SIDE * RECENT_SIDE).fill(NaN);
  private readonly recentChunks: WalkChunk[];
  private readonly changedAt = new Map<number, number>();
  /** Chunks with jumps, which an edit affects from further away. Shared with the narrower maps of this mover. */
  private readonly jumpChunks: Set<number>;
  private readonly closed = new WalkChunk();
  private readonly patch = new NodePatch();
  private readonly nodes: NarrowNodes | WideNodes;

  private constructor(store: ChunkStore, rules: MoverRules) {
    super();
    this.store = store;
    this.bounds = store.bounds;
    this.rules = rules;
    this.walkClass = walkClassOf(rules);
    this.footprint = footprintOf(rules);
    this.offset = this.footprint % 2 === 0 ? 0.5 : 0;
    this.diagonals = rules.movement !== "tiles-4";
    this.closed.plain = true;
    this.recentChunks = Array.from(this.recentKeys, () => this.closed);
    if (this.footprint === 1) {
      this.nodes = new NarrowNodes(store, rules, this.patch);
      this.jumpChunks = new Set();
    } else {
      const finer = WalkMap.of(store, { ...rules, radius: (this.footprint - 1) / 2, movement: "free" });
      this.nodes = new WideNodes(finer, this.footprint, this.patch);
      this.jumpChunks = finer.jumpChunks;
    }
  }

  /** The one map that all movers of this class share on this terrain. */
  static of(store: ChunkStore, rules: MoverRules): WalkMap {
    return store.derive(`walk ${walkClassOf(rules)}`, () => new WalkMap(store, rules));
  }

  chunkAt(chunkX: number, chunkY: number): WalkChunk {
    const key = chunkKey(chunkX, chunkY);
    const recent = recentIndex(chunkX, chunkY);
    if (this.recentKeys[recent] === key) return this.recentChunks[recent];
    const chunk = this.chunks.get(key) ?? this.build(chunkX, chunkY);
    this.recentKeys[recent] = key;
    this.recentChunks[recent] = chunk;
    return chunk;
  }

  /** Keys of the chunks that an edit may have changed since `version` was current. */
  changedSince(version: number): number[] {
    const keys: number[] = [];
    if (version !== this.version) for (const [key, changed] of this.changedAt) if (changed > version) keys.push(key);
    return keys;
  }

  /** The map's version when an edit last reached the chunk, or 0. */
  versionOf(key: number): number {
    return this.changedAt.get(key) ?? 0;
  }

  invalidate(x: number, y: number): void {
    this.version++;
    const reach = PATCH_BORDER + this.footprint - 1;
    this.dropAround(x, y, reach, undefined);
    if (this.jumpChunks.size > 0) this.dropAround(x, y, reach + MAX_JUMP, this.jumpChunks);
  }

  evict(key: number): void {
    if (!this.chunks.delete(key)) return;
    const recent = recentIndex(chunkXOf(key), chunkYOf(key));
    this.recentKeys[recent] = NaN;
    this.recentChunks[recent] = this.closed;
  }

  private dropAround(x: number, y: number, reach: number, only: Set<number> | undefined): void {
    for (let chunkY = (y - reach) >> CHUNK_SHIFT; chunkY <= (y + reach) >> CHUNK_SHIFT; chunkY++) {
      for (let chunkX = (x - reach) >> CHUNK_SHIFT; chunkX <= (x + reach) >> CHUNK_SHIFT; chunkX++) {
        const key = chunkKey(chunkX, chunkY);
        if (only && !only.has(key)) continue;
        this.changedAt.set(key, this.version);
        this.evict(key);
      }
    }
  }

  private build(chunkX: number, chunkY: number): WalkChunk {
    const { x, y, width, height } = this.bounds;
    const [left, top] = [chunkX * CHUNK_SIZE, chunkY * CHUNK_SIZE];
    if (left + CHUNK_SIZE <= x || top + CHUNK_SIZE <= y || left >= x + width || top >= y + height) return this.closed;
    this.nodes.fill(chunkX, chunkY);
    const chunk = this.patch.pack(this.diagonals);
    const key = chunkKey(chunkX, chunkY);
    if (this.nodes instanceof NarrowNodes && this.nodes.sawJumps) this.jumpChunks.add(key);
    this.chunks.set(key, chunk);
    return chunk;
  }
}
