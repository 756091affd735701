import { grown } from "./columns.ts";

export const NO_ROW = -1;

/** Numbers some slots from 0 up, so that columns about a few of a zone's many entities stay as short as those few. */
export class SlotRows {
  /** By slot, one more than its row. */
  private rows = new Int32Array(0);
  private readonly free: number[] = [];
  private count = 0;

  of(slot: number): number {
    return slot < this.rows.length ? this.rows[slot] - 1 : NO_ROW;
  }

  /** For a slot without a row. Gives one that was freed, or else the next. */
  add(slot: number): number {
    if (slot >= this.rows.length) this.rows = grown(this.rows, slot);
    const row = this.free.pop() ?? this.count++;
    this.rows[slot] = row + 1;
    return row;
  }

  /** For a slot with a row. */
  delete(slot: number): void {
    this.free.push(this.of(slot));
    this.rows[slot] = 0;
  }
}
