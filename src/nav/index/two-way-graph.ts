import { CHUNK_MASK, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import { BucketQueue } from "../grid/bucket-queue.ts";
import { HALF_LENGTHS } from "../grid/frontier.ts";
import { NO_NODE } from "../grid/node-table.ts";
import { NO_REGION } from "./chunk-regions.ts";
import { type LabelData, regionOf } from "./labels.ts";
import type { NodeNumbers } from "./node-numbers.ts";

export const NO_ISLAND = -1;
/** Sums of the same steps in another order differ by less. */
const SAME_DISTANCE = 1e-9;

/** A labelled map in flat arrays, with every link going both ways, for measuring distances all over it. */
export class TwoWayGraph {
  /** By node. */
  readonly islands: Int32Array;
  readonly distances: Float64Array;
  /** No distance measured so far is greater. */
  farthest = 0;
  private readonly labels: LabelData;
  private readonly numbers: NodeNumbers;
  /** Steps between lowest floors. */
  private readonly links: Uint8Array;
  /** All other links, as pairs of a node and a length. */
  private readonly otherLinks = new Map<number, number[]>();
  private readonly costs: Float32Array;
  private readonly strides: Int32Array;
  private readonly settled: Uint8Array;
  private readonly queue = new BucketQueue();

  constructor(labels: LabelData, numbers: NodeNumbers) {
    this.labels = labels;
    this.numbers = numbers;
    this.islands = new Int32Array(numbers.count).fill(NO_ISLAND);
    this.distances = new Float64Array(numbers.count);
    this.links = new Uint8Array(numbers.count);
    this.costs = new Float32Array(numbers.count);
    this.settled = new Uint8Array(numbers.count);
    this.strides = Int32Array.from(DIRECTION_X, (dx, direction) => dx + DIRECTION_Y[direction] * numbers.stride);
  }

  addChunk(index: number): void {
    const { labels, numbers } = this;
    const regions = labels.chunks[index];
    const { chunk } = regions;
    const [left, top] = [labels.grid.chunkX(index) * CHUNK_SIZE, labels.grid.chunkY(index) * CHUNK_SIZE];
    for (let y = top; y < top + CHUNK_SIZE && regions.count > 0; y++) {
      for (let x = left; x < left + CHUNK_SIZE; x++) {
        const column = columnOf(x, y);
        // At a chunk's edge, the neighbour may have been read before or after an edit.
        const inner = x > left && y > top && x < left + CHUNK_MASK && y < top + CHUNK_MASK;
        for (let layer = 0; layer < chunk.layersIn(column); layer++) {
          const region = regions.regionAt(x, y, layer);
          if (region === NO_REGION) continue;
          const node = numbers.numberOf(x, y, layer);
          const slot = chunk.slotOf(column, layer);
          this.islands[node] = labels.islands[labels.firstRegion[index] + region];
          this.costs[node] = chunk.costOf(slot);
          if (inner && isUniform(chunk.lanes, x, y)) this.links[node] |= chunk.links[slot];
          else this.addLinks(index, x, y, layer);
        }
      }
    }
  }

  /** Starts measuring from one node of each island. */
  startFrom(sources: Iterable<number>): void {
    this.distances.fill(Infinity);
    this.settled.fill(0);
    // No link is shorter than a bucket is wide, except a very low ladder, so nearly every node is settled once.
    this.queue.reset(0, 1 / this.labels.cheapest);
    for (const source of sources) this.relax(source, 0);
  }

  /** Settles up to `most` nodes. Fewer means that it is done. */
  measure(most: number): number {
    const { links, costs, distances, settled, strides, otherLinks } = this;
    let done = 0;
    while (done < most) {
      const node = this.queue.pop(Infinity);
      if (node === NO_NODE) break;
      if (settled[node] !== 0) continue;
      settled[node] = 1;
      done++;
      const distance = distances[node];
      if (distance > this.farthest) this.farthest = distance;
      const here = costs[node];
      for (let rest = links[node]; rest !== 0; rest &= rest - 1) {
        const direction = 31 - Math.clz32(rest & -rest);
        const next = node + strides[direction];
        const further = distance + (here + costs[next]) * HALF_LENGTHS[direction];
        if (further < distances[next]) this.relax(next, further);
      }
      const others = otherLinks.size > 0 ? otherLinks.get(node) : undefined;
      for (let i = 0; others !== undefined && i < others.length; i += 2) {
        this.relax(others[i], distance + ((here + costs[others[i]]) * others[i + 1]) / 2);
      }
    }
    return done;
  }

  private relax(node: number, distance: number): void {
    if (distance > this.distances[node] - SAME_DISTANCE) return;
    this.distances[node] = distance;
    this.settled[node] = 0;
    this.queue.push(node, distance);
  }

  private addLinks(index: number, x: number, y: number, layer: number): void {
    const { labels, numbers } = this;
    const chunk = numbers.chunks[index];
    const slot = chunk.slotOf(columnOf(x, y), layer);
    const node = numbers.numberOf(x, y, layer);
    for (let direction = 0; direction < 8; direction++) {
      if ((chunk.links[slot] & (1 << direction)) === 0) continue;
      const nextX = x + DIRECTION_X[direction];
      const nextY = y + DIRECTION_Y[direction];
      const nextLayer = chunk.targetLayer(slot, direction);
      if (regionOf(labels, nextX, nextY, nextLayer) === NO_REGION) continue;
      const next = numbers.numberOf(nextX, nextY, nextLayer);
      if (layer === 0 && nextLayer === 0) {
        this.links[node] |= 1 << direction;
        this.links[next] |= 1 << opposite(direction);
      } else {
        this.join(node, next, 2 * HALF_LENGTHS[direction]);
      }
    }
    for (const leap of chunk.leaps?.get(slot) ?? []) {
      if (regionOf(labels, leap.x, leap.y, leap.layer) === NO_REGION) continue;
      this.join(node, numbers.numberOf(leap.x, leap.y, leap.layer), leap.length);
    }
  }

  private join(a: number, b: number, length: number): void {
    this.addOtherLink(a, b, length);
    this.addOtherLink(b, a, length);
  }

  private addOtherLink(from: number, to: number, length: number): void {
    const others = this.otherLinks.get(from);
    if (!others) this.otherLinks.set(from, [to, length]);
    else if (!others.some((value, i) => i % 2 === 0 && value === to && others[i + 1] <= length))
      others.push(to, length);
  }
}
