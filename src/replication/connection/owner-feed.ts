import type { Point } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { toUnits, UNITS } from "../../motion/slide.ts";
import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { encodeChunks } from "../../protocol/chunk-codec.ts";
import { type EventOf, writeEvent } from "../../protocol/events.ts";
import { strideFor } from "../../protocol/steering.ts";
import { NUMBER_STEPS } from "../../protocol/values/value-codec.ts";
import { DEAD, FALLING, LEAPING, PUSHED } from "../../sim/entities/entity-table.ts";
import type { SpeedAhead } from "../../sim/entities/speed-effects.ts";
import { Deck } from "../../sim/ships/deck.ts";
import type { Plan } from "../../sim/ships/plan.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { Authority } from "./authority.ts";
import type { ReplicationState } from "./replication-state.ts";

/** A client is told exactly where the nearest few solids are, so that leaning on one needs no corrections. */
const SOLIDS_TOLD = 6;
const SOLIDS_WITHIN = 2;
const STRIDES_TOLD = 8;

/** Such a number is short on the wire. */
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
  private readonly state: ReplicationState;
  private readonly authority: Authority;
  private readonly hides: (id: number) => boolean;
  private solids: EventOf<"body">["solids"] = [];
  /** What `slots` was gathered from, and whether the client has yet to be told of it. */
  private ownershipVersion = -1;
  private epoch = -1;
  private regathered = false;
  /** What the client has been told. */
  private readonly ids = new Set<number>();
  private controls: number | undefined;
  private ack = 0;
  private body: EventOf<"body"> | undefined;
  private plan: Plan | undefined;
  private speeds: readonly SpeedAhead[] = [];

  constructor(state: ReplicationState, authority: Authority, hides: (id: number) => boolean) {
    this.state = state;
    this.hides = hides;
    this.authority = authority;
  }

  /** After `write`: whether the client has only the body that it drives, and knows if that is walking. */
  get isSettled(): boolean {
    const { slot } = this.authority;
    const walks = this.state.host.population.table.trail[slot] !== undefined;
    return this.slots.length === 1 && this.slots[0] === slot && this.body?.carried === walks;
  }

  gather(): void {
    const { slots, authority } = this;
    const { population } = this.state.host;
    const epoch = authority.currentEpoch();
    this.regathered = epoch !== this.epoch || population.ownershipVersion !== this.ownershipVersion;
    if (!this.regathered) return;
    this.epoch = epoch;
    this.ownershipVersion = population.ownershipVersion;
    let count = 0;
    if (authority.owner !== undefined) for (const slot of population.ownedBy(authority.owner)) slots[count++] = slot;
    if (authority.slot !== NO_SLOT && !authority.isOwnerOf(authority.slot)) slots[count++] = authority.slot;
    if (slots.length > count) slots.length = count;
  }

  /** Before any frame is written, since it asks the game's rule what is hidden. */
  findSolids(): void {
    const { host, settings } = this.state;
    const { authority } = this;
    if (this.solids.length > 0) this.solids = [];
    if (authority.slot === NO_SLOT || authority.ack === this.ack || !host.population.kindOf(authority.slot).solid)
      return;
    const footing = host.ships.footingOf(authority.slot);
    const { population } = footing.level.movement;
    const { table } = population;
    const { slot } = footing;
    const at = toUnits(population.kindOf(slot).agent, population.spotOf(slot));
    this.solids = population
      .byDistance(host.solidsNear(footing, SOLIDS_WITHIN), table.x[slot], table.y[slot])
      .slice(0, SOLIDS_TOLD)
      .map((other) => ({
        id: table.id[other],
        dx: Math.round(table.x[other] * UNITS) - at.x,
        dy: Math.round(table.y[other] * UNITS) - at.y,
      }))
      .filter(({ id }) => {
        const other = table.slotOf(id);
        return other !== NO_SLOT && !(settings.kinds[table.kind[other]].hideable && this.hides(id));
      });
  }

  write(out: BitWriter, fresh: boolean): void {
    const { authority } = this;
    if (fresh) {
      this.ids.clear();
      this.controls = this.body = undefined;
      this.ack = 0;
    }
    for (const slot of this.slots) this.writeOwned(out, slot, fresh || this.regathered);
    if (this.regathered && this.ids.size > this.slots.length) this.writeLosses(out);
    if (authority.controls !== this.controls) writeEvent(out, { type: "control", id: authority.controls });
    if (authority.ack !== this.ack) writeEvent(out, { type: "ack", seq: authority.ack });
    if (authority.slot !== NO_SLOT) this.writeBody(out, authority.ack !== this.ack);
    this.controls = authority.controls;
    this.ack = authority.ack;
    authority.leastWaiting = Infinity;
  }

  private writeOwned(out: BitWriter, slot: number, mayBeNew: boolean): void {
    const { host, fields, rerouted } = this.state;
    const id = host.population.table.id[slot];
    const isNew = mayBeNew && (!this.ids.has(id) || this.state.removed.has(id));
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
      ahead: view.ahead.map((point) => ({ ...point, ...coarsePoint(point) })),
      etaMs: etaMs < Number.MAX_SAFE_INTEGER ? Math.round(etaMs) : undefined,
    };
    if (journey || !isNew) writeEvent(out, { type: "journey", id, journey });
  }

  private writeLosses(out: BitWriter): void {
    const kept = new Set(this.slots.map((slot) => this.state.host.population.table.id[slot]));
    for (const id of this.ids)
      if (!kept.has(id) && this.ids.delete(id)) writeEvent(out, { type: "owned", id, owned: false });
  }

  private writeBody(out: BitWriter, acked: boolean): void {
    const { host } = this.state;
    const { clock } = host;
    const { authority, body, solids } = this;
    const { level, slot } = host.ships.footingOf(authority.slot);
    const { population } = level.movement;
    const { table } = population;
    const deck = level instanceof Deck ? level : undefined;
    const aboard = deck?.id;
    const fall = table.has(slot, FALLING) ? population.falls.get(slot) : undefined;
    const isNewDeck = deck !== undefined && (deck.plan !== this.plan || body?.aboard !== aboard);
    if (isNewDeck) this.writeDeck(out, deck);
    const epoch = authority.currentEpoch();
    const carried = authority.wasCarried();
    const steerable = !table.has(slot, DEAD | PUSHED | LEAPING);
    const here = { x: table.x[slot], y: table.y[slot], layer: table.layer[slot] };
    const { x, y, layer } = toUnits(population.kindOf(slot).agent, here);
    const stride = strideFor(host.population.table.speed[authority.slot], clock.tickRate);
    const speeds = host.speedsAhead(authority.slot);
    const same =
      body?.epoch === epoch && body.carried === carried && body.steerable === steerable && body.stride === stride;
    const stays = carried || (body?.x === x && body.y === y && body.layer === layer && body.air?.z === fall?.z);
    const keepsPace = speeds === this.speeds || speeds.length + this.speeds.length === 0;
    if (same && stays && body.aboard === aboard && !isNewDeck && !acked && keepsPace) return;
    const strides = speeds
      .slice(0, STRIDES_TOLD)
      .map(({ afterTick, speed }) => ({ after: afterTick - clock.tick, stride: strideFor(speed, clock.tickRate) }));
    const waiting = authority.leastWaiting < Infinity ? authority.leastWaiting : 0;
    const air = fall && { z: fall.z, rise: fall.rise };
    this.speeds = speeds;
    this.body = { type: "body", epoch, x, y, layer, stride, strides, carried, steerable, waiting, solids, air, aboard };
    writeEvent(out, this.body);
  }

  private writeDeck(out: BitWriter, { plan, terrain: { store, cellSize } }: Deck): void {
    const [across, down] = [store.bounds.width, store.bounds.height].map((cells) => Math.ceil(cells / CHUNK_SIZE));
    const chunks = Array.from({ length: across * down }, (_, i) => store.chunkAt(i % across, Math.floor(i / across)));
    this.plan = plan;
    writeEvent(out, { type: "deck", length: plan.length, beam: plan.beam, cellSize, body: encodeChunks(chunks) });
  }
}
