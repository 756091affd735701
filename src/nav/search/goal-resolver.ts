import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { Budget, type Sliced } from "../budget.ts";
import { BestFirst, type Manner, type Outcome } from "../grid/best-first.ts";
import { NO_NODE } from "../grid/node-table.ts";
import type { RouteRequest, RouteStatus } from "../grid/route.ts";
import type { CellTrail } from "../grid/trail.ts";
import type { SearchIndex } from "../index/search-index.ts";
import { type GraphOutcome, GraphSearch } from "./graph-search.ts";
import { GraphTrail } from "./graph-trail.ts";
import { nearestReached, nodeWithin, scanForNearest } from "./nearest-node.ts";

/** Nodes that a search of the grid may hold, at about 50 bytes each: on a map of up to 4,096², and on a larger one. */
const WHOLE_MAP_CAPACITY = 2 ** 23;
const LARGE_MAP_CAPACITY = 2 ** 20;
/**
 * A search in doubt of its goal is interrupted after a slice of work, and ever more rarely, to flood regions for a share
 * of that. Where the graph is whole, such a search is unusual and the flood has no chunks to make.
 */
const FLOOD_ON_WHOLE_MAP = { slice: 2048, share: 1 };
const FLOOD_ELSEWHERE = { slice: 4096, share: 1 / 16 };
const MOST_SCAN_WORK = 2 ** 18;
/** Nodes near an unreachable goal that are tried one by one before everything in reach is flooded instead. */
const MOST_STAND_INS = 8;
const WORK_PER_EDITED_CHUNK = 64;
/** The most that a search with a limit spends on repairs, and the share of its allowance. */
const MOST_REPAIR_WORK = 2 ** 14;
const REPAIR_SHARE = 1 / 2;
/** A paused search of the graph starts again after an edit. One that keeps being interrupted goes node by node. */
const MOST_GRAPH_TRIES = 3;
/** A way that costs this many times what was foretold shows that the landmarks are out of date. */
const BADLY_STEERED = 1.2;
/** No node has it, so a search for it is only a heading. */
const NO_SUCH_LAYER = 255;

type Ending = "found" | "sealed" | "exhausted" | "full";

interface Engine<Result> {
  readonly reachedGoal: boolean;
  run(budget: Budget, keep: number): Result | "paused";
}

/** Settles where a route ends and how it gets there: over the junction graph where it can, or else node by node. */
export class GoalResolver {
  private readonly index: SearchIndex;
  private readonly budget: Budget;
  private readonly trail: CellTrail;
  private readonly grid: BestFirst;
  private readonly graph: GraphSearch;
  private readonly graphTrail: GraphTrail;
  private readonly floodBudget = new Budget();
  private request!: RouteRequest;
  private allowance = 0;
  private atOnce = false;
  /** The search that has run last, and its ends. */
  private latest: BestFirst | GraphSearch | undefined;
  private ends: [NavPosition, NavPosition] | undefined;
  /** Set where a route ends at a node of the grid search other than the one that seems nearest the goal. */
  private nearest = NO_NODE;
  /** Whether the search is for a node that stands in for an unreachable goal. */
  private standsIn = false;

  constructor(index: SearchIndex, budget: Budget, trail: CellTrail) {
    this.index = index;
    this.budget = budget;
    this.trail = trail;
    this.grid = new BestFirst(index.walk);
    this.graph = new GraphSearch(index);
    this.graphTrail = new GraphTrail(trail, index.walk);
  }

  /** The memory that it holds, counted in nodes. */
  get load(): number {
    return this.grid.frontier.nodes.load;
  }

  /** `allowance` is all the work that it will be given, and `atOnce` says that there will be no pause. */
  seek(request: RouteRequest, allowance: number, atOnce: boolean): Sliced<RouteStatus> {
    this.request = request;
    this.allowance = allowance;
    this.atOnce = atOnce;
    this.standsIn = false;
    this.latest = this.ends = undefined;
    this.nearest = NO_NODE;
    return this.decide();
  }

