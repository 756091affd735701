import { distance, distanceToSegment, type Point } from "../../base/point.ts";
import type { JourneyView } from "../../protocol/journey-view.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { type Atlas, isElsewhere, type JourneyRecord } from "./journey-record.ts";
import type { RoadTravel } from "./road-travel.ts";

const MOST_POINTS = 128;
/** Metres by which the coarse way may stray from the planned one. It doubles until the points are few enough. */
const FINEST_TOLERANCE = 0.1;

export function describeJourney(
  { population }: OrderContext,
  roadTravel: RoadTravel | undefined,
  slot: number,
  journey: JourneyRecord,
  atlas: Atlas | undefined,
): JourneyView {
  const { table } = population;
  const { waypoints, next, passage, paused, name, route } = journey;
  population.settle(slot);
  const trail = journey.interlude ? undefined : table.trail[slot];
  const way: Point[] = [
    { x: table.x[slot], y: table.y[slot] },
    ...(trail?.points.slice(trail.next) ?? []),
    ...(passage && roadTravel && !journey.closing ? roadTravel.far.restOf(slot, passage) : []),
    ...stopsAhead(journey, atlas).slice(journey.closing ? 1 : 0),
  ];
  const speed = table.speed[slot];
  return {
    waypoints: waypoints.map((waypoint) => ({ ...waypoint })),
    next,
    ahead: coarsen(way).slice(1),
    etaMs: speed > 0 ? Math.round((1000 * lengthOf(way)) / speed) : null,
    paused,
    ...(name !== undefined && { name }),
    ...(route !== undefined && { route }),
  };
}

/** Those on this map: the way ends where the journey leaves it. */
function stopsAhead({ waypoints, next, portal }: JourneyRecord, atlas: Atlas | undefined): Point[] {
  if (portal) return [portal];
  // No portal leads there, or none is chosen yet.
  if (next < waypoints.length && isElsewhere(waypoints[next], atlas)) return [];
  const leaves = waypoints.findIndex(({ map }, i) => i > next && map !== waypoints[next].map);
  return waypoints.slice(next, leaves < 0 ? undefined : leaves);
}

export function lengthOf(way: readonly Point[]): number {
  return way.reduce((metres, point, i) => (i > 0 ? metres + distance(way[i - 1], point) : 0), 0);
}

/** A few of the points that keep the way's shape, its two ends among them. */
export function coarsen(way: readonly Point[]): Point[] {
  let points = way;
  for (
    let tolerance = FINEST_TOLERANCE;
    tolerance === FINEST_TOLERANCE || points.length > MOST_POINTS;
    tolerance *= 2
  ) {
    points = simplify(points, tolerance);
  }
  return points.map(({ x, y }) => ({ x, y }));
}

/** Douglas and Peucker's method. */
function simplify(points: readonly Point[], tolerance: number): Point[] {
  const kept = new Set([0, points.length - 1]);
  const spans = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    let [farthest, widest] = [first, tolerance];
    for (let i = first + 1; i < last; i++) {
      const gap = distanceToSegment(
        points[i].x,
        points[i].y,
        points[first].x,
        points[first].y,
        points[last].x,
        points[last].y,
      );
      if (gap > widest) [farthest, widest] = [i, gap];
    }
    if (farthest === first) continue;
    kept.add(farthest);
    spans.push([first, farthest], [farthest, last]);
  }
  return points.filter((_, i) => kept.has(i));
}
