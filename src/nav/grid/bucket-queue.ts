import { MinHeap } from "../../base/min-heap.ts";
import { grown } from "../grown.ts";

const RING = 4096;
const RING_MASK = RING - 1;
const END = -1;
const LAST_BUCKET = 2 ** 30 - 1;
/** Keeps round priorities away from the edges of buckets, where rounding would split equals. */
const EDGE_OFFSET = 0.37;

/** The bucket for a priority that is counted in buckets from about the lowest. */
export function bucketOf(priority: number): number {
  return priority < LAST_BUCKET ? (priority + EDGE_OFFSET) | 0 : LAST_BUCKET;
}

/**
 * A priority queue that only sorts into buckets, and gives the newest of the lowest bucket first.
 * A ring holds the buckets just ahead, and a heap the rare items beyond them.
 */
export class BucketQueue {
  private readonly heads = new Int32Array(RING);
  /** A bit for each bucket of the ring that holds anything. */
  private readonly filled = new Int32Array(RING / 32);
  /** Pairs of an item and the entry after it. */
  private entries = new Int32Array(8);
  private entriesUsed = 0;
  private freeEntry = END;
  private inRing = 0;
  private readonly beyond = new MinHeap();
  /** No item is in a lower bucket. */
  cursor = 0;

  get isEmpty(): boolean {
    return this.inRing === 0 && this.beyond.size === 0;
  }

  /** Empties the queue. Items are expected to start near `bucket`. */
  reset(bucket: number): void {
    if (this.inRing > 0) this.filled.fill(0);
    this.beyond.clear();
    this.entriesUsed = this.inRing = 0;
    this.freeEntry = END;
    this.cursor = bucket;
  }

  push(item: number, bucket: number): void {
    if (bucket - this.cursor >= RING) {
      this.beyond.push(item, bucket);
      return;
    }
    // Going back makes the far end of the ring come out too early, which wastes work but loses nothing.
    if (bucket < this.cursor) this.cursor = bucket;
    const at = bucket & RING_MASK;
    let entry = this.freeEntry;
    if (entry === END) entry = this.newEntry();
    else this.freeEntry = this.entries[entry + 1];
    const { entries, filled, heads } = this;
    const word = filled[at >> 5];
    entries[entry] = item;
    entries[entry + 1] = word & (1 << at) ? heads[at] : END;
    filled[at >> 5] = word | (1 << at);
    heads[at] = entry;
    this.inRing++;
  }

  /** The next item, or −1 once none is left that could be in a bucket up to `last`. */
  pop(last: number = LAST_BUCKET): number {
    let at = this.cursor & RING_MASK;
    if ((this.filled[at >> 5] & (1 << at)) === 0) {
      if (!this.advance() || this.cursor > last) return END;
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

  private newEntry(): number {
    const entry = this.entriesUsed;
    this.entriesUsed += 2;
    if (entry === this.entries.length) this.entries = grown(this.entries, 2 * entry);
    return entry;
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
      cursor = beyond.lowest | 0;
    } else {
      return false;
    }
    this.cursor = cursor;
    if (beyond.size > 0) this.drawNear();
    return true;
  }

  private drawNear(): void {
    const { beyond, cursor } = this;
    while (beyond.size > 0 && beyond.lowest < cursor + RING) {
      const bucket = Math.max(cursor, beyond.lowest | 0);
      this.push(beyond.pop(), bucket);
    }
  }
}