  /** Ends where it has got nearest. A goal that it has reached counts, though a cheaper way might have turned up. */
  giveUp(): RouteStatus {
    const { latest, ends, index } = this;
    if (latest === this.grid) this.noteGridSearch(this.allowance);
    if (latest === this.graph) index.noteGraphSearch(this.allowance, false);
    if (latest === this.graph && this.graph.isStale) this.latest = undefined;
    if (this.latest?.reachedGoal) return this.standsIn ? "partial" : "found";
    if (ends && index.reachability.known(...ends) === undefined) index.wonder(...ends);
    return "partial";
  }

  /** Adds the way that was found to the trail, which must be at the start. */
  trace(): void {
    const { grid, graph, latest } = this;
    const end = this.nearest === NO_NODE ? grid.frontier.closest : this.nearest;
    if (latest === graph) this.budget.charge(this.graphTrail.follow(graph, this.index.graph));
    else if (latest && end !== NO_NODE) this.trail.follow(grid.frontier, end, this.request.agent);
  }

  private *decide(): Sliced<RouteStatus> {
    const { agent, from, to, nearest } = this.request;
    const { walk, reachability } = this.index;
    const start = nodeWithin(agent, from);
    const goal = nodeWithin(agent, to);
    let target: NavPosition | undefined = goal;
    for (let tries = 0; target && tries <= MOST_STAND_INS; tries++) {
      const { version } = walk;
      const ending: Ending = target.layer === NO_LAYER ? "sealed" : yield* this.pursue(start, target);
      if (ending === "found" || ending === "full") {
        const found =
          ending === "found" || this.grid.reachedGoal || (yield* this.step(start, target, "hasty")) === "found";
        return !found ? "partial" : target === goal ? "found" : "nearest";
      }
      // Jumps leave no record of the cells that they pass, so only a flood can allow for edits behind it.
      if (ending === "exhausted" && (nearest || version !== walk.version)) break;
      if (!nearest) return "no-route";
      this.standsIn = true;
      const mayReach = (node: NavPosition): boolean => reachability.known(start, node) !== false;
      target = yield* scanForNearest(agent, to, mayReach, this.budget, Math.min(this.allowance / 4, MOST_SCAN_WORK));
    }
    this.standsIn = false;
    const ending = yield* this.step(start, goal.layer === NO_LAYER ? { ...goal, layer: NO_SUCH_LAYER } : goal, "flood");
    if (ending !== "exhausted") return ending === "found" ? "found" : "partial";
    if (!nearest) return "no-route";
    this.nearest = nearestReached(agent, this.grid.frontier, to);
    return "nearest";
  }

  private *pursue(start: NavPosition, goal: NavPosition): Sliced<Ending> {
    const { index, graph, budget, request } = this;
    const { walk, reachability } = index;
    this.ends = [start, goal];
    for (let tries = 0; tries < MOST_GRAPH_TRIES; tries++) {
      this.latest = undefined;
      const reachable = reachability.known(start, goal);
      if (reachable === false) return "sealed";
      if (index.needsRepair) yield* this.repair();
      // A paused search may have had its ends walled up.
      const isOpen = walk.isOpen(start.x, start.y, start.layer) && walk.isOpen(goal.x, goal.y, goal.layer);
      const { spent } = budget;
      const { revision } = index;
      if (!isOpen || !index.graph.isCurrent) break;
      if (!graph.begin(start, goal, request.costLimit ?? Infinity, this.allowance === Infinity, budget)) break;
      this.latest = graph;
      const outcome = yield* this.race<GraphOutcome>(graph, start, goal, reachable === undefined);
      index.noteGraphSearch(budget.spent - spent, outcome === "found" && graph.cost > BADLY_STEERED * graph.foretold);
      if (outcome === "found" || outcome === "sealed") return outcome;
      if (outcome === "exhausted") {
        this.latest = undefined;
        // Regions tell which other nodes are out of reach too.
        if (request.nearest) yield* reachability.ask(start, goal, budget);
        return "sealed";
      }
      if (index.graph.isCurrent && index.revision === revision) break;
    }
    return yield* this.step(start, goal, "best");
  }

