import { WayfareError } from "../../base/errors.ts";
import { distance, type Point, type Position } from "../../base/point.ts";
import { invalid, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Mover } from "../../terrain/walk/mover.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { MOST_LABELLED_CHUNKS } from "../index/reachability.ts";
import { LONGEST_LINE } from "../search/route-search.ts";
import { PathFinder } from "./path-finder.ts";

/** For a question about the terrain. */
export interface QueryOptions {
  /** What the body may step on. Default: a walker of radius 0.3 m. */
  mover?: Mover;
}

/** For `nearestWalkablePoint`. */
export interface NearestPointOptions extends QueryOptions {
  /** Metres to look. Default 32, at most 1,024. */
  within?: number;
}

const USUAL_REACH = 32;
const LONGEST_REACH = 1024;

function readTrip(
  terrain: Terrain,
  from: Point,
  to: Point,
  options: QueryOptions,
): [PathFinder, NavPosition, NavPosition] {
  const finder = PathFinder.of(terrain, requireObject("options", options).mover);
  const start = finder.spotOf(requirePoint("from", from));
  return [finder, start, finder.spotOf(requirePoint("to", to), start.layer === NO_LAYER ? undefined : start)];
}

/**
 * Whether there is a way from one point to the other. It looks at whole chunks, from both ends, and remembers what it
 * found. Throws "search-limit" if it has looked at about 33 km² and neither side has ended or met the other.
 */
export function canReach(terrain: Terrain, from: Point, to: Point, options: QueryOptions = {}): boolean {
  const [finder, start, goal] = readTrip(terrain, from, to, options);
  const reaches = finder.reaches(start, goal);
  if (reaches !== undefined) return reaches;
  const cause = `canReach looked at ${MOST_LABELLED_CHUNKS} chunks and found neither a way nor an end to either side`;
  throw new WayfareError("search-limit", `${cause}. Ask about points that are nearer each other.`);
}

/**
 * Whether the mover's whole body can go straight from one point to the other, whatever the ground costs.
 *
 * The line may be up to 262,144 m long.
 */
export function canWalkStraight(terrain: Terrain, from: Point, to: Point, options: QueryOptions = {}): boolean {
  const [{ agent }, start, goal] = readTrip(terrain, from, to, options);
  if (start.layer === NO_LAYER || goal.layer === NO_LAYER) return false;
  const metres = distance(start, goal);
  if (metres > LONGEST_LINE) throw invalid("the distance between the points", `at most ${LONGEST_LINE}`, metres);
  return new Sweep(agent).along(start.x, start.y, start.layer, goal.x, goal.y) === goal.layer;
}

/** The nearest point at which the mover's body is clear of every wall, whether or not it can get there. */
export function nearestWalkablePoint(
  terrain: Terrain,
  point: Point,
  options: NearestPointOptions = {},
): Position | undefined {
  const { mover, within = USUAL_REACH } = requireObject("options", options);
  const finder = PathFinder.of(terrain, mover);
  requireNumber("within", within, { min: 0, max: LONGEST_REACH });
  const spot = finder.agent.nearestFreeSpot(requirePoint("point", point), within);
  return spot && finder.positionOf(spot);
}
