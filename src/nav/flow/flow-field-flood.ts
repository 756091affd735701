import { grown } from "../../base/columns.ts";
import { MinHeap } from "../../base/min-heap.ts";
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

/** Nodes from the goal along each axis. */
export const MAX_FLOOD_RADIUS = 128;
/** Floors of cells, at 9 bytes each. Chunks past this are left out, furthest first. */
const MAX_NODES = 1 << 18;
/** Units of work. */
const CHUNK_WORK = 32;
const NODE_WORK = 2;
export const NO_NODE = -1;

// A node is one number: its layer, and its place within the window.
const AXIS_BITS = 9;
const AXIS_MASK = (1 << AXIS_BITS) - 1;
const PAGE_BITS = AXIS_BITS - CHUNK_SHIFT;

function pack(x: number, y: number, layer: number): number {
  return (((layer << AXIS_BITS) | y) << AXIS_BITS) | x;
}

function pageOf(x: number, y: number): number {
  return ((y >> CHUNK_SHIFT) << PAGE_BITS) | (x >> CHUNK_SHIFT);
}

/**
 * Dijkstra's search backwards from a goal, within a square, in slices. It keeps the chunks as it first read them,
 * so an edit makes it stale but never inconsistent.
 */
export class Flood {
  radius = 0;
  goalX = 0;
  goalY = 0;
  goalLayer = 0;
  private readonly walk: WalkMap;
  /** The last version of the walk map that is known to match what it read. */
  private version = 0;
  private readonly open = new MinHeap();
  /** The window's corner, in nodes and on a chunk's corner. */
  private left = 0;
  private top = 0;
  /** Pages still to be read, nearest last. */
  private unread: number[] = [];
  private readonly chunks = new Array<WalkChunk | undefined>(1 << (2 * PAGE_BITS)).fill(undefined);
  private readonly firstIndexes = new Int32Array(1 << (2 * PAGE_BITS));
  private used = 0;
  private costs = new Float32Array(0);
  private nexts = new Int32Array(0);
  private settled = new Uint8Array(0);
  /** By the node that they land on: pairs of the node that a leap starts from and its metres. */
  private readonly leapsOnto = new Map<number, number[]>();

  constructor(walk: WalkMap) {
    this.walk = walk;
  }

  get done(): boolean {
    return this.unread.length === 0 && this.open.size === 0;
  }

