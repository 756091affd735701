// Which of the drifts near the true one to send. A cheaper one that is nearly right lasts nearly as long.
import { clamp, length, type Point } from "../../base/point.ts";
import type { CorrectionWriter } from "../../protocol/correction-writer.ts";
import { isBrisk, VEERS } from "../../protocol/corrections.ts";
import type { Track } from "./track.ts";

/** Bits that it is worth to avoid an error of one tolerance: now, and at the end of the drift's likely life. */
const ERROR_NOW = 3;
const ERROR_LATER = 1.2;
/** Seconds. A drift is taken to last as long as the one before it, within these limits. */
const SHORTEST_LIFE = 0.45;
const LONGEST_LIFE = 1;
/** Bits of the record that turns a body whose drift points the wrong way, and 1 less the cosine at which it does. */
const TURN_BITS = 7;
const WRONG_WAY = 0.3;

/** Weighs the bits of a drift against the error that it leaves. */
export class DriftChoice {
  /** The best drift so far, in its steps. */
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  private cost = 0;
  private readonly correction: CorrectionWriter;
  /** The entity's place and velocity, and the unit vector that it faces. */
  private readonly place: Point;
  private readonly velocity: Point;
  private readonly facing = { x: 0, y: 0 };
  private life = 0;

  /** The two points are read anew at each choice. */
  constructor(correction: CorrectionWriter, place: Point, velocity: Point) {
    this.correction = correction;
    this.place = place;
    this.velocity = velocity;
  }

  /** The correction must have begun on the track. */
  choose(track: Track, yaw: number): this {
    const { correction, place } = this;
    const { steps, beats } = track.fidelity.scale;
    const age = correction.pose.moving ? track.motion.ageAt(correction.tick) / beats : Infinity;
    this.life = clamp(age, SHORTEST_LIFE, LONGEST_LIFE);
    this.facing.x = Math.cos(yaw);
    this.facing.y = Math.sin(yaw);
    this.cost = Infinity;
    for (const [dx, dy] of VEERS) this.tryPlace(track, correction.x + dx, correction.y + dy);
    for (let corner = 0; corner < 4; corner++)
      this.tryPlace(track, Math.floor(place.x * steps) + (corner & 1), Math.floor(place.y * steps) + (corner >> 1));
    return this;
  }

  /** Tries the velocity that clients expect from there, and the nearest to the true one. */
  private tryPlace({ motion, fidelity }: Track, x: number, y: number): void {
    const { correction, velocity, life } = this;
    const { tolerance, scale } = fidelity;
    const offX = x / scale.steps - this.place.x;
    const offY = y / scale.steps - this.place.y;
    const now = length(offX, offY) / tolerance;
    if (now > 1) return;
    const unit = correction.velocityUnit();
    const expectedX = correction.expectedX(x);
    const expectedY = correction.expectedY(y);
    const unitsX = Math.round(((velocity.x - offX / life) * scale.velocitySteps - expectedX) / unit);
    const unitsY = Math.round(((velocity.y - offY / life) * scale.velocitySteps - expectedY) / unit);
    for (let told = 0; told < (unitsX === 0 && unitsY === 0 ? 1 : 2); told++) {
      const vx = expectedX + told * unit * unitsX;
      const vy = expectedY + told * unit * unitsY;
      const laterX = offX + (vx / scale.velocitySteps - velocity.x) * life;
      const laterY = offY + (vy / scale.velocitySteps - velocity.y) * life;
      const later = length(laterX, laterY) / tolerance;
      const holds = motion.holdsYaw === true || (motion.holdsYaw === "briefly" && !isBrisk(vx, vy, scale));
      const bits = correction.driftBits(x, y, told * unitsX, told * unitsY) + (holds ? 0 : this.turnBits(vx, vy));
      const cost = bits + ERROR_NOW * now * now + ERROR_LATER * later * later;
      if (cost >= this.cost) continue;
      this.cost = cost;
      this.x = x;
      this.y = y;
      this.vx = vx;
      this.vy = vy;
    }
  }

  private turnBits(vx: number, vy: number): number {
    const cosine = (vx * this.facing.x + vy * this.facing.y) / (length(vx, vy) || 1);
    return TURN_BITS * Math.min(1, (1 - cosine) / WRONG_WAY);
  }
}
