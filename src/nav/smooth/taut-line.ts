import { CHUNK_MASK, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import type { CellTrail } from "../grid/trail.ts";
import { grown } from "../grown.ts";
import { EvenStrip } from "./even-strip.ts";
import { type Chain, Funnel } from "./funnel.ts";

const WORK_PER_WORD = 1 / 8;

/**
 * Pulls a trail taut in one pass, where it is all on even ground of one cost. Each step from row to row crosses a strip, and the
 * shortest line through those strips bends only at their ends, which are centres of nodes.
 */
export class TautLine {
  /** Bit `layer & 31` for each layer that the last trail used. */
  layers = 0;
  private readonly funnel = new Funnel();
  private readonly strip = new EvenStrip();
  /** The columns that the trail spans. A taut line keeps within them. */
  private lowest = 0;
  private highest = 0;
  /** The last strip crossed, and whether that was down (1) or up (−1). 0 before the first. */
  private low = 0;
  private high = 0;
  private heading = 0;
  /** For each row that the trail has come to, a column and its layer there. A corner is tagged with its row's place here. */
  private rows = new Int32Array(256);
  private rowCount = 0;

  /**
   * The nodes at which the line starts, bends and ends. Undefined if the trail leaves such ground, or might take more
   * work than `allowance`.
   */
  pull(trail: CellTrail, agent: NavAgent, budget: Budget, allowance: number): Chain | undefined {
    const { walk } = agent;
    this.lowest = this.highest = agent.nodeOf(trail.xs[0]) | 0;
    this.layers = 0;
    const perMetre = walk.costAt(this.lowest, agent.nodeOf(trail.ys[0]), trail.layers[0]);
    for (let at = 0; at < trail.count; at++) {
      const x = agent.nodeOf(trail.xs[at]) | 0;
      if (trail.leaps[at] !== 0 || walk.costAt(x, agent.nodeOf(trail.ys[at]) | 0, trail.layers[at]) !== perMetre)
        return undefined;
      this.layers |= 1 << trail.layers[at];
      this.lowest = Math.min(this.lowest, x);
      this.highest = Math.max(this.highest, x);
    }
    const mostWords = trail.steps[trail.count - 1] * (1 + (this.highest - this.lowest) / CHUNK_SIZE);
    if (mostWords * WORK_PER_WORD > allowance) return undefined;
    this.strip.words = this.heading = 0;
    const isEven = this.follow(trail, agent);
    budget.charge(this.strip.words * WORK_PER_WORD);
    return isEven ? this.funnel.corners : undefined;
  }

  /** The layer of one of the corners that `pull` gave. */
  layerOf(walk: WalkMap, corner: number): number {
    const { xs, ys, tags } = this.funnel.corners;
    const x = xs[corner];
    const y = ys[corner];
    if (walk.chunkOf(x, y).layersIn(columnOf(x, y)) === 1) return 0;
    let at = this.rows[2 * tags[corner]];
    let layer = this.rows[2 * tags[corner] + 1];
    for (; at !== x; at += at < x ? 1 : -1) layer = walk.stepLayer(at, y, layer, at < x ? 0 : 2);
    return layer;
  }

  private follow(trail: CellTrail, agent: NavAgent): boolean {
    const { walk } = agent;
    const { strip, funnel } = this;
    let x = agent.nodeOf(trail.xs[0]) | 0;
    let y = agent.nodeOf(trail.ys[0]) | 0;
    const mostRows = trail.steps[trail.count - 1] + 1;
    if (this.rows.length < 2 * mostRows) this.rows = grown(this.rows, 4 * mostRows);
    this.rowCount = 0;
    this.enterRow(x, trail.layers[0]);
    funnel.start(x, y, 0);
    for (let at = 1; at < trail.count; at++) {
      const toX = agent.nodeOf(trail.xs[at]) | 0;
      const toY = agent.nodeOf(trail.ys[at]) | 0;
      const dx = toX > x ? 1 : toX < x ? -1 : 0;
      const dy = toY > y ? 1 : -1;
      // A run of several steps keeps to one layer. A strip is found from the node in its upper row.
      const layer = trail.layers[dy > 0 ? at - 1 : at];
      if (toY === y && toX !== x && !isTwoWayRow(walk, toX, x, y, trail.layers[at], trail.layers[at - 1])) return false;
      for (; y !== toY; x += dx, y += dy) {
        if (!strip.find(walk, dy > 0 ? x : x + dx, dy > 0 ? y : y - 1, layer, this.lowest, this.highest)) return false;
        if (Math.min(x, x + dx) < strip.low || Math.max(x, x + dx) > strip.high) return false;
        this.cross(x, y, dy);
        this.enterRow(x + dx, trail.layers[at]);
      }
      x = toX;
    }
    funnel.pinAt(this.exitTowards(x, x, x), y, this.rowCount - 1);
    funnel.pinAt(x, y, this.rowCount - 1);
    return true;
  }

  private enterRow(x: number, layer: number): void {
    this.rows[2 * this.rowCount] = x;
    this.rows[2 * this.rowCount++ + 1] = layer;
  }

  /** Takes one step from row `y` to the next, across the strip that has just been found. */
  private cross(x: number, y: number, dy: number): void {
    const { funnel } = this;
    const { low, high } = this.strip;
    const row = this.rowCount - 1;
    if (dy === this.heading && low <= this.high && high >= this.low) {
      // Of two strips that end at different columns, the shorter one's end is a post.
      if (low !== this.low) funnel.pass(Math.max(low, this.low), y, row, dy);
      if (high !== this.high) funnel.pass(Math.min(high, this.high), y, row, -dy);
    } else {
      const exit = this.exitTowards(x, low, high);
      funnel.pinAt(exit, y, row);
      funnel.pinAt(Math.max(low, Math.min(exit, high)), y, row);
    }
    this.low = low;
    this.high = high;
    this.heading = dy;
  }

  /** The column at which the line leaves the last strip, to go along a row to somewhere from `low` to `high`. */
  private exitTowards(x: number, low: number, high: number): number {
    if (this.heading === 0) return this.funnel.corners.xs[0];
    return low > this.high ? this.high : high < this.low ? this.low : x;
  }
}

/** Whether a run along a row can be taken back, from (x, y, layer) where it ended. */
function isTwoWayRow(walk: WalkMap, x: number, backX: number, y: number, layer: number, backLayer: number): boolean {
  const step = backX > x ? 1 : -1;
  for (let at = x; at !== backX; at += step) {
    if (!walk.chunkOf(at, y).rough)
      at = step > 0 ? Math.min(at | CHUNK_MASK, backX - 1) : Math.max(at & ~CHUNK_MASK, backX + 1);
    else if (walk.stepLayer(at, y, layer, 1 - step) !== backLayer) return false;
  }
  return true;
}
