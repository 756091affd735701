import { MinHeap } from "../../base/min-heap.ts";
import { grown } from "../grown.ts";
import { NO_NODE } from "./node-table.ts";

const RING = 4096;
const RING_MASK = RING - 1;
const FURTHEST_CURSOR = 256 * RING;
const END = -1;
/** Keeps round priorities away from the edges of buckets, where rounding would split equals. */
const EDGE_OFFSET = 0.37;

/**
 * A priority queue that only sorts into buckets, and gives the newest of the lowest bucket first.
 * A ring holds the buckets just ahead, and a heap the rare items beyond them.
 */
export class BucketQueue {
  private readonly heads = new Int32Array(RING);
  /** A bit for each bucket of the ring that holds anything. */
  private readonly filled = new Int32Array(RING / 32);
  /** Pairs of an item and the entry after it. */
  private entries = new Int32Array(512);
  private entriesUsed = 0;
  private freeEntry = END;
  private inRing = 0;
  private readonly beyond = new MinHeap();
  private origin = 0;
  private bucketsPerUnit = 1;
  /** No item is in a lower bucket. */
  private cursor = 0;

  /** Empties the queue. Priorities are expected to start near `origin`. */
  reset(origin: number, bucketsPerUnit: number): void {
    if (this.inRing > 0) this.filled.fill(0);
    this.beyond.clear();
    this.entriesUsed = this.inRing = this.cursor = 0;
    this.freeEntry = END;
    this.origin = origin;
    this.bucketsPerUnit = bucketsPerUnit;
  }

  push(item: number, priority: number): void {
    const place = this.placeOf(priority);
    if (place >= this.cursor + RING) {
      this.beyond.push(item, priority);
      return;
    }
    const bucket = Math.floor(place) | 0;
    // Going back makes the far end of the ring come out too early, which wastes work but loses nothing.
    if (bucket < this.cursor) this.cursor = bucket;
    this.link(item, bucket & RING_MASK);
  }

  /** The next item, or `NO_NODE` once none is left that could be below `limit`. */
  pop(limit: number): number {
    let at = this.cursor & RING_MASK;
    if ((this.filled[at >> 5] & (1 << at)) === 0) {
      if (!this.advance()) return NO_NODE;
      if (this.cursor > this.placeOf(limit)) return NO_NODE;
      at = this.cursor & RING_MASK;
    }
    const { entries } = this;
    const entry = this.heads[at];
    const next = entries[entry + 1];
    if (next === END) this.filled[at >> 5] &= ~(1 << at);
    this.heads[at] = next;
    entries[entry + 1] = this.freeEntry;
    this.freeEntry = entry;
    this.inRing--;
    return entries[entry];
  }

  private placeOf(priority: number): number {
    return (priority - this.origin) * this.bucketsPerUnit + EDGE_OFFSET;
  }

  private link(item: number, at: number): void {
    let entry = this.freeEntry;
    if (entry === END) {
      entry = this.entriesUsed;
      this.entriesUsed += 2;
      if (entry === this.entries.length) this.entries = grown(this.entries, 2 * entry);
    } else {
      this.freeEntry = this.entries[entry + 1];
    }
    const word = this.filled[at >> 5];
    this.entries[entry] = item;
    this.entries[entry + 1] = word & (1 << at) ? this.heads[at] : END;
    this.filled[at >> 5] = word | (1 << at);
    this.heads[at] = entry;
    this.inRing++;
  }

  /** Moves the cursor to the lowest bucket that holds anything, if there is one. */
  private advance(): boolean {
    const { beyond, filled } = this;
    let cursor = this.cursor;
    if (this.inRing > 0) {
      let bits = filled[(cursor & RING_MASK) >> 5] >>> (cursor & 31);
      while (bits === 0) {
        cursor += 32 - (cursor & 31);
        bits = filled[(cursor & RING_MASK) >> 5];
      }
      cursor += 31 - Math.clz32(bits & -bits);
    } else if (beyond.size > 0) {
      this.origin = beyond.lowest;
      cursor = 0;
    } else {
      return false;
    }
    // Counting from a later lap of the ring keeps bucket numbers small.
    if (cursor >= FURTHEST_CURSOR) {
      this.origin += FURTHEST_CURSOR / this.bucketsPerUnit;
      cursor -= FURTHEST_CURSOR;
    }
    this.cursor = cursor;
    while (beyond.size > 0 && this.placeOf(beyond.lowest) < cursor + RING) {
      const at = Math.max(cursor, Math.floor(this.placeOf(beyond.lowest))) & RING_MASK;
      this.link(beyond.pop(), at);
    }
    return true;
  }
}
