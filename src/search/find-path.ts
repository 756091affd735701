import type { Point, Position } from "../base/point.ts";
import { requirePoint } from "../base/validation.ts";
import { Footing } from "../terrain/footing.ts";
import { type Mover, readMover } from "../terrain/mover.ts";
import { requireTerrain, type Terrain } from "../terrain/terrain.ts";
import type { LeapKind } from "../terrain/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk-graph.ts";
import type { RouteStatus } from "./route.ts";
import { Searcher } from "./searcher.ts";

export interface PathOptions {
  mover?: Mover;
  smooth?: boolean;
  nearest?: boolean;
  maxNodes?: number;
}

export interface PathPoint extends Position {
  via?: LeapKind;
}

export interface Path {
  status: RouteStatus;
  points: PathPoint[];
  length: number;
}

export function findPath(terrain: Terrain, from: Point, to: Point, options: PathOptions = {}): Path {
  const footing = new Footing(requireTerrain(terrain), readMover(options.mover));
  const start = { x: from.x, y: from.y, layer: footing.layerOf(requirePoint("from", from)) };
  if (start.layer === NO_LAYER) return { status: "no-route", points: [], length: 0 };
  const layer = footing.layerOf(requirePoint("to", to), footing.levelAt(start.x, start.y, start.layer));
  const { smooth = true, nearest = false, maxNodes = 4e6 } = options;
  const request = { footing, from: start, to: { x: to.x, y: to.y, layer }, nearest, smooth };
  const { status, points, length } = new Searcher(footing.walk).search(request, maxNodes);
  return { status, points: points.map(({ layer: _, ...point }) => point), length };
}

export function prepareSearch(terrain: Terrain, mover?: Mover): void {
  requireTerrain(terrain);
  readMover(mover);
}
