import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { grown } from "../grown.ts";
import { FROM_NOWHERE, type Frontier } from "./frontier.ts";
import { NO_NODE } from "./node-table.ts";

/** Square metres between two runs that are only rounding. */
const IN_LINE = 1e-9;

/**
 * A path as the places where its runs meet, in metres. A run is a leap, a single step, or several equal steps over
 * one layer at one cost.
 * Places are numbered by the steps taken so far, so that any cell of a run can be named too.
 */
export class CellTrail {
  count = 0;
  xs = new Float64Array(4);
  ys = new Float64Array(4);
  layers = new Uint8Array(4);
  /** The cost so far. */
  costs = new Float64Array(4);
  /** The steps so far. */
  steps = new Int32Array(4);
  /** `FIRST_LEAP` and up where a leap lands, and 0 elsewhere. */
  leaps = new Uint8Array(4);
  private readonly chain: number[] = [];

  /** Of all of it. */
  get cost(): number {
    return this.costs[this.count - 1];
  }

  clear(): void {
    this.count = 0;
  }

  /** Adds a run of `steps` steps. */
  add(x: number, y: number, layer: number, cost: number, steps: number, leap = 0): void {
    const at = this.count++;
    if (at === this.xs.length) this.grow(2 * at);
    this.xs[at] = x;
    this.ys[at] = y;
    this.layers[at] = layer;
    this.costs[at] = cost;
    this.steps[at] = at > 0 ? this.steps[at - 1] + steps : 0;
    this.leaps[at] = leap;
  }

  /** Carries the last run on by `steps` more. */
  lengthen(x: number, y: number, cost: number, steps: number): void {
    const at = this.count - 1;
    this.xs[at] = x;
    this.ys[at] = y;
    this.costs[at] = cost;
    this.steps[at] += steps;
  }

  /** Turns all from place `first` on round. It must have no leap. */
  reverseFrom(first: number): void {
    const { xs, ys, layers, costs, steps } = this;
    const last = this.count - 1;
    const bothCosts = costs[first] + costs[last];
    const bothSteps = steps[first] + steps[last];
    for (let low = first, high = last; low <= high; low++, high--) {
      const x = xs[low];
      const y = ys[low];
      const layer = layers[low];
      const cost = costs[low];
      const step = steps[low];
      xs[low] = xs[high];
      ys[low] = ys[high];
      layers[low] = layers[high];
      costs[low] = bothCosts - costs[high];
      steps[low] = bothSteps - steps[high];
      xs[high] = x;
      ys[high] = y;
      layers[high] = layer;
      costs[high] = bothCosts - cost;
      steps[high] = bothSteps - step;
    }
  }

  /** Adds a short straight move to `spot`, if it is not there already. Its ground costs `perMetre`. */
  moveTo({ x, y, layer }: NavPosition, perMetre: number): void {
    const last = this.count - 1;
    const dx = x - this.xs[last];
    const dy = y - this.ys[last];
    if (dx !== 0 || dy !== 0) this.add(x, y, layer, this.costs[last] + Math.sqrt(dx * dx + dy * dy) * perMetre, 1);
  }

  /** Adds the way that a search found to `end`. The trail must be at that search's start. */
  follow(frontier: Frontier, end: number, agent: NavAgent): void {
    const { chain } = this;
    const { xs, ys, layers } = frontier.nodes;
    const { costs, parents, arrivals } = frontier;
    const before = this.cost;
    const centre = agent.centreOf(0);
    let links = 0;
    for (let node = end; parents[node] !== NO_NODE; node = parents[node]) chain[links++] = node;
    while (links > 0) {
      const node = chain[--links];
      const parent = parents[node];
      const cost = before + costs[node];
      const dx = xs[node] - xs[parent];
      const dy = ys[node] - ys[parent];
      if (arrivals[node] < FROM_NOWHERE) this.run(dx, dy, layers[node], cost, agent.walk.diagonals);
      else this.add(xs[node] + centre, ys[node] + centre, layers[node], cost, 1, arrivals[node]);
    }
  }

  /** Adds whole steps as a jump takes them: the diagonal or vertical ones first. */
  run(dx: number, dy: number, layer: number, cost: number, diagonals: boolean): void {
    const last = this.count - 1;
    const x = this.xs[last];
    const y = this.ys[last];
    const glided = diagonals ? Math.min(Math.abs(dx), Math.abs(dy)) : Math.abs(dy);
    const straight = diagonals ? Math.max(Math.abs(dx), Math.abs(dy)) - glided : Math.abs(dx);
    if (glided > 0 && straight > 0) {
      const glidedMetres = diagonals ? glided * Math.SQRT2 : glided;
      const bendCost = this.costs[last] + ((cost - this.costs[last]) * glidedMetres) / (glidedMetres + straight);
      this.add(diagonals ? x + Math.sign(dx) * glided : x, y + Math.sign(dy) * glided, 0, bendCost, glided);
    }
    if (glided + straight > 0) this.add(x + dx, y + dy, layer, cost, straight > 0 ? straight : glided);
  }

  /** Whether the runs either side of a place are in line. A short move at an end may double back, but a step may not. */
  goesStraightAt(at: number): boolean {
    const { xs, ys, leaps } = this;
    if (leaps[at] !== 0 || leaps[at + 1] !== 0) return false;
    const inX = xs[at] - xs[at - 1];
    const inY = ys[at] - ys[at - 1];
    const outX = xs[at + 1] - xs[at];
    const outY = ys[at + 1] - ys[at];
    return (
      Math.abs(inX * outY - inY * outX) < IN_LINE &&
      (inX * outX + inY * outY > 0 || this.isShortMove(at) || this.isShortMove(at + 1))
    );
  }

  private isShortMove(at: number): boolean {
    return Math.max(Math.abs(this.xs[at] - this.xs[at - 1]), Math.abs(this.ys[at] - this.ys[at - 1])) < 1;
  }

  private grow(capacity: number): void {
    this.xs = grown(this.xs, capacity);
    this.ys = grown(this.ys, capacity);
    this.layers = grown(this.layers, capacity);
    this.costs = grown(this.costs, capacity);
    this.steps = grown(this.steps, capacity);
    this.leaps = grown(this.leaps, capacity);
  }
}
