import { grown } from "./columns.ts";

/** A set of small whole numbers, packed for iteration. Deleting moves the last member into the gap. */
export class SlotSet {
  /** The first `size` entries are the members. */
  members = new Int32Array(0);
  size = 0;
  /** By slot, one more than its place in `members`. */
  private places = new Int32Array(0);

  has(slot: number): boolean {
    return slot < this.places.length && this.places[slot] !== 0;
  }

  add(slot: number): void {
    if (slot >= this.places.length) this.places = grown(this.places, slot);
    if (this.places[slot] !== 0) return;
    if (this.size === this.members.length) this.members = grown(this.members, this.size);
    this.members[this.size++] = slot;
    this.places[slot] = this.size;
  }

  delete(slot: number): void {
    if (!this.has(slot)) return;
    const last = this.members[--this.size];
    this.members[this.places[slot] - 1] = last;
    this.places[last] = this.places[slot];
    this.places[slot] = 0;
  }

  clear(): void {
    for (let i = 0; i < this.size; i++) this.places[this.members[i]] = 0;
    this.size = 0;
  }

  toArray(): number[] {
    return Array.from(this.members.subarray(0, this.size));
  }
}
