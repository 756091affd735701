import { setDense } from "../../base/columns.ts";
import { distance, type Point } from "../../base/point.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import type { Obstacles } from "../../nav/local/obstacles.ts";
import type { Sweep } from "../../terrain/walk/sweep.ts";
import { LEAPING, type Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { SlicedSearches, TrailWalker } from "../trails/trail-walker.ts";
import { lengthAhead, originOf } from "../trails/trails.ts";
import type { Solids } from "./solids.ts";
import { isInView, joinRoute, rejoined } from "./trail-recovery.ts";
import { approachOf, marksAhead, type TrailMark, type Way, wayOf } from "./ways.ts";

/** Metres of a trail that are looked at for what bars it. */
const LOOKAHEAD = 48;
/** In the nodes of a budget: for a first try, for one that reaches a door about 100 m along a wall, and to fill a small room. */
const MOST_WORK = { short: 8000, long: 200_000, enclosure: 2000 };
/** After a search that found a way, and one that found none. The second doubles twice. */
const NEXT_TRY_MS = 500;
const FIRST_BACK_OFF_MS = 2000;
/** A body that takes tile steps stands for at most so long, so that its way round still starts where it is. */
const STANDSTILL_MS = 1000;
/** Metres beyond touching, from where a trail is barred, within which a body that leaves may open the way. */
const SENTRY_REACH = 2;
/** A body with fewer places to go than this plans as if others were this much smaller. */
const POCKET = 48;
const SQUEEZE = 0.97;
/** Makes a search much smaller, and its way at most this much longer. */
const GREED = 1.2;

/** A solid, and where it stood. */
interface Sentry extends Point {
  readonly slot: number;
  readonly id: number;
}

interface Barrier {
  /** Those who stand where the trail is first barred. */
  readonly sentries: readonly Sentry[];
  /** The tick of the first search that failed. */
  readonly since: number;
}

interface Attempt {
  /** Set while a search is waiting or under way. */
  cancel: (() => void) | undefined;
  strict: boolean;
  failures: number;
  /** Set after a search that found no way, and whether the body has come up to it and stands. */
  barrier: Barrier | undefined;
  waits: boolean;
  /** Those that its last way round was for. While they stand it checks each new trail, or a chaser would turn back. */
  avoided: readonly Sentry[];
  /** Metres of its last way round. A new trail may lead back to the same barrier from that far. */
  extent: number;
  /** Ticks. */
  askedAt: number;
  notBefore: number;
  /** The body is on its way round while more metres than this are left of its trail. */
  endsAt: number;
}

function newAttempt(endsAt: number): Attempt {
  return {
    cancel: undefined,
    strict: false,
    failures: 0,
    barrier: undefined,
    waits: false,
    avoided: [],
    extent: 0,
    askedAt: -Infinity,
    notBefore: 0,
    endsAt,
  };
}

/** Finds solids a way round the solids that stand on their trails, however far aside, out of the creatures' budget. */
export class Detours {
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly searches: SlicedSearches;
  private readonly attempts: (Attempt | undefined)[] = [];

  constructor(sim: SimContext, walker: TrailWalker, solids: Solids, searches: SlicedSearches) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.searches = searches;
  }

  /** Whether the body has found that there is no way round, and those who barred it still stand there. */
  isShutOut(slot: number): boolean {
    const attempt = this.attempts[slot];
    if (!attempt?.barrier) return false;
    const { sentries } = attempt.barrier;
    // Until it has come up to them, or to those who wait for them, it is held up by something else.
    const isNear = (sentry: Sentry): boolean =>
      this.sim.population.distanceTo(slot, sentry.x, sentry.y) < this.solids.touching(slot, sentry.slot) + SENTRY_REACH;
    if (sentries.every((sentry) => this.stands(sentry))) return attempt.waits || sentries.some(isNear);
    Object.assign(attempt, { barrier: undefined, waits: false, failures: 0, notBefore: 0 });
    return false;
  }

  /** Those who stand where a body that is shut out found its way barred. */
  sentriesOf(slot: number): number[] {
    const barrier = this.isShutOut(slot) ? this.attempts[slot]?.barrier : undefined;
    return barrier?.sentries.map((sentry) => sentry.slot) ?? [];
  }

  /** Has a body that is shut out stand and try again now and then. Returns the seconds for which it has been so. */
  wait(slot: number): number {
    const attempt = this.attempts[slot] as Attempt;
    const { tick, tickRate } = this.sim.clock;
    attempt.waits = true;
    this.request(slot, attempt.strict);
    return (tick - (attempt.barrier as Barrier).since) / tickRate;
  }

  isWaiting(slot: number): boolean {
    return this.attempts[slot]?.waits === true;
  }

  /** One that queues behind a body that is shut out, to pass the same sentries, is shut out without a search of its own. */
  shareBarrier(slot: number, other: number): void {
    const { population } = this.sim;
    const theirs = this.attempts[other] as Attempt;
    const [own, like] = [population.kindOf(slot), population.kindOf(other)];
    if (own.agent.walk !== like.agent.walk || own.mover.radius < like.mover.radius) return;
    const way = wayOf(population, slot, LOOKAHEAD);
    if (!theirs.barrier?.sentries.some((sentry) => this.bars(sentry, slot, way))) return;
    this.forget(slot);
    setDense(this.attempts, slot, { ...theirs, cancel: undefined, waits: true });
  }

  /** Whether the body has gone round solids that still stand there, so that a new trail may lead back to them. */
  isWary(slot: number): boolean {
    const attempt = this.attempts[slot];
    return attempt?.avoided.some((sentry) => this.stands(sentry)) ?? false;
  }

  /** Has a body go round those that `other` goes round, if they are on its way too. */
  follow(slot: number, other: number): void {
    const way = wayOf(this.sim.population, slot, LOOKAHEAD);
    if (this.attempts[other]?.avoided.some((sentry) => this.bars(sentry, slot, way))) this.request(slot, false);
  }

  /** Whether a body with so many metres left is on a way round, which leads close by those that stand. */
  isThreading(slot: number, left: number): boolean {
    return left > (this.attempts[slot]?.endsAt ?? Infinity);
  }

  holdsStill(slot: number): boolean {
    const attempt = this.attempts[slot];
    const { clock } = this.sim;
    return attempt?.cancel !== undefined && clock.tick < attempt.askedAt + clock.ticksIn(STANDSTILL_MS);
  }

  /** With `strict` it goes round even those that would step aside. */
  request(slot: number, strict: boolean): void {
    const { tick } = this.sim.clock;
    const attempt = this.attempts[slot] ?? newAttempt(Infinity);
    if (attempt.cancel || tick < attempt.notBefore || !this.searches.areOn()) return;
    setDense(this.attempts, slot, attempt);
    attempt.askedAt = tick;
    attempt.strict = strict;
    this.submit(slot, attempt, strict);
  }

  isTakingPlace(slot: number): boolean {
    return (this.attempts[slot]?.endsAt ?? 0) < 0;
  }

  /** For a trail to one of many places by a target, which its order planned round those that stand. */
  takePlace(slot: number): void {
    this.forget(slot);
    setDense(this.attempts, slot, newAttempt(-1));
  }

  /** The order has given the body a trail. */
  onNewTrail(slot: number): void {
    // Reading past the end of the list would slow every look at it, and those are in the hottest loop.
    if (slot >= this.attempts.length) setDense(this.attempts, slot, undefined);
    const attempt = this.attempts[slot];
    if (!attempt) return;
    const wary = attempt.cancel !== undefined || this.isWary(slot);
    attempt.cancel?.();
    attempt.cancel = undefined;
    attempt.endsAt = Infinity;
    attempt.waits = false;
    attempt.barrier = undefined;
    if (wary) this.submit(slot, attempt, false);
    else if (this.sim.clock.tick >= attempt.notBefore) this.attempts[slot] = undefined;
  }

  forget(slot: number): void {
    if (!this.attempts[slot]) return;
    this.attempts[slot]?.cancel?.();
    this.attempts[slot] = undefined;
  }

  private stands({ slot, id, x, y }: Sentry): boolean {
    const { table } = this.sim.population;
    const isThere = table.id[slot] === id && table.x[slot] === x && table.y[slot] === y;
    return isThere && this.solids.isObstacle(slot) && this.solids.isStanding(slot);
  }

  private bars(sentry: Sentry, slot: number, way: Way): boolean {
    const { solids } = this;
    if (!this.stands(sentry) || solids.givesWay(sentry.slot, slot)) return false;
    return approachOf(way, this.sim.population.positionOf(sentry.slot)).gap < solids.touching(slot, sentry.slot);
  }

  private submit(slot: number, attempt: Attempt, strict: boolean, long = false): void {
    attempt.cancel = this.searches.submit(slot, (budget) => this.search(slot, attempt, strict, long, budget), long);
  }

  private *search(slot: number, attempt: Attempt, strict: boolean, long: boolean, budget: Budget): Sliced<() => void> {
    const { population, clock } = this.sim;
    const { solids } = this;
    const kind = population.kindOf(slot);
    const { version } = kind.agent.walk;
    const from = originOf(population, slot);
    const given = population.table.trail[slot];
    const trail = given && this.joined(slot, from, given);
    const isBarrier = (other: number): boolean => solids.isStanding(other) && (strict || !solids.givesWay(other, slot));
    const gather = (): Obstacles => solids.obstaclesFor(slot, (other) => (isBarrier(other) ? Infinity : 0));
    const marks = trail ? marksAhead(kind, from, trail, LOOKAHEAD + attempt.extent) : [];
    const obstacles = gather();
    const covered = marks.map((mark, i) => obstacles.cover(mark) || obstacles.bar(marks[i - 1] ?? from, mark));
    const barredAt = marks[covered.indexOf(true)];
    // A crowd that stands on the trail's end is not in the way, but where the trail leads.
    const first =
      trail &&
      barredAt &&
      !solids.crowdsOut(slot, barredAt, { ...trail, next: Math.min(barredAt.next, trail.points.length - 1) })
        ? barredAt
        : undefined;
    const sentries = (first ? solids.beside(slot, first, first, SENTRY_REACH) : []).filter(isBarrier).map((other) => {
      const { id, x, y } = population.table;
      return { slot: other, id: id[other], x: x[other], y: y[other] };
    });
    yield* budget.pay(8 + marks.length + obstacles.work);
    const goal = first && rejoiningMark(marks, covered);
    const route =
      goal && (yield* wayRound(kind.sweep, from, goal, gather, long ? MOST_WORK.long : MOST_WORK.short, budget));
    if (route === "unfinished" && !long) return () => this.submit(slot, attempt, strict, true);
    return () => {
      // The way may be free only beyond what is known of it so far.
      const isTooShort =
        first !== undefined &&
        !Array.isArray(route) &&
        trail?.continues === true &&
        lengthAhead(from, trail) < LOOKAHEAD;
      const isBarred = first !== undefined && !isTooShort;
      if (isTooShort && population.table.trail[slot] === given) this.walker.askForMore(slot);
      attempt.cancel = undefined;
      if (Array.isArray(route)) attempt.avoided = sentries;
      attempt.failures = isBarred && !Array.isArray(route) ? attempt.failures + 1 : 0;
      const since = attempt.barrier?.since ?? clock.tick;
      attempt.barrier = attempt.failures > 0 && sentries.length > 0 ? { sentries, since } : undefined;
      attempt.waits &&= attempt.barrier !== undefined;
      const waitMs = attempt.failures > 0 ? FIRST_BACK_OFF_MS << Math.min(attempt.failures - 1, 2) : NEXT_TRY_MS;
      attempt.notBefore = clock.after(waitMs);
      if (!trail || !goal || !Array.isArray(route) || population.table.trail[slot] !== given) return;
      const points = this.fromHere(slot, route);
      if (!points || points.length < 2) return;
      const round = { ...trail, points: [...points, ...trail.points.slice(goal.next)], next: 1 };
      attempt.endsAt = lengthAhead(goal, { ...trail, next: goal.next });
      attempt.extent = lengthAhead(points[0], { ...round, points }) / 2;
      this.walker.divert(slot, { ...round, version: Math.min(version, trail.version) });
    };
  }

  /** The trail as it can be walked from where a body is, which may have strayed. */
  private joined(slot: number, from: RoutePoint, trail: Trail): Trail | undefined {
    const { population } = this.sim;
    const kind = population.kindOf(slot);
    const to = trail.points[trail.next];
    if (population.table.has(slot, LEAPING)) return undefined;
    if (to.via || !this.solids.walksFreely(slot) || isInView(kind, from, to, 0, LOOKAHEAD)) return trail;
    return rejoined(kind, from, trail);
  }

  /** The route for a body that may have moved while it was searched for. */
  private fromHere(slot: number, route: RoutePoint[]): RoutePoint[] | undefined {
    const { population } = this.sim;
    if (population.table.has(slot, LEAPING)) return undefined;
    const joined = joinRoute(population.kindOf(slot), originOf(population, slot), route);
    const here = { ...population.positionOf(slot), layer: population.table.layer[slot] };
    return joined && distance(here, joined[0]) > 0 ? [here, ...joined] : joined;
  }
}

