import type { HostClock } from "../../src/server/platform/clock.ts";
import type { Timeline } from "../../src/testing/timeline.ts";

/** One run of a server's process. It is also that process's clock. */
export class Machine implements HostClock {
  readonly name: string;
  alive = true;
  /** Whether it died as by a power cut, so that nothing told the database. */
  vanished = false;
  /** Until these times it does nothing at all, or cannot reach the bus, or the store. */
  readonly outUntilMs = { frozen: 0, bus: 0, store: 0 };
  /** Those that have neither run nor been cancelled. */
  readonly timers = new Set<() => void>();
  private readonly timeline: Timeline;
  private readonly skewMs: number;

  constructor(name: string, timeline: Timeline, skewMs: number) {
    this.name = name;
    this.timeline = timeline;
    this.skewMs = skewMs;
  }

  nowMs(): number {
    return this.timeline.nowMs() + this.skewMs;
  }

  after(delayMs: number, callback: () => void): () => void {
    const ring = (): void => {
      if (this.timers.delete(ring)) callback();
    };
    this.timers.add(ring);
    // As in Node, no timer is shorter than a millisecond.
    const cancel = this.timeline.after(Math.max(1, delayMs), () => this.run(ring));
    return () => {
      this.timers.delete(ring);
      cancel();
    };
  }

  isOut(part: keyof Machine["outUntilMs"]): boolean {
    return this.timeline.nowMs() < this.outUntilMs[part];
  }

  /** Now, or when it thaws, or never if it is dead by then. */
  run(work: () => void): void {
    if (!this.alive) return;
    if (this.isOut("frozen")) this.timeline.at(this.outUntilMs.frozen, () => this.run(work));
    else work();
  }
}
