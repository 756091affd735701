import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SIZE } from "../chunk.ts";
import { ROUGH_NODE, type WalkChunk } from "./walk-chunk.ts";

function isEven(chunk: WalkChunk, slot: number, layer: number): boolean {
  if (chunk.links[slot] !== 0xff || chunk.flags[slot] & ROUGH_NODE) return false;
  for (let direction = 0; direction < 8; direction++) if (chunk.targetLayer(slot, direction) !== layer) return false;
  return true;
}

/**
 * For each node, how many steps away, diagonal ones too, is the nearest of its layer in the chunk that is not even: that has
 * a wall, a ledge, another cost or another layer beside it. A sweep crosses the even ground between in one stride.
 */
export function clearancesOf(chunk: WalkChunk): Uint8Array {
  const clearances = new Uint8Array(chunk.flags.length);
  const plane = new Uint8Array(CHUNK_COLUMNS);
  for (let layer = 0, higher = true; higher; layer++) {
    higher = false;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const layers = chunk.layersIn(column);
      higher ||= layers > layer + 1;
      plane[column] = layer < layers && isEven(chunk, chunk.slotOf(column, layer), layer) ? CHUNK_SIZE : 0;
    }
    spread(plane);
    spread(plane.reverse());
    plane.reverse();
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      if (plane[column] > 0) clearances[chunk.slotOf(column, layer)] = plane[column];
    }
  }
  return clearances;
}

/** Lowers each to one more than its neighbours to the west and north. */
function spread(plane: Uint8Array): void {
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    if (plane[column] === 0) continue;
    const x = column & CHUNK_MASK;
    let least = x > 0 ? plane[column - 1] : CHUNK_SIZE;
    if (column >= CHUNK_SIZE) {
      const above = column - CHUNK_SIZE;
      least = Math.min(
        least,
        plane[above],
        plane[x > 0 ? above - 1 : above],
        plane[x < CHUNK_MASK ? above + 1 : above],
      );
    }
    plane[column] = Math.min(plane[column], least + 1);
  }
}
