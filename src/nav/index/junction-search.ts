import { columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { Budget } from "../budget.ts";
import { BucketQueue } from "../grid/bucket-queue.ts";
import { NO_NODE } from "../grid/node-table.ts";
import { NO_WAY } from "./contraction.ts";
import type { Estimate } from "./estimate.ts";
import type { JunctionGraph } from "./junction-graph.ts";
import { NO_JUNCTION } from "./junction-grid.ts";

const SAME_COST = 1e-7;
const BUCKETS_PER_STEP = 2;
const WORK_PER_END = 8;
const WORK_PER_ARC = 1 / 8;
const WORK_PER_NODE = 1 / 2;
const LAST_STAMP = 2 ** 30;

/** The cheapest known ways between one end of a trip and some junctions. */
class Side {
  readonly stamps: Int32Array;
  readonly costs: Float64Array;
  /** The last way taken, or `NO_WAY` for a junction in sight of the end. */
  readonly ways: Int32Array;

  constructor(junctions: number) {
    this.stamps = new Int32Array(junctions);
    this.costs = new Float64Array(junctions);
    this.ways = new Int32Array(junctions);
  }
}

/** Searches a junction graph: up from the goal as far as the core, then by A* up from the start and through the core. */
export class JunctionSearch {
  readonly graph: JunctionGraph;
  /** Of the best way so far. Infinity without one. */
  cost = Infinity;
  /** The junctions of the way that was last traced. Only as many as `trace` returned count. */
  readonly junctions: number[] = [];
  private readonly estimate: Estimate;
  private readonly outward: Side;
  private readonly homeward: Side;
  private readonly estimates: Float64Array;
  private readonly waiting: Uint8Array;
  private readonly queue = new BucketQueue();
  private readonly inSight: number[] = [];
  private readonly order: number[] = [];
  private readonly chain: number[] = [];
  private ordered = 0;
  private traced = 0;
  private stamp = 0;
  private meeting = NO_JUNCTION;
  private closest = NO_JUNCTION;

  constructor(graph: JunctionGraph, estimate: Estimate) {
    const count = graph.xs.length;
    this.graph = graph;
    this.estimate = estimate;
    this.outward = new Side(count);
    this.homeward = new Side(count);
    this.estimates = new Float64Array(count);
    this.waiting = new Uint8Array(count);
  }

  /** Both are nodes that were open when the graph was built. The estimate must be aimed at `goal`. */
  start(start: NavPosition, goal: NavPosition, budget: Budget): void {
    const { graph, estimate, inSight } = this;
    if (++this.stamp === LAST_STAMP) {
      this.outward.stamps.fill(0);
      this.homeward.stamps.fill(0);
      this.stamp = 1;
    }
    this.meeting = this.closest = NO_JUNCTION;
    const direct = this.isUniformAt(start) && graph.grid.isDirect(start.x, start.y, goal.x, goal.y);
    this.cost = direct ? graph.metres(goal.x - start.x, goal.y - start.y) * this.perMetreAt(start) : Infinity;
    this.queue.reset(estimate.from(start.x, start.y, start.layer), BUCKETS_PER_STEP / estimate.cheapest);
    this.climbFrom(goal, budget);
    const count = this.listInSight(start, budget);
    const perMetre = this.perMetreAt(start);
    for (let i = 0; i < count; i++) this.reach(inSight[i], this.metresTo(start, inSight[i]) * perMetre, NO_WAY);
  }

  /** Searches while the budget lasts, and returns whether it is done. */
  run(budget: Budget): boolean {
    const { firstArc, arcTargets, arcCosts, arcWays } = this.graph.hierarchy;
    const { stamps, costs } = this.outward;
    const { waiting, estimates, stamp } = this;
    while (budget.left > 0) {
      const limit = this.cost - SAME_COST - this.estimate.rounding;
      const junction = this.queue.pop(limit);
      if (junction === NO_NODE) return true;
      if (waiting[junction] === 0) continue;
      waiting[junction] = 0;
      const cost = costs[junction];
      if (cost + estimates[junction] >= limit) continue;
      const end = firstArc[junction + 1];
      for (let arc = firstArc[junction]; arc < end; arc++) {
        const next = arcTargets[arc];
        const further = cost + arcCosts[arc];
        if (stamps[next] !== stamp || further < costs[next] - SAME_COST) this.reach(next, further, arcWays[arc]);
      }
      budget.left -= WORK_PER_NODE + (end - firstArc[junction]) * WORK_PER_ARC;
    }
    return false;
  }

  /** Lists the junctions on the best way to the goal, or else to the one that seems nearest it. Returns how many. */
  trace(): number {
    const { ways } = this.graph.hierarchy;
    const { chain, outward, homeward } = this;
    const top = this.cost < Infinity ? this.meeting : this.closest;
    this.traced = 0;
    if (top === NO_JUNCTION) return 0;
    let at = top;
    let links = 0;
    for (let way = outward.ways[at]; way !== NO_WAY; way = outward.ways[at]) {
      chain[links++] = way;
      at ^= ways[way] ^ ways[way + 1];
    }
    this.junctions[this.traced++] = at;
    while (links > 0) at = this.unpack(chain[--links], at);
    while (this.cost < Infinity && homeward.ways[at] !== NO_WAY) at = this.unpack(homeward.ways[at], at);
    return this.traced;
  }

  /** Lists the junctions along a way after `from`, which is one of its ends, and returns the other. */
  private unpack(way: number, from: number): number {
    const { ways } = this.graph.hierarchy;
    const backwards = ways[way] === from ? 0 : 1;
    if (ways[way + 2] !== NO_WAY)
      return this.unpack(ways[way + 3 - backwards], this.unpack(ways[way + 2 + backwards], from));
    this.junctions[this.traced++] = ways[way + 1 - backwards];
    return ways[way + 1 - backwards];
  }

  private reach(junction: number, cost: number, way: number): void {
    const { outward, homeward, estimates, graph } = this;
    if (outward.stamps[junction] !== this.stamp) {
      outward.stamps[junction] = this.stamp;
      const first = junction * graph.landmarks.count;
      estimates[junction] = this.estimate.bound(graph.xs[junction], graph.ys[junction], graph.distances, first);
      if (this.closest === NO_JUNCTION || estimates[junction] < estimates[this.closest]) this.closest = junction;
    }
    outward.costs[junction] = cost;
    outward.ways[junction] = way;
    if (homeward.stamps[junction] === this.stamp && cost + homeward.costs[junction] < this.cost) {
      this.cost = cost + homeward.costs[junction];
      this.meeting = junction;
    }
    this.waiting[junction] = 1;
    this.queue.push(junction, cost + estimates[junction]);
  }

  /** Arcs below the core form no loop, so taking the junctions in order settles each once, with no queue. */
  private climbFrom(goal: NavPosition, budget: Budget): void {
    const { firstArc, arcTargets, arcCosts, arcWays } = this.graph.hierarchy;
    const { costs, ways } = this.homeward;
    const count = this.listInSight(goal, budget);
    const perMetre = this.perMetreAt(goal);
    this.ordered = 0;
    for (let i = 0; i < count; i++) {
      const junction = this.inSight[i];
      if (this.homeward.stamps[junction] !== this.stamp) this.orderAbove(junction);
      costs[junction] = this.metresTo(goal, junction) * perMetre;
      ways[junction] = NO_WAY;
    }
    for (let i = this.ordered - 1; i >= 0; i--) {
      const junction = this.order[i];
      const end = firstArc[junction + 1];
      for (let arc = firstArc[junction]; arc < end; arc++) {
        const cost = costs[junction] + arcCosts[arc];
        if (cost > costs[arcTargets[arc]] - SAME_COST) continue;
        costs[arcTargets[arc]] = cost;
        ways[arcTargets[arc]] = arcWays[arc];
      }
      budget.left -= (end - firstArc[junction]) * WORK_PER_ARC;
    }
  }

  /** Lists a junction after all those that its arcs lead up to. */
  private orderAbove(junction: number): void {
    const { firstArc, arcTargets, inCore } = this.graph.hierarchy;
    const { stamps, costs } = this.homeward;
    stamps[junction] = this.stamp;
    costs[junction] = Infinity;
    if (inCore[junction] !== 0) return;
    for (let arc = firstArc[junction]; arc < firstArc[junction + 1]; arc++) {
      if (stamps[arcTargets[arc]] !== this.stamp) this.orderAbove(arcTargets[arc]);
    }
    this.order[this.ordered++] = junction;
  }

  /** The arcs of a junction on rough ground go everywhere. Those of a corner only suit paths that bend round it. */
  private listInSight(end: NavPosition, budget: Budget): number {
    const { graph, inSight } = this;
    const links = graph.landmarks.numbers.chunkOf(end.x, end.y).links[columnOf(end.x, end.y)];
    let count = this.isUniformAt(end) ? graph.grid.listInSight(end.x, end.y, links, links, inSight) : 0;
    inSight[count] = graph.junctionAt(end.x, end.y, end.layer);
    if (inSight[count] !== NO_JUNCTION) count++;
    budget.left -= WORK_PER_END + count;
    return count;
  }

  private isUniformAt({ x, y }: NavPosition): boolean {
    return isUniform(this.graph.landmarks.numbers.chunkOf(x, y).lanes, x, y);
  }

  private metresTo({ x, y }: NavPosition, junction: number): number {
    const { graph } = this;
    return graph.metres(graph.xs[junction] - x, graph.ys[junction] - y);
  }

  private perMetreAt({ x, y }: NavPosition): number {
    return this.graph.landmarks.numbers.chunkOf(x, y).costOf(columnOf(x, y));
  }
}
