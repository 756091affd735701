import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Budget } from "../budget.ts";
import { BucketQueue, bucketOf } from "../grid/bucket-queue.ts";
import { Estimate } from "../grid/estimate.ts";
import { NO_NODE } from "../grid/node-table.ts";
import { grown } from "../grown.ts";
import type { End } from "../index/arc-finder.ts";
import * as arcLayout from "../index/arcs.ts";
import { BlockFlood } from "../index/block-flood.ts";
import { blockOf } from "../index/blocks.ts";
import type { JunctionGraph } from "../index/junction-graph.ts";
import * as tableLayout from "../index/junction-table.ts";
import type { SearchIndex } from "../index/search-index.ts";
import { LandmarkEstimate } from "./landmark-estimate.ts";

// An import is looked up at each use, which would take a quarter of the inner loop's time.
const { ARC_STRIDE, ArcList, KIND_BITS, KIND_MASK, ONWARD, PAGE_MASK, PAGE_SHIFT, TARGET_SHIFT } = arcLayout;
const { ARCS, FIELD_SHIFT, LAYER_AND_TURNS, TURNS_SHIFT, WAY_COUNT, X, Y } = tableLayout;

/** "missed" means that it needs a part of the graph that is not there, or that the graph has changed under it. */
export type GraphOutcome = "found" | "exhausted" | "paused" | "missed";

/** Arcs keep their costs in 32 bits, so sums that should be equal differ by up to this share. */
const ROUNDING = 2e-7;
/** And landmarks round theirs, by this much on the cheapest ground. */
const SAME_COST = 2e-4;
const BUCKETS_PER_STEP = 16;
/** Distance on the grid is not worth working out where it is less than this share of what landmarks foretell. */
const GRID_SHARE = 0.7;
/** Expansions between looks for a better landmark. */
const PATIENCE = 16;
const WORK_PER_SEARCH = 8;
const WORK_PER_END_ARC = 1 / 4;
/** Work is added up in arcs looked at, which keeps it a whole number. */
const ARCS_PER_NODE = 16;
const ARCS_PER_JUNCTION = 8;
const ARCS_PER_VISIT = 6;
const LAST_BASE = 2 ** 30;
/** A visit's whole numbers lie side by side: its junction, the visit before it, the arc from there, and 0 or,
 * while it waits, one more than how many landmarks its estimate is known to heed. */
const JUNCTION = 0;
const PARENT = 1;
const ARC = 2;
const WAITING = 3;

/** A* over the junction graph. A visit is a junction that it has reached; they are numbered from 0 up. */
export class GraphSearch {
  start: NavPosition = { x: 0, y: 0, layer: 0 };
  goal = this.start;
  /** Of the best way so far, or the limit. */
  cost = Infinity;
  reachedGoal = false;
  /** The last visit of that way, or `NO_NODE` if it passes no junction. */
  last = NO_NODE;
  /** The visit that seems nearest the goal. */
  closest = NO_NODE;
  /** What the estimate said of the start. */
  foretold = 0.5;
  /** The ways out of the start's block and into the goal's, for an end that lies inside a dense one. */
  readonly startFlood = new BlockFlood();
  readonly goalFlood = new BlockFlood();
  startEnd: End = "even";
  goalEnd: End = "even";
  private records = new Int32Array(4 * 4);
  /** For each visit, its cost and then its estimate, which is negative until it is needed. */
  private costs = new Float64Array(2 * 4);
  /** What is left from each of the first visits, which are the junctions with an arc to the goal. */
  private readonly exits = new ArcList();
  private count = 0;
  /** By junction, `base` + its visit. Raising `base` empties them all without touching them. */
  private visits = new Int32Array(0);
  private base = 1;
  private closestEstimate = Infinity;
  private slack = 0.5;
  private revision = 0;
  private readonly index: SearchIndex;
  private readonly onGrid: Estimate;
  private readonly estimate = new LandmarkEstimate(this.exits);
  /** Expansions until the landmarks are next reconsidered. */
  private patience = 0;
  private heedsGrid = true;
  private bucketsPerUnit = 1.5;
  private readonly queue = new BucketQueue();

  constructor(index: SearchIndex) {
    this.index = index;
    this.onGrid = new Estimate(index.walk.diagonals);
  }

