// How a client hides a correction. A zone does the same to learn where a shooter saw a body.
import { clamp, length } from "../base/point.ts";
import type { Pose } from "./predictor.ts";

/** Seconds in which an error in place shrinks to 1/e. */
export const BLEND_SECONDS = 0.07;
/** Seconds after which a correction no longer shows. */
export const BLENDED_AFTER = 0.7;
/** Metres. By default a larger correction is shown as a jump. */
export const SNAP_DISTANCE = 4;
/** Metres, or metres a second, that count as none. */
export const NEGLIGIBLE = 0.002;
/** Metres a second above which a body that is drawn too far ahead slows down and never backs up. */
export const NO_BACKING_ABOVE = 1;

/**
 * Shrinks the offset at which a body is drawn from its prediction by `share`, in a frame of `seconds`. It makes up lost
 * ground at no more than `catchUp` times its speed.
 */
export function shrinkOffset(
  off: { x: number; y: number },
  { vx, vy }: Pose,
  share: number,
  seconds: number,
  catchUp = Infinity,
): void {
  const speed = length(vx, vy);
  const ahead = speed > NO_BACKING_ABOVE ? (share * (off.x * vx + off.y * vy)) / speed : 0;
  // The part of this frame's correction, along its way, that is put off.
  const putOff = ahead === 0 ? 0 : (ahead - clamp(ahead, -catchUp * speed * seconds, speed * seconds)) / speed;
  off.x = off.x * (1 - share) + vx * putOff;
  off.y = off.y * (1 - share) + vy * putOff;
  if (length(off.x, off.y) < NEGLIGIBLE) off.x = off.y = 0;
}

/** About e^(−seconds / BLEND_SECONDS), by arithmetic that every engine repeats exactly. */
export function fading(seconds: number): number {
  let share = Math.max(0, 1 - seconds / BLEND_SECONDS / 256);
  for (let i = 0; i < 8; i++) share *= share;
  return share;
}
