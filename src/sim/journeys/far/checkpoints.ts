import { assert } from "../../../base/assert.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";
import { chunkKey, chunkXOf, chunkYOf } from "../../../terrain/chunk.ts";

/** Metres past a chunk's border at which a traveller stops, so that it is surely in the next. */
export const OVER_BORDER = 1e-4;

/**
 * The chunks at whose borders far travellers stop, going in and coming out, because something there may happen to them.
 * Anywhere else they go from one end of an edge to the other without an event.
 */
export class Checkpoints {
  /** The edges that have gained a checkpoint since `FarTravel` last looked. */
  readonly gained = new Set<number>();
  private readonly graph: RoadGraph;
  /** By chunk, the number of reasons for it. Chunks without a road are left out. */
  private readonly reasons = new Map<number, number>();
  /** By edge, how many checkpoints it touches. */
  private readonly counts: Int32Array;
  /** By step, the borders that have a checkpoint on either side, in metres. Worked out on first use. */
  private readonly borders = new Map<number, readonly number[]>();

  constructor(graph: RoadGraph) {
    this.graph = graph;
    this.counts = new Int32Array(graph.edgeCount);
  }

  has(key: number): boolean {
    return this.reasons.has(key);
  }

  anyOn(edge: number): boolean {
    return this.counts[edge] > 0;
  }

  /** Gives a chunk one more reason to be a checkpoint, or takes one away. */
  count(chunkX: number, chunkY: number, change: 1 | -1): void {
    const edges = this.graph.edgesInChunk(chunkX, chunkY);
    if (edges.length === 0) return;
    const key = chunkKey(chunkX, chunkY);
    const reasons = (this.reasons.get(key) ?? 0) + change;
    if (reasons === 0) this.reasons.delete(key);
    else this.reasons.set(key, reasons);
    if (reasons !== (change > 0 ? 1 : 0)) return;
    for (const edge of edges) {
      this.counts[edge] += change;
      this.borders.delete(2 * edge);
      this.borders.delete(2 * edge + 1);
      if (change > 0) this.gained.add(edge);
    }
  }

  /** The metres along a step of the first stop after `metres`, which at the latest is the step's end. */
  nextStop(step: number, metres: number): number {
    if (!this.anyOn(step >> 1)) return this.graph.lengthOf(step >> 1);
    const borders = this.borders.get(step) ?? this.bordersOf(step, this.reasons);
    this.borders.set(step, borders);
    return this.firstAfter(step, borders, metres);
  }

  /** The same, if `chunks` were the checkpoints. */
  nextStopAmong(chunks: ReadonlySet<number>, step: number, metres: number): number {
    return this.firstAfter(step, this.bordersOf(step, chunks), metres);
  }

  /** The same, if every chunk were one. */
  nextBorder(step: number, metres: number): number {
    return this.firstAfter(step, this.graph.chunksAlong(step).borders, metres);
  }

  /** Throws unless what is kept by edge follows from the chunks. */
  validate(): void {
    const counts = this.counts.slice();
    for (const [key, reasons] of this.reasons) {
      assert(reasons > 0, "no more reasons are taken from a checkpoint than it was given");
      for (const edge of this.graph.edgesInChunk(chunkXOf(key), chunkYOf(key))) counts[edge]--;
    }
    assert(!counts.some((count) => count !== 0), "an edge counts its checkpoints");
    for (const [step, borders] of this.borders)
      assert(borders.join() === this.bordersOf(step, this.reasons).join(), "a step's borders are up to date");
  }

  private bordersOf(step: number, chunks: { has(key: number): boolean }): number[] {
    const { keys, borders } = this.graph.chunksAlong(step);
    return borders.filter((_, i) => chunks.has(keys[i]) || chunks.has(keys[i + 1]));
  }

  private firstAfter(step: number, borders: readonly number[], metres: number): number {
    let low = 0;
    for (let high = borders.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (borders[middle] + OVER_BORDER > metres) high = middle;
      else low = middle + 1;
    }
    const end = this.graph.lengthOf(step >> 1);
    return low < borders.length && borders[low] + 2 * OVER_BORDER < end ? borders[low] + OVER_BORDER : end;
  }
}
