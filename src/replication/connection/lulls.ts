import { grown, setDense } from "../../base/columns.ts";
import { length, type Point } from "../../base/point.ts";
import { NO_ROW, SlotRows } from "../../base/slot-rows.ts";
import { SlotSet } from "../../base/slot-set.ts";
import { ANCHOR_SLACK, tileOf } from "../../protocol/view.ts";
import { ABOARD, FALLING, FAR } from "../../sim/entities/entity-table.ts";
import type { ReplicationHost } from "../host.ts";
import { MARK_SLACK } from "../interest/horizon.ts";
import { strideOf } from "../interest/interest-set.ts";

// A lull is these numbers. X and Y are where the body was at the last frame.
const STATE = 0;
const SPEED = 1;
const X = 2;
const Y = 3;
const EYE_X = 4;
const EYE_Y = 5;
const ANCHOR_X = 6;
const ANCHOR_Y = 7;
const CHUNK_X = 8;
const CHUNK_Y = 9;
const SIZE = 10;

export interface LulledClient {
  /** `bodyX` and `bodyY` are where its body was at the last frame. */
  onWake(bodyX: number, bodyY: number): void;
  /** The mark of its view's centre has moved in this frame. */
  onEyeMove(x: number, y: number): void;
}

/** Where a client's view was as its lull began. */
export interface Bearings {
  eye: Point;
  anchor: Point;
  /** The centre by which the zone holds ground for it. */
  held: Point;
}

/**
 * The clients whose frames have nothing for them alone while their bodies stand, or walk on. That is most clients in
 * most frames, and asking each one's objects took a quarter of a crowded zone's time. A few numbers by the body's slot
 * tell when a lull is over. Whatever else could give the client news must call `wake`.
 */
export class Lulls {
  private readonly host: ReplicationHost;
  private readonly slots = new SlotSet();
  private readonly rows = new SlotRows();
  private readonly clients: (LulledClient | undefined)[] = [];
  private values = new Float64Array(0);

  constructor(host: ReplicationHost) {
    this.host = host;
  }

  has(slot: number): boolean {
    return this.slots.has(slot);
  }

  /** Just after a frame. False for a body whose news the numbers would miss, or that has a lulled client already. */
  begin(slot: number, client: LulledClient, { eye, anchor, held }: Bearings): boolean {
    const { table } = this.host.population;
    if (this.has(slot) || table.has(slot, ABOARD | FALLING | FAR) || this.host.speedsAhead(slot).length > 0)
      return false;
    const row = this.rows.add(slot);
    const at = row * SIZE;
    if (at + SIZE > this.values.length) this.values = grown(this.values, at + SIZE);
    const { values } = this;
    this.slots.add(slot);
    setDense(this.clients, row, client);
    values[at + STATE] = this.stateOf(slot);
    values[at + SPEED] = table.speed[slot];
    values[at + X] = table.x[slot];
    values[at + Y] = table.y[slot];
    values[at + EYE_X] = eye.x;
    values[at + EYE_Y] = eye.y;
    values[at + ANCHOR_X] = anchor.x;
    values[at + ANCHOR_Y] = anchor.y;
    values[at + CHUNK_X] = tileOf(held.x);
    values[at + CHUNK_Y] = tileOf(held.y);
    return true;
  }

  /** Ends the lull of the body's client, if it has one. */
  wake(slot: number): void {
    const row = this.rows.of(slot);
    if (row === NO_ROW) return;
    const client = this.clients[row] as LulledClient;
    this.clients[row] = undefined;
    this.rows.delete(slot);
    this.slots.delete(slot);
    client.onWake(this.values[row * SIZE + X], this.values[row * SIZE + Y]);
  }

  wakeAll(): void {
    while (this.slots.size > 0) this.wake(this.slots.members[this.slots.size - 1]);
  }

  // These three go backwards, since a wake moves the last member into the gap.

  /** As a tick begins: wakes those whose views must hold other ground. */
  reviewGround(): void {
    const { slots, rows, values } = this;
    const { x, y, flags } = this.host.population.table;
    for (let i = slots.size - 1; i >= 0; i--) {
      const slot = slots.members[i];
      const at = rows.of(slot) * SIZE;
      if (flags[slot] & FAR || tileOf(x[slot]) !== values[at + CHUNK_X] || tileOf(y[slot]) !== values[at + CHUNK_Y])
        this.wake(slot);
    }
  }

  /** In the tick before a frame: wakes those whose anchors may have to move by then. */
  reviewAhead(): void {
    const { slots, rows, values } = this;
    const { population, clock } = this.host;
    const { x, y, speed } = population.table;
    for (let i = slots.size - 1; i >= 0; i--) {
      const slot = slots.members[i];
      const at = rows.of(slot) * SIZE;
      const strayed = length(x[slot] - values[at + ANCHOR_X], y[slot] - values[at + ANCHOR_Y]);
      if (strayed + strideOf(speed[slot], clock.tickRate) > ANCHOR_SLACK) this.wake(slot);
    }
  }

  /** As a frame begins: wakes those that it has news for, and moves the others' eyes. */
  reviewFrame(): void {
    const { slots, rows, values } = this;
    const { x, y } = this.host.population.table;
    for (let i = slots.size - 1; i >= 0; i--) {
      const slot = slots.members[i];
      const row = rows.of(slot);
      const at = row * SIZE;
      if (!this.holds(slot, at)) {
        this.wake(slot);
        continue;
      }
      values[at + X] = x[slot];
      values[at + Y] = y[slot];
      if (length(x[slot] - values[at + EYE_X], y[slot] - values[at + EYE_Y]) <= MARK_SLACK) continue;
      values[at + EYE_X] = Math.round(x[slot]);
      values[at + EYE_Y] = Math.round(y[slot]);
      this.clients[row]?.onEyeMove(values[at + EYE_X] | 0, values[at + EYE_Y] | 0);
    }
  }

  private holds(slot: number, at: number): boolean {
    const { values, host } = this;
    const { x, y, speed, trail } = host.population.table;
    return (
      values[at + STATE] === this.stateOf(slot) &&
      values[at + SPEED] === speed[slot] &&
      host.speedsAhead(slot).length === 0 &&
      (trail[slot] !== undefined || (values[at + X] === x[slot] && values[at + Y] === y[slot])) &&
      length(x[slot] - values[at + ANCHOR_X], y[slot] - values[at + ANCHOR_Y]) <= ANCHOR_SLACK
    );
  }

  /** Its flags, layer and snaps, and whether it walks, in one number. */
  private stateOf(slot: number): number {
    const { flags, layer, snaps, trail } = this.host.population.table;
    return (trail[slot] === undefined ? 0 : 2 ** 32) + snaps[slot] * 2 ** 24 + ((layer[slot] << 16) | flags[slot]);
  }
}
