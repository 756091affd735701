import { grown } from "../../base/columns.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import { postOf } from "../trails/trails.ts";
import { isClearOf } from "./aside.ts";
import { CLEARED, GivingWay } from "./giving-way.ts";
import type { QuickSearches } from "./quick-searches.ts";
import type { Solids } from "./solids.ts";
import type { StallWatch } from "./stall-watch.ts";
import { type Turn, Turns, type Wait } from "./turns.ts";
import { approachOf, flowPast, isInNarrows, type Way, wayOf } from "./ways.ts";

const REVIEW_INTERVAL_MS = 250;
/** A turn is over when none of its members has moved for so long, or nobody has waited for it. */
const JAMMED_MS = 4000;
const UNUSED_MS = 2000;
/** After a turn has jammed, its members give way first for so long. */
const DEFERENCE_MS = 10_000;
/** Metres of a way that tell whether two bodies are opposed. */
const COMPARED = 10;
/** Metres beyond touching: within which a member is heeded, and within which a way passes a place. */
const HEEDED = 3;
const PASSING = 1;
/** Metres from where it asked an idler aside, within which a member has not got on. */
const WEDGED_WITHIN = 0.2;
/** Metres from its throat within which bodies take part in a turn. */
const TURN_REACH = 6;
/** Cosines. */
const OPPOSED = -0.2;
const ALONG = 0.2;
/** Seconds of stalling after which one of two who joined a turn from opposite sides leaves it. */
const HEAD_ON = 2;
/** Seconds of coming no nearer its end after which a member that moves is only being jostled. */
const JOSTLED = 8;

/**
 * Settles who goes first where solids cannot simply dodge. One side gets a turn, which those behind may join. The others,
 * and idle bodies that are willing, step off its way, have those in their own way do so too, and wait until it has passed.
 * Nothing here is saved: a body that gives way has a trail that leads back, and a dispute that is not over comes up again.
 */
