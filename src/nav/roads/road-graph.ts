import { length, type Point } from "../../base/point.ts";
import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { MoverRules } from "../../terrain/walk/mover.ts";
import { type ChunkRuns, chunkRunsOf } from "./chunk-runs.ts";
import { EdgeIndex } from "./edge-index.ts";
import { PointIndex } from "./point-index.ts";
import { polylineLength, reversePolyline } from "./polyline.ts";

export const EDGE_KINDS = ["road", "bridge", "gate", "wild"] as const;
/** What a road edge is. An edit can sever a bridge or a gate. */
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** How much more a metre counts off the road. Under 1.25, so that keeping to a road is not by itself a detour. */
export const OFF_ROAD_COST = 1.2;
/** Metres. Generated edges are clear for bodies up to this radius. */
const KNOWN_WALKABLE_RADIUS = 1;
/** Metres. No step along a generated edge is higher. */
const KNOWN_WALKABLE_STEP = 1;

export interface GraphNode {
  readonly id: string;
  readonly x: number;
  readonly y: number;
}

export interface GraphEdge {
  readonly id: string;
  readonly from: number;
  readonly to: number;
  readonly kind: EdgeKind;
  /** Ends included. */
  readonly polyline: Float64Array;
  /** Metres, or Infinity. */
  readonly width: number;
}

/** A ring of wall, such as a town's, that is passed only by the edges through it. */
export interface Enclosure {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

/** What a generator can promise about its graph. */
export interface GraphFacts {
  knownWalkable?: boolean;
  enclosures?: readonly Enclosure[];
}

/**
 * The roads as searches read them. It never changes, so zones share it. Nodes and edges go by index, and a step is
 * an edge with a direction: `edge * 2`, plus 1 if it is walked backwards.
 */
export class RoadGraph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly knownWalkable: boolean;
  readonly nodeIndex: PointIndex;
  /** The steps out of node n are `steps[firstStep[n]]` up to `steps[firstStep[n + 1]]`. */
  readonly firstStep: Int32Array;
  readonly steps: Int32Array;
  /** By step, the node that it leads to. It starts at `stepEnds[step ^ 1]`. */
  readonly stepEnds: Int32Array;
  /** By edge. */
  readonly costs: Float64Array;
  readonly widths: Float64Array;
  /** The edges that have a width, narrowest first. */
  readonly limitedEdges: readonly number[];
  private readonly lengths: Float64Array;
  private readonly distinctWidths: number[];
  private readonly edgeById: Map<string, number>;
  private readonly edgeIndex: EdgeIndex;
  private readonly runsByStep = new Map<number, ChunkRuns>();
  private readonly enclosureByChunk = new Map<number, Enclosure>();

  constructor(nodes: readonly GraphNode[], edges: readonly GraphEdge[], facts: GraphFacts = {}) {
    this.nodes = nodes;
    this.edges = edges;
    this.knownWalkable = facts.knownWalkable ?? false;
    this.nodeIndex = new PointIndex(nodes);
    this.edgeIndex = new EdgeIndex(edges.map(({ polyline }) => polyline));
    this.edgeById = new Map(edges.map(({ id }, edge) => [id, edge]));
    this.lengths = Float64Array.from(edges, ({ polyline }) => polylineLength(polyline));
    this.costs = this.lengths.map((metres, edge) => metres * this.costPerMetreOf(edge));
    this.widths = Float64Array.from(edges, ({ width }) => width);
    this.limitedEdges = [...edges.keys()]
      .filter((edge) => this.widths[edge] < Infinity)
      .sort((a, b) => this.widths[a] - this.widths[b]);
    this.distinctWidths = [...new Set(this.widths)].sort((a, b) => a - b);
    this.stepEnds = Int32Array.from(edges.flatMap(({ from, to }) => [to, from]));
    this.firstStep = new Int32Array(nodes.length + 1);
    this.steps = new Int32Array(this.stepEnds.length);
    this.groupSteps();
    for (const enclosure of facts.enclosures ?? []) this.file(enclosure);
  }