  /**
   * Joins two open nodes to the graph, which must be current, and returns whether it has the tiles for that. Ways that
   * cost `costLimit` or more are ignored.
   */
  begin(start: NavPosition, goal: NavPosition, costLimit: number, budget: Budget): boolean {
    const { index, exits, estimate } = this;
    const { graph, steering, cheapest } = index;
    const { finder, table } = graph;
    const { arcs } = finder;
    this.reset(start, goal, costLimit);
    graph.credit = 0;
    graph.missed = false;
    const [startTile, goalTile] = [graph.tileOf(start.x | 0, start.y | 0), graph.tileOf(goal.x | 0, goal.y | 0)];
    if (graph.missed) return false;
    this.goalEnd = finder.findAtEnd(goalTile, goal, true, this.goalFlood);
    exits.count = 0;
    for (let arc = 0; arc < arcs.count; arc++) exits.add(arcs.words[arc] >> TARGET_SHIFT, 0, arcs.costs[arc]);
    this.startEnd = finder.findAtEnd(startTile, start, false, this.startFlood);
    const direct = this.directCost(graph);
    budget.charge(WORK_PER_SEARCH + graph.takeWork() + (arcs.count + exits.count) * WORK_PER_END_ARC);
    if (graph.missed) {
      finder.forgetBlocks();
      return false;
    }
    if (direct < costLimit) [this.cost, this.reachedGoal] = [direct, true];
    this.slack = SAME_COST * cheapest;
    this.onGrid.aim(goal, cheapest, 1);
    this.foretold = this.onGrid.from(start.x, start.y);
    this.bucketsPerUnit = BUCKETS_PER_STEP / cheapest;
    this.queue.reset(0);
    if (arcs.count === 0 || exits.count === 0) return true;
    const nearest = arcs.cheapest();
    const first = arcs.words[nearest] >> TARGET_SHIFT;
    estimate.aim(steering, first);
    this.heedsGrid = true;
    this.patience = PATIENCE;
    if (estimate.count > 0) {
      const foretold = estimate.from(first) * estimate.unit - arcs.costs[nearest];
      this.heedsGrid = this.foretold > GRID_SHARE * foretold;
      this.foretold = Math.max(this.foretold, foretold);
    }
    this.makeRoom(graph, exits.count);
    for (let exit = 0; exit < exits.count; exit++) this.admit(exits.words[exit] >> TARGET_SHIFT);
    this.makeRoom(graph, arcs.count);
    this.relax(NO_NODE, arcs.words, arcs.costs, 0, arcs.count, 1, -1, table.fields);
    return true;
  }

  /** Searches until the budget is down to `keep`. */
  run(budget: Budget, keep: number): GraphOutcome {
    const { graph, revision } = this.index;
    if (revision !== this.revision || !graph.isCurrent) return "missed";
    const { queue, estimate } = this;
    const { fields, pages } = graph.table;
    const allowance = Math.min(budget.left - keep, 2 ** 24) * ARCS_PER_NODE;
    let outcome: GraphOutcome = "paused";
    let work = 0;
    this.makeRoom(graph, 0);
    while (work < allowance) {
      const limit = this.cost * (1 - ROUNDING) - this.slack;
      const visit = queue.pop(bucketOf((limit - this.foretold) * this.bucketsPerUnit));
      if (visit < 0) {
        outcome = this.reachedGoal ? "found" : "exhausted";
        break;
      }
      const { records, costs, count } = this;
      if (records[4 * visit + WAITING] === 0 || costs[2 * visit] + costs[2 * visit + 1] >= limit) continue;
      if (--this.patience === 0) {
        this.patience = PATIENCE;
        estimate.reconsider(records[4 * visit + JUNCTION], Math.min(costs[2 * visit + 1] / estimate.unit, 2 ** 30) | 0);
      }
      if (records[4 * visit + WAITING] <= estimate.count && this.putsOff(visit)) continue;
      records[4 * visit + WAITING] = 0;
      const at = records[4 * visit + JUNCTION] << FIELD_SHIFT;
      const address = fields[at + ARCS];
      if (address < 0) {
        outcome = "missed";
        break;
      }
      const ways = fields[at + WAY_COUNT];
      const arrival = (records[4 * visit + ARC] >> KIND_BITS) & KIND_MASK;
      const onward = ONWARD[((fields[at + LAYER_AND_TURNS] >> TURNS_SHIFT) << KIND_BITS) | arrival];
      const page = address >> PAGE_SHIFT;
      if (2 * (count + ways) > costs.length) this.makeRoom(graph, ways);
      this.relax(visit, pages.words[page], pages.costs[page], address & PAGE_MASK, ways, ARC_STRIDE, onward, fields);
      work += ARCS_PER_JUNCTION + ways + (this.count - count) * ARCS_PER_VISIT;
    }
    budget.charge(work / ARCS_PER_NODE);
    return outcome;
  }

  junctionOf(visit: number): number {
    return this.records[4 * visit + JUNCTION];
  }

