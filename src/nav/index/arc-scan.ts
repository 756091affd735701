import * as chunkLayout from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { type ArcList, HEADINGS } from "./arcs.ts";
import type { Tile, Tiles } from "./tile.ts";
import * as tileLayout from "./tile.ts";
import { NodeBox } from "./tile-changes.ts";

// An import is looked up at each use, and these are not.
const { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, columnOf } = chunkLayout;
const { AXIS_WORDS, NO_JUNCTION } = tileLayout;

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
const ANY_DISTANCE = 2 ** 30 - 1;

/**
 * Finds the junctions that a node sees: those with nothing but even ground in the parallelogram that the cheapest paths
 * to them fill. It glides along diagonals (verticals, for a mover without), and runs straight to both sides. A glide
 * stops only at junctions of its own axis.
 */
export class ArcScan {
  /** Steps and words of stops read since the caller last set this to 0. */
  reads = 0;
  /** Round the nodes that the last scan read in its own row and column, and round all others. */
  readonly rays = new NodeBox();
  readonly extent = new NodeBox();
  private readonly tiles: Tiles;
  private readonly diagonals: boolean;
  /** At `4 * axis + direction`, the nodes before the first stop. */
  private readonly clearances = new Int32Array(8);
  /** What the last run ended on: its junction, the cost of a metre there, and the layer that it had got to. */
  private junction = NO_JUNCTION;
  private endCost = 1.5;
  private layer = 0;
  /** Where a glide's runs note the junctions that they pass, the cost to the start of the run, and that of a metre. */
  private passed: ArcList | undefined = undefined;
  private soFar = 0.5;
  private perMetre = 1.5;

  constructor(tiles: Tiles, diagonals: boolean) {
    this.tiles = tiles;
    this.diagonals = diagonals;
  }

  /**
   * Adds the arcs from a node of `tile` that is not inside a dense block: those that go straight, and those along the
   * `axes` given. Junctions that it sees but has no reason to turn at go to `passed`.
   */
  scan(tile: Tile, x: number, y: number, layer: number, axes: number, arcs: ArcList, passed?: ArcList): void {
    const { clearances, rays, extent, diagonals } = this;
    const slot = tile.chunk.slotOf(columnOf(x, y), layer);
    this.perMetre = tile.chunk.costOf(slot);
    this.passed = undefined;
    extent.reset(x, y);
    rays.reset(x, y);
    for (let direction = 0; direction < 4; direction += diagonals ? 1 : 2) {
      let nearest = ANY_DISTANCE;
      let junction = NO_JUNCTION;
      let endCost = 1;
      // An axis that is not wanted only matters up to the other's first stop.
      for (let i = 0, axis = axes === 2 ? 1 : 0; i < 2; i++, axis ^= 1) {
        const limit = axes & (1 << axis) ? ANY_DISTANCE : nearest;
        const clear = this.run(tile, x, y, layer, direction, axis, limit);
        clearances[4 * axis + direction] = clear;
        rays.include(x + STEP_X[direction] * (clear + 1), y + STEP_Y[direction] * (clear + 1));
        if (clear >= nearest) continue;
        nearest = clear;
        junction = this.junction;
        endCost = this.endCost;
      }
      if (junction !== NO_JUNCTION)
        arcs.add(junction, HEADINGS[direction], ((nearest + 1) * (this.perMetre + endCost)) / 2);
    }
    this.passed = passed;
    const gliding = diagonals ? (axes & 1 ? 0x50 : 0) | (axes & 2 ? 0xa0 : 0) : 0b1010;
    for (let rest = tile.chunk.links[slot] & gliding; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      if (passed || !diagonals || !this.glidePlainly(tile, x, y, direction, arcs))
        this.glide(tile, x, y, layer, direction, arcs);
    }
  }

  /** The metres from one node to another if it sees it, or else Infinity. Both lie on even ground. */
  metresBetween(from: NavPosition, to: NavPosition): number {
    const { diagonals, tiles } = this;
    const fromX = from.x | 0;
    const fromY = from.y | 0;
    const dx = (to.x | 0) - fromX;
    const dy = (to.y | 0) - fromY;
    const glided = diagonals ? Math.min(Math.abs(dx), Math.abs(dy)) : Math.abs(dy);
    const level = !diagonals || Math.abs(dx) > Math.abs(dy);
    const straight = level ? Math.abs(dx) - (diagonals ? glided : 0) : Math.abs(dy) - glided;
    const glide = !diagonals ? (dy > 0 ? 1 : 3) : dy > 0 ? (dx > 0 ? 4 : 5) : dx > 0 ? 7 : 6;
    const axis = glide & 1;
    this.passed = undefined;
    if (this.walk(tiles.tileOf(fromX, fromY), fromX, fromY, from.layer, glide, axis, glided) < glided) return Infinity;
    const x = fromX + STEP_X[glide] * glided;
    const y = fromY + STEP_Y[glide] * glided;
    const side = level ? (dx > 0 ? 0 : 2) : dy > 0 ? 1 : 3;
    if (this.walk(tiles.tileOf(x, y), x, y, this.layer, side, axis, straight) < straight) return Infinity;
    return this.layer === to.layer ? straight + glided * (diagonals ? Math.SQRT2 : 1) : Infinity;
  }

