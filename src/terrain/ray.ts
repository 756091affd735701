// Where a straight line first meets the terrain. Shots, sight and gangways all ask this.
import type { Position } from "../base/point.ts";
import { CHASM, riseTo, type Traits, UNWALKABLE } from "./cell.ts";
import { CHUNK_SHIFT, type Chunk, columnOf } from "./chunk.ts";
import type { ChunkStore } from "./chunk-store.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "./walk/walk-chunk.ts";

/** Shares of the line closer than this are one crossing, through a corner. */
const SAME_CROSSING = 1e-9;
/** Metres by which rounding may put a line under a floor that it only grazes. */
const GRAZE = 1e-9;
/** What `enter` gives for a cell that is solid there. */
const SOLID = -1;

function isChasm({ blocked, surface }: Traits): boolean {
  return blocked && surface === CHASM;
}

function isOpaque(traits: Traits): boolean {
  const isObstacle = traits.blocked && traits.surface !== CHASM && traits.surface !== UNWALKABLE;
  return isObstacle || traits.door === "shut" || traits.door === "locked";
}

/**
 * The share of the line, from 0 to 1, at which it first meets a floor, a ceiling, a blocked cell, a thin wall or a shut
 * door, or Infinity. Water is not in the way, and there is nothing outside the bounds. With `seesEnds`, neither is an
 * obstacle in the cell of either end.
 */
export function castRay(store: ChunkStore, from: Position, to: Position, seesEnds = false): number {
  return new Ray(store, from, to).cast(seesEnds);
}

/** The point at a share of a line. */
export function pointAlong(from: Position, to: Position, share: number): Position {
  return {
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
    z: from.z + (to.z - from.z) * share,
  };
}

/** It counts in cells, with heights in metres. Places along it are shares of its length. */
class Ray {
  private readonly store: ChunkStore;
  private readonly x: number;
  private readonly y: number;
  private readonly z: number;
  private readonly dx: number;
  private readonly dy: number;
  private readonly dz: number;
  private chunk: Chunk | undefined = undefined;
  private chunkX = 0;
  private chunkY = 0;
  /** Of the cell that was last entered: the floor below the line, and the height at which its room ends. */
  private traits: Traits | undefined = undefined;
  private height = 0;
  private rise = 0;
  private ceiling = 0;
  /** The cell at which `skim` stopped. */
  private skimmedX = 0;
  private skimmedY = 0;

  constructor(store: ChunkStore, from: Position, to: Position) {
    this.store = store;
    this.x = from.x / store.cellSize;
    this.y = from.y / store.cellSize;
    this.z = from.z;
    this.dx = to.x / store.cellSize - this.x;
    this.dy = to.y / store.cellSize - this.y;
    this.dz = to.z - from.z;
  }

  cast(seesEnds: boolean): number {
    const { dx, dy, dz } = this;
    const { x: left, y: top, width, height } = this.store.bounds;
    let at = Math.max(0, entering(this.x - left, dx, width), entering(this.y - top, dy, height));
    const end = Math.min(1, -entering(this.x - left, -dx, width), -entering(this.y - top, -dy, height));
    if (!(at <= end)) return Infinity;
    const lastX = cellWithin(this.x + dx * end, left, width);
    const lastY = cellWithin(this.y + dy * end, top, height);
    const alongX = dx > 0 ? 0 : 2;
    const alongY = dy > 0 ? 1 : 3;
    let x = cellWithin(this.x + dx * at, left, width);
    let y = cellWithin(this.y + dy * at, top, height);
    let walls = this.enter(x, y, at, seesEnds);
    if (at > 0 && walls & (1 << opposite(at === entering(this.x - left, dx, width) ? alongX : alongY))) return at;
    while (walls !== SOLID) {
      const skimmed = walls === 0 ? this.skim(x, y, at, lastX, lastY) : at;
      if (skimmed > at) {
        at = skimmed;
        x = this.skimmedX;
        y = this.skimmedY;
        this.enter(x, y, at, false);
      }
      const leavesX = x === lastX ? Infinity : (x + (dx > 0 ? 1 : 0) - this.x) / dx;
      const leavesY = y === lastY ? Infinity : (y + (dy > 0 ? 1 : 0) - this.y) / dy;
      const leaves = Math.min(leavesX, leavesY, end);
      const below = this.over(this.height, this.rise, x, y, leaves);
      const toCeiling = this.z + dz * leaves > this.ceiling ? (this.ceiling - this.z) / dz : Infinity;
      if (below < -GRAZE && !isChasm(this.traits as Traits)) {
        const above = Math.max(0, this.over(this.height, this.rise, x, y, at));
        return Math.min(toCeiling, at + ((leaves - at) * above) / (above - below));
      }
      if (toCeiling < Infinity) return toCeiling;
      at = leaves;
      if (x === lastX && y === lastY) return end < 1 && walls & (1 << this.sideAt(end)) ? end : Infinity;
      const crossesX = leavesX < leavesY + SAME_CROSSING;
      const crossesY = leavesY < leavesX + SAME_CROSSING;
      const toX = crossesX ? x + DIRECTION_X[alongX] : x;
      const toY = crossesY ? y + DIRECTION_Y[alongY] : y;
      const seen = seesEnds && toX === lastX && toY === lastY;
      if (crossesX && crossesY) {
        const oneWay = this.roundCorner(walls, x, y, alongX, alongY, at, seen);
        walls = oneWay === SOLID ? this.roundCorner(walls, x, y, alongY, alongX, at, seen) : oneWay;
      } else walls = this.cross(walls, toX, toY, crossesX ? alongX : alongY, at, seen);
      x = toX;
      y = toY;
    }
    return at;
  }