  /** Has the indexes take in the latest edits, as far as this search can afford. */
  private *repair(): Sliced<void> {
    const { index, budget } = this;
    if (this.atOnce) {
      index.repair(
        budget,
        this.allowance === Infinity ? Infinity : Math.min(MOST_REPAIR_WORK, budget.left * REPAIR_SHARE),
      );
      return;
    }
    for (const last = budget.spent + MOST_REPAIR_WORK; ; yield) {
      index.repair(budget, last - budget.spent);
      if (!index.needsRepair || budget.left > 0 || budget.spent >= last) return;
    }
  }

  /** Searches the grid itself. */
  private *step(start: NavPosition, goal: NavPosition, manner: Manner): Sliced<Ending> {
    const { grid, index, budget } = this;
    const { costLimit = Infinity } = this.request;
    const { spent } = budget;
    const capacity = index.graph.fits ? WHOLE_MAP_CAPACITY : LARGE_MAP_CAPACITY;
    const doubtful = manner === "best" && index.reachability.known(start, goal) === undefined;
    for (this.latest = grid; ; index.cheapestCost.note(grid.cheapestMet)) {
      grid.start(start, goal, manner, {
        cheapest: index.cheapest,
        surveyed: index.surveyed,
        costLimit,
        capacity,
      });
      const outcome = yield* this.race<Outcome>(grid, start, goal, doubtful);
      if (outcome === "cheaper-ground") continue;
      this.noteGridSearch(budget.spent - spent);
      return outcome;
    }
  }

  /** Runs a search to its end. While it is `doubtful` that there is a way, a flood of regions gets a share of the work. */
  private *race<Result>(
    engine: Engine<Result>,
    start: NavPosition,
    goal: NavPosition,
    doubtful: boolean,
  ): Sliced<Exclude<Result, "paused"> | "sealed"> {
    const { budget, floodBudget, index, grid } = this;
    let flood: Sliced<boolean | undefined> | undefined;
    let { slice, share } = index.isWhole ? FLOOD_ON_WHOLE_MAP : FLOOD_ELSEWHERE;
    let due = doubtful ? slice : Infinity;
    floodBudget.left = 0;
    for (;;) {
      const before = budget.left;
      const outcome = engine.run(budget, Math.max(0, before - due));
      if (outcome !== "paused") return outcome as Exclude<Result, "paused">;
      due = engine.reachedGoal ? Infinity : due - (before - budget.left);
      if (due <= 0) {
        floodBudget.left += slice * share;
        due = slice *= 2;
      }
      if (floodBudget.left > 0 && due < Infinity) {
        flood ??= index.reachability.ask(start, goal, floodBudget);
        const { spent, left } = floodBudget;
        floodBudget.left = Math.min(left, Math.max(1, budget.left));
        const { done, value } = flood.next();
        floodBudget.left = left - (floodBudget.spent - spent);
        budget.charge(floodBudget.spent - spent);
        if (value === false) return "sealed";
        if (done) due = Infinity;
      }
      if (budget.left > 0) continue;
      const { version } = index.walk;
      yield;
      if (engine === (grid as Engine<unknown>) && grid.floods) this.revisitEdits(version);
    }
  }

  private noteGridSearch(work: number): void {
    this.index.noteGridSearch(work, this.grid.frontier.nodes);
  }

  /**
   * Done at once, or a map that is edited every tick would never let a flood end. Only chunks that it has reached are
   * charged for, since whether an edit lists any other depends on who has made it.
   */
  private revisitEdits(version: number): void {
    let reached = 0;
    for (const key of this.index.walk.changedSince(version)) if (this.grid.revisit(key)) reached++;
    this.budget.charge(Math.min(reached * WORK_PER_EDITED_CHUNK, Math.floor(this.budget.left / 2)));
  }
}
