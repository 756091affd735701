// The ways in which a frame changes a motion. The server reads back what it wrote, so the two ends cannot differ.
import { nearest, quotient } from "../motion/whole-numbers.ts";
import { MAX_PATH_POINTS, readPace, readPoints, readState } from "./baseline.ts";
import { type BitReader, malformed, within } from "./bits/bit-reader.ts";
import { GRAINS, type Motion, Prediction, type Scale, stepOf, YAW_STEPS } from "./predictor.ts";

export type Op =
  "drift" | "veer" | "halt" | "start" | "route" | "extend" | "nudge" | "turn" | "more" | "none" | "remove";

// An op is coded in unary by its place in the list for what the entity was doing. "remove" is last in each.
export const STANDING: readonly Op[] = [
  "start",
  "drift",
  "turn",
  "more",
  "none",
  "route",
  "halt",
  "nudge",
  "extend",
  "veer",
  "remove",
];
const DRIFTING: readonly Op[] = [
  "veer",
  "drift",
  "turn",
  "more",
  "halt",
  "route",
  "none",
  "start",
  "nudge",
  "extend",
  "remove",
];
const WALKING: readonly Op[] = [
  "extend",
  "nudge",
  "drift",
  "route",
  "more",
  "none",
  "halt",
  "turn",
  "start",
  "veer",
  "remove",
];
/** The rings of a shift, likeliest first: one is sent when the error has just outgrown the tolerance. */
export const SHIFT_RINGS = [1, 2, 3, 0];
/** The shifts of a veer, which is a drift at the velocity that its shift suggests. They are about one tolerance long. */
export const VEERS: readonly (readonly [x: number, y: number])[] = [
  [2, 0],
  [1, 1],
  [0, 2],
  [-1, 1],
  [-2, 0],
  [-1, -1],
  [0, -2],
  [1, -1],
];
export const VELOCITY_ORDER = 1;
const ERRATIC_UNIT = 4;
/** A yaw that is held briefly is a multiple of this many steps. */
export const BRIEF_YAW_UNIT = 8;

function moves({ vx, vy }: Prediction): boolean {
  return vx !== 0 || vy !== 0;
}

/** Whether a drift, in its steps, is of 1 m/s or more. A slower one says little about where a body faces. */
export function isBrisk(vx: number, vy: number, { velocitySteps }: Scale): boolean {
  return vx * vx + vy * vy >= velocitySteps * velocitySteps;
}

export function opsFor(motion: Motion, at: Prediction): readonly Op[] {
  return moves(at) ? (motion.points.length > 0 ? WALKING : DRIFTING) : STANDING;
}

function readShift(input: BitReader): number {
  return input.ringPlace(SHIFT_RINGS[input.unary(SHIFT_RINGS.length)] ?? SHIFT_RINGS.length + input.uint(1));
}

/** One motion at the tick of a frame, and the corrections that can be made to it. Places are in steps. */
export class Correction {
  protected readonly at = new Prediction();
  protected motion!: Motion;
  tick = 0;
  /** The predicted place, rounded to steps. */
  x = 0;
  y = 0;

  begin(motion: Motion, tick: number): void {
    this.motion = motion;
    this.tick = tick;
    motion.predict(tick, this.at);
    this.x = stepOf(this.at.x);
    this.y = stepOf(this.at.y);
  }

  readOp(input: BitReader): Op {
    return opsFor(this.motion, this.at)[input.unary(STANDING.length - 1)];
  }

  /** The motion after `op`, whose details are read from `input`. The old one is never changed. */
  apply(input: BitReader, op: Op): Motion {
    const { tick } = this;
    const motion = this.motion.copy();
    if (op === "none") return motion;
    if (op === "turn") return readTurn(input, motion);
    motion.yaw = motion.predictYaw(this.at);
    if (op === "extend") this.#readExtend(input, motion);
    else if (op === "nudge") this.#readNudge(input, motion);
    else if (op === "start") this.#readPath(input, motion, tick - input.uint(2), this.x, this.y);
    else if (op === "route") this.#readPath(input, motion, tick, this.x + readShift(input), this.y + input.pairY);
    else if (op === "halt") motion.restart(tick, this.x + readShift(input), this.y + input.pairY);
    else if (op === "drift") this.#readDrift(input, motion);
    else if (op === "veer") this.#shiftDrift(motion, ...VEERS[input.below(VEERS.length)]);
    else throw malformed("a correction is out of place");
    if (motion.holdsYaw === "briefly" && isBrisk(motion.vx, motion.vy, motion.scale)) motion.holdsYaw = false;
    return motion;
  }