  /**
   * Most of a ray is over open ground. This passes the cells of one chunk that are like the one last entered, while the line
   * is well clear of their floors and ceilings. Returns the share at which it enters the last of those.
   */
  private skim(fromX: number, fromY: number, from: number, lastX: number, lastY: number): number {
    const { dx, dy, dz, z } = this;
    const { traitIndexes, heights, rises, upper } = this.chunk as Chunk;
    const traits = this.traits as Traits;
    if (isOpaque(traits)) return from;
    const { headroom } = traits;
    const alike = traitIndexes[columnOf(fromX, fromY)];
    const stepX = dx > 0 ? 1 : -1;
    const stepY = dy > 0 ? 1 : -1;
    const spanX = 1 / Math.abs(dx);
    const spanY = 1 / Math.abs(dy);
    const climb = Math.abs(dz) * Math.min(1, spanX, spanY) + GRAZE;
    let leavesX = dx === 0 ? Infinity : (fromX + (dx > 0 ? 1 : 0) - this.x) / dx;
    let leavesY = dy === 0 ? Infinity : (fromY + (dy > 0 ? 1 : 0) - this.y) / dy;
    let reached = from;
    for (let x = fromX, y = fromY, at = from; ((x ^ fromX) | (y ^ fromY)) >> CHUNK_SHIFT === 0; ) {
      const column = columnOf(x, y);
      if (traitIndexes[column] !== alike || upper?.has(column)) break;
      const above = z + dz * at - (heights ? heights[column] : 0);
      const rise = rises ? Math.abs(riseTo(rises[column], 0.5, 0)) + Math.abs(riseTo(rises[column], 0, 0.5)) : 0;
      if (above - climb < rise || above + climb > headroom) break;
      reached = at;
      this.skimmedX = x;
      this.skimmedY = y;
      if (Math.abs(leavesX - leavesY) < 2 * SAME_CROSSING) break;
      if (leavesX < leavesY) {
        if (x === lastX) break;
        at = leavesX;
        leavesX += spanX;
        x += stepX;
      } else {
        if (y === lastY) break;
        at = leavesY;
        leavesY += spanY;
        y += stepY;
      }
    }
    return reached;
  }

  /** The direction in which it leaves the bounds. */
  private sideAt(end: number): number {
    const { x, width } = this.store.bounds;
    if (end === -entering(this.x - x, -this.dx, width)) return this.dx > 0 ? 0 : 2;
    return this.dy > 0 ? 1 : 3;
  }

  /** Goes from (x, y) through its corner, by way of one of the two cells beside that. */
  private roundCorner(
    walls: number,
    x: number,
    y: number,
    first: number,
    second: number,
    at: number,
    seen: boolean,
  ): number {
    const [besideX, besideY] = [x + DIRECTION_X[first], y + DIRECTION_Y[first]];
    const beside = this.cross(walls, besideX, besideY, first, at, false);
    return this.cross(beside, besideX + DIRECTION_X[second], besideY + DIRECTION_Y[second], second, at, seen);
  }

  /** Goes from a cell with these walls into (x, y). Returns as `enter` does. */
  private cross(walls: number, x: number, y: number, direction: number, at: number, seen: boolean): number {
    if (walls === SOLID || walls & (1 << direction)) return SOLID;
    const beyond = this.enter(x, y, at, seen);
    return beyond & (1 << opposite(direction)) ? SOLID : beyond;
  }

  /** Finds the floor below the line in a cell. Returns its thin walls, or `SOLID`. */
  private enter(x: number, y: number, at: number, seen: boolean): number {
    if (!this.chunk || x >> CHUNK_SHIFT !== this.chunkX || y >> CHUNK_SHIFT !== this.chunkY) {
      this.chunkX = x >> CHUNK_SHIFT;
      this.chunkY = y >> CHUNK_SHIFT;
      this.chunk = this.store.chunkAt(this.chunkX, this.chunkY);
    }
    const { chunk } = this;
    const column = columnOf(x, y);
    let traits = chunk.traitsOf(column);
    let above = Infinity;
    this.height = chunk.heightOf(column);
    this.rise = chunk.rises ? chunk.rises[column] : 0;
    const upper = chunk.upper?.get(column);
    for (let i = 0; upper && i < upper.length && above === Infinity; i++) {
      const { height, rise = 0 } = upper[i];
      if (this.over(height, rise, x, y, at) < -GRAZE) above = height;
      else [traits, this.height, this.rise] = [upper[i].traits, height, rise];
    }
    this.traits = traits;
    this.ceiling = Math.min(above, this.height + traits.headroom);
    const isBuried = this.over(this.height, this.rise, x, y, at) < -GRAZE && !isChasm(traits);
    return isBuried || this.z + this.dz * at > this.ceiling || (!seen && isOpaque(traits)) ? SOLID : traits.walls;
  }

  /** Metres by which the line is above a floor of a cell. */
  private over(height: number, rise: number, x: number, y: number, at: number): number {
    const slope = rise === 0 ? 0 : riseTo(rise, this.x + this.dx * at - x - 0.5, this.y + this.dy * at - y - 0.5);
    return this.z + this.dz * at - height - slope;
  }
}

function cellWithin(coordinate: number, low: number, size: number): number {
  return Math.max(low, Math.min(low + size - 1, Math.floor(coordinate)));
}

/** The share at which a coordinate that starts at `start` comes between 0 and `size`. */
function entering(start: number, along: number, size: number): number {
  if (along === 0) return start >= 0 && start < size ? -Infinity : Infinity;
  return ((along > 0 ? 0 : size) - start) / along;
}
