import { grown } from "../base/columns.ts";
import type { Bodies } from "./bodies.ts";

/** A search gives up here, so that thousands on one spot do not cost the square of their number. */
const MOST_FOUND = 64;
const FEWEST_BUCKETS = 64;

/**
 * Bodies sorted by square metre, afresh each tick. The world is wrapped onto a small table row by row, so that a row
 * of cells is one run of memory and the table's size follows the number of bodies.
 */
export class NeighbourGrid {
  /** The bodies, near ones together. */
  sorted = new Int32Array(0);
  /** What the last `search` found. */
  readonly found = new Int32Array(MOST_FOUND);
  private sortedX = new Float64Array(0);
  private sortedY = new Float64Array(0);
  private buckets = new Int32Array(0);
  private starts = new Int32Array(0);
  private mask = 0;
  private rowStride = 0;

  /** Files the first `count` of `members`. */
  fill(bodies: Bodies, members: Int32Array, count: number): void {
    this.resize(count);
    const { starts, buckets, sorted, sortedX, sortedY, mask, rowStride } = this;
    const { x, y } = bodies;
    starts.fill(0, 0, mask + 2);
    for (let i = 0; i < count; i++) {
      buckets[i] = (Math.floor(x[members[i]]) + Math.imul(Math.floor(y[members[i]]), rowStride)) & mask;
      starts[buckets[i]]++;
    }
    for (let bucket = 1; bucket <= mask + 1; bucket++) starts[bucket] += starts[bucket - 1];
    for (let i = count - 1; i >= 0; i--) {
      const place = --starts[buckets[i]];
      sorted[place] = members[i];
      sortedX[place] = x[members[i]];
      sortedY[place] = y[members[i]];
    }
  }

  /** Puts the bodies whose centres are within `reach` of (x, y) in `found`, and returns their number. */
  search(x: number, y: number, reach: number, found = this.found): number {
    const { starts, sorted, sortedX, sortedY, mask, rowStride } = this;
    const firstX = Math.floor(x - reach);
    const width = Math.min(Math.floor(x + reach) - firstX + 1, mask + 1);
    const lastY = Math.floor(y + reach);
    const squared = reach * reach;
    const total = starts[mask + 1];
    const room = found.length;
    let count = 0;
    for (let row = Math.floor(y - reach); row <= lastY; row++) {
      const first = (firstX + Math.imul(row, rowStride)) & mask;
      const beyond = first + width;
      const end = beyond > mask + 1 ? total + starts[beyond & mask] : starts[beyond];
      for (let run = starts[first]; run < end; run++) {
        const place = run < total ? run : run - total;
        const dx = sortedX[place] - x;
        const dy = sortedY[place] - y;
        if (dx * dx + dy * dy > squared || Math.floor(sortedY[place]) !== row) continue;
        found[count++] = sorted[place];
        if (count === room) return count;
      }
    }
    return count;
  }

  private resize(count: number): void {
    let size = FEWEST_BUCKETS;
    while (size < 2 * count) size *= 2;
    this.mask = size - 1;
    this.rowStride = Math.floor(Math.sqrt(size)) | 1;
    if (size >= this.starts.length) this.starts = new Int32Array(size + 1);
    if (count <= this.sorted.length) return;
    this.sorted = grown(this.sorted, count);
    this.sortedX = grown(this.sortedX, count);
    this.sortedY = grown(this.sortedY, count);
    this.buckets = grown(this.buckets, count);
  }
}
