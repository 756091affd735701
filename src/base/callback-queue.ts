import { WayfareError } from "./errors.ts";

/**
 * Holds a game's callbacks until the zone is in a state that they may change. One that throws stops neither the
 * others nor the tick: its error goes to `onError`, or without one is thrown once the outermost work is done.
 */
export class CallbackQueue {
  private readonly onError: ((error: unknown) => void) | undefined;
  private readonly waiting: (() => void)[] = [];
  private next = 0;
  private depth = 0;
  private holding = false;
  /** The name of the game's rule that is being asked. */
  private asking: string | undefined;
  private errors: unknown[] = [];

  constructor(onError?: (error: unknown) => void) {
    this.onError = onError;
  }

  defer(callback: () => void): void {
    this.waiting.push(callback);
  }

  guard(callback: () => void): void {
    try {
      const result: unknown = callback();
      // What an async callback throws would otherwise end the process.
      if (this.onError && result instanceof Promise) result.catch(this.onError);
    } catch (error) {
      if (this.onError) this.onError(error);
      else this.errors.push(error);
    }
  }

  /** Like `guard`, but no other callback runs inside this one. Those that it gives rise to wait for the next flush. */
  guardAlone(callback: () => void): void {
    const { holding } = this;
    this.holding = true;
    try {
      this.guard(callback);
    } finally {
      this.holding = holding;
    }
  }

  /** Asks a rule of the game's in the middle of the zone's own work, where it may look but not act. */
  ask(name: string, rule: () => unknown): boolean {
    const { asking } = this;
    let answer = false;
    this.asking = name;
    try {
      this.guard(() => {
        answer = Boolean(rule());
      });
    } finally {
      this.asking = asking;
    }
    return answer;
  }

  /** Runs what is waiting, and whatever that adds, one after another: thousands may each give an order. */
  flush(): void {
    if (this.holding || this.waiting.length === 0) return;
    while (this.next < this.waiting.length) this.guardAlone(this.waiting[this.next++]);
    this.waiting.length = this.next = 0;
  }

  /** Does a piece of work for the game, and then the callbacks that it gave rise to. */
  run<Result>(work: () => Result): Result {
    if (this.asking) {
      const cause = `The ${this.asking} rule may only read the zone`;
      throw new WayfareError("read-only", `${cause}. Make the change from a listener, a system or a mind.`);
    }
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
