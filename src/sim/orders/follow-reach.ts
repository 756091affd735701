// Where a follower counts as having come up with its target, and how to cut a way short there.
import { distance, type Position } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Population } from "../entities/population.ts";
import { pointAt, pointBetween } from "../trails/trails.ts";

/** A follower walks on to this share of its reach, so that the target's next shuffle does not set it off again. */
const STOPPING_SHARE = 0.95;
/** Metres past touching that count as within reach for two solids. */
const TOUCHING_SLACK = 0.1;
/** Metres into the reach of a moving target that a course is laid. */
const OVERRUN = 1.5;
/** Metres of one straight course. */
const LONGEST_COURSE = 128;

/** The upright cylinder round a target. */
export interface Reach extends Position {
  radius: number;
  /** Metres above and below. */
  rise: number;
}

export function reachOf(population: Population, slot: number, target: number, within: number): Reach {
  const { mover, solid } = population.kindOf(slot);
  const other = population.kindOf(target);
  const { x, y, z } = population.positionOf(target);
  const nearest = solid && other.solid ? mover.radius + other.mover.radius + TOUCHING_SLACK : 0;
  const aloft = Math.max(mover.flies ? mover.altitude : 0, other.mover.flies ? other.mover.altitude : 0);
  const rise = Math.max(within, mover.height, other.mover.height) + aloft;
  return { x, y, z, radius: Math.max(within, nearest), rise };
}

export function isInReach(reach: Reach, at: Position): boolean {
  return distance(at, reach) <= reach.radius && Math.abs(at.z - reach.z) < reach.rise;
}

/** The end of a straight walk into reach, unless a wall or dear ground is in the way. */
export function straightIntoReach(
  kind: KindRules,
  from: RoutePoint,
  reach: Reach,
  moving: boolean,
): RoutePoint | undefined {
  // By the time that a follower got to the edge of a moving target's reach, that would be elsewhere.
  const deep = moving ? straightTowards(kind, from, reach, Math.max(0, reach.radius - OVERRUN)) : undefined;
  return deep ?? straightTowards(kind, from, reach, STOPPING_SHARE * reach.radius);
}

function straightTowards(kind: KindRules, from: RoutePoint, reach: Reach, short: number): RoutePoint | undefined {
  const { agent, sweep, mover } = kind;
  const gap = distance(from, reach);
  const metres = Math.min(gap - short, LONGEST_COURSE);
  if (mover.movement !== "free" || metres <= 0) return undefined;
  const x = from.x + ((reach.x - from.x) * metres) / gap;
  const y = from.y + ((reach.y - from.y) * metres) / gap;
  const layer = sweep.along(from.x, from.y, from.layer, x, y);
  if (layer === NO_LAYER || sweep.cost > metres * (1 + 1e-9)) return undefined;
  const end = pointAt(agent, { x, y, layer });
  return metres === LONGEST_COURSE || isInReach(reach, end) ? end : undefined;
}

/** A route up to where it comes into reach, if it does. */
export function untilInReach(kind: KindRules, points: RoutePoint[], reach: Reach): RoutePoint[] | undefined {
  const first = points.findIndex((point) => isInReach(reach, point));
  if (first < 1) return undefined;
  const [from, to] = [points[first - 1], points[first]];
  if (to.via) return points.slice(0, first + 1);
  let [outside, inside] = [0, 1];
  for (let halving = 0; halving < 16; halving++) {
    const share = (outside + inside) / 2;
    const at = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    if (distance(at, reach) <= STOPPING_SHARE * reach.radius) inside = share;
    else outside = share;
  }
  const end = pointBetween(kind, from, to, inside);
  return [...points.slice(0, first), isInReach(reach, end) ? end : to];
}
