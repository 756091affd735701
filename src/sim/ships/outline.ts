// Which ways a ship can lie at a place, with all of its hull clear of banks, shallows and walls.
import { cosine, sine, wrapAngle } from "../../base/angles.ts";
import { clamp, length, type Position } from "../../base/point.ts";
import type { Hull } from "../../protocol/decks.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { MoverRules } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";

/** Metres by which a hull may brush a bank. Its way leads along banks with no room to spare. */
const FENDER = 0.25;
/** Radians. */
const FINEST_TURN = 0.01;

/** A hull's edge as a ring of points, each of which must be where a small body of the ship's kind could be. */
export class Outline {
  private readonly agent: NavAgent;
  /** Metres ahead of the ship's middle, across from it and away from it, of each point in turn. Corners come first. */
  private readonly points: number[] = [];
  /** Radians between two yaws that are tried. */
  private readonly step: number;

  constructor(terrain: Terrain, mover: MoverRules, hull: Hull) {
    const { cellSize } = terrain;
    this.agent = new NavAgent(terrain, { ...mover, radius: cellSize / 4, movement: "free" });
    const stern = FENDER - (hull.length >> 1) - 0.5;
    const bow = stern + hull.length - 2 * FENDER;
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
    this.step = Math.max(FINEST_TURN, FENDER / length(stern, port));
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

  /** Ground above `highest` is a cliff and no slope. An end may reach over the edge of the world. */
  private isClear(x: number, y: number, highest: number): boolean {
    const { agent } = this;
    const { walk } = agent;
    const { bounds } = walk;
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
