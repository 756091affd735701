import type { LabelData } from "./labels.ts";
import type { NodeNumbers } from "./node-numbers.ts";

export const MAX_LANDMARKS = 16;
const MIN_LANDMARKS = 4;
/** Distances kept, of 4 bytes each. */
const USUAL_DISTANCES = 12 * 2 ** 20;

export function landmarkCountFor(nodes: number): number {
  return Math.max(MIN_LANDMARKS, Math.min(MAX_LANDMARKS, Math.floor(USUAL_DISTANCES / nodes)));
}

/**
 * Every node's distance from a few far-flung ones, as if each link went both ways. No path between two nodes costs
 * less than the difference of their distances. Never changed once built.
 */
export class Landmarks {
  readonly numbers: NodeNumbers;
  /** The walk map's version before any of the chunks was read. */
  readonly version: number;
  readonly coherent: boolean;
  /** No metre cost less then. */
  readonly cheapest: number;
  readonly count: number;
  /** `count` for each node, side by side. */
  readonly distances: Int32Array;
  /** The cost that a distance of 1 stands for. Whole numbers can be compared without branching. */
  readonly unit: number;

  constructor(numbers: NodeNumbers, { version, coherent, cheapest }: LabelData, distances: Int32Array, unit: number) {
    this.numbers = numbers;
    this.version = version;
    this.coherent = coherent;
    this.cheapest = cheapest;
    this.count = distances.length / numbers.count;
    this.distances = distances;
    this.unit = unit;
  }

  firstOf(x: number, y: number, layer: number): number {
    return this.numbers.numberOf(x, y, layer) * this.count;
  }
}
