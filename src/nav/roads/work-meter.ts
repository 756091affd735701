/** A job that pauses, by yielding, when its meter runs out. */
export type Sliced<Result> = Generator<undefined, Result, undefined>;

/** Counts work in units of about 0.15 µs. */
export class WorkMeter {
  spent = 0;
  limit = 0;

  /** Returns whether it is time to pause. */
  charge(work: number): boolean {
    this.spent += work;
    return this.spent >= this.limit;
  }
}
