import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, OPEN_NODE, opposite, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import { SOLID } from "../../terrain/walk/walk-lanes.ts";

const COLUMN_BITS = 2 * CHUNK_SHIFT;

/** A pure cache: chunks are never changed, so all who hold the same one share its labels. */
const labelled = new WeakMap<WalkChunk, RegionLabels>();

/** Numbers the parts of one chunk within which a mover can go anywhere and back without leaving the chunk. */
export class RegionLabels {
  count = 0;
  /** By slot, the region plus one. Undefined where there is at most one. */
  private readonly regions: Uint16Array | undefined;

  private constructor(chunk: WalkChunk) {
    if (chunk.plain && isOneRunARow(chunk)) {
      this.count = 1;
      return;
    }
    const regions = new Uint16Array(chunk.flags.length);
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        if (regions[slot] === 0 && chunk.flags[slot] & OPEN_NODE) this.flood(chunk, regions, column, layer);
      }
    }
    if (this.count > 1) this.regions = regions;
  }

  static of(chunk: WalkChunk): RegionLabels {
    const labels = labelled.get(chunk) ?? new RegionLabels(chunk);
    labelled.set(chunk, labels);
    return labels;
  }

  /** The region of a slot that is open. */
  regionOf(slot: number): number {
    return this.regions ? this.regions[slot] - 1 : 0;
  }

  private flood(chunk: WalkChunk, regions: Uint16Array, firstColumn: number, firstLayer: number): void {
    const region = ++this.count;
    const waiting = [firstColumn | (firstLayer << COLUMN_BITS)];
    regions[chunk.slotOf(firstColumn, firstLayer)] = region;
    for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
      const column = node & (CHUNK_COLUMNS - 1);
      const layer = node >> COLUMN_BITS;
      const slot = chunk.slotOf(column, layer);
      for (let direction = 0; direction < 4; direction++) {
        if ((chunk.links[slot] & (1 << direction)) === 0) continue;
        const x = (column & CHUNK_MASK) + DIRECTION_X[direction];
        const y = (column >> CHUNK_SHIFT) + DIRECTION_Y[direction];
        if ((x | y) >>> CHUNK_SHIFT !== 0) continue;
        const nextLayer = chunk.targetLayer(slot, direction);
        const next = chunk.slotOf(y * CHUNK_SIZE + x, nextLayer);
        if (regions[next] !== 0 || !chunk.stepsTo(next, opposite(direction), layer)) continue;
        regions[next] = region;
        waiting.push((y * CHUNK_SIZE + x) | (nextLayer << COLUMN_BITS));
      }
    }
  }
}

/** Whether the open cells of each row are side by side and touch those of the row before. */
function isOneRunARow({ lanes }: WalkChunk): boolean {
  for (let y = 0, before = -1; y < CHUNK_SIZE; y++) {
    const open = ~lanes[SOLID + y];
    if ((open & before) === 0 || ((open + (open & -open)) & open) !== 0) return false;
    before = open;
  }
  return true;
}
