import { distance } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { RoutePoint } from "../grid/route.ts";
import { Flood, MAX_FLOOD_RADIUS, NO_NODE } from "./flow-field-flood.ts";

/** A node on the way down the field. */
interface Step {
  point: RoutePoint;
  /** What is left from here to the goal. */
  cost: number;
  groundCost: number;
  /** Whether the step to here cannot be taken back. */
  oneWay: boolean;
}

/**
 * The best ways to one goal from everywhere round it, for one kind of mover. The last finished flood keeps
 * answering while the next is built, and the new one takes over place by place as it spreads.
 */
export class FlowField {
  private readonly agent: NavAgent;
  private readonly sweep: Sweep;
  private newer: Flood;
  private older: Flood;
  private floods = 0;

  constructor(agent: NavAgent) {
    this.agent = agent;
    this.sweep = new Sweep(agent);
    this.newer = new Flood(agent.walk);
    this.older = new Flood(agent.walk);
  }

  get building(): boolean {
    return !this.newer.done;
  }

  /** The radius of the last flood that was finished, or 0. */
  get finishedRadius(): number {
    return (this.building ? this.older.radius : this.newer.radius) * this.agent.cellSize;
  }

  /**
   * Says where the goal is now, in an open node, and how many metres round it are wanted. Unless a flood is under
   * way, one begins if the goal has moved more than `slack` metres, the radius has grown or the ground was edited.
   */
  aim(goal: NavPosition, metres: number, slack: number): void {
    const { agent, newer } = this;
    const radius = metres * agent.cellsPerMetre;
    if (this.building) return;
    const [x, y] = [agent.nodeOf(goal.x), agent.nodeOf(goal.y)];
    const moved = Math.max(Math.abs(x - newer.goalX), Math.abs(y - newer.goalY)) > slack * agent.cellsPerMetre;
    const wide = Math.min(radius, MAX_FLOOD_RADIUS) <= newer.radius;
    const serves = this.floods > 0 && !moved && goal.layer === newer.goalLayer && wide;
    if (serves && !newer.wasEdited()) return;
    [this.newer, this.older] = [this.older, newer];
    this.newer.begin(x, y, goal.layer, radius);
    this.floods++;
  }

  /** Does at most `maxWork` units of work and returns how many it did. */
  advance(maxWork: number): number {
    return this.newer.advance(maxWork);
  }

  /** The cost of the best way from a spot's node, or Infinity if none is known. */
  costFrom(spot: NavPosition): number {
    const flood = this.floodAt(spot);
    return flood ? flood.costOf(this.nodeIn(flood, spot)) * this.agent.cellSize : Infinity;
  }

  /**
   * About the first `metres` of the way from a spot, pulled taut unless the mover takes tile steps. It is checked
   * against the ground as it is now, and stops short of what has closed. Undefined where it leads nowhere.
   */
  routeFrom(spot: NavPosition, metres: number): RoutePoint[] | undefined {
    const flood = this.floodAt(spot);
    const steps = flood ? this.descend(flood, this.nodeIn(flood, spot), metres * this.agent.cellsPerMetre) : [];
    if (steps.length < 2) return undefined;
    const { x, y, layer } = spot;
    const points: RoutePoint[] = [{ x, y, z: steps[0].point.z, layer }];
    const free = this.agent.rules.movement === "free";
    // A body off its node's centre may have to go there first.
    let at = free ? this.furthestInView(points[0], steps, 0) : 0;
    if (at > 0 || distance(spot, steps[0].point) > 0) points.push(steps[at].point);
    while (at < steps.length - 1) {
      at = Math.max(at + 1, free ? this.furthestInView(steps[at].point, steps, at) : 0);
      points.push(steps[at].point);
    }
    return points;
  }

  private floodAt(spot: NavPosition): Flood | undefined {
    if (this.floods > 0 && this.nodeIn(this.newer, spot) !== NO_NODE) return this.newer;
    return this.building && this.floods > 1 && this.nodeIn(this.older, spot) !== NO_NODE ? this.older : undefined;
  }

  private nodeIn(flood: Flood, { x, y, layer }: NavPosition): number {
    return flood.nodeAt(this.agent.nodeOf(x), this.agent.nodeOf(y), layer);
  }

  private descend(flood: Flood, first: number, maxSteps: number): Step[] {
    const { agent } = this;
    const { walk } = agent;
    const steps: Step[] = [];
    for (let node = first, last = NO_NODE; node !== NO_NODE && steps.length <= maxSteps; ) {
      const x = flood.xOf(node);
      const y = flood.yOf(node);
      const layer = flood.layerOf(node);
      const [atX, atY] = [agent.centreOf(x), agent.centreOf(y)];
      const point = { x: atX, y: atY, z: agent.levelAt(atX, atY, layer), layer };
      const step: Step = {
        point,
        cost: flood.costOf(node) * agent.cellSize,
        groundCost: walk.costAt(x, y, layer),
        oneWay: false,
      };
      if (last !== NO_NODE && !this.link(flood.xOf(last), flood.yOf(last), flood.layerOf(last), x, y, step)) break;
      steps.push(step);
      last = node;
      node = flood.nextOf(node);
    }
    return steps;
  }

  /** Notes in `step` how it is reached. False if it no longer can be. */
  private link(fromX: number, fromY: number, fromLayer: number, x: number, y: number, step: Step): boolean {
    const { walk } = this.agent;
    const { layer } = step.point;
    for (let direction = 0; direction < 8; direction++) {
      if (fromX + DIRECTION_X[direction] !== x || fromY + DIRECTION_Y[direction] !== y) continue;
      if (walk.stepLayer(fromX, fromY, fromLayer, direction) !== layer) break;
      step.oneWay = walk.stepLayer(x, y, layer, opposite(direction)) !== fromLayer;
      return true;
    }
    const leap = walk.leapsAt(fromX, fromY, fromLayer).find((to) => to.x === x && to.y === y && to.layer === layer);
    if (leap) step.point.via = leap.kind;
    return leap !== undefined;
  }

  /** A late step that can be walked to straight from `from`, which is in the node of step `at`; or else `at`. */
  private furthestInView(from: NavPosition, steps: Step[], at: number): number {
    let hidden = at + 1;
    while (hidden < steps.length && !steps[hidden].point.via) hidden++;
    let seen = at;
    for (let tried = hidden - 1; tried > seen; tried = (seen + hidden) >> 1) {
      if (this.cutsAcross(from, steps, at, tried)) seen = tried;
      else hidden = tried;
    }
    return seen;
  }

  /** Whether the straight line is clear, and crosses no dearer ground or ledge that the steps avoid. */
  private cutsAcross(from: NavPosition, steps: Step[], first: number, last: number): boolean {
    const { sweep } = this;
    const { point } = steps[last];
    if (sweep.along(from.x, from.y, from.layer, point.x, point.y) !== point.layer) return false;
    let dearest = steps[first].groundCost;
    let oneWay = false;
    for (let at = first + 1; at <= last; at++) {
      dearest = Math.max(dearest, steps[at].groundCost);
      oneWay ||= steps[at].oneWay;
    }
    const toCentre = distance(from, steps[first].point) * steps[first].groundCost;
    const allowed = (steps[first].cost - steps[last].cost + toCentre) * 1.001;
    return sweep.dearest <= dearest && sweep.cost <= allowed && (oneWay || !sweep.crossedOneWay);
  }
}
