import { grown, setDense } from "../../base/columns.ts";
import { distance } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Walking } from "../movement/walking.ts";
import type { SimContext } from "../sim-context.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { FairQueue, ownerOf } from "./fair-queue.ts";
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
  search(slot: number, from: RoutePoint, maxNodes: number): Route;
}

interface SearchClass {
  readonly name: string;
  readonly queue: FairQueue;
  nodesLastTick: number;
  searchesLastTick: number;
}

/**
 * Serves creatures' requests for paths within a budget of nodes a tick.
 * Their searches never pause, since a creature and its goal move on meanwhile.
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
  /** One for whom the end of a tick's budget was too little. It goes first once its whole allowance fits. */
  private deferred = NO_SLOT;
  private deferredAskedAt = 0;
  private readonly enqueue = (slot: number): void => {
    this.turns[slot] = ++this.lastTurn;
    this.classOf(slot).queue.add(slot, ownerOf(this.sim.population.table, slot));
  };

  constructor(sim: SimContext, walking: Walking, searchers: Searchers, budgets: SearchBudgets) {
    this.sim = sim;
    this.walking = walking;
    this.searchers = searchers;
    this.budgets = budgets;
    const names = [...new Set(sim.population.kinds.map(({ searchClass }) => searchClass))];
    this.classes = names.map((name) => ({
      name,
      queue: new FairQueue(sim.clock),
      nodesLastTick: 0,
      searchesLastTick: 0,
    }));
    this.classOfKind = sim.population.kinds.map(({ searchClass }) => names.indexOf(searchClass));
    this.backOffs = new TimerWheel(sim.clock.tick);
  }

  get waiting(): number {
    return this.classes.reduce((sum, { queue }) => sum + queue.size, this.deferred === NO_SLOT ? 0 : 1);
  }

  /** Ticks that the oldest request has waited. */
  get longestWait(): number {
    const deferredFor = this.deferred === NO_SLOT ? 0 : this.sim.clock.tick - this.deferredAskedAt;
    return Math.max(deferredFor, ...this.classes.map(({ queue }) => queue.longestWait));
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
    if (slot === this.deferred) this.deferred = NO_SLOT;
    this.classOf(slot).queue.remove(slot);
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
      const allowance = this.allowanceOf(slot);
      const granted = Math.min(allowance, this.budgets.nodesPerTick - this.nodesLastTick);
      if (granted < Math.min(allowance, LEAST_CHARGE)) break;
      if (this.answer(slot, allowance, granted)) continue;
      if (this.deferred !== NO_SLOT) break;
      const { queue } = this.classOf(slot);
      this.deferred = slot;
      this.deferredAskedAt = queue.askedAtOf(slot);
      queue.remove(slot);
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
    const { deferred, turns } = this;
    if (deferred !== NO_SLOT && this.nodesLastTick + this.allowanceOf(deferred) <= nodesPerTick) return deferred;
    let [oldest, oldestWithinShare] = [NO_SLOT, NO_SLOT];
    for (const { name, queue, nodesLastTick, searchesLastTick } of this.classes) {
      const slot = queue.next();
      if (slot === NO_SLOT) continue;
      const share = Object.hasOwn(shares, name) ? shares[name] : DEFAULT_SHARE;
      const withinShare = searchesLastTick === 0 || nodesLastTick + this.allowanceOf(slot) <= share * nodesPerTick;
      if (oldest === NO_SLOT || turns[slot] < turns[oldest]) oldest = slot;
      if (withinShare && (oldestWithinShare === NO_SLOT || turns[slot] < turns[oldestWithinShare]))
        oldestWithinShare = slot;
    }
    return oldestWithinShare === NO_SLOT ? oldest : oldestWithinShare;
  }

  /**
   * Most searches need far less than their allowance, so one is tried with whatever the tick has left. Returns false if
   * that was too little, which is no failure of the creature's and is not passed on to it.
   */
  private answer(slot: number, allowance: number, granted: number): boolean {
    const request = this.requests[slot] as PathRequest | OwnSearch;
    const kind = this.sim.population.kindOf(slot);
    const from = this.walking.originOf(slot);
    const to = "goalOf" in request ? request.goalOf(slot) : undefined;
    let route = "search" in request ? request.search(slot, from, granted) : noRoute();
    if (to && allowance === 0) route = straightRoute(kind, from, to);
    else if (to)
      route = this.searchers.search({ agent: kind.agent, from, to, nearest: !request.idle, smooth: true }, granted);

    const searchClass = this.classOf(slot);
    const charge = Math.min(granted, Math.max(LEAST_CHARGE, route.nodes));
    this.nodesLastTick += charge;
    searchClass.nodesLastTick += charge;
    if (slot !== this.deferred) searchClass.queue.charge(slot, charge);
    if (granted < allowance && (route.status === "partial" || route.nodes >= granted)) return false;
    this.cancel(slot);
    searchClass.searchesLastTick++;
    if (allowance > 0) {
      this.searches++;
      this.searchesLastTick++;
    }
    this.log.note(slot, this.sim.clock.tick, route.status, route.nodes);
    this.noteOutcome(slot, route, from, to);
    const { maxPathPoints } = this.budgets;
    const tooLong = route.points.length > maxPathPoints;
    request.onRoute(
      slot,
      tooLong ? { ...route, status: "partial", points: route.points.slice(0, maxPathPoints) } : route,
    );
    return true;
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
