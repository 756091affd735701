import { grown, setDense } from "../../base/columns.ts";
import { distance } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { joinRoute } from "../crowd/trail-recovery.ts";
import type { Walking } from "../movement/walking.ts";
import type { SimContext } from "../sim-context.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { isClearAhead } from "../trails/trails.ts";
import { ownerOf } from "./fair-queue.ts";
import { routeForHull } from "./hull-search.ts";
import { Lane, type Task } from "./lanes.ts";
import { DEFAULT_SHARE, type SearchBudgets } from "./search-budgets.ts";
import { SearchLog } from "./search-log.ts";
import { noRoute, type Searchers } from "./searchers.ts";

/** Failures in a row past this widen a search and lengthen the wait no further: 2³ is 8 times, and 8 s. */
const MOST_DOUBLINGS = 3;
const FIRST_BACK_OFF_MS = 1000;
/** Metres nearer the goal that make a partial path worth walking without a back-off. */
const USEFUL_PROGRESS = 2;
/** Nodes charged for even the shortest search, which stand for setting it up. */
const LEAST_CHARGE = 8;

/** What a creature wants a route for. One object serves every creature on the same type of order. */
interface Request {
  /** A wanderer's: a quarter of the allowance, never widened, and no path towards a goal out of reach. */
  readonly idle: boolean;
  /** A route cut to `maxPathPoints` comes as "partial". */
  onRoute(slot: number, route: Route): void;
}

export interface PathRequest extends Request {
  /** Asked when the search runs, so that the goal is fresh. Undefined fails without a search. */
  goalOf(slot: number): NavPosition | undefined;
}

/** For a goal that is no one place. */
export interface OwnSearch extends Request {
  /** With no nodes to spend, it goes straight. */
  search(slot: number, from: RoutePoint, maxNodes: number, budget: Budget): Sliced<Route>;
}

interface SearchClass {
  readonly name: string;
  readonly lane: Lane;
  nodesLastTick: number;
  searchesLastTick: number;
}

/**
 * Serves creatures' requests for paths within a budget of nodes a tick, with a lane for each search class. A creature and
 * its goal move on, so a search pauses only at the end of a tick's budget, and its route is joined from where that has got to.
 */
export class CreaturePlanner {
  budgets: SearchBudgets;
  readonly classes: readonly SearchClass[];
  readonly log = new SearchLog();
  searches = 0;
  searchesLastTick = 0;
  nodesLastTick = 0;
  private readonly sim: SimContext;
  private readonly walking: Walking;
  private readonly searchers: Searchers;
  private readonly classOfKind: readonly number[];
  private readonly backOffs: TimerWheel;
  private readonly requests: (PathRequest | OwnSearch | undefined)[] = [];
  private turns = new Float64Array(0);
  private notBefore = new Float64Array(0);
  private failures = new Uint8Array(0);
  private lastTurn = 0;
  /** What is asked while serving waits here for the next tick. */
  private readonly askedLate = new Set<number>();
  private serving = false;
  private readonly enqueue = (slot: number): void => {
    this.turns[slot] = ++this.lastTurn;
    const { population } = this.sim;
    // A ship's search can be long, so it takes turns with the others and does not hold them up.
    this.classOf(slot).lane.request(slot, population.kindOf(slot).hull ?? ownerOf(population.table, slot));
  };

  constructor(sim: SimContext, walking: Walking, searchers: Searchers, budgets: SearchBudgets) {
    this.sim = sim;
    this.walking = walking;
    this.searchers = searchers;
    this.budgets = budgets;
    const names = [...new Set(sim.population.kinds.map(({ searchClass }) => searchClass))];
    this.classes = names.map((name) => ({
      name,
      lane: new Lane(sim.clock, (slot, budget) => this.answer(slot, budget), true),
      nodesLastTick: 0,
      searchesLastTick: 0,
    }));
    this.classOfKind = sim.population.kinds.map(({ searchClass }) => names.indexOf(searchClass));
    this.backOffs = new TimerWheel(sim.clock.tick);
  }

  get waiting(): number {
    return this.classes.reduce((sum, { lane }) => sum + lane.waiting, 0);
  }

  /** Ticks that the oldest request has waited. */
  get longestWait(): number {
    return Math.max(0, ...this.classes.map(({ lane }) => lane.longestWait));
  }

  /** Whether the creature has asked and not been answered, be it in the queue or backing off. */
  isAsking(slot: number): boolean {
    return this.requests[slot] !== undefined;
  }

  isBackingOff(slot: number): boolean {
    return this.backOffs.has(slot);
  }

  /** Searches in a row that did not reach their goal. */
  failuresOf(slot: number): number {
    return this.failures[slot] ?? 0;
  }

  /** A creature that is asking already keeps its place. */
  request(slot: number, request: PathRequest | OwnSearch): void {
    if (slot >= this.turns.length) {
      this.turns = grown(this.turns, slot);
      this.notBefore = grown(this.notBefore, slot);
      this.failures = grown(this.failures, slot);
    }
    const asking = this.isAsking(slot);
    setDense(this.requests, slot, request);
    if (asking) return;
    if (this.notBefore[slot] > this.sim.clock.tick) this.backOffs.set(slot, this.notBefore[slot]);
    else if (this.serving) this.askedLate.add(slot);
    else this.enqueue(slot);
  }

  /** Withdraws the request and keeps the record of failures. */
  cancel(slot: number): void {
    if (!this.isAsking(slot)) return;
    this.requests[slot] = undefined;
    this.classOf(slot).lane.cancel(slot);
    this.askedLate.delete(slot);
    this.backOffs.cancel(slot);
  }

  forget(slot: number): void {
    this.cancel(slot);
    if (slot < this.failures.length) this.failures[slot] = this.notBefore[slot] = 0;
  }

