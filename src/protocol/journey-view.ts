import type { Point } from "../base/point.ts";

/** The most waypoints that a journey may have. */
export const MAX_WAYPOINTS = 64;

/** What an owner may know of a journey under way. */
export interface JourneyView {
  /** All of them, those already passed included. */
  waypoints: (Point & { map?: string })[];
  /** The index of the waypoint that the traveller is heading for. */
  next: number;
  /** The way ahead in coarse points, as far as it is planned, and then the remaining waypoints. */
  ahead: Point[];
  /** An estimate of the time left. Null while the traveller's speed is 0. */
  etaMs: number | null;
  /** Whether `pause` is holding it. */
  paused: boolean;
  /** The label that the order gave it. */
  name?: string;
  /** The key of the saved route that it came from. */
  route?: string;
}