  /** `NO_NODE` for a visit that was reached from the start. */
  parentOf(visit: number): number {
    return this.records[4 * visit + PARENT];
  }

  /** The word of the arc that led to it. */
  arcTo(visit: number): number {
    return this.records[4 * visit + ARC];
  }

  private reset(start: NavPosition, goal: NavPosition, costLimit: number): void {
    this.start = start;
    this.goal = goal;
    this.cost = costLimit;
    this.reachedGoal = false;
    this.last = this.closest = NO_NODE;
    this.closestEstimate = Infinity;
    this.revision = this.index.revision;
    this.base += this.count;
    this.count = 0;
    if (this.base < LAST_BASE) return;
    this.visits.fill(0);
    this.base = 1;
  }

  /** Of the way that passes no junction, if there is one. */
  private directCost(graph: JunctionGraph): number {
    const { start, goal, startEnd } = this;
    if (startEnd !== this.goalEnd || startEnd === "junction") return Infinity;
    if (startEnd === "even") {
      return graph.finder.scan.metresBetween(start, goal) * graph.walk.costAt(start.x, start.y, start.layer);
    }
    if (blockOf(start.x) !== blockOf(goal.x) || blockOf(start.y) !== blockOf(goal.y)) return Infinity;
    return this.startFlood.costOf(this.startFlood.placeOf(goal.x, goal.y, goal.layer));
  }

  /** For every junction, and for `more` visits. */
  private makeRoom({ table }: JunctionGraph, more: number): void {
    if (table.end > this.visits.length) this.visits = grown(this.visits, table.end + (table.end >> 2) + 256);
    if (2 * (this.count + more) <= this.costs.length) return;
    this.records = grown(this.records, 8 * (this.count + more));
    this.costs = grown(this.costs, 4 * (this.count + more));
  }

  /** Has a visit heed the landmarks that were taken on since, and returns whether that moved it back in the queue. */
  private putsOff(visit: number): boolean {
    const { records, costs, estimate } = this;
    const rest = estimate.from(records[4 * visit + JUNCTION]) * estimate.unit;
    records[4 * visit + WAITING] = 1 + estimate.count;
    if ((rest - costs[2 * visit + 1]) * this.bucketsPerUnit < 1) return false;
    costs[2 * visit + 1] = rest;
    this.queue.push(visit, bucketOf((costs[2 * visit] + rest - this.foretold) * this.bucketsPerUnit));
    return true;
  }

  private admit(junction: number): number {
    const visit = this.count++;
    this.visits[junction] = this.base + visit;
    this.records[4 * visit + JUNCTION] = junction;
    this.costs[2 * visit] = Infinity;
    this.costs[2 * visit + 1] = -1;
    return visit;
  }

  /** The inner loop, in one piece so that no cost is boxed to be passed on. There must be room for each arc's visit. */
  private relax(
    parent: number,
    words: Int32Array,
    arcCosts: Float32Array,
    first: number,
    count: number,
    stride: number,
    onward: number,
    fields: Int32Array,
  ): void {
    const { visits, base, records, costs, exits, estimate } = this;
    const soFar = parent < 0 ? 0 : costs[2 * parent];
    for (let arc = first; arc < first + stride * count; arc += stride) {
      const word = words[arc];
      if (((onward >> word) & 1) === 0) continue;
      const junction = word >> TARGET_SHIFT;
      const cost = soFar + arcCosts[arc];
      let visit = visits[junction] - base;
      if (visit < 0) visit = this.admit(junction);
      else if (cost * (1 + ROUNDING) >= costs[2 * visit]) continue;
      let rest = costs[2 * visit + 1];
      records[4 * visit + WAITING] = rest < 0 ? 1 + estimate.count : 1;
      if (rest < 0) {
        const at = junction << FIELD_SHIFT;
        rest = this.heedsGrid ? this.onGrid.from(fields[at + X], fields[at + Y]) : 0;
        if (estimate.count > 0) rest = Math.max(rest, estimate.from(junction) * estimate.unit);
        costs[2 * visit + 1] = rest;
        if (rest < this.closestEstimate) {
          this.closest = visit;
          this.closestEstimate = rest;
        }
      }
      costs[2 * visit] = cost;
      records[4 * visit + PARENT] = parent;
      records[4 * visit + ARC] = word;
      this.queue.push(visit, bucketOf((cost + rest - this.foretold) * this.bucketsPerUnit));
      if (visit >= exits.count || cost + exits.costs[visit] >= this.cost) continue;
      this.cost = cost + exits.costs[visit];
      this.last = visit;
      this.reachedGoal = true;
    }
  }
}
