// Arithmetic that any language repeats exactly in 64-bit integers. Doubles hold it, since every value is below 2^53.
import { sine } from "../base/angles.ts";

/** Directions in a full turn. */
export const ANGLES = 256;
/** The length of a direction's vector. */
export const UNIT_LENGTH = 16_384;
const SINES = Int16Array.from({ length: ANGLES }, (_, i) => Math.round(UNIT_LENGTH * sine((2 * Math.PI * i) / ANGLES)));

/** Rounds towards zero, as integer division does in C. */
export function quotient(dividend: number, divisor: number): number {
  // Adding 0 turns −0 into 0.
  return Math.trunc(dividend / divisor) + 0;
}

/** The nearest whole number to the ratio, and the greater of two. `divisor` is positive. */
export function nearest(dividend: number, divisor: number): number {
  return Math.floor((2 * dividend + divisor) / (2 * divisor));
}

/** The square root, rounded down. Exact below 2^52. */
export function root(square: number): number {
  return Math.floor(Math.sqrt(square));
}

export function sineOf(angle: number): number {
  return SINES[angle & (ANGLES - 1)];
}

export function cosineOf(angle: number): number {
  return sineOf(angle + ANGLES / 4);
}

/** The even angle that is nearest to the direction of (dx, dy), from 0 to 254. */
export function evenAngleOf(dx: number, dy: number): number {
  let angle = 0;
  while (angle < ANGLES / 4 && Math.abs(dy) * cosineOf(angle + 1) > Math.abs(dx) * sineOf(angle + 1)) angle += 2;
  if (dx < 0) angle = ANGLES / 2 - angle;
  return (dy < 0 ? -angle : angle) & (ANGLES - 1);
}