function* wayRound(
  sweep: Sweep,
  from: RoutePoint,
  goal: RoutePoint,
  gather: () => Obstacles,
  maxWork: number,
  budget: Budget,
): Sliced<RoutePoint[] | "none" | "unfinished"> {
  const towards = (start: RoutePoint, end: RoutePoint, obstacles = gather()): LocalSearch =>
    new LocalSearch(sweep, {
      from: start,
      obstacles,
      marks: [end],
      estimate: (at) => GREED * distance(at, end),
      isGoal: (at) => at.x === end.x && at.y === end.y && at.layer === end.layer,
    });
  let search = yield* towards(from, goal).runInSlices(budget, MOST_WORK.enclosure);
  // A body that has squeezed in between others must squeeze out again.
  if (search.status === "exhausted" && search.tried < POCKET)
    search = yield* towards(from, goal, gather().shrunk(SQUEEZE)).runInSlices(budget, MOST_WORK.enclosure);
  if (search.status === "searching") {
    // A goal that bodies close in shows at once from its own side, and only after a whole search from this.
    const back = yield* towards(goal, from).runInSlices(budget, MOST_WORK.enclosure);
    if (back.status === "exhausted") return "none";
  }
  const { status } = yield* search.runInSlices(budget, maxWork);
  return status === "found" ? search.route() : status === "exhausted" ? "none" : "unfinished";
}

/** The end of the longest free stretch beyond the first mark that is covered. A short one may be a hole in a crowd. */
function rejoiningMark(marks: readonly TrailMark[], covered: readonly boolean[]): TrailMark | undefined {
  const first = covered.indexOf(true);
  let [best, longest, run] = [-1, 1, 0];
  for (let i = first; first >= 0 && i < marks.length; i++) {
    run = covered[i] ? 0 : run + 1;
    if (run >= longest || (run > 0 && i === marks.length - 1)) [best, longest] = [i, run];
  }
  return marks[best];
}
