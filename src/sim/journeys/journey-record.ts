import { show, WayfareError } from "../../base/errors.ts";
import type { Waypoint } from "../../base/point.ts";
import { type Box, contains, type Point } from "../../base/point.ts";
import { requireBoolean, requireChoice, requireObject, requirePoint, requireText } from "../../base/validation.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import type { Course } from "../../nav/roads/course-planner.ts";
import { MAX_WAYPOINTS } from "../../protocol/journey-view.ts";
import { outOfBounds } from "../../terrain/terrain.ts";
import { ATTACK_RESPONSES, type AttackResponse, MAX_NAME_LENGTH } from "../entities/kind.ts";
import type { OrderOptions } from "../orders/order.ts";
import type { OrderRecord } from "../orders/order-handler.ts";
import type { CoursePlace } from "./course-reader.ts";

/** A journey that has had so many itineraries to one waypoint is going round in circles. */
export const MOST_ITINERARIES = 32;

/** What a zone knows of the world's other maps. */
export interface Atlas {
  /** This zone's. */
  readonly map: string;
  hasMap(map: string): boolean;
}

/** For `travelTo`. */
export interface JourneyOptions extends OrderOptions {
  /** Goes as near as it can to a waypoint that cannot be reached. Default false. */
  nearest?: boolean;
  /** Adds the waypoints to the journey under way, if there is one. Default false. */
  append?: boolean;
  /** A label for the journey, of up to 256 characters. */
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
  waypoints: Waypoint[];
  next: number;
  /** The spot in a portal that it is heading for, on its way to its next waypoint. */
  portal: Point | undefined;
  /** The stages to its next waypoint, the present one first, for as long as a portal is among them. */
  itinerary?: Stage[];
  /** On the way to that waypoint: how many itineraries it has had, and the portals that have failed it. */
  itineraries?: number;
  avoided?: Waypoint[];
  /** Set once the atlas has no way to that waypoint through other maps either. */
  confined?: boolean;
  /** The ways to the waypoints after that, to be shown. One that was not found is empty. */
  onward?: Stage[][];
  /** Whether it has been through a portal, or changed zones. */
  crossed?: boolean;
  /** Set on the record that is left behind when it goes on in another zone, which will tell of its end. */
  goesOn?: boolean;
  nearest: boolean;
  paused: boolean;
  name: string | undefined;
  route: string | undefined;
  whenAttacked: AttackResponse | undefined;
  passage: Passage | undefined;
  /** Set once the trail leads to the waypoint, or as near as it can. */
  closing: "arrived" | "nearest" | undefined;
  /** The last tick with progress, and the metres of trail that were then left. */
  headwayAt: number;
  headwayMark: number;
  /** Where it last lost its trail. */
  brokenAt?: Point;
  /** Legs that found no way since then. */
  misses: number;
  /** Edges blamed since then. */
  blames: number;
  /** Edges that this journey has failed on. Sight does not clear these, or it could go back and forth for ever. */
  failedEdges: number[] | undefined;
}

/** Where the traveller is heading on this map. */
export function goalOf({ portal, waypoints, next }: JourneyRecord): Point {
  return portal ?? waypoints[next];
}

/** Whether being near will do, which at a portal it never does. */
export function settlesForNearest({ nearest, portal }: JourneyRecord): boolean {
  return nearest && !portal;
}

export function isElsewhere({ map }: Waypoint, here: string | undefined): boolean {
  return map !== undefined && here !== undefined && map !== here;
}

export function requireMap(name: string, map: string, atlas: Atlas | undefined): string {
  if (atlas?.hasMap(requireText(name, map, MAX_NAME_LENGTH))) return map;
  const cause = atlas ? "which the world does not have" : "but only a served world has several maps";
  throw new WayfareError("unknown-map", `${name} is ${show(map)}, ${cause}.`);
}

/** Checks one point or a list of them. Given an atlas, each gets its map, so that it means the same in any zone. */
export function readWaypoints(
  to: Waypoint | readonly Waypoint[],
  bounds: Box,
  most: number,
  name: string,
  atlas?: Atlas,
): Waypoint[] {
  const list: readonly Waypoint[] = Array.isArray(to) ? to : [to as Waypoint];
  if (list.length === 0)
    throw new WayfareError("invalid-argument", `${name} is empty. Give at least one point, or call stop().`);
  if (list.length > most) throw tooManyWaypoints(list.length, most);
  // The copy fills any holes, and `map` leaves no spare room in a list that each traveller keeps.
  return [...list].map((given, i) => {
    const label = Array.isArray(to) ? `${name}[${i}]` : "to";
    const waypoint: Waypoint = requirePoint(label, given);
    if (atlas) waypoint.map = requireMap(`${label}.map`, given.map ?? atlas.map, atlas);
    if (isElsewhere(waypoint, atlas?.map) || contains(bounds, waypoint.x, waypoint.y)) return waypoint;
    throw outOfBounds(label, waypoint.x, waypoint.y, bounds);
  });
}

function tooManyWaypoints(count: number, most: number): WayfareError {
  return new WayfareError("too-many-waypoints", `That makes ${count} waypoints, and the limit is ${most}.`);
}

export function journeyOrder(
  to: Waypoint | readonly Waypoint[],
  options: JourneyOptions,
  bounds: Box,
  atlas?: Atlas,
): JourneyRecord {
  const { nearest = false, append = false, name, route, whenAttacked } = requireObject("options", options);
  requireBoolean("append", append);
  const journey = newJourney(readWaypoints(to, bounds, MAX_WAYPOINTS, "waypoints", atlas));
  journey.nearest = requireBoolean("nearest", nearest);
  if (name !== undefined) journey.name = requireText("name", name, MAX_NAME_LENGTH);
  if (route !== undefined) journey.route = requireText("route", route, MAX_NAME_LENGTH);
  if (whenAttacked !== undefined) journey.whenAttacked = requireChoice("whenAttacked", whenAttacked, ATTACK_RESPONSES);
  return journey;
}

export function newJourney(waypoints: Waypoint[]): JourneyRecord {
  return {
    type: "journey",
    waypoints,
    next: 0,
    portal: undefined,
    nearest: false,
    paused: false,
    name: undefined,
    route: undefined,
    whenAttacked: undefined,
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

/** Once it has stalled, finding a leg is not enough, as that may only lead back to the road: it has to get on. */
export function isHeldUp({ misses, blames }: JourneyRecord): boolean {
  return misses > 0 || blames > 0;
}
