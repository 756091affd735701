import type { Box } from "../../base/point.ts";
import { MAX_JUMP } from "../cell.ts";
import { cheapestIn, isCheapestKnown } from "../cheap-ground.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import type { Derived } from "../source-chunks.ts";
import { ChangeOrder } from "./change-order.ts";
import { footprintOf, type MoverRules, walkClassOf } from "./mover.ts";
import { NarrowNodes } from "./narrow-nodes.ts";
import { NodePatch, PATCH_BORDER } from "./node-patch.ts";
import { WalkChunk } from "./walk-chunk.ts";
import { WalkGraph } from "./walk-graph.ts";
import { WideNodes } from "./wide-nodes.ts";

/** Chunks remembered in a table indexed by the low bits of their place, which is quicker than the map. */
const RECENT_SIDE = 64;
/** No chunk lies this far out. */
const NOWHERE = 2 ** 29;

/** What only searches need. It is handed in, so that a client's bundle does not hold it. */
interface SearchAids extends Derived {
  lanesFor?(patch: NodePatch): { drawLanes(chunk: WalkChunk): void };
  bareFor?(rules: MoverRules): { build(chunkX: number, chunkY: number): WalkChunk | undefined };
  originFor?(rules: MoverRules): WalkMap | undefined;
}

function recentIndex(chunkX: number, chunkY: number): number {
  return (chunkY & (RECENT_SIDE - 1)) * RECENT_SIDE + (chunkX & (RECENT_SIDE - 1));
}

