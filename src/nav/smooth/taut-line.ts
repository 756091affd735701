import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import type { CellTrail } from "../grid/trail.ts";
import { type Chain, Funnel } from "./funnel.ts";
import { UniformStrip } from "./uniform-strip.ts";

const WORK_PER_WORD = 1 / 8;

/**
 * Pulls a trail taut in one pass, where it is all on uniform ground. Each step from row to row crosses a strip, and the
 * shortest line through those strips bends only at their ends, which are centres of nodes.
 */
export class TautLine {
  private readonly funnel = new Funnel();
  private readonly strip = new UniformStrip();
  /** The columns that the trail spans. A taut line keeps within them. */
  private lowest = 0;
  private highest = 0;
  /** The last strip crossed, and whether that was down (1) or up (−1). 0 before the first. */
  private low = 0;
  private high = 0;
  private heading = 0;

  /**
   * The nodes at which the line starts, bends and ends. Undefined if the trail leaves uniform ground, or might take more
   * work than `allowance`.
   */
  pull(trail: CellTrail, agent: NavAgent, budget: Budget, allowance: number): Chain | undefined {
    this.lowest = this.highest = agent.nodeOf(trail.xs[0]) | 0;
    for (let at = 0; at < trail.count; at++) {
      if (trail.layers[at] !== 0 || trail.leaps[at] !== 0) return undefined;
      const x = agent.nodeOf(trail.xs[at]) | 0;
      this.lowest = Math.min(this.lowest, x);
      this.highest = Math.max(this.highest, x);
    }
    const mostWords = trail.steps[trail.count - 1] * (1 + (this.highest - this.lowest) / CHUNK_SIZE);
    if (mostWords * WORK_PER_WORD > allowance) return undefined;
    this.strip.words = this.heading = 0;
    const uniform = this.follow(trail, agent);
    budget.charge(this.strip.words * WORK_PER_WORD);
    return uniform ? this.funnel.corners : undefined;
  }

  private follow(trail: CellTrail, agent: NavAgent): boolean {
    const { walk } = agent;
    let x = agent.nodeOf(trail.xs[0]) | 0;
    let y = agent.nodeOf(trail.ys[0]) | 0;
    this.funnel.start(x, y);
    for (let at = 1; at < trail.count; at++) {
      const toX = agent.nodeOf(trail.xs[at]) | 0;
      const toY = agent.nodeOf(trail.ys[at]) | 0;
      if (toY === y && toX !== x && !this.isUniformRow(walk, x, toX, y)) return false;
      const dx = toX > x ? 1 : toX < x ? -1 : 0;
      const dy = toY > y ? 1 : -1;
      for (; y !== toY; x += dx, y += dy) if (!this.cross(walk, x, y, dx, dy)) return false;
      x = toX;
    }
    this.funnel.pinAt(this.exitTowards(x, x, x), y);
    this.funnel.pinAt(x, y);
    return true;
  }

  private isUniformRow(walk: WalkMap, fromX: number, toX: number, y: number): boolean {
    const low = Math.min(fromX, toX);
    const high = Math.max(fromX, toX);
    return this.strip.find(walk, low, y, y, low, high) && this.strip.high === high;
  }

  /** Takes one step from row `y` to the next. */
  private cross(walk: WalkMap, x: number, y: number, dx: number, dy: number): boolean {
    const { strip, funnel } = this;
    if (!strip.find(walk, x, y, y + dy, this.lowest, this.highest)) return false;
    const { low, high } = strip;
    if (x + dx < low || x + dx > high) return false;
    if (dy === this.heading && low <= this.high && high >= this.low) {
      // Of two strips that end at different columns, the shorter one's end is a post.
      if (low !== this.low) funnel.pass(Math.max(low, this.low), y, dy);
      if (high !== this.high) funnel.pass(Math.min(high, this.high), y, -dy);
    } else {
      const exit = this.exitTowards(x, low, high);
      funnel.pinAt(exit, y);
      funnel.pinAt(Math.max(low, Math.min(exit, high)), y);
    }
    this.low = low;
    this.high = high;
    this.heading = dy;
    return true;
  }

  /** The column at which the line leaves the last strip, to go along a row to somewhere from `low` to `high`. */
  private exitTowards(x: number, low: number, high: number): number {
    if (this.heading === 0) return this.funnel.corners.xs[0];
    return low > this.high ? this.high : high < this.low ? this.low : x;
  }
}
