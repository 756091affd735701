import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, OPEN_NODE, opposite, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";

export const NO_REGION = -1;
const COLUMN_BITS = 2 * CHUNK_SHIFT;

/** The parts of one chunk within which a mover can go anywhere and back without leaving the chunk. */
export class ChunkRegions {
  readonly chunk: WalkChunk;
  count = 0;
  openNodes = 0;
  /** By slot, the region plus one. Undefined where there is at most one. */
  private regions: Uint16Array | undefined;

  constructor(chunk: WalkChunk) {
    this.chunk = chunk;
    const regions = new Uint16Array(chunk.flags.length);
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        if (regions[slot] === 0 && chunk.flags[slot] & OPEN_NODE) this.flood(regions, column, layer);
      }
    }
    if (this.count > 1) this.regions = regions;
  }

  /** `NO_REGION` where there is no open node. */
  regionAt(x: number, y: number, layer: number): number {
    const { chunk } = this;
    const column = columnOf(x, y);
    if (layer < 0 || layer >= chunk.layersIn(column)) return NO_REGION;
    const slot = chunk.slotOf(column, layer);
    return (this.regions ? this.regions[slot] : chunk.flags[slot] & OPEN_NODE) - 1;
  }

  private flood(regions: Uint16Array, firstColumn: number, firstLayer: number): void {
    const { chunk } = this;
    const region = ++this.count;
    const waiting = [firstColumn | (firstLayer << COLUMN_BITS)];
    regions[chunk.slotOf(firstColumn, firstLayer)] = region;
    for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
      const column = node & (CHUNK_COLUMNS - 1);
      const layer = node >> COLUMN_BITS;
      const slot = chunk.slotOf(column, layer);
      this.openNodes++;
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
