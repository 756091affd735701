import { grown } from "../../base/columns.ts";
import type { Position } from "../../base/point.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { SimContext } from "../sim-context.ts";
import type { Clearway } from "./aside.ts";

/** For so long others may join a turn. Then those who waited have theirs. */
const ADMISSION_MS = 20_000;

/** The right of those who go one way to pass first. Of two turns, that of lower rank goes first. */
export interface Turn {
  readonly rank: number;
  readonly admitsUntil: number;
  readonly members: Set<number>;
  readonly waiters: Set<number>;
  /** The idle bodies that have left their posts for it. */
  readonly idlers: Set<number>;
  /** Where a member last had to be let by. A turn reaches only so far from there, or it would spread through a mob. */
  throat: Position;
  /** Set while an idler comes out of a dead end as far as `end`, for a mover that has backed out and goes next. */
  exit?: { readonly idler: number; readonly mover: number; readonly end: RoutePoint };
  /** Ticks. */
  movedAt: number;
  usedAt: number;
}

/** What a body that gives way is doing. Its trail leads aside as far as the point of index `stop`, and then back. */
export interface Wait {
  readonly turn: Turn;
  readonly stop: number;
  /** Where its way met the turn's. It waits while any member has that or the body itself ahead. */
  readonly junction: Position;
  readonly lanes: readonly Clearway[];
  /** The member that it was last found to wait for. */
  member: number;
}

/** The turns that are open, and the part that each solid has in them: a member of one, a waiter for one, or neither. */
export class Turns {
  readonly all = new Set<Turn>();
  private readonly sim: SimContext;
  private readonly memberships = new Map<number, Turn>();
  private readonly waits = new Map<number, Wait>();
  private precedences = new Uint8Array(0);
  private lastRank = 0;

  constructor(sim: SimContext) {
    this.sim = sim;
  }

  precedenceOf(slot: number): number {
    return slot < this.precedences.length ? this.precedences[slot] : PRECEDENCE.ordinary;
  }

  joinedBy(slot: number): Turn | undefined {
    return this.memberships.get(slot);
  }

  waitOf(slot: number): Wait | undefined {
    return this.waits.get(slot);
  }

  open(members: readonly number[], at = members[0]): Turn {
    const { clock } = this.sim;
    const turn: Turn = {
      rank: ++this.lastRank,
      admitsUntil: clock.after(ADMISSION_MS),
      members: new Set(),
      waiters: new Set(),
      idlers: new Set(),
      throat: this.sim.population.positionOf(at),
      movedAt: clock.tick,
      usedAt: clock.tick,
    };
    this.all.add(turn);
    for (const slot of members) this.join(slot, turn);
    return turn;
  }

  join(slot: number, turn: Turn): void {
    if (this.sim.clock.tick >= turn.admitsUntil) return;
    this.leave(slot);
    turn.members.add(slot);
    this.memberships.set(slot, turn);
    this.setPrecedence(slot, PRECEDENCE.first);
  }

  wait(slot: number, wait: Wait): void {
    this.leave(slot);
    this.waits.set(slot, wait);
    wait.turn.waiters.add(slot);
    this.setPrecedence(slot, wait.stop > 0 ? PRECEDENCE.steppingAside : PRECEDENCE.waiting);
  }

  leave(slot: number): void {
    this.memberships.get(slot)?.members.delete(slot);
    this.waits.get(slot)?.turn.waiters.delete(slot);
    this.memberships.delete(slot);
    this.waits.delete(slot);
    this.setPrecedence(slot, PRECEDENCE.ordinary);
  }

  setPrecedence(slot: number, precedence: number): void {
    if (slot >= this.precedences.length) this.precedences = grown(this.precedences, slot, PRECEDENCE.ordinary);
    this.precedences[slot] = precedence;
  }
}
