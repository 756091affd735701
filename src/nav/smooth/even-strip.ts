import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { ROUGH_NODE, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

const [EAST, SOUTH, WEST, SOUTH_EAST, SOUTH_WEST] = [0, 1, 2, 4, 5];
/**
 * A layer has three sets of words, one word a row: nodes with an even square to the south-east, and to the south-west,
 * whose top side keeps to that layer; and nodes with an even step south. A set lies together, since it is read row by row.
 */
const EASTWARD = 0;
const WESTWARD = CHUNK_SIZE;
const SOUTHWARD = 2 * CHUNK_SIZE;
const LAYER_WORDS = 3 * CHUNK_SIZE;

const isEvenTowards = ({ links, flags }: WalkChunk, slot: number, direction: number): boolean =>
  (links[slot] & (1 << direction)) !== 0 && (flags[slot] & ROUGH_NODE) === 0;

function drawSquares(chunk: WalkChunk): Int32Array {
  let layers = 1;
  for (let column = 0; chunk.upperStart && column < CHUNK_COLUMNS; column++)
    layers = Math.max(layers, chunk.layersIn(column));
  const squares = new Int32Array(layers * LAYER_WORDS);
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
      const slot = chunk.slotOf(column, layer);
      const at = layer * LAYER_WORDS + (column >> CHUNK_SHIFT);
      if (isEvenTowards(chunk, slot, SOUTH_EAST) && chunk.targetLayer(slot, EAST) === layer)
        squares[at + EASTWARD] |= 1 << column;
      if (isEvenTowards(chunk, slot, SOUTH_WEST) && chunk.targetLayer(slot, WEST) === layer)
        squares[at + WESTWARD] |= 1 << column;
      if (isEvenTowards(chunk, slot, SOUTH)) squares[at + SOUTHWARD] |= 1 << column;
    }
  }
  return squares;
}

/**
 * A stretch over which two neighbouring rows of nodes are joined by even ground, on whatever floors, so that any line
 * between their centres is clear.
 */
export class EvenStrip {
  /** Its first and last column. */
  low = 0;
  high = 0;
  /** Words read since the caller last set this to 0. */
  words = 0;

  /** Finds the strip below a node, looking no further than the columns `lowest` and `highest`. False if there is none. */
  find(walk: WalkMap, x: number, y: number, layer: number, lowest: number, highest: number): boolean {
    const chunk = walk.chunkOf(x, y);
    if ((this.wordOf(chunk, y, layer, SOUTHWARD) & (1 << x)) === 0) return false;
    this.high = Math.min(highest, this.reach(walk, chunk, x, y, layer, 1, highest));
    this.low = Math.max(lowest, this.reach(walk, chunk, x, y, layer, -1, lowest));
    return true;
  }

  /** The column at which the squares end, or one that is not short of `limit`. */
  private reach(
    walk: WalkMap,
    first: WalkChunk,
    fromX: number,
    y: number,
    fromLayer: number,
    step: number,
    limit: number,
  ) {
    let x = fromX;
    let layer = fromLayer;
    for (let chunk = first; ; chunk = walk.chunkOf(x, y)) {
      const ends = ~this.wordOf(chunk, y, layer, step > 0 ? EASTWARD : WESTWARD) & (step > 0 ? -1 << x : ~(-2 << x));
      this.words++;
      if (ends === 0) x = step > 0 ? (x | CHUNK_MASK) + 1 : (x & ~CHUNK_MASK) - 1;
      else {
        x = (x | CHUNK_MASK) - Math.clz32(step > 0 ? ends & -ends : ends);
        if (chunk.plain) return x;
        const slot = chunk.slotOf(columnOf(x, y), layer);
        if (!isEvenTowards(chunk, slot, step > 0 ? SOUTH_EAST : SOUTH_WEST)) return x;
        layer = chunk.targetLayer(slot, step > 0 ? EAST : WEST);
        x += step;
      }
      if (step > 0 ? x >= limit : x <= limit) return x;
    }
  }

  private wordOf(chunk: WalkChunk, y: number, layer: number, set: number): number {
    chunk.squares ??= drawSquares(chunk);
    return chunk.squares[layer * LAYER_WORDS + set + (y & CHUNK_MASK)];
  }
}
