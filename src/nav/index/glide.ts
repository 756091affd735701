import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { type ArcList, HEADINGS } from "./arcs.ts";
import { AXIS_WORDS, LAYER_WORDS, NO_HALTS, SPECIAL, SUMMARY } from "./halts.ts";
import type { StraightRun } from "./straight-run.ts";
import type { Tile, Tiles } from "./tile.ts";
import { NO_JUNCTION } from "./tile.ts";
import type { NodeBox } from "./tile-changes.ts";

// Steps are multiplied by `Math.imul`, since −1 × 0 is −0, which would have every coordinate compiled as a fraction.
const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);

/**
 * Goes along a diagonal (a vertical, for a mover without), and runs straight to both sides, each run no further than the
 * one before. It takes a stretch at a time: the nodes that it has on one layer of one tile.
 */
export class Glide {
  private readonly tiles: Tiles;
  private readonly run: StraightRun;
  private readonly clearances: Int32Array;
  private readonly extent: NodeBox;
  private direction = 0;
  /** The stretch: its first node, the steps to that, and how many nodes it has. */
  private x = 0;
  private y = 0;
  private layer = 0;
  private steps = 0;
  private count = 0;

  /**
   * `clearances` will have, at `4 * axis + direction`, the nodes before the first stop from where a glide starts. While
   * `run` notes what it passes, `extent` is widened round all that is read.
   */
  constructor(tiles: Tiles, run: StraightRun, clearances: Int32Array, extent: NodeBox) {
    this.tiles = tiles;
    this.run = run;
    this.clearances = clearances;
    this.extent = extent;
  }

  from(first: Tile, fromX: number, fromY: number, fromLayer: number, direction: number, arcs: ArcList): void {
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const axis = direction & 1;
    const before = direction >= 4 ? direction - 4 : direction - 1;
    const after = (direction >= 4 ? direction - 3 : direction + 1) & 3;
    let reachBefore = this.clearances[4 * axis + before];
    let reachAfter = this.clearances[4 * axis + after];
    let tile = first;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    let steps = 0;
    this.direction = direction;
    // Only at the start and at special nodes do the halts not tell where the next step leads.
    for (let isSpecial = true; ; ) {
      if (isSpecial) {
        const { chunk } = tile;
        const slot = chunk.slotOf(columnOf(x, y), layer);
        if ((chunk.links[slot] & (1 << direction)) === 0) break;
        this.layer = layer = chunk.targetLayer(slot, direction);
      }
      this.x = x += dx;
      this.y = y += dy;
      this.steps = ++steps;
      if (x >> CHUNK_SHIFT !== tile.chunkX || y >> CHUNK_SHIFT !== tile.chunkY) tile = this.tiles.tileOf(x, y);
      if (layer >= tile.layers) break;
      const measured = this.measure(tile);
      isSpecial = measured === 0;
      if (isSpecial && this.stopsAtFirst(tile, arcs)) break;
      const count = Math.abs(measured) || 1;
      this.count = count;
      if (reachBefore > 0) reachBefore = this.sweep(tile, before, reachBefore, arcs);
      if (reachAfter > 0) reachAfter = this.sweep(tile, after, reachAfter, arcs);
      x += Math.imul(dx, count - 1);
      y += Math.imul(dy, count - 1);
      steps += count - 1;
      if (measured < 0) break;
    }
    this.run.reads += steps;
    this.extent.include(x, y);
  }

  /** How many nodes, from the stretch's first on, come before a special one or the tile's end. Negative if a wall comes first. */
  private measure({ halts }: Tile): number {
    const { x, y, direction } = this;
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const atX = dx === 0 ? 0 : (x ^ (dx >> 1)) & CHUNK_MASK;
    const atY = (y ^ (dy >> 1)) & CHUNK_MASK;
    const room = CHUNK_SIZE - Math.max(atX, atY);
    if (halts === NO_HALTS) return room;
    const first = this.layer * LAYER_WORDS;
    const rows = first + ((1 - dx) << CHUNK_SHIFT);
    const columns = first + ((2 - dy) << CHUNK_SHIFT);
    const heedsRows = dx === 0 ? 0 : -1;
    for (let i = 0, row = y & CHUNK_MASK, column = x & CHUNK_MASK; i < room; i++, row += dy, column += dx) {
      const special = (halts[first + SPECIAL + row] | halts[first + SPECIAL + CHUNK_SIZE + row]) << ~column;
      const walls = ((halts[rows + row] << (atX + i)) & heedsRows) | (halts[columns + column] << (atY + i));
      if ((special | walls) < 0) return special < 0 ? i : -1 - i;
    }
    return room;
  }

  /** For a stretch whose first node is special. */
  private stopsAtFirst(tile: Tile, arcs: ArcList): boolean {
    const { run, direction } = this;
    const slot = tile.chunk.slotOf(columnOf(this.x, this.y), this.layer);
    const junction = tile.junctionAt(slot);
    const stops = tile.stopsOn(slot, direction & 1);
    if (junction === NO_JUNCTION) return stops;
    const cost = (this.steps * (direction < 4 ? 1 : Math.SQRT2) * (run.perMetre + tile.chunk.costOf(slot))) / 2;
    (stops ? arcs : run.passed)?.add(junction, HEADINGS[direction], cost);
    return stops;
  }

