// The writing half of corrections.ts, apart so that a client's bundle does without it.
import { type Pace, paceAfter, writePace, writePoints } from "./baseline.ts";
import type { BitWriter } from "./bits/bit-writer.ts";
import {
  BRIEF_YAW_UNIT,
  Correction,
  type Op,
  opsFor,
  SHIFT_RINGS,
  STANDING,
  VEERS,
  VELOCITY_ORDER,
} from "./corrections.ts";
import { GRAINS, type Motion, Pose, YAW_STEPS } from "./predictor.ts";

export function writeRemoval(out: BitWriter): void {
  out.unary(STANDING.length - 1);
}

function writeShift(out: BitWriter, dx: number, dy: number): void {
  const ring = Math.max(Math.abs(dx), Math.abs(dy));
  out.unary(ring < SHIFT_RINGS.length ? SHIFT_RINGS.indexOf(ring) : SHIFT_RINGS.length);
  if (ring >= SHIFT_RINGS.length) out.uint(ring - SHIFT_RINGS.length, 1);
  out.ringPlace(dx, dy);
}

/** About how many bits a place on a ring takes. */
function ringBits(ring: number): number {
  return 34 - Math.clz32(ring);
}

export function writeTurn(out: BitWriter, { holdsYaw, yaw }: Motion): void {
  if (!out.flag(holdsYaw !== "briefly")) out.below(yaw / BRIEF_YAW_UNIT, YAW_STEPS / BRIEF_YAW_UNIT);
  else if (out.flag(holdsYaw === true)) out.below(yaw, YAW_STEPS);
}

export class CorrectionWriter extends Correction {
  /** The prediction in metres. */
  readonly pose = new Pose();

  override begin(motion: Motion, tick: number): void {
    super.begin(motion, tick);
    const { at, pose } = this;
    const { steps, velocitySteps } = motion.scale;
    pose.x = at.x / (steps * GRAINS);
    pose.y = at.y / (steps * GRAINS);
    pose.vx = at.vx / (velocitySteps * GRAINS);
    pose.vy = at.vy / (velocitySteps * GRAINS);
    pose.aheadX = at.aheadX / (at.span || 1);
    pose.aheadY = at.aheadY / (at.span || 1);
    pose.next = at.next;
    pose.toCorner = at.toCorner / (steps * GRAINS);
    pose.left = at.left / (steps * GRAINS);
  }

  writeOp(out: BitWriter, op: Op): void {
    out.unary(opsFor(this.motion, this.at).indexOf(op));
  }

  writeHalt(out: BitWriter, x: number, y: number): void {
    this.writeOp(out, "halt");
    writeShift(out, x - this.x, y - this.y);
  }

  /** The velocity that clients expect of a drift from this place. */
  expectedX(x: number): number {
    return this.expected(this.at.vx, x - this.x);
  }

  expectedY(y: number): number {
    return this.expected(this.at.vy, y - this.y);
  }

  /** About how many bits a drift takes, from this place and this many units from the expected velocity. */
  driftBits(x: number, y: number, unitsX: number, unitsY: number): number {
    if (this.#veers(x, y, unitsX, unitsY)) return 4;
    const shift = Math.max(Math.abs(x - this.x), Math.abs(y - this.y));
    const units = Math.max(Math.abs(unitsX), Math.abs(unitsY));
    const shiftBits = shift === 0 ? SHIFT_RINGS.length : Math.min(shift, 3 + ringBits(shift)) + ringBits(shift);
    return 2 + shiftBits + 2 * (31 - Math.clz32(units + 2)) + (units === 0 ? 0 : ringBits(units));
  }

  /** The velocity is in steps, and is rounded to one that can be told. */
  writeDrift(out: BitWriter, x: number, y: number, vx: number, vy: number, braking: boolean): void {
    const [expectedX, expectedY] = [this.expectedX(x), this.expectedY(y)];
    const unit = this.velocityUnit();
    const [offX, offY] = [Math.round((vx - expectedX) / unit), Math.round((vy - expectedY) / unit)];
    if (this.#veers(x, y, offX, offY)) {
      this.writeOp(out, "veer");
      out.below(
        VEERS.findIndex(([dx, dy]) => x === this.x + dx && y === this.y + dy),
        VEERS.length,
      );
      return;
    }
    this.writeOp(out, "drift");
    writeShift(out, x - this.x, y - this.y);
    out.pair(offX, offY, VELOCITY_ORDER);
    if (unit === 1 && this.slows(expectedX + offX, expectedY + offY)) out.flag(braking);
  }

  /** It set out `age` ticks ago from where it is believed to be. */
  writeStart(out: BitWriter, age: number, pace: Pace, points: readonly number[]): void {
    this.writeOp(out, "start");
    out.uint(age, 2);
    this.#writePath(out, this.x, this.y, pace, points);
  }

  writeRoute(out: BitWriter, x: number, y: number, pace: Pace, points: readonly number[]): void {
    this.writeOp(out, "route");
    writeShift(out, x - this.x, y - this.y);
    this.#writePath(out, x, y, pace, points);
  }

  writeExtend(out: BitWriter, added: readonly number[]): void {
    const { points, scale } = this.motion;
    this.writeOp(out, "extend");
    writePoints(out, scale.steps, points[points.length - 2], points[points.length - 1], added);
  }

  /** It keeps its path, less `passed` points, but is that many steps along it and to its right. */
  writeNudge(out: BitWriter, along: number, across: number, passed: number, pace: Pace): void {
    this.writeOp(out, "nudge");
    writeShift(out, along, across);
    out.unary(passed);
    writePace(out, pace, paceAfter(this.motion, this.tick), this.tick);
  }

  #veers(x: number, y: number, unitsX: number, unitsY: number): boolean {
    const drifts = this.pose.moving && this.motion.points.length === 0;
    return drifts && unitsX === 0 && unitsY === 0 && Math.abs(x - this.x) + Math.abs(y - this.y) === 2;
  }

  #writePath(out: BitWriter, x: number, y: number, pace: Pace, points: readonly number[]): void {
    writePace(out, pace, paceAfter(this.motion, this.tick), this.tick);
    writePoints(out, this.motion.scale.steps, x, y, points);
  }
}
