import { length } from "../base/point.ts";
import type { NavAgent, NavPosition } from "../terrain/walk/nav-agent.ts";
import { Sweep } from "../terrain/walk/sweep.ts";
import { NO_LAYER } from "../terrain/walk/walk-graph.ts";
import type { AvoidanceBodies } from "./avoidance-bodies.ts";
import { slide } from "./slide.ts";

/** Metres ahead within which a body that is heading over a ledge counts as meaning to go down it. */
const LEDGE_LOOK = 1.5;
/** A slide that keeps this much of a move is still worth choosing. */
const USEFUL_SHARE = 0.8;

/** Whether any step from the node at a place is closed. */
export function isWalled(agent: NavAgent, x: number, y: number, layer: number): boolean {
  return agent.walk.linksAt(agent.nodeOf(x), agent.nodeOf(y), layer) !== 0xff;
}

/** For a move from a node with no closed step: whether it stays there, or ends next door on bare ground with none either. */
function isAllOpen(agent: NavAgent, x: number, y: number, dx: number, dy: number): boolean {
  const { walk } = agent;
  const fromX = agent.nodeOf(x);
  const fromY = agent.nodeOf(y);
  const toX = agent.nodeOf(x + dx);
  const toY = agent.nodeOf(y + dy);
  if (toX === fromX && toY === fromY) return true;
  if (Math.abs(toX - fromX) > 1 || Math.abs(toY - fromY) > 1) return false;
  return walk.chunkOf(fromX, fromY).plain && walk.chunkOf(toX, toY).plain && walk.linksAt(toX, toY, 0) === 0xff;
}

/** Keeps dodging and jostled bodies on walkable ground, and back from ledges that they did not mean to go down. */
export class SafeGround {
  private readonly bodies: AvoidanceBodies;
  private readonly spot: NavPosition = { x: 0.5, y: 0.5, layer: 0 };
  private readonly sweeps = new Map<NavAgent, Sweep>();

  constructor(bodies: AvoidanceBodies) {
    this.bodies = bodies;
  }

  /** Whether the body could make most of a move. */
  allows(body: number, dx: number, dy: number): boolean {
    const { bodies, spot } = this;
    if (!this.tries(body, dx, dy)) return false;
    return (spot.x - bodies.x[body]) * dx + (spot.y - bodies.y[body]) * dy >= USEFUL_SHARE * (dx * dx + dy * dy);
  }

  /** Cuts the body's move down to what the ground allows. */
  confine(body: number): void {
    const { bodies, spot } = this;
    const dx = bodies.moveX[body];
    const dy = bodies.moveY[body];
    const agent = bodies.agent[body] as NavAgent;
    const x = bodies.x[body];
    const y = bodies.y[body];
    if (!bodies.walled[body] && isAllOpen(agent, x, y, dx, dy)) {
      bodies.endLayer[body] = bodies.layer[body];
      return;
    }
    const safe = this.tries(body, dx, dy) || this.tries(body, dx, 0) || this.tries(body, 0, dy);
    bodies.moveX[body] = safe ? spot.x - x : 0;
    bodies.moveY[body] = safe ? spot.y - y : 0;
    bodies.endLayer[body] = safe ? spot.layer : bodies.layer[body];
  }

  /** Slides `spot` from where the body is. False if that takes it somewhere with no way back, against its wish. */
  private tries(body: number, dx: number, dy: number): boolean {
    const { bodies, spot } = this;
    const agent = bodies.agent[body] as NavAgent;
    const x = bodies.x[body];
    const y = bodies.y[body];
    spot.x = x;
    spot.y = y;
    spot.layer = bodies.layer[body];
    slide(agent, spot, dx, dy);
    const nodeX = agent.nodeOf(spot.x);
    const nodeY = agent.nodeOf(spot.y);
    if (nodeX === agent.nodeOf(x) && nodeY === agent.nodeOf(y)) return true;
    const { walk } = agent;
    if (walk.chunkOf(nodeX, nodeY).plain && walk.chunkOf(agent.nodeOf(x), agent.nodeOf(y)).plain) return true;
    const sweep = this.sweepOf(agent);
    if (sweep.along(spot.x, spot.y, spot.layer, x, y, 0) !== NO_LAYER) return true;
    const wish = length(bodies.wishX[body], bodies.wishY[body]);
    if (wish === 0) return false;
    const scale = Math.min(Math.max(LEDGE_LOOK, length(dx, dy)), bodies.left[body]) / wish;
    sweep.along(x, y, bodies.layer[body], x + bodies.wishX[body] * scale, y + bodies.wishY[body] * scale, 0);
    return sweep.crossedOneWay && dx * bodies.wishX[body] + dy * bodies.wishY[body] > 0;
  }

  private sweepOf(agent: NavAgent): Sweep {
    let sweep = this.sweeps.get(agent);
    if (!sweep) {
      sweep = new Sweep(agent);
      this.sweeps.set(agent, sweep);
    }
    return sweep;
  }
}
