import { type Leap, OPEN_NODE, type WalkChunk } from "../terrain/walk-chunk.ts";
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
  readonly count: number;
  /** `count` for each node, side by side. */
  readonly distances: Int32Array;
  /** The cost that a distance of 1 stands for. Whole numbers can be compared without branching. */
  readonly unit: number;

  constructor(numbers: NodeNumbers, { version, coherent }: LabelData, distances: Int32Array, unit: number) {
    this.numbers = numbers;
    this.version = version;
    this.coherent = coherent;
    this.count = distances.length / numbers.count;
    this.distances = distances;
    this.unit = unit;
  }

  firstOf(x: number, y: number, layer: number): number {
    return this.numbers.numberOf(x, y, layer) * this.count;
  }

  /** Whether the bounds survive a chunk's becoming `now`, as they do if it has no new or cheaper way in it. */
  survive(index: number, now: WalkChunk): boolean {
    const then = this.numbers.chunks[index];
    if (now === then) return true;
    if (now.flags.length !== then.flags.length || now.upperStart?.some((slot, i) => slot !== then.upperStart?.[i])) {
      return false;
    }
    const layered = now.targetLayers !== undefined || then.targetLayers !== undefined;
    for (let slot = 0; slot < now.flags.length; slot++) {
      if ((now.flags[slot] & OPEN_NODE) === 0) continue;
      if ((then.flags[slot] & OPEN_NODE) === 0 || now.links[slot] & ~then.links[slot]) return false;
      if (now.costOf(slot) < then.costOf(slot)) return false;
      for (let direction = 0; layered && direction < 8; direction++) {
        const steps = (now.links[slot] & (1 << direction)) !== 0;
        if (steps && now.targetLayer(slot, direction) !== then.targetLayer(slot, direction)) return false;
      }
    }
    return [...(now.leaps ?? [])].every(([slot, leaps]) =>
      leaps.every((leap) => isMatched(leap, then.leaps?.get(slot))),
    );
  }
}

function isMatched({ x, y, layer, length }: Leap, earlier: readonly Leap[] = []): boolean {
  return earlier.some((old) => old.x === x && old.y === y && old.layer === layer && old.length <= length);
}
