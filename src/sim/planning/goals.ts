import { distance, type Point } from "../../base/point.ts";
import type { Route, RoutePoint, RouteRequest } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";

/** Metres by which a route's end may miss its waypoint through rounding. */
const EXACT = 1e-9;

/** The search for a waypoint, aimed beside it where it is too near a wall for the body. */
export function requestFor({ agent }: KindRules, from: RoutePoint, waypoint: Point, nearest: boolean): RouteRequest {
  const layer = agent.layerOf(waypoint, from.z);
  const to = layer === NO_LAYER ? { x: waypoint.x, y: waypoint.y, layer } : agent.fit(waypoint.x, waypoint.y, layer);
  return { agent, from, to, nearest, smooth: true };
}

/** "arrived" is kept for the very point, or for a tile mover the centre of its tile. */
export function closingOf({ mover }: KindRules, { status, points }: Route, waypoint: Point): "arrived" | "nearest" {
  const exact = mover.movement !== "free" || distance(points[points.length - 1], waypoint) <= EXACT;
  return status === "found" && exact ? "arrived" : "nearest";
}