/**
 * The graph that one class of mover walks, derived chunk by chunk and dropped where an edit reaches.
 * It is a pure cache, and counts in cells. Node (x, y) stands at (x + 0.5 + offset, y + 0.5 + offset): a body an even number of cells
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
  /** The map of this mover if it were one cell wide. */
  readonly narrowest: WalkMap = this;
  /** Whether a body is at one height all over its node, in every chunk that has been asked for. */
  stepped: boolean;
  /** Grows with every edit. */
  version = 0;
  readonly #chunks = new Map<number, WalkChunk>();
  /** The x and y of each recent chunk. */
  readonly #recentPlaces = new Int32Array(2 * RECENT_SIDE * RECENT_SIDE).fill(NOWHERE);
  readonly #recentChunks: WalkChunk[];
  /** The same class's map of the ground without edits, whose chunks all forks of a terrain share. */
  readonly origin: WalkMap | undefined;
  readonly #changes = new ChangeOrder();
  /** Chunks with jumps, which an edit affects from further away. Shared with the narrower maps of this mover. */
  readonly #jumpChunks: Set<number>;
  readonly #closed = new WalkChunk();
  readonly #patch = new NodePatch();
  readonly #nodes: NarrowNodes | WideNodes;
  readonly #lanes: ReturnType<Required<SearchAids>["lanesFor"]> | undefined;
  readonly #bare: ReturnType<Required<SearchAids>["bareFor"]> | undefined;
  readonly #cheapestSurface: number;

  private constructor(store: ChunkStore, rules: MoverRules) {
    super();
    this.store = store;
    this.bounds = store.bounds;
    this.rules = rules;
    this.walkClass = walkClassOf(rules, store.cellSize);
    this.footprint = footprintOf(rules, store.cellSize);
    this.stepped = store.cellSize === 1;
    this.offset = this.footprint % 2 === 0 ? 0.5 : 0;
    this.diagonals = rules.movement !== "tiles-4";
    this.#closed.plain = true;
    const aids = WalkMap.aid(store, { invalidate() {} });
    this.origin = aids.originFor?.(rules);
    this.#lanes = aids.lanesFor?.(this.#patch);
    // The patch has no open node yet.
    this.#lanes?.drawLanes(this.#closed);
    this.#recentChunks = new Array<WalkChunk>(RECENT_SIDE * RECENT_SIDE).fill(this.#closed);
    const surfaceCosts = Object.values(rules.surfaces).map((rule) => (rule === "forbidden" ? 1 : rule.cost));
    this.#cheapestSurface = Math.min(1, ...surfaceCosts);
    if (this.footprint === 1) {
      this.#nodes = new NarrowNodes(store, rules, this.#patch);
      if (rules.flies === false && rules.swims !== "only") this.#bare = aids.bareFor?.(rules);
      this.#jumpChunks = new Set();
    } else {
      // A body can be dozens of fine cells wide, and each map in the chain reads the chunks round those of the next.
      const narrower = store.cellSize < 1 && this.footprint > 2 ? (this.footprint >> 1) + 1 : this.footprint - 1;
      const finer = WalkMap.of(store, {
        ...rules,
        radius: (narrower / 2) * store.cellSize,
        movement: "free",
      });
      this.#nodes = new WideNodes(finer, rules, this.footprint, this.#patch);
      this.narrowest = finer.narrowest;
      this.#jumpChunks = finer.#jumpChunks;
    }
  }

  /** The one map that all movers of this class share on this terrain. */
  static of(store: ChunkStore, rules: MoverRules): WalkMap {
    return store.derive(`walk ${walkClassOf(rules, store.cellSize)}`, () => new WalkMap(store, rules));
  }

  /** The store's aids, which are `aids` unless it has some already. */
  static aid(store: ChunkStore, aids: SearchAids): SearchAids {
    return store.derive("search aids", () => aids);
  }

  /** No node costs less, going by what the terrain says of itself. */
  get cheapestCost(): number {
    return this.rules.flies === true ? 1 : Math.fround(this.store.cheapestCost * this.#cheapestSurface);
  }

  /** The same for one chunk within the bounds, without deriving its walk data. */
  cheapestCostIn(chunkX: number, chunkY: number): number {
    const { store } = this;
    const cheapest = store.source.cheapestIn?.(chunkX, chunkY) ?? cheapestIn(store.chunkAt(chunkX, chunkY));
    return Math.fround(cheapest * this.#cheapestSurface);
  }

  /** Whether `cheapestCost` is more than a guess. */
  get knowsCheapestCost(): boolean {
    return this.rules.flies === true || isCheapestKnown(this.store.source);
  }

  /** Chunks are never changed, and equal ones may be the same object. */
  chunkAt(chunkX: number, chunkY: number): WalkChunk {
    const recent = recentIndex(chunkX, chunkY);
    const recentPlaces = this.#recentPlaces;
    if (recentPlaces[2 * recent] === chunkX && recentPlaces[2 * recent + 1] === chunkY)
      return this.#recentChunks[recent];
    return this.#fetch(chunkX, chunkY);
  }

  /** Keys of the chunks that an edit may have changed since `version` was current. */
  changedSince(version: number): number[] {
    return this.#changes.since(version);
  }

  /** The map's version when an edit last reached the chunk, or 0. */
  versionOf(key: number): number {
    return this.#changes.versionOf(key);
  }

  /** Chunks each way from an edited one that may differ from the origin's. */
  get editReach(): number {
    return Math.ceil((PATCH_BORDER + this.footprint - 1 + MAX_JUMP) / CHUNK_SIZE);
  }

  /** For one who takes over what was worked out from all of the origin's chunks, so that edits reach those with jumps. */
  inheritJumps(): void {
    if (this.origin) for (const key of this.origin.#jumpChunks) this.#jumpChunks.add(key);
  }

  invalidate(x: number, y: number): void {
    this.version++;
    const reach = PATCH_BORDER + this.footprint - 1;
    this.#dropAround(x, y, reach, undefined);
    if (this.#jumpChunks.size > 0) this.#dropAround(x, y, reach + MAX_JUMP, this.#jumpChunks);
  }

  evict(key: number): void {
    if (!this.#chunks.delete(key)) return;
    const recent = recentIndex(chunkXOf(key), chunkYOf(key));
    this.#recentPlaces[2 * recent] = NOWHERE;
    this.#recentChunks[recent] = this.#closed;
  }

  #fetch(chunkX: number, chunkY: number): WalkChunk {
    const chunk = this.#chunks.get(chunkKey(chunkX, chunkY)) ?? this.#build(chunkX, chunkY);
    const recent = recentIndex(chunkX, chunkY);
    this.#recentPlaces[2 * recent] = chunkX;
    this.#recentPlaces[2 * recent + 1] = chunkY;
    this.#recentChunks[recent] = chunk;
    if (chunk.rises) this.stepped = false;
    return chunk;
  }

  #dropAround(x: number, y: number, reach: number, only: Set<number> | undefined): void {
    for (let chunkY = (y - reach) >> CHUNK_SHIFT; chunkY <= (y + reach) >> CHUNK_SHIFT; chunkY++) {
      for (let chunkX = (x - reach) >> CHUNK_SHIFT; chunkX <= (x + reach) >> CHUNK_SHIFT; chunkX++) {
        const key = chunkKey(chunkX, chunkY);
        if (only && !only.has(key)) continue;
        this.#changes.note(key, this.version);
        this.evict(key);
      }
    }
  }

  #build(chunkX: number, chunkY: number): WalkChunk {
    const { x, y, width, height } = this.bounds;
    const [left, top] = [chunkX * CHUNK_SIZE, chunkY * CHUNK_SIZE];
    if (left + CHUNK_SIZE <= x || top + CHUNK_SIZE <= y || left >= x + width || top >= y + height) return this.#closed;
    const key = chunkKey(chunkX, chunkY);
    const isShared = this.origin && !this.store.hasEditsAround(chunkX, chunkY, this.editReach);
    let chunk = isShared ? this.origin.chunkAt(chunkX, chunkY) : this.#bare?.build(chunkX, chunkY);
    // Only what this map has taken from the origin counts, or what an edit lists would depend on other forks.
    if (isShared && this.origin.#jumpChunks.has(key)) this.#jumpChunks.add(key);
    if (!chunk) {
      this.#nodes.fill(chunkX, chunkY);
      chunk = this.#patch.pack(this.diagonals);
      this.#lanes?.drawLanes(chunk);
      if (this.#nodes instanceof NarrowNodes && this.#nodes.sawJumps) this.#jumpChunks.add(key);
    }
    this.#chunks.set(key, chunk);
    return chunk;
  }
}
