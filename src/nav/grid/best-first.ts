import {
  CHUNK_COLUMNS,
  CHUNK_MASK,
  CHUNK_SHIFT,
  CHUNK_SIZE,
  chunkXOf,
  chunkYOf,
  columnOf,
} from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, type Leap, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import { Estimate } from "./estimate.ts";
import { FIRST_LEAP, FROM_NOWHERE, Frontier, HALF_LENGTHS, LEAP_KINDS, ORDINARY_COSTS } from "./frontier.ts";
import { JumpScan } from "./jump-scan.ts";
import { NO_NODE } from "./node-table.ts";

/** What a search may take for granted about the ground, and where it has to stop. */
export interface Terms {
  /** No metre costs less. */
  cheapest: number;
  /** Whether every chunk has been made, so that scanning far is cheap. */
  surveyed: boolean;
  /** Ways that cost this much or more are ignored. */
  costLimit: number;
  /** The most nodes to hold. */
  capacity: number;
}

/**
 * "best" finds a cheapest way, "hasty" heads for the goal and finds some way, and "flood" is like "best" but makes a
 * node of every cell that it reaches.
 */
export type Manner = "best" | "hasty" | "flood";
/** "cheaper-ground" means that the terms were wrong, and `cheapestMet` says by how much. */
export type Outcome = "found" | "exhausted" | "paused" | "full" | "cheaper-ground";

const HASTE = 2;
/** Within this many cells, single steps usually get there before jumps would have looked round. */
const SHORT_TRIP = 20;
const STEPS_BEFORE_JUMPING = 160;
/** Work is added up in words of lanes read, which keeps it a whole number. */
const WORDS_PER_NODE = 8;
const WORDS_PER_JUMP_POINT = 4;

/** Whether all of a cell's neighbours are in its chunk. */
function isInner(x: number, y: number): boolean {
  return ((x + 1) & CHUNK_MASK) > 1 && ((y + 1) & CHUNK_MASK) > 1;
}

/** The steps worth taking from a uniform node: any other is matched by a way round it. */
function onwardLinks(arrival: number, links: number): number {
  if (arrival >= FROM_NOWHERE) return links;
  if (arrival >= 4) return links & ((1 << arrival) | (1 << (arrival - 4)) | (1 << ((arrival - 3) & 3)));
  const right = (arrival + 1) & 3;
  const left = (arrival + 3) & 3;
  let onward = 1 << arrival;
  if (links & (1 << right) && (links & (16 << right)) === 0) onward |= (1 << right) | (16 << arrival);
  if (links & (1 << left) && (links & (16 << (arrival ^ 2))) === 0) onward |= (1 << left) | (16 << left);
  return links & onward;
}

