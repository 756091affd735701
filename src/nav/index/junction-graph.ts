import { columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, OPEN_NODE, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { Budget, Sliced } from "../budget.ts";
import { Contraction, type Hierarchy } from "./contraction.ts";
import { JunctionGrid, NO_JUNCTION } from "./junction-grid.ts";
import type { Landmarks } from "./landmarks.ts";

/** Past this many, the graph would take more memory and time than it is worth. */
const MOST_JUNCTIONS = 2 ** 18;
const WORK_PER_CHUNK = 16;
const WORK_PER_JUNCTION = 4;

/**
 * The junctions of a map as the landmarks saw it, joined by the ways between them, each taken as going both ways.
 * No real path is cheaper than the cheapest one here, so one that can really be walked is the best. Never changed.
 */
export class JunctionGraph {
  readonly landmarks: Landmarks;
  readonly grid: JunctionGrid;
  readonly xs: Int32Array;
  readonly ys: Int32Array;
  readonly layers: Uint8Array;
  /** The landmarks' distances again, close together so that they stay in the processor's cache. */
  readonly distances: Int32Array;
  hierarchy!: Hierarchy;
  /** Whether all ground is uniform, so that every way can be walked both ways. */
  allUniform = true;
  private readonly sideways: number;
  private readonly upperJunctions = new Map<number, number>();

  private constructor(landmarks: Landmarks, grid: JunctionGrid, places: number[], diagonals: boolean) {
    const count = places.length / 3;
    this.landmarks = landmarks;
    this.grid = grid;
    this.sideways = diagonals ? Math.SQRT2 - 1 : 1;
    this.xs = new Int32Array(count).map((_, i) => places[3 * i]);
    this.ys = new Int32Array(count).map((_, i) => places[3 * i + 1]);
    this.layers = new Uint8Array(count).map((_, i) => places[3 * i + 2]);
    this.distances = new Int32Array(count * landmarks.count);
    for (let junction = grid.count; junction < count; junction++) {
      const node = landmarks.numbers.numberOf(this.xs[junction], this.ys[junction], this.layers[junction]);
      this.upperJunctions.set(node, junction);
    }
  }

  /** Undefined for a map with too many junctions. */
  static *build(landmarks: Landmarks, diagonals: boolean, budget: Budget): Sliced<JunctionGraph | undefined> {
    const { numbers } = landmarks;
    const grid = new JunctionGrid(numbers, diagonals);
    const lowest: number[] = [];
    const upper: number[] = [];
    grid.survey(numbers, (x, y) => {
      lowest.push(x, y, 0);
      for (let layer = numbers.chunkOf(x, y).layersIn(columnOf(x, y)) - 1; layer > 0; layer--) upper.push(x, y, layer);
      return lowest.length + upper.length <= 3 * MOST_JUNCTIONS;
    });
    budget.left -= numbers.grid.count * WORK_PER_CHUNK;
    if (lowest.length + upper.length > 3 * MOST_JUNCTIONS) return undefined;
    const graph = new JunctionGraph(landmarks, grid, lowest.concat(upper), diagonals);
    const contraction = new Contraction(graph.xs.length);
    const inSight: number[] = [];
    for (let junction = 0; junction < graph.xs.length; junction++) {
      budget.left -= WORK_PER_JUNCTION + graph.addJunction(junction, contraction, inSight);
      if (budget.left <= 0) yield;
    }
    graph.hierarchy = yield* contraction.contract(budget);
    return graph;
  }

  junctionAt(x: number, y: number, layer: number): number {
    if (layer === 0) return this.grid.junctionAt(x, y);
    return this.upperJunctions.get(this.landmarks.numbers.numberOf(x, y, layer)) ?? NO_JUNCTION;
  }

  /** The length of a shortest way on a bare grid. */
  metres(dx: number, dy: number): number {
    const across = Math.abs(dx);
    const down = Math.abs(dy);
    return across > down ? across + down * this.sideways : down + across * this.sideways;
  }

  /** Returns how many junctions it had in sight. */
  private addJunction(junction: number, contraction: Contraction, inSight: number[]): number {
    const { landmarks, xs, ys } = this;
    const [x, y, layer] = [xs[junction], ys[junction], this.layers[junction]];
    const chunk = landmarks.numbers.chunkOf(x, y);
    const slot = chunk.slotOf(columnOf(x, y), layer);
    const first = landmarks.firstOf(x, y, layer);
    for (let i = 0; i < landmarks.count; i++)
      this.distances[junction * landmarks.count + i] = landmarks.distances[first + i];
    const onward = isUniform(chunk.lanes, x, y)
      ? chunk.links[slot]
      : this.addRoughWays(junction, chunk, slot, contraction);
    const count = this.grid.listInSight(x, y, onward, this.grid.bendsAt(x, y), inSight);
    for (let i = 0; i < count; i++) {
      const other = inSight[i];
      contraction.join(junction, other, this.metres(xs[other] - x, ys[other] - y) * chunk.costOf(slot));
    }
    return count;
  }

  /** Adds the steps and leaps to other junctions, and returns the links that are left. */
  private addRoughWays(junction: number, chunk: WalkChunk, slot: number, contraction: Contraction): number {
    const join = (x: number, y: number, layer: number, metres: number): boolean => {
      const other = this.junctionAt(x, y, layer);
      if (other === NO_JUNCTION) return false;
      const there = this.landmarks.numbers.chunkOf(x, y);
      const cost = (chunk.costOf(slot) + there.costOf(there.slotOf(columnOf(x, y), layer))) / 2;
      contraction.join(junction, other, metres * cost);
      return true;
    };
    this.allUniform = false;
    let onward = chunk.flags[slot] & OPEN_NODE ? chunk.links[slot] : 0;
    for (let direction = 0; direction < 8; direction++) {
      if ((onward & (1 << direction)) === 0) continue;
      const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
      const layer = chunk.targetLayer(slot, direction);
      if (join(this.xs[junction] + dx, this.ys[junction] + dy, layer, this.metres(dx, dy))) onward &= ~(1 << direction);
    }
    for (const { x, y, layer, length } of chunk.leaps?.get(slot) ?? []) join(x, y, layer, length);
    return onward;
  }
}
