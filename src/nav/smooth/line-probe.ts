import { length } from "../../base/point.ts";
import type { Footing, Spot } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import type { Budget } from "../budget.ts";
import { CalmLine, type LineVerdict } from "./uniform-line.ts";

const WORK_PER_LINE = 1 / 4;
const WORK_PER_WORD = 1 / 8;
const WORK_PER_SWEPT_NODE = 1 / 2;

/** Finds out whether a body can walk a straight line without dropping off a ledge, and what that would cost. */
export class LineProbe {
  /** What the last clear line found: its metres weighted by cost, and its dearest node. */
  cost = 0;
  dearest = 0;
  /** Bit `layer & 31` for each layer that it used, or 0 if it stayed on calm ground. */
  layers = 0;
  private readonly calm = new CalmLine();
  private sweep: Sweep | undefined;

  isClear(footing: Footing, from: Spot, to: Spot, budget: Budget): boolean {
    const verdict = this.judge(footing, from, to, budget);
    if (verdict === "unsure") return this.isSweptClear(footing, from, to, budget);
    if (verdict === "blocked") return false;
    this.dearest = footing.walk.costAt(footing.nodeOf(from.x), footing.nodeOf(from.y), 0);
    this.cost = this.dearest * length(to.x - from.x, to.y - from.y);
    this.layers = 0;
    return true;
  }

  /** Whether the line is clear and all on calm ground. */
  isCalm(footing: Footing, from: Spot, to: Spot, budget: Budget): boolean {
    return this.judge(footing, from, to, budget) === "calm";
  }

  private judge(footing: Footing, from: Spot, to: Spot, budget: Budget): LineVerdict {
    const { calm } = this;
    if (from.layer !== 0 || to.layer !== 0) return "unsure";
    const verdict = calm.judge(footing, from, to);
    budget.left -= WORK_PER_LINE + calm.words * WORK_PER_WORD;
    return verdict;
  }

  private isSweptClear(footing: Footing, from: Spot, to: Spot, budget: Budget): boolean {
    if (this.sweep?.footing !== footing) this.sweep = new Sweep(footing);
    const { sweep } = this;
    const layer = sweep.along(from.x, from.y, from.layer, to.x, to.y);
    budget.left -= sweep.visited * WORK_PER_SWEPT_NODE;
    this.cost = sweep.cost;
    this.dearest = sweep.dearest;
    this.layers = sweep.layers;
    return layer === to.layer && !sweep.crossedOneWay;
  }
}
