import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { AreaMap } from "./area-map.ts";
import { evenLinksAt, SQUARES } from "./even-links.ts";
import { QUADRANT_X, QUADRANT_Y, quadrantOf } from "./quadrants.ts";

/** An end is moved to the middle of one of this many parts of a cell. Its offsets from corners are then exact, and never 0. */
const PARTS = 2097152;

/** Where a way over even ground starts or ends: strictly inside a square. */
export class WayEnd {
  /** Counted like the places of areas. */
  x = 0.5;
  y = 0.5;
  area = 0;
  /** False if the spot lies in no square, so that the centre of its node stands in for it. */
  isAtSpot = false;

  /** `spot` is in cells, and in an open node. False if that has no square, or its plot is not linked. */
  moveTo(map: AreaMap, spot: NavPosition): boolean {
    const { walk } = map;
    const nodeX = Math.floor(spot.x - walk.offset) | 0;
    const nodeY = Math.floor(spot.y - walk.offset) | 0;
    const dx = spot.x - walk.offset - nodeX - 0.5;
    const dy = spot.y - walk.offset - nodeY - 0.5;
    const links = evenLinksAt(walk, nodeX, nodeY, spot.layer);
    if ((links & SQUARES) === 0) return false;
    const own = quadrantOf(dx, dy);
    const isInSquare = (links & (16 << own)) !== 0;
    const quadrant = isInSquare ? own : 27 - Math.clz32(links & SQUARES);
    const signX = QUADRANT_X[quadrant];
    const signY = QUADRANT_Y[quadrant];
    if (!map.has(nodeX + (signX >> 1), nodeY + (signY >> 1))) return false;
    const parts = isInSquare ? PARTS : 0;
    this.isAtSpot = isInSquare || (dx === 0 && dy === 0);
    this.area = map.areaBeside(nodeX, nodeY, spot.layer, quadrant);
    this.x = nodeX + (signX * (Math.floor(Math.abs(dx) * parts) + 0.5)) / PARTS;
    this.y = nodeY + (signY * (Math.floor(Math.abs(dy) * parts) + 0.5)) / PARTS;
    return true;
  }
}
