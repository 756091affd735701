import { length } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import type { Budget } from "../budget.ts";
import { type LineVerdict, UniformLine } from "./uniform-line.ts";

const WORK_PER_LINE = 1 / 4;
const WORK_PER_WORD = 1 / 8;
const WORK_PER_SWEPT_NODE = 1 / 2;

/** Finds out whether a body can walk a straight line without dropping off a ledge, and what that would cost. */
export class LineProbe {
  /** What the last clear line found: its metres weighted by cost, and its dearest node. */
  cost = 0;
  dearest = 0;
  /** Bit `layer & 31` for each layer that it used, or 0 if it stayed on uniform ground. */
  layers = 0;
  private readonly uniform = new UniformLine();
  private sweep: Sweep | undefined;

  isClear(agent: NavAgent, from: NavPosition, to: NavPosition, budget: Budget): boolean {
    const verdict = this.judge(agent, from, to, budget);
    if (verdict === "unsure") return this.isSweptClear(agent, from, to, budget);
    if (verdict === "blocked") return false;
    this.dearest = agent.walk.costAt(agent.nodeOf(from.x), agent.nodeOf(from.y), 0);
    this.cost = this.dearest * length(to.x - from.x, to.y - from.y);
    this.layers = 0;
    return true;
  }

  /** Whether the line is clear and all on uniform ground. */
  isUniform(agent: NavAgent, from: NavPosition, to: NavPosition, budget: Budget): boolean {
    return this.judge(agent, from, to, budget) === "calm";
  }

  private judge(agent: NavAgent, from: NavPosition, to: NavPosition, budget: Budget): LineVerdict {
    const { uniform } = this;
    if (from.layer !== 0 || to.layer !== 0) return "unsure";
    const verdict = uniform.judge(agent, from, to);
    budget.charge(WORK_PER_LINE + uniform.words * WORK_PER_WORD);
    return verdict;
  }

  private isSweptClear(agent: NavAgent, from: NavPosition, to: NavPosition, budget: Budget): boolean {
    if (this.sweep?.agent !== agent) this.sweep = new Sweep(agent);
    const { sweep } = this;
    const layer = sweep.along(from.x, from.y, from.layer, to.x, to.y);
    budget.charge(sweep.visited * WORK_PER_SWEPT_NODE);
    this.cost = sweep.cost;
    this.dearest = sweep.dearest;
    this.layers = sweep.layers;
    return layer === to.layer && !sweep.crossedOneWay;
  }
}
