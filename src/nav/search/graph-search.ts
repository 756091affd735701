import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Budget } from "../budget.ts";
import { BucketQueue, bucketOf } from "../grid/bucket-queue.ts";
import { Estimate } from "../grid/estimate.ts";
import { NO_NODE } from "../grid/node-table.ts";
import { grown } from "../grown.ts";
import { ARC_STRIDE, KIND_BITS, KIND_MASK, ONWARD, PAGE_MASK, PAGE_SHIFT, TARGET_SHIFT } from "../index/arcs.ts";
import type { JunctionGraph } from "../index/junction-graph.ts";
import { ARCS, FIELD_SHIFT, LAYER_AND_TURNS, TURNS_SHIFT, WAY_COUNT, X, Y } from "../index/junction-table.ts";
import { ROW_MASK, ROW_SHIFT } from "../index/landmarks.ts";
import type { SearchIndex } from "../index/search-index.ts";
import { GraphEnd } from "./graph-end.ts";
import { LandmarkEstimate } from "./landmark-estimate.ts";

/** "missed" means that it needs a part of the graph that is not there, or that the graph has changed under it. */
export type GraphOutcome = "found" | "exhausted" | "paused" | "missed";

/** Arcs keep their costs in 32 bits, so sums that should be equal differ by up to this share. */
const ROUNDING = 2e-7;
/** And landmarks round theirs, by this much on the cheapest ground. */
const SAME_COST = 2e-4;
const BUCKETS_PER_STEP = 16;
/** Distance on the grid is not worth working out where it is less than this share of what landmarks foretell. */
const GRID_SHARE = 0.7;
/** Times that a search turns back between looks for a better landmark. */
const PATIENCE = 12;
const WORK_PER_SEARCH = 8;
const WORK_PER_END_ARC = 1 / 4;
/** Work is added up in arcs looked at, which keeps it a whole number. */
const ARCS_PER_NODE = 16;
const ARCS_PER_JUNCTION = 8;
const ARCS_PER_VISIT = 6;
const LAST_BASE = 2 ** 30;
/** A visit's whole numbers lie side by side: its junction, the visit before it, the arc from there, and 1 while it waits. */
const JUNCTION = 0;
const PARENT = 1;
const ARC = 2;
const WAITING = 3;

/** A* over the junction graph. A visit is a junction that it has reached; they are numbered from 0 up. */
export class GraphSearch {
  start = new GraphEnd();
  /** The first visits are the junctions of its arcs, in their order. */
  goal = new GraphEnd();
  /** Of the best way so far, or the limit. */
  cost = Infinity;
  reachedGoal = false;
  /** The last visit of that way, or `NO_NODE` if it passes no junction. */
  last = NO_NODE;
  /** Whether it runs from the goal that it was given to the start, so that the two have changed places. */
  isReversed = false;
  /** What the estimate said of the start. */
  foretold = 0.5;
  private records = new Int32Array(4 * 4);
  /** For each visit, its cost and then its estimate, which is negative until it is needed. */
  private costs = new Float64Array(2 * 4);
  private count = 0;
  /** By junction, `base` + its visit. Raising `base` empties them all without touching them. */
  private visits = new Int32Array(0);
  private base = 1;
  private slack = 0.5;
  private revision = 0;
  private readonly index: SearchIndex;
  private readonly onGrid: Estimate;
  private readonly estimate = new LandmarkEstimate();
  /** How often it may turn back before the landmarks are reconsidered, and the visit that it expanded last. */
  private patience = 0;
  private latest = NO_NODE;
  private heedsGrid = true;
  /** Whether the grid knew better than any landmark at the visit that is being expanded. */
  private goesByGrid = true;
  private bucketsPerUnit = 1.5;
  private readonly queue = new BucketQueue();
  /** A visit that is as good as any in the queue, and is spared the way through it. */
  private inHand = NO_NODE;
  /** The arcs of one junction that are worth following. */
  private sifted = new Int32Array(64);

  constructor(index: SearchIndex) {
    this.index = index;
    this.onGrid = new Estimate(index.walk.diagonals);
  }

