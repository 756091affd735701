import type { HostClock } from "../platform/clock.ts";
import { GRACE_MS } from "../store/store.ts";
import { BEAT_MS, LEASE_MS } from "./run.ts";

/** A beat that begins this much late shows that the host has stalled. */
const STALL_MS = 250;

/**
 * Says when a host must stop its zones for want of a renewal. One that runs on time and gets no answer is cut off, and
 * stops before others may take them. One that has stalled blames itself, and counts on the grace that the store gives.
 */
export class LeaseTerm {
  private readonly clock: HostClock;
  private readonly onLapse: () => void;
  private beatAtMs = Infinity;
  private stalledAtMs = -Infinity;
  private cancel = (): void => {};

  constructor(clock: HostClock, onLapse: () => void) {
    this.clock = clock;
    this.onLapse = onLapse;
  }

  /** For each regular beat, as it begins. */
  noteBeat(): void {
    this.lookForStall();
    this.beatAtMs = this.clock.nowMs();
  }

  /** It counts from when the host asked, since the store began the lease no sooner. */
  renew(askedAtMs: number): void {
    this.at(askedAtMs + LEASE_MS, () => {
      this.lookForStall();
      if (this.stalledAtMs < askedAtMs) this.onLapse();
      else this.at(askedAtMs + LEASE_MS + GRACE_MS, this.onLapse);
    });
  }

  close(): void {
    this.cancel();
  }

  private lookForStall(): void {
    const nowMs = this.clock.nowMs();
    if (nowMs - this.beatAtMs > BEAT_MS + STALL_MS) this.stalledAtMs = nowMs;
  }

  private at(dueMs: number, then: () => void): void {
    this.cancel();
    this.cancel = this.clock.after(Math.max(0, dueMs - this.clock.nowMs()), then);
  }
}
