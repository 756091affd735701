// The giving end of a move. The taker loads the map while the zone still runs here. Only then is the zone saved, and its
// lease passed on in one write. Each step may be lost or cut short: the lease alone says who runs the zone.
import { findMap, isZone, zoneNameOf } from "../game/units.ts";
import { repeat } from "../platform/clock.ts";
import type { Unit } from "../store/store.ts";
import { chooseMove, isUneven, weightOf } from "./balance.ts";
import type { Directory, HeardHost } from "./directory.ts";
import { type HostMessage, type OfferReply, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";
import { LEASE_MS } from "./run.ts";
import type { Supervisor } from "./supervisor.ts";

/** Rounds of a second for which the load must be uneven, so that a burst moves nothing. */
const UNEVEN_ROUNDS = 5;
/** A unit's load is not known before it has run for so long. */
const WARM_MS = 5000;
/** A unit that was moved is not moved again for load within this time. */
export const REST_MS = 300_000;
/** A taker that could not load a unit's map is not offered that unit for so long. */
const RETRY_MS = 30_000;
const OFFER_MS = 250;
/** A taker that has not replied for so long is given up. Loading a map may stall it for as long as its leases allow. */
const SILENCE_MS = LEASE_MS;
const AT_ONCE_TO_DRAIN = 8;

/** What handovers need of their host. */
export interface Giver {
  name: string;
  units: ReadonlyMap<Unit, Supervisor>;
  directory: Directory;
  load(): number;
}

interface Handover {
  taker: string;
  busy: number;
  hear(reply: OfferReply): void;
  stop(): void;
}

/** Entities that are not stored begin anew after a move, which matters only to players who are there. */
function movesUnnoticed({ report }: Supervisor): boolean {
  return !report || report.players === 0 || report.unstored === 0;
}

/** Moves a host's running units to other hosts. */
export class Handovers {
  private readonly platform: Platform;
  private readonly giver: Giver;
  private readonly underWay = new Map<Unit, Handover>();
  /** For each unit, by taker. */
  private readonly failedAtMs = new WeakMap<Supervisor, Map<string, number>>();
  private unevenRounds = 0;

  constructor(platform: Platform, giver: Giver) {
    this.platform = platform;
    this.giver = giver;
  }

  get count(): number {
    return this.underWay.size;
  }

  /** For once a second. One unit moves at a time, so that each choice sees what the last has done. */
  balance(): void {
    const { giver } = this;
    const load = giver.load();
    const takers = this.takers().filter((taker) => isUneven(load, taker.load));
    this.unevenRounds = takers.length > 0 ? this.unevenRounds + 1 : 0;
    if (this.unevenRounds < UNEVEN_ROUNDS || this.underWay.size > 0 || giver.units.size < 2) return;
    const movable = [...giver.units.values()].filter((supervisor) => this.mayMove(supervisor));
    for (const taker of takers) {
      const units = movable.filter((supervisor) => !this.hasJustFailed(supervisor, taker));
      const chosen = chooseMove(units.filter(movesUnnoticed), load, taker) ?? chooseMove(units, load, taker);
      if (!chosen) continue;
      this.offer(chosen, taker.host, load);
      return;
    }
  }

  /** Begins to move as many units as may go at once, the busiest first. Call it again until none is left. */
  evacuate(): void {
    const staying = [...this.giver.units.values()].filter((each) => !this.underWay.has(each.unit) && !each.stopping);
    for (const supervisor of staying.sort((a, b) => b.busy - a.busy)) {
      if (this.underWay.size >= AT_ONCE_TO_DRAIN) return;
      const taker = this.takers().find((each) => !this.hasJustFailed(supervisor, each));
      if (!taker) continue;
      if (supervisor.state === "running") this.offer(supervisor, taker.host, undefined);
      else supervisor.stop(true, taker.host);
    }
  }

  hear(reply: OfferReply): void {
    const handover = this.underWay.get(reply.unit);
    if (handover?.taker === reply.taker) handover.hear(reply);
  }

  close(): void {
    for (const { stop } of this.underWay.values()) stop();
  }

  /** The idlest first, counting what is on its way to each. */
  private takers(): HeardHost[] {
    const takers = this.giver.directory.hosts.filter(({ host, open }) => open && host !== this.giver.name);
    for (const taker of takers)
      for (const { taker: host, busy } of this.underWay.values())
        if (host === taker.host) taker.load += weightOf(busy, taker.threads);
    return takers.sort((a, b) => a.load - b.load);
  }

  private hasJustFailed(supervisor: Supervisor, { host }: HeardHost): boolean {
    return this.platform.clock.nowMs() - (this.failedAtMs.get(supervisor)?.get(host) ?? -Infinity) < RETRY_MS;
  }

  private mayMove(supervisor: Supervisor): boolean {
    const { unit, state, stopping, isolated, readyAtMs, movedAtMs } = supervisor;
    const { world, clock } = this.platform;
    if (state !== "running" || stopping || isolated) return false;
    if (isZone(unit) && findMap(world, zoneNameOf(unit).map)?.definition.pinned) return false;
    return clock.nowMs() - readyAtMs >= WARM_MS && clock.nowMs() - movedAtMs >= REST_MS;
  }

  /** With a `load`, the taker may refuse a unit that would not even things out. */
  private offer(supervisor: Supervisor, taker: string, load: number | undefined): void {
    const { bus, clock, log } = this.platform;
    const { unit, busy } = supervisor;
    const tell = (message: HostMessage): void => bus.publish(subjects.host(taker), message);
    const offer = (): void => tell({ type: "offer", giver: this.giver.name, unit, busy, load });
    let heardAtMs = clock.nowMs();
    let handedOver = false;
    // The offer is repeated while the zone is saved, too, so that the taker keeps the map.
    const stopOffering = repeat(clock, OFFER_MS, () => {
      if (handedOver || (!supervisor.stopping && clock.nowMs() - heardAtMs <= SILENCE_MS)) offer();
      else stop();
    });
    const stop = (): void => {
      stopOffering();
      this.underWay.delete(unit);
    };
    const hear = ({ state }: OfferReply): void => {
      heardAtMs = clock.nowMs();
      if (handedOver || state === "loading") return;
      if (state === "failed")
        this.failedAtMs.set(supervisor, new Map(this.failedAtMs.get(supervisor)).set(taker, heardAtMs));
      handedOver = state === "ready" && !supervisor.stopping;
      if (handedOver) {
        log.about(unit).info(load === undefined ? "It moves to another host." : "It moves to a less loaded host.");
        supervisor.stop(true, taker);
        void supervisor.ended.then(stop);
      } else stop();
    };
    this.underWay.set(unit, { taker, busy, hear, stop });
    offer();
  }
}
