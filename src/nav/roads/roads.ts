import { show, WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import {
  invalid,
  requireArray,
  requireChoice,
  requireNumber,
  requireObject,
  requireText,
} from "../../base/validation.ts";
import { MAX_COORDINATE } from "../../terrain/chunk.ts";
import { polylineLength } from "./polyline.ts";
import { EDGE_KINDS, type EdgeKind, type GraphEdge, type GraphNode, RoadGraph } from "./road-graph.ts";

/** A junction or an end of the roads. */
export interface RoadNode {
  /** Unique among the nodes. */
  readonly id: string;
  /** Metres east. */
  readonly x: number;
  /** Metres south. */
  readonly y: number;
}

/** A way between two nodes, walked in either direction. */
export interface RoadEdge {
  /** Unique among the edges. */
  readonly id: string;
  /** The id of the node at one end. */
  readonly from: string;
  /** The id of the node at the other end. */
  readonly to: string;
  /** What it is, such as a road or a bridge. */
  readonly kind: EdgeKind;
  /** Its course between the ends. Straight by default. */
  readonly points?: readonly Point[];
  /** Metres. A mover whose radius is over half of this takes another way. No limit by default. */
  readonly width?: number;
}

/** A checked road graph. It never changes, so zones can share it. As JSON it is valid input to `createRoads`. */
export interface Roads {
  /** The junctions and ends. */
  readonly nodes: readonly RoadNode[];
  /** The ways between them, each with its points. */
  readonly edges: readonly (RoadEdge & { readonly points: readonly Point[] })[];
  /** @internal */
  readonly graph: RoadGraph;
}

const MAX_ID_LENGTH = 256;
/** Metres of all edges together, which bounds the index. */
const MAX_TOTAL_LENGTH = 1e9;
const COORDINATE = { min: -MAX_COORDINATE, max: MAX_COORDINATE };

function readPoint(name: string, point: Point): [x: number, y: number] {
  const { x, y } = requireObject(name, point);
  return [requireNumber(`${name}.x`, x, COORDINATE), requireNumber(`${name}.y`, y, COORDINATE)];
}

function indexIds(name: string, items: readonly { id: string }[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, item] of requireArray(name, items).entries()) {
    const id = requireText(`${name}[${index}].id`, requireObject(`${name}[${index}]`, item).id, MAX_ID_LENGTH);
    if (indexes.has(id)) {
      const cause = `${name}[${indexes.get(id)}] and ${name}[${index}] both have the id ${show(id)}`;
      throw new WayfareError("duplicate-id", `${cause}. Give each its own.`);
    }
    indexes.set(id, index);
  }
  return indexes;
}

function readEdge(name: string, edge: RoadEdge, nodes: GraphNode[], nodeById: Map<string, number>): GraphEdge {
  const [from, to] = (["from", "to"] as const).map((end) => {
    const node = nodeById.get(edge[end]);
    if (node !== undefined) return node;
    const cause = `The edge ${show(edge.id)} leads ${end} ${show(edge[end])}, which is not a node`;
    throw new WayfareError("unknown-node", `${cause}. Add the node, or correct ${name}.${end}.`);
  });
  const between = [...requireArray(`${name}.points`, edge.points ?? [])];
  const bends = between.flatMap((point, i) => readPoint(`${name}.points[${i}]`, point));
  return {
    id: edge.id,
    from,
    to,
    kind: requireChoice(`${name}.kind`, edge.kind, EDGE_KINDS),
    polyline: Float64Array.from([nodes[from].x, nodes[from].y, ...bends, nodes[to].x, nodes[to].y]),
    width: requireNumber(`${name}.width`, edge.width ?? Infinity, { above: 0, unlimited: true }),
  };
}

/**
 * Checks a graph of your own and makes it ready for `createZone`.
 *
 * Ids have at most 256 characters, and all edges together at most a million kilometres.
 */
export function createRoads(graph: { nodes: readonly RoadNode[]; edges: readonly RoadEdge[] }): Roads {
  const nodeById = indexIds("nodes", requireObject("graph", graph).nodes);
  indexIds("edges", graph.edges);
  const nodes = graph.nodes.map((node, index) => {
    const [x, y] = readPoint(`nodes[${index}]`, node);
    return { id: node.id, x, y };
  });
  const edges = graph.edges.map((edge, index) => readEdge(`edges[${index}]`, edge, nodes, nodeById));
  const metres = edges.reduce((sum, { polyline }) => sum + polylineLength(polyline), 0);
  if (metres > MAX_TOTAL_LENGTH) throw invalid("the length of all edges", `at most ${MAX_TOTAL_LENGTH} m`, metres);
  return roadsOf(new RoadGraph(nodes, edges));
}

function describeEdge({ id, from, to, kind, polyline, width }: GraphEdge, graph: RoadGraph): Roads["edges"][number] {
  const points: Point[] = [];
  for (let at = 2; at + 2 < polyline.length; at += 2) points.push({ x: polyline[at], y: polyline[at + 1] });
  const edge = { id, from: graph.nodes[from].id, to: graph.nodes[to].id, kind, points };
  return width === Infinity ? edge : { ...edge, width };
}

/** The public face of a graph. Its edges are written out when first read, since most servers never draw them. */
export function roadsOf(graph: RoadGraph): Roads {
  let edges: Roads["edges"] | undefined;
  const roads = {
    nodes: Object.freeze(graph.nodes.map((node) => Object.freeze(node))),
    get edges(): Roads["edges"] {
      edges ??= Object.freeze(graph.edges.map((edge) => describeEdge(edge, graph)));
      return edges;
    },
    graph,
  };
  return Object.freeze(Object.defineProperty(roads, "graph", { enumerable: false }));
}

export function requireRoads(roads: Roads): Roads {
  if (!(roads?.graph instanceof RoadGraph)) throw invalid("roads", "what createRoads or generateWorld gave", roads);
  return roads;
}
