import type { Point } from "../base/point.ts";

/** The most waypoints that a journey may have. */
export const MAX_WAYPOINTS = 64;

/** A point of the way that a journey takes. */
export interface AheadPoint extends Point {
  /** Set where the traveller gets here through a portal, so that no line leads to it. */
  via?: "portal";
  /** In a served world, set on every point beyond the first portal. */
  map?: string;
}

/** What an owner may know of a journey under way. */
export interface JourneyView {
  /** All of them, those already passed included. */
  waypoints: (Point & { map?: string })[];
  /** The index of the waypoint that the traveller is heading for. */
  next: number;
  /** The way ahead in coarse points, through portals and across maps. It is straight where nothing is planned yet. */
  ahead: AheadPoint[];
  /** An estimate of the time left, on every map. Null while no way on is known, or the speed is 0. */
  etaMs: number | null;
  /** Whether `pause` is holding it. */
  paused: boolean;
  /** The label that the order gave it. */
  name?: string;
  /** The key of the saved route that it came from. */
  route?: string;
}
