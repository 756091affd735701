import { MinHeap } from "../../base/min-heap.ts";
import { clamp, distance, type Point } from "../../base/point.ts";
import { boxAround } from "../../base/shapes.ts";
import { spotsIn } from "../../nav/atlas/doorway.ts";
import { PORTAL_METRES, type Stage, stageAlong } from "../../nav/atlas/itinerary.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { lengthOf } from "../../nav/smooth/coarsen.ts";
import { FREE_SPOT_REACH } from "../building/displacement.ts";
import { pointAt } from "../trails/trails.ts";
import type { Pad } from "./portal-links.ts";
import { type RouteOrCourse, statusOf, unfinishedRoute, type WayFinder, type WayRequest } from "./way-finder.ts";

/** Metres by which a way may end further from its waypoint than the nearest open ground, and be as good as any. */
const NEAR_ENOUGH = 1.5;

export interface PadRequest extends WayRequest {
  readonly map: string | undefined;
  readonly pads: readonly Pad[];
  /** Spots that are not to be walked to. */
  readonly avoided: readonly Point[];
  /** For a preview. */
  readonly foresees: boolean;
}

/** The best way to a waypoint within one zone. */
export interface LocalWay {
  /** To the first pad, or else to the waypoint. */
  way: RouteOrCourse;
  /** All of it, if it takes a pad. */
  stages: Stage[] | undefined;
}

/** A walk to a pad, or without one to the waypoint. */
interface Hop {
  readonly before: Hop | undefined;
  readonly from: RoutePoint;
  readonly pad: Pad | undefined;
  /** Up to its start. */
  readonly spent: number;
  /** Set once it has been searched. */
  found?: { way: RouteOrCourse; points: Point[]; portal?: Point };
}

/** Where a way that cannot reach its waypoint is content to end, if there is such a place. */
export function standInFor({ kind, from, waypoint, nearest }: Omit<WayRequest, "blocked">): Point | undefined {
  const spot = kind.agent.nearestFreeSpot(waypoint, nearest ? FREE_SPOT_REACH : 0, from.z);
  return spot && pointAt(kind.agent, spot);
}

export function fallsShort(end: Point, standIn: Point, waypoint: Point): boolean {
  return (
    distance(end, waypoint) > distance(standIn, waypoint) + NEAR_ENOUGH ||
    Math.abs((end.z ?? 0) - (standIn.z ?? end.z ?? 0)) > NEAR_ENOUGH
  );
}

function gapTo({ shape }: Pad, from: Point): number {
  const { x, y, width, height } = boxAround(shape);
  return distance(from, { x: clamp(from.x, x, x + width), y: clamp(from.y, y, y + height) });
}

function* searchHop(finder: WayFinder, request: PadRequest, { from, pad }: Hop, budget: Budget): Sliced<Hop["found"]> {
  const search = (part: WayRequest): Sliced<RouteOrCourse> =>
    request.foresees ? finder.foresee(part, budget) : finder.find(part, budget);
  if (!pad) {
    const way = yield* search({ ...request, from });
    return { way, points: finder.pointsOf(way, from) };
  }
  const spots = spotsIn(request.kind.agent, pad).filter((spot) =>
    request.avoided.every((at) => distance(at, spot) > 0),
  );
  yield* budget.pay(8 * spots.length);
  // A pad may lie on both sides of a wall, or on several floors.
  const gapOf = (spot: Point): number => distance(spot, from) + Math.abs((spot.z ?? from.z) - from.z);
  const closest = spots.reduce((a, b) => (gapOf(b) < gapOf(a) ? b : a), spots[0]);
  let found: Hop["found"];
  for (const { x, y, z } of new Set(spots.length > 0 ? [spots[0], closest] : [])) {
    const way = yield* search({ ...request, from, waypoint: { x, y, z }, nearest: false });
    found = { way, points: finder.pointsOf(way, from), portal: { x, y, z } };
    if (statusOf(way) === "found") break;
  }
  return found;
}

function localWayOf(last: Hop, map: string | undefined): LocalWay {
  const walks: NonNullable<Hop["found"]>[] = [];
  for (let hop: Hop | undefined = last; hop?.found; hop = hop.before) walks.unshift(hop.found);
  const stages = walks.length > 1 ? walks.map(({ points, portal }) => stageAlong(map, points, portal)) : undefined;
  return { way: walks[0].way, stages };
}

/**
 * An A* search over pads, whose walks count as straight lines until they come first in the queue and are searched. So a
 * trip that no pad could shorten costs one search.
 */
export function* findLocalWay(finder: WayFinder, request: PadRequest, budget: Budget): Sliced<LocalWay> {
  const { kind, waypoint, pads, map } = request;
  const standIn = pads.length > 0 ? standInFor(request) : undefined;
  const direct: Hop = { before: undefined, from: request.from, pad: undefined, spent: 0 };
  if (!standIn) {
    const way = yield* request.foresees ? finder.foresee(request, budget) : finder.find(request, budget);
    return { way, stages: undefined };
  }
  const byPad = pads.reduce((least, { to }) => Math.min(least, PORTAL_METRES + distance(to, waypoint)), Infinity);
  const beyond = (pad: Pad | undefined): number =>
    pad ? PORTAL_METRES + Math.min(distance(pad.to, waypoint), byPad) : 0;
  const hops: Hop[] = [];
  const heap = new MinHeap();
  const queue = (hop: Hop, metres: number): void => heap.push(hops.push(hop) - 1, hop.spent + metres + beyond(hop.pad));
  const untaken = new Set(pads);
  const setOut = (onFoot: Hop): void => {
    queue(onFoot, distance(onFoot.from, waypoint));
    for (const pad of untaken) queue({ ...onFoot, pad }, gapTo(pad, onFoot.from));
  };
  let closest = { hop: direct, gap: Infinity };
  let gaveUp = false;
  for (setOut(direct); heap.size > 0; yield* budget.pay(2)) {
    const hop = hops[heap.pop()];
    const { pad, found } = hop;
    if (pad && !untaken.has(pad)) continue;
    if (found && !pad) return localWayOf(hop, map);
    if (found && pad) {
      untaken.delete(pad);
      const exit = kind.agent.nearestFreeSpot(pad.to, FREE_SPOT_REACH);
      const spent = hop.spent + lengthOf(found.points) + PORTAL_METRES;
      if (exit) setOut({ before: hop, from: pointAt(kind.agent, exit), pad: undefined, spent });
      continue;
    }
    hop.found = yield* searchHop(finder, request, hop, budget);
    const status = hop.found ? statusOf(hop.found.way) : "no-route";
    gaveUp ||= status === "partial";
    if (!hop.found || status === "partial" || status === "no-route") continue;
    const end = hop.found.points[hop.found.points.length - 1];
    if (pad || !request.nearest || !fallsShort({ z: standIn.z, ...end }, standIn, waypoint))
      queue(hop, lengthOf(hop.found.points));
    else if (distance(end, waypoint) < closest.gap - NEAR_ENOUGH) closest = { hop, gap: distance(end, waypoint) };
  }
  const local = localWayOf(closest.hop, map);
  return gaveUp && statusOf(local.way) === "no-route" ? { ...local, way: unfinishedRoute(request.from) } : local;
}
