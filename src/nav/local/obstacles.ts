import { clamp, distanceToSegment, length, type Point, type Position } from "../../base/point.ts";

/** Metres a side of the squares in which obstacles are gathered. */
const SQUARE = 8;
/** Metres. A line between two neighbouring nodes lies within this of one of their centres. */
const NODE_REACH = 1.05;
const LOOKS_A_NODE = 16;
/** Metres of overlap that count as touching. */
const TOUCH = 1e-6;

/** A body that a mover plans round, grown by the mover's own size. */
export interface Obstacle extends Point {
  /** Metres from its middle at which the mover's centre touches it. */
  readonly clearance: number;
  /** A mover that takes tile steps touches a box: this much further along each axis, with square corners. */
  readonly box?: { readonly halfX: number; readonly halfY: number };
  /** The mover passes under or over unless its feet are strictly between these heights. */
  readonly low: number;
  readonly high: number;
  /** The metres that a way through it is worth, for a body that would move. Infinity for one that will not. */
  readonly toll: number;
  /** Places within its clearance that it does not bar after all. */
  spares?(at: Position): boolean;
}

/** Gives at least the obstacles that reach into a box. */
export type Gather = (left: number, top: number, right: number, bottom: number) => readonly Obstacle[];

/** Whether a mover at a place would overlap the obstacle. */
export function covers(obstacle: Obstacle, at: Position): boolean {
  if (at.z <= obstacle.low || at.z >= obstacle.high) return false;
  const { box, clearance } = obstacle;
  const [dx, dy] = [Math.abs(at.x - obstacle.x), Math.abs(at.y - obstacle.y)];
  if (box) return dx < clearance + box.halfX - TOUCH && dy < clearance + box.halfY - TOUCH;
  return length(dx, dy) < clearance - TOUCH && !obstacle.spares?.(at);
}

/** Whether a straight move would take the mover into the obstacle. One that starts in it may move out. */
export function bars(obstacle: Obstacle, from: Position, to: Position): boolean {
  const { x, y, box, clearance } = obstacle;
  if (Math.max(from.z, to.z) <= obstacle.low || Math.min(from.z, to.z) >= obstacle.high) return false;
  if (box) {
    // A tile step holds every tile that it touches.
    const nearX = clamp(x, Math.min(from.x, to.x), Math.max(from.x, to.x));
    const nearY = clamp(y, Math.min(from.y, to.y), Math.max(from.y, to.y));
    const touches =
      Math.abs(nearX - x) < clearance + box.halfX - TOUCH && Math.abs(nearY - y) < clearance + box.halfY - TOUCH;
    return touches && !covers(obstacle, from);
  }
  const apart = distanceToSegment(x, y, from.x, from.y, to.x, to.y);
  if (apart >= clearance - TOUCH) return false;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  if (apart >= length(from.x - x, from.y - y) - TOUCH) return covers(obstacle, to) && !covers(obstacle, from);
  const nearest = { x: from.x + dx * share, y: from.y + dy * share, z: to.z };
  return !obstacle.spares?.(nearest) || covers(obstacle, to);
}

/** The obstacles of one search, gathered as it spreads. */
export class Obstacles {
  /** Bodies and obstacles looked at so far. */
  looks = 0;
  private readonly gather: Gather;
  private readonly squares = new Map<number, readonly Obstacle[]>();

  constructor(gather: Gather) {
    this.gather = gather;
  }

  /** In the nodes of a budget. */
  get work(): number {
    return Math.ceil(this.looks / LOOKS_A_NODE);
  }

  /** The same with a share of each disc's clearance. */
  shrunk(share: number): Obstacles {
    const shrink = (one: Obstacle): Obstacle => (one.box ? one : { ...one, clearance: share * one.clearance });
    return new Obstacles((...box) => this.gather(...box).map(shrink));
  }

  /** Those that a step to or from the node with this centre could touch. */
  near(x: number, y: number): readonly Obstacle[] {
    const all = this.inSquare(Math.floor(x / SQUARE), Math.floor(y / SQUARE));
    if (all.length === 0) return all;
    this.looks += all.length;
    return all.filter(({ x: atX, y: atY, clearance, box }) => {
      const reach = clearance + NODE_REACH;
      return Math.abs(atX - x) < reach + (box?.halfX ?? 0) && Math.abs(atY - y) < reach + (box?.halfY ?? 0);
    });
  }

  /** Whether any that will not move is in the way of a line. */
  bar(from: Position, to: Position): boolean {
    const lastX = Math.floor(Math.max(from.x, to.x) / SQUARE);
    const lastY = Math.floor(Math.max(from.y, to.y) / SQUARE);
    for (let y = Math.floor(Math.min(from.y, to.y) / SQUARE); y <= lastY; y++) {
      for (let x = Math.floor(Math.min(from.x, to.x) / SQUARE); x <= lastX; x++) {
        const all = this.inSquare(x, y);
        this.looks += all.length;
        if (all.some((obstacle) => obstacle.toll === Infinity && bars(obstacle, from, to))) return true;
      }
    }
    return false;
  }

  /** Whether any at all is at a place. */
  cover(at: Position): boolean {
    const all = this.inSquare(Math.floor(at.x / SQUARE), Math.floor(at.y / SQUARE));
    this.looks += all.length;
    return all.some((obstacle) => covers(obstacle, at));
  }

  private inSquare(x: number, y: number): readonly Obstacle[] {
    // A search spans far fewer squares than this wraps round in.
    const key = ((y & 0x7fff) << 15) | (x & 0x7fff);
    let found = this.squares.get(key);
    if (!found) {
      const [left, top, side] = [x * SQUARE - NODE_REACH, y * SQUARE - NODE_REACH, SQUARE + 2 * NODE_REACH];
      found = this.gather(left, top, left + side, top + side);
      this.looks += 8 * found.length;
      this.squares.set(key, found);
    }
    return found;
  }
}
