import * as chunkLayout from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { ArcList } from "./arcs.ts";
import * as haltLayout from "./halts.ts";
import type { Tile, Tiles } from "./tile.ts";
import * as tileLayout from "./tile.ts";

// An import is looked up at each use, and these are not.
const { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } = chunkLayout;
const { AXIS_WORDS, LAYER_WORDS, SPECIAL } = haltLayout;
const { NO_JUNCTION } = tileLayout;

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);

/** Goes along a row or column from floor to floor, as far as a wall or a stop of one axis. */
export class StraightRun {
  /** Words read since the caller last set this to 0. */
  reads = 0;
  /** What the last run ended on: its junction, the cost of a metre there, and the layer that it had got to. */
  junction = NO_JUNCTION;
  endCost = 1.5;
  layer = 0;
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
    let tile = first;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    let clear = 0;
    let slot = tile.chunk.slotOf(columnOf(x, y), layer);
    this.junction = NO_JUNCTION;
    this.layer = layer;
    for (; clear < limit && tile.chunk.links[slot] & (1 << direction); clear++) {
      this.layer = layer = tile.chunk.targetLayer(slot, direction);
      x += dx;
      y += dy;
      const word = layer * LAYER_WORDS + line;
      // Flipping a coordinate's bits makes west and north count upwards too.
      for (let at = ((level ? x : y) ^ ((dx + dy) >> 1)) & CHUNK_MASK, halts = 0; halts === 0; at = 0) {
        if (at === 0) tile = this.tiles.tileOf(x, y);
        if (layer >= tile.layers) return clear;
        halts = tile.halts[word] << at;
        const gap = halts === 0 ? CHUNK_SIZE - at : Math.clz32(halts);
        if (this.passed !== undefined) {
          const others = tile.halts[word + (axis === 0 ? AXIS_WORDS : -AXIS_WORDS)] << at;
          if (Math.clz32(others) < gap)
            this.notePassed(tile, x, y, direction, others, clear, Math.min(gap, limit - clear));
        }
        this.reads++;
        clear += gap;
        if (clear >= limit) return limit;
        x += dx * gap;
        y += dy * gap;
      }
      const special = layer * LAYER_WORDS + SPECIAL + (y & CHUNK_MASK);
      if (((tile.halts[special] | tile.halts[special + CHUNK_SIZE]) & (1 << x)) === 0) return clear + 1;
      slot = tile.chunk.slotOf(columnOf(x, y), layer);
      if (tile.stopsOn(slot, axis)) {
        this.junction = tile.junctionAt(slot);
        this.endCost = tile.chunk.costOf(slot);
        break;
      }
      if (this.passed !== undefined && tile.stopsAt(slot))
        this.passed.add(tile.junctionAt(slot), 0, this.soFar + (clear + 1) * this.perMetre);
    }
    return clear;
  }

  /** Notes the junctions of `others` among the `count` nodes from (x, y) on, before which `clear` nodes were passed. */
  private notePassed(
    tile: Tile,
    x: number,
    y: number,
    direction: number,
    others: number,
    clear: number,
    count: number,
  ) {
    for (let rest = others, at = Math.clz32(rest); at < count; rest ^= 1 << (31 - at), at = Math.clz32(rest)) {
      const slot = tile.chunk.slotOf(columnOf(x + STEP_X[direction] * at, y + STEP_Y[direction] * at), this.layer);
      this.passed?.add(tile.junctionAt(slot), 0, this.soFar + (clear + at + 1) * this.perMetre);
    }
  }
}