  /**
   * Joins two open nodes to the graph, which must be current, and returns whether it has the tiles for that. Ways that
   * cost `costLimit` or more are ignored. One that `mustEnd` is never asked for its `closest`, so it may run backwards.
   */
  begin(start: NavPosition, goal: NavPosition, costLimit: number, mustEnd: boolean, budget: Budget): boolean {
    const { index } = this;
    const entries = this.start.arcs;
    const exits = this.goal.arcs;
    const { graph, cheapest } = index;
    const { finder } = graph;
    this.reset(start, goal, costLimit);
    graph.credit = 0;
    graph.missed = false;
    const startTile = graph.tileOf(start.x | 0, start.y | 0);
    const goalTile = graph.tileOf(goal.x | 0, goal.y | 0);
    if (graph.missed) return false;
    this.onGrid.aim(goal, cheapest, 1);
    this.foretold = this.onGrid.from(start.x, start.y);
    let direct = finder.costBetween(startTile, start, goalTile, goal);
    if (direct <= this.foretold * (1 + ROUNDING)) {
      this.start.detach();
      this.goal.detach();
    } else {
      this.goal.join(index, goalTile, true);
      this.start.join(index, startTile, false);
      direct = Math.min(direct, this.start.costWithinBlock(this.goal));
    }
    budget.charge(WORK_PER_SEARCH + graph.takeWork() + (entries.count + exits.count) * WORK_PER_END_ARC);
    if (graph.missed) {
      finder.forgetBlocks();
      return false;
    }
    this.reachedGoal = direct < costLimit;
    this.cost = Math.min(direct, costLimit);
    this.slack = SAME_COST * cheapest;
    this.bucketsPerUnit = BUCKETS_PER_STEP / cheapest;
    this.queue.reset(0);
    if (entries.count > 0 && exits.count > 0) this.setOut(graph, mustEnd && index.isWhole && !graph.directed);
    return true;
  }

  /** The visit that seems nearest the goal. */
  get closest(): number {
    const { fields } = this.index.graph.table;
    let closest = NO_NODE;
    let least = Infinity;
    for (let visit = 0; visit < this.count; visit++) {
      if (this.costs[2 * visit] === Infinity) continue;
      const rest = this.restFrom(this.junctionOf(visit), fields);
      if (rest < least) [closest, least] = [visit, rest];
    }
    return closest;
  }

  /** Whether the ground or the graph has changed since it began, so that its visits may name other junctions. */
  get isStale(): boolean {
    return this.index.revision !== this.revision || !this.index.graph.isCurrent;
  }

