import { setImmediate } from "node:timers/promises";
import type { HostClock } from "../server/platform/clock.ts";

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
  private readonly holds = new Set<Promise<unknown>>();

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

  /** Time that the running event takes. Those that fall due meanwhile run late. */
  spend(ms: number): void {
    this.timeMs += ms;
  }

  /** Time stands still until the work has settled, so that real I/O takes none, however slow the machine. */
  holdFor<Result>(work: Promise<Result>): Promise<Result> {
    const release = (): boolean => this.holds.delete(hold);
    const hold = work.then(release, release);
    this.holds.add(hold);
    return work;
  }

  /** Runs events until `done`. All that an event sets going by promises, the store included, settles before the next. */
  async run(done: () => boolean): Promise<void> {
    for (await setImmediate(); this.holds.size > 0 || !done(); await setImmediate()) {
      if (this.holds.size > 0) await Promise.all(this.holds);
      else this.runNext();
    }
  }

  /** Runs all that falls due within so long, unless `interrupted` first. */
  async pass(ms: number, interrupted = (): boolean => false): Promise<void> {
    const endMs = this.timeMs + ms;
    await this.run(() => interrupted() || (this.next()?.atMs ?? Infinity) > endMs);
    if (!interrupted()) this.timeMs = Math.max(this.timeMs, endMs);
  }

  private next(): Event | undefined {
    const { events } = this;
    while (events.length > 0 && !events[events.length - 1].callback) events.pop();
    return events.at(-1);
  }

  private runNext(): void {
    const event = this.next();
    if (!event) throw new Error("Nothing is left to happen, and the run is not over.");
    this.events.pop();
    this.timeMs = Math.max(this.timeMs, event.atMs);
    event.callback?.();
  }
}

/** One direction of a socket: slow at times, but whole and in order. */
export class Wire {
  private readonly timeline: Timeline;
  private readonly tripMs: () => number;
  private busyUntilMs = 0;

  constructor(timeline: Timeline, tripMs: () => number) {
    this.timeline = timeline;
    this.tripMs = tripMs;
  }

  /** How long until all that was sent has arrived. */
  get delayMs(): number {
    return this.busyUntilMs - this.timeline.nowMs();
  }

  send(arrive: () => void): void {
    this.busyUntilMs = Math.max(this.busyUntilMs, this.timeline.nowMs() + this.tripMs());
    this.timeline.at(this.busyUntilMs, arrive);
  }
}
