import { assert } from "../../base/assert.ts";
import { grown, setDense } from "../../base/columns.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";

/** Stands for the zone where a slot stands for an entity. */
export const THE_ZONE = -1;

export const DEAD = 1;
export const ASLEEP = 2;
/** Travelling by timer: its position in the table is only as fresh as the last `settle`. */
export const FAR = 4;
export const PUSHED = 8;
/** Between the two ends of a leap, so perhaps over ground that it cannot stand on. */
export const LEAPING = 16;
/** Last moved by the game's own physics, which may put it anywhere. */
export const PLACED = 32;
/** A connected player controls it. */
export const DRIVEN = 64;
/** In a jump or a fall. */
export const FALLING = 128;
/** On a ship: its place follows from that of its stand-in on the deck. */
export const ABOARD = 256;
/** It has rules of its own, with a hull. */
export const SHIP = 512;

/** The stretch of route that a body is walking. Replacing or extending it makes a new object. */
export interface Trail {
  readonly points: readonly RoutePoint[];
  /** The point that the body is heading for. It comes from the one before. */
  next: number;
  /** Whether the way goes on beyond the last point, so that the order wants to hear when it runs short. */
  continues: boolean;
  /** The walk map's version when the whole trail was last known to be clear. */
  version: number;
  /** Set where an idle body has stepped aside. The trail ends where it stood, and it then faces as it did. */
  post?: {
    readonly yaw: number;
    /** 0 if it gave way to one with an order, 1 if to such a one on its way back, and so on. */
    readonly remove: number;
  };
}

/** Every entity of a zone, a column for each field and a slot for each entity. Columns are replaced as they grow. */
export class EntityTable {
  /** 0 marks a free slot. */
  id = new Float64Array(0);
  kind = new Uint16Array(0);
  flags = new Uint16Array(0);
  x = new Float64Array(0);
  y = new Float64Array(0);
  z = new Float64Array(0);
  layer = new Uint8Array(0);
  yaw = new Float64Array(0);
  /** Metres a second on ordinary ground. */
  speed = new Float64Array(0);
  /** The factor on `speed` of the surface underfoot. */
  pace = new Float32Array(0);
  /** Metres a second that its order holds it to, as in a group. Infinity for none. */
  speedCap = new Float64Array(0);
  /** A number that the members of a group share until their next orders, or 0. */
  party = new Float64Array(0);
  /** Points back along its last move, or is 0 after a jump. It tells which side of a doorway the body came from. */
  cameX = new Float32Array(0);
  cameY = new Float32Array(0);
  /** Counts teleports and other jumps that must not be smoothed. It wraps round. */
  snaps = new Uint8Array(0);
  readonly owner: (string | undefined)[] = [];
  readonly trail: (Trail | undefined)[] = [];
  /** The game's own state, on the server only. */
  readonly data: (Record<string, unknown> | undefined)[] = [];
  /** The values of the kind's replicated fields that were ever set. */
  readonly fields: (Record<string, unknown> | undefined)[] = [];
  /** One past the highest slot ever used. */
  end = 0;
  private readonly slotsById = new Map<number, number>();
  private readonly freeSlots: number[] = [];

  get count(): number {
    return this.slotsById.size;
  }

  slotOf(id: number): number {
    return this.slotsById.get(id) ?? NO_SLOT;
  }

  /** The slots in use, oldest entity first. */
  slots(): IterableIterator<number> {
    return this.slotsById.values();
  }

  has(slot: number, flags: number): boolean {
    return (this.flags[slot] & flags) !== 0;
  }

  setFlag(slot: number, flag: number, on: boolean): void {
    this.flags[slot] = on ? this.flags[slot] | flag : this.flags[slot] & ~flag;
  }

  allocate(id: number, kind: number): number {
    assert(!this.slotsById.has(id), "an id is in a zone once");
    const slot = this.freeSlots.pop() ?? this.end++;
    if (slot >= this.id.length) this.grow(slot);
    this.slotsById.set(id, slot);
    this.id[slot] = id;
    this.kind[slot] = kind;
    this.flags[slot] = this.yaw[slot] = this.snaps[slot] = 0;
    this.pace[slot] = 1;
    this.speedCap[slot] = Infinity;
    this.party[slot] = 0;
    this.cameX[slot] = this.cameY[slot] = 0;
    this.clearObjects(slot);
    return slot;
  }

  release(slot: number): void {
    assert(this.id[slot] !== 0, "a slot is released once");
    this.slotsById.delete(this.id[slot]);
    this.id[slot] = 0;
    this.clearObjects(slot);
    this.freeSlots.push(slot);
  }

  private clearObjects(slot: number): void {
    setDense(this.owner, slot, undefined);
    setDense(this.trail, slot, undefined);
    setDense(this.data, slot, undefined);
    setDense(this.fields, slot, undefined);
  }

  private grow(slot: number): void {
    this.id = grown(this.id, slot);
    this.kind = grown(this.kind, slot);
    this.flags = grown(this.flags, slot);
    this.x = grown(this.x, slot);
    this.y = grown(this.y, slot);
    this.z = grown(this.z, slot);
    this.layer = grown(this.layer, slot);
    this.yaw = grown(this.yaw, slot);
    this.speed = grown(this.speed, slot);
    this.pace = grown(this.pace, slot);
    this.speedCap = grown(this.speedCap, slot);
    this.party = grown(this.party, slot);
    this.cameX = grown(this.cameX, slot);
    this.cameY = grown(this.cameY, slot);
    this.snaps = grown(this.snaps, slot);
  }

  /** Throws unless each slot is either in use under its id, or free and empty. */
  validate(): void {
    for (const [id, slot] of this.slotsById) {
      assert(id > 0 && this.id[slot] === id, "an id leads to its slot");
      assert(Number.isFinite(this.x[slot] + this.y[slot] + this.z[slot] + this.yaw[slot]), "an entity is somewhere");
    }
    for (const slot of this.freeSlots) {
      const held = this.owner[slot] ?? this.trail[slot] ?? this.data[slot] ?? this.fields[slot];
      assert(this.id[slot] === 0 && held === undefined, "a free slot is empty");
    }
    const free = new Set(this.freeSlots).size;
    assert(free === this.freeSlots.length && free + this.count === this.end, "every slot is in use or free, once");
  }
}
