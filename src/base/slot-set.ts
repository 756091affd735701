import { grown } from "./columns.ts";

/** The columns of fewer slots stay in the processor's cache in any order. */
const FEWEST_TIDIED = 1024;
const SPARSEST_TIDIED = 8;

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

  /** Puts a large and dense set in order, so that going through it reads each column of a table from end to end. */
  tidy(): void {
    const { members, places } = this;
    if (this.size < FEWEST_TIDIED || this.size * SPARSEST_TIDIED < places.length) return;
    for (let slot = 0, count = 0; count < this.size; slot++) {
      // 1 or 0, with no branch, which would be mispredicted at every other slot.
      const isMember = (0 - places[slot]) >>> 31;
      members[count] = slot;
      count += isMember;
      places[slot] = count * isMember;
    }
  }

  toArray(): number[] {
    return Array.from(this.members.subarray(0, this.size));
  }
}
