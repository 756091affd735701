// A flat table of where clients drew bodies, so that a shot goes through the records of only those that are on its line.
import { grown } from "../../base/columns.ts";
import { length } from "../../base/point.ts";
import { NO_ROW, SlotRows } from "../../base/slot-rows.ts";
import { BLEND_SECONDS, BLENDED_AFTER, fading, NO_BACKING_ABOVE } from "../../protocol/blend.ts";
import { type Motion, Pose } from "../../protocol/predictor.ts";
import type { Track } from "./track.ts";

// A row is these numbers. From the tick FROM to the tick UNTIL, the prediction goes from (X, Y) by (VX, VY) a tick.
const X = 0;
const Y = 1;
const VX = 2;
const VY = 3;
const FROM = 4;
const UNTIL = 5;
/** Metres by which the drawing may be off the line until the tick FADES, and less and less from then on. */
const DOUBT = 6;
const FADES = 7;
/** The greatest skew for which all that holds. */
const SKEW = 8;
const LAYER = 9;
const ROW_SIZE = 10;

/** The layer of a body whose height does not simply follow from the ground. */
export const OFF_THE_FLOOR = -1;
/** The most seconds for which a line is drawn back from the tick that was asked for, and on from it. */
const SECONDS_BACK = 0.5;
const SECONDS_ON = 4;
/** A client fades frame by frame, which is a little slower than all at once, and may start a frame late. */
const SLOWEST_FADING = 0.9;
const LATEST_FADING = 0.02;
/** Metres. */
const ROUNDING = 1e-6;

/** Where a body's feet were drawn, to within `doubt` metres. */
export interface Estimate {
  x: number;
  y: number;
  doubt: number;
  layer: number;
}

function isOnFloor(motion: Motion, layer: number): boolean {
  return motion.arc === undefined && motion.height === undefined && motion.layer === layer;
}

/**
 * For each body that a shot has passed near, the straight line of its prediction, and how far from that any client can
 * have drawn it. A row is made when it is first read, and serves all shooters until the body turns or gets a record.
 * So a zone without shots has no rows.
 */
export class DrawnLines {
  private readonly tickRate: number;
  private readonly rows = new SlotRows();
  private values = new Float64Array(0);
  private readonly found: Estimate = { x: 0, y: 0, doubt: 0, layer: 0 };
  private readonly pose = new Pose();
  private readonly other = new Pose();

  constructor(tickRate: number) {
    this.tickRate = tickRate;
  }

  /** For a body whose track is new or has a new record. */
  forget(slot: number): void {
    if (this.rows.of(slot) !== NO_ROW) this.rows.delete(slot);
  }

  /**
   * For a client that began to draw each frame within `skew` ticks of its making. Only a row that must be made reads
   * the track. The next call changes the answer.
   */
  estimate(slot: number, track: Track, tick: number, skew: number): Estimate {
    const row = this.rows.of(slot);
    const at = (row === NO_ROW ? this.addRow(slot) : row) * ROW_SIZE;
    const { values, found } = this;
    if (row === NO_ROW) this.draw(at, track, tick, skew);
    else if (tick < values[at + FROM] || tick > values[at + UNTIL] || skew > values[at + SKEW])
      this.draw(at, track, tick, Math.max(skew, values[at + SKEW]));
    found.x = values[at + X] + values[at + VX] * (tick - values[at + FROM]);
    found.y = values[at + Y] + values[at + VY] * (tick - values[at + FROM]);
    found.doubt = this.faded(values[at + DOUBT], tick - values[at + FADES]);
    found.layer = values[at + LAYER];
    return found;
  }

  private addRow(slot: number): number {
    const row = this.rows.add(slot);
    if ((row + 1) * ROW_SIZE > this.values.length) this.values = grown(this.values, (row + 1) * ROW_SIZE);
    return row;
  }