  /**
   * The short way for the ends of a search, which is most of its work on open ground: `glide` with no extent and nothing
   * passed, in one loop. Returns false, having added nothing, unless all that it reads is plain.
   */
  private glidePlainly(first: Tile, fromX: number, fromY: number, direction: number, arcs: ArcList): boolean {
    const { count } = arcs;
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    const axis = direction & 1;
    const across = dx > 0 ? 0 : 2;
    const down = dy > 0 ? 1 : 3;
    // Which of its sides comes first, going clockwise, is the same for opposite glides.
    const acrossHeading = HEADINGS[direction] + (axis === 0 ? -1 : 1);
    const downHeading = HEADINGS[direction] + (axis === 0 ? 1 : -1);
    const rows = axis * AXIS_WORDS + (across << CHUNK_SHIFT);
    const columns = axis * AXIS_WORDS + (down << CHUNK_SHIFT);
    let reachAcross = this.clearances[4 * axis + across];
    let reachDown = this.clearances[4 * axis + down];
    let tile = first;
    let x = fromX;
    let y = fromY;
    let steps = 0;
    while (tile.chunk.plain && reachAcross >= 0 && reachDown >= 0) {
      if ((tile.chunk.links[columnOf(x, y)] & (1 << direction)) === 0) break;
      const leaves = ((x ^ (x + dx)) | (y ^ (y + dy))) >> CHUNK_SHIFT !== 0;
      x += dx;
      y += dy;
      steps++;
      if (leaves) tile = this.tiles.tileOf(x, y);
      const atX = (x ^ (dx >> 1)) & CHUNK_MASK;
      const atY = (y ^ (dy >> 1)) & CHUNK_MASK;
      const row = rows + (y & CHUNK_MASK);
      const column = columns + (x & CHUNK_MASK);
      const rowStops = tile.marks[row] << atX;
      if (rowStops < 0) {
        const junction = tile.junctionAt(columnOf(x, y));
        if (junction !== NO_JUNCTION) arcs.add(junction, HEADINGS[direction], steps * Math.SQRT2);
        break;
      }
      if (Math.clz32(rowStops) <= reachAcross || atX + reachAcross >= CHUNK_SIZE) {
        reachAcross = this.branchPlainly(tile, row, atX, x, y, across, reachAcross);
        if (this.junction !== NO_JUNCTION) arcs.add(this.junction, acrossHeading, steps * Math.SQRT2 + reachAcross + 1);
      }
      if (Math.clz32(tile.marks[column] << atY) <= reachDown || atY + reachDown >= CHUNK_SIZE) {
        reachDown = this.branchPlainly(tile, column, atY, x, y, down, reachDown);
        if (this.junction !== NO_JUNCTION) arcs.add(this.junction, downHeading, steps * Math.SQRT2 + reachDown + 1);
      }
    }
    this.reads += 2 * steps;
    if (tile.chunk.plain && reachAcross >= 0 && reachDown >= 0) return true;
    arcs.count = count;
    return false;
  }

  /** Returns how far the runs after this one may go, or −1 if it met a tile that is not plain. */
  private branchPlainly(
    first: Tile,
    word: number,
    at: number,
    x: number,
    y: number,
    side: number,
    reach: number,
  ): number {
    let tile = first;
    let stops = tile.marks[word] << at;
    let steps = 0;
    this.junction = NO_JUNCTION;
    for (let rest = CHUNK_SIZE - at; stops === 0; rest = CHUNK_SIZE) {
      steps += rest;
      if (steps > reach) return reach;
      tile = tile.beside[side] ?? this.tiles.tileOf(x + STEP_X[side] * steps, y + STEP_Y[side] * steps);
      if (!tile.chunk.plain) return -1;
      stops = tile.marks[word];
    }
    steps += Math.clz32(stops);
    if (steps > reach) return reach;
    this.junction = tile.junctionAt(columnOf(x + STEP_X[side] * steps, y + STEP_Y[side] * steps));
    return steps - 1;
  }

