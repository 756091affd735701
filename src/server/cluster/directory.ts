import type { Lease, Unit } from "../store/store.ts";
import { type Death, type Roll, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";

/** Hosts call their rolls every second. It is less than a lease, so a dead host is forgotten before its zones are free. */
const STALE_MS = 3000;

export type HeardHost = Omit<Roll, "running">;

interface Heard {
  atMs: number;
  about: HeardHost;
  epochs: Map<Unit, number>;
}

/** By unit, an epoch before which all its runs are over. */
export type RunNews = ReadonlyMap<Unit, number>;

/** What the hosts say that they are running. It is only a hint: the leases are the truth. */
export class Directory {
  private readonly rolls = new Map<string, Heard>();
  /** Runs that were lately heard to begin, so that their first roll is no news. */
  private readonly announced = new Map<Unit, { epoch: number; atMs: number }>();
  private readonly platform: Platform;
  private readonly stops: (() => void)[];

  /** `onNews` hears at once of runs that have begun, and of those that ended with their host. */
  constructor(platform: Platform, onNews = (_news: RunNews): void => {}) {
    const { bus, clock } = platform;
    this.platform = platform;
    this.stops = [
      bus.subscribe(subjects.rolls, (message) => {
        const { running, ...about } = message as Roll;
        const before = this.rolls.get(about.host)?.epochs;
        const epochs = new Map(running.map(({ unit, epoch }) => [unit, epoch]));
        this.rolls.set(about.host, { atMs: clock.nowMs(), about, epochs });
        const begun = [...epochs].filter(
          ([unit, epoch]) => before?.get(unit) !== epoch && this.announced.get(unit)?.epoch !== epoch,
        );
        for (const [unit, { atMs }] of this.announced) if (clock.nowMs() - atMs > STALE_MS) this.announced.delete(unit);
        if (begun.length > 0) onNews(new Map(begun));
      }),
      bus.subscribe(subjects.starts, (message) => {
        const { unit, epoch } = message as Lease;
        this.announced.set(unit, { epoch, atMs: clock.nowMs() });
        onNews(new Map([[unit, epoch]]));
      }),
      bus.subscribe(subjects.deaths, (message) => {
        const { host, running } = message as Death;
        this.rolls.delete(host);
        onNews(new Map(running.map(({ unit, epoch }) => [unit, epoch + 1])));
      }),
    ];
  }

  /** Those that have been heard lately. */
  get hosts(): HeardHost[] {
    return Array.from(this.freshRolls().values(), ({ about }) => ({ ...about }));
  }

  /** The epoch in which a unit runs, or 0 if it does not. */
  epochOf(unit: Unit): number {
    let epoch = 0;
    for (const { epochs } of this.freshRolls().values()) epoch = Math.max(epoch, epochs.get(unit) ?? 0);
    return epoch;
  }

  close(): void {
    for (const stop of this.stops) stop();
  }

  private freshRolls(): ReadonlyMap<string, Heard> {
    const nowMs = this.platform.clock.nowMs();
    for (const [host, { atMs }] of this.rolls) if (nowMs - atMs > STALE_MS) this.rolls.delete(host);
    return this.rolls;
  }
}
