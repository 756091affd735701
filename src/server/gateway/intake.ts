import type { HostClock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";

/** The thread is given back after so long, for its sockets, its timers and the node's leases. */
const TURN_MS = 20;
/** Batches that follow each other within this are taken to be in one turn. */
const GAP_MS = 1;
/** A batch that has waited so long shows overload. Past the second it is dropped, and its players enter again. */
const LATE_MS = 150;
const STALE_MS = 3000;
/** Views are narrowed at most this often, and widened after this long without a late batch. */
const NARROW_EVERY_MS = 300;
const WIDEN_AFTER_MS = 2000;
const NARROWING = 0.75;
const WIDENING = 1.1;
const LEAST_SHARE = 0.1;

export interface Taker<Batch> {
  /** False while frames of an earlier batch of the same zone are still being made. */
  isReadyFor(batch: Batch): boolean;
  take(batch: Batch): void;
}

/** Feeds zones' batches to a gateway as fast as it can make their frames. One that falls behind narrows all views. */
export class Intake<Batch> {
  /** The share of its radius within which each client is shown entities. */
  viewShare = 1;
  private readonly waiting: { batch: Batch; cameAtMs: number }[] = [];
  private readonly taker: Taker<Batch>;
  private readonly clock: HostClock;
  private readonly log: Log;
  private cancelTurn: (() => void) | undefined;
  private turnBeganMs = 0;
  private lastTakenMs = -Infinity;
  private narrowedAtMs = -Infinity;
  private easySinceMs = 0;

  constructor(taker: Taker<Batch>, clock: HostClock, log: Log) {
    this.taker = taker;
    this.clock = clock;
    this.log = log;
  }

  add(batch: Batch): void {
    const nowMs = this.clock.nowMs();
    if (nowMs - this.lastTakenMs > GAP_MS) this.turnBeganMs = nowMs;
    if (this.waiting.push({ batch, cameAtMs: nowMs }) === 1) this.work();
  }

  close(): void {
    this.cancelTurn?.();
  }

  private work(): void {
    const { waiting, clock, taker } = this;
    try {
      while (waiting.length > 0 && clock.nowMs() - this.turnBeganMs < TURN_MS && taker.isReadyFor(waiting[0].batch)) {
        const [{ batch, cameAtMs }] = waiting.splice(0, 1);
        const waitedMs = clock.nowMs() - cameAtMs;
        this.adjustViews(waitedMs > LATE_MS);
        if (waitedMs <= STALE_MS) taker.take(batch);
        this.lastTakenMs = clock.nowMs();
      }
    } catch (error) {
      this.log.failure("making frames", error);
    }
    if (waiting.length === 0) return;
    this.cancelTurn = clock.after(0, () => {
      this.turnBeganMs = clock.nowMs();
      this.work();
    });
  }

  private adjustViews(isLate: boolean): void {
    const nowMs = this.clock.nowMs();
    if (isLate) {
      this.easySinceMs = nowMs;
      if (nowMs - this.narrowedAtMs < NARROW_EVERY_MS) return;
      this.narrowedAtMs = nowMs;
      this.viewShare = Math.max(LEAST_SHARE, this.viewShare * NARROWING);
      this.log.warn("A gateway is overloaded, and shows its players only what is nearer to them.");
    } else if (this.viewShare < 1 && nowMs - this.easySinceMs >= WIDEN_AFTER_MS) {
      this.easySinceMs = nowMs;
      this.viewShare = Math.min(1, this.viewShare * WIDENING);
      if (this.viewShare === 1) this.log.info("A gateway is no longer overloaded.");
    }
  }
}
