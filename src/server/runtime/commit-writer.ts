import { decodeData, encodeData } from "../../base/plain-data.ts";
import { type AccountEvent, subjects, type UnitMessage } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Committer } from "./committer.ts";
import type { HostedZone } from "./hosted-zone.ts";

/** Changes that nobody waits for are gathered for this long, which spares the disk. */
const GATHER_MS = 100;
/** A little less will do just after frames were sent, so that the two keep in step and never fall on one tick. */
const GATHER_AFTER_FRAMES_MS = 70;

/** The header as it is stored. */
interface Envelope {
  zone: Uint8Array;
  savedAtMs: number;
}

export function openEnvelope(bytes: Uint8Array): Envelope {
  return decodeData(bytes) as Envelope;
}

/** Stores a zone's changes in group commits, one at a time. The tick never waits for it. */
export class ZoneWriter {
  private readonly hosted: HostedZone;
  private readonly committer: Committer;
  private readonly platform: Platform;
  private readonly onLost: () => void;
  private waiters: { all: boolean; resolve(): void }[] = [];
  private writing: Promise<void> | undefined;
  private flushing = false;
  private drainedAtMs = -Infinity;

  constructor(hosted: HostedZone, committer: Committer, platform: Platform, onLost: () => void) {
    this.hosted = hosted;
    this.committer = committer;
    this.platform = platform;
    this.onLost = onLost;
  }

  /** Resolves once all that has happened so far is stored, and never if the lease is lost first. */
  stored(all = false): Promise<void> {
    return new Promise((resolve) => this.waiters.push({ all, resolve }));
  }

  /** Between ticks. */
  write(afterFrames = false): void {
    const nowMs = this.platform.clock.nowMs();
    const due = nowMs - this.drainedAtMs >= (afterFrames ? GATHER_AFTER_FRAMES_MS : GATHER_MS);
    if (this.writing || (this.waiters.length === 0 && !due)) return;
    const { waiters } = this;
    this.waiters = [];
    this.drainedAtMs = nowMs;
    const { writes, travelNews, problems } = this.hosted.drain({
      saved: waiters.some(({ all }) => all),
      all: this.flushing,
    });
    const { bus, log } = this.platform;
    for (const problem of problems) log.warn(problem.message);
    const header = writes?.header && encodeData({ zone: writes.header, savedAtMs: nowMs } satisfies Envelope);
    const committed = writes ? this.committer.commit({ ...writes, header }) : Promise.resolve(true);
    this.writing = committed.then((stored) => {
      if (!stored) return this.onLost();
      this.writing = undefined;
      for (const { to } of writes?.transfers ?? [])
        bus.publish(subjects.unit(to), { type: "check-inbox" } satisfies UnitMessage);
      for (const owner of travelNews) bus.publish(subjects.account(owner), { type: "journeys" } satisfies AccountEvent);
      for (const { resolve } of waiters) resolve();
    });
  }

  /** For a zone that is not ticking: stores everything. */
  async flush(): Promise<void> {
    await this.writing;
    const stored = this.stored(true);
    this.flushing = true;
    this.write();
    this.flushing = false;
    return stored;
  }
}
