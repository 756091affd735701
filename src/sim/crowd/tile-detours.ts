// Short ways round other solids, for bodies that take tile steps.
import { distance } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Trail } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import { centreAfter, pointAt, ROUNDING } from "../trails/trails.ts";

/** Tiles from the body, along each axis, that a way round may lead. */
export const DETOUR_REACH = 7;
const SIDE = 2 * DETOUR_REACH + 1;
const OUTSIDE = -1;

/** The ground that a solid holds, in metres. */
export interface Claim {
  slot: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Detour {
  points: RoutePoint[];
  /** False where it only leads as near the trail's end as it can, which may be nowhere. */
  rejoins: boolean;
  /** Where it does not rejoin: a step or two out of the way, to the right if there is room, and back. */
  aside?: RoutePoint[];
}

interface Visit extends NavPosition {
  parent: Visit | undefined;
  steps: number;
}

/** The shortest way from `here` past what others hold onto a later tile of the trail, and on to its end. */
export function findDetour(kind: KindRules, here: NavPosition, trail: Trail, claims: readonly Claim[]): Detour {
  const { agent } = kind;
  const { walk } = agent;
  const held = heldTiles(here, claims, walk.footprint / 2);
  const ahead = tilesAhead(kind, here, trail);
  const goal = trail.points[trail.points.length - 1];
  const wayTo = (visit: Visit): RoutePoint[] => [...(visit.parent ? wayTo(visit.parent) : []), pointAt(agent, visit)];
  const isFree = (x: number, y: number): boolean => held[keyOf(here, x, y, 0)] === 0;
  const visits: Visit[] = [{ x: here.x, y: here.y, layer: here.layer, parent: undefined, steps: 0 }];
  const seen = new Set([keyOf(here, here.x, here.y, here.layer)]);
  let nearest = visits[0];
  for (const visit of visits) {
    const { x, y, layer } = visit;
    const resumesAt = visit.parent && ahead.get(keyOf(here, x, y, layer));
    if (resumesAt !== undefined) return { points: [...wayTo(visit), ...trail.points.slice(resumesAt)], rejoins: true };
    if (distance(visit, goal) < distance(nearest, goal) - ROUNDING) nearest = visit;
    for (let direction = 0; direction < 8; direction++) {
      const toX = x + DIRECTION_X[direction];
      const toY = y + DIRECTION_Y[direction];
      if (!isFree(toX, toY) || (direction >= 4 && !(isFree(x, toY) && isFree(toX, y)))) continue;
      const next = walk.stepLayer(agent.nodeOf(x), agent.nodeOf(y), layer, direction);
      if (next === NO_LAYER || seen.has(keyOf(here, toX, toY, next))) continue;
      // It must not drop off a ledge just to get by.
      if (walk.stepLayer(agent.nodeOf(toX), agent.nodeOf(toY), next, opposite(direction)) !== layer) continue;
      seen.add(keyOf(here, toX, toY, next));
      visits.push({ x: toX, y: toY, layer: next, parent: visit, steps: visit.steps + 1 });
    }
  }
  const out = wayTo(outOfTheWay(visits, trail.points[trail.next]));
  const aside = out.length > 1 ? [...out, ...out.slice(0, -1).reverse(), ...trail.points.slice(trail.next)] : undefined;
  return { points: wayTo(nearest), rejoins: false, aside };
}

/** Of the tiles within two steps of the first, the one furthest to the right of the way to `aim`, or else back. */
function outOfTheWay(visits: readonly Visit[], aim: NavPosition): Visit {
  const [here] = visits;
  const [forwardX, forwardY] = [Math.sign(aim.x - here.x), Math.sign(aim.y - here.y)];
  const worth = ({ x, y }: Visit): number => {
    const right = (y - here.y) * forwardX - (x - here.x) * forwardY;
    const back = -((x - here.x) * forwardX + (y - here.y) * forwardY);
    return 2 * Math.abs(right) + right + back;
  };
  return visits.reduce((best, visit) => (visit.steps <= 2 && worth(visit) > worth(best) ? visit : best));
}

function keyOf(here: NavPosition, x: number, y: number, layer: number): number {
  const column = Math.round(x - here.x);
  const row = Math.round(y - here.y);
  if (Math.abs(column) > DETOUR_REACH || Math.abs(row) > DETOUR_REACH) return OUTSIDE;
  return (layer * SIDE + row + DETOUR_REACH) * SIDE + column + DETOUR_REACH;
}

/** By key, 1 for the tiles on which a body that reaches `half` metres each way would overlap a claim. */
function heldTiles(here: NavPosition, claims: readonly Claim[], half: number): Uint8Array {
  const held = new Uint8Array(SIDE * SIDE);
  for (const { left, top, right, bottom } of claims) {
    for (let y = here.y + Math.floor(top - half - here.y) + 1; y < bottom + half; y++) {
      for (let x = here.x + Math.floor(left - half - here.x) + 1; x < right + half; x++) {
        const key = keyOf(here, x, y, 0);
        if (key !== OUTSIDE) held[key] = 1;
      }
    }
  }
  return held;
}

/** By key, the next tiles of a trail up to its first leap, each with the index of the point that follows it. */
function tilesAhead({ sweep }: KindRules, here: NavPosition, { points, next }: Trail): Map<number, number> {
  const tiles = new Map<number, number>();
  let at = here;
  for (let index = next; index < points.length && !points[index].via; ) {
    const x = centreAfter(at.x, points[index].x);
    const y = centreAfter(at.y, points[index].y);
    const layer = sweep.along(at.x, at.y, at.layer, x, y, 0);
    if (layer === NO_LAYER || keyOf(here, x, y, layer) === OUTSIDE) break;
    at = { x, y, layer };
    if (x === points[index].x && y === points[index].y) index++;
    tiles.set(keyOf(here, x, y, layer), index);
  }
  return tiles;
}