  /** `spent` is what other work, such as flow fields, has taken of this tick's budget already. */
  serve(spent = 0): void {
    this.backOffs.run(this.sim.clock.tick, this.enqueue);
    this.nodesLastTick = spent;
    this.searchesLastTick = 0;
    for (const searchClass of this.classes) searchClass.nodesLastTick = searchClass.searchesLastTick = 0;
    this.serving = true;
    for (let slot = this.nextInTurn(); slot !== NO_SLOT; slot = this.nextInTurn()) {
      const searchClass = this.classOf(slot);
      const left = this.budgets.nodesPerTick - this.nodesLastTick;
      if (left < Math.min(this.allowanceOf(slot), LEAST_CHARGE)) break;
      const used = searchClass.lane.run(slot, left);
      this.nodesLastTick += used;
      searchClass.nodesLastTick += used;
      if (searchClass.lane.has(slot)) break;
    }
    this.serving = false;
    for (const slot of this.askedLate) this.enqueue(slot);
    this.askedLate.clear();
  }

  private classOf(slot: number): SearchClass {
    return this.classes[this.classOfKind[this.sim.population.table.kind[slot]]];
  }

  private allowanceOf(slot: number): number {
    const { nodesPerSearch, nodesPerTick } = this.budgets;
    const widened = nodesPerSearch * (1 << Math.min(this.failures[slot], MOST_DOUBLINGS));
    return Math.min(this.requests[slot]?.idle ? Math.ceil(nodesPerSearch / 4) : widened, nodesPerTick);
  }

  /** Of each class's next request, the oldest that is within its class's share, or failing that the oldest of all. */
  private nextInTurn(): number {
    const { shares, nodesPerTick } = this.budgets;
    const { turns } = this;
    let [oldest, oldestWithinShare] = [NO_SLOT, NO_SLOT];
    for (const { name, lane, nodesLastTick, searchesLastTick } of this.classes) {
      const slot = lane.next();
      if (slot === NO_SLOT) continue;
      const share = Object.hasOwn(shares, name) ? shares[name] : DEFAULT_SHARE;
      const withinShare = searchesLastTick === 0 || nodesLastTick + this.allowanceOf(slot) <= share * nodesPerTick;
      if (oldest === NO_SLOT || turns[slot] < turns[oldest]) oldest = slot;
      if (withinShare && (oldestWithinShare === NO_SLOT || turns[slot] < turns[oldestWithinShare]))
        oldestWithinShare = slot;
    }
    return oldestWithinShare === NO_SLOT ? oldest : oldestWithinShare;
  }

  private *answer(slot: number, budget: Budget): Task {
    const { population, clock } = this.sim;
    const request = this.requests[slot] as PathRequest | OwnSearch;
    const kind = population.kindOf(slot);
    const [allowance, begunAt, { version }] = [this.allowanceOf(slot), clock.tick, kind.agent.walk];
    const from = this.walking.originOf(slot);
    const to = "goalOf" in request ? request.goalOf(slot) : undefined;
    let route = "search" in request ? yield* request.search(slot, from, allowance, budget) : noRoute();
    if (to && allowance === 0) route = straightRoute(kind, from, to);
    else if (to) {
      const query = { agent: kind.agent, from, to, nearest: !request.idle, smooth: true };
      route = yield* this.searchers.searchWithin(budget, query, allowance);
      if (kind.hull && !request.idle) route = yield* routeForHull(kind, route, population.table.yaw[slot], budget);
    }
    budget.charge(Math.max(0, Math.min(budget.left, LEAST_CHARGE - budget.spent)));
    return () => {
      const points = clock.tick === begunAt ? route.points : this.caughtUp(slot, route.points, version);
      if (!points) {
        // It stands for its next search, which may pause again.
        if (this.walking.isWalking(slot)) this.walking.halt(slot);
        this.askedLate.add(slot);
        return;
      }
      this.cancel(slot);
      this.classOf(slot).searchesLastTick++;
      if (allowance > 0) {
        this.searches++;
        this.searchesLastTick++;
      }
      this.log.note(slot, clock.tick, route.status, route.nodes);
      this.noteOutcome(slot, route, from, to);
      const { maxPathPoints } = this.budgets;
      const status = points.length > maxPathPoints ? "partial" : route.status;
      request.onRoute(slot, { ...route, status, points: points.slice(0, maxPathPoints) });
    };
  }

  /** The points of a search that paused, from where the creature is now. Undefined if it or the ground has moved too much. */
  private caughtUp(slot: number, points: RoutePoint[], version: number): RoutePoint[] | undefined {
    if (points.length === 0) return points;
    const kind = this.sim.population.kindOf(slot);
    const from = this.walking.originOf(slot);
    const joined = joinRoute(kind, from, points);
    if (!joined || version === kind.agent.walk.version) return joined;
    return isClearAhead(kind, from, { points: joined, next: 1, continues: false, version }, Infinity)
      ? joined
      : undefined;
  }

  private noteOutcome(slot: number, { status, points }: Route, from: RoutePoint, to: NavPosition | undefined): void {
    if (status === "found") {
      this.failures[slot] = this.notBefore[slot] = 0;
      return;
    }
    const gained = to && points.length > 0 ? distance(from, to) - distance(points[points.length - 1], to) : 0;
    const backOffMs = FIRST_BACK_OFF_MS * (1 << Math.min(this.failures[slot], MOST_DOUBLINGS));
    this.notBefore[slot] = status === "partial" && gained >= USEFUL_PROGRESS ? 0 : this.sim.clock.after(backOffMs);
    this.failures[slot] = Math.min(this.failures[slot] + 1, 0xff);
  }
}
