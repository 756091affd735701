import { grown } from "../base/columns.ts";
import { type AvoidanceBodies, PRECEDENCE } from "./avoidance-bodies.ts";

/** With fewer in throngs, every body moves in every tick. */
const GREAT_THRONG = 500;
/** Seconds between two steps, at most. */
const LONGEST_REST = 0.2;
/** Shares of a full stride: after a shorter step a body steps half as often, and after a longer one in every tick. */
const SHORT_STEP = 0.35;
const LONG_STEP = 0.8;
/** Metres. Those in one stripe step together, so that they can make room for each other, and stripes take turns. */
const STRIPE = 8;

/**
 * Most of a great throng only creeps. Such a body rests for a tick or three, and then makes up for them in one step,
 * which is still no longer than its stride. While it rests it costs about what a standing body does.
 */
export class Jams {
  /** Whether the last tick had a great throng. */
  areGreat = false;
  private readonly bodies: AvoidanceBodies;
  private readonly seconds: number;
  private readonly longestPeriod: number;
  /** By body, the ticks from one step to the next, less one. A period is a power of two, so this masks the tick. */
  private masks = new Uint8Array(0);
  private thronged = 0;

  /** `seconds` is the length of a tick. */
  constructor(bodies: AvoidanceBodies, seconds: number) {
    this.bodies = bodies;
    this.seconds = seconds;
    let period = 1;
    while (2 * period * seconds <= LONGEST_REST && period < 256) period *= 2;
    this.longestPeriod = period;
  }

  isJammed(body: number): boolean {
    return body < this.masks.length && this.masks[body] > 0;
  }

  /** Whether a jammed body at `y` rests in this round. */
  rests(body: number, y: number, round: number): boolean {
    if (((round + Math.floor(y / STRIPE)) & this.masks[body]) === 0) return false;
    this.thronged++;
    return true;
  }

  /** Has the body move in the next tick. */
  free(body: number): void {
    if (body < this.masks.length) this.masks[body] = 0;
  }

  /** After a mover's move is final. */
  noteStep(body: number): void {
    const { inThrong, precedence, moveX, moveY, speed } = this.bodies;
    this.thronged += inThrong[body];
    if (!this.areGreat || inThrong[body] === 0 || precedence[body] !== PRECEDENCE.ordinary) {
      this.free(body);
      return;
    }
    if (body >= this.masks.length) this.masks = grown(this.masks, body);
    const stride = speed[body] * this.seconds;
    const squared = (moveX[body] * moveX[body] + moveY[body] * moveY[body]) / (stride * stride);
    if (squared > LONG_STEP * LONG_STEP) this.masks[body] = 0;
    else if (squared < SHORT_STEP * SHORT_STEP)
      this.masks[body] = (2 * this.masks[body] + 1) & (this.longestPeriod - 1);
  }

  endTick(): void {
    this.areGreat = this.thronged >= GREAT_THRONG;
    this.thronged = 0;
  }
}
