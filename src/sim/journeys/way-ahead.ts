import { distance, type Point } from "../../base/point.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import { coarsen, lengthOf } from "../../nav/smooth/coarsen.ts";
import type { AheadPoint, JourneyView } from "../../protocol/journey-view.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { isElsewhere, isHeldUp, type JourneyRecord } from "./journey-record.ts";
import type { RoadTravel } from "./road-travel.ts";

export const MOST_POINTS = 128;
/** Metres by which one stage may begin off the end of the last, and still be the same walk. */
const SAME_WALK = 1.5;

/** A stage with all its points. */
export function walkAlong(map: string | undefined, points: Point[], portal?: Point): Stage {
  return { map, points, metres: lengthOf(points), portal };
}

/** Stages as one list of points, in which each that follows a portal is marked and every one from there on has its map. */
export function showWay(
  stages: readonly Stage[],
  speed: number,
): { points: AheadPoint[]; length: number; etaMs: number | null } {
  const walks: Pick<Stage, "map" | "points">[] = [];
  for (const [i, { map, points }] of stages.entries()) {
    const walk = walks.at(-1);
    const goesOn =
      walk &&
      !stages[i - 1].portal &&
      walk.map === map &&
      distance(walk.points.at(-1) as Point, points[0]) <= SAME_WALK;
    if (goesOn) walk.points = walk.points.concat(points);
    else walks.push({ map, points });
  }
  const points = walks.flatMap(({ map, points }, i) =>
    coarsen(points, MOST_POINTS / walks.length).map(
      (point, j): AheadPoint => ({
        ...point,
        ...(i > 0 && map !== undefined && { map }),
        ...(i > 0 && j === 0 && { via: "portal" }),
      }),
    ),
  );
  const length = stages.reduce((sum, { metres }) => sum + metres, 0);
  return {
    points: points.slice(0, MOST_POINTS),
    length,
    etaMs: speed > 0 ? Math.round((1000 * length) / speed) : null,
  };
}

/** `near` is what is planned in detail, from where the traveller stands on `map`. The rest is as the record has it. */
export function viewOf(journey: JourneyRecord, map: string | undefined, near: Point[], speed: number): JourneyView {
  const { waypoints, next, itinerary = [], onward = [], paused, name, route } = journey;
  const [current, ...later] = itinerary[0]?.map === map ? itinerary : [];
  const portal = current?.portal ?? journey.portal;
  const isLost = !current && isElsewhere(waypoints[next], map);
  const goal = portal ?? (isLost ? undefined : waypoints[next]);
  // Until its route has come, the survey's stands in for it.
  const surveyed = near.length === 1 && current && distance(near[0], current.points[0]) <= SAME_WALK;
  const rest = surveyed ? current.points.slice(1) : goal && !journey.closing ? [goal] : [];
  const stages = [walkAlong(map, [...near, ...rest], portal), ...later];
  let isKnown = !isLost;
  for (let i = next + 1; i < waypoints.length && isKnown; i++) {
    const last = stages[stages.length - 1];
    const way = onward.at(i - next - 1);
    if (way?.length) stages.push(...way);
    else if (isElsewhere(waypoints[i], last.map)) isKnown = false;
    else stages.push(walkAlong(last.map, [last.points[last.points.length - 1], waypoints[i]]));
  }
  const { points, etaMs } = showWay(stages, speed);
  return {
    waypoints: waypoints.map(({ x, y, z, map }) => ({
      x,
      y,
      ...(z !== undefined && { z }),
      ...(map !== undefined && { map }),
    })),
    next,
    ahead: points.slice(1),
    etaMs: isKnown && !isHeldUp(journey) ? etaMs : null,
    paused,
    ...(name !== undefined && { name }),
    ...(route !== undefined && { route }),
  };
}

export function describeJourney(
  { population }: OrderContext,
  roadTravel: RoadTravel | undefined,
  slot: number,
  journey: JourneyRecord,
  map: string | undefined,
): JourneyView {
  const { table } = population;
  const { passage } = journey;
  population.settle(slot);
  const trail = journey.interlude ? undefined : table.trail[slot];
  const near: Point[] = [
    { x: table.x[slot], y: table.y[slot] },
    ...(trail?.points.slice(trail.next) ?? []),
    ...(passage && roadTravel && !journey.closing ? roadTravel.far.restOf(slot, passage) : []),
  ];
  return viewOf(journey, map, near, table.speed[slot]);
}