  get edgeCount(): number {
    return this.edges.length;
  }

  edgeIndexOf(id: string): number | undefined {
    return this.edgeById.get(id);
  }

  idOf(edge: number): string {
    return this.edges[edge].id;
  }

  kindOf(edge: number): EdgeKind {
    return this.edges[edge].kind;
  }

  lengthOf(edge: number): number {
    return this.lengths[edge];
  }

  costPerMetreOf(edge: number): number {
    return this.edges[edge].kind === "wild" ? OFF_ROAD_COST : 1;
  }

  /** Flat x, y from the edge's `from` node to its `to` node, both included. Callers must not change it. */
  polylineOf(edge: number): Float64Array {
    return this.edges[edge].polyline;
  }

  /** The edges whose course comes within a metre of the chunk, in rising order. The list is shared. */
  edgesInChunk(chunkX: number, chunkY: number): readonly number[] {
    return this.edgeIndex.edgesIn(chunkX, chunkY);
  }

  /** The edges that touch a box of metres, and perhaps others near it. */
  edgesInBox(left: number, top: number, right: number, bottom: number): Iterable<number> {
    return this.edgeIndex.edgesInBox(left, top, right, bottom);
  }

  /** The chunks that a step passes through. They are worked out when first asked for. */
  chunksAlong(step: number): ChunkRuns {
    let runs = this.runsByStep.get(step);
    if (!runs) {
      const line = this.polylineOf(step >> 1);
      runs = chunkRunsOf(step & 1 ? reversePolyline(line) : line);
      this.runsByStep.set(step, runs);
    }
    return runs;
  }

  /** Whether the mover can walk every polyline as it is, on ground that has not been edited. */
  isKnownWalkableFor(rules: MoverRules): boolean {
    return (
      this.knownWalkable &&
      rules.radius <= KNOWN_WALKABLE_RADIUS &&
      Math.min(rules.climb, rules.drop) >= KNOWN_WALKABLE_STEP &&
      rules.maxSlope >= Math.PI / 2 &&
      rules.movement === "free" &&
      !Object.values(rules.surfaces).includes("forbidden")
    );
  }

  /** The narrowest edge that the mover can use. Movers that agree on this can use the same edges. */
  leastWidthFor(rules: MoverRules): number {
    const needed = rules.flies === false ? 2 * rules.radius : 0;
    return this.distinctWidths.find((width) => width >= needed) ?? Infinity;
  }

  enclosureInChunk(chunkX: number, chunkY: number): Enclosure | undefined {
    return this.enclosureByChunk.get(chunkKey(chunkX, chunkY));
  }

  enclosureRound({ x, y }: Point): Enclosure | undefined {
    const enclosure = this.enclosureInChunk(Math.floor(x) >> CHUNK_SHIFT, Math.floor(y) >> CHUNK_SHIFT);
    return enclosure && length(x - enclosure.x, y - enclosure.y) < enclosure.radius ? enclosure : undefined;
  }

  private groupSteps(): void {
    const { firstStep, stepEnds } = this;
    for (const node of stepEnds) firstStep[node + 1]++;
    for (let node = 1; node < firstStep.length; node++) firstStep[node] += firstStep[node - 1];
    const filled = firstStep.slice();
    for (let step = 0; step < stepEnds.length; step++) this.steps[filled[stepEnds[step ^ 1]]++] = step;
  }

  private file(enclosure: Enclosure): void {
    const { x, y, radius } = enclosure;
    for (let chunkY = (y - radius) >> CHUNK_SHIFT; chunkY <= (y + radius) >> CHUNK_SHIFT; chunkY++) {
      for (let chunkX = (x - radius) >> CHUNK_SHIFT; chunkX <= (x + radius) >> CHUNK_SHIFT; chunkX++) {
        this.enclosureByChunk.set(chunkKey(chunkX, chunkY), enclosure);
      }
    }
  }
}
