import { assert } from "../../base/assert.ts";
import { grown } from "../../base/columns.ts";
import type { Point } from "../../base/point.ts";
import { NO_SLOT, SlotLists } from "../../base/slot-lists.ts";

const FIRST_BUCKETS = 256;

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

  /** Appends every slot filed in a cell that comes within `reach` metres of a line along either axis, each once. */
  collectAlong(from: Point, to: Point, reach: number, found: number[]): void {
    if (this.lists.size === 0) return;
    const size = 1 / this.cellsPerMetre;
    const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
    const slope = top === bottom ? 0 : (to.x - from.x) / (to.y - from.y);
    for (let row = this.cellOf(top - reach); row <= this.cellOf(bottom + reach); row++) {
      const a = top === bottom ? from.x : from.x + (Math.max(top, row * size - reach) - from.y) * slope;
      const b = top === bottom ? to.x : from.x + (Math.min(bottom, (row + 1) * size + reach) - from.y) * slope;
      this.collect(Math.min(a, b) - reach, row * size, Math.max(a, b) + reach, row * size, found);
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
