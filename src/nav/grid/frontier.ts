import { CHUNK_COLUMNS, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, type LeapKind } from "../../terrain/walk/walk-chunk.ts";
import { grown } from "../grown.ts";
import { BucketQueue, bucketOf } from "./bucket-queue.ts";
import type { Estimate } from "./estimate.ts";
import { NO_NODE, NodeTable } from "./node-table.ts";

/** The goal is always the first node of the table. */
export const GOAL = 0;
/** An arrival below this is the direction of the last step. */
export const FROM_NOWHERE = 8;
export const FIRST_LEAP = 9;
export const LEAP_KINDS: readonly LeapKind[] = ["jump", "ladder", "flight", "drop"];

/** Sums of the same steps in another order differ by less. */
const SAME_COST = 1e-7;
const BUCKETS_PER_STEP = 8;
/** By direction. A step costs half its length at the rate of each end. */
export const HALF_LENGTHS = Float64Array.from(DIRECTION_X, (_, direction) => (direction < 4 ? 0.5 : Math.SQRT1_2));
/** For a chunk that has no `costs`. */
export const ORDINARY_COSTS = new Float32Array(CHUNK_COLUMNS).fill(1);
const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
const STEP_COLUMNS = STEP_X.map((dx, direction) => dx + STEP_Y[direction] * CHUNK_SIZE);
const SOUTH_EAST = CHUNK_SIZE + 1;
const SOUTH_WEST = CHUNK_SIZE - 1;

/** 1 if `cost` beats the node's, else 0. A node not yet met has a negative number, and must beat the goal's. */
function isBelow(cost: number, costs: Float64Array, node: number): number {
  return +(cost < costs[node & ~(node >> 31)]);
}

/**
 * What a best-first search knows: the cheapest way so far to each node, and which nodes to look at next.
 * Order within a bucket is loose, so a node is looked at again if a cheaper way to it turns up.
 */
export class Frontier {
  readonly nodes = new NodeTable();
  readonly estimate: Estimate;
  costs = new Float64Array(this.nodes.xs.length);
  parents = new Int32Array(this.nodes.xs.length);
  arrivals = new Uint8Array(this.nodes.xs.length);
  /** The node that seems nearest the goal. */
  closest = NO_NODE;
  private closestEstimate = Infinity;
  private estimates = new Float64Array(this.nodes.xs.length);
  private waiting = new Uint8Array(this.nodes.xs.length);
  private origin = 0.5;
  private bucketsPerUnit = 1.5;
  private readonly queue = new BucketQueue();

  constructor(estimate: Estimate) {
    this.estimate = estimate;
  }

  get reachedGoal(): boolean {
    return this.closest === GOAL;
  }

  /** Both are nodes, and the estimate is aimed at `goal`. Ways that cost `costLimit` or more are ignored. */
  reset(start: NavPosition, goal: NavPosition, costLimit: number): void {
    const { nodes, estimate } = this;
    nodes.clear();
    nodes.add(goal.x | 0, goal.y | 0, goal.layer);
    this.costs[GOAL] = costLimit;
    this.closest = NO_NODE;
    this.closestEstimate = Infinity;
    this.origin = estimate.from(start.x, start.y);
    this.bucketsPerUnit = BUCKETS_PER_STEP / estimate.cheapest;
    this.queue.reset(0);
    this.reach(start.x | 0, start.y | 0, start.layer, 0, NO_NODE, FROM_NOWHERE);
  }

  /** Notes a way to a node. */
  reach(x: number, y: number, layer: number, cost: number, parent: number, arrival: number): void {
    const fresh = this.nodes.count;
    const node = this.nodes.add(x, y, layer);
    if (node === fresh) this.admit(node, x, y);
    else if (cost > this.costs[node] - SAME_COST) return;
    this.record(node, cost, parent, arrival);
  }

  /**
   * Does what `reach` would for each of a node's `links`, which must stay on the lowest layer of its chunk.
   * This is the inner loop on rough ground, so it sifts the neighbours first without a branch to mispredict.
   */
  stepWithin(node: number, x: number, y: number, perMetre: Float32Array, links: number): void {
    const { nodes, costs } = this;
    const place = nodes.homes[node];
    const { places, base } = nodes;
    const column = columnOf(x, y);
    const cost = costs[node];
    const here = perMetre[column];
    const straight = cost + SAME_COST + here * 0.5;
    const diagonal = cost + SAME_COST + here * Math.SQRT1_2;
    const cheaper =
      isBelow(straight + perMetre[column + 1] * 0.5, costs, places[place + 1] - base) |
      (isBelow(straight + perMetre[column + CHUNK_SIZE] * 0.5, costs, places[place + CHUNK_SIZE] - base) << 1) |
      (isBelow(straight + perMetre[column - 1] * 0.5, costs, places[place - 1] - base) << 2) |
      (isBelow(straight + perMetre[column - CHUNK_SIZE] * 0.5, costs, places[place - CHUNK_SIZE] - base) << 3) |
      (isBelow(diagonal + perMetre[column + SOUTH_EAST] * Math.SQRT1_2, costs, places[place + SOUTH_EAST] - base) <<
        4) |
      (isBelow(diagonal + perMetre[column + SOUTH_WEST] * Math.SQRT1_2, costs, places[place + SOUTH_WEST] - base) <<
        5) |
      (isBelow(diagonal + perMetre[column - SOUTH_EAST] * Math.SQRT1_2, costs, places[place - SOUTH_EAST] - base) <<
        6) |
      (isBelow(diagonal + perMetre[column - SOUTH_WEST] * Math.SQRT1_2, costs, places[place - SOUTH_WEST] - base) << 7);
    for (let rest = cheaper & links; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      const offset = STEP_COLUMNS[direction];
      const nextX = x + STEP_X[direction];
      const nextY = y + STEP_Y[direction];
      const fresh = nodes.count;
      const next = nodes.addAt(place + offset, nextX, nextY, 0);
      if (next === fresh) this.admit(next, nextX, nextY);
      this.record(next, cost + (here + perMetre[column + offset]) * HALF_LENGTHS[direction], node, direction);
    }
  }

  private record(node: number, cost: number, parent: number, arrival: number): void {
    this.costs[node] = cost;
    this.parents[node] = parent;
    this.arrivals[node] = arrival;
    if (node === GOAL) {
      this.closest = GOAL;
      this.closestEstimate = -1;
    } else {
      this.waiting[node] = 1;
      this.queue.push(node, bucketOf((cost + this.estimates[node] - this.origin) * this.bucketsPerUnit));
    }
  }

  /** The next node that could lead to a cheaper way to the goal, or `NO_NODE`. */
  next(): number {
    const limit = this.costs[GOAL] - SAME_COST;
    for (;;) {
      const node = this.queue.pop(bucketOf((limit - this.origin) * this.bucketsPerUnit));
      if (node === NO_NODE) return node;
      if (this.waiting[node] === 0) continue;
      this.waiting[node] = 0;
      if (this.costs[node] + this.estimates[node] < limit) return node;
    }
  }

  private admit(node: number, x: number, y: number): void {
    if (node === this.costs.length) this.grow(2 * node);
    const estimate = this.estimate.from(x, y);
    this.estimates[node] = estimate;
    if (estimate < this.closestEstimate) {
      this.closest = node;
      this.closestEstimate = estimate;
    }
  }

  private grow(capacity: number): void {
    this.costs = grown(this.costs, capacity);
    this.estimates = grown(this.estimates, capacity);
    this.parents = grown(this.parents, capacity);
    this.arrivals = grown(this.arrivals, capacity);
    this.waiting = grown(this.waiting, capacity);
  }
}