  /** Whether an edit has reached its square since it began. */
  wasEdited(): boolean {
    const { walk, goalX, goalY, radius } = this;
    if (walk.version === this.version) return false;
    for (let y = this.top; y <= goalY + radius; y += CHUNK_SIZE) {
      for (let x = this.left; x <= goalX + radius; x += CHUNK_SIZE) {
        if (walk.versionOf(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT)) > this.version) return true;
      }
    }
    this.version = walk.version;
    return false;
  }

  begin(goalX: number, goalY: number, goalLayer: number, radius: number): void {
    this.version = this.walk.version;
    this.radius = Math.min(Math.ceil(radius), MAX_FLOOD_RADIUS);
    [this.goalX, this.goalY, this.goalLayer] = [goalX, goalY, goalLayer];
    // The spare node each side keeps every neighbour inside the window.
    this.left = (goalX - this.radius - 1) & ~CHUNK_MASK;
    this.top = (goalY - this.radius - 1) & ~CHUNK_MASK;
    this.used = 0;
    this.chunks.fill(undefined);
    this.leapsOnto.clear();
    this.open.clear();
    const pages: { page: number; gap: number }[] = [];
    for (let y = 0; this.top + y <= goalY + this.radius; y += CHUNK_SIZE) {
      for (let x = 0; this.left + x <= goalX + this.radius; x += CHUNK_SIZE) {
        const gapX = Math.abs(this.left + x - (goalX & ~CHUNK_MASK));
        pages.push({ page: pageOf(x, y), gap: gapX + Math.abs(this.top + y - (goalY & ~CHUNK_MASK)) });
      }
    }
    this.unread = pages.sort((a, b) => b.gap - a.gap).map(({ page }) => page);
  }

  /** Does at most `maxWork` and returns how much it did. */
  advance(maxWork: number): number {
    let work = 0;
    // Even the smallest budget gets somewhere.
    const nodeWork = Math.min(NODE_WORK, Math.max(1, maxWork));
    const chunkWork = Math.min(CHUNK_WORK, Math.max(1, maxWork));
    while (this.unread.length > 0) {
      if (work + chunkWork > maxWork) return work;
      work += chunkWork;
      this.read(this.unread.pop() as number);
      if (this.unread.length === 0) this.seed();
    }
    while (this.open.size > 0 && work + nodeWork <= maxWork) if (this.settle(this.open.pop())) work += nodeWork;
    return work;
  }

  /** The node at a place if its best way to the goal is known, or else `NO_NODE`. */
  nodeAt(nodeX: number, nodeY: number, layer: number): number {
    if (Math.abs(nodeX - this.goalX) > this.radius || Math.abs(nodeY - this.goalY) > this.radius) return NO_NODE;
    const node = pack(nodeX - this.left, nodeY - this.top, layer);
    const index = this.indexOf(node);
    return index >= 0 && this.settled[index] ? node : NO_NODE;
  }

  costOf(node: number): number {
    return this.costs[this.indexOf(node)];
  }

  /** `NO_NODE` at the goal. */
  nextOf(node: number): number {
    return this.nexts[this.indexOf(node)];
  }

  xOf(node: number): number {
    return this.left + (node & AXIS_MASK);
  }

  yOf(node: number): number {
    return this.top + ((node >> AXIS_BITS) & AXIS_MASK);
  }

  layerOf(node: number): number {
    return node >> (2 * AXIS_BITS);
  }

  private indexOf(node: number): number {
    const x = node & AXIS_MASK;
    const y = (node >> AXIS_BITS) & AXIS_MASK;
    const layer = this.layerOf(node);
    const page = pageOf(x, y);
    const chunk = this.chunks[page];
    if (!chunk || layer >= chunk.layersIn(columnOf(x, y))) return -1;
    return this.firstIndexes[page] + chunk.slotOf(columnOf(x, y), layer);
  }

  private read(page: number): void {
    const x = (page & ((1 << PAGE_BITS) - 1)) << CHUNK_SHIFT;
    const y = (page >> PAGE_BITS) << CHUNK_SHIFT;
    const chunk = this.walk.chunkOf(this.left + x, this.top + y);
    const end = this.used + chunk.flags.length;
    if (end > MAX_NODES) return;
    if (end > this.costs.length) {
      const half = Math.ceil(Math.min(1.5 * end, MAX_NODES) / 2);
      this.costs = grown(this.costs, half);
      this.nexts = grown(this.nexts, half);
      this.settled = grown(this.settled, half);
    }
    this.costs.fill(Infinity, this.used, end);
    this.settled.fill(0, this.used, end);
    this.chunks[page] = chunk;
    this.firstIndexes[page] = this.used;
    this.used = end;
    if (chunk.leaps) this.readLeaps(chunk, x, y);
  }

  private readLeaps(chunk: WalkChunk, left: number, top: number): void {
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const leaps = chunk.leaps?.get(chunk.slotOf(column, layer));
        if (!leaps) continue;
        const from = pack(left + (column & CHUNK_MASK), top + (column >> CHUNK_SHIFT), layer);
        for (const leap of leaps) {
          if (Math.max(Math.abs(leap.x - this.goalX), Math.abs(leap.y - this.goalY)) > this.radius) continue;
          const onto = pack(leap.x - this.left, leap.y - this.top, leap.layer);
          this.leapsOnto.set(onto, [...(this.leapsOnto.get(onto) ?? []), from, leap.length]);
        }
      }
    }
  }

  private seed(): void {
    const goal = pack(this.goalX - this.left, this.goalY - this.top, this.goalLayer);
    const index = this.indexOf(goal);
    if (index >= 0) this.offer(goal, index, 0, NO_NODE);
  }

  /** False for a node that was settled before. */
  private settle(node: number): boolean {
    const { chunks, firstIndexes, settled } = this;
    const index = this.indexOf(node);
    if (settled[index]) return false;
    settled[index] = 1;
    const x = node & AXIS_MASK;
    const y = (node >> AXIS_BITS) & AXIS_MASK;
    const layer = this.layerOf(node);
    if (Math.abs(this.left + x - this.goalX) > this.radius || Math.abs(this.top + y - this.goalY) > this.radius)
      return true;
    const cost = this.costs[index];
    const ownCost = this.groundCostOf(node, index);
    for (let direction = 0; direction < 8; direction++) {
      const fromX = x - DIRECTION_X[direction];
      const fromY = y - DIRECTION_Y[direction];
      const page = pageOf(fromX, fromY);
      const chunk = chunks[page];
      if (!chunk) continue;
      const column = columnOf(fromX, fromY);
      for (let fromLayer = chunk.layersIn(column) - 1; fromLayer >= 0; fromLayer--) {
        const slot = chunk.slotOf(column, fromLayer);
        const fromIndex = firstIndexes[page] + slot;
        if (settled[fromIndex] || (chunk.links[slot] & (1 << direction)) === 0) continue;
        if (chunk.targetLayer(slot, direction) !== layer) continue;
        const step = ((direction < 4 ? 1 : Math.SQRT2) * (ownCost + chunk.costOf(slot))) / 2;
        this.offer(pack(fromX, fromY, fromLayer), fromIndex, cost + step, node);
      }
    }
    if (this.leapsOnto.size > 0) this.offerLeaps(node, cost, ownCost);
    return true;
  }

  private offerLeaps(node: number, cost: number, ownCost: number): void {
    const leaps = this.leapsOnto.get(node);
    for (let at = 0; leaps && at < leaps.length; at += 2) {
      const index = this.indexOf(leaps[at]);
      const step = (leaps[at + 1] * (ownCost + this.groundCostOf(leaps[at], index))) / 2;
      if (!this.settled[index]) this.offer(leaps[at], index, cost + step, node);
    }
  }

  private groundCostOf(node: number, index: number): number {
    const page = pageOf(node & AXIS_MASK, (node >> AXIS_BITS) & AXIS_MASK);
    return (this.chunks[page] as WalkChunk).costOf(index - this.firstIndexes[page]);
  }

  private offer(node: number, index: number, cost: number, next: number): void {
    // The slack keeps rounding from queueing a node again for a way that is just as long.
    if (cost * (1 + 1e-6) >= this.costs[index]) return;
    this.costs[index] = cost;
    this.nexts[index] = next;
    this.open.push(node, cost);
  }
}
