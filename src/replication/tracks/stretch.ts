// The part of a trail that is given away at one time.
import { clamp, distance, distanceToSegment, type Point } from "../../base/point.ts";
import type { Trail } from "../../sim/entities/entity-table.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import type { Fidelity } from "../options.ts";

const MOST_POINTS = 24;
/** A stretch that is this share of its limit at a corner ends there: a corner is sent sooner or later anyway. */
const ENOUGH_AT_CORNER = 0.6;
/** Of the tolerance: how far the path that is sent may lie from the trail. */
const SLACK = 0.3;
/** Metres. A push goes along walls, so its path cuts no corner, whatever the tolerance. */
const PUSH_SLACK = 0.03;

export interface PathStretch {
  /** The x and y of each point, in steps. */
  points: number[];
  /** Whether it goes as far as the trail can be told. */
  complete: boolean;
}

/** A point at most `metres` along a segment: a cell centre, which is cheaper to send, if one lies near enough. */
function cut(from: Point, to: Point, metres: number, slack: number): Point {
  const span = distance(from, to);
  const along = (walked: number): Point => ({
    x: from.x + ((to.x - from.x) * walked) / span,
    y: from.y + ((to.y - from.y) * walked) / span,
  });
  for (let walked = metres - 1; walked > Math.max(metres / 2, metres - 16); walked--) {
    const { x, y } = along(walked);
    const centre = { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
    if (distanceToSegment(centre.x, centre.y, from.x, from.y, to.x, to.y) <= slack) return centre;
  }
  return along(metres);
}

/** The furthest point from `first` on that a straight line reaches while passing near those before it. */
function furthestInLine(
  points: readonly (Point & { via?: string })[],
  from: Point,
  first: number,
  slack: number,
): number {
  for (let last = first + 1; last < Math.min(points.length, first + MOST_POINTS); last++) {
    const { x, y, via } = points[last];
    if (via === "ladder") return last - 1;
    for (let i = first; i < last; i++) {
      if (distanceToSegment(points[i].x, points[i].y, from.x, from.y, x, y) > slack) return last - 1;
    }
  }
  return Math.min(points.length, first + MOST_POINTS) - 1;
}

/** At most `limit` metres from `start` through the trail's points from `next` on. A ladder is not walked at its speed. */
export function stretchOf(trail: Trail, start: Point, next: number, limit: number, fidelity: Fidelity): PathStretch {
  const points: number[] = [];
  const { steps } = fidelity.scale;
  const slack = SLACK * fidelity.tolerance;
  const add = ({ x, y }: Point): number => points.push(Math.round(x * steps), Math.round(y * steps));
  for (let i = next, from = start, walked = 0; i < trail.points.length && trail.points[i].via !== "ladder"; i++) {
    i = furthestInLine(trail.points, from, i, slack);
    const to = trail.points[i];
    const span = distance(from, to);
    if (walked + span > limit || points.length === 2 * MOST_POINTS) {
      if (walked < ENOUGH_AT_CORNER * limit && points.length < 2 * MOST_POINTS)
        add(cut(from, to, limit - walked, slack));
      return { points, complete: false };
    }
    if (span * steps < 0.5) continue;
    add(to);
    from = to;
    walked += span;
  }
  return { points, complete: true };
}

/** The nearest step to a coordinate. For a body so thin that this might be in a wall, it is one inside its node. */
export function stepInside(agent: NavAgent, metres: number, steps: number): number {
  if (agent.margin * steps >= 1) return Math.round(metres * steps);
  const centre = agent.centreOf(agent.nodeOf(metres)) * steps;
  const half = (steps * agent.cellSize) / 2;
  return clamp(Math.round(metres * steps), Math.floor(centre - half) + 1, Math.ceil(centre + half) - 1);
}

/** The corners of a push's way from `start`, in steps. None if it goes nowhere. */
export function pushPathOf(way: readonly Point[], start: Point, { scale }: Fidelity, agent: NavAgent): number[] {
  const points: number[] = [];
  const inSteps = ({ x, y }: Point): number[] => [stepInside(agent, x, scale.steps), stepInside(agent, y, scale.steps)];
  for (let i = 0, from = start; i < way.length; from = way[i++]) {
    i = furthestInLine(way, from, i, PUSH_SLACK);
    const [[fromX, fromY], [x, y]] = [inSteps(from), inSteps(way[i])];
    if (x !== fromX || y !== fromY) points.push(x, y);
  }
  return points;
}

/** The index of the point that ends the first segment passing near `place` within `limit` metres, or −1. */
export function segmentNear(trail: Trail, start: Point, place: Point, limit: number, near: number): number {
  for (let i = trail.next, from = start, walked = 0; i < trail.points.length && walked <= limit; i++) {
    const to = trail.points[i];
    if (distanceToSegment(place.x, place.y, from.x, from.y, to.x, to.y) <= near) return i;
    walked += distance(from, to);
    from = to;
  }
  return -1;
}

/** Where a body at `start` is after `metres` along its trail. */
export function placeAlong(trail: Trail, start: Point, metres: number): Point {
  let from = start;
  for (let i = trail.next, left = metres; i < trail.points.length; i++) {
    const to = trail.points[i];
    const span = distance(from, to);
    if (span > left)
      return { x: from.x + ((to.x - from.x) * left) / span, y: from.y + ((to.y - from.y) * left) / span };
    left -= span;
    from = to;
  }
  return from;
}
