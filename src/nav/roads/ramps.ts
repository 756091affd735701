// Ramps are the rough stretches between the ends of a journey and the road graph.
import { distance, type Point } from "../../base/point.ts";
import type { Sliced } from "../budget.ts";
import { type OffRoadMap, regionOf } from "./off-road-map.ts";
import { type Foot, footOn, polylineLength, reversePolyline } from "./polyline.ts";
import { findRoughWay } from "./region-search.ts";
import { OFF_ROAD_COST, type RoadGraph } from "./road-graph.ts";

export interface Ramp {
  readonly node: number;
  /** A polyline from the end to the node. Empty where the end is on the node. */
  readonly way: readonly number[];
  readonly cost: number;
}

export type EdgeFilter = (edge: number) => boolean;

/** How many of the nearest nodes are tried in a straight line, and how many ramps are enough. */
const STRAIGHT_CANDIDATES = 8;
const ENOUGH_STRAIGHT = 4;
/** How many of the nearest nodes are considered for a ramp round water, and how many of those are sought. */
const WINDING_CANDIDATES = 64;
const WINDING_TARGETS = 8;
const LOOKUP_WORK_PER_NODE = 10;
const WORK_PER_POINT = 0.1;
/** Metres by which a ramp is lengthened towards a goal out of reach, each for as long as the land allows. */
const APPROACH_STRIDES = [32, 2];

function rampOver(node: number, way: number[]): Ramp {
  return { node, way, cost: polylineLength(way) * OFF_ROAD_COST };
}

/** The nearest usable edge in the regions round an end. */
function nearestEdge(graph: RoadGraph, land: OffRoadMap, end: Point, usable: EdgeFilter): [number, Foot] | undefined {
  const edges = new Set<number>();
  for (let y = regionOf(end.y) - 1; y <= regionOf(end.y) + 1; y++) {
    for (let x = regionOf(end.x) - 1; x <= regionOf(end.x) + 1; x++) {
      for (const edge of graph.edgesInChunk(x, y)) if (usable(edge)) edges.add(edge);
    }
  }
  let nearest: [number, Foot] | undefined;
  for (const edge of edges) {
    land.budget.charge(graph.polylineOf(edge).length * WORK_PER_POINT);
    const foot = footOn(graph.polylineOf(edge), end.x, end.y);
    if (!nearest || foot.gap < nearest[1].gap) nearest = [edge, foot];
  }
  return nearest;
}

/** For an end on or beside an edge: along that edge to either of its nodes. */
function* rampsAlongEdge(graph: RoadGraph, land: OffRoadMap, end: Point, usable: EdgeFilter): Sliced<Ramp[]> {
  const nearest = nearestEdge(graph, land, end, usable);
  if (!nearest) return [];
  const [edge, foot] = nearest;
  const isBeside = foot.gap > 1;
  if (isBeside && !(yield* land.isClear(end, foot, true))) return [];
  const { from, to, polyline } = graph.edges[edge];
  const along = (node: number, rest: ArrayLike<number>): Ramp => {
    const onEdge = [foot.x, foot.y].concat(Array.from(rest));
    const cost = foot.gap * OFF_ROAD_COST + polylineLength(onEdge) * graph.costPerMetreOf(edge);
    return { node, way: [end.x, end.y].concat(isBeside ? onEdge : onEdge.slice(2)), cost };
  };
  return [along(from, reversePolyline(polyline.subarray(0, foot.at + 2))), along(to, polyline.subarray(foot.at + 2))];
}

/** An end's ramps: an empty one on a node, else along the nearest edge, straight to near nodes, or round water. */
export function* nearRamps(graph: RoadGraph, land: OffRoadMap, end: Point, usable: EdgeFilter): Sliced<Ramp[]> {
  const under = graph.nodeIndex.exactlyAt(end.x, end.y);
  if (under >= 0) return [{ node: under, way: [], cost: 0 }];
  land.budget.charge(STRAIGHT_CANDIDATES * LOOKUP_WORK_PER_NODE);
  const ramps = yield* rampsAlongEdge(graph, land, end, usable);
  const enough = ramps.length + ENOUGH_STRAIGHT;
  for (const node of graph.nodeIndex.nearest(end.x, end.y, STRAIGHT_CANDIDATES)) {
    if (ramps.length === enough) break;
    const { x, y } = graph.nodes[node];
    if (yield* land.isClear(end, { x, y }, true)) ramps.push(rampOver(node, [end.x, end.y, x, y]));
  }
  return ramps.length > 0 ? ramps : yield* windingRamps(graph, land, end);
}

/** At most one ramp, round water if need be, to a near node that is `wanted`. */
export function* windingRamps(
  graph: RoadGraph,
  land: OffRoadMap,
  end: Point,
  wanted: (node: number) => boolean = () => true,
): Sliced<Ramp[]> {
  land.budget.charge(WINDING_CANDIDATES * LOOKUP_WORK_PER_NODE);
  const nodes = graph.nodeIndex.nearest(end.x, end.y, WINDING_CANDIDATES).filter(wanted).slice(0, WINDING_TARGETS);
  const targets = nodes.map((node) => graph.nodes[node]);
  const found = yield* findRoughWay(land, end, targets);
  return found ? [rampOver(nodes[found.target], found.way)] : [];
}

/** For an end that cannot be reached: from the nearest node that is `wanted`, straight at it up to water or a wall. */
export function* rampShortOf(
  graph: RoadGraph,
  land: OffRoadMap,
  end: Point,
  wanted: (node: number) => boolean,
): Sliced<Ramp> {
  let [node, gap] = [0, Infinity];
  for (const [other, place] of graph.nodes.entries()) {
    if (distance(place, end) < gap && wanted(other)) [node, gap] = [other, distance(place, end)];
    if (land.budget.charge(WORK_PER_POINT)) yield;
  }
  const { x, y } = graph.nodes[node];
  const after = (metres: number): Point => ({
    x: x + ((end.x - x) * metres) / gap,
    y: y + ((end.y - y) * metres) / gap,
  });
  let metres = 0;
  for (const stride of APPROACH_STRIDES) {
    for (; metres + stride < gap; metres += stride) {
      const next = after(metres + stride);
      if (land.isAtBarrier(next) || !(yield* land.isClear(after(metres), next, true))) break;
    }
  }
  return rampOver(node, metres === 0 ? [] : [after(metres).x, after(metres).y, x, y]);
}
