import * as chunkLayout from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { type ArcList, HEADINGS } from "./arcs.ts";
import { EndGlide } from "./end-glide.ts";
import { StraightRun } from "./straight-run.ts";
import type { Tile, Tiles } from "./tile.ts";
import * as tileLayout from "./tile.ts";
import { NodeBox } from "./tile-changes.ts";

// An import is looked up at each use, and these are not.
const { CHUNK_SHIFT, columnOf } = chunkLayout;
const { NO_JUNCTION } = tileLayout;

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
const ANY_DISTANCE = 2 ** 30 - 1;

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
  private readonly endGlide: EndGlide;

  constructor(tiles: Tiles, diagonals: boolean) {
    this.tiles = tiles;
    this.diagonals = diagonals;
    this.run = new StraightRun(tiles);
    this.endGlide = new EndGlide(tiles, this.run);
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
      let nearest = ANY_DISTANCE;
      let junction = NO_JUNCTION;
      let endCost = 1;
      // An axis that is not wanted only matters up to the other's first stop.
      for (let i = 0, axis = axes === 2 ? 1 : 0; i < 2; i++, axis ^= 1) {
        const limit = axes & (1 << axis) ? ANY_DISTANCE : nearest;
        const clear = run.from(tile, x, y, layer, direction, axis, limit);
        clearances[4 * axis + direction] = clear;
        rays.include(x + STEP_X[direction] * (clear + 1), y + STEP_Y[direction] * (clear + 1));
        if (clear >= nearest) continue;
        nearest = clear;
        junction = run.junction;
        endCost = run.endCost;
      }
      if (junction !== NO_JUNCTION)
        arcs.add(junction, HEADINGS[direction], ((nearest + 1) * (run.perMetre + endCost)) / 2);
    }
    run.passed = passed;
    const gliding = diagonals ? (axes & 1 ? 0x50 : 0) | (axes & 2 ? 0xa0 : 0) : 0b1010;
    for (let rest = tile.chunk.links[slot] & gliding; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      if (passed || !diagonals) this.glide(tile, x, y, layer, direction, arcs);
      else {
        const steps = this.endGlide.from(tile, x, y, layer, direction, clearances, arcs);
        run.reads += steps;
      }
    }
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
    const glide = !diagonals ? (dy > 0 ? 1 : 3) : dy > 0 ? (dx > 0 ? 4 : 5) : dx > 0 ? 7 : 6;
    const axis = glide & 1;
    run.passed = undefined;
    let tile = tiles.tileOf(fromX, fromY);
    let x = fromX;
    let y = fromY;
    let { layer } = from;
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
    const side = level ? (dx > 0 ? 0 : 2) : dy > 0 ? 1 : 3;
    if (run.from(tile, x, y, layer, side, axis, straight) < straight) return Infinity;
    return run.layer === to.layer ? straight + glided * (diagonals ? Math.SQRT2 : 1) : Infinity;
  }

  private glide(
    firstTile: Tile,
    fromX: number,
    fromY: number,
    fromLayer: number,
    direction: number,
    arcs: ArcList,
  ): void {
    const { diagonals, extent, run } = this;
    const { perMetre } = run;
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const axis = direction & 1;
    const stride = diagonals ? Math.SQRT2 : 1;
    const heading = HEADINGS[direction];
    // The sides before and after the glide, going clockwise.
    const before = diagonals ? direction - 4 : direction - 1;
    const after = diagonals ? (direction - 3) & 3 : (direction + 1) & 3;
    let reachBefore = this.clearances[4 * axis + before];
    let reachAfter = this.clearances[4 * axis + after];
    let tile = firstTile;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    let slot = tile.chunk.slotOf(columnOf(x, y), layer);
    let steps = 0;
    let hasStopped = false;
    while (tile.chunk.links[slot] & (1 << direction)) {
      layer = tile.chunk.targetLayer(slot, direction);
      const leaves = ((x ^ (x + dx)) | (y ^ (y + dy))) >> CHUNK_SHIFT !== 0;
      x += dx;
      y += dy;
      const soFar = ++steps * stride * perMetre;
      if (leaves) tile = this.tiles.tileOf(x, y);
      slot = tile.chunk.slotOf(columnOf(x, y), layer);
      if (tile.stopsAt(slot)) {
        const junction = tile.junctionAt(slot);
        hasStopped = junction === NO_JUNCTION || (tile.axesAt(slot) & (1 << axis)) !== 0;
        if (hasStopped) {
          if (junction !== NO_JUNCTION)
            arcs.add(junction, heading, (steps * stride * (perMetre + tile.chunk.costOf(slot))) / 2);
          break;
        }
        run.passed?.add(junction, heading, soFar);
      }
      run.soFar = soFar;
      if (reachBefore > 0) reachBefore = this.branch(tile, x, y, layer, before, axis, reachBefore, heading - 1, arcs);
      if (reachAfter > 0) reachAfter = this.branch(tile, x, y, layer, after, axis, reachAfter, heading + 1, arcs);
    }
    run.reads += steps;
    extent.include(x, y);
    if (steps === 1 && hasStopped) return;
    extent.include(x + STEP_X[before] * reachBefore, y + STEP_Y[before] * reachBefore);
    extent.include(x + STEP_X[after] * reachAfter, y + STEP_Y[after] * reachAfter);
  }

  /** Runs to one side of a glide, and returns how far the runs after it may go. */
  private branch(
    tile: Tile,
    x: number,
    y: number,
    layer: number,
    side: number,
    axis: number,
    reach: number,
    heading: number,
    arcs: ArcList,
  ): number {
    const { run } = this;
    const clear = run.from(tile, x, y, layer, side, axis, reach);
    if (clear === reach) return reach;
    this.extent.include(x + STEP_X[side] * reach, y + STEP_Y[side] * reach);
    if (run.junction !== NO_JUNCTION) arcs.add(run.junction, heading, run.soFar + (clear + 1) * run.perMetre);
    return clear;
  }
}