  /** The velocity along one axis that a shift along it suggests: 1.8 times the shift, over its age and 0.2 s. */
  protected expected(velocity: number, shift: number): number {
    const { steps, velocitySteps, beats } = this.motion.scale;
    // The age of a standing motion is not part of its baseline, so it must not count.
    const age = moves(this.at) ? this.motion.ageAt(this.tick) : 0;
    return nearest(velocity + quotient(9 * shift * beats * velocitySteps * GRAINS, steps * (5 * age + beats)), GRAINS);
  }

  /** A drift that went wrong within 0.85 s will do so again, however finely its velocity is told. */
  velocityUnit(): number {
    return moves(this.at) && 20 * this.motion.ageAt(this.tick) < 17 * this.motion.scale.beats ? ERRATIC_UNIT : 1;
  }

  protected slows(vx: number, vy: number): boolean {
    const { at } = this;
    return (vx * vx + vy * vy) * GRAINS * GRAINS < at.vx * at.vx + at.vy * at.vy;
  }

  #shiftDrift(motion: Motion, dx: number, dy: number): void {
    motion.restart(this.tick, this.x + dx, this.y + dy);
    motion.vx = this.expected(this.at.vx, dx);
    motion.vy = this.expected(this.at.vy, dy);
  }

  #readDrift(input: BitReader, motion: Motion): void {
    this.#shiftDrift(motion, readShift(input), input.pairY);
    const unit = this.velocityUnit();
    motion.vx += unit * input.pair(VELOCITY_ORDER);
    motion.vy += unit * input.pairY;
    const braking = unit === 1 && this.slows(motion.vx, motion.vy) && input.flag();
    motion.braking = braking && (motion.vx !== 0 || motion.vy !== 0);
  }

  #readPath(input: BitReader, motion: Motion, tick: number, x: number, y: number): void {
    readPace(input, motion, this.tick);
    motion.holdsYaw = false;
    motion.restart(tick, x, y, readPoints(input, motion.scale.steps, x, y));
  }

  #readExtend(input: BitReader, motion: Motion): void {
    const { points, scale } = motion;
    if (points.length === 0) throw malformed("it extends no path");
    motion.extend(this.at.next, readPoints(input, scale.steps, points[points.length - 2], points[points.length - 1]));
    within(motion.points.length / 2, MAX_PATH_POINTS);
  }

  #readNudge(input: BitReader, motion: Motion): void {
    const { x, y, aheadX, aheadY, span, next } = this.at;
    if (span === 0) throw malformed("it nudges along no path");
    const along = readShift(input);
    const across = input.pairY;
    const points = motion.points.slice(2 * (next + input.unary(MAX_PATH_POINTS)));
    readPace(input, motion, this.tick);
    const toX = stepOf(x + quotient((along * aheadX - across * aheadY) * GRAINS, span));
    motion.restart(this.tick, toX, stepOf(y + quotient((along * aheadY + across * aheadX) * GRAINS, span)), points);
  }
}

function readTurn(input: BitReader, motion: Motion): Motion {
  motion.holdsYaw = input.flag() ? input.flag() : "briefly";
  if (motion.holdsYaw === "briefly") motion.yaw = input.below(YAW_STEPS / BRIEF_YAW_UNIT) * BRIEF_YAW_UNIT;
  else if (motion.holdsYaw) motion.yaw = input.below(YAW_STEPS);
  return motion;
}

/** What one record says of an entity. */
export interface MotionRecord {
  motion: Motion;
  snapped: boolean;
  /** Whether the record goes on with the entity's fields. */
  hasFields: boolean;
}

/** Reads a record up to its fields. Undefined for a removal. */
export function readRecord(input: BitReader, correction: Correction): MotionRecord | undefined {
  const op = correction.readOp(input);
  if (op === "remove") return undefined;
  if (op !== "more") return { motion: correction.apply(input, op), snapped: false, hasFields: false };
  const motion = correction.apply(input, correction.readOp(input));
  if (input.flag()) readTurn(input, motion);
  if (!input.flag()) return { motion, snapped: false, hasFields: false };
  if (input.flag()) readState(input, motion, correction.tick);
  return { motion, snapped: input.flag(), hasFields: input.flag() };
}