  private glide(
    firstTile: Tile,
    fromX: number,
    fromY: number,
    fromLayer: number,
    direction: number,
    arcs: ArcList,
  ): void {
    const { diagonals, extent, perMetre } = this;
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
        this.passed?.add(junction, heading, soFar);
      }
      this.soFar = soFar;
      if (reachBefore > 0) reachBefore = this.branch(tile, x, y, layer, before, axis, reachBefore, heading - 1, arcs);
      if (reachAfter > 0) reachAfter = this.branch(tile, x, y, layer, after, axis, reachAfter, heading + 1, arcs);
    }
    this.reads += 3 * steps;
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
    const clear = this.run(tile, x, y, layer, side, axis, reach);
    if (clear === reach) return reach;
    this.extent.include(x + STEP_X[side] * reach, y + STEP_Y[side] * reach);
    if (this.junction !== NO_JUNCTION) arcs.add(this.junction, heading, this.soFar + (clear + 1) * this.perMetre);
    return clear;
  }

  /** Goes straight, a plain chunk at a time. Returns how many nodes it passed before a stop or a wall, or `limit`. */
  private run(
    first: Tile,
    x: number,
    y: number,
    layer: number,
    direction: number,
    axis: number,
    limit: number,
  ): number {
    const level = (direction & 1) === 0;
    const word = axis * AXIS_WORDS + ((direction << CHUNK_SHIFT) | ((level ? y : x) & CHUNK_MASK));
    // Flipping a coordinate's bits makes west and north count upwards too.
    let skipped = (((level ? x : y) ^ (0 - (direction >> 1))) & CHUNK_MASK) + 1;
    let clear = 0;
    for (let tile = first; tile.chunk.plain; skipped = 0) {
      if (skipped < CHUNK_SIZE) {
        const stops = tile.marks[word] << skipped;
        const gap = stops === 0 ? CHUNK_SIZE - skipped : Math.clz32(stops);
        const others = tile.marks[word ^ AXIS_WORDS] << skipped;
        if (this.passed && Math.clz32(others) < gap)
          this.notePassed(tile, x, y, direction, others, clear, Math.min(gap, limit - clear));
        clear += gap;
        if (clear >= limit) return limit;
        if (stops !== 0) {
          this.junction = tile.junctionAt(
            columnOf(x + STEP_X[direction] * (clear + 1), y + STEP_Y[direction] * (clear + 1)),
          );
          this.endCost = 1;
          return clear;
        }
      }
      const next = this.tiles.tileOf(x + STEP_X[direction] * (clear + 1), y + STEP_Y[direction] * (clear + 1));
      if (!next.chunk.plain) {
        this.soFar += clear * this.perMetre;
        const rest = this.walk(
          tile,
          x + STEP_X[direction] * clear,
          y + STEP_Y[direction] * clear,
          0,
          direction,
          axis,
          limit - clear,
        );
        this.soFar -= clear * this.perMetre;
        return clear + rest;
      }
      tile = next;
    }
    return this.walk(first, x, y, layer, direction, axis, limit);
  }

  /** Notes the other axis's junctions among the `count` nodes of a tile that follow the first `clear` of a run. */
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
      const steps = clear + at + 1;
      const junction = tile.junctionAt(columnOf(x + STEP_X[direction] * steps, y + STEP_Y[direction] * steps));
      this.passed?.add(junction, 0, this.soFar + steps * this.perMetre);
    }
  }

  /** The same as `run` on any ground and in any direction. */
  private walk(
    first: Tile,
    fromX: number,
    fromY: number,
    fromLayer: number,
    direction: number,
    axis: number,
    limit: number,
  ): number {
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    let tile = first;
    let { chunk } = tile;
    let x = fromX;
    let y = fromY;
    let layer = fromLayer;
    let slot = chunk.slotOf(columnOf(x, y), layer);
    let clear = 0;
    this.junction = NO_JUNCTION;
    for (; clear < limit; clear++) {
      const gap = direction < 4 ? tile.gapFrom(x, y, slot, direction) : 0;
      this.reads += 2;
      if (gap > 0) {
        clear = Math.min(clear + gap, limit);
        if (clear === limit) break;
        x += dx * gap;
        y += dy * gap;
        slot = chunk.slotOf(columnOf(x, y), layer);
      }
      if ((chunk.links[slot] & (1 << direction)) === 0) break;
      layer = chunk.targetLayer(slot, direction);
      const leaves = ((x ^ (x + dx)) | (y ^ (y + dy))) >> CHUNK_SHIFT !== 0;
      x += dx;
      y += dy;
      if (leaves) {
        tile = this.tiles.tileOf(x, y);
        chunk = tile.chunk;
      }
      slot = chunk.slotOf(columnOf(x, y), layer);
      if (!tile.stopsAt(slot)) continue;
      const junction = tile.junctionAt(slot);
      if (junction === NO_JUNCTION || tile.axesAt(slot) & (1 << axis)) {
        this.junction = junction;
        this.endCost = chunk.costOf(slot);
        break;
      }
      this.passed?.add(junction, 0, this.soFar + (clear + 1) * this.perMetre);
    }
    this.layer = layer;
    return clear;
  }
}
