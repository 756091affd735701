import { CHUNK_SHIFT, columnOf } from "../chunk.ts";
import { DIRECTION_X, DIRECTION_Y, type Leap, OPEN_NODE, opposite, type WalkChunk } from "./walk-chunk.ts";

export const NO_LAYER = -1;
const NO_LEAPS: readonly Leap[] = [];

/** Reads walk chunks node by node. `x` and `y` are whole numbers, and a layer that is not there counts as closed. */
export abstract class WalkGraph {
  /** Outside the bounds, a chunk with nothing open. */
  abstract chunkAt(chunkX: number, chunkY: number): WalkChunk;

  chunkOf(x: number, y: number): WalkChunk {
    return this.chunkAt(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
  }

  layersAt(x: number, y: number): number {
    return this.chunkOf(x, y).layersIn(columnOf(x, y));
  }

  flagsAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    const slot = slotIn(chunk, x, y, layer);
    return slot < 0 ? 0 : chunk.flags[slot];
  }

  isOpen(x: number, y: number, layer: number): boolean {
    return (this.flagsAt(x, y, layer) & OPEN_NODE) !== 0;
  }

  linksAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    const slot = slotIn(chunk, x, y, layer);
    return slot < 0 ? 0 : chunk.links[slot];
  }

  levelAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    return chunk.levels ? chunk.levels[Math.max(0, slotIn(chunk, x, y, layer))] : 0;
  }

  riseAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    return chunk.rises?.[slotIn(chunk, x, y, layer)] ?? 0;
  }

  costAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    return chunk.costs?.[slotIn(chunk, x, y, layer)] ?? 1;
  }

  speedAt(x: number, y: number, layer: number): number {
    const chunk = this.chunkOf(x, y);
    return chunk.speeds?.[slotIn(chunk, x, y, layer)] ?? 1;
  }

  leapsAt(x: number, y: number, layer: number): readonly Leap[] {
    const chunk = this.chunkOf(x, y);
    return chunk.leaps?.get(slotIn(chunk, x, y, layer)) ?? NO_LEAPS;
  }

  /** The layer that a step lands on, or `NO_LAYER` where the step is not allowed. */
  stepLayer(x: number, y: number, layer: number, direction: number): number {
    const chunk = this.chunkOf(x, y);
    const slot = slotIn(chunk, x, y, layer);
    return slot >= 0 && chunk.links[slot] & (1 << direction) ? chunk.targetLayer(slot, direction) : NO_LAYER;
  }

  /** The layer of the neighbour in `direction` that is linked with this node one way or the other. */
  joinedLayer(x: number, y: number, layer: number, direction: number): number {
    const ahead = this.stepLayer(x, y, layer, direction);
    if (ahead !== NO_LAYER) return ahead;
    const nextX = x + DIRECTION_X[direction];
    const nextY = y + DIRECTION_Y[direction];
    for (let other = this.layersAt(nextX, nextY) - 1; other >= 0; other--) {
      if (this.stepLayer(nextX, nextY, other, opposite(direction)) === layer) return other;
    }
    return NO_LAYER;
  }
}

function slotIn(chunk: WalkChunk, x: number, y: number, layer: number): number {
  const column = columnOf(x, y);
  if (layer === 0) return column;
  return layer > 0 && layer < chunk.layersIn(column) ? chunk.slotOf(column, layer) : -1;
}
