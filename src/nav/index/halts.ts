// A tile's floors as bits, so that a scan crosses 32 nodes at a time on any ground. A run halts at a stop of its axis, and
// at a node whose step onward is missing or leads to another layer.
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";
import { bareLinks, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { reversed, SOLID, transpose } from "../../terrain/walk/walk-lanes.ts";

/** Each layer starts with a word for each axis, direction and row or column, with the node met first in its highest bit. */
export const AXIS_WORDS = 4 * CHUNK_SIZE;
/** Then, by axis and row, the nodes that need a closer look: stops, and any with links that a bare grid would not have. */
export const SPECIAL = 2 * AXIS_WORDS;
/** And last, by direction, a bit for each row or column that has any halt. */
export const SUMMARY = SPECIAL + 2 * CHUNK_SIZE;
export const LAYER_WORDS = SUMMARY + 4;

/** Shared by all tiles with one floor that is open everywhere, or nowhere. */
export const NO_HALTS = new Int32Array(LAYER_WORDS);
export const ALL_HALTS = new Int32Array(LAYER_WORDS).fill(-1);

/** Gives the stops of an axis among the 32 slots that `slot` is one of. */
type StopsAround = (slot: number, axis: number) => number;

export function drawHalts(chunk: WalkChunk, layers: number, diagonals: boolean, stops: StopsAround): Int32Array {
  if (chunk.cheapest === Infinity && layers === 1) return ALL_HALTS;
  if (chunk.plain && isAllOpen(chunk, stops)) return NO_HALTS;
  const halts = new Int32Array(layers * LAYER_WORDS);
  if (chunk.plain) drawPlainRows(halts, chunk, stops);
  else for (let layer = 0; layer < layers; layer++) drawRows(halts, chunk, layer, diagonals, stops);
  for (let layer = 0; layer < layers; layer++) turnRows(halts, layer * LAYER_WORDS);
  return halts;
}

function isAllOpen({ links }: WalkChunk, stops: StopsAround): boolean {
  for (let i = 0; i < CHUNK_SIZE; i++) {
    const row = i << CHUNK_SHIFT;
    const rim = links[i] & links[row] & links[row + CHUNK_MASK] & links[CHUNK_COLUMNS - 1 - i];
    if ((rim & 15) !== 15 || (stops(row, 0) | stops(row, 1)) !== 0) return false;
  }
  return true;
}

function drawPlainRows(halts: Int32Array, { lanes, links }: WalkChunk, stops: StopsAround): void {
  let [above, below] = [0, 0];
  for (let x = 0; x < CHUNK_SIZE; x++) {
    above |= ((~links[x] >> 3) & 1) << x;
    below |= ((~links[CHUNK_COLUMNS - CHUNK_SIZE + x] >> 1) & 1) << x;
  }
  for (let y = 0; y < CHUNK_SIZE; y++) {
    const row = y << CHUNK_SHIFT;
    for (let axis = 0; axis < 2; axis++) {
      const own = stops(row, axis);
      const at = axis * AXIS_WORDS + y;
      halts[at] = own | (lanes[SOLID + y] >>> 1) | (~links[row + CHUNK_MASK] << CHUNK_MASK);
      halts[at + CHUNK_SIZE] = own | (y < CHUNK_MASK ? lanes[SOLID + y + 1] : below);
      halts[at + 2 * CHUNK_SIZE] = own | (lanes[SOLID + y] << 1) | ((~links[row] >> 2) & 1);
      halts[at + 3 * CHUNK_SIZE] = own | (y > 0 ? lanes[SOLID + y - 1] : above);
      halts[SPECIAL + axis * CHUNK_SIZE + y] = own;
    }
  }
}

function drawRows(halts: Int32Array, chunk: WalkChunk, layer: number, diagonals: boolean, stops: StopsAround): void {
  const first = layer * LAYER_WORDS;
  const { targetLayers } = chunk;
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    const exists = layer < chunk.layersIn(column);
    const slot = exists ? chunk.slotOf(column, layer) : 0;
    const links = exists ? chunk.links[slot] : 0;
    let level = targetLayers || layer === 0 ? links : 0;
    if (targetLayers && links !== 0) {
      for (let d = 0; d < 8; d++) if (targetLayers[8 * slot + d] !== layer) level &= ~(1 << d);
    }
    const isOdd = level !== links || (diagonals && links !== bareLinks(links & 15, 15));
    const y = column >> CHUNK_SHIFT;
    for (let axis = 0; axis < 2; axis++) {
      const isStop = !exists || (stops(slot, axis) & (1 << slot)) !== 0;
      if (isStop || isOdd) halts[first + SPECIAL + axis * CHUNK_SIZE + y] |= 1 << column;
      for (let rest = isStop ? 15 : ~level & 15; rest !== 0; rest &= rest - 1)
        halts[first + axis * AXIS_WORDS + (31 - Math.clz32(rest & -rest)) * CHUNK_SIZE + y] |= 1 << column;
    }
  }
}

/** Turns words that were drawn row by row into the order in which each direction meets their nodes. */
function turnRows(halts: Int32Array, first: number): void {
  for (let set = 0; set < 8; set++) {
    const at = first + set * CHUNK_SIZE;
    if (set & 1) transpose(halts, at, at);
    let summary = 0;
    for (let line = 0; line < CHUNK_SIZE; line++) {
      if (halts[at + line] === 0) continue;
      summary |= 1 << line;
      if ((set & 2) === 0) halts[at + line] = reversed(halts[at + line]);
    }
    halts[first + SUMMARY + (set & 3)] |= summary;
  }
}
