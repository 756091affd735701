// Where bodies are about to go, and how two such ways lie to each other.
import { cosine, sine } from "../../base/angles.ts";
import { clamp, distance, length, type Point, type Position } from "../../base/point.ts";
import { isWalled } from "../../motion/safe-ground.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { DRIVEN, type Trail } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Population } from "../entities/population.ts";
import { centreAfter, pointAt } from "../trails/trails.ts";

/** A body's place, and then the points ahead of it. */
export type Way = readonly Position[];

/** Metres of height within which a place counts as on the same floor as a way. */
const SAME_FLOOR = 1.5;
/** Metres of a way that give its direction. Less would take two who merge into one door for opposed. */
const BEARING = 2;
/** How far off the walls of a narrow place may be: the more of these. */
const NARROWS = { metres: 3.5, widths: 3 };
/** Metres. */
const STEERED_AHEAD = 4;
/** Metres between two marks on a free body's trail. */
const MARK_SPACING = 0.5;

/** The next `metres` of a body's trail. One that a player steers is taken to go on as it faces. */
export function wayOf({ table }: Population, slot: number, metres: number): Position[] {
  const way: Position[] = [{ x: table.x[slot], y: table.y[slot], z: table.z[slot] }];
  const trail = table.trail[slot];
  if (!trail && table.has(slot, DRIVEN)) {
    const [{ x, y, z }, ahead] = [way[0], Math.min(metres, STEERED_AHEAD)];
    way.push({ x: x + ahead * cosine(table.yaw[slot]), y: y + ahead * sine(table.yaw[slot]), z });
  }
  for (let i = trail?.next ?? 0, left = metres; trail && i < trail.points.length && left > 0; i++) {
    const [from, to] = [way[way.length - 1], trail.points[i]];
    const span = distance(from, to);
    way.push(span > left ? between(from, to, left / span) : to);
    left -= span;
  }
  return way;
}

function between(from: Position, to: Position, share: number): Position {
  return {
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
    z: from.z + (to.z - from.z) * share,
  };
}

/** The metres along a way at which it comes nearest a place, how near that is, and the metres that it has in all. */
export function approachOf(way: Way, at: Position): { along: number; gap: number; span: number } {
  const nearest = { along: 0, gap: Math.abs(way[0].z - at.z) > SAME_FLOOR ? Infinity : distance(way[0], at), span: 0 };
  for (let i = 1; i < way.length; i++) {
    const from = way[i - 1];
    const to = way[i];
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const span = length(dx, dy);
    const share = span > 0 ? clamp(((at.x - from.x) * dx + (at.y - from.y) * dy) / (span * span), 0, 1) : 0;
    const gap = length(from.x + dx * share - at.x, from.y + dy * share - at.y);
    const level = at.z > Math.min(from.z, to.z) - SAME_FLOOR && at.z < Math.max(from.z, to.z) + SAME_FLOOR;
    if (level && gap < nearest.gap) {
      nearest.gap = gap;
      nearest.along = nearest.span + span * share;
    }
    nearest.span += span;
  }
  return nearest;
}

export function pointAlong(way: Way, metres: number): Position {
  let left = Math.max(0, metres);
  for (let i = 1; i < way.length; i++) {
    const span = distance(way[i - 1], way[i]);
    if (left < span) return between(way[i - 1], way[i], left / span);
    left -= span;
  }
  return way[way.length - 1];
}

/** The direction of a way so many metres along it, of length 1, or 0 where it goes nowhere. */
export function bearingOf(way: Way, along = 0): Point {
  const to = pointAlong(way, along + BEARING);
  let from = pointAlong(way, along);
  if (distance(from, to) < BEARING / 4) from = pointAlong(way, along - BEARING);
  const metres = distance(from, to) || 1;
  return { x: (to.x - from.x) / metres, y: (to.y - from.y) / metres };
}

/** How `way` passes within `near` metres of the start of `other`: 1 along with it, −1 against it, 0 across or not at all. */
export function flowPast(way: Way, other: Way, near: number): number {
  const { along, gap } = approachOf(way, other[0]);
  if (gap > near || along === 0) return 0;
  const [own, theirs] = [bearingOf(way, along), bearingOf(other)];
  return own.x * theirs.x + own.y * theirs.y;
}

/** Whether a body that walks has a wall beside it, and one on each side within a few of its widths. */
export function isInNarrows(population: Population, slot: number): boolean {
  const { sweep, mover, agent } = population.kindOf(slot);
  const { x, y, layer } = population.spotOf(slot);
  if (!isWalled(agent, x, y, layer)) return false;
  const bearing = bearingOf(wayOf(population, slot, BEARING));
  const width = Math.max(NARROWS.metres, 2 * NARROWS.widths * mover.radius);
  return [width, -width].every(
    (metres) => sweep.along(x, y, layer, x - bearing.y * metres, y + bearing.x * metres, 0) === NO_LAYER,
  );
}

/** A place on a trail, from which it goes on with the point of index `next`. */
export interface TrailMark extends RoutePoint {
  next: number;
}

/** Places close together on the next `metres` of a trail. For a body that takes tile steps they are its tiles. */
export function marksAhead(kind: KindRules, from: RoutePoint, { points, next }: Trail, metres: number): TrailMark[] {
  const { agent, sweep, mover } = kind;
  const marks: TrailMark[] = [];
  let at = from;
  for (let index = next, left = metres; index < points.length && left > 0; ) {
    const to = points[index];
    const span = distance(at, to);
    const share = Math.min(1, MARK_SPACING / span);
    const x = mover.movement === "free" ? at.x + (to.x - at.x) * share : centreAfter(at.x, to.x);
    const y = mover.movement === "free" ? at.y + (to.y - at.y) * share : centreAfter(at.y, to.y);
    const arrives = to.via !== undefined || (mover.movement === "free" ? share === 1 : x === to.x && y === to.y);
    const layer = arrives ? to.layer : sweep.along(at.x, at.y, at.layer, x, y, 0);
    if (layer === NO_LAYER) break;
    const point = pointAt(agent, arrives ? to : { x, y, layer });
    left -= distance(at, point);
    at = point;
    if (arrives) index++;
    marks.push({ ...point, next: index });
  }
  return marks;
}
