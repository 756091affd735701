import { setImmediate } from "node:timers/promises";

/** A `HostClock` whose time passes only when a test says so. */
export class SteppedClock {
  #nowMs = Date.UTC(2030, 0);
  #timers: { dueMs: number; callback(): void }[] = [];

  nowMs = () => this.#nowMs;

  after = (delayMs: number, callback: () => void) => {
    const timer = { dueMs: this.#nowMs + delayMs, callback };
    this.#timers.splice(this.#timers.findLastIndex(({ dueMs }) => dueMs <= timer.dueMs) + 1, 0, timer);
    return () => {
      this.#timers = this.#timers.filter((other) => other !== timer);
    };
  };

  /** Runs the timers that fall due, and lets promises settle after each. */
  async pass(ms: number) {
    const endMs = this.#nowMs + ms;
    await setImmediate();
    while (this.#timers[0]?.dueMs <= endMs) {
      const [{ dueMs, callback }] = this.#timers.splice(0, 1);
      this.#nowMs = Math.max(this.#nowMs, dueMs);
      callback();
      await setImmediate();
    }
    this.#nowMs = Math.max(this.#nowMs, endMs);
  }

  /** Time that a callback takes. */
  spend(ms: number) {
    this.#nowMs += ms;
  }
}