  private faded(doubt: number, ticks: number): number {
    return ticks > 0 ? doubt * fading((SLOWEST_FADING * ticks) / this.tickRate) : doubt;
  }

  private draw(at: number, { past, motion: latest, deck }: Track, tick: number, asked: number): void {
    const { values, tickRate, pose } = this;
    const skew = Math.ceil(asked);
    let from = tick - SECONDS_BACK * tickRate;
    let until = tick + SECONDS_ON * tickRate;
    let first = past.length;
    while (first > 0 && past[first - 1].tick + skew >= from - BLENDED_AFTER * tickRate) first--;
    let motion = latest;
    let doubt = 0;
    let fades = -Infinity;
    let keepsToFloor = isOnFloor(latest, latest.layer);
    for (let i = first; i < past.length; i++) {
      const { tick: made, before, jump, parting } = past[i];
      const next = i + 1 < past.length ? past[i + 1].before : latest;
      const offset = jump + (parting * skew) / tickRate;
      keepsToFloor &&= isOnFloor(before, latest.layer);
      if (made < tick) {
        // A record that only turns the body leaves it on its line.
        if (offset === 0) continue;
        from = Math.max(from, made + ROUNDING);
        doubt = this.faded(doubt, made - skew - fades) + offset;
        fades = made + skew + this.putOff(doubt, next) * tickRate;
      } else if (offset > 0) {
        if (motion === latest) motion = before;
        const mayHaveCome = made - skew < tick;
        if (mayHaveCome) {
          // One that came early would have changed both the motion and the offset from it.
          from = Math.max(from, made - 2 * skew);
          doubt = this.faded(doubt, from - fades) + 2 * offset;
          fades = Infinity;
        }
        until = Math.min(until, mayHaveCome ? made : made - skew);
      }
    }
    motion.sample(tick, pose);
    from = tick + this.straightFor(motion, tick, Math.min(0, from - tick));
    values[at + VX] = pose.vx / tickRate;
    values[at + VY] = pose.vy / tickRate;
    values[at + X] = pose.x + values[at + VX] * (from - tick);
    values[at + Y] = pose.y + values[at + VY] * (from - tick);
    values[at + FROM] = from;
    values[at + UNTIL] = tick + this.straightFor(motion, tick, until - tick);
    // A body that has just left a ship still has the motion that it had on deck.
    values[at + DOUBT] = deck ? Infinity : doubt;
    values[at + FADES] = deck ? Infinity : fades;
    values[at + SKEW] = skew;
    values[at + LAYER] = keepsToFloor ? latest.layer : OFF_THE_FLOOR;
  }

  /** The most seconds for which a client puts off fading an offset, because the body would back up. */
  private putOff(offset: number, motion: Motion): number {
    const { vx, vy } = motion.sample(motion.tick, this.other);
    const speed = Math.max(NO_BACKING_ABOVE, motion.braking || motion.change ? 0 : length(vx, vy));
    return LATEST_FADING + Math.max(0, offset / speed - BLEND_SECONDS);
  }

  /** Of so many ticks on from `tick`, or back if they are negative, most of those in which a motion keeps the velocity of `pose`. */
  private straightFor(motion: Motion, tick: number, ticks: number): number {
    if (this.isStraight(motion, tick, ticks)) return ticks;
    let straight = 0;
    for (let step = ticks / 2; Math.abs(step) >= 0.5; step /= 2)
      if (this.isStraight(motion, tick, straight + step)) straight += step;
    return straight;
  }

  private isStraight(motion: Motion, tick: number, ticks: number): boolean {
    const { pose } = this;
    const { x, y, vx, vy, next } = motion.sample(tick + ticks, this.other);
    const seconds = ticks / this.tickRate;
    const off = Math.abs(pose.x + vx * seconds - x) + Math.abs(pose.y + vy * seconds - y);
    return vx === pose.vx && vy === pose.vy && next === pose.next && off < ROUNDING;
  }
}
