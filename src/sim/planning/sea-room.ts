// What a search asks about a hull: where it fits, and where it can turn.
import { distance, type Point, type Position } from "../../base/point.ts";
import type { Hull } from "../../protocol/decks.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import { pointAlong } from "../../terrain/ray.ts";
import type { KindRules } from "../entities/kind.ts";
import { Outline } from "./outline.ts";

/** Metres a side of the squares by which open water is known. */
export const SQUARE = 4;
/** Metres between two places at which the hull is tried. */
const STRIDE = 0.75;
/** Metres added to each end, since a ship turns up to a tick's way beyond a corner. */
const SPARE = 0.25;
/** Points of an outline that are tried for one node's worth of work. */
const PROBES_A_NODE = 4;

/** What one search knows of the room for one ship. A yaw and its reverse need the same room. */
export class SeaRoom {
  private readonly start: Position;
  private readonly exact: Outline;
  private readonly spacious: Outline;
  private readonly clear = new Map<number, boolean>();
  private readonly open = new Map<number, boolean>();
  private charged = 0;

  constructor({ agent, mover }: KindRules, hull: Hull, start: Position) {
    const symmetric = { ...hull, length: hull.length | 1, beam: hull.beam | 1 };
    this.start = start;
    this.exact = new Outline(agent.walk, mover, hull);
    this.spacious = new Outline(agent.walk, mover, symmetric, SPARE);
  }

  /** The nodes' worth of work since this was last asked. */
  takeWork(): number {
    const before = this.charged;
    this.charged = Math.floor((this.exact.probes + this.spacious.probes) / PROBES_A_NODE);
    return this.charged - before;
  }

  /** True only where the ship can turn full circle, anywhere in the square. */
  isOpen({ x, y, z }: Position): boolean {
    const [column, row] = [Math.floor(x / SQUARE), Math.floor(y / SQUARE)];
    let isOpen = this.open.get(chunkKey(column, row));
    if (isOpen !== undefined) return isOpen;
    const reach = Math.ceil(this.spacious.reach / SQUARE);
    isOpen = true;
    for (let down = -reach; isOpen && down <= reach; down++)
      for (let across = -reach; isOpen && across <= reach; across++)
        isOpen = this.isClear(column + across, row + down, z);
    this.open.set(chunkKey(column, row), isOpen);
    return isOpen;
  }

  anyYawAt(at: Position): number | undefined {
    return this.exact.nearest(at, 0, 0) ?? this.exact.nearest(at, Math.PI, 0);
  }

  /** The yaw at which a ship comes to the end of a line, if it can, by turning only as it must. */
  edge(from: Position, yaw: number, to: Position): number | undefined {
    const strides = Math.ceil(distance(from, to) / STRIDE);
    let lies: number | undefined = yaw;
    for (let i = 1, at = from; i <= strides && lies !== undefined; i++) {
      const next = pointAlong(from, to, i / strides);
      if (!this.isOpen(next)) lies = this.outlineAt(next).edge(at, lies, next);
      at = next;
    }
    return lies;
  }

  /** Whether it can keep one yaw all along a line. */
  holds(from: Position, yaw: number, to: Position): boolean {
    const strides = Math.ceil(distance(from, to) / STRIDE);
    for (let i = strides; i > 0; i--) {
      const at = pointAlong(from, to, i / strides);
      if (!this.isOpen(at) && !this.outlineAt(at).fits(at, yaw)) return false;
    }
    return true;
  }

  /** The yaw nearest `yaw` to which it can turn at `from`, and which it can then keep up to a place nearby. */
  turnFor(from: Position, yaw: number, to: Position): number | undefined {
    const needed = this.isOpen(to) ? yaw : this.outlineAt(to).nearest(to, yaw, yaw);
    return needed !== undefined && this.holds(from, needed, to) && this.canTurn(from, yaw, needed) ? needed : undefined;
  }

  /** Whether it can turn on the spot from one yaw to another, or to the reverse of that. */
  canTurn(at: Position, from: number, to: number): boolean {
    return from === to || this.isOpen(at) || this.outlineAt(at).turnTo(at, from, to) !== undefined;
  }

  /** A ship may lie with no room to spare, and must be able to leave. */
  private outlineAt(at: Point): Outline {
    return distance(at, this.start) < 2 * STRIDE ? this.exact : this.spacious;
  }

  private isClear(column: number, row: number, z: number): boolean {
    const key = chunkKey(column, row);
    const isClear = this.clear.get(key) ?? this.exact.isSquareClear(column * SQUARE, row * SQUARE, SQUARE, z);
    this.clear.set(key, isClear);
    return isClear;
  }
}
