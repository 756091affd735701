// Measuring, cutting and checking the routes that bodies walk.
import { distance, length, type Point, type Position } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { LEAPING, type Trail } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Population } from "../entities/population.ts";

/** Metres. */
export const ROUNDING = 1e-9;

export function pointAt(agent: NavAgent, { x, y, layer }: NavPosition): RoutePoint {
  return { x, y, z: agent.levelAt(x, y, layer), layer };
}

/** The centre of the tile that a body is on or stepping onto, along one axis, as it heads for `aim`. */
function centreAhead(at: number, aim: number): number {
  if (aim === at) return at;
  return aim > at ? centreAtOrAbove(at) : centreAtOrBelow(at);
}

export function centreAtOrBelow(metres: number): number {
  return Math.floor(metres - 0.5 + ROUNDING) + 0.5;
}

export function centreAtOrAbove(metres: number): number {
  return Math.ceil(metres - 0.5 - ROUNDING) + 0.5;
}

/** Along one axis, the next tile centre beyond `at` on the way to `aim`. */
export function centreAfter(at: number, aim: number): number {
  if (Math.abs(aim - at) < ROUNDING) return aim;
  return aim > at ? centreAtOrBelow(at) + 1 : centreAtOrAbove(at) - 1;
}

/** The point that a body must go on to before it can stop, if it is in a leap or a tile step. */
export function commitmentOf(population: Population, slot: number): RoutePoint | undefined {
  const { table } = population;
  const trail = table.trail[slot];
  if (!trail) return undefined;
  const to = trail.points[trail.next];
  if (table.has(slot, LEAPING)) return to;
  const { agent, sweep, mover } = population.kindOf(slot);
  if (mover.movement === "free") return undefined;
  const [x, y] = [centreAhead(table.x[slot], to.x), centreAhead(table.y[slot], to.y)];
  if (x === table.x[slot] && y === table.y[slot]) return undefined;
  const layer = Math.max(0, sweep.along(table.x[slot], table.y[slot], table.layer[slot], x, y, 0));
  return pointAt(agent, { x, y, layer });
}

/** Where a new route must start: here, or at the end of the leap or tile step under way. */
export function originOf(population: Population, slot: number): RoutePoint {
  const { x, y, z, layer } = population.table;
  return commitmentOf(population, slot) ?? { x: x[slot], y: y[slot], z: z[slot], layer: layer[slot] };
}

/** Where and how a body that has stepped aside stood. It is stored and carried as if it still did. */
export function postOf({ table }: Population, slot: number): (Position & { yaw: number }) | undefined {
  const trail = table.trail[slot];
  if (!trail?.post) return undefined;
  const { x, y, z } = trail.points[trail.points.length - 1];
  return { x, y, z, yaw: trail.post.yaw };
}

/** The metres that it takes to get to `to`. Where the way is straight up or down, height counts. */
export function effortTo(from: Position, to: RoutePoint): number {
  const across = distance(from, to);
  return to.via === "ladder" ? length(across, to.z - from.z) : across;
}

/** Metres from a body to the end of its trail, counted no further than `limit`. */
export function lengthAhead(from: Position, { points, next }: Trail, limit = Infinity): number {
  let metres = 0;
  for (let i = next; i < points.length && metres < limit; i++)
    metres += effortTo(i === next ? from : points[i - 1], points[i]);
  return metres;
}

/** The point `share` of the way along a walked segment, or its start where the floor there cannot be told. */
export function pointBetween({ agent, sweep }: KindRules, from: RoutePoint, to: RoutePoint, share: number): RoutePoint {
  let x = from.x + (to.x - from.x) * share;
  let y = from.y + (to.y - from.y) * share;
  if (agent.rules.movement !== "free") [x, y] = [agent.centreOf(agent.nodeOf(x)), agent.centreOf(agent.nodeOf(y))];
  const layer = sweep.along(from.x, from.y, from.layer, x, y, 0);
  return layer === NO_LAYER ? from : pointAt(agent, { x, y, layer });
}

/** The first `metres` of a route. A leap is never cut. */
export function firstMetres(kind: KindRules, points: readonly RoutePoint[], metres: number): RoutePoint[] {
  let left = metres;
  for (let i = 1; i < points.length; i++) {
    const span = distance(points[i - 1], points[i]);
    if (span > left) {
      const end = points[i].via ? points[i] : pointBetween(kind, points[i - 1], points[i], left / span);
      return end === points[i - 1] ? points.slice(0, i) : [...points.slice(0, i), end];
    }
    left -= span;
  }
  return [...points];
}

/** Whether the first `metres` of a trail can still be walked, and no edit has laid dear ground on them. */
export function isClearAhead(kind: KindRules, from: NavPosition, trail: Trail, metres: number): boolean {
  const { agent, sweep } = kind;
  let left = metres;
  let at = from;
  for (let i = trail.next; i < trail.points.length && left > 0; i++) {
    const to = trail.points[i];
    const span = distance(at, to);
    if (to.via) {
      if (!hasLeap(agent, trail.points[i - 1], to)) return false;
    } else {
      const share = span > left ? left / span : 1;
      const end = share === 1 ? to : { x: at.x + (to.x - at.x) * share, y: at.y + (to.y - at.y) * share };
      const layer = sweep.along(at.x, at.y, at.layer, end.x, end.y);
      if (layer === NO_LAYER || (share === 1 && layer !== to.layer)) return false;
      if (sweep.dearest > 1 && wasEdited(agent, at, end, trail.version)) return false;
    }
    left -= span;
    at = to;
  }
  return true;
}

function hasLeap(agent: NavAgent, from: NavPosition, to: NavPosition): boolean {
  const leaps = agent.walk.leapsAt(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer);
  return leaps.some(({ x, y, layer }) => x === agent.nodeOf(to.x) && y === agent.nodeOf(to.y) && layer === to.layer);
}

export function wasEdited({ walk }: NavAgent, a: Point, b: Point, since: number): boolean {
  const chunkOf = (metres: number): number => walk.store.cellOf(metres) >> CHUNK_SHIFT;
  for (let y = chunkOf(Math.min(a.y, b.y)); y <= chunkOf(Math.max(a.y, b.y)); y++) {
    for (let x = chunkOf(Math.min(a.x, b.x)); x <= chunkOf(Math.max(a.x, b.x)); x++) {
      if (walk.versionOf(chunkKey(x, y)) > since) return true;
    }
  }
  return false;
}
