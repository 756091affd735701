import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { ArcList } from "./arcs.ts";
import { AXIS_WORDS, LAYER_WORDS, SPECIAL } from "./halts.ts";
import type { Tile, Tiles } from "./tile.ts";
import { NO_JUNCTION } from "./tile.ts";

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);

/** Goes along a row or column from floor to floor, as far as a wall or a stop of one axis. */
export class StraightRun {
  /** Words read since the caller last set this to 0. */
  reads = 0;
  /** What the last run ended on: its junction, and the layer that it had got to. */
  junction = NO_JUNCTION;
  layer = 0;
  /** Whether a run along the other axis might have ended sooner. */
  metOther = false;
  /** Where it notes the other axis's junctions that it passes, the cost to the start of the run, and that of a metre. */
  passed: ArcList | undefined = undefined;
  soFar = 0.5;
  perMetre = 1.5;
  private readonly tiles: Tiles;

  constructor(tiles: Tiles) {
    this.tiles = tiles;
  }

  /** Returns how many nodes it passed after the first, at most `limit`. */
  from(first: Tile, fromX: number, fromY: number, fromLayer: number, direction: number, axis: number, limit: number) {
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const level = (direction & 1) === 0;
    const line = axis * AXIS_WORDS + (direction << CHUNK_SHIFT) + ((level ? fromY : fromX) & CHUNK_MASK);
    const otherAxis = axis === 0 ? AXIS_WORDS : -AXIS_WORDS;
    // Flipping a coordinate's bits makes west and north count upwards too.
    const flip = (direction << 30) >> 31;
    let tile = first;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    this.junction = NO_JUNCTION;
    this.layer = layer;
    this.metOther = false;
    for (let clear = -1; layer < tile.layers; ) {
      const { halts } = tile;
      const at = ((level ? x : y) ^ flip) & CHUNK_MASK;
      const word = halts[layer * LAYER_WORDS + line] << at;
      const others = (halts[layer * LAYER_WORDS + line + otherAxis] << at) & (clear < 0 ? 0x7fffffff : -1);
      const gap = Math.min(Math.clz32(word), CHUNK_SIZE - at);
      this.reads++;
      if (Math.clz32(others) < gap) this.pass(tile, x, y, direction, others, clear, Math.min(gap, limit - clear));
      clear += gap;
      if (clear >= limit) return limit;
      x += Math.imul(dx, gap);
      y += Math.imul(dy, gap);
      if (word !== 0) {
        const special = layer * LAYER_WORDS + SPECIAL + (y & CHUNK_MASK);
        if (((halts[special] | halts[special + CHUNK_SIZE]) & (1 << x)) === 0) return clear + 1;
        const slot = layer === 0 ? columnOf(x, y) : tile.chunk.slotOf(columnOf(x, y), layer);
        if (clear >= 0 && tile.stopsAt(slot)) {
          if (tile.stopsOn(slot, axis)) {
            this.junction = tile.junctionAt(slot);
            return clear;
          }
          this.pass(tile, x, y, direction, 1 << CHUNK_MASK, clear, 1);
        }
        if (++clear >= limit || (tile.chunk.links[slot] & (1 << direction)) === 0) return clear;
        this.layer = layer = tile.chunk.targetLayer(slot, direction);
        x += dx;
        y += dy;
        if (at + gap < CHUNK_MASK) continue;
      }
      tile = this.tiles.tileOf(x, y);
    }
    return 0;
  }

  /** Notes the junctions of `others` among the `count` nodes from (x, y) on, before which `clear` nodes were passed. */
  private pass(tile: Tile, x: number, y: number, direction: number, others: number, clear: number, count: number) {
    const { passed } = this;
    this.metOther = true;
    if (!passed) return;
    for (let rest = others, at = Math.clz32(rest); at < count; rest ^= 1 << (31 - at), at = Math.clz32(rest)) {
      const column = columnOf(x + Math.imul(STEP_X[direction], at), y + Math.imul(STEP_Y[direction], at));
      const slot = tile.chunk.slotOf(column, this.layer);
      passed.add(tile.junctionAt(slot), 0, this.soFar + (clear + at + 1) * this.perMetre);
    }
  }
}
