import { distance, type Point, type Position } from "../../base/point.ts";
import { requireArray, requireBoolean, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { MIN_COST } from "../../terrain/cell.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Mover } from "../../terrain/walk/mover.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { LeapKind } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { Route, RoutePoint } from "../grid/route.ts";
import { PathFinder } from "./path-finder.ts";

/** For `findPath`. */
export interface PathOptions {
  /** What the body may step on. Default: a walker of radius 0.3 m. */
  mover?: Mover;
  /** Whether to pull the path taut. Without, every segment runs along one of the eight directions. Default true. */
  smooth?: boolean;
  /** Whether an unreachable goal gives the way to the nearest cell that can be reached. Default false. */
  nearest?: boolean;
  /** The most work to do, in nodes of about 0.1 µs. Running out gives a "partial" path. No limit by default. */
  maxNodes?: number;
}

/** A corner of a path. */
export interface PathPoint extends Position {
  /** Set where the mover gets to this point by other means than walking. */
  via?: LeapKind;
}

/** What `findPath` gives. */
export interface Path {
  /**
   * "found" reaches the goal. "nearest" ends at the reachable cell nearest to it. "partial" ran out of work on the
   * way, so there may be no route. "no-route" is also the answer when the mover cannot stand at the start.
   */
  status: "found" | "nearest" | "partial" | "no-route";
  /** From the start on. Empty for "no-route". */
  points: PathPoint[];
  /** Metres over the ground. */
  length: number;
}

/** What `findPathToNearest` gives. */
export interface PathToNearest extends Path {
  /** The index of the goal that the path leads to, or −1 for "no-route". */
  goal: number;
}

const NODE_LIMITS = { min: 0, whole: true, unlimited: true };

function readOptions(options: PathOptions): Required<Omit<PathOptions, "mover">> {
  const { smooth = true, nearest = false, maxNodes = Infinity } = requireObject("options", options);
  return {
    smooth: requireBoolean("smooth", smooth),
    nearest: requireBoolean("nearest", nearest),
    maxNodes: requireNumber("maxNodes", maxNodes, NODE_LIMITS),
  };
}

function noRoute(): Path {
  return { status: "no-route", points: [], length: 0 };
}

function pathPointOf({ x, y, z, via }: RoutePoint): PathPoint {
  return via === undefined ? { x, y, z } : { x, y, z, via };
}

function pathOf({ status, points, length }: Route): Path {
  return { status, points: points.map(pathPointOf), length };
}

/**
 * The cheapest path between two points.
 *
 * A path that is found runs between the very points given, even if they are nearer a wall than the radius. A "nearest"
 * one ends at its cell's centre, and a "partial" one goes as far as `maxNodes` or the limits allowed.
 *
 * A smoothed path costs no more and keeps the body clear of walls. It never cuts across a ledge, another floor, or
 * cells that cost more than those it replaced.
 *
 * A point that is reached by a jump, ladder, flight or drop says so in `via`. Without `z`, `from` means the lowest dry
 * floor, and `to` the dry floor nearest the start's height. Which of several equally good paths you get can change
 * between calls.
 *
 * Limits:
 *
 * - A map of up to 4,096 × 4,096 cells is indexed whole, if that takes under about 2 million junctions and 128 MB of
 *   arcs. Of any other, the chunks that are searched often get junctions, up to 4,096 at a time, and there are no
 *   landmarks.
 * - A search without junctions holds at most about 8 million nodes, or on a larger map a million: roughly 10 km² of
 *   open ground, or 1 km² of rough. Past that it starts again and heads greedily for the goal, which gives a good path
 *   but perhaps not the cheapest. If that runs out too, the answer is `"partial"`.
 * - A straight stretch is at most 262,144 m long.
 * - Estimates need the lowest cost on the terrain. Rows, map files, generated worlds and edits all tell it, and
 *   `Terrain.fromFunction` and `VoxelTerrain.fromBlocks` take it as `cheapestCost`. Without that, a search reads all
 *   the ground round its ends that could hold a cheaper way, as far as `maxNodes` allows. Where that is more than 16,384
 *   cells across (4,096 for voxels, and in a zone) it reads evenly spaced strips of it: 2,048 cells apart for ground
 *   20,000 across, and none past 260,000. Cheap ground that lies wholly between the strips can then be missed.
 */
export function findPath(terrain: Terrain, from: Point, to: Point, options: PathOptions = {}): Path {
  const { smooth, nearest, maxNodes } = readOptions(options);
  const finder = PathFinder.of(terrain, options.mover);
  const start = finder.spotOf(requirePoint("from", from));
  const goal = requirePoint("to", to);
  if (start.layer === NO_LAYER) return noRoute();
  const request = { agent: finder.agent, from: start, to: finder.spotOf(goal, start), nearest, smooth };
  return pathOf(finder.route(request, maxNodes));
}

/** The path to whichever goal is cheapest to get to. `maxNodes` is for all the goals together. */
export function findPathToNearest(
  terrain: Terrain,
  from: Point,
  goals: readonly Point[],
  options: Omit<PathOptions, "nearest"> = {},
): PathToNearest {
  const { smooth, maxNodes } = readOptions(options);
  const finder = PathFinder.of(terrain, options.mover);
  const start = finder.spotOf(requirePoint("from", from));
  const points = Array.from(requireArray("goals", goals), (goal, i) => requirePoint(`goals[${i}]`, goal));
  if (start.layer === NO_LAYER) return { ...noRoute(), goal: -1 };
  const gaps = points.map((point) => distance(start, point));
  let best: { goal: number; to: NavPosition; route: Route } | undefined;
  let left = maxNodes;
  for (const goal of [...gaps.keys()].sort((a, b) => gaps[a] - gaps[b])) {
    const costLimit = best?.route.cost ?? Infinity;
    if ((gaps[goal] - Math.SQRT2) * MIN_COST > costLimit) break;
    const to = finder.spotOf(points[goal], start);
    const route = finder.gridRoute(start, to, costLimit, left);
    left -= route.nodes;
    const cheaper = route.status === "found" && (route.cost ?? 0) < costLimit;
    if (cheaper || (route.status === "partial" && !best)) best = { goal, to, route };
    if (route.status === "partial") break;
  }
  if (!best) return { ...noRoute(), goal: -1 };
  const request = { agent: finder.agent, from: start, to: best.to, nearest: false, smooth };
  const smoothed = smooth && best.route.status === "found" ? finder.route(request, left) : undefined;
  return { ...pathOf(smoothed?.status === "found" ? smoothed : best.route), goal: best.goal };
}

/**
 * Builds the search indexes for a mover now instead of bit by bit. Never needed for a right answer.
 *
 * A search first tries the straight line. Where the ground has no index yet, it jumps over level or hilly ground of one
 * cost, and goes cell by cell elsewhere. Each class of mover gets these indexes. They never change what a path costs before
 * it is smoothed.
 *
 * | Index | Does | After an edit |
 * |---|---|---|
 * | Regions | Say what leads where, so a walled-in goal is refused from its own side | The edited chunks are labelled again. If that cuts ground off, the smaller part is flooded |
 * | Junctions | Lead from corner to corner on every floor, and across blocks of 16 cells where costs or ledges are dense | Those that could see the edit are joined up again |
 * | Sightings | List the junctions that each cell sees, on one floor of one cost, in at most 12 MB. A map over 1,024² gets them where it is searched | Those that it could change are dropped, and made again where searches are frequent |
 * | Areas | Rectangles of even ground, over which a smoothed path is found at any angle in one go. Fine cells get them here, and cells of a metre where short trips are frequent | Those within about 64 cells are joined up again, once searches miss them |
 * | Landmarks | Steer the search, with up to 32 distances for each junction | Those that it shortens are lowered. If steering grows poor, they are measured again one by one |
 *
 * The next search repairs what an edit touched, or the next tick in a zone. Instances of one map share the indexes of
 * the ground that their edits have left alone, unless it is a `VoxelTerrain` or a sixteenth of its chunks are edited.
 */
export function prepareSearch(terrain: Terrain, mover?: Mover): void {
  PathFinder.of(terrain, mover).searcher.prepare();
}
