import { distanceToSegment } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Budget } from "../budget.ts";
import { FIRST_LEAP, LEAP_KINDS } from "../grid/frontier.ts";
import type { RoutePoint } from "../grid/route.ts";
import type { CellTrail } from "../grid/trail.ts";
import type { LineProbe } from "./line-probe.ts";
import { TautLine } from "./taut-line.ts";

const SAME_COST = 1e-6;
/** A taut line is pulled in one go, so its trail may have no more steps than this. */
const LONGEST_TAUT_TRAIL = 8192;

/** A cell of a trail. */
class Mark implements NavPosition {
  x = 0.5;
  y = 0.5;
  layer = 0;
  cost = 0.5;
  step = 0;
  /** The place of the trail that ends the run that it is on. */
  run = 0;

  copy(other: Mark): void {
    this.x = other.x;
    this.y = other.y;
    this.layer = other.layer;
    this.cost = other.cost;
    this.step = other.step;
    this.run = other.run;
  }

  moveTo(trail: CellTrail, step: number): Mark {
    const { steps, xs, ys, costs } = trail;
    let { run } = this;
    while (steps[run] < step) run++;
    while (run > 0 && steps[run - 1] >= step) run--;
    this.run = run;
    this.step = step;
    this.x = xs[run];
    this.y = ys[run];
    this.layer = trail.layers[run];
    this.cost = costs[run];
    const short = steps[run] - step;
    if (short === 0) return this;
    this.x -= Math.sign(xs[run] - xs[run - 1]) * short;
    this.y -= Math.sign(ys[run] - ys[run - 1]) * short;
    this.cost -= ((costs[run] - costs[run - 1]) * short) / (steps[run] - steps[run - 1]);
    return this;
  }
}

/**
 * Turns a trail into a route's points by pulling it taut. From each corner it goes to the farthest cell in sight,
 * and then slides that corner back to the first cell from which the next is in sight.
 */
export class Smoother {
  points: RoutePoint[] = [];
  private readonly trail: CellTrail;
  private readonly probe: LineProbe;
  private readonly budget: Budget;
  /** The last point given out, the corner after it that may still slide, and the one after that. */
  private readonly settled = new Mark();
  private readonly corner = new Mark();
  private readonly ahead = new Mark();
  private readonly trial = new Mark();
  private readonly taut = new TautLine();
  private longestLine = 0;

  constructor(trail: CellTrail, probe: LineProbe, budget: Budget) {
    this.trail = trail;
    this.probe = probe;
    this.budget = budget;
  }

  /** Starts on the trail as it is now. No shortcut will span more than `longestLine` steps. */
  start(agent: NavAgent, longestLine: number): void {
    this.longestLine = longestLine;
    this.settled.run = this.trial.run = this.ahead.run = 0;
    this.corner.copy(this.settled.moveTo(this.trail, 0));
    this.points = [];
    this.emit(agent, this.settled);
  }

  /**
   * A quicker way to all the points, for a trail on even ground. It reads chunks far from the trail, so they should
   * have been made already. Any other trail, or one too long for `allowance`, is left to `pull`.
   */
  pullAtOnce(agent: NavAgent, allowance: number): void {
    const { trail, corner, points } = this;
    const last = trail.count - 1;
    const nodes =
      trail.steps[last] <= LONGEST_TAUT_TRAIL ? this.taut.pull(trail, agent, this.budget, allowance) : undefined;
    if (!nodes || nodes.end < 2) return;
    for (let i = 0; i < nodes.end; i++) {
      this.extend(
        agent,
        agent.centreOf(nodes.xs[i]),
        agent.centreOf(nodes.ys[i]),
        this.taut.layerOf(agent.walk, i),
        i > 1,
      );
    }
    // The trail's last places are the centre of the goal's node, a spot there where the body fits, and the goal.
    const { x, y } = points[points.length - 1];
    let at = last;
    while (at > 0 && (trail.xs[at] !== x || trail.ys[at] !== y)) at--;
    while (++at <= last) this.extend(agent, trail.xs[at], trail.ys[at], trail.layers[at], false);
    this.settled.copy(corner.moveTo(trail, trail.steps[last]));
  }

  /** Adds a point on even ground, in place of the last if that can be skipped. `atWall` if the last is at a corner. */
  private extend(agent: NavAgent, x: number, y: number, layer: number, atWall: boolean): void {
    const { points } = this;
    const latest = points[points.length - 1];
    if (latest.x === x && latest.y === y) return;
    const point = pointAt(agent, x, y, layer);
    if (points.length > 1) {
      const before = points[points.length - 2];
      const cutsWall =
        atWall && distanceToSegment(latest.x, latest.y, before.x, before.y, x, y) > Math.SQRT1_2 - agent.margin;
      if (!cutsWall && this.isEvenShortcut(agent, before, point)) points.pop();
    }
    points.push(point);
  }

  private isEvenShortcut(agent: NavAgent, from: NavPosition, to: NavPosition): boolean {
    const { probe } = this;
    if (!probe.isClear(agent, from, to, this.budget)) return false;
    const perMetre = agent.walk.costAt(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer);
    return (probe.layers & ~this.taut.layers) === 0 && probe.dearest <= perMetre;
  }