export class RightOfWay {
  private readonly sim: SimContext;
  private readonly solids: Solids;
  private readonly stalls: StallWatch;
  private readonly searches: QuickSearches;
  private readonly turns: Turns;
  private readonly giving: GivingWay;
  private defersUntil = new Float64Array(0);

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, stalls: StallWatch, searches: QuickSearches) {
    this.sim = sim;
    this.solids = solids;
    this.stalls = stalls;
    this.searches = searches;
    this.turns = new Turns(sim);
    this.giving = new GivingWay(sim, walker, solids, stalls, searches, this.turns);
  }

  precedenceOf(slot: number): number {
    return this.turns.precedenceOf(slot);
  }

  isGivingWay(slot: number): boolean {
    const precedence = this.precedenceOf(slot);
    return precedence === PRECEDENCE.waiting || precedence === PRECEDENCE.steppingAside;
  }

  /** Whether the point that a body heads for is the one at which it will wait. */
  stopsAtAim(slot: number, trail: Trail): boolean {
    const exit = this.turns.joinedBy(slot)?.exit;
    return exit ? exit.end === trail.points[trail.next] : this.turns.waitOf(slot)?.stop === trail.next;
  }

  /** The body now heads for another point. */
  aim(slot: number, trail: Trail): void {
    if (this.precedenceOf(slot) === PRECEDENCE.steppingAside && trail.next > (this.turns.waitOf(slot) as Wait).stop)
      this.turns.setPrecedence(slot, PRECEDENCE.waiting);
  }

  /** The body has been given another trail, or has none. */
  onTrailGone(slot: number): void {
    if (this.precedenceOf(slot) === PRECEDENCE.ordinary) return;
    if (this.turns.waitOf(slot) || !this.sim.population.table.trail[slot]) this.turns.leave(slot);
  }

  /** Whether each of two that walk has the other ahead, and they go opposite ways. */
  areOpposed(a: number, b: number): boolean {
    return this.flowOf(a, b) < OPPOSED || this.flowOf(b, a) < OPPOSED;
  }

  /** Has an idle body that is willing step aside. Returns whether it does. */
  askIdler(slot: number, idler: number): boolean {
    if (!this.solids.givesWay(idler, slot)) return false;
    const turn = this.turns.joinedBy(slot) ?? this.turns.open([slot]);
    turn.throat = this.sim.population.positionOf(slot);
    return this.giving.giveWay(idler, turn, slot, this.giving.lanesOf(slot, idler));
  }

  /** For an idler that is willing but finds no place aside. Returns whether the mover backs out to let it by. */
  backOut(slot: number, idler: number): boolean {
    return this.searches.areLeft && this.solids.givesWay(idler, slot) && this.giving.backOut(slot, idler);
  }

  /** For two that walk, where `other` holds `slot` up. Returns false if neither has any part in a turn. */
  meet(slot: number, other: number): boolean {
    if (this.precedenceOf(slot) === PRECEDENCE.ordinary && this.precedenceOf(other) === PRECEDENCE.ordinary)
      return false;
    const [own, theirs, wait] = [this.turns.joinedBy(slot), this.turns.joinedBy(other), this.turns.waitOf(other)];
    const { population } = this.sim;
    const turn = own ?? theirs ?? (wait as Wait).turn;
    // Those on tiles cannot push past each other, wherever they are.
    const mayPush = this.solids.walksFreely(slot) && this.solids.walksFreely(other);
    if (own && !mayPush) own.throat = population.positionOf(slot);
    if (mayPush && !this.isNear(slot, turn, TURN_REACH) && !isInNarrows(population, slot)) return true;
    if (wait && own) {
      if (this.precedenceOf(other) === PRECEDENCE.waiting)
        this.giving.giveWay(other, own, slot, this.giving.lanesOf(slot, other));
    } else if (wait) {
      this.queueAt(slot, other, wait);
    } else if (own !== theirs) {
      const [first, second, prior] =
        !theirs || (own && own.rank < theirs.rank) ? [slot, other, own] : [other, slot, theirs];
      if (this.areOpposed(slot, other))
        this.giving.giveWay(second, prior as Turn, first, this.giving.lanesOf(first, second));
      else this.turns.join(second, prior as Turn);
    } else if (own && this.stalls.stalledFor(slot) >= HEAD_ON && this.areOpposed(slot, other)) {
      this.giving.giveWay(slot, own, other, this.giving.lanesOf(other, slot));
    }
    return true;
  }

  /** Gives one of two a turn. The other is the one that has the shorter way aside. */
  dispute(a: number, b: number): void {
    if (!this.searches.areLeft) return;
    const { tick } = this.sim.clock;
    const [best] = [
      [a, b],
      [b, a],
    ]
      .flatMap(([first, second]) => {
        const lanes = this.giving.lanesOf(first, second);
        const aside = this.giving.asideFor(second, undefined, first, lanes);
        const defers = this.defersUntil[second] > tick;
        return aside ? [{ first, second, lanes, aside, cost: defers ? -1 / (1 + aside.cost) : aside.cost }] : [];
      })
      .sort((one, other) => one.cost - other.cost);
    if (best) this.giving.stepAside(best.second, this.turns.open([best.first]), best.first, best.lanes, best.aside);
  }

  /** For a body that is held up on its way aside: those in front must move too, or it must find another place. */
  clearAside(slot: number, blockers: readonly number[], again: boolean): void {
    const { population } = this.sim;
    const { turn, member, lanes, stop } = this.turns.waitOf(slot) as Wait;
    if (!turn.members.has(member)) return;
    const { points, next } = population.table.trail[slot] as Trail;
    const way = [population.positionOf(slot), ...points.slice(next, stop + 1)];
    let cleared = false;
    for (const other of blockers) {
      if (turn.members.has(other) || this.precedenceOf(other) === PRECEDENCE.steppingAside) continue;
      if (this.solids.isStanding(other) && !this.giving.isWilling(other, member, slot)) continue;
      if ((this.turns.joinedBy(other)?.rank ?? Infinity) < turn.rank) continue;
      // Those who walk freely are simply pushed.
      const own =
        this.solids.walksFreely(slot) && this.solids.walksFreely(other) ? [] : [this.giving.laneOf(way, slot, other)];
      cleared = this.giving.giveWay(other, turn, member, [...this.giving.lanesOf(member, other), ...own]) || cleared;
    }
    if (!cleared && again)
      this.giving.giveWay(slot, turn, member, [...this.giving.lanesOf(member, slot), ...lanes.slice(1)]);
  }

  /** For a waiting body that is being pushed against idle ones. */
  passOn(slot: number, idlers: readonly number[]): void {
    const { turn, member } = this.turns.waitOf(slot) as Wait;
    for (const idler of idlers) {
      if (turn.members.has(member) && this.giving.isWilling(idler, member, slot))
        this.giving.giveWay(idler, turn, member, this.giving.lanesOf(member, idler));
    }
  }

  step(): void {
    if (this.turns.all.size === 0) return;
    const { clock } = this.sim;
    const interval = clock.ticksIn(REVIEW_INTERVAL_MS);
    for (const turn of [...this.turns.all]) {
      if (turn.exit) this.handOver(turn, turn.exit);
      if ((clock.tick + turn.rank) % interval === 0) this.review(turn);
    }
  }

  /** Once the idler is out of its dead end, the mover has its turn, and the idlers wait until it is past their posts. */
  private handOver(turn: Turn, { idler, mover, end }: NonNullable<Turn["exit"]>): void {
    const { population } = this.sim;
    const trail = population.table.trail[idler];
    if (trail?.post && turn.members.has(idler) && trail.points.includes(end, trail.next)) return;
    turn.exit = undefined;
    if (!turn.waiters.has(mover)) return;
    this.giving.release(mover);
    const next = this.turns.open([mover]);
    for (const other of new Set([idler, ...turn.idlers])) {
      const post = postOf(population, other);
      if (post) this.giving.giveWay(other, next, mover, this.giving.lanesOf(mover, other), post);
    }
  }

  private review(turn: Turn): void {
    const { clock, population } = this.sim;
    for (const member of [...turn.members]) {
      if (population.speedOf(member) === 0) this.turns.leave(member);
      else if (isInNarrows(population, member)) this.announce(member, turn);
      else if (!this.isNear(member, turn, 2 * TURN_REACH)) this.turns.leave(member);
    }
    const ways = new Map<number, Way>();
    const released = [...turn.waiters].filter((waiter) => !this.goesOnWaiting(waiter, turn, ways));
    if (turn.waiters.size > 0) turn.usedAt = clock.tick;
    const jammed = clock.tick - turn.movedAt > clock.ticksIn(JAMMED_MS);
    for (const waiter of released) this.giving.release(waiter);
    for (const member of jammed ? turn.members : []) {
      if (member >= this.defersUntil.length) this.defersUntil = grown(this.defersUntil, member);
      this.defersUntil[member] = clock.after(DEFERENCE_MS);
    }
    if (jammed || clock.tick - turn.usedAt > clock.ticksIn(UNUSED_MS)) {
      for (const waiter of [...turn.waiters]) this.giving.release(waiter);
      for (const member of [...turn.members]) this.turns.leave(member);
      this.turns.all.delete(turn);
    } else if (clock.tick >= turn.admitsUntil) {
      const walking = released.filter((slot) => population.table.trail[slot]?.post === undefined);
      if (walking.length > 0) this.turns.open(walking);
    }
  }

  /** A member in a narrow place has those behind it join, and those who come against it wait before they meet. */
  private announce(member: number, turn: Turn): void {
    const { population } = this.sim;
    const here = population.positionOf(member);
    turn.throat = here;
    for (const other of this.solids.beside(member, here, here, HEEDED)) {
      if (this.precedenceOf(other) !== PRECEDENCE.ordinary || this.solids.isStanding(other)) continue;
      const flow = this.flowOf(other, member);
      if (flow > ALONG) this.turns.join(other, turn);
      else if (flow < OPPOSED) this.giving.giveWay(other, turn, member, this.giving.lanesOf(member, other));
    }
  }

  /** `ways` keeps those of the members, which every waiter may ask for. */
  private goesOnWaiting(slot: number, turn: Turn, ways: Map<number, Way>): boolean {
    const { population, clock } = this.sim;
    const wait = this.turns.waitOf(slot) as Wait;
    const here = population.positionOf(slot);
    const isComing = (member: number): boolean => {
      const way = ways.get(member) ?? wayOf(population, member, CLEARED);
      ways.set(member, way);
      const near = this.solids.touching(member, slot) + PASSING;
      return [here, wait.junction].some((place) => {
        const { along, gap } = approachOf(way, place);
        // One that is wedged against an idler abeam has it behind, and has not passed it.
        const isWedged = gap < WEDGED_WITHIN && turn.idlers.has(slot) && this.stalls.stalledFor(member) > 0;
        return isWedged || (along > 0 && gap < near);
      });
    };
    if (!turn.members.has(wait.member) || !isComing(wait.member)) {
      const coming = [...turn.members].filter(isComing);
      wait.member = population.byDistance(coming, here.x, here.y)[0] ?? NO_SLOT;
      if (wait.member === NO_SLOT) return this.letsOthersHome(slot, turn);
    }
    if (this.stalls.stalledFor(wait.member) < 1 && this.stalls.hopelessFor(wait.member) < JOSTLED)
      turn.movedAt = clock.tick;
    this.stalls.queueBehind(slot, wait.member);
    if (this.precedenceOf(slot) === PRECEDENCE.waiting) this.stalls.rest(slot);
    else if (this.solids.walksFreely(slot) && isClearOf(wait.lanes, here)) this.giving.stopShort(slot, wait);
    return true;
  }

  /** Idlers go back to the furthest posts first, or the first to return to a passage would shut the rest out. */
  private letsOthersHome(slot: number, turn: Turn): boolean {
    const { population, clock } = this.sim;
    const passesPost = (one: number, other: number): boolean => {
      const post = postOf(population, other);
      if (!post || !postOf(population, one)) return false;
      const { along, gap, span } = approachOf(wayOf(population, one, CLEARED), post);
      return along < span && gap < 0.9 * this.solids.touching(one, other);
    };
    const first = [...turn.idlers].find(
      (other) => other !== slot && passesPost(other, slot) && !passesPost(slot, other),
    );
    if (first === undefined) return false;
    if (!this.turns.waitOf(first) && this.stalls.stalledFor(first) < 1) turn.movedAt = clock.tick;
    if (this.precedenceOf(slot) === PRECEDENCE.waiting) this.stalls.rest(slot);
    return true;
  }

  /** For one that has no part in a turn, behind one that waits: it is on one side or the other. */
  private queueAt(slot: number, waiter: number, { turn, member, junction }: Wait): void {
    const { population } = this.sim;
    if (!turn.members.has(member)) return;
    const theirs = wayOf(population, member, CLEARED);
    const past = [
      junction,
      ...theirs.slice(1).filter((point) => approachOf(theirs, point).along > approachOf(theirs, junction).along),
    ];
    const flow = flowPast(wayOf(population, slot, CLEARED), past, this.solids.touching(slot, member) + PASSING);
    if (flow < OPPOSED || this.areOpposed(slot, member))
      this.giving.giveWay(slot, turn, member, this.giving.lanesOf(member, slot), junction);
    else if (!population.table.trail[waiter]?.post || this.solids.isLenient(waiter, slot)) this.turns.join(slot, turn);
  }

  private isNear(slot: number, { throat }: Turn, metres: number): boolean {
    const { population } = this.sim;
    return population.distanceTo(slot, throat.x, throat.y) < metres + 4 * population.kindOf(slot).mover.radius;
  }

  private flowOf(slot: number, past: number): number {
    const { population } = this.sim;
    const near = this.solids.touching(slot, past) + PASSING / 2;
    return flowPast(wayOf(population, slot, COMPARED), wayOf(population, past, COMPARED), near);
  }
}