  /** Runs to one side from each node of the stretch, and returns how far the runs after them may go. */
  private sweep(tile: Tile, side: number, firstReach: number, arcs: ArcList): number {
    const { count, direction } = this;
    const level = (side & 1) === 0;
    const flip = (side << 30) >> 31;
    const firstAt = ((level ? this.x : this.y) ^ flip) & CHUNK_MASK;
    const atStep = direction >> 2;
    const firstLine = (level ? this.y : this.x) & CHUNK_MASK;
    const lineStep = level ? STEP_Y[direction] : STEP_X[direction];
    const lines = (-1 >>> (CHUNK_SIZE - count)) << (lineStep > 0 ? firstLine : firstLine - count + 1);
    // To note the other axis's junctions, it heeds that axis's halts too.
    const axis = direction & 1;
    const second = this.run.passed === undefined ? axis : axis ^ 1;
    const first = this.layer * LAYER_WORDS;
    const words = first + axis * AXIS_WORDS + (side << CHUNK_SHIFT);
    const secondWords = first + second * AXIS_WORDS + (side << CHUNK_SHIFT);
    const summary = first + SUMMARY + side;
    const own = tile.halts;
    const farthest = (firstAt + atStep * (count - 1) + firstReach) | 0;
    // The first tile beyond with a halt on any of these lines, and the nodes from this tile's edge to that one's.
    let far = tile.beside[side];
    let farAt = CHUNK_SIZE;
    for (; farAt <= farthest && far !== undefined && this.layer < far.layers; farAt += CHUNK_SIZE) {
      if (far.halts[summary] & lines) break;
      far = far.beside[side];
    }
    let reach = firstReach;
    let read = 0;
    let i = farAt > farthest && (own[summary] & lines) === 0 ? count : 0;
    for (let line = firstLine, at = firstAt; i < count && reach > 0; i++, line += lineStep, at += atStep) {
      let met = tile;
      let word = (own[words + line] | own[secondWords + line]) << at;
      let gap = Math.clz32(word);
      if (word === 0) {
        gap = farAt - at;
        for (let next = far; word === 0 && gap <= reach && next !== undefined; next = next.beside[side]) {
          met = next;
          word = next.halts[words + line] | next.halts[secondWords + line];
          gap += Math.clz32(word);
        }
      }
      if (gap > reach) continue;
      // Only what was read is noted: a tile beyond may be missing now, and turn up later.
      if (i > 0) read = Math.max(read, at - atStep + reach);
      const along = ((at + gap) ^ flip) & CHUNK_MASK;
      const row = first + SPECIAL + (level ? line : along);
      const special = met.halts[row + (axis << CHUNK_SHIFT)] | met.halts[row + (second << CHUNK_SHIFT)];
      if (word !== 0 && (special & (1 << (level ? along : line))) === 0) {
        reach = gap;
        read = Math.max(read, at + gap);
        continue;
      }
      const column = level ? columnOf(along, line) : columnOf(line, along);
      const slot = this.layer === 0 ? column : met.chunk.slotOf(column, this.layer);
      const junction = word === 0 || gap === 0 ? NO_JUNCTION : met.junctionOn(slot, axis);
      if (junction === NO_JUNCTION) {
        reach = this.branch(tile, i, side, reach, arcs);
        read = Math.max(read, at + reach + (this.run.junction === NO_JUNCTION ? 0 : 1));
      } else {
        read = Math.max(read, at + gap);
        this.join(junction, i, side, gap, arcs);
        reach = gap - 1;
      }
    }
    if (second !== axis) this.noteRead(tile, side, firstAt, Math.max(read, firstAt + atStep * (count - 1) + reach));
    return reach;
  }

  /** The runs have read as far as `lastAt`, counted like `firstAt` from the tile's edge. */
  private noteRead(tile: Tile, side: number, firstAt: number, lastAt: number): void {
    const nodes = lastAt - firstAt;
    this.extent.include(this.x + Math.imul(STEP_X[side], nodes), this.y + Math.imul(STEP_Y[side], nodes));
    for (
      let at = CHUNK_SIZE, next = tile.beside[side];
      at <= lastAt && next;
      at += CHUNK_SIZE, next = next.beside[side]
    )
      this.tiles.noteRead(next);
  }

  /** Follows a run that may pass a junction, change its layer or need a tile that is missing. */
  private branch(tile: Tile, node: number, side: number, reach: number, arcs: ArcList): number {
    const { run, direction } = this;
    const x = this.x + Math.imul(STEP_X[direction], node);
    const y = this.y + Math.imul(STEP_Y[direction], node);
    run.soFar = (this.steps + node) * (direction < 4 ? 1 : Math.SQRT2) * run.perMetre;
    const clear = run.from(tile, x, y, this.layer, side, direction & 1, reach);
    if (run.junction !== NO_JUNCTION) this.join(run.junction, node, side, clear + 1, arcs);
    return clear;
  }

  /** Adds the arc to a junction that lies `steps` to one side of a node of the stretch. */
  private join(junction: number, node: number, side: number, steps: number, arcs: ArcList): void {
    const { direction } = this;
    const turn = side === (direction >= 4 ? direction - 4 : direction - 1) ? -1 : 1;
    const metres = (this.steps + node) * (direction < 4 ? 1 : Math.SQRT2) + steps;
    arcs.add(junction, HEADINGS[direction] + turn, metres * this.run.perMetre);
  }
}
