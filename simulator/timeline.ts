import { setImmediate } from "node:timers/promises";
import type { HostClock } from "../src/server/platform/clock.ts";

/** Any date would do, but it must be the same in every run. */
export const START_MS = 1_700_000_000_000;

interface Event {
  atMs: number;
  callback: (() => void) | undefined;
}

/** Simulated time. It jumps from event to event, and events that are due together run in the order of their making. */
export class Timeline implements HostClock {
  private timeMs = START_MS;
  /** The next one is last. There are only some dozens. */
  private readonly events: Event[] = [];

  nowMs(): number {
    return this.timeMs;
  }

  after(delayMs: number, callback: () => void): () => void {
    return this.at(this.timeMs + delayMs, callback);
  }

  at(atMs: number, callback: () => void): () => void {
    const event: Event = { atMs: Math.max(atMs, this.timeMs), callback };
    this.events.splice(this.events.findLastIndex((other) => other.atMs > event.atMs) + 1, 0, event);
    return () => {
      event.callback = undefined;
    };
  }

  /** Runs events until `done`. All that an event sets going by promises, the store included, settles before the next. */
  async run(done: () => boolean): Promise<void> {
    await setImmediate();
    while (!done()) {
      const event = this.events.pop();
      if (!event) throw new Error("Nothing is left to happen, and the run is not over.");
      if (!event.callback) continue;
      this.timeMs = event.atMs;
      event.callback();
      await setImmediate();
    }
  }
}
