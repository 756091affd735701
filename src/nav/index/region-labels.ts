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
    if (chunk.plain) {
      this.regions = this.labelRows(chunk);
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

  /** The short way for a plain chunk, which floods a row at a time. */
  private labelRows({ lanes }: WalkChunk): Uint16Array | undefined {
    const left = Array.from({ length: CHUNK_SIZE }, (_, y) => ~lanes[SOLID + y]);
    let regions: Uint16Array | undefined;
    for (let first = left.findIndex(Boolean); first >= 0; first = left.findIndex(Boolean)) {
      // The first region is written only once there is a second: all that no other has.
      if (++this.count === 2) regions = new Uint16Array(CHUNK_COLUMNS).fill(1);
      const waiting = [first, left[first] & -left[first]];
      while (waiting.length > 0) {
        const seeds = waiting.pop() as number;
        const y = waiting.pop() as number;
        const runs = spread(seeds & left[y], left[y]);
        if (runs === 0) continue;
        left[y] ^= runs;
        for (let rest = runs; regions && rest !== 0; rest &= rest - 1) {
          regions[y * CHUNK_SIZE + 31 - Math.clz32(rest & -rest)] = this.count;
        }
        if (y > 0 && runs & left[y - 1]) waiting.push(y - 1, runs);
        if (y < CHUNK_MASK && runs & left[y + 1]) waiting.push(y + 1, runs);
      }
    }
    return regions;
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

/** The runs of set bits in `open` that hold any of `seeds`. */
function spread(seeds: number, open: number): number {
  let runs = seeds;
  for (
    let shift = 1, up = open, down = open;
    shift < CHUNK_SIZE;
    up &= up << shift, down &= down >>> shift, shift *= 2
  ) {
    runs |= (up & (runs << shift)) | (down & (runs >>> shift));
  }
  return runs;
}
