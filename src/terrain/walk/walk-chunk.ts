import { CHUNK_COLUMNS } from "../chunk.ts";
import { LANE_WORDS } from "./walk-lanes.ts";

// Directions 0 to 3 are east, south, west and north. Direction 4 + d lies between d and d + 1.
export const DIRECTION_X: readonly number[] = [1, 0, -1, 0, 1, -1, -1, 1];
export const DIRECTION_Y: readonly number[] = [0, 1, 0, -1, 1, 1, -1, -1];

export function opposite(direction: number): number {
  return direction ^ 2;
}

/** The links of a node on a bare grid, from masks of its open neighbours: directions 0 to 3, and 4 to 7. */
export function bareLinks(straight: number, corners: number): number {
  const turned = (straight >> 1) | ((straight & 1) << 3);
  return straight | ((corners & straight & turned) << 4);
}

/** The mover can be at this node. */
export const OPEN_NODE = 1;
/** The floor has water on it. */
export const WET = 2;
export const SWIMMING = 4;
export const FLYING = 8;
/** A shut door lies under the body here. */
export const SHUT_DOOR = 16;
/** On even ground, but a path may have to turn here to get round something. Like the next two, only for searches. */
export const CORNER_NODE = 32;
/** Beside another cost, a step that cannot be taken back or a leap. */
export const ROUGH_NODE = 64;
/** A straight step from or to here cannot be taken back. */
export const ONE_WAY_NODE = 128;

/** How a body covers a link that is not a walk to a neighbouring node. */
export type LeapKind = "jump" | "ladder" | "flight" | "drop";

/** A one-way link to the node (x, y, layer), which is open. */
export interface Leap {
  readonly x: number;
  readonly y: number;
  readonly layer: number;
  readonly kind: LeapKind;
  /** Cells, never less than the octile distance between its ends (the Manhattan distance for "tiles-4"). */
  readonly length: number;
}

/**
 * One chunk of the graph that a class of mover walks. A node is a floor of a cell: (x, y, layer), layer 0 being
 * the lowest. Arrays are indexed by slot. A step or leap costs its length times the mean cost of its two ends.
 */
export class WalkChunk {
  readonly flags: Uint8Array;
  /** Bit d is set where a step in direction d is allowed. Diagonals never cut a corner. Links can be one-way. */
  readonly links: Uint8Array;
  /** The height at which the body stands or swims. Undefined where all are 0. */
  levels: Float32Array | undefined;
  /** Of the floors that the body stands on, as `packRise` gives them. Undefined where all are level. */
  rises: Int16Array | undefined;
  /** Undefined where all are 1. */
  costs: Float32Array | undefined;
  /** Factors on the mover's speed. Undefined where all are 1. */
  speeds: Float32Array | undefined;
  /** Upper floors of column c have the slots from `upperStart[c]` up to `upperStart[c + 1]`. Undefined without any. */
  upperStart: Uint16Array | undefined;
  /** At `slot * 8 + direction`, the layer that the step lands on. Undefined where all land on layer 0. */
  targetLayers: Uint8Array | undefined;
  /** On fine cells, see clearances.ts. */
  clearances: Uint8Array | undefined;
  /** Worked out when a path is first pulled taut here: see nav/smooth/even-strip.ts. */
  squares: Int32Array | undefined;
  /** By the slot that they start from. */
  leaps: Map<number, Leap[]> | undefined;
  /**
   * True when this is a bare grid: single floors, every open node of cost 1, no leaps, and a link from each open node
   * to each open neighbour, diagonals wherever both cells beside them are open too (none for "tiles-4").
   */
  plain = false;
  /** Whether any node is rough. */
  rough = false;
  /** The lowest cost of any open node. */
  cheapest = Infinity;
  /** See walk-lanes.ts. */
  readonly lanes: Int32Array;

  constructor(slots: number = CHUNK_COLUMNS) {
    const buffer = new ArrayBuffer(4 * LANE_WORDS + 2 * slots);
    this.lanes = new Int32Array(buffer, 0, LANE_WORDS);
    this.flags = new Uint8Array(buffer, 4 * LANE_WORDS, slots);
    this.links = new Uint8Array(buffer, 4 * LANE_WORDS + slots, slots);
  }

  layersIn(column: number): number {
    return this.upperStart ? 1 + this.upperStart[column + 1] - this.upperStart[column] : 1;
  }

  /** The slot of layer 0 is the column itself. */
  slotOf(column: number, layer: number): number {
    return layer === 0 || !this.upperStart ? column : this.upperStart[column] + layer - 1;
  }

  placeOf(slot: number): { column: number; layer: number } {
    const { upperStart } = this;
    if (slot < CHUNK_COLUMNS || !upperStart) return { column: slot, layer: 0 };
    const column = upperStart.findIndex((start) => start > slot) - 1;
    return { column, layer: slot - upperStart[column] + 1 };
  }

  /** Whether a step in `direction` is allowed and lands on `layer`. */
  stepsTo(slot: number, direction: number, layer: number): boolean {
    return (this.links[slot] & (1 << direction)) !== 0 && this.targetLayer(slot, direction) === layer;
  }

  levelOf(slot: number): number {
    return this.levels ? this.levels[slot] : 0;
  }

  costOf(slot: number): number {
    return this.costs ? this.costs[slot] : 1;
  }

  targetLayer(slot: number, direction: number): number {
    return this.targetLayers ? this.targetLayers[slot * 8 + direction] : 0;
  }
}
