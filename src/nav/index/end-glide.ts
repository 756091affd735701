import * as chunkLayout from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { type ArcList, HEADINGS } from "./arcs.ts";
import * as haltLayout from "./halts.ts";
import type { StraightRun } from "./straight-run.ts";
import type { Tile, Tiles } from "./tile.ts";
import * as tileLayout from "./tile.ts";

// An import is looked up at each use, and these are not.
const { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } = chunkLayout;
const { AXIS_WORDS, LAYER_WORDS, NO_HALTS, SPECIAL, SUMMARY } = haltLayout;
const { NO_JUNCTION } = tileLayout;

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);

/**
 * The glides from an end of a search, which are most of its work on open ground. They find what `ArcScan`'s would, but
 * need not note what they pass or read, so they take the diagonal a stretch at a time: all of it on one layer of one tile.
 */
export class EndGlide {
  private readonly tiles: Tiles;
  private readonly run: StraightRun;
  private direction = 0;
  /** The stretch: its first node, the steps to that, and how many nodes it has. */
  private x = 0;
  private y = 0;
  private layer = 0;
  private steps = 0;
  private count = 0;

  constructor(tiles: Tiles, run: StraightRun) {
    this.tiles = tiles;
    this.run = run;
  }

  /** `clearances` has, at `4 * axis + direction`, the nodes before the first stop. Returns the steps that it took. */
  from(first: Tile, fromX: number, fromY: number, fromLayer: number, direction: number, clearances: Int32Array, arcs: ArcList) {
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const axis = direction & 1;
    const across = 1 - dx;
    const down = 2 - dy;
    let reachAcross = clearances[4 * axis + across];
    let reachDown = clearances[4 * axis + down];
    let tile = first;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    let steps = 0;
    this.direction = direction;
    for (;;) {
      const slot = tile.chunk.slotOf(columnOf(x, y), layer);
      if ((tile.chunk.links[slot] & (1 << direction)) === 0) return steps;
      layer = tile.chunk.targetLayer(slot, direction);
      x += dx;
      y += dy;
      const atX = (x ^ (dx >> 1)) & CHUNK_MASK;
      const atY = (y ^ (dy >> 1)) & CHUNK_MASK;
      if (atX === 0 || atY === 0) tile = this.tiles.tileOf(x, y);
      if (layer >= tile.layers) return steps;
      const { halts } = tile;
      const room = CHUNK_SIZE - Math.max(atX, atY);
      const rows = layer * LAYER_WORDS + axis * AXIS_WORDS + (across << CHUNK_SHIFT);
      const columns = layer * LAYER_WORDS + axis * AXIS_WORDS + (down << CHUNK_SHIFT);
      const special = layer * LAYER_WORDS + SPECIAL;
      let count = halts === NO_HALTS ? room : 0;
      for (let row = y & CHUNK_MASK, column = x & CHUNK_MASK; count < room; count++, row += dy, column += dx) {
        const odd = (halts[special + row] | halts[special + CHUNK_SIZE + row]) << (CHUNK_MASK - column);
        if ((odd | (halts[rows + row] << (atX + count)) | (halts[columns + column] << (atY + count))) >= 0) continue;
        if (odd >= 0) count++;
        break;
      }
      if (count === 0) {
        const next = tile.chunk.slotOf(columnOf(x, y), layer);
        if (tile.stopsOn(next, axis)) {
          const junction = tile.junctionAt(next);
          if (junction !== NO_JUNCTION)
            arcs.add(junction, HEADINGS[direction], (steps + 1) * Math.SQRT2 * this.run.perMetre);
          return steps + 1;
        }
        count = 1;
      }
      this.x = x;
      this.y = y;
      this.layer = layer;
      this.steps = steps + 1;
      this.count = count;
      if (reachAcross > 0) reachAcross = this.sweep(tile, across, atX, y & CHUNK_MASK, dy, reachAcross, arcs);
      if (reachDown > 0) reachDown = this.sweep(tile, down, atY, x & CHUNK_MASK, dx, reachDown, arcs);
      x += dx * (count - 1);
      y += dy * (count - 1);
      steps += count;
    }
  }

  /**
   * Runs to one side from each node of the stretch, and returns how far the runs after them may go. The first is on
   * `firstLine` of the tile, `firstAt` nodes along it.
   */
  private sweep(tile: Tile, side: number, firstAt: number, firstLine: number, lineStep: number, firstReach: number, arcs: ArcList) {
    const { count } = this;
    const axis = this.direction & 1;
    const first = this.layer * LAYER_WORDS;
    const words = first + axis * AXIS_WORDS + (side << CHUNK_SHIFT);
    const special = first + SPECIAL + (axis << CHUNK_SHIFT);
    const summary = first + SUMMARY + 4 * axis + side;
    const lines = (-1 >>> (CHUNK_SIZE - count)) << (lineStep > 0 ? firstLine : firstLine - count + 1);
    const flip = -(side >> 1);
    const own = tile.halts;
    let reach = firstReach;
    // The first tile beyond with a halt on any of these lines, and the nodes from this tile's edge to that one's.
    let far = tile.beside[side];
    let farAt = CHUNK_SIZE;
    const farthest = reach + firstAt + count - 1;
    for (; farAt <= farthest && far !== undefined && summary < far.halts.length; farAt += CHUNK_SIZE) {
      if (far.halts[summary] & lines) break;
      far = far.beside[side];
    }
    if (farAt > farthest && (own[summary] & lines) === 0) return reach;
    for (let i = 0, line = firstLine; i < count; i++, line += lineStep) {
      const at = firstAt + i;
      let halts = own;
      let word = own[words + line] << at;
      let gap = Math.clz32(word);
      if (word === 0) {
        gap = farAt - at;
        for (let next = far; word === 0 && gap <= reach && next !== undefined; next = next.beside[side]) {
          halts = next.halts;
          word = halts[words + line];
          gap += Math.clz32(word);
        }
      }
      if (gap > reach) continue;
      const along = ((at + gap) ^ flip) & CHUNK_MASK;
      const isWall = word !== 0 && (side & 1 ? halts[special + along] >> line : halts[special + line] >> along) << 31 === 0;
      reach = isWall ? gap : this.branch(tile, i, side, reach, arcs);
      if (reach === 0) break;
    }
    return reach;
  }

  /** Follows a run that may end on a junction, change its layer or need a tile that is missing. */
  private branch(tile: Tile, node: number, side: number, reach: number, arcs: ArcList): number {
    const { run, direction } = this;
    const x = this.x + STEP_X[direction] * node;
    const y = this.y + STEP_Y[direction] * node;
    const clear = run.from(tile, x, y, this.layer, side, direction & 1, reach);
    if (run.junction !== NO_JUNCTION) {
      const heading = HEADINGS[direction] + (side === direction - 4 ? -1 : 1);
      arcs.add(run.junction, heading, ((this.steps + node) * Math.SQRT2 + clear + 1) * run.perMetre);
    }
    return clear;
  }
}
