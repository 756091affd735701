import { assert } from "../../base/assert.ts";
import { grown } from "../../base/columns.ts";
import type { GroundLine } from "../../base/ground-line.ts";
import { NO_SLOT, SlotLists } from "../../base/slot-lists.ts";

const FIRST_BUCKETS = 256;

/** Is shown the slots near a line. It may shorten the line. */
export interface LineVisitor {
  visit(slot: number): void;
}

/** Files slots by square cell, in a hash table whose size follows their number and not the world's. */
export class SpatialGrid {
  /** By slot, the cell that it is filed under. */
  cellX = new Int32Array(0);
  cellY = new Int32Array(0);
  private readonly cellsPerMetre: number;
  private buckets = FIRST_BUCKETS;
  private lists = new SlotLists(FIRST_BUCKETS);

  /** `cellSize` is in metres, and a power of two so that cells line up exactly with chunks. */
  constructor(cellSize: number) {
    this.cellsPerMetre = 1 / cellSize;
  }

  get size(): number {
    return this.lists.size;
  }

  has(slot: number): boolean {
    return this.lists.has(slot);
  }

  cellOf(metres: number): number {
    return Math.floor(metres * this.cellsPerMetre);
  }

  /** Files or refiles a slot. Returns whether its cell changed. */
  file(slot: number, x: number, y: number): boolean {
    const cellX = this.cellOf(x);
    const cellY = this.cellOf(y);
    if (this.lists.has(slot) && cellX === this.cellX[slot] && cellY === this.cellY[slot]) return false;
    if (slot >= this.cellX.length) {
      this.cellX = grown(this.cellX, slot);
      this.cellY = grown(this.cellY, slot);
    }
    this.cellX[slot] = cellX;
    this.cellY[slot] = cellY;
    this.lists.append(this.bucketOf(cellX, cellY), slot);
    if (this.lists.size > this.buckets) this.rehash();
    return true;
  }

  remove(slot: number): void {
    this.lists.remove(slot);
  }

  /** Appends to `found` every slot filed in a cell that the box touches, its far edges included. */
  collect(left: number, top: number, right: number, bottom: number, found: number[]): void {
    const { lists, cellX, cellY } = this;
    if (lists.size === 0) return;
    const firstX = this.cellOf(left);
    const firstY = this.cellOf(top);
    const lastX = this.cellOf(right);
    const lastY = this.cellOf(bottom);
    if ((lastX - firstX + 1) * (lastY - firstY + 1) > cellX.length) {
      for (let slot = 0; slot < cellX.length; slot++) {
        const inside = cellX[slot] >= firstX && cellX[slot] <= lastX && cellY[slot] >= firstY && cellY[slot] <= lastY;
        if (inside && lists.has(slot)) found.push(slot);
      }
      return;
    }
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        for (let slot = lists.first(this.bucketOf(x, y)); slot !== NO_SLOT; slot = lists.next(slot)) {
          if (cellX[slot] === x && cellY[slot] === y) found.push(slot);
        }
      }
    }
  }

  /** Visits, once each, the slots whose places in `columns` are near a line, strip by strip from its start. */
  visitAlong(line: GroundLine, reach: number, columns: Record<"x" | "y", Float64Array>, visitor: LineVisitor): void {
    const { lists, cellX, cellY } = this;
    const { x: xs, y: ys } = columns;
    if (lists.size === 0) return;
    const size = 1 / this.cellsPerMetre;
    // The strips lie across the axis along which the line goes further.
    const isSteep = Math.abs(line.aheadY) > Math.abs(line.aheadX);
    const start = isSteep ? line.y : line.x;
    const ahead = isSteep ? line.aheadY : line.aheadX;
    const side = isSteep ? line.x : line.y;
    const drift = isSteep ? line.aheadX : line.aheadY;
    const step = ahead > 0 ? 1 : -1;
    for (let strip = this.cellOf(start - step * reach); ; strip += step) {
      const middle = (strip + 0.5) * size - start;
      const enters = Math.max(0, (middle - step * (size / 2 + reach)) / ahead);
      if (enters > line.metres) return;
      const leaves = Math.min(line.metres, (middle + step * (size / 2 + reach)) / ahead);
      const last = this.cellOf(side + Math.max(drift * enters, drift * leaves) + reach);
      for (let cell = this.cellOf(side + Math.min(drift * enters, drift * leaves) - reach); cell <= last; cell++) {
        const x = isSteep ? cell : strip;
        const y = isSteep ? strip : cell;
        for (let slot = lists.first(this.bucketOf(x, y)); slot !== NO_SLOT; slot = lists.next(slot))
          if (line.isNear(xs[slot], ys[slot], reach) && cellX[slot] === x && cellY[slot] === y) visitor.visit(slot);
      }
    }
  }

  private bucketOf(cellX: number, cellY: number): number {
    return (cellX + (Math.imul(cellY, 0x9e3779b1) >>> 8)) & (this.buckets - 1);
  }

  private rehash(): void {
    const old = this.lists;
    this.buckets *= 4;
    this.lists = new SlotLists(this.buckets);
    for (let slot = 0; slot < this.cellX.length; slot++) {
      if (old.has(slot)) this.lists.append(this.bucketOf(this.cellX[slot], this.cellY[slot]), slot);
    }
  }

  /** Throws if `collect` could miss a slot. */
  validate(): void {
    this.lists.validate((slot, bucket) =>
      assert(this.bucketOf(this.cellX[slot], this.cellY[slot]) === bucket, "a slot is in its cell's bucket"),
    );
  }
}
