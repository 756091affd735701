import { assert } from "../../base/assert.ts";
import { show, WayfareError } from "../../base/errors.ts";
import type { GroundLine } from "../../base/ground-line.ts";
import { length, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { type Flight, HEIGHT_UNITS, isFall, roomOver } from "../../motion/air.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { EntityTable, FALLING, FAR, LEAPING, PLACED, SHIP } from "./entity-table.ts";
import type { KindRules } from "./kind.ts";
import { type LineVisitor, SpatialGrid } from "./spatial-grid.ts";

const GRID_SHIFT = 3;
/** Metres of a line for which far travellers are looked up at a time. */
const LINE_PIECE = 128;
const NO_SLOTS: ReadonlySet<number> = new Set();

/** Those who travel by timer. The roads keep them, and no grid does. */
export interface FarTravellers {
  readonly size: number;
  /** Works out where one is now and writes it to the table. */
  settle(slot: number): void;
  /** Appends to `found` all that are in the box, and perhaps some that are near it. */
  collect(left: number, top: number, right: number, bottom: number, found: number[]): void;
  /** There is a new sense or listener, for which some may have to stop at every chunk's border. */
  reconsider(): void;
  validate(): void;
}

const NO_FAR_TRAVELLERS: FarTravellers = { size: 0, settle() {}, collect() {}, reconsider() {}, validate() {} };

/** A jump or a fall under way. Heights are in height units. */
export interface Fall extends Flight {
  /** The highest that it has been. */
  top: number;
  /** The tick of its driver's last step, while those are what moves it, and the ticks that it has waited for them. */
  steeredAt?: number | undefined;
  waited: number;
}

/** The entities of a zone: their table, and the indexes that must follow it. Every move goes through here. */
export class Population {
  readonly table = new EntityTable();
  readonly kinds: readonly KindRules[];
  /** Slots that appeared, moved, turned, or changed their trail, speed or flags. Replication empties it. */
  readonly touched = new SlotSet();
  /** Slots that appeared or came into another chunk. The tick empties it. */
  readonly crossed = new SlotSet();
  /** Everything but far travellers, in 8 m cells. */
  readonly grid = new SpatialGrid(1 << GRID_SHIFT);
  /** Grows whenever any owner gains or loses an entity. */
  ownershipVersion = 0;
  /** Gravity, in height units a tick squared. With 0 a body is always on its floor. */
  readonly pull: number;
  /** Of all kinds, the greatest radius and `maxSpeed`. */
  readonly widest: number;
  readonly fastest: number;
  readonly falls = new Map<number, Fall>();
  /** By slot, for ships, whose size is their own. */
  private readonly ownRules = new Map<number, KindRules>();
  private farTravellers = NO_FAR_TRAVELLERS;
  private readonly kindsByName: Map<string, KindRules>;
  private readonly slotsByOwner = new Map<string, Set<number>>();

  constructor(kinds: readonly KindRules[], pull = 0) {
    this.pull = pull;
    this.widest = kinds.reduce((most, { mover }) => Math.max(most, mover.radius), 0);
    this.fastest = kinds.reduce((most, { maxSpeed }) => Math.max(most, maxSpeed), 0);
    this.kinds = kinds;
    this.kindsByName = new Map(kinds.map((kind) => [kind.name, kind]));
  }

  kindNamed(name: string): KindRules {
    const kind = this.kindsByName.get(name);
    if (kind) return kind;
    const known = [...this.kindsByName.keys()].slice(0, 20).map(show).join(", ");
    throw new WayfareError("unknown-kind", `There is no kind ${show(name)}. The zone's kinds are: ${known || "none"}.`);
  }

  /** For the roads, which are made later and only in some zones. */
  keepFarWith(travellers: FarTravellers): void {
    assert(this.farTravellers === NO_FAR_TRAVELLERS, "a zone has one network of roads");
    this.farTravellers = travellers;
  }

  get far(): FarTravellers {
    return this.farTravellers;
  }

  kindOf(slot: number): KindRules {
    return this.table.flags[slot] & SHIP ? (this.ownRules.get(slot) as KindRules) : this.kinds[this.table.kind[slot]];
  }

  ownedBy(owner: string): ReadonlySet<number> {
    return this.slotsByOwner.get(owner) ?? NO_SLOTS;
  }

  add(id: number, kind: KindRules, at: NavPosition & Position, owner: string | undefined): number {
    const { table } = this;
    const slot = table.allocate(id, kind.index);
    if (kind.hull) this.ownRules.set(slot, kind);
    table.setFlag(slot, SHIP, kind.hull !== undefined);
    table.speed[slot] = kind.speed;
    table.layer[slot] = at.layer;
    table.z[slot] = at.z;
    table.owner[slot] = owner;
    if (owner !== undefined) {
      this.slotsByOwner.set(owner, (this.slotsByOwner.get(owner) ?? new Set()).add(slot));
      this.ownershipVersion++;
    }
    this.shift(slot, at.x, at.y);
    this.crossed.add(slot);
    return slot;
  }

  remove(slot: number): void {
    const owner = this.table.owner[slot];
    const owned = owner === undefined ? undefined : this.slotsByOwner.get(owner);
    if (owned) this.ownershipVersion++;
    if (owned?.delete(slot) && owned.size === 0) this.slotsByOwner.delete(owner as string);
    this.grid.remove(slot);
    this.touched.delete(slot);
    this.crossed.delete(slot);
    this.falls.delete(slot);
    this.ownRules.delete(slot);
    this.table.release(slot);
  }

  /** Changes x and y alone, for a caller that sets the height. */
  shift(slot: number, x: number, y: number): void {
    const { table, grid } = this;
    const fromX = table.x[slot];
    const fromY = table.y[slot];
    table.x[slot] = x;
    table.y[slot] = y;
    this.touched.add(slot);
    if (grid.file(slot, x, y) && (chunkOf(x) !== chunkOf(fromX) || chunkOf(y) !== chunkOf(fromY)))
      this.crossed.add(slot);
  }

  /** A move within one node, where only a slope changes the body's height. */
  nudge(slot: number, x: number, y: number): void {
    const { table, grid } = this;
    const { agent } = this.kindOf(slot);
    if (!agent.walk.stepped && !table.has(slot, FALLING)) table.z[slot] = agent.levelAt(x, y, table.layer[slot]);
    // Nearly all such moves stay in their cell, and need not read the grid's columns.
    if (grid.cellOf(x) !== grid.cellOf(table.x[slot]) || grid.cellOf(y) !== grid.cellOf(table.y[slot])) {
      this.shift(slot, x, y);
      return;
    }
    table.x[slot] = x;
    table.y[slot] = y;
    this.touched.add(slot);
  }

  /** Moves the body over the ground to a spot. Under gravity, one that is above the floor there falls to it. */
  moveTo(slot: number, x: number, y: number, layer: number): void {
    const { table } = this;
    if (this.pull === 0 || table.has(slot, LEAPING | FAR)) {
      this.putDown(slot, x, y, layer);
      return;
    }
    const [from, fall] = [table.z[slot], this.falls.get(slot)];
    const across = Math.abs(x - table.x[slot]) + Math.abs(y - table.y[slot]);
    this.putDown(slot, x, y, layer);
    if (fall)
      this.setFall(slot, Object.assign(fall, { z: Math.max(fall.z, Math.floor(table.z[slot] * HEIGHT_UNITS)) }));
    else if (isFall(this.kindOf(slot).agent, from - table.z[slot], across)) {
      const z = Math.floor(from * HEIGHT_UNITS);
      this.setFall(slot, { z, rise: 0, top: z, waited: 0 });
    }
  }

  /** Whether a body in the air is still too high to get under the roof or lintel over a spot. */
  isTooHighFor(slot: number, x: number, y: number, layer: number): boolean {
    if (!this.table.has(slot, FALLING)) return false;
    const { agent } = this.kindOf(slot);
    return this.table.z[slot] > roomOver(agent, { x, y }, agent.levelAt(x, y, layer));
  }

  /** Begins a fall or takes its height, or without one only ends it. */
  setFall(slot: number, fall: Fall | undefined): void {
    this.table.setFlag(slot, FALLING, fall !== undefined);
    this.touched.add(slot);
    if (!fall) this.falls.delete(slot);
    else {
      this.falls.set(slot, fall);
      this.table.z[slot] = fall.z / HEIGHT_UNITS;
    }
  }

  /** Puts the body on the ground at a spot, taking its height and pace from there. */
  putDown(slot: number, x: number, y: number, layer: number): void {
    const { table } = this;
    if (table.has(slot, FALLING)) this.setFall(slot, undefined);
    const { agent } = this.kindOf(slot);
    if (x !== table.x[slot] || y !== table.y[slot]) {
      table.cameX[slot] = table.x[slot] - x;
      table.cameY[slot] = table.y[slot] - y;
    }
    table.layer[slot] = layer;
    table.z[slot] = agent.levelAt(x, y, layer);
    table.pace[slot] = agent.speedAt(x, y, layer);
    table.flags[slot] &= ~(LEAPING | PLACED);
    this.shift(slot, x, y);
  }

  /** Like `putDown`, but watchers see a jump. */
  snapTo(slot: number, { x, y, layer }: NavPosition): void {
    this.putDown(slot, x, y, layer);
    this.table.snaps[slot]++;
    this.table.cameX[slot] = this.table.cameY[slot] = 0;
  }

  turn(slot: number, yaw: number): void {
    this.table.yaw[slot] = yaw;
    this.touched.add(slot);
  }

  /** Metres a second, here and now. */
  speedOf(slot: number): number {
    const { speed, pace, speedCap } = this.table;
    return Math.min(speed[slot] * pace[slot], this.kindOf(slot).maxSpeed, speedCap[slot]);
  }

  capSpeed(slot: number, cap: number): void {
    if (cap !== this.table.speedCap[slot]) this.touched.add(slot);
    this.table.speedCap[slot] = cap;
  }

  /** Brings x, y and yaw up to date. Only a far traveller needs it. */
  settle(slot: number): void {
    if (this.table.has(slot, FAR)) this.far.settle(slot);
  }

  spotOf(slot: number): NavPosition {
    const { table } = this;
    this.settle(slot);
    const [x, y] = [table.x[slot], table.y[slot]];
    const layer = table.has(slot, FAR) ? Math.max(0, this.kindOf(slot).agent.layerOf({ x, y })) : table.layer[slot];
    return { x, y, layer };
  }

  positionOf(slot: number): Position {
    const { x, y, layer } = this.spotOf(slot);
    return { x, y, z: this.table.has(slot, FAR) ? this.kindOf(slot).agent.levelAt(x, y, layer) : this.table.z[slot] };
  }

  /** Metres over the ground from an entity to (x, y). */
  distanceTo(slot: number, x: number, y: number): number {
    this.settle(slot);
    return length(this.table.x[slot] - x, this.table.y[slot] - y);
  }

  /** The slots within `radius` of (x, y), far travellers included, in no particular order. */
  within(x: number, y: number, radius: number): number[] {
    const found: number[] = [];
    this.grid.collect(x - radius, y - radius, x + radius, y + radius, found);
    this.far.collect(x - radius, y - radius, x + radius, y + radius, found);
    return found.filter((slot) => this.distanceTo(slot, x, y) <= radius);
  }

  /** Visits the slots within `reach` metres of a line and a few beyond its ends, far travellers included and settled. */
  visitAlong(line: GroundLine, reach: number, visitor: LineVisitor): void {
    const { table } = this;
    this.grid.visitAlong(line, reach, table, visitor);
    if (this.far.size === 0) return;
    const far: number[] = [];
    const pieces = Math.floor(line.metres / LINE_PIECE) + 1;
    const [dx, dy] = [(line.aheadX * line.metres) / pieces, (line.aheadY * line.metres) / pieces];
    const [across, down] = [Math.abs(dx) / 2 + reach, Math.abs(dy) / 2 + reach];
    for (let middle = 0.5; middle < pieces; middle++) {
      const [x, y] = [line.x + dx * middle, line.y + dy * middle];
      this.far.collect(x - across, y - down, x + across, y + down, far);
    }
    for (const slot of pieces > 1 ? new Set(far) : far) {
      this.settle(slot);
      if (line.isNear(table.x[slot], table.y[slot], reach)) visitor.visit(slot);
    }
  }

  /** The slots within `reach` chunks of a chunk, far travellers included. */
  aroundChunk(chunkX: number, chunkY: number, reach: number): number[] {
    const found: number[] = [];
    const [left, top] = [(chunkX - reach) * CHUNK_SIZE, (chunkY - reach) * CHUNK_SIZE];
    const span = (2 * reach + 1) * CHUNK_SIZE - 1;
    this.grid.collect(left, top, left + span, top + span, found);
    if (this.far.size > 0) for (const slot of this.farAroundChunk(chunkX, chunkY, reach)) found.push(slot);
    return found;
  }

  /** The far travellers among them. */
  farAroundChunk(chunkX: number, chunkY: number, reach: number): number[] {
    const { x, y } = this.table;
    const found: number[] = [];
    const [left, top] = [(chunkX - reach) * CHUNK_SIZE, (chunkY - reach) * CHUNK_SIZE];
    const span = (2 * reach + 1) * CHUNK_SIZE;
    this.far.collect(left, top, left + span, top + span, found);
    return found.filter((slot) => {
      this.far.settle(slot);
      return x[slot] >= left && x[slot] < left + span && y[slot] >= top && y[slot] < top + span;
    });
  }

  /** The chunk that a slot is in. */
  chunkXOf(slot: number): number {
    this.settle(slot);
    return chunkOf(this.table.x[slot]);
  }

  chunkYOf(slot: number): number {
    this.settle(slot);
    return chunkOf(this.table.y[slot]);
  }

  /** The nearest accepted slot within `limit` metres, or `NO_SLOT`. Ties go to the lower id. `accept` may remove any. */
  nearest(x: number, y: number, limit: number, accept: (slot: number) => boolean): number {
    const { table } = this;
    const refused = new Set<number>();
    for (let radius = Math.min(limit, 1 << GRID_SHIFT); ; radius = Math.min(limit, 4 * radius)) {
      const ids = this.byDistance(this.within(x, y, radius), x, y).map((slot) => table.id[slot]);
      const isLast = radius >= limit || ids.length === table.count;
      for (const id of ids) {
        const slot = table.slotOf(id);
        if (slot !== NO_SLOT && !refused.has(id) && accept(slot)) return slot;
        refused.add(id);
      }
      if (isLast) return NO_SLOT;
    }
  }

  /** Sorts settled slots in place, nearest first. */
  byDistance(slots: number[], x: number, y: number): number[] {
    const { table } = this;
    const gap = (slot: number): number => length(table.x[slot] - x, table.y[slot] - y);
    return slots.sort((a, b) => gap(a) - gap(b) || table.id[a] - table.id[b]);
  }

  /** Throws unless the table and its indexes agree. */
  validate(): void {
    const { table, grid, far } = this;
    for (const part of [table, grid, far]) part.validate();
    assert(grid.size + far.size === table.count, "the indexes hold only entities");
    let owned = 0;
    for (const slot of table.slots()) {
      const isInCell =
        grid.cellX[slot] === grid.cellOf(table.x[slot]) && grid.cellY[slot] === grid.cellOf(table.y[slot]);
      assert(table.has(slot, FAR) || (grid.has(slot) && isInCell), "an entity is filed where it is");
      const owner = table.owner[slot];
      if (owner === undefined) continue;
      assert(this.ownedBy(owner).has(slot), "an entity is filed under its owner");
      owned++;
    }
    for (const slots of this.slotsByOwner.values()) owned -= slots.size;
    assert(owned === 0, "owners have only their own entities");
  }
}

/** The simulation files things by squares of 32 m. They are the terrain's chunks only where its cells are a metre. */
export function chunkOf(metres: number): number {
  return Math.floor(metres / CHUNK_SIZE);
}
