import { CHUNK_COLUMNS } from "../../terrain/chunk.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { LabelData } from "./labels.ts";
import { Landmarks, landmarkCountFor } from "./landmarks.ts";
import { NodeNumbers } from "./node-numbers.ts";
import { NO_ISLAND, TwoWayGraph } from "./two-way-graph.ts";

const WORK_PER_CHUNK = 200;
const WORK_PER_SETTLED_NODE = 1 / 2;
const WORK_PER_STORED_NODE = 1 / 16;
const DISTANCE_RANGE = 2 ** 30;
const NODES_AT_A_TIME = 256;

/** About how much work `buildLandmarks` takes. */
export function landmarkWork({ grid, openNodes }: LabelData): number {
  return openNodes * landmarkCountFor(grid.count * CHUNK_COLUMNS) * WORK_PER_SETTLED_NODE;
}

/** Gives each island landmarks of its own, every one as far as can be from those before it. */
export function* buildLandmarks(labels: LabelData, budget: Budget): Sliced<Landmarks> {
  const numbers = new NodeNumbers(
    labels.grid,
    labels.chunks.map(({ chunk }) => chunk),
  );
  const graph = new TwoWayGraph(labels, numbers);
  for (let index = 0; index < labels.grid.count; index++) {
    graph.addChunk(index);
    budget.left -= WORK_PER_CHUNK;
    if (budget.left <= 0) yield;
  }
  const table = new DistanceTable(graph, landmarkCountFor(numbers.count), labels.islands.length);
  // The first round has nothing to store, and only picks the first landmarks.
  for (let landmark = -1; landmark < table.count; landmark++) {
    if (landmark >= 0) yield* measureAll(graph, table.takeRemotest(), budget);
    // No two nodes are further apart than twice the farthest is from the first landmark.
    if (landmark === 0) table.unit = (2 * graph.farthest + 1) / DISTANCE_RANGE;
    for (let first = 0; first < numbers.count; first += CHUNK_COLUMNS) {
      table.store(landmark, first, Math.min(numbers.count, first + CHUNK_COLUMNS));
      budget.left -= CHUNK_COLUMNS * WORK_PER_STORED_NODE;
      if (budget.left <= 0) yield;
    }
  }
  return new Landmarks(numbers, labels, table.distances, table.unit);
}

function* measureAll(graph: TwoWayGraph, sources: Int32Array, budget: Budget): Sliced<void> {
  graph.startFrom(sources);
  for (let settled = NODES_AT_A_TIME; settled === NODES_AT_A_TIME; ) {
    settled = graph.measure(NODES_AT_A_TIME);
    budget.left -= settled * WORK_PER_SETTLED_NODE;
    if (budget.left <= 0) yield;
  }
}

class DistanceTable {
  readonly count: number;
  readonly distances: Int32Array;
  unit = 1;
  private readonly graph: TwoWayGraph;
  /** By node, how far it is from the nearest landmark so far. */
  private readonly remoteness: Float32Array;
  /** By island, its remotest node and how remote that is. */
  private readonly remotest: Int32Array;
  private readonly record: Float32Array;

  constructor(graph: TwoWayGraph, count: number, islands: number) {
    this.graph = graph;
    this.count = count;
    this.distances = new Int32Array(count * graph.islands.length);
    this.remoteness = new Float32Array(graph.islands.length).fill(Infinity);
    this.remotest = new Int32Array(islands);
    this.record = new Float32Array(islands).fill(-1);
  }

  store(landmark: number, first: number, end: number): void {
    const { graph, remoteness, record } = this;
    for (let node = first; node < end; node++) {
      const island = graph.islands[node];
      if (island === NO_ISLAND) continue;
      if (landmark >= 0) {
        const distance = graph.distances[node];
        this.distances[node * this.count + landmark] = distance / this.unit;
        if (distance < remoteness[node]) remoteness[node] = distance;
      }
      if (remoteness[node] <= record[island]) continue;
      record[island] = remoteness[node];
      this.remotest[island] = node;
    }
  }

  takeRemotest(): Int32Array {
    const nodes = this.remotest.filter((_, island) => this.record[island] >= 0);
    this.record.fill(-1);
    return nodes;
  }
}
