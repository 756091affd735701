import type { Clock } from "../../base/clock.ts";
import type { EntityTable } from "../entities/entity-table.ts";
import type { EdgeStates } from "./edge-states.ts";

/** An owner's name, or the id of a creature that has none. */
export type Knower = string | number;

/** What is believed about a blocked road edge. */
export interface BelievedBlockage {
  /** Whether it was seen, or a traveller failed to get through. */
  readonly learnedBy: "sight" | "failure";
  /** In world time. */
  readonly expiresAtMs: number;
}

const NO_EDGES: ReadonlySet<number> = new Set();

export function knowerOf(table: EntityTable, slot: number): Knower {
  return table.owner[slot] ?? table.id[slot];
}

export interface BeliefListener {
  /** Not called for a belief that is only refreshed. */
  onBeliefChanged(knower: Knower, edge: number, blocked: boolean): void;
  /** Called for every write, so that it can be stored. */
  onBeliefWritten(knower: Knower): void;
}

/** The edges that each knower believes blocked. Every other edge is believed open. */
export class Beliefs {
  readonly listener: BeliefListener;
  readonly byKnower = new Map<Knower, Map<number, BelievedBlockage>>();
  readonly omniscient = new Set<Knower>();
  private readonly clock: Clock;
  private readonly truth: EdgeStates;
  /** Hears of each belief that is taken up or dropped, also where nobody else is told. */
  private readonly count: (edge: number, change: 1 | -1) => void;
  private firstExpiryMs = Infinity;

  constructor(clock: Clock, truth: EdgeStates, listener: BeliefListener, count: Beliefs["count"]) {
    this.count = count;
    this.clock = clock;
    this.truth = truth;
    this.listener = listener;
  }

  blockedFor(knower: Knower, alsoBlocked?: readonly number[]): ReadonlySet<number> {
    const believed = this.byKnower.get(knower);
    const known = this.omniscient.has(knower);
    if (!believed && !known && !alsoBlocked) return NO_EDGES;
    return new Set([...(believed?.keys() ?? []), ...(known ? this.truth.blocked() : []), ...(alsoBlocked ?? [])]);
  }

  believe(knower: Knower, edge: number, blockage: BelievedBlockage): void {
    const before = this.byKnower.get(knower)?.has(edge);
    if (!this.hold(knower, edge, blockage)) return;
    this.listener.onBeliefWritten(knower);
    if (!before && !this.knowsAnyway(knower, edge)) this.listener.onBeliefChanged(knower, edge, true);
  }

  /** Like `believe`, but nobody is told. False if a belief that lasts as long is held already. */
  hold(knower: Knower, edge: number, blockage: BelievedBlockage): boolean {
    const blockages = this.byKnower.get(knower) ?? new Map<number, BelievedBlockage>();
    if ((blockages.get(edge)?.expiresAtMs ?? -Infinity) >= blockage.expiresAtMs) return false;
    if (!blockages.has(edge)) this.count(edge, 1);
    this.byKnower.set(knower, blockages.set(edge, blockage));
    this.firstExpiryMs = Math.min(this.firstExpiryMs, blockage.expiresAtMs);
    return true;
  }

  clear(knower: Knower, edge: number): void {
    const blockages = this.byKnower.get(knower);
    if (!blockages?.delete(edge)) return;
    this.count(edge, -1);
    if (blockages.size === 0) this.byKnower.delete(knower);
    this.listener.onBeliefWritten(knower);
    if (!this.knowsAnyway(knower, edge)) this.listener.onBeliefChanged(knower, edge, false);
  }

  setOmniscient(knower: Knower, omniscient: boolean): void {
    const before = this.blockedFor(knower);
    if (omniscient) this.omniscient.add(knower);
    else this.omniscient.delete(knower);
    this.listener.onBeliefWritten(knower);
    for (const edge of this.truth.blocked()) if (before.has(edge) !== omniscient) this.announce(knower, edge);
    for (const edge of [...(this.byKnower.get(knower)?.keys() ?? [])]) {
      if (omniscient && !this.truth.isBlocked(edge)) this.clear(knower, edge);
    }
  }

  /** Tells the omniscient that an edge has changed. */
  reveal(edge: number): void {
    for (const knower of this.omniscient) {
      if (this.byKnower.get(knower)?.has(edge) && !this.truth.isBlocked(edge)) this.clear(knower, edge);
      else this.announce(knower, edge);
    }
  }

  forget(knower: Knower): void {
    for (const edge of this.byKnower.get(knower)?.keys() ?? NO_EDGES) this.count(edge, -1);
    this.byKnower.delete(knower);
    this.omniscient.delete(knower);
  }

  expire(): void {
    const now = this.clock.worldMs;
    if (now < this.firstExpiryMs) return;
    this.firstExpiryMs = Infinity;
    for (const [knower, blockages] of this.byKnower) {
      for (const [edge, { expiresAtMs }] of blockages) {
        if (expiresAtMs <= now) this.clear(knower, edge);
        else this.firstExpiryMs = Math.min(this.firstExpiryMs, expiresAtMs);
      }
    }
  }

  private announce(knower: Knower, edge: number): void {
    if (!this.byKnower.get(knower)?.has(edge))
      this.listener.onBeliefChanged(knower, edge, this.knowsAnyway(knower, edge));
  }

  private knowsAnyway(knower: Knower, edge: number): boolean {
    return this.omniscient.has(knower) && this.truth.isBlocked(edge);
  }
}
