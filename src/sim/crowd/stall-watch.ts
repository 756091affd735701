import { grown } from "../../base/columns.ts";
import { length, type Point } from "../../base/point.ts";

/** Metres nearer the end that count as progress. */
const LEAST_PROGRESS = 0.25;
/** Metres between the ends of two trails that are the same trip, found anew. */
const SAME_END = 0.5;
/** Seconds of standing after which a trip is a new one. */
const FORGOTTEN = 1;
/** Seconds without progress after which a solid gives up: against ones that stand, and in any case. */
export const STANDING_PATIENCE = 4;
export const MOVING_PATIENCE = 30;

/** How long each solid has gone without coming nearer the end of its trail. A restore starts the count again. */
export class StallWatch {
  private readonly tickRate: number;
  private endX = new Float64Array(0);
  private endY = new Float64Array(0);
  private least = new Float64Array(0);
  private gainedAt = new Float64Array(0);
  private barredFor = new Float64Array(0);
  private seenAt = new Float64Array(0);

  constructor(tickRate: number) {
    this.tickRate = tickRate;
  }

  /** A new trail to the same place goes on counting, so that searching again and again cannot last for ever. */
  begin(slot: number, end: Point, tick: number): void {
    if (slot >= this.endX.length) {
      this.endX = grown(this.endX, slot);
      this.endY = grown(this.endY, slot);
      this.least = grown(this.least, slot, Infinity);
      this.gainedAt = grown(this.gainedAt, slot);
      this.barredFor = grown(this.barredFor, slot);
      this.seenAt = grown(this.seenAt, slot);
    }
    const same = length(end.x - this.endX[slot], end.y - this.endY[slot]) < SAME_END;
    if (same && tick - this.seenAt[slot] < FORGOTTEN * this.tickRate) return;
    this.endX[slot] = end.x;
    this.endY[slot] = end.y;
    this.forget(slot);
  }

  forget(slot: number): void {
    if (slot < this.least.length) this.least[slot] = Infinity;
  }

  /** Seconds since the last progress of a solid that is walking. */
  stalledFor(slot: number, tick: number): number {
    return this.least[slot] < Infinity ? (tick - this.gainedAt[slot]) / this.tickRate : 0;
  }

  /** Notes seconds spent up against standing solids, and returns their sum since the last progress. */
  noteBarred(slot: number, seconds: number): number {
    this.barredFor[slot] += seconds;
    return this.barredFor[slot];
  }

  /** Notes the metres left, and returns the seconds since the last progress. A slow body needs less of it. */
  note(slot: number, left: number, speed: number, tick: number): number {
    const paused = tick - this.seenAt[slot] >= FORGOTTEN * this.tickRate;
    this.seenAt[slot] = tick;
    if (paused || left < this.least[slot] - LEAST_PROGRESS * Math.min(1, speed / 2)) {
      this.least[slot] = left;
      this.gainedAt[slot] = tick;
      this.barredFor[slot] = 0;
    }
    return (tick - this.gainedAt[slot]) / this.tickRate;
  }
}
