// How one solid gets out of another's way, and back onto its own.
import { distance, type Position } from "../../base/point.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import type { Obstacles } from "../../nav/local/obstacles.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { pointAt } from "../trails/trails.ts";
import type { QuickSearches } from "./quick-searches.ts";
import { isInView } from "./trail-recovery.ts";
import { approachOf, bearingOf, pointAlong, type Way } from "./ways.ts";

/** Metres more that it is worth to go back so far that the other stops in between, and may never let it by. */
export const CUT_OFF_COST = 100;
/** Points of a way back among which a short cut is looked for. */
const SHORTCUT_POINTS = 24;

/** A way that must be left clear, by so many metres from centre to centre. */
export interface Clearway {
  readonly way: Way;
  readonly berth: number;
}

export interface Aside {
  /** From where the body is. It may go nowhere. */
  route: RoutePoint[];
  /** In metres, for choosing which of two gives way. */
  cost: number;
}

export function isClearOf(lanes: readonly Clearway[], at: Position): boolean {
  return lanes.every(({ way, berth }) => approachOf(way, at).gap >= berth);
}

/** The shortest way to a place that is clear of the lanes, and from which the body can come back. */
export function findAside(
  searches: QuickSearches,
  slot: number,
  kind: KindRules,
  from: RoutePoint,
  lanes: readonly Clearway[],
  obstacles: Obstacles,
): Aside | undefined {
  if (isClearOf(lanes, from)) return { route: [from], cost: 0 };
  const tiles = kind.mover.movement !== "free";
  const search = searches.run(slot, {
    from,
    obstacles,
    reversible: true,
    marks: tiles ? [] : sidesteps(kind, from, lanes[0]),
    estimate: () => 0,
    isGoal: (at) => isClearOf(lanes, at) && !obstacles.cover(at),
  });
  if (search.status !== "found") return undefined;
  const whole = search.route();
  // Those on the rest of the way to a free tile each move up by one.
  const route = tiles ? whole.slice(0, whole.findIndex((at) => isClearOf(lanes, at)) + 1) : whole;
  const { along, span } = approachOf(lanes[0].way, route[route.length - 1]);
  return { route, cost: search.cost + (along >= span ? CUT_OFF_COST : 0) };
}

/** The places straight to the right and the left that just clear a lane. */
function sidesteps({ agent }: KindRules, from: RoutePoint, { way, berth }: Clearway): RoutePoint[] {
  const { along } = approachOf(way, from);
  const [middle, bearing] = [pointAlong(way, along), bearingOf(way, along)];
  return [1.05 * berth, -1.05 * berth].flatMap((metres) => {
    const [x, y] = [middle.x - bearing.y * metres, middle.y + bearing.x * metres];
    const layer = agent.layerOf({ x, y }, from.z);
    return layer === NO_LAYER ? [] : [pointAt(agent, agent.fit(x, y, layer))];
  });
}

/** The points after the end of `route` that lead back along it and on through `rest`, without needless loops. */
export function wayBack(kind: KindRules, route: readonly RoutePoint[], rest: readonly RoutePoint[]): RoutePoint[] {
  const points = [...[...route].reverse(), ...rest];
  const firstLeap = points.findIndex(({ via }) => via);
  const end = Math.min(firstLeap < 0 ? points.length : firstLeap, SHORTCUT_POINTS);
  if (kind.mover.movement === "free") {
    const isShortcut = (to: RoutePoint): boolean =>
      isInView(kind, points[0], to, kind.agent.margin, Infinity) && !kind.sweep.crossedOneWay;
    const skipped = points.slice(0, Math.min(end, route.length + 1)).findLastIndex(isShortcut);
    return points.slice(Math.max(Math.min(1, points.length - 1), skipped));
  }
  for (let first = 0; first < route.length; first++) {
    const same = (to: RoutePoint): boolean => distance(to, points[first]) === 0 && to.layer === points[first].layer;
    const again = points.slice(0, end).findLastIndex(same);
    if (again > first) return [...points.slice(1, first), ...points.slice(again)];
  }
  return points.slice(Math.min(1, points.length - 1));
}
