import type { Platform } from "../cluster/platform.ts";
import type { Writes } from "../hosted/pending-writes.ts";
import { pause } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import type { Lease } from "../store/store.ts";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

/** Writes a run's commits under its lease. The caller waits for one before it begins the next. */
export class Committer {
  /** Why the commit under way is failing. */
  fault: string | undefined;
  private readonly lease: Lease;
  private readonly platform: Platform;
  private commits = 0;
  private beganAtMs: number | undefined;
  private lastTookMs = 0;
  private closed = false;

  constructor(lease: Lease, platform: Platform) {
    this.lease = lease;
    this.platform = platform;
  }

  get lagMs(): number {
    return this.beganAtMs === undefined ? this.lastTookMs : this.platform.clock.nowMs() - this.beganAtMs;
  }

  /** Tries until the store takes it. False if the lease is lost or the run has ended, and nothing may be acknowledged. */
  async commit(writes: Writes): Promise<boolean> {
    const { store, clock, log } = this.platform;
    const commit = { ...writes, number: ++this.commits };
    this.beganAtMs = clock.nowMs();
    for (let waitMs = FIRST_RETRY_MS; !this.closed; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      try {
        const stored = await store.commit(this.lease, commit);
        if (this.fault && stored) log.info("The store takes writes again.");
        [this.lastTookMs, this.beganAtMs, this.fault] = [this.lagMs, undefined, undefined];
        return stored;
      } catch (error) {
        this.fault = failureOf(error).message;
        log.failure("a write, which will be tried again", error);
        await pause(clock, waitMs);
      }
    }
    return false;
  }

  close(): void {
    this.closed = true;
  }
}
