import { assert } from "./assert.ts";
import { grown } from "./columns.ts";

export const NO_SLOT = -1;

/** Numbered first-in, first-out lists of slots, linked in place. A slot is in at most one, and leaves it in O(1). */
export class SlotLists {
  size = 0;
  private heads: Int32Array;
  private tails: Int32Array;
  private lists = new Int32Array(0);
  private after = new Int32Array(0);
  private before = new Int32Array(0);

  constructor(count: number) {
    this.heads = new Int32Array(count).fill(NO_SLOT);
    this.tails = new Int32Array(count).fill(NO_SLOT);
  }

  has(slot: number): boolean {
    return slot < this.lists.length && this.lists[slot] !== NO_SLOT;
  }

  first(list: number): number {
    return this.heads[list];
  }

  listOf(slot: number): number {
    return this.lists[slot];
  }

  next(slot: number): number {
    return this.after[slot];
  }

  /** Puts the slot at the back of `list`, taking it from wherever it was. A list is made when first used. */
  append(list: number, slot: number): void {
    if (slot >= this.lists.length) {
      this.lists = grown(this.lists, slot, NO_SLOT);
      this.after = grown(this.after, slot);
      this.before = grown(this.before, slot);
    }
    if (list >= this.heads.length) {
      this.heads = grown(this.heads, list, NO_SLOT);
      this.tails = grown(this.tails, list, NO_SLOT);
    }
    this.remove(slot);
    const last = this.tails[list];
    this.lists[slot] = list;
    this.before[slot] = last;
    this.after[slot] = NO_SLOT;
    if (last === NO_SLOT) this.heads[list] = slot;
    else this.after[last] = slot;
    this.tails[list] = slot;
    this.size++;
  }

  remove(slot: number): void {
    if (!this.has(slot)) return;
    const list = this.lists[slot];
    const before = this.before[slot];
    const after = this.after[slot];
    if (before === NO_SLOT) this.heads[list] = after;
    else this.after[before] = after;
    if (after === NO_SLOT) this.tails[list] = before;
    else this.before[after] = before;
    this.lists[slot] = NO_SLOT;
    this.size--;
  }

  /** Throws unless the links agree. Shows `visit` each slot with its list. */
  validate(visit: (slot: number, list: number) => void): void {
    let count = 0;
    for (let list = 0; list < this.heads.length; list++) {
      let last = NO_SLOT;
      for (let slot = this.heads[list]; slot !== NO_SLOT; slot = this.after[slot]) {
        assert(this.lists[slot] === list && this.before[slot] === last, "a slot is linked both ways in its own list");
        visit(slot, list);
        last = slot;
        count++;
      }
      assert(this.tails[list] === last, "a list ends at its tail");
    }
    const listed = this.lists.reduce((sum, list) => sum + Number(list !== NO_SLOT), 0);
    assert(count === this.size && listed === count, "every listed slot is linked and counted");
  }
}