  /** Searches until the budget is down to `keep`. */
  run(budget: Budget, keep: number): GraphOutcome {
    if (this.isStale) return "missed";
    const { graph } = this.index;
    const { queue, estimate } = this;
    const { fields, pages } = graph.table;
    const allowance = Math.min(budget.left - keep, 2 ** 24) * ARCS_PER_NODE;
    let outcome: GraphOutcome = "paused";
    let work = 0;
    this.makeRoom(graph, 0);
    while (work < allowance) {
      const limit = this.cost * (1 - ROUNDING) - this.slack;
      const visit = this.inHand >= 0 ? this.inHand : queue.pop(bucketOf((limit - this.foretold) * this.bucketsPerUnit));
      this.inHand = NO_NODE;
      if (visit < 0) {
        outcome = this.reachedGoal ? "found" : "exhausted";
        break;
      }
      const { records, costs, count } = this;
      if (records[4 * visit + WAITING] === 0 || costs[2 * visit] + costs[2 * visit + 1] >= limit) continue;
      if (records[4 * visit + PARENT] !== this.latest && --this.patience === 0) {
        this.patience = PATIENCE;
        estimate.reconsider(records[4 * visit + JUNCTION], Math.min(costs[2 * visit + 1] / estimate.unit, 2 ** 30) | 0);
      }
      if (estimate.count > 0 && this.putsOff(visit, fields)) continue;
      records[4 * visit + WAITING] = 0;
      this.latest = visit;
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
      if (2 * (count + ways) > costs.length || ways > this.sifted.length) this.makeRoom(graph, ways);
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
    this.start.node = start;
    this.goal.node = goal;
    this.cost = costLimit;
    this.reachedGoal = false;
    this.last = this.latest = this.inHand = NO_NODE;
    this.isReversed = false;
    this.revision = this.index.revision;
    this.base += this.count;
    this.count = 0;
    if (this.base < LAST_BASE) return;
    this.visits.fill(0);
    this.base = 1;
  }

  /** Chooses its landmarks and its direction, and takes the arcs from the start. */
  private setOut(graph: JunctionGraph, mayReverse: boolean): void {
    const { estimate } = this;
    let nearest = this.start.arcs.cheapest();
    let first = this.start.arcs.words[nearest] >> TARGET_SHIFT;
    const nearestExit = this.goal.arcs.cheapest();
    let last = this.goal.arcs.words[nearestExit] >> TARGET_SHIFT;
    // Heading for a landmark takes fewer steps than heading away from one.
    if (estimate.choose(this.index.steering, first, last) && mayReverse) {
      this.reverse();
      last = first;
      nearest = nearestExit;
      first = this.start.arcs.words[nearest] >> TARGET_SHIFT;
    }
    const entries = this.start.arcs;
    const exits = this.goal.arcs;
    estimate.aim(exits, last);
    this.heedsGrid = true;
    this.goesByGrid = estimate.count === 0;
    this.patience = PATIENCE;
    if (estimate.count > 0) {
      const foretold = estimate.from(first) * estimate.unit - entries.costs[nearest];
      this.heedsGrid = this.foretold > GRID_SHARE * foretold;
      this.foretold = Math.max(this.foretold, foretold);
    }
    this.makeRoom(graph, exits.count + entries.count);
    for (let exit = 0; exit < exits.count; exit++) this.admit(exits.words[exit] >> TARGET_SHIFT);
    this.relax(NO_NODE, entries.words, entries.costs, 0, entries.count, 1, -1, graph.table.fields);
  }

  private reverse(): void {
    const { start } = this;
    this.start = this.goal;
    this.goal = start;
    this.onGrid.aim(start.node, this.onGrid.cheapest, 1);
    this.isReversed = true;
  }

  /** For every junction, and for `more` visits. */
  private makeRoom({ table }: JunctionGraph, more: number): void {
    if (table.end > this.visits.length) this.visits = grown(this.visits, table.end + (table.end >> 2) + 256);
    if (more > this.sifted.length) this.sifted = new Int32Array(2 * more);
    if (2 * (this.count + more) <= this.costs.length) return;
    this.records = grown(this.records, 8 * (this.count + more));
    this.costs = grown(this.costs, 4 * (this.count + more));
  }

  /** A new visit heeds only what steered its parent. This has it heed all, and returns whether that moved it back in the queue. */
  private putsOff(visit: number, fields: Int32Array): boolean {
    const { records, costs } = this;
    const rest = this.restFrom(records[4 * visit + JUNCTION], fields);
    if ((rest - costs[2 * visit + 1]) * this.bucketsPerUnit < 1) return false;
    costs[2 * visit + 1] = rest;
    this.queue.push(visit, bucketOf((costs[2 * visit] + rest - this.foretold) * this.bucketsPerUnit));
    return true;
  }

  private restFrom(junction: number, fields: Int32Array): number {
    const { estimate } = this;
    const rest = estimate.count > 0 ? estimate.from(junction) * estimate.unit : -1;
    if (!this.heedsGrid) return rest;
    const onGrid = this.onGrid.from(fields[(junction << FIELD_SHIFT) + X], fields[(junction << FIELD_SHIFT) + Y]);
    this.goesByGrid = onGrid > rest;
    return this.goesByGrid ? onGrid : rest;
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
    const { visits, base, records, costs, estimate, queue, sifted } = this;
    const exits = this.goal.arcs;
    const soFar = parent < 0 ? 0 : costs[2 * parent];
    const { goesByGrid } = this;
    const { pages, consulted, guide, unit } = estimate;
    const row = consulted[guide];
    const middle = consulted[guide + 1];
    const margin = consulted[guide + 2];
    // Sifting first spares a branch that cannot be foretold.
    let kept = 0;
    for (let arc = first, end = first + stride * count; arc < end; arc += stride) {
      sifted[kept] = arc;
      kept += (onward >> words[arc]) & 1;
    }
    for (let i = 0; i < kept; i++) {
      const word = words[sifted[i]];
      const junction = word >> TARGET_SHIFT;
      const cost = soFar + arcCosts[sifted[i]];
      let visit = (visits[junction] - base) | 0;
      if (visit < 0) visit = this.admit(junction);
      else if (cost * (1 + ROUNDING) >= costs[2 * visit]) continue;
      let rest = costs[2 * visit + 1];
      records[4 * visit + WAITING] = 1;
      if (rest < 0) {
        if (goesByGrid) {
          rest = this.onGrid.from(fields[(junction << FIELD_SHIFT) + X], fields[(junction << FIELD_SHIFT) + Y]);
        } else {
          const gap = (pages[junction >> ROW_SHIFT][(junction & ROW_MASK) + row] - middle) | 0;
          const units = ((gap ^ (gap >> 31)) + margin) | 0;
          rest = (units & ~(units >> 31)) * unit;
        }
        costs[2 * visit + 1] = rest;
      }
      costs[2 * visit] = cost;
      records[4 * visit + PARENT] = parent;
      records[4 * visit + ARC] = word;
      if (visit < exits.count && cost + exits.costs[visit] < this.cost) {
        this.cost = cost + exits.costs[visit];
        this.last = visit;
        this.reachedGoal = true;
      }
      if (cost + rest >= this.cost) continue;
      let bucket = bucketOf((cost + rest - this.foretold) * this.bucketsPerUnit);
      if (bucket <= queue.cursor) {
        const held = this.inHand;
        this.inHand = visit;
        if (held < 0) continue;
        visit = held;
        bucket = queue.cursor;
      }
      queue.push(visit, bucket);
    }
  }
}
