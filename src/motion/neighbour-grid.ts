import { grown } from "../base/columns.ts";
import type { AvoidanceBodies } from "./avoidance-bodies.ts";

/** Metres. */
const CELL = 1.4;
/** A search gives up here, so that thousands on one spot do not cost the square of their number. */
const MOST_FOUND = 64;
const MOST_PARTNERS = 12;
/** Metres. Pairs that reach no further than this each lie in neighbouring cells. */
const SHORT_REACH = CELL / 2;
const FEWEST_BUCKETS = 64;

function cellOf(metres: number): number {
  return Math.floor(metres * (1 / CELL));
}

/**
 * Bodies sorted by square cell, afresh each tick. The world is wrapped onto a small table row by row, so that a row
 * of cells is one run of memory and the table's size follows the number of bodies.
 */
export class NeighbourGrid {
  /** The bodies, near ones together. */
  sorted = new Int32Array(0);
  /** What the last `search` found. */
  readonly found = new Int32Array(MOST_FOUND);
  /** In the order of `sorted`, the metres that each reaches, and the longest of those that are short. */
  private reaches = new Float64Array(0);
  private shortReach = SHORT_REACH;
  private sortedX = new Float64Array(0);
  private sortedY = new Float64Array(0);
  private buckets = new Int32Array(0);
  private starts = new Int32Array(0);
  private total = 0;
  private mask = 0;
  private rowStride = 0;

  /** Files the first `count` of `members`. */
  fill(bodies: AvoidanceBodies, members: Int32Array, count: number): void {
    this.resize(count);
    const { starts, buckets, sorted, sortedX, sortedY, mask, rowStride } = this;
    const { x, y } = bodies;
    starts.fill(0, 0, mask + 2);
    for (let i = 0; i < count; i++) {
      buckets[i] = (cellOf(x[members[i]]) + Math.imul(cellOf(y[members[i]]), rowStride)) & mask;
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
    const { starts, sorted, sortedX, sortedY, mask, rowStride, total } = this;
    const firstX = cellOf(x - reach);
    const width = cellOf(x + reach) - firstX + 1;
    const lastY = cellOf(y + reach);
    const squared = reach * reach;
    const room = found.length;
    let count = 0;
    for (let row = cellOf(y - reach); row <= lastY; row++) {
      const first = (firstX + Math.imul(row, rowStride)) & mask;
      const end = this.endOfRun(first, width);
      for (let run = starts[first]; run < end; run++) {
        const place = run < total ? run : run - total;
        const dx = sortedX[place] - x;
        const dy = sortedY[place] - y;
        // Writing first and counting only a hit leaves no branch to mispredict.
        found[count] = sorted[place];
        count += +(dx * dx + dy * dy <= squared) & +(cellOf(sortedY[place]) === row);
        if (count === room) return count;
      }
    }
    return count;
  }

  /** Notes how far each body reaches with its longest move, for `partnersOf`. */
  measure({ radius, longest }: AvoidanceBodies): void {
    const { sorted, reaches, total } = this;
    let shortReach = 0;
    for (let place = 0; place < total; place++) {
      const reach = radius[sorted[place]] + longest[sorted[place]];
      reaches[place] = reach;
      if (reach > shortReach && reach <= SHORT_REACH) shortReach = reach;
    }
    this.shortReach = shortReach;
  }

  /**
   * Puts in `found` the bodies whose reaches overlap that of `sorted[place]`, so that each pair comes up once over
   * all places, and returns their number.
   */
  partnersOf(place: number): number {
    const { starts, sortedX, sortedY, reaches, mask, rowStride } = this;
    const reach = reaches[place];
    if (reach <= SHORT_REACH) {
      // The rest of its own cell, and as much as it can reach of the cell after that and the three below.
      const span = reach + this.shortReach;
      const cellX = cellOf(sortedX[place]);
      const cellY = cellOf(sortedY[place]);
      const before = +(cellOf(sortedX[place] - span) < cellX);
      const after = +(cellOf(sortedX[place] + span) > cellX);
      const bucket = cellX + Math.imul(cellY, rowStride);
      const count = this.addNear(place, place + 1, this.endOfRun(bucket, 1 + after), 0);
      if (cellOf(sortedY[place] + span) === cellY) return count;
      const below = bucket + rowStride - before;
      return this.addNear(place, starts[below & mask], this.endOfRun(below, before + 1 + after), count);
    }
    // Of two, the one that reaches further finds the other, so that one giant does not widen every search.
    const firstX = cellOf(sortedX[place] - 2 * reach);
    const width = cellOf(sortedX[place] + 2 * reach) - firstX + 1;
    const firstY = cellOf(sortedY[place] - 2 * reach);
    let count = 0;
    for (let row = firstY; row <= cellOf(sortedY[place] + 2 * reach); row++) {
      const first = firstX + Math.imul(row, rowStride);
      count = this.addShorter(place, starts[first & mask], this.endOfRun(first, width), count);
    }
    return count;
  }

  /** Adds the partners in a run whose reach is short, as that of `place` is. */
  private addNear(place: number, start: number, end: number, before: number): number {
    const { sorted, sortedX, sortedY, reaches, total, found } = this;
    const x = sortedX[place];
    const y = sortedY[place];
    const reach = reaches[place];
    let count = before;
    for (let run = start; run < end && count < MOST_PARTNERS; run++) {
      const other = run < total ? run : run - total;
      const dx = sortedX[other] - x;
      const dy = sortedY[other] - y;
      const theirs = reaches[other];
      found[count] = sorted[other];
      count += +(dx * dx + dy * dy <= (reach + theirs) * (reach + theirs)) & +(theirs <= SHORT_REACH);
    }
    return count;
  }

  /** Adds the partners in a run that reach less far than `place`. */
  private addShorter(place: number, start: number, end: number, before: number): number {
    const { sorted, sortedX, sortedY, reaches, total, found } = this;
    const reach = reaches[place];
    let count = before;
    for (let run = start; run < end && count < MOST_FOUND; run++) {
      const other = run < total ? run : run - total;
      const isOurs = reaches[other] < reach || (reaches[other] === reach && other < place);
      const dx = sortedX[other] - sortedX[place];
      const dy = sortedY[other] - sortedY[place];
      const both = reach + reaches[other];
      if (isOurs && dx * dx + dy * dy <= both * both) found[count++] = sorted[other];
    }
    return count;
  }

  /** Where a run of buckets ends. Past `total`, it has wrapped round. */
  private endOfRun(bucket: number, width: number): number {
    const { starts, mask } = this;
    const beyond = (bucket & mask) + Math.min(width, mask + 1);
    return beyond > mask + 1 ? this.total + starts[beyond - mask - 1] : starts[beyond];
  }

  private resize(count: number): void {
    let size = FEWEST_BUCKETS;
    while (size < 2 * count) size *= 2;
    this.total = count;
    this.mask = size - 1;
    this.rowStride = Math.floor(Math.sqrt(size)) | 1;
    if (size >= this.starts.length) this.starts = new Int32Array(size + 1);
    if (count <= this.sorted.length) return;
    this.sorted = grown(this.sorted, count);
    this.sortedX = grown(this.sortedX, count);
    this.sortedY = grown(this.sortedY, count);
    this.reaches = grown(this.reaches, count);
    this.buckets = grown(this.buckets, count);
  }
}
