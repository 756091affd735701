import { grown, setDense } from "../../base/columns.ts";
import { distance } from "../../base/point.ts";
import { NO_SLOT, SlotLists } from "../../base/slot-lists.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Walking } from "../movement/walking.ts";
import type { SimContext } from "../sim-context.ts";
import { straightRoute } from "../trails/straight-route.ts";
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

/** What a creature wants a path for. One object serves every creature on the same type of order. */
export interface PathRequest {
  /** A wanderer's: a quarter of the allowance, never widened, and no path towards a goal out of reach. */
  readonly idle: boolean;
  /** Asked when the search runs, so that the goal is fresh. Undefined fails without a search. */
  goalOf(slot: number): NavPosition | undefined;
  /** A route cut to `maxPathPoints` comes as "partial". */
  onRoute(slot: number, route: Route): void;
}

interface SearchClass {
  readonly name: string;
  nodesLastTick: number;
  searchesLastTick: number;
}

/** Serves creatures' requests for paths in the order asked, within a budget of nodes a tick. */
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
  private readonly queues: SlotLists;
  private readonly backOffs: TimerWheel;
  private readonly requests: (PathRequest | undefined)[] = [];
  private turns = new Float64Array(0);
  private askedAt = new Float64Array(0);
  private notBefore = new Float64Array(0);
  private failures = new Uint8Array(0);
  private lastTurn = 0;
  private readonly enqueue = (slot: number): void => {
    this.turns[slot] = ++this.lastTurn;
    this.askedAt[slot] = this.sim.clock.tick;
    this.queues.append(this.classOfKind[this.sim.population.table.kind[slot]], slot);
  };

  constructor(sim: SimContext, walking: Walking, searchers: Searchers, budgets: SearchBudgets) {
    this.sim = sim;
    this.walking = walking;
    this.searchers = searchers;
    this.budgets = budgets;
    const names = [...new Set(sim.population.kinds.map(({ searchClass }) => searchClass))];
    this.classes = names.map((name) => ({ name, nodesLastTick: 0, searchesLastTick: 0 }));
    this.classOfKind = sim.population.kinds.map(({ searchClass }) => names.indexOf(searchClass));
    this.queues = new SlotLists(names.length);
    this.backOffs = new TimerWheel(sim.clock.tick);
  }

  get waiting(): number {
    return this.queues.size;
  }

  /** Ticks that the oldest request has waited. */
  get longestWait(): number {
    const heads = this.classes.map((_, index) => this.queues.first(index)).filter((slot) => slot !== NO_SLOT);
    return Math.max(0, ...heads.map((slot) => this.sim.clock.tick - this.askedAt[slot]));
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
  request(slot: number, request: PathRequest): void {
    if (slot >= this.turns.length) {
      this.turns = grown(this.turns, slot);
      this.askedAt = grown(this.askedAt, slot);
      this.notBefore = grown(this.notBefore, slot);
      this.failures = grown(this.failures, slot);
    }
    const asking = this.isAsking(slot);
    setDense(this.requests, slot, request);
    if (asking) return;
    if (this.notBefore[slot] > this.sim.clock.tick) this.backOffs.set(slot, this.notBefore[slot]);
    else this.enqueue(slot);
  }

  /** Withdraws the request and keeps the record of failures. */
  cancel(slot: number): void {
    if (!this.isAsking(slot)) return;
    this.requests[slot] = undefined;
    this.queues.remove(slot);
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
    // What is asked while serving waits for the next tick.
    const lastTurn = this.lastTurn;
    for (let slot = this.nextInTurn(lastTurn); slot !== NO_SLOT; slot = this.nextInTurn(lastTurn)) {
      const allowance = this.allowanceOf(slot);
      if (this.nodesLastTick + allowance > this.budgets.nodesPerTick) return;
      this.answer(slot, allowance);
    }
  }

  private allowanceOf(slot: number): number {
    const { nodesPerSearch, nodesPerTick } = this.budgets;
    const widened = nodesPerSearch * (1 << Math.min(this.failures[slot], MOST_DOUBLINGS));
    return Math.min(this.requests[slot]?.idle ? Math.ceil(nodesPerSearch / 4) : widened, nodesPerTick);
  }

  /** The oldest request of a class that is within its share, or failing that the oldest of all. */
  private nextInTurn(lastTurn: number): number {
    const { shares, nodesPerTick } = this.budgets;
    let [oldest, oldestWithinShare, classesWaiting] = [NO_SLOT, NO_SLOT, 0];
    for (let index = 0; index < this.classes.length; index++) {
      const slot = this.queues.first(index);
      if (slot === NO_SLOT || this.turns[slot] > lastTurn) continue;
      const { name, nodesLastTick, searchesLastTick } = this.classes[index];
      const share = Object.hasOwn(shares, name) ? shares[name] : DEFAULT_SHARE;
      const withinShare = searchesLastTick === 0 || nodesLastTick + this.allowanceOf(slot) <= share * nodesPerTick;
      classesWaiting++;
      if (oldest === NO_SLOT || this.turns[slot] < this.turns[oldest]) oldest = slot;
      if (withinShare && (oldestWithinShare === NO_SLOT || this.turns[slot] < this.turns[oldestWithinShare])) {
        oldestWithinShare = slot;
      }
    }
    return classesWaiting > 1 ? oldestWithinShare : oldest;
  }

  private answer(slot: number, allowance: number): void {
    const request = this.requests[slot] as PathRequest;
    const kind = this.sim.population.kindOf(slot);
    this.cancel(slot);
    const from = this.walking.originOf(slot);
    const to = request.goalOf(slot);
    let route = noRoute();
    if (to && allowance === 0) route = straightRoute(kind, from, to);
    else if (to)
      route = this.searchers.search({ agent: kind.agent, from, to, nearest: !request.idle, smooth: true }, allowance);

    const searchClass = this.classes[this.classOfKind[kind.index]];
    const charge = Math.min(allowance, Math.max(LEAST_CHARGE, route.nodes));
    this.nodesLastTick += charge;
    searchClass.nodesLastTick += charge;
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
