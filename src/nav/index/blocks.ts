// Where costs or ledges are dense, nearly every node would be a junction. Such ground is cut into square blocks that
// share their sides: only the sides are junctions, and arcs lead across.
import { countBits } from "../../base/bits.ts";
import { CHUNK_MASK, CHUNK_SHIFT } from "../../terrain/chunk.ts";
import type { WalkGraph } from "../../terrain/walk/walk-graph.ts";
import { ROUGH } from "../../terrain/walk/walk-lanes.ts";

const BLOCK_SHIFT = 4;
/** Steps from one side of a block to the other. */
export const BLOCK_SIZE = 1 << BLOCK_SHIFT;
const BLOCK_MASK = BLOCK_SIZE - 1;
/** Maps tend to have their roads on round numbers, and a road along a side would be followed a junction at a time. */
const BLOCK_OFFSET = 11;
/** A block with no more rough columns than this has fewer junctions without being cut out. */
const MOST_ROUGH_COLUMNS = 20;

/** The block that has this x or y on its first side or inside it. */
export function blockOf(node: number): number {
  return (node - BLOCK_OFFSET) >> BLOCK_SHIFT;
}

/** The x or y of a block's first side. */
export function sideOf(block: number): number {
  return (block << BLOCK_SHIFT) + BLOCK_OFFSET;
}

export function isOnSide(node: number): boolean {
  return ((node - BLOCK_OFFSET) & BLOCK_MASK) === 0;
}

export function isDenseBlock(walk: WalkGraph, blockX: number, blockY: number): boolean {
  const [left, top] = [sideOf(blockX), sideOf(blockY)];
  const right = left + BLOCK_MASK;
  let rough = 0;
  for (let y = top; y < top + BLOCK_SIZE; y++) {
    for (let x = left; x <= right; x = (x | CHUNK_MASK) + 1) {
      const within = (-1 << x) & (x >> CHUNK_SHIFT === right >> CHUNK_SHIFT ? ~(-2 << right) : -1);
      rough += countBits(walk.chunkOf(x, y).lanes[ROUGH + (y & CHUNK_MASK)] & within);
    }
  }
  return rough > MOST_ROUGH_COLUMNS;
}
