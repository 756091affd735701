import type { Unit } from "../store/store.ts";
import { type Roll, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";

/** Hosts call their rolls every second. It is less than a lease, so a dead host is forgotten before its zones are free. */
const STALE_MS = 3000;

interface Heard {
  atMs: number;
  open: boolean;
  epochs: Map<Unit, number>;
}

/** What the hosts say that they are running. It is only a hint: the leases are the truth. */
export class Directory {
  readonly close: () => void;
  private readonly rolls = new Map<string, Heard>();
  private readonly platform: Platform;

  constructor(platform: Platform) {
    this.platform = platform;
    this.close = platform.bus.subscribe(subjects.rolls, (message) => {
      const { host, open, running } = message as Roll;
      const epochs = new Map(running.map(({ unit, epoch }) => [unit, epoch]));
      this.rolls.set(host, { atMs: platform.clock.nowMs(), open, epochs });
    });
  }

  /** Those that have been heard lately. */
  get hosts(): { host: string; open: boolean }[] {
    return Array.from(this.freshRolls(), ([host, { open }]) => ({ host, open }));
  }

  /** The epoch in which a unit runs, or 0 if it does not. */
  epochOf(unit: Unit): number {
    let epoch = 0;
    for (const { epochs } of this.freshRolls().values()) epoch = Math.max(epoch, epochs.get(unit) ?? 0);
    return epoch;
  }

  private freshRolls(): ReadonlyMap<string, Heard> {
    const nowMs = this.platform.clock.nowMs();
    for (const [host, { atMs }] of this.rolls) if (nowMs - atMs > STALE_MS) this.rolls.delete(host);
    return this.rolls;
  }
}
