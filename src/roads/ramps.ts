// Ramps are the rough stretches between the ends of a journey and the road graph.
import type { Point } from "../base/point.ts";
import { type Country, regionOf } from "./country.ts";
import { type Foot, footOn, polylineLength, reversePolyline } from "./polyline.ts";
import { RegionSearch } from "./region-search.ts";
import { OFF_ROAD_COST, type RoadGraph } from "./road-graph.ts";
import type { Sliced } from "./work-meter.ts";

export interface Ramp {
  readonly node: number;
  /** A polyline from the end to the node. Empty where the end is on the node. */
  readonly way: readonly number[];
  readonly cost: number;
}

export type EdgeFilter = (edge: number) => boolean;

/** How many of the nearest nodes are tried in a straight line, and then round water. */
const STRAIGHT_CANDIDATES = 6;
const WINDING_CANDIDATES = 16;
const LOOKUP_WORK = 60;
const WORK_PER_POINT = 0.1;

function rampOver(node: number, way: number[]): Ramp {
  return { node, way, cost: polylineLength(way) * OFF_ROAD_COST };
}

/** The nearest usable edge in the regions round an end. */
function nearestEdge(graph: RoadGraph, country: Country, end: Point, usable: EdgeFilter): [number, Foot] | undefined {
  const edges = new Set<number>();
  for (let y = regionOf(end.y) - 1; y <= regionOf(end.y) + 1; y++) {
    for (let x = regionOf(end.x) - 1; x <= regionOf(end.x) + 1; x++) {
      for (const edge of graph.edgesInChunk(x, y)) if (usable(edge)) edges.add(edge);
    }
  }
  let nearest: [number, Foot] | undefined;
  for (const edge of edges) {
    country.meter.charge(graph.polylineOf(edge).length * WORK_PER_POINT);
    const foot = footOn(graph.polylineOf(edge), end.x, end.y);
    if (!nearest || foot.gap < nearest[1].gap) nearest = [edge, foot];
  }
  return nearest;
}

/** For an end on or beside an edge: along that edge to either of its nodes. */
function* rampsAlongEdge(graph: RoadGraph, country: Country, end: Point, usable: EdgeFilter): Sliced<Ramp[]> {
  const nearest = nearestEdge(graph, country, end, usable);
  if (!nearest) return [];
  const [edge, foot] = nearest;
  const isBeside = foot.gap > 1;
  if (isBeside && !(yield* country.isClear(end, foot, true))) return [];
  const { from, to, polyline } = graph.edges[edge];
  const along = (node: number, rest: ArrayLike<number>): Ramp => {
    const onEdge = [foot.x, foot.y].concat(Array.from(rest));
    const cost = foot.gap * OFF_ROAD_COST + polylineLength(onEdge) * graph.costPerMetreOf(edge);
    return { node, way: [end.x, end.y].concat(isBeside ? onEdge : onEdge.slice(2)), cost };
  };
  return [along(from, reversePolyline(polyline.subarray(0, foot.at + 2))), along(to, polyline.subarray(foot.at + 2))];
}

/** The ramps that are cheap to find: none on a node, else along the nearest edge or straight to a near node. */
export function* nearRamps(graph: RoadGraph, country: Country, end: Point, usable: EdgeFilter): Sliced<Ramp[]> {
  const under = graph.nodeIndex.exactlyAt(end.x, end.y);
  if (under >= 0) return [{ node: under, way: [], cost: 0 }];
  country.meter.charge(LOOKUP_WORK);
  const ramps = yield* rampsAlongEdge(graph, country, end, usable);
  for (const node of graph.nodeIndex.nearest(end.x, end.y, STRAIGHT_CANDIDATES)) {
    const { x, y } = graph.nodes[node];
    if (yield* country.isClear(end, { x, y }, true)) ramps.push(rampOver(node, [end.x, end.y, x, y]));
  }
  return ramps;
}

/** Ramps to more nodes, round water where need be. */
export function* windingRamps(graph: RoadGraph, country: Country, end: Point): Sliced<Ramp[]> {
  country.meter.charge(LOOKUP_WORK);
  const nodes = graph.nodeIndex.nearest(end.x, end.y, WINDING_CANDIDATES);
  const ways = yield* new RegionSearch(country, end).waysTo(nodes.map((node) => graph.nodes[node]));
  return ways.flatMap((way, index) => (way ? [rampOver(nodes[index], way)] : []));
}