/** A* that jumps wherever the ground is uniform, and steps over costs, floors, ledges and leaps. */
export class BestFirst {
  readonly frontier: Frontier;
  cheapestMet = 1;
  private readonly walk: WalkMap;
  private readonly jumps: JumpScan;
  /** Whether it makes a node of every cell. */
  floods = false;
  private capacity = 0;
  private stepsBeforeJumping = 0;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.frontier = new Frontier(new Estimate(walk.diagonals));
    this.jumps = new JumpScan(walk, this.frontier);
  }

  get reachedGoal(): boolean {
    return this.frontier.reachedGoal;
  }

  /** Both are nodes. A goal that is not open only gives the search its heading. */
  start(start: NavPosition, goal: NavPosition, manner: Manner, terms: Terms): void {
    const short = Math.max(Math.abs(start.x - goal.x), Math.abs(start.y - goal.y)) <= SHORT_TRIP;
    this.floods = manner === "flood";
    this.stepsBeforeJumping = short ? STEPS_BEFORE_JUMPING : 0;
    this.cheapestMet = terms.cheapest;
    this.capacity = terms.capacity;
    this.frontier.estimate.aim(goal, terms.cheapest, manner === "hasty" ? HASTE : 1);
    this.frontier.reset(start, goal, terms.costLimit);
    this.jumps.aim(goal.x, goal.y, terms.surveyed);
  }

  /** Searches until the budget is down to `keep`. */
  run(budget: Budget, keep: number): Outcome {
    const { frontier } = this;
    while (budget.left > keep) {
      if (frontier.nodes.load >= this.capacity) return "full";
      const node = frontier.next();
      if (node === NO_NODE) return frontier.reachedGoal ? "found" : "exhausted";
      budget.charge(this.expand(node) / WORDS_PER_NODE);
      if (this.cheapestMet < frontier.estimate.cheapest) return "cheaper-ground";
    }
    return "paused";
  }

  /** Has a flood look again from all that it reached in an edited chunk, and returns whether there was any. */
  revisit(key: number): boolean {
    const chunk = this.walk.chunkAt(chunkXOf(key), chunkYOf(key));
    let reached = false;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const x = chunkXOf(key) * CHUNK_SIZE + (column & CHUNK_MASK);
      const y = chunkYOf(key) * CHUNK_SIZE + (column >> CHUNK_SHIFT);
      for (let layer = 0; layer < chunk.layersIn(column); layer++) {
        const node = this.frontier.nodes.find(x, y, layer);
        if (node <= 0) continue;
        this.expand(node);
        reached = true;
      }
    }
    return reached;
  }

  /** Returns the work that it took, in words. */
  private expand(node: number): number {
    const { frontier, jumps } = this;
    const { nodes } = frontier;
    const x = nodes.xs[node];
    const y = nodes.ys[node];
    const layer = nodes.layers[node];
    const chunk = this.walk.chunkOf(x, y);
    const column = columnOf(x, y);
    if (chunk.cheapest < this.cheapestMet) this.cheapestMet = chunk.cheapest;
    // An edit may have taken the floor away while the search was paused.
    if (layer > 0 && layer >= chunk.layersIn(column)) return WORDS_PER_NODE;
    const slot = chunk.slotOf(column, layer);
    if (this.floods || !isUniform(chunk.lanes, x, y)) {
      if (layer === 0 && !chunk.targetLayers && isInner(x, y))
        frontier.stepWithin(node, x, y, chunk.costs ?? ORDINARY_COSTS, chunk.links[slot]);
      else this.step(node, chunk, slot, x, y, chunk.links[slot]);
      const leaps = chunk.leaps?.get(slot);
      if (leaps) this.leap(node, chunk.costOf(slot), leaps);
      return WORDS_PER_NODE;
    }
    const onward = onwardLinks(frontier.arrivals[node], chunk.links[slot]);
    if (this.stepsBeforeJumping > 0) {
      this.stepsBeforeJumping--;
      this.step(node, chunk, slot, x, y, onward);
      return WORDS_PER_NODE;
    }
    const known = nodes.count;
    jumps.words = 0;
    jumps.expand(node, chunk, x, y, onward);
    return WORDS_PER_NODE + jumps.words + (nodes.count - known) * WORDS_PER_JUMP_POINT;
  }

  private step(node: number, chunk: WalkChunk, slot: number, x: number, y: number, directions: number): void {
    const { frontier } = this;
    const cost = frontier.costs[node];
    const here = chunk.costOf(slot);
    for (let rest = directions; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      const nextX = x + DIRECTION_X[direction];
      const nextY = y + DIRECTION_Y[direction];
      const layer = chunk.targetLayer(slot, direction);
      const next = ((x ^ nextX) | (y ^ nextY)) >> CHUNK_SHIFT ? this.walk.chunkOf(nextX, nextY) : chunk;
      const there = next.costOf(next.slotOf(columnOf(nextX, nextY), layer));
      frontier.reach(nextX, nextY, layer, cost + (here + there) * HALF_LENGTHS[direction], node, direction);
    }
  }

  private leap(node: number, here: number, leaps: readonly Leap[]): void {
    const { frontier } = this;
    for (const { x, y, layer, kind, length } of leaps) {
      const cost = frontier.costs[node] + (length * (here + this.walk.costAt(x, y, layer))) / 2;
      frontier.reach(x, y, layer, cost, node, FIRST_LEAP + LEAP_KINDS.indexOf(kind));
    }
  }
}
