import type { DrainOptions } from "../../zone/persistence/change-log.ts";
import { subjects, type UnitMessage } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Drained, Writes } from "../hosted/pending-writes.ts";
import { pause } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import { isUnstorable } from "../store/database.ts";
import type { Lease } from "../store/store.ts";

/** Changes that nobody waits for are gathered for this long, which spares the disk. */
const GATHER_MS = 100;
/** A little less will do just after frames were sent, so that the two keep in step and never fall on one tick. */
const GATHER_AFTER_FRAMES_MS = 70;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

/** The zone or service whose changes are written. After `onLost` or `onRefused`, nothing more is. */
export interface CommitSource {
  drain(options: DrainOptions): Drained;
  /** The lease has passed on. */
  onLost(): void;
  /** The store will never take a commit, and no later one may be stored without it. */
  onRefused(error: unknown): void;
}

/** Stores all that a zone or service writes, in group commits under its lease, one at a time. No tick waits for it. */
export class CommitWriter {
  /** Why the commit under way is failing. */
  fault: string | undefined;
  private readonly lease: Lease;
  private readonly platform: Platform;
  private readonly source: CommitSource;
  private waiters: (() => void)[] = [];
  private wanted: DrainOptions = {};
  private writing: Promise<void> | undefined;
  private drainedAtMs = -Infinity;
  private lastTookMs = 0;
  private commits = 0;
  private closed = false;

  constructor(lease: Lease, platform: Platform, source: CommitSource) {
    this.lease = lease;
    this.platform = platform;
    this.source = source;
  }

  /** How long the commit under way has taken so far, or else the last one took. */
  get lagMs(): number {
    return this.writing ? this.platform.clock.nowMs() - this.drainedAtMs : this.lastTookMs;
  }

  /** Resolves once all that has happened so far is stored, and never if the run ends first. With `saved`, as a game's `saved()` needs. */
  stored(saved = false): Promise<void> {
    this.wanted.saved ||= saved;
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  /** Between ticks: begins a commit if one is due. */
  write(afterFrames = false): void {
    const { clock, bus } = this.platform;
    const due = clock.nowMs() - this.drainedAtMs >= (afterFrames ? GATHER_AFTER_FRAMES_MS : GATHER_MS);
    if (this.writing || this.closed || (this.waiters.length === 0 && !due)) return;
    const waiters = this.waiters.splice(0);
    this.drainedAtMs = clock.nowMs();
    const { writes, news } = this.source.drain(this.wanted);
    this.wanted = {};
    this.writing = (writes ? this.commit(writes) : Promise.resolve(true)).then(
      (stored) => {
        if (!stored) return this.source.onLost();
        if (writes) this.lastTookMs = this.lagMs;
        this.writing = undefined;
        for (const to of new Set([...(writes?.transfers ?? []), ...(writes?.calls ?? [])].map((sent) => sent.to)))
          bus.publish(subjects.unit(to), { type: "check-inbox" } satisfies UnitMessage);
        for (const [subject, message] of news) bus.publish(subject, message);
        for (const resolve of waiters) resolve();
      },
      (error: unknown) => this.source.onRefused(error),
    );
  }

  /** For when no tick will call `write`: stores everything. */
  async flush(): Promise<void> {
    this.wanted.all = true;
    const stored = this.stored(true);
    await this.writing;
    this.write();
    return stored;
  }

  close(): void {
    this.closed = true;
  }

  /** Tries for as long as there is hope. False if the lease is lost or the run has ended. */
  private async commit(writes: Writes): Promise<boolean> {
    const { store, clock, log } = this.platform;
    const commit = { ...writes, number: ++this.commits };
    for (let waitMs = FIRST_RETRY_MS; !this.closed; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      try {
        const stored = await store.commit(this.lease, commit);
        if (this.fault && stored) log.info("The store takes writes again.");
        this.fault = undefined;
        return stored;
      } catch (error) {
        if (isUnstorable(error)) throw error;
        this.fault = failureOf(error).message;
        log.failure("a write, which will be tried again", error);
        await pause(clock, waitMs);
      }
    }
    return false;
  }
}
