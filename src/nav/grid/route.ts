import type { Position } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { LeapKind } from "../../terrain/walk/walk-chunk.ts";

/** A corner of a route, in metres. */
export interface RoutePoint extends Position {
  layer: number;
  /** Set where the body gets here by a leap. Every other segment is one that `Sweep.along` finds clear. */
  via?: LeapKind;
}

export type RouteStatus = "found" | "nearest" | "partial" | "no-route";

export interface RouteRequest {
  agent: NavAgent;
  /** In an open node. */
  from: NavPosition;
  /** Its layer is `NO_LAYER` where the mover cannot stand there. */
  to: NavPosition;
  /** Whether an unreachable goal gives the way to the nearest node that can be reached. */
  nearest: boolean;
  smooth: boolean;
  /** A goal that costs this much or more to reach may count as out of reach. Not for use with `nearest` or `smooth`. */
  costLimit?: number;
}

export interface Route {
  status: RouteStatus;
  /** From the very start; a "found" route ends at the very goal. Empty for "no-route". */
  points: RoutePoint[];
  /** Metres over the ground. */
  length: number;
  /** Metres weighted by cost, before smoothing. */
  cost?: number;
  /** The work done, in nodes. Scanning, flooding and smoothing count too. */
  nodes: number;
}

/**
 * A search that is carried on across ticks. Edits made between two calls never make a "no-route" wrong, but a route may
 * cross ground as it was before them, so its caller keeps the walk map's version from the start.
 */
export interface PausedSearch {
  /** Does at most `maxNodes` of work and returns how much it did. */
  advance(maxNodes: number): number;
  /** Set once the search has ended. */
  readonly route: Route | undefined;
  /** Gives back its memory. Needed only if the search is dropped before it ends. */
  cancel(): void;
}

/** Searches count in cells, so that nothing in them depends on a terrain's cell size. */
export function requestInCells(request: RouteRequest): RouteRequest {
  const { agent, from, to, nearest, smooth, costLimit } = request;
  const scale = agent.cellsPerMetre;
  if (scale === 1) return request;
  return {
    agent: agent.inCells,
    from: { x: from.x * scale, y: from.y * scale, layer: from.layer },
    to: { x: to.x * scale, y: to.y * scale, layer: to.layer },
    nearest,
    smooth,
    costLimit: costLimit && costLimit * scale,
  };
}

/** Changes a route that was found in cells. */
export function routeInMetres(route: Route, { cellSize }: NavAgent): Route {
  if (cellSize === 1) return route;
  for (const point of route.points) {
    point.x *= cellSize;
    point.y *= cellSize;
  }
  route.length *= cellSize;
  if (route.cost !== undefined) route.cost *= cellSize;
  return route;
}
