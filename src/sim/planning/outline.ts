// Which ways a ship can lie at a place, with all of its hull clear of banks, shallows and walls.
import { cosine, sine, wrapAngle } from "../../base/angles.ts";
import { clamp, distance, length, type Position } from "../../base/point.ts";
import type { Hull } from "../../protocol/decks.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import { pointAlong } from "../../terrain/ray.ts";
import type { MoverRules } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";

/** Metres by which a hull may brush a bank. Its way leads along banks with no room to spare. */
const FENDER = 0.25;
/** Radians. */
const FINEST_TURN = 0.01;

/** A hull's edge as a ring of points, each of which must be where a small body of the ship's kind could be. */
export class Outline {
  /** Metres from the ship's middle to its furthest corner. */
  readonly reach: number;
  /** Points that have been tried, which is the measure of a search's work. */
  probes = 0;
  private readonly agent: NavAgent;
  /** Metres ahead of the ship's middle, across from it and away from it, of each point in turn. Corners come first. */
  private readonly points: number[] = [];
  /** Radians between two yaws that are tried. */
  private readonly step: number;

  /** `spare` is metres added to each end. */
  constructor(terrain: { readonly store: ChunkStore }, mover: MoverRules, hull: Hull, spare = 0) {
    const { cellSize } = terrain.store;
    this.agent = new NavAgent(terrain, { ...mover, radius: cellSize / 4, movement: "free" });
    const stern = FENDER - (hull.length >> 1) - 0.5 - spare;
    const bow = stern + hull.length + 2 * (spare - FENDER);
    // The widest ships find their way as narrower ones, and could not keep to it with their whole beam.
    const port = FENDER - Math.min(hull.radius, (hull.beam >> 1) + 0.5);
    const starboard = Math.min(hull.radius, hull.beam - (hull.beam >> 1) - 0.5) - FENDER;
    const add = (ahead: number, across: number): void => void this.points.push(ahead, across, length(ahead, across));
    for (const ahead of [bow, stern]) for (const across of [port, starboard]) add(ahead, across);
    const spacing = Math.max(0.25, cellSize / 2);
    for (let ahead = stern + spacing; ahead < bow; ahead += spacing)
      for (const across of [port, starboard]) add(ahead, across);
    for (let across = port + spacing; across < starboard; across += spacing)
      for (const ahead of [bow, stern]) add(ahead, across);
    this.reach = length(stern, port);
    this.step = Math.max(FINEST_TURN, FENDER / this.reach);
  }

  fits(at: Position, yaw: number): boolean {
    const { points } = this;
    const cos = cosine(yaw);
    const sin = sine(yaw);
    for (let i = 0; i < points.length; i += 3) {
      const x = at.x + points[i] * cos - points[i + 1] * sin;
      const y = at.y + points[i] * sin + points[i + 1] * cos;
      if (!this.isClear(x, y, at.z + points[i + 2])) return false;
    }
    return true;
  }

  /** The yaw nearest `yaw` at which it fits, within a quarter turn. Of two, the one nearer `rather`. */
  nearest(at: Position, yaw: number, rather: number): number | undefined {
    if (this.fits(at, yaw)) return yaw;
    const side = wrapAngle(rather - yaw) < 0 ? -1 : 1;
    for (let off = this.step; off < Math.PI / 2 + this.step; off += this.step) {
      if (this.fits(at, yaw + side * off)) return wrapAngle(yaw + side * off);
      if (this.fits(at, yaw - side * off)) return wrapAngle(yaw - side * off);
    }
    return undefined;
  }

  /** How far it can swing on the spot from one yaw towards another, the short way round. */
  swing(at: Position, from: number, to: number): number {
    const whole = wrapAngle(to - from);
    let free = 0;
    while (free !== whole) {
      const next = clamp(whole, free - this.step, free + this.step);
      if (!this.fits(at, from + next)) return free === 0 ? from : wrapAngle(from + free);
      free = next;
    }
    return to;
  }

  /** `to` if it can swing to that on the spot, or else the reverse of that if it can. */
  turnTo(at: Position, from: number, to: number): number | undefined {
    const ahead = wrapAngle(to);
    if (this.swing(at, from, ahead) === ahead) return ahead;
    const astern = wrapAngle(to + Math.PI);
    return this.swing(at, from, astern) === astern ? astern : undefined;
  }

  /** The yaw at which it comes to a place nearby, if it can, by turning on the spot only as it must. */
  edge(from: Position, yaw: number, to: Position): number | undefined {
    const needed = this.nearest(to, yaw, yaw);
    if (needed === undefined || this.swing(from, yaw, needed) === needed) return needed;
    if (distance(from, to) <= FENDER) return undefined;
    const middle = pointAlong(from, to, 0.5);
    const half = this.edge(from, yaw, middle);
    return half === undefined ? undefined : this.edge(middle, half, to);
  }

  /** Whether any part of a ship that is at the height `z` could be anywhere in a square. */
  isSquareClear(left: number, top: number, side: number, z: number): boolean {
    const { cellSize } = this.agent;
    for (let y = top + cellSize / 2; y < top + side; y += cellSize)
      for (let x = left + cellSize / 2; x < left + side; x += cellSize) if (!this.isClear(x, y, z)) return false;
    return true;
  }

  /** Ground above `highest` is a cliff and no slope. An end may reach over the edge of the world. */
  private isClear(x: number, y: number, highest: number): boolean {
    const { agent } = this;
    const { walk } = agent;
    const { bounds } = walk;
    this.probes++;
    const nodeX = agent.nodeOf(x);
    const nodeY = agent.nodeOf(y);
    if (nodeX < bounds.x || nodeY < bounds.y || nodeX >= bounds.x + bounds.width || nodeY >= bounds.y + bounds.height)
      return true;
    for (let layer = walk.layersAt(nodeX, nodeY) - 1; layer >= 0; layer--) {
      if (!walk.isOpen(nodeX, nodeY, layer)) continue;
      if (agent.rules.flies || walk.levelAt(nodeX, nodeY, layer) <= highest + agent.rules.climb) return true;
    }
    return false;
  }
}
