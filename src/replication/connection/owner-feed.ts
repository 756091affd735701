import type { Point } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { type EventOf, writeEvent } from "../../protocol/events.ts";
import { NUMBER_STEPS } from "../../protocol/values/value-codec.ts";
import { DEAD, LEAPING, PUSHED } from "../../sim/entities/entity-table.ts";
import type { ReplicationState } from "../replication-state.ts";
import type { Seat } from "./seat.ts";

/** Rounding down keeps a body that leans on a wall within its own cell. */
function coarse(metres: number): number {
  return Math.floor(metres * NUMBER_STEPS) / NUMBER_STEPS;
}

function coarsePoint({ x, y, z }: Point): Point {
  return { x: coarse(x), y: coarse(y), z: z === undefined ? undefined : coarse(z) };
}

/** Tells one client what is its own: which entities, their journeys and secret fields, and the body that it drives. */
export class OwnerFeed {
  /** The slots that the client owns or drives, as of `gather`. */
  readonly slots: number[] = [];
  private readonly stage: ReplicationState;
  private readonly seat: Seat;
  /** What `slots` was gathered from, and whether the client has yet to be told of it. */
  private ownershipVersion = -1;
  private epoch = -1;
  private regathered = false;
  /** What the client has been told. */
  private readonly ids = new Set<number>();
  private controls: number | undefined;
  private ack = 0;
  private body: EventOf<"body"> | undefined;

  constructor(stage: ReplicationState, seat: Seat) {
    this.stage = stage;
    this.seat = seat;
  }

  gather(): void {
    const { slots, seat } = this;
    const { population } = this.stage.host;
    const epoch = seat.currentEpoch();
    this.regathered = epoch !== this.epoch || population.ownershipVersion !== this.ownershipVersion;
    if (!this.regathered) return;
    this.epoch = epoch;
    this.ownershipVersion = population.ownershipVersion;
    let count = 0;
    if (seat.owner !== undefined) for (const slot of population.ownedBy(seat.owner)) slots[count++] = slot;
    if (seat.slot !== NO_SLOT && !seat.isOwnerOf(seat.slot)) slots[count++] = seat.slot;
    if (slots.length > count) slots.length = count;
  }

  write(out: BitWriter, fresh: boolean): void {
    const { seat } = this;
    if (fresh) {
      this.ids.clear();
      this.controls = this.body = undefined;
      this.ack = 0;
    }
    for (const slot of this.slots) this.writeOwned(out, slot, fresh || this.regathered);
    if (this.regathered && this.ids.size > this.slots.length) this.writeLosses(out);
    if (seat.controls !== this.controls) writeEvent(out, { type: "control", id: seat.controls });
    if (seat.ack !== this.ack) writeEvent(out, { type: "ack", seq: seat.ack });
    if (seat.slot !== NO_SLOT) this.writeBody(out, seat.ack !== this.ack);
    this.controls = seat.controls;
    this.ack = seat.ack;
  }

  private writeOwned(out: BitWriter, slot: number, mayBeNew: boolean): void {
    const { host, fields, rerouted } = this.stage;
    const id = host.population.table.id[slot];
    const isNew = mayBeNew && (!this.ids.has(id) || this.stage.removed.has(id));
    if (isNew) {
      this.ids.add(id);
      writeEvent(out, { type: "owned", id, owned: true });
    }
    const secrets = (isNew || fields.changed.has(slot)) && fields.secretsOf(slot, isNew ? "all" : "changed");
    if (secrets) writeEvent(out, { type: "secrets", id, body: secrets });
    if (!isNew && !rerouted.has(slot)) return;
    const view = host.journeyOf(slot);
    const etaMs = view?.etaMs ?? Infinity;
    const journey = view && {
      ...view,
      ahead: view.ahead.map(coarsePoint),
      etaMs: etaMs < Number.MAX_SAFE_INTEGER ? Math.round(etaMs) : undefined,
    };
    if (journey || !isNew) writeEvent(out, { type: "journey", id, journey });
  }

  private writeLosses(out: BitWriter): void {
    const kept = new Set(this.slots.map((slot) => this.stage.host.population.table.id[slot]));
    for (const id of this.ids)
      if (!kept.has(id) && this.ids.delete(id)) writeEvent(out, { type: "owned", id, owned: false });
  }

  private writeBody(out: BitWriter, acked: boolean): void {
    const { population } = this.stage.host;
    const { table } = population;
    const { seat, body } = this;
    const { slot } = seat;
    const epoch = seat.currentEpoch();
    const carried = seat.wasCarried();
    const steerable = !table.has(slot, DEAD | PUSHED | LEAPING);
    const [x, y, layer, speed] = [coarse(table.x[slot]), coarse(table.y[slot]), table.layer[slot], table.speed[slot]];
    const same =
      body?.epoch === epoch && body.carried === carried && body.steerable === steerable && body.speed === speed;
    if (same && !acked && (carried || (body.x === x && body.y === y && body.layer === layer))) return;
    this.body = { type: "body", epoch, x, y, layer, speed, carried, steerable };
    writeEvent(out, this.body);
  }
}