  /** Smooths while the budget lasts, and returns whether it got to the end. */
  pull(agent: NavAgent): boolean {
    const { trail, settled, corner, ahead } = this;
    const end = trail.steps[trail.count - 1];
    while (corner.step < end) {
      if (this.budget.left <= 0) return false;
      ahead.moveTo(trail, this.farthestInSight(agent));
      if (corner.step > settled.step) {
        this.slideBack(agent);
        if (corner.step > settled.step) this.settle(agent);
      }
      corner.copy(ahead);
    }
    return true;
  }

  /** Gives out what is left, merging only the steps that are in line. Ground that `isLevel` need not be read. */
  finish(agent: NavAgent, isLevel: boolean): RoutePoint[] {
    const { trail, corner } = this;
    if (corner.step > this.settled.step) this.settle(agent);
    for (let at = this.runAfter(corner); at < trail.count; at++) {
      if (at + 1 < trail.count && trail.goesStraightAt(at)) continue;
      const x = trail.xs[at];
      const y = trail.ys[at];
      const layer = trail.layers[at];
      const leap = trail.leaps[at];
      this.points.push(isLevel && leap === 0 ? { x, y, z: 0, layer } : pointAt(agent, x, y, layer, leap));
    }
    return this.points;
  }

  private runAfter({ run, step }: Mark): number {
    return this.trail.steps[run] > step ? run : run + 1;
  }

  private settle(agent: NavAgent): void {
    this.settled.copy(this.corner);
    this.emit(agent, this.corner);
  }

  private emit(agent: NavAgent, { x, y, layer, run }: Mark): void {
    this.points.push(pointAt(agent, x, y, layer, this.trail.leaps[run]));
  }

  /** Tries the ends of runs in growing strides, then halves the gap between the last seen and the first hidden. */
  private farthestInSight(agent: NavAgent): number {
    const { trail, corner, trial } = this;
    const last = trail.count - 1;
    let run = this.runAfter(corner);
    while (run < last && trail.goesStraightAt(run)) run++;
    let seen = trail.steps[run];
    let hidden = seen;
    if (trail.leaps[run] !== 0) return seen;
    for (let stride = 1; hidden === seen; stride += 1 + (stride >> 1)) {
      const from = run;
      while (run < last && run - from < stride && trail.leaps[run + 1] === 0) run++;
      if (run === from) return seen;
      hidden = trail.steps[run];
      if (this.isShortcut(agent, corner, trial.moveTo(trail, hidden))) seen = hidden;
    }
    while (hidden - seen > 1) {
      const middle = (seen + hidden) >> 1;
      if (this.isShortcut(agent, corner, trial.moveTo(trail, middle))) seen = middle;
      else hidden = middle;
    }
    return seen;
  }

  private slideBack(agent: NavAgent): void {
    const { trail, settled, corner, ahead, trial } = this;
    if (trail.leaps[corner.run] !== 0 || trail.leaps[ahead.run] !== 0) return;
    let seen = corner.step;
    let hidden = settled.step - 1;
    // Most corners cannot move at all, which the first try shows.
    for (let step = seen - 1; step > hidden; step = (seen + hidden) >> 1) {
      if (this.isShortcut(agent, trial.moveTo(trail, step), ahead)) seen = step;
      else hidden = step;
    }
    if (seen === corner.step) return;
    trial.moveTo(trail, seen);
    if (seen === settled.step || this.isShortcut(agent, settled, trial)) corner.copy(trial);
  }

  /** Whether the line is clear, costs no more than the trail, and keeps to the kinds of ground that it used. */
  private isShortcut(agent: NavAgent, from: Mark, to: Mark): boolean {
    const { probe, budget } = this;
    if (to.step - from.step > this.longestLine || !probe.isClear(agent, from, to, budget)) return false;
    if (probe.cost > to.cost - from.cost + SAME_COST) return false;
    return probe.layers === 0 || this.keepsToGround(agent, from, to);
  }

  private keepsToGround(agent: NavAgent, from: Mark, to: Mark): boolean {
    const { probe, trail } = this;
    const costAt = (x: number, y: number, layer: number): number =>
      agent.walk.costAt(agent.nodeOf(x), agent.nodeOf(y), layer);
    let dearest = Math.max(costAt(from.x, from.y, from.layer), costAt(to.x, to.y, to.layer));
    let layers = (1 << from.layer) | (1 << to.layer);
    for (let at = from.run; at < to.run && (probe.dearest > dearest || probe.layers & ~layers); at++) {
      dearest = Math.max(dearest, costAt(trail.xs[at], trail.ys[at], trail.layers[at]));
      layers |= 1 << trail.layers[at];
    }
    return probe.dearest <= dearest && (probe.layers & ~layers) === 0;
  }
}

export function pointAt(agent: NavAgent, x: number, y: number, layer: number, leap = 0): RoutePoint {
  const z = agent.levelAt(x, y, layer);
  return leap === 0 ? { x, y, z, layer } : { x, y, z, layer, via: LEAP_KINDS[leap - FIRST_LEAP] };
}
