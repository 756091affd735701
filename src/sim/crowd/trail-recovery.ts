// How a solid that has dodged off its trail finds its way along it again.
import { clamp, distance } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import { pointBetween } from "../trails/trails.ts";

/** Metres of a line that are checked at a time. */
const VIEW = 6;
/** Metres from a corner within which a body need not touch it, since a crowd cannot all do so. */
const CORNER_SLACK = 1.5;
/** Shares of the way back from the nearest point of a segment to its start. */
const RETREATS = [0, 0.5, 1];

/** Whether the start of the line can be walked, sliding round corners. The kind's sweep is left with the details. */
export function isInView({ sweep }: KindRules, from: NavPosition, to: NavPosition, margin = 0, metres = VIEW): boolean {
  const span = distance(from, to);
  if (span <= metres) return sweep.along(from.x, from.y, from.layer, to.x, to.y, margin) === to.layer;
  const x = from.x + ((to.x - from.x) * metres) / span;
  const y = from.y + ((to.y - from.y) * metres) / span;
  return sweep.along(from.x, from.y, from.layer, x, y, margin) !== NO_LAYER;
}

export function isNearCorner(metres: number, radius: number): boolean {
  return metres < CORNER_SLACK + 2 * radius;
}

/** Whether the body can head for the point after the next. One that is `held` up may do so from anywhere. */
export function canCutCorner(kind: KindRules, here: NavPosition, { points, next }: Trail, held: boolean): boolean {
  if (next + 1 >= points.length || points[next + 1].via) return false;
  const [corner, after] = [points[next], points[next + 1]];
  if (!held && !isNearCorner(distance(here, corner), kind.mover.radius)) return false;
  // The start of a long line may be clear although it runs down the wrong side of a wall.
  const span = distance(corner, after);
  if (
    span > VIEW &&
    distance(here, corner) > 1 &&
    !isInView(kind, here, pointBetween(kind, corner, after, VIEW / span), 0, Infinity)
  )
    return false;
  if (!isInView(kind, here, after, 0, distance(here, corner) + VIEW)) return false;
  const { sweep, agent } = kind;
  const { dearest, crossedOneWay } = sweep;
  if (!crossedOneWay && dearest <= agent.walk.costAt(agent.nodeOf(corner.x), agent.nodeOf(corner.y), corner.layer))
    return true;
  // A ledge or dear ground is all right where the trail has it too.
  isInView(kind, corner, after);
  return dearest <= sweep.dearest && crossedOneWay === sweep.crossedOneWay;
}

/** A trail that leads back onto the segment under way, if some part of that is in view. */
export function rejoined(kind: KindRules, here: RoutePoint, trail: Trail): Trail | undefined {
  const [from, to] = [trail.points[trail.next - 1], trail.points[trail.next]];
  const span = distance(from, to);
  const along = (here.x - from.x) * (to.x - from.x) + (here.y - from.y) * (to.y - from.y);
  const nearest = span > 0 ? clamp(along / (span * span), 0, 1) : 0;
  for (const retreat of RETREATS) {
    const { x, y, z, layer } = pointBetween(kind, from, to, nearest * (1 - retreat));
    const point = { x, y, z, layer };
    if (distance(here, point) < VIEW && isInView(kind, here, point, kind.agent.margin) && !kind.sweep.crossedOneWay) {
      return { ...trail, points: [here, point, ...trail.points.slice(trail.next)], next: 1 };
    }
  }
  return undefined;
}

/** For a body that is pressed against a door post, and so has no clear line: the way on from the middle of its node. */
export function wayByMiddle(kind: KindRules, here: RoutePoint, trail: Trail): readonly RoutePoint[] | undefined {
  const { agent } = kind;
  const { z, layer } = here;
  const middle = { x: agent.centreOf(agent.nodeOf(here.x)), y: agent.centreOf(agent.nodeOf(here.y)), z, layer };
  return joinRoute(kind, middle, trail.points.slice(trail.next)) ?? rejoined(kind, middle, trail)?.points;
}

/** A route for a body that is now at `from`, and may have moved on while that was searched for. */
export function joinRoute(kind: KindRules, from: RoutePoint, route: RoutePoint[]): RoutePoint[] | undefined {
  const at = route.findIndex((point) => distance(point, from) === 0 && point.layer === from.layer);
  if (at >= 0) return [from, ...route.slice(at + 1)];
  const free = kind.mover.movement === "free";
  const isNext = (to: RoutePoint): boolean =>
    !to.via &&
    (free || distance(from, to) === 1) &&
    isInView(kind, from, to, kind.agent.margin, Infinity) &&
    !kind.sweep.crossedOneWay;
  const first = route.slice(0, free ? 2 : 3).findLastIndex(isNext);
  return first < 0 ? undefined : [from, ...route.slice(first)];
}
