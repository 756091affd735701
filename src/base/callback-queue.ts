/**
 * Holds a game's callbacks until the zone is in a state that they may change. One that throws stops neither the
 * others nor the tick: its error goes to `onError`, or without one is thrown once the outermost work is done.
 */
export class CallbackQueue {
  private readonly onError: ((error: unknown) => void) | undefined;
  private readonly waiting: (() => void)[] = [];
  private next = 0;
  private depth = 0;
  private errors: unknown[] = [];

  constructor(onError?: (error: unknown) => void) {
    this.onError = onError;
  }

  defer(callback: () => void): void {
    this.waiting.push(callback);
  }

  guard(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      if (this.onError) this.onError(error);
      else this.errors.push(error);
    }
  }

  /** Runs what is waiting, and whatever that adds. */
  flush(): void {
    while (this.next < this.waiting.length) this.guard(this.waiting[this.next++]);
    this.waiting.length = this.next = 0;
  }

  /** Does a piece of work for the game, and then the callbacks that it gave rise to. */
  run<Result>(work: () => Result): Result {
    let result: Result;
    this.depth++;
    try {
      result = work();
      this.flush();
    } finally {
      this.depth--;
    }
    if (this.depth > 0 || this.errors.length === 0) return result;
    const errors = this.errors;
    this.errors = [];
    throw errors.length === 1 ? errors[0] : new AggregateError(errors, `${errors.length} callbacks threw.`);
  }
}
