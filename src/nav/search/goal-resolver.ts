import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { GOAL } from "../grid/frontier.ts";
import { NO_NODE } from "../grid/node-table.ts";
import type { RouteRequest, RouteStatus } from "../grid/route.ts";
import type { Indexes } from "../index/indexes.ts";
import { BestFirst, type Manner } from "./best-first.ts";
import { EnclosureFlood } from "./enclosure-flood.ts";
import { nearestReached, nodeWithin, scanForNearest } from "./nearest-node.ts";

/** Nodes that one search may hold, at about 50 bytes each: on a map with indexes, and on a larger one. */
const WHOLE_MAP_CAPACITY = 2 ** 23;
const LARGE_MAP_CAPACITY = 2 ** 20;
/** A search is interrupted after this much work, and ever more rarely, to flood from the goal for a share of it. */
const FIRST_SLICE = 96;
const POCKET_SHARE = 1 / 4;
const MOST_SCAN_WORK = 2 ** 18;
/** Nodes near an unreachable goal that are tried one by one before everything in reach is flooded instead. */
const MOST_STAND_INS = 8;
const WORK_PER_EDITED_CHUNK = 64;
/** No node has it, so a search for it is only a heading. */
const NO_SUCH_LAYER = 255;

type Ending = "found" | "sealed" | "exhausted" | "full";

/** Settles where a route ends and how it gets there, by whichever of its means is cheapest. */
export class GoalResolver {
  readonly search: BestFirst;
  /** The node of `search` where the route ends, or `NO_NODE` if it stays at the start. */
  end = NO_NODE;
  private readonly walk: WalkMap;
  private readonly indexes: Indexes;
  private readonly budget: Budget;
  private readonly enclosure: EnclosureFlood;
  private searching = false;
  /** Whether the search is for a node that stands in for an unreachable goal. */
  private standsIn = false;

  constructor(walk: WalkMap, indexes: Indexes, budget: Budget) {
    this.walk = walk;
    this.indexes = indexes;
    this.budget = budget;
    this.search = new BestFirst(walk);
    this.enclosure = new EnclosureFlood(walk);
  }

  get isAtGoal(): boolean {
    return this.end === GOAL && !this.standsIn;
  }

  /** `allowance` is all the work that it will be given. */
  seek(request: RouteRequest, allowance: number): Sliced<RouteStatus> {
    this.searching = this.standsIn = false;
    this.end = NO_NODE;
    return this.decide(request, allowance);
  }

  /** Ends where it has got nearest. A goal that it has reached counts, though a cheaper way might have turned up. */
  giveUp(): void {
    this.end = this.searching ? this.search.frontier.closest : NO_NODE;
  }

  private *decide(request: RouteRequest, allowance: number): Sliced<RouteStatus> {
    const { agent, from, to, nearest } = request;
    const { indexes, enclosure, walk } = this;
    const start = nodeWithin(agent, from);
    const goal = nodeWithin(agent, to);
    const mayReach = (node: NavPosition): boolean =>
      !enclosure.holds(node.x, node.y, node.layer) && indexes.canReach(start, node) !== false;
    enclosure.clear();
    let target: NavPosition | undefined = goal;
    for (let tries = 0; target && tries <= MOST_STAND_INS; tries++) {
      const { version } = walk;
      const ending: Ending =
        target.layer === NO_LAYER ? "sealed" : yield* this.pursue(request, start, target, "best", allowance);
      if (ending === "found" || ending === "full") {
        const found = ending === "found" || (yield* this.hasten(request, start, target, allowance));
        this.giveUp();
        return !found ? "partial" : target === goal ? "found" : "nearest";
      }
      // Jumps leave no record of the cells that they pass, so only a flood can allow for edits behind it.
      if (ending === "exhausted" && (nearest || version !== walk.version)) break;
      if (!nearest) return "no-route";
      this.standsIn = true;
      target = yield* scanForNearest(agent, to, mayReach, this.budget, Math.min(allowance / 4, MOST_SCAN_WORK));
    }
    this.standsIn = false;
    const heading = goal.layer === NO_LAYER ? { ...goal, layer: NO_SUCH_LAYER } : goal;
    const ending = yield* this.pursue(request, start, heading, "flood", allowance);
    this.giveUp();
    if (ending !== "exhausted") return ending === "found" ? "found" : "partial";
    if (!nearest) return "no-route";
    this.end = nearestReached(agent, this.search.frontier, to);
    return "nearest";
  }

  /** For when the best route takes too much memory to find. */
  private *hasten(request: RouteRequest, start: NavPosition, goal: NavPosition, allowance: number): Sliced<boolean> {
    if (this.search.frontier.reachedGoal) return true;
    return (yield* this.pursue(request, start, goal, "hasty", allowance)) === "found";
  }

  private *pursue(
    request: RouteRequest,
    start: NavPosition,
    goal: NavPosition,
    manner: Manner,
    allowance: number,
  ): Sliced<Ending> {
    const { search, enclosure, indexes, budget, walk } = this;
    const reachable = manner === "best" ? indexes.canReach(start, goal) : true;
    if (reachable === false) return "sealed";
    const capacity = indexes.whole ? WHOLE_MAP_CAPACITY : LARGE_MAP_CAPACITY;
    const begin = (): void => {
      const guidance = indexes.guidance(goal, budget, Math.min(allowance, budget.left) / 4);
      search.start(start, goal, guidance, manner, request.costLimit ?? Infinity);
    };
    begin();
    this.searching = true;
    let doubtful = reachable === undefined;
    let slice = FIRST_SLICE;
    let enclosureDue = slice;
    let enclosureOwed = 0;
    if (doubtful) enclosure.start(goal);
    for (;;) {
      const before = budget.left;
      if (enclosureOwed > 0) {
        const verdict = enclosure.run(search.frontier.nodes, budget, Math.max(0, before - enclosureOwed));
        if (verdict === "sealed") return verdict;
        doubtful = verdict === "paused";
        enclosureOwed = doubtful ? enclosureOwed - (before - budget.left) : 0;
      } else {
        const outcome = search.run(budget, doubtful ? Math.max(0, before - enclosureDue) : 0, capacity);
        if (outcome === "cheaper-ground") {
          indexes.noteCheapest(search.cheapestMet);
          begin();
        } else if (outcome !== "paused") {
          return outcome;
        }
        enclosureDue -= before - budget.left;
        if (doubtful && enclosureDue <= 0) {
          enclosureOwed = slice * POCKET_SHARE;
          slice *= 2;
          enclosureDue = slice;
          doubtful = search.frontier.closest !== GOAL;
          if (!doubtful) enclosureOwed = 0;
        }
      }
      if (budget.left > 0) continue;
      const { version } = walk;
      yield;
      if (manner === "flood") this.revisitEdits(version);
    }
  }

  /** Done at once, or a map that is edited every tick would never let a flood end. */
  private revisitEdits(version: number): void {
    const keys = this.walk.changedSince(version);
    for (const key of keys) this.search.revisit(key);
    this.budget.left -= Math.min(keys.length * WORK_PER_EDITED_CHUNK, Math.floor(this.budget.left / 2));
  }
}
