import { grown } from "../../base/columns.ts";
import { distance, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LEAPING, type Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import { originOf, postOf } from "../trails/trails.ts";
import { type Aside, type Clearway, findAside, isClearOf, wayBack } from "./aside.ts";
import type { QuickSearches } from "./quick-searches.ts";
import type { Solids } from "./solids.ts";
import type { StallWatch } from "./stall-watch.ts";
import { isInView, rejoined, wayByMiddle } from "./trail-recovery.ts";
import { approachOf, flowPast, isInNarrows, wayOf } from "./ways.ts";

const REVIEW_INTERVAL_MS = 250;
/** For so long others may join a turn. Then those who waited have theirs. */
const ADMISSION_MS = 20_000;
/** A turn is over when none of its members has moved for so long, or nobody has waited for it. */
const JAMMED_MS = 4000;
const UNUSED_MS = 2000;
/** After a turn has jammed, its members give way first for so long. */
const DEFERENCE_MS = 10_000;
/** Metres of a way that are kept clear, and that tell whether two bodies are opposed. */
const CLEARED = 48;
const COMPARED = 10;
/** Metres beyond touching: within which a member is heeded, and within which a way passes a place. */
const HEEDED = 3;
const PASSING = 1;
/** Metres from its throat within which bodies take part in a turn. */
const TURN_REACH = 6;
/** Cosines. */
const OPPOSED = -0.2;
const ALONG = 0.2;
/** Metres that a body goes further aside rather than through one other that must move for it. */
const JOSTLING_TOLL = 1.5;
/** Seconds of stalling after which a body on its way aside is not expected to move. */
const WEDGED = 0.7;
/** Seconds of stalling after which one of two who joined a turn from opposite sides leaves it. */
const HEAD_ON = 2;
/** Seconds of coming no nearer its end after which a member that moves is only being jostled. */
const JOSTLED = 8;

/** The right of those who go one way to pass first. Of two turns, that of lower rank goes first. */
interface Turn {
  readonly rank: number;
  readonly admitsUntil: number;
  readonly members: Set<number>;
  readonly waiters: Set<number>;
  /** The idle bodies that have left their posts for it. */
  readonly idlers: Set<number>;
  /** Where a member last had to be let by. A turn reaches only so far from there, or it would spread through a mob. */
  throat: Position;
  /** Ticks. */
  movedAt: number;
  usedAt: number;
}

/** What a body that gives way is doing. Its trail leads aside as far as the point of index `stop`, and then back. */
interface Wait {
  readonly turn: Turn;
  readonly stop: number;
  /** Where its way met the turn's. It waits while any member has that or the body itself ahead. */
  readonly junction: Position;
  readonly lanes: readonly Clearway[];
  /** The member that it was last found to wait for. */
  member: number;
}

/**
 * Settles who goes first where solids cannot simply dodge. One side gets a turn, which those behind may join. The others,
 * and idle bodies that are willing, step off its way, have those in their own way do so too, and wait until it has passed.
 * Nothing here is saved: a body that gives way has a trail that leads back, and a dispute that is not over comes up again.
 */
export class RightOfWay {
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly stalls: StallWatch;
  private readonly searches: QuickSearches;
  private readonly turns = new Set<Turn>();
  private readonly memberships = new Map<number, Turn>();
  private readonly waits = new Map<number, Wait>();
  private precedences = new Uint8Array(0);
  private defersUntil = new Float64Array(0);
  private lastRank = 0;

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, stalls: StallWatch, searches: QuickSearches) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.stalls = stalls;
    this.searches = searches;
  }

  precedenceOf(slot: number): number {
    return slot < this.precedences.length ? this.precedences[slot] : PRECEDENCE.ordinary;
  }

  isGivingWay(slot: number): boolean {
    const precedence = this.precedenceOf(slot);
    return precedence === PRECEDENCE.waiting || precedence === PRECEDENCE.steppingAside;
  }

  /** Whether the point that a body heads for is the one at which it will wait. */
  stopsAtAim(slot: number, trail: Trail): boolean {
    return this.waits.get(slot)?.stop === trail.next;
  }

  /** The body now heads for another point. */
  aim(slot: number, trail: Trail): void {
    if (this.precedenceOf(slot) === PRECEDENCE.steppingAside && trail.next > (this.waits.get(slot) as Wait).stop)
      this.setPrecedence(slot, PRECEDENCE.waiting);
  }

  /** The body has been given another trail, or has none. */
  onTrailGone(slot: number): void {
    if (this.precedenceOf(slot) === PRECEDENCE.ordinary) return;
    if (this.waits.has(slot) || !this.sim.population.table.trail[slot]) this.leave(slot);
  }

  /** Whether each of two that walk has the other ahead, and they go opposite ways. */
  areOpposed(a: number, b: number): boolean {
    return this.flowOf(a, b) < OPPOSED || this.flowOf(b, a) < OPPOSED;
  }

  /** Has an idle body that is willing step aside. Returns whether it does. */
  askIdler(slot: number, idler: number): boolean {
    if (!this.solids.givesWay(idler, slot)) return false;
    const turn = this.memberships.get(slot) ?? this.open([slot]);
    turn.throat = this.sim.population.positionOf(slot);
    return this.giveWay(idler, turn, slot, this.lanesOf(slot, idler));
  }

  /** For two that walk, where `other` holds `slot` up. Returns false if neither has any part in a turn. */
  meet(slot: number, other: number): boolean {
    if (this.precedenceOf(slot) === PRECEDENCE.ordinary && this.precedenceOf(other) === PRECEDENCE.ordinary)
      return false;
    const [own, theirs, wait] = [this.memberships.get(slot), this.memberships.get(other), this.waits.get(other)];
    const { population } = this.sim;
    const turn = own ?? theirs ?? (wait as Wait).turn;
    // Those on tiles cannot push past each other, wherever they are.
    const mayPush = this.solids.walksFreely(slot) && this.solids.walksFreely(other);
    if (own && !mayPush) own.throat = population.positionOf(slot);
    if (mayPush && !this.isNear(slot, turn, TURN_REACH) && !isInNarrows(population, slot)) return true;
    if (wait && own) {
      if (this.precedenceOf(other) === PRECEDENCE.waiting) this.giveWay(other, own, slot, this.lanesOf(slot, other));
    } else if (wait) {
      this.queueAt(slot, other, wait);
    } else if (own !== theirs) {
      const [first, second, prior] =
        !theirs || (own && own.rank < theirs.rank) ? [slot, other, own] : [other, slot, theirs];
      if (this.areOpposed(slot, other)) this.giveWay(second, prior as Turn, first, this.lanesOf(first, second));
      else this.join(second, prior as Turn);
    } else if (own && this.stalls.stalledFor(slot) >= HEAD_ON && this.areOpposed(slot, other)) {
      this.giveWay(slot, own, other, this.lanesOf(other, slot));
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
        const lanes = this.lanesOf(first, second);
        const aside = this.asideFor(second, undefined, first, lanes);
        const defers = this.defersUntil[second] > tick;
        return aside ? [{ first, second, lanes, aside, cost: defers ? -1 / (1 + aside.cost) : aside.cost }] : [];
      })
      .sort((one, other) => one.cost - other.cost);
    if (best) this.stepAside(best.second, this.open([best.first]), best.first, best.lanes, best.aside);
  }

  /** For a body that is held up on its way aside: those in front must move too, or it must find another place. */
  clearAside(slot: number, blockers: readonly number[], again: boolean): void {
    const { population } = this.sim;
    const { turn, member, lanes, stop } = this.waits.get(slot) as Wait;
    if (!turn.members.has(member)) return;
    const { points, next } = population.table.trail[slot] as Trail;
    const way = [population.positionOf(slot), ...points.slice(next, stop + 1)];
    let cleared = false;
    for (const other of blockers) {
      if (turn.members.has(other) || this.precedenceOf(other) === PRECEDENCE.steppingAside) continue;
      if (this.solids.isStanding(other) && !this.isWilling(other, member, slot)) continue;
      if ((this.memberships.get(other)?.rank ?? Infinity) < turn.rank) continue;
      // Those who walk freely are simply pushed.
      const own =
        this.solids.walksFreely(slot) && this.solids.walksFreely(other) ? [] : [this.laneOf(way, slot, other)];
      cleared = this.giveWay(other, turn, member, [...this.lanesOf(member, other), ...own]) || cleared;
    }
    if (!cleared && again) this.giveWay(slot, turn, member, [...this.lanesOf(member, slot), ...lanes.slice(1)]);
  }

  /** For a waiting body that is being pushed against idle ones. */
  passOn(slot: number, idlers: readonly number[]): void {
    const { turn, member } = this.waits.get(slot) as Wait;
    for (const idler of idlers) {
      if (turn.members.has(member) && this.isWilling(idler, member, slot))
        this.giveWay(idler, turn, member, this.lanesOf(member, idler));
    }
  }

  step(): void {
    if (this.turns.size === 0) return;
    const { clock } = this.sim;
    const interval = clock.ticksIn(REVIEW_INTERVAL_MS);
    for (const turn of [...this.turns]) if ((clock.tick + turn.rank) % interval === 0) this.review(turn);
  }

  private review(turn: Turn): void {
    const { clock, population } = this.sim;
    for (const member of [...turn.members]) {
      if (population.speedOf(member) === 0) this.leave(member);
      else if (isInNarrows(population, member)) this.announce(member, turn);
      else if (!this.isNear(member, turn, 2 * TURN_REACH)) this.leave(member);
    }
    const released = [...turn.waiters].filter((waiter) => !this.goesOnWaiting(waiter, turn));
    if (turn.waiters.size > 0) turn.usedAt = clock.tick;
    const jammed = clock.tick - turn.movedAt > clock.ticksIn(JAMMED_MS);
    for (const waiter of released) this.release(waiter);
    if (jammed) for (const member of turn.members) this.defersUntil[member] = clock.after(DEFERENCE_MS);
    if (jammed || clock.tick - turn.usedAt > clock.ticksIn(UNUSED_MS)) {
      for (const waiter of [...turn.waiters]) this.release(waiter);
      for (const member of [...turn.members]) this.leave(member);
      this.turns.delete(turn);
    } else if (clock.tick >= turn.admitsUntil) {
      const walking = released.filter((slot) => population.table.trail[slot]?.post === undefined);
      if (walking.length > 0) this.open(walking);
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
      if (flow > ALONG) this.join(other, turn);
      else if (flow < OPPOSED) this.giveWay(other, turn, member, this.lanesOf(member, other));
    }
  }

  private goesOnWaiting(slot: number, turn: Turn): boolean {
    const { population, clock } = this.sim;
    const wait = this.waits.get(slot) as Wait;
    const here = population.positionOf(slot);
    const isComing = (member: number): boolean => {
      const way = wayOf(population, member, CLEARED);
      const near = this.solids.touching(member, slot) + PASSING;
      return [here, wait.junction].some((place) => {
        const { along, gap } = approachOf(way, place);
        return along > 0 && gap < near;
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
    else if (this.solids.walksFreely(slot) && isClearOf(wait.lanes, here)) this.stopShort(slot, wait);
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
    if (!this.waits.has(first) && this.stalls.stalledFor(first) < 1) turn.movedAt = clock.tick;
    if (this.precedenceOf(slot) === PRECEDENCE.waiting) this.stalls.rest(slot);
    return true;
  }

  /** A jostled body may never reach the very place that it chose, and need not. */
  private stopShort(slot: number, { stop }: Wait): void {
    const trail = this.sim.population.table.trail[slot] as Trail;
    if (trail.next !== stop) return;
    trail.next++;
    this.walker.aim(slot, trail);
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
      this.giveWay(slot, turn, member, this.lanesOf(member, slot), junction);
    else if (!population.table.trail[waiter]?.post || this.solids.isLenient(waiter, slot)) this.join(slot, turn);
  }

  private giveWay(slot: number, turn: Turn, member: number, lanes: readonly Clearway[], junction?: Position): boolean {
    if (!this.searches.areLeft) return false;
    const aside = this.asideFor(slot, turn, member, lanes);
    return aside !== undefined && this.stepAside(slot, turn, member, lanes, aside, junction);
  }

  private asideFor(
    slot: number,
    turn: Turn | undefined,
    member: number,
    lanes: readonly Clearway[],
  ): Aside | undefined {
    const { population } = this.sim;
    const { solids } = this;
    if (population.table.has(slot, LEAPING) || population.speedOf(slot) === 0) return undefined;
    const [kind, from] = [population.kindOf(slot), originOf(population, slot)];
    const isFixed = (other: number): boolean =>
      other === member ||
      turn?.members.has(other) === true ||
      (solids.isStanding(other) && !this.isWilling(other, member, slot)) ||
      (this.precedenceOf(other) === PRECEDENCE.steppingAside && this.stalls.stalledFor(other) >= WEDGED);
    const search = (ofTiled: number, ofFree: number): Aside | undefined => {
      const tollOf = (other: number): number =>
        isFixed(other) ? Infinity : solids.walksFreely(other) ? ofFree : ofTiled;
      return findAside(this.searches, slot, kind, from, lanes, solids.obstaclesFor(slot, tollOf));
    };
    // One that walks freely can push only its like, so it asks those on tiles to move as a last resort.
    if (solids.walksFreely(slot)) return search(Infinity, 0) ?? (solids.hasTiled ? search(0, 0) : undefined);
    return search(JOSTLING_TOLL, JOSTLING_TOLL);
  }

  private stepAside(
    slot: number,
    turn: Turn,
    member: number,
    lanes: readonly Clearway[],
    { route }: Aside,
    junction?: Position,
  ): boolean {
    const { population } = this.sim;
    const { table } = population;
    const kind = population.kindOf(slot);
    const here = { ...population.positionOf(slot), layer: table.layer[slot] };
    const trail = table.trail[slot];
    const before = this.waits.get(slot);
    const rest = this.restOf(slot, route[0], before && trail && trail.next <= before.stop ? before.stop : undefined);
    if (!rest) return false;
    const out = distance(here, route[0]) > 0 ? [here, ...route] : route;
    const version = trail?.version ?? kind.agent.walk.version;
    const aside = trail ?? {
      continues: false,
      post: { yaw: table.yaw[slot], remove: (table.trail[member]?.post?.remove ?? -1) + 1 },
    };
    this.walker.divert(slot, { ...aside, points: [...out, ...wayBack(kind, route, rest)], next: 1, version });
    this.leave(slot);
    const met = junction ?? (before?.turn === turn ? before.junction : population.positionOf(member));
    this.waits.set(slot, { turn, member, lanes, stop: out.length - 1, junction: met });
    turn.waiters.add(slot);
    if (aside.post) turn.idlers.add(slot);
    this.setPrecedence(slot, out.length > 1 ? PRECEDENCE.steppingAside : PRECEDENCE.waiting);
    return true;
  }

  /** The points that can be walked from `from` to the end of a body's trail. `stop` is where it was going aside to. */
  private restOf(slot: number, from: RoutePoint, stop: number | undefined): readonly RoutePoint[] | undefined {
    const { population } = this.sim;
    const kind = population.kindOf(slot);
    const trail = population.table.trail[slot];
    if (!trail) return [];
    const { points } = trail;
    // The way back passes the point that it came from, and the rest of the way out need not be walked.
    const back = stop === undefined ? -1 : points.indexOf(points[trail.next - 1], stop + 1);
    if (back >= 0 && !this.solids.walksFreely(slot)) return points.slice(back);
    const to = points[trail.next];
    if (!this.solids.walksFreely(slot) || isInView(kind, from, to, kind.agent.margin, Infinity))
      return points.slice(trail.next);
    if (to.via) return undefined;
    return rejoined(kind, from, trail)?.points.slice(1) ?? wayByMiddle(kind, from, trail);
  }

  private release(slot: number): void {
    const { population } = this.sim;
    const { stop } = this.waits.get(slot) as Wait;
    const trail = population.table.trail[slot] as Trail;
    this.leave(slot);
    if (trail.next > stop) return;
    const from = originOf(population, slot);
    const rest = this.restOf(slot, from, stop);
    const here = { ...population.positionOf(slot), layer: population.table.layer[slot] };
    if (rest) this.walker.divert(slot, { ...trail, points: [here, from, ...rest], next: 1 });
  }

  private isNear(slot: number, { throat }: Turn, metres: number): boolean {
    const { population } = this.sim;
    return population.distanceTo(slot, throat.x, throat.y) < metres + 4 * population.kindOf(slot).mover.radius;
  }

  private isWilling(idler: number, member: number, asker: number): boolean {
    return this.solids.givesWay(idler, member) || this.solids.givesWay(idler, asker);
  }

  private flowOf(slot: number, past: number): number {
    const { population } = this.sim;
    const near = this.solids.touching(slot, past) + PASSING / 2;
    return flowPast(wayOf(population, slot, COMPARED), wayOf(population, past, COMPARED), near);
  }

  private lanesOf(member: number, other: number): Clearway[] {
    return [this.laneOf(wayOf(this.sim.population, member, CLEARED), member, other)];
  }

  private laneOf(way: readonly Position[], slot: number, other: number): Clearway {
    return { way, berth: this.solids.berth(slot, other) };
  }

  private open(members: readonly number[]): Turn {
    const { clock } = this.sim;
    const turn: Turn = {
      rank: ++this.lastRank,
      admitsUntil: clock.after(ADMISSION_MS),
      members: new Set(),
      waiters: new Set(),
      idlers: new Set(),
      throat: this.sim.population.positionOf(members[0]),
      movedAt: clock.tick,
      usedAt: clock.tick,
    };
    this.turns.add(turn);
    for (const slot of members) this.join(slot, turn);
    return turn;
  }

  private join(slot: number, turn: Turn): void {
    if (this.sim.clock.tick >= turn.admitsUntil) return;
    this.leave(slot);
    turn.members.add(slot);
    this.memberships.set(slot, turn);
    this.setPrecedence(slot, PRECEDENCE.first);
  }

  private leave(slot: number): void {
    this.memberships.get(slot)?.members.delete(slot);
    this.waits.get(slot)?.turn.waiters.delete(slot);
    this.memberships.delete(slot);
    this.waits.delete(slot);
    this.setPrecedence(slot, PRECEDENCE.ordinary);
  }

  private setPrecedence(slot: number, precedence: number): void {
    if (slot >= this.precedences.length) {
      this.precedences = grown(this.precedences, slot, PRECEDENCE.ordinary);
      this.defersUntil = grown(this.defersUntil, slot);
    }
    this.precedences[slot] = precedence;
  }
}
