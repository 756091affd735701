import { CHUNK_SHIFT, columnOf } from "../../terrain/chunk.ts";
import type { WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { WalkGraph } from "../../terrain/walk/walk-graph.ts";

export const PLOT_SHIFT = CHUNK_SHIFT + 1;
export const PLOT_SIZE = 1 << PLOT_SHIFT;

/** Two chunks by two, whose nodes are numbered together. Areas end at its sides. */
export class Plot {
  /** Its north-west node. */
  readonly left: number;
  readonly top: number;
  readonly slots: number = 0;
  private readonly chunks: WalkChunk[] = [];
  private readonly firstSlots: number[] = [];

  constructor(walk: WalkGraph, plotX: number, plotY: number) {
    this.left = plotX << PLOT_SHIFT;
    this.top = plotY << PLOT_SHIFT;
    for (let at = 0; at < 4; at++) {
      this.chunks.push(walk.chunkAt(2 * plotX + (at & 1), 2 * plotY + (at >> 1)));
      this.firstSlots.push(this.slots);
      this.slots += this.chunks[at].flags.length;
    }
  }

  slotOf(x: number, y: number, layer: number): number {
    const at = ((x >> CHUNK_SHIFT) & 1) + 2 * ((y >> CHUNK_SHIFT) & 1);
    return this.firstSlots[at] + this.chunks[at].slotOf(columnOf(x, y), layer);
  }
}
