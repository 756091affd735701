import { NO_SLOT } from "../../base/slot-lists.ts";
import type { EntityTable } from "../../sim/entities/entity-table.ts";

/** Whose side a client is on, which body it drives, and how far its commands have been carried out. */
export class Authority {
  readonly owner: string | undefined;
  slot = NO_SLOT;
  /** The last command that has been carried out or dropped. */
  ack = 0;
  /** The fewest steps of steering that any tick since the last frame left waiting. */
  leastWaiting = Infinity;
  private readonly table: EntityTable;
  private epoch = 0;
  private snaps = 0;
  /** Where the body would be if nothing but its driver had moved it since the last frame. */
  private x = 0;
  private y = 0;

  constructor(table: EntityTable, owner: string | undefined) {
    this.table = table;
    this.owner = owner;
  }

  get controls(): number | undefined {
    return this.slot === NO_SLOT ? undefined : this.table.id[this.slot];
  }

  isOwnerOf(slot: number): boolean {
    return this.owner !== undefined && this.table.owner[slot] === this.owner;
  }

  mayOrder(slot: number): boolean {
    return slot !== NO_SLOT && (slot === this.slot || this.isOwnerOf(slot));
  }

  take(slot: number): void {
    this.slot = slot;
    this.epoch++;
    if (slot === NO_SLOT) return;
    this.snaps = this.table.snaps[slot];
    this.noteStep();
  }

  /** Grows with each teleport and change of body. Inputs that name an older one were meant for another place. */
  currentEpoch(): number {
    if (this.slot !== NO_SLOT && this.table.snaps[this.slot] !== this.snaps) this.take(this.slot);
    return this.epoch;
  }

  noteStep(): void {
    this.x = this.table.x[this.slot];
    this.y = this.table.y[this.slot];
  }

  /** Once a frame: whether something other than steering is moving the body. */
  wasCarried(): boolean {
    const { table, slot } = this;
    const carried = table.trail[slot] !== undefined || table.x[slot] !== this.x || table.y[slot] !== this.y;
    this.noteStep();
    return carried;
  }
}
