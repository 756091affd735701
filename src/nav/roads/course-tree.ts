import { MinHeap } from "../../base/min-heap.ts";
import { length, type Point } from "../../base/point.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { Ramp } from "./ramps.ts";
import type { RoadGraph } from "./road-graph.ts";

export const TREE_BYTES_PER_NODE = 13;

const NODE_WORK = 3;
const STEPS_PER_WORK = 8;
const UNSEEN = 0;
const SEEN = 1;
const SETTLED = 2;

/** The part of a course that is on the graph, with the indexes of the ramps that it uses. */
export interface GraphPath {
  readonly entry: number;
  readonly exit: number;
  readonly steps: Int32Array;
  readonly metres: number;
}

/**
 * The cheapest ways to one destination, searched backwards from its exits and only as far as is asked. Aimed at a
 * start it is A*. Without an aim it is Dijkstra's search, and goes on from where it stopped for each new start.
 */
export class CourseTree {
  private readonly graph: RoadGraph;
  private readonly budget: Budget;
  private readonly states: Uint8Array;
  private readonly costs: Float64Array;
  /** By node, the step towards the destination, or `~index` of the exit that leaves the graph there. */
  private readonly onward: Int32Array;
  private readonly frontier = new MinHeap();
  private leastWidth = 0;
  private blocked: ReadonlySet<number> | undefined;
  private aim: Point | undefined;

  constructor(graph: RoadGraph, budget: Budget) {
    this.graph = graph;
    this.budget = budget;
    this.states = new Uint8Array(graph.nodes.length);
    this.costs = new Float64Array(graph.nodes.length);
    this.onward = new Int32Array(graph.nodes.length);
  }

  /** Starts afresh. */
  plant(exits: readonly Ramp[], leastWidth: number, aim?: Point, blocked?: ReadonlySet<number>): this {
    this.states.fill(UNSEEN);
    this.budget.charge(this.states.length >> 10);
    this.frontier.clear();
    this.leastWidth = leastWidth;
    this.aim = aim;
    this.blocked = blocked?.size ? blocked : undefined;
    for (const [index, { node, cost }] of exits.entries()) this.reach(node, cost, ~index);
    return this;
  }

  /** The cheapest path from any of the entries. */
  *pathFrom(entries: readonly Ramp[]): Sliced<GraphPath | undefined> {
    const { states, costs, frontier } = this;
    let [best, bestCost] = [-1, Infinity];
    for (const [index, { node, cost }] of entries.entries()) {
      // The frontier bounds the cost of every node behind it: with an aim, the cost of the whole way.
      const limit = this.aim ? bestCost : bestCost - cost;
      while (states[node] !== SETTLED && frontier.lowest < limit) {
        this.settle(frontier.pop());
        if (this.budget.charge(NODE_WORK)) yield;
      }
      if (states[node] === SETTLED && cost + costs[node] < bestCost) [best, bestCost] = [index, cost + costs[node]];
    }
    return best < 0 ? undefined : this.trace(best, entries[best].node);
  }

  /** Grows the whole tree. Returns a test of whether a node is in it, which holds until the next planting. */
  *spread(): Sliced<(node: number) => boolean> {
    while (this.frontier.size > 0) {
      this.settle(this.frontier.pop());
      if (this.budget.charge(NODE_WORK)) yield;
    }
    return (node) => this.states[node] === SETTLED;
  }

  private settle(node: number): void {
    const { states, blocked, leastWidth } = this;
    if (states[node] === SETTLED) return;
    states[node] = SETTLED;
    const { firstStep, steps, stepEnds, costs, widths } = this.graph;
    for (let at = firstStep[node]; at < firstStep[node + 1]; at++) {
      const step = steps[at];
      const edge = step >> 1;
      if (states[stepEnds[step]] === SETTLED || widths[edge] < leastWidth || blocked?.has(edge)) continue;
      this.reach(stepEnds[step], this.costs[node] + costs[edge], step ^ 1);
    }
  }

  private reach(node: number, cost: number, onward: number): void {
    if (this.states[node] === SEEN && cost >= this.costs[node]) return;
    this.states[node] = SEEN;
    this.costs[node] = cost;
    this.onward[node] = onward;
    const { aim, graph } = this;
    this.frontier.push(node, aim ? cost + length(graph.nodes[node].x - aim.x, graph.nodes[node].y - aim.y) : cost);
  }

  private trace(entry: number, first: number): GraphPath {
    const { graph, onward } = this;
    const steps: number[] = [];
    let metres = 0;
    let step = onward[first];
    for (; step >= 0; step = onward[graph.stepEnds[step]]) {
      steps.push(step);
      metres += graph.lengthOf(step >> 1);
    }
    this.budget.charge(Math.ceil(steps.length / STEPS_PER_WORK));
    return { entry, exit: ~step, steps: new Int32Array(steps), metres };
  }
}
