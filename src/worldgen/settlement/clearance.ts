import { distanceToSegment, type Point } from "../../base/point.ts";
import { segmentsCross } from "../../nav/roads/polyline.ts";
import { forEachSquare } from "../../nav/roads/squares.ts";
import type { Land } from "../land/land.ts";
import { gapTo, RIVER_SQUARE, type RiverReach, type Rivers, VALLEY_REACH } from "../land/rivers.ts";
import type { Town } from "./town-plan.ts";

/** Metres that a course keeps from a river's edge, which also clears the ramps of bridges, and from a town's wall. */
const RIVER_ROOM = 8;
const WALL_ROOM = 8;
/** Metres from the world's edge, and from any tile that the sea or a lake may reach. */
const EDGE_ROOM = 6;

function comesNear(reach: RiverReach, from: Point, to: Point, metres: number): boolean {
  const { a, b } = reach;
  if (Math.min(a.x, b.x) - Math.max(from.x, to.x) > metres) return false;
  if (Math.min(from.x, to.x) - Math.max(a.x, b.x) > metres) return false;
  if (Math.min(a.y, b.y) - Math.max(from.y, to.y) > metres) return false;
  if (Math.min(from.y, to.y) - Math.max(a.y, b.y) > metres) return false;
  return (
    distanceToSegment(a.x, a.y, from.x, from.y, to.x, to.y) < metres ||
    distanceToSegment(b.x, b.y, from.x, from.y, to.x, to.y) < metres ||
    gapTo(reach, from.x, from.y) < metres ||
    gapTo(reach, to.x, to.y) < metres ||
    segmentsCross(from, to, a, b)
  );
}

/**
 * Says where a course may be laid. Away from shores, rivers and walls no ground is too steep to walk, and trees and
 * boulders are left out along every course, so a line that is clear here can be walked without a chunk being made.
 */
export class Clearance {
  private readonly land: Land;
  private readonly rivers: Rivers;
  private readonly townsByTile = new Map<number, Town[]>();

  constructor(land: Land, rivers: Rivers) {
    this.land = land;
    this.rivers = rivers;
  }

  addTown(town: Town): void {
    const { side, tile } = this.land.grid;
    forEachSquare([town.x, town.y, town.x, town.y], 0, tile, town.radius + WALL_ROOM, (column, row) => {
      this.townsByTile.set(row * side + column, [...(this.townsByTile.get(row * side + column) ?? []), town]);
    });
  }

  /** Whether a line, with `room` more metres to either side, is clear. */
  isClear(from: Point, to: Point, room = 0): boolean {
    const { coastal, grid } = this.land;
    const [least, most] = [Math.min(from.x, from.y, to.x, to.y), Math.max(from.x, from.y, to.x, to.y)];
    if (least < EDGE_ROOM + room || most > grid.size - EDGE_ROOM - room) return false;
    const line = [from.x, from.y, to.x, to.y];
    const isNear = (town: Town): boolean =>
      distanceToSegment(town.x, town.y, from.x, from.y, to.x, to.y) < town.radius + WALL_ROOM + room;
    let clear = true;
    forEachSquare(line, 0, grid.tile, EDGE_ROOM + room, (column, row) => {
      const tile = row * grid.side + column;
      clear &&= !coastal[tile] && !this.townsByTile.get(tile)?.some(isNear);
    });
    forEachSquare(line, 0, RIVER_SQUARE, room, (column, row) => {
      if (!clear) return;
      for (const reach of this.rivers.inSquare(column, row)) {
        clear &&= !comesNear(reach, from, to, reach.halfWidth + room + (reach.gorge ? VALLEY_REACH + 8 : RIVER_ROOM));
      }
    });
    return clear;
  }

  isLineClear(points: readonly Point[]): boolean {
    return points.every((point, i) => i === 0 || this.isClear(points[i - 1], point));
  }
}
