import { CHUNK_SHIFT, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { type ArcList, glideOf, HEADINGS, straightOf } from "./arcs.ts";
import { Glide } from "./glide.ts";
import { StraightRun } from "./straight-run.ts";
import type { Tile, Tiles } from "./tile.ts";
import { BOTH_AXES, NO_JUNCTION } from "./tile.ts";
import { NodeBox } from "./tile-changes.ts";

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
const ANY_DISTANCE = 2 ** 29;

/**
 * Finds the junctions that a node sees: those with nothing but even ground in the parallelogram that the cheapest paths
 * to them fill. It glides along diagonals (verticals, for a mover without), and runs straight to both sides. A glide
 * stops only at junctions of its own axis.
 */
export class ArcScan {
  /** Round the nodes that the last scan read in its own row and column, and round all others. */
  readonly rays = new NodeBox();
  readonly extent = new NodeBox();
  private readonly tiles: Tiles;
  private readonly diagonals: boolean;
  /** At `4 * axis + direction`, the nodes before the first stop. */
  private readonly clearances = new Int32Array(8);
  private readonly run: StraightRun;
  private readonly glide: Glide;

  constructor(tiles: Tiles, diagonals: boolean) {
    this.tiles = tiles;
    this.diagonals = diagonals;
    this.run = new StraightRun(tiles);
    this.glide = new Glide(tiles, this.run, this.clearances, this.extent);
  }

  /** Steps and words read since it was last asked. */
  takeReads(): number {
    const { reads } = this.run;
    this.run.reads = 0;
    return reads;
  }

  /**
   * Adds the arcs from a node of `tile` that is not inside a dense block: those that go straight, and those along the
   * `axes` given. Junctions that it sees but has no reason to turn at go to `passed`.
   */
  scan(tile: Tile, x: number, y: number, layer: number, axes: number, arcs: ArcList, passed?: ArcList): void {
    const { clearances, rays, extent, diagonals, run } = this;
    const slot = tile.chunk.slotOf(columnOf(x, y), layer);
    run.perMetre = tile.chunk.costOf(slot);
    run.passed = undefined;
    extent.reset(x, y);
    rays.reset(x, y);
    for (let direction = 0; direction < 4; direction += diagonals ? 1 : 2) {
      // An axis that is not wanted only matters up to the other's first stop.
      const axis = axes === 2 ? 1 : 0;
      const clear = run.from(tile, x, y, layer, direction, axis, ANY_DISTANCE);
      let { junction } = run;
      let otherClear = clear;
      if (run.metOther || (junction !== NO_JUNCTION && axes === BOTH_AXES)) {
        otherClear = run.from(tile, x, y, layer, direction, axis ^ 1, axes === BOTH_AXES ? ANY_DISTANCE : clear);
        if (otherClear < clear) junction = run.junction;
      }
      clearances[4 * axis + direction] = clear;
      clearances[4 * (axis ^ 1) + direction] = otherClear;
      const farthest = Math.max(clear, otherClear) + 1;
      if (passed) rays.include(x + Math.imul(STEP_X[direction], farthest), y + Math.imul(STEP_Y[direction], farthest));
      if (junction === NO_JUNCTION) continue;
      const steps = Math.min(clear, otherClear) + 1;
      const there = steps === 1 ? this.costBeside(tile, x, y, slot, direction) : run.perMetre;
      arcs.add(junction, HEADINGS[direction], (steps * (run.perMetre + there)) / 2);
    }
    run.passed = passed;
    const gliding = diagonals ? (axes & 1 ? 0x50 : 0) | (axes & 2 ? 0xa0 : 0) : 0b1010;
    for (let rest = tile.chunk.links[slot] & gliding; rest !== 0; rest &= rest - 1)
      this.glide.from(tile, x, y, layer, 31 - Math.clz32(rest & -rest), arcs);
  }

  /** The metres from one node to another if it sees it, or else Infinity. Both lie on even ground. */
  metresBetween(from: NavPosition, to: NavPosition): number {
    const { diagonals, tiles, run } = this;
    const fromX = from.x | 0;
    const fromY = from.y | 0;
    const dx = (to.x | 0) - fromX;
    const dy = (to.y | 0) - fromY;
    const glided = diagonals ? Math.min(Math.abs(dx), Math.abs(dy)) : Math.abs(dy);
    const level = !diagonals || Math.abs(dx) > Math.abs(dy);
    const straight = level ? Math.abs(dx) - (diagonals ? glided : 0) : Math.abs(dy) - glided;
    const glide = glideOf(dx, dy, diagonals);
    const side = straightOf(dx, dy, diagonals);
    const axis = glide & 1;
    run.passed = undefined;
    let tile = tiles.tileOf(fromX, fromY);
    let x = fromX;
    let y = fromY;
    let { layer } = from;
    // Most trips fail this, which is quicker than the glide.
    if (run.from(tile, x, y, layer, side, axis, straight) < straight) return Infinity;
    let slot = tile.chunk.slotOf(columnOf(x, y), layer);
    for (let step = 0; step < glided; step++) {
      if ((tile.chunk.links[slot] & (1 << glide)) === 0) return Infinity;
      layer = tile.chunk.targetLayer(slot, glide);
      x += STEP_X[glide];
      y += STEP_Y[glide];
      if (x >> CHUNK_SHIFT !== tile.chunkX || y >> CHUNK_SHIFT !== tile.chunkY) tile = tiles.tileOf(x, y);
      slot = tile.chunk.slotOf(columnOf(x, y), layer);
      run.reads++;
      if (tile.stopsOn(slot, axis)) return Infinity;
    }
    if (run.from(tile, x, y, layer, side, axis, straight) < straight) return Infinity;
    return run.layer === to.layer ? straight + glided * (diagonals ? Math.SQRT2 : 1) : Infinity;
  }

  /** Only a single step can lead onto ground of another cost. */
  private costBeside({ chunk }: Tile, x: number, y: number, slot: number, direction: number): number {
    const nextX = x + STEP_X[direction];
    const nextY = y + STEP_Y[direction];
    const next = this.tiles.tileOf(nextX, nextY).chunk;
    return next.costOf(next.slotOf(columnOf(nextX, nextY), chunk.targetLayer(slot, direction)));
  }
}
