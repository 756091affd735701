import { WayfareError } from "../base/errors.ts";
import { type Box, contains, type Point } from "../base/point.ts";
import { requireBoolean, requireChoice, requireObject, requirePoint, requireText } from "../base/validation.ts";
import { ATTACK_RESPONSES, type AttackResponse, MAX_NAME_LENGTH } from "../entities/kind.ts";
import type { Course } from "../roads/course-planner.ts";
import { outOfBounds } from "../terrain/terrain.ts";
import type { OrderRecord } from "./conduct.ts";
import type { CoursePlace } from "./course-reader.ts";
import { MAX_WAYPOINTS } from "./journey-view.ts";
import type { OrderOptions } from "./order.ts";

export interface JourneyOptions extends OrderOptions {
  /** Goes as near as it can to a waypoint that cannot be reached. Default false. */
  nearest?: boolean;
  /** Adds the waypoints to the journey under way, if there is one. Default false. */
  append?: boolean;
  name?: string;
  /** The key of the saved route that the waypoints came from. */
  route?: string;
  /** Default: as its kind says. */
  whenAttacked?: AttackResponse;
}

/** A course over the roads, and how far along it the trail reaches or the far traveller was at `since`. */
export interface Passage extends CoursePlace {
  readonly course: Course;
  /** The tick, with its fraction, at which a far traveller was at this place. −1 while on foot. */
  since: number;
  /** The factor on a far traveller's speed along its present edge. */
  pace: number;
}

export interface JourneyRecord extends OrderRecord {
  readonly type: "journey";
  waypoints: Point[];
  next: number;
  nearest: boolean;
  paused: boolean;
  name: string | undefined;
  route: string | undefined;
  whenAttacked: AttackResponse | undefined;
  passage: Passage | undefined;
  /** Set once the trail leads to the waypoint, or as near as it can. */
  closing: "arrived" | "nearest" | undefined;
  /** The last tick with headway, and the metres of trail that were then left. */
  headwayAt: number;
  headwayMark: number;
  /** Legs that found no way since then. */
  misses: number;
  /** Edges blamed since then. */
  blames: number;
  /** Edges that this journey has failed on. Sight does not clear these, or it could go back and forth for ever. */
  failedEdges: number[] | undefined;
}

/** Checks one point or a list of them. */
export function readWaypoints(to: Point | readonly Point[], bounds: Box, most: number, name = "waypoints"): Point[] {
  const list: readonly Point[] = Array.isArray(to) ? to : [to as Point];
  if (list.length === 0)
    throw new WayfareError("invalid-argument", `${name} is empty. Give at least one point, or call stop().`);
  if (list.length > most) throw tooManyWaypoints(list.length, most);
  return Array.from(list, (waypoint, i) => {
    const label = Array.isArray(to) ? `${name}[${i}]` : "to";
    const point = requirePoint(label, waypoint);
    if (!contains(bounds, point.x, point.y)) throw outOfBounds(label, point.x, point.y, bounds);
    return point;
  });
}

function tooManyWaypoints(count: number, most: number): WayfareError {
  return new WayfareError("too-many-waypoints", `That makes ${count} waypoints, and the limit is ${most}.`);
}

export function journeyOrder(to: Point | readonly Point[], options: JourneyOptions, bounds: Box): JourneyRecord {
  const { nearest = false, append = false, name, route, whenAttacked } = requireObject("options", options);
  requireBoolean("append", append);
  return {
    type: "journey",
    waypoints: readWaypoints(to, bounds, MAX_WAYPOINTS),
    next: 0,
    nearest: requireBoolean("nearest", nearest),
    paused: false,
    name: name === undefined ? name : requireText("name", name, MAX_NAME_LENGTH),
    route: route === undefined ? route : requireText("route", route, MAX_NAME_LENGTH),
    whenAttacked:
      whenAttacked === undefined ? whenAttacked : requireChoice("whenAttacked", whenAttacked, ATTACK_RESPONSES),
    passage: undefined,
    closing: undefined,
    headwayAt: 0,
    headwayMark: 0,
    misses: 0,
    blames: 0,
    failedEdges: undefined,
  };
}

/** Waypoints that were passed make room when the limit is near. */
export function appendJourney(journey: JourneyRecord, addition: JourneyRecord): void {
  const waypoints = [...journey.waypoints, ...addition.waypoints];
  const excess = Math.max(0, waypoints.length - MAX_WAYPOINTS);
  if (excess > journey.next) throw tooManyWaypoints(waypoints.length - journey.next, MAX_WAYPOINTS);
  journey.waypoints = waypoints.slice(excess);
  journey.next -= excess;
  journey.nearest ||= addition.nearest;
  journey.name = addition.name ?? journey.name;
  journey.route = addition.route ?? journey.route;
  journey.whenAttacked = addition.whenAttacked ?? journey.whenAttacked;
}

export function asJourney(record: OrderRecord | undefined): JourneyRecord | undefined {
  return record?.type === "journey" ? (record as JourneyRecord) : undefined;
}
