import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

/** Nodes from the first, along each axis, that a key tells apart. */
const SPAN = 4096;

/** The nodes that a mover can get to from one, flooded only as far as is asked. Places are nodes, not metres. */
export class ReachableNodes {
  private readonly walk: WalkMap;
  private readonly isClosed: (x: number, y: number, layer: number) => boolean;
  private readonly seen = new Set<number>();
  /** Triples of x, y and layer. */
  private readonly queue: number[] = [];
  private next = 0;
  /** Whether a step was taken that cannot be taken back. */
  isOneWay = false;

  /** `isClosed` tells nodes that are to count as built on. */
  constructor(
    walk: WalkMap,
    { x, y, layer }: NavPosition,
    isClosed = (_x: number, _y: number, _layer: number) => false,
  ) {
    this.walk = walk;
    this.isClosed = isClosed;
    this.offer(x, y, layer);
  }

  get size(): number {
    return this.seen.size;
  }

  /** Whether all of it has been found, so that there is no way out. */
  get isSealed(): boolean {
    return this.next === this.queue.length;
  }

  has({ x, y, layer }: NavPosition): boolean {
    const isNear = Math.abs(x - this.queue[0]) < SPAN / 2 && Math.abs(y - this.queue[1]) < SPAN / 2;
    return isNear && this.seen.has(keyOf(x, y, layer));
  }

  /** Floods until it is sealed or has so many nodes. */
  grow(size: number): this {
    const { walk, queue } = this;
    for (; this.next < queue.length && this.size < size; this.next += 3) {
      const x = queue[this.next];
      const y = queue[this.next + 1];
      const layer = queue[this.next + 2];
      for (let direction = 0; direction < 4; direction++) {
        const toLayer = walk.stepLayer(x, y, layer, direction);
        const toX = x + DIRECTION_X[direction];
        const toY = y + DIRECTION_Y[direction];
        if (toLayer === NO_LAYER || !this.offer(toX, toY, toLayer)) continue;
        this.isOneWay ||= walk.stepLayer(toX, toY, toLayer, opposite(direction)) !== layer;
      }
      for (const leap of walk.leapsAt(x, y, layer))
        if (this.offer(leap.x, leap.y, leap.layer)) this.isOneWay ||= leap.kind !== "ladder";
    }
    return this;
  }

  private offer(x: number, y: number, layer: number): boolean {
    const key = keyOf(x, y, layer);
    if (this.seen.has(key) || this.isClosed(x, y, layer)) return false;
    this.seen.add(key);
    this.queue.push(x, y, layer);
    return true;
  }
}

function keyOf(x: number, y: number, layer: number): number {
  return (layer * SPAN + (y & (SPAN - 1))) * SPAN + (x & (SPAN - 1));
}
