// A whole motion on the wire, as a client gets it when an entity enters.
import { CHUNK_SIZE } from "../terrain/chunk.ts";
import { type BitReader, within } from "./bits/bit-reader.ts";
import type { BitWriter } from "./bits/bit-writer.ts";
import { type Motion, type SpeedChange, TICK_BEATS, YAW_STEPS } from "./predictor.ts";

export const MAX_PATH_POINTS = 128;
const CELLS_ORDER = 3;
const STEPS_ORDER = 5;

/** The ticks in a motion. Each is written relative to the frame's, and nothing else in a baseline depends on that. */
export const MOMENTS = ["start", "change", "arc"] as const;
export type Moment = (typeof MOMENTS)[number];

export function writeMoment(out: BitWriter, moment: Moment, at: number, tick: number): void {
  if (moment === "start") out.uint((tick - at) * TICK_BEATS, 9);
  else if (moment === "change") out.int(at - tick, 4);
  else out.uint(tick - at);
}

/** Each point follows from the one before, the first from (x, y). Cell centres, the usual corners, go in cells. */
export function writePoints(out: BitWriter, steps: number, x: number, y: number, points: readonly number[]): void {
  out.uint(points.length / 2 - 1, 1);
  for (let i = 0; i < points.length; i += 2) {
    const fromX = i > 0 ? points[i - 2] : x;
    const fromY = i > 0 ? points[i - 1] : y;
    const cellX = (points[i] - steps / 2) / steps;
    const cellY = (points[i + 1] - steps / 2) / steps;
    if (out.flag(Number.isInteger(cellX) && Number.isInteger(cellY))) {
      out.pair(cellX - Math.floor(fromX / steps), cellY - Math.floor(fromY / steps), CELLS_ORDER);
    } else {
      out.pair(points[i] - fromX, points[i + 1] - fromY, STEPS_ORDER);
    }
  }
}

export function readPoints(input: BitReader, steps: number, x: number, y: number): number[] {
  const points: number[] = [];
  for (let count = input.uint(1, MAX_PATH_POINTS - 1); count >= 0; count--) {
    const fromX = points.at(-2) ?? x;
    const fromY = points.at(-1) ?? y;
    if (input.flag()) {
      const cellX = Math.floor(fromX / steps) + input.pair(CELLS_ORDER);
      points.push(cellX * steps + steps / 2, (Math.floor(fromY / steps) + input.pairY) * steps + steps / 2);
    } else {
      points.push(fromX + input.pair(STEPS_ORDER), fromY + input.pairY);
    }
  }
  return points;
}

/** The speed along a path, and its foreseen change. */
export interface Pace {
  readonly speed: number;
  readonly change?: SpeedChange | undefined;
}

export function isSamePace(a: Pace, b: Pace): boolean {
  return a.speed === b.speed && a.change?.tick === b.change?.tick && a.change?.speed === b.change?.speed;
}

/** What is left of a motion's pace after a tick. */
export function paceAfter(motion: Motion, tick: number): Pace {
  return { speed: motion.speedAt(tick), change: motion.changeAfter(tick) };
}

export function writePace(out: BitWriter, pace: Pace, known: Pace, tick: number, stamp = writeMoment): void {
  if (!out.flag(!isSamePace(pace, known))) return;
  out.uint(pace.speed, 8);
  if (!out.flag(pace.change !== undefined)) return;
  stamp(out, "change", (pace.change as SpeedChange).tick, tick);
  out.uint((pace.change as SpeedChange).speed, 8);
}

export function readPace(input: BitReader, motion: Motion, tick: number): void {
  Object.assign(motion, paceAfter(motion, tick));
  if (!input.flag()) return;
  motion.speed = input.uint(8);
  motion.change = input.flag() ? { tick: tick + input.int(4), speed: input.uint(8) } : undefined;
}

export function writeState(out: BitWriter, motion: Motion, tick: number, stamp = writeMoment): void {
  const { dead, pushed, layer, height, arc } = motion;
  out.flag(dead);
  out.flag(pushed);
  out.uint(layer);
  if (out.flag(height !== undefined)) out.int(height as number, 5);
  out.flag(arc !== undefined);
  if (!arc) return;
  stamp(out, "arc", arc.tick, tick);
  out.int(arc.height, 5);
  out.int(arc.rise, 6);
}

export function readState(input: BitReader, motion: Motion, tick: number): void {
  motion.dead = input.flag();
  motion.pushed = input.flag();
  motion.layer = input.uint(0, 255);
  motion.height = input.flag() ? input.int(5) : undefined;
  motion.arc = input.flag() ? { tick: tick - input.uint(), height: input.int(5), rise: input.int(6) } : undefined;
}

/** The interest tile that a coordinate in steps lies in. A baseline's place is relative to it. */
export function homeTile(motion: Motion, coordinate: number): number {
  return Math.floor(coordinate / (CHUNK_SIZE * motion.scale.steps));
}

/** `usualSpeed` is that of a new motion of its kind. `stamp` may leave the moments for a later frame to fill in. */
export function writeBaseline(
  out: BitWriter,
  motion: Motion,
  tick: number,
  usualSpeed: number,
  stamp = writeMoment,
): void {
  const { x, y, vx, vy, points, scale } = motion;
  const span = CHUNK_SIZE * scale.steps;
  out.below(x - homeTile(motion, x) * span, span);
  out.below(y - homeTile(motion, y) * span, span);
  out.below(motion.yaw, YAW_STEPS);
  if (out.flag(motion.holdsYaw !== false)) out.flag(motion.holdsYaw === true);
  writeState(out, motion, tick, stamp);
  writePace(out, motion, { speed: usualSpeed }, tick, stamp);
  if (out.flag(points.length > 0)) writePoints(out, scale.steps, x, y, points);
  else out.pair(vx, vy, 2);
  if (points.length === 0 && vx === 0 && vy === 0) return;
  stamp(out, "start", motion.tick, tick);
  out.flag(motion.braking);
}

/** Fills in a new motion of the entity's kind. */
export function readBaseline(input: BitReader, motion: Motion, tick: number, tileX: number, tileY: number): Motion {
  const { steps } = motion.scale;
  const span = CHUNK_SIZE * steps;
  within(Math.max(Math.abs(tileX), Math.abs(tileY)), 2 ** 26);
  const x = tileX * span + input.below(span);
  const y = tileY * span + input.below(span);
  motion.yaw = input.below(YAW_STEPS);
  motion.holdsYaw = input.flag() && (input.flag() || "briefly");
  readState(input, motion, tick);
  readPace(input, motion, tick);
  if (input.flag()) motion.restart(tick, x, y, readPoints(input, steps, x, y));
  else {
    motion.restart(tick, x, y);
    motion.vx = input.pair(2);
    motion.vy = input.pairY;
    if (motion.vx === 0 && motion.vy === 0) return motion;
  }
  motion.tick -= input.uint(9) / TICK_BEATS;
  motion.braking = input.flag();
  return motion;
}
