import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";
import { UNIFORM } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

/** A stretch over which two neighbouring rows of nodes are both uniform, so that any line between their centres is clear. */
export class UniformStrip {
  /** Its first and last column. */
  low = 0;
  high = 0;
  /** Words read since the caller last set this to 0. */
  words = 0;

  /**
   * Finds the strip of rows `y` and `otherY` round column `x`, looking no further than `lowest` and `highest`.
   * Returns false if there is none. The rows may be the same.
   */
  find(walk: WalkMap, x: number, y: number, otherY: number, lowest: number, highest: number): boolean {
    const own = this.roughAt(walk, x, y, otherY);
    if (own & (1 << x)) return false;
    let first = x & ~CHUNK_MASK;
    let rough = own & (-1 << x);
    while (rough === 0 && first + CHUNK_SIZE <= highest) {
      first += CHUNK_SIZE;
      rough = this.roughAt(walk, first, y, otherY);
    }
    this.high = rough === 0 ? highest : Math.min(highest, first + CHUNK_MASK - 1 - Math.clz32(rough & -rough));
    first = x & ~CHUNK_MASK;
    rough = own & ~(-1 << x);
    while (rough === 0 && first > lowest) {
      first -= CHUNK_SIZE;
      rough = this.roughAt(walk, first, y, otherY);
    }
    this.low = Math.max(lowest, first + CHUNK_SIZE - Math.clz32(rough));
    return true;
  }

  private roughAt(walk: WalkMap, x: number, y: number, otherY: number): number {
    const { lanes } = walk.chunkOf(x, y);
    const otherLanes = (y ^ otherY) >> CHUNK_SHIFT ? walk.chunkOf(x, otherY).lanes : lanes;
    this.words++;
    return ~(lanes[UNIFORM + (y & CHUNK_MASK)] & otherLanes[UNIFORM + (otherY & CHUNK_MASK)]);
  }
}
