import { CHUNK_COLUMNS, CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { Tile } from "./tile.ts";

/** A box of nodes, ends included. It starts empty. */
export class NodeBox {
  left = 0;
  top = 0;
  right = -1;
  bottom = -1;

  get isEmpty(): boolean {
    return this.right < this.left;
  }

  reset(x: number, y: number): void {
    this.left = this.right = x;
    this.top = this.bottom = y;
  }

  include(x: number, y: number): void {
    if (this.right < this.left) this.reset(x, y);
    if (x < this.left) this.left = x;
    if (x > this.right) this.right = x;
    if (y < this.top) this.top = y;
    if (y > this.bottom) this.bottom = y;
  }
}

/** The box round all that differs for a search between two markings of one tile. */
export function changesBetween(before: Tile, after: Tile): NodeBox {
  const extent = new NodeBox();
  const [was, now] = [before.chunk, after.chunk];
  const include = (column: number): void => extent.include(after.xOf(column), after.yOf(column));
  if (was.plain && now.plain) {
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      if (was.links[column] !== now.links[column] || was.flags[column] !== now.flags[column]) include(column);
    }
    for (let y = 0; y < CHUNK_SIZE; y++) {
      const differ = before.differencesIn(y, after);
      if (differ === 0) continue;
      include(y * CHUNK_SIZE + 31 - Math.clz32(differ));
      include(y * CHUNK_SIZE + 31 - Math.clz32(differ & -differ));
    }
  } else {
    for (let column = 0; column < CHUNK_COLUMNS; column++) if (!sameColumn(before, after, column)) include(column);
  }
  if (before.dense !== after.dense) {
    include(0);
    include(CHUNK_COLUMNS - 1);
  }
  if (before.landings !== after.landings) {
    const [old, fresh] = [before, after].map(({ landings }) => new Set(landings.map((one) => JSON.stringify(one))));
    for (const one of before.landings) if (!fresh.has(JSON.stringify(one))) extent.include(one.x, one.y);
    for (const one of after.landings) if (!old.has(JSON.stringify(one))) extent.include(one.x, one.y);
  }
  return extent;
}

function sameColumn(before: Tile, after: Tile, column: number): boolean {
  const layers = after.chunk.layersIn(column);
  if (layers !== before.chunk.layersIn(column)) return false;
  for (let layer = 0; layer < layers; layer++) {
    const was = before.chunk.slotOf(column, layer);
    const now = after.chunk.slotOf(column, layer);
    if (before.stopsAt(was) !== after.stopsAt(now) || before.axesAt(was) !== after.axesAt(now)) return false;
    if (!sameNode(before.chunk, was, after.chunk, now)) return false;
  }
  return true;
}

function sameNode(a: WalkChunk, slotA: number, b: WalkChunk, slotB: number): boolean {
  if (a.flags[slotA] !== b.flags[slotB] || a.links[slotA] !== b.links[slotB]) return false;
  if (a.costOf(slotA) !== b.costOf(slotB)) return false;
  if (a.targetLayers || b.targetLayers) {
    for (let d = 0; d < 8; d++) if (a.targetLayer(slotA, d) !== b.targetLayer(slotB, d)) return false;
  }
  return !(a.leaps || b.leaps) || JSON.stringify(a.leaps?.get(slotA)) === JSON.stringify(b.leaps?.get(slotB));
}
