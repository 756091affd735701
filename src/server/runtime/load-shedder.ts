import type { Log } from "../platform/log.ts";

/** The weight of the newest tick in the running mean of tick times. */
const WEIGHT = 0.2;
/** Shares of the tick interval above which more work is shed, and below which less is. */
const OVERLOADED = 0.85;
const RELAXED = 0.6;
const MAX_LEVEL = 3;
/** Ticks in a row that it takes to shed more, which comes before ticks are dropped, and to shed less. */
const TICKS_TO_RAISE = 4;
const TICKS_TO_LOWER = 100;

/** Decides from a zone's tick times how much of its search and mind work to shed. */
export class LoadShedder {
  level = 0;
  meanMs = 0;
  private readonly intervalMs: number;
  private readonly log: Log;
  private strained = 0;
  private relaxed = 0;
  private lastLateMs = 0;

  constructor(intervalMs: number, log: Log) {
    this.intervalMs = intervalMs;
    this.log = log;
  }

  /** Returns whether the level has changed. A zone that falls ever further behind shares a thread that is too busy. */
  note(tookMs: number, lateMs: number): boolean {
    const { intervalMs, level } = this;
    this.meanMs += (tookMs - this.meanMs) * WEIGHT;
    const slipping = lateMs > intervalMs && lateMs > this.lastLateMs;
    this.lastLateMs = lateMs;
    this.strained = tookMs > OVERLOADED * intervalMs || slipping ? this.strained + 1 : 0;
    this.relaxed = this.meanMs < RELAXED * intervalMs && !slipping ? this.relaxed + 1 : 0;
    if (this.strained >= TICKS_TO_RAISE && level < MAX_LEVEL) {
      this.level++;
      this.log.warn(`The zone is overloaded, and does 1/${1 << this.level} of its search and mind work.`);
    } else if (this.relaxed >= TICKS_TO_LOWER && level > 0) {
      if (--this.level === 0) this.log.info("The zone is no longer overloaded.");
    } else return false;
    this.strained = this.relaxed = 0;
    return true;
  }
}
