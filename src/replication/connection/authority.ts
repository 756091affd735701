import { NO_SLOT } from "../../base/slot-lists.ts";
import { type EntityTable, FALLING } from "../../sim/entities/entity-table.ts";
import type { Ships } from "../../sim/ships/ships.ts";

/** Whose side a client is on, which body it drives, and how far its commands have been carried out. */
export class Authority {
  readonly owner: string | undefined;
  slot = NO_SLOT;
  /** The last command that has been carried out or dropped. */
  ack = 0;
  /** The fewest steps of steering that any tick since the last frame left waiting. */
  leastWaiting = Infinity;
  private readonly table: EntityTable;
  private readonly ships: Ships;
  private epoch = 0;
  private snaps = 0;
  /** Where the body would be if nothing but its driver had moved it since the last frame. */
  private x = 0;
  private y = 0;

  constructor(ships: Ships, owner: string | undefined) {
    this.ships = ships;
    this.table = ships.ground.movement.population.table;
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
    const { level, slot } = this.ships.footingOf(this.slot);
    this.x = level.movement.population.table.x[slot];
    this.y = level.movement.population.table.y[slot];
  }

  /** After frames that passed the client over: where its body, which is on no ship, was at the last of them. */
  notePlace(x: number, y: number): void {
    this.x = x;
    this.y = y;
  }

  /** Once a frame: whether something other than steering is moving the body. */
  wasCarried(): boolean {
    const { level, slot } = this.ships.footingOf(this.slot);
    const { table, falls } = level.movement.population;
    const fallsAlone = table.has(slot, FALLING) && falls.get(slot)?.steeredAt === undefined;
    const carried =
      fallsAlone || table.trail[slot] !== undefined || table.x[slot] !== this.x || table.y[slot] !== this.y;
    this.noteStep();
    return carried;
  }
}
