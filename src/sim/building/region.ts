import type { Box } from "../../base/point.ts";
import { boxesOverlap } from "../../base/shapes.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import type { Derived } from "../../terrain/source-chunks.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

/** Chunks whose patches are kept for one class of mover, at about 3 kB each. */
const MOST_KEPT = 2048;

/** Nodes of one chunk that can all get to each other within it. */
interface Patch {
  readonly size: number;
  /** Triples of x, y and layer: the nodes outside it that it leads to. */
  readonly exits: readonly number[];
  /** Whether any of those cannot be come back from in one step. */
  readonly isOneWay: boolean;
}

/** Nodes that are to count as built on. All lie within `box`. */
export interface Closure {
  readonly box: Box;
  isClosed(x: number, y: number, layer: number): boolean;
}

/** The patches of one chunk, found as they are asked for. */
class ChunkPatches {
  readonly version: number;
  private readonly walk: WalkMap;
  private readonly closure: Closure | undefined;
  private readonly patches: Patch[] = [];
  /** By layer and column, one more than the index of the node's patch. */
  private readonly labels: Uint16Array[] = [];

  constructor(walk: WalkMap, key: number, closure?: Closure) {
    this.walk = walk;
    this.version = walk.versionOf(key);
    this.closure = closure;
  }

  at(x: number, y: number, layer: number): Patch | undefined {
    if (this.closure?.isClosed(x, y, layer)) return undefined;
    const label = this.labelsOf(layer)[columnOf(x, y)] || this.patches.push(this.flood(x, y, layer));
    return this.patches[label - 1];
  }

  private labelsOf(layer: number): Uint16Array {
    this.labels[layer] ??= new Uint16Array(CHUNK_SIZE * CHUNK_SIZE);
    return this.labels[layer];
  }

  private flood(firstX: number, firstY: number, firstLayer: number): Patch {
    const { walk, closure } = this;
    const label = this.patches.length + 1;
    const queue = [firstX, firstY, firstLayer];
    const exits: number[] = [];
    let isOneWay = false;
    this.labelsOf(firstLayer)[columnOf(firstX, firstY)] = label;
    for (let next = 0; next < queue.length; next += 3) {
      const x = queue[next];
      const y = queue[next + 1];
      const layer = queue[next + 2];
      for (let direction = 0; direction < 4; direction++) {
        const toLayer = walk.stepLayer(x, y, layer, direction);
        const toX = x + DIRECTION_X[direction];
        const toY = y + DIRECTION_Y[direction];
        if (toLayer === NO_LAYER) continue;
        const labels = ((toX ^ x) | (toY ^ y)) >> CHUNK_SHIFT === 0 ? this.labelsOf(toLayer) : undefined;
        if (labels?.[columnOf(toX, toY)] === label || closure?.isClosed(toX, toY, toLayer)) continue;
        const leadsBack = walk.stepLayer(toX, toY, toLayer, opposite(direction)) === layer;
        if (labels && leadsBack) labels[columnOf(toX, toY)] = label;
        (labels && leadsBack ? queue : exits).push(toX, toY, toLayer);
        isOneWay ||= !leadsBack;
      }
      for (const leap of walk.leapsAt(x, y, layer)) {
        exits.push(leap.x, leap.y, leap.layer);
        isOneWay ||= leap.kind !== "ladder";
      }
    }
    return { size: queue.length / 3, exits, isOneWay };
  }
}

/** A pure cache, so that a flood over ground that has not changed costs by the chunk and not by the node. */
class KeptPatches implements Derived {
  readonly byChunk = new Map<number, ChunkPatches>();

  /** Each chunk's version tells. */
  invalidate(): void {}
}

/** One mover's ground in patches, as it is or with a closure. It must not be kept over an edit. */
export class PatchedGround {
  private readonly walk: WalkMap;
  private readonly closure: Closure | undefined;
  private readonly kept: Map<number, ChunkPatches>;
  private readonly used = new Map<number, ChunkPatches>();

  constructor(walk: WalkMap, closure?: Closure) {
    this.walk = walk;
    this.closure = closure;
    this.kept = walk.store.derive(`patches ${walk.walkClass}`, () => new KeptPatches()).byChunk;
  }

  /** Undefined for a closed node. */
  patchAt(x: number, y: number, layer: number): Patch | undefined {
    const key = chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    return (this.used.get(key) ?? this.use(key, x & -CHUNK_SIZE, y & -CHUNK_SIZE)).at(x, y, layer);
  }

  private use(key: number, x: number, y: number): ChunkPatches {
    const { walk, closure, kept } = this;
    const isTouched = closure && boxesOverlap(closure.box, { x, y, width: CHUNK_SIZE, height: CHUNK_SIZE });
    let patches = isTouched ? new ChunkPatches(walk, key, closure) : kept.get(key);
    if (patches?.version !== walk.versionOf(key)) {
      if (kept.size >= MOST_KEPT) kept.clear();
      patches = new ChunkPatches(walk, key);
      kept.set(key, patches);
    }
    this.used.set(key, patches);
    return patches;
  }
}

/** The nodes that a mover can get to from one, flooded only as far as is asked. Places are nodes, not metres. */
export class ReachableNodes {
  /** Nodes found so far. */
  size = 0;
  /** Whether a step was found that cannot be taken back. */
  isOneWay = false;
  private readonly ground: PatchedGround;
  private readonly seen = new Set<Patch>();
  private readonly chunks = new Set<number>();
  private readonly queue: Patch[] = [];
  private next = 0;

  constructor(ground: PatchedGround, { x, y, layer }: NavPosition) {
    this.ground = ground;
    this.offer(x, y, layer);
  }

  /** Whether all of it has been found, so that there is no way out. */
  get isSealed(): boolean {
    return this.next === this.queue.length;
  }

  has({ x, y, layer }: NavPosition): boolean {
    const isNear = this.chunks.has(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
    return isNear && this.seen.has(this.ground.patchAt(x, y, layer) as Patch);
  }

  /** Floods until it is sealed or has so many nodes, or more. */
  grow(size: number): this {
    for (; this.next < this.queue.length && this.size < size; this.next++) {
      const { exits } = this.queue[this.next];
      for (let i = 0; i < exits.length; i += 3) this.offer(exits[i], exits[i + 1], exits[i + 2]);
    }
    return this;
  }

  private offer(x: number, y: number, layer: number): void {
    const patch = this.ground.patchAt(x, y, layer);
    if (!patch || this.seen.has(patch)) return;
    this.seen.add(patch);
    this.chunks.add(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
    this.queue.push(patch);
    this.size += patch.size;
    this.isOneWay ||= patch.isOneWay;
  }
}
