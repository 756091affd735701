import { type Roll, subjects } from "./messages.ts";
import type { Unit } from "./store/store.ts";
import type { Surroundings } from "./surroundings.ts";

/** Hosts call their rolls every second. */
const STALE_MS = 3000;

/** What the hosts say that they are running. It is only a hint: the leases are the truth. */
export class Directory {
  readonly close: () => void;
  private readonly rolls = new Map<string, { heardAtMs: number; epochs: Map<Unit, number> }>();
  private readonly surroundings: Surroundings;

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
    this.close = surroundings.bus.subscribe(subjects.rolls, (message) => {
      const { host, running } = message as Roll;
      const epochs = new Map(running.map(({ unit, epoch }) => [unit, epoch]));
      this.rolls.set(host, { heardAtMs: surroundings.clock.nowMs(), epochs });
    });
  }

  /** The epoch in which a unit runs, or 0 if it does not. */
  epochOf(unit: Unit): number {
    const nowMs = this.surroundings.clock.nowMs();
    let epoch = 0;
    for (const [host, { heardAtMs, epochs }] of this.rolls) {
      if (nowMs - heardAtMs > STALE_MS) this.rolls.delete(host);
      else epoch = Math.max(epoch, epochs.get(unit) ?? 0);
    }
    return epoch;
  }
}
