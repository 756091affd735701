// A lease must outlast a busy host's stalls, so waiting one out is slow. A host that was killed need not be waited for:
// its system has closed its connection to the database. Silence on the bus only says when to ask about that.
import type { Lease } from "../store/store.ts";
import { type Death, type Roll, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";
import { BEAT_MS, LEASE_MS } from "./run.ts";

/** A roll that is this much overdue is looked into, and again as often until the lease has run out anyway. */
const OVERDUE_MS = 200;

interface Watched {
  open: boolean;
  running: Lease[];
  isSilent: boolean;
  cancel(): void;
}

/** Frees the zones of a host that was killed, and tells those who use them. */
export class DeathWatch {
  private readonly host: string;
  private readonly platform: Platform;
  private readonly isSteady: () => boolean;
  private readonly others = new Map<string, Watched>();
  private readonly stops: (() => void)[];

  /** `isSteady` is false after trouble of this host's own, which may have cost every host its connection. */
  constructor(host: string, platform: Platform, isSteady: () => boolean) {
    this.host = host;
    this.platform = platform;
    this.isSteady = isSteady;
    this.stops = [
      platform.bus.subscribe(subjects.rolls, (roll) => this.hear(roll as Roll)),
      platform.bus.subscribe(subjects.deaths, (death) => this.forget((death as Death).host)),
    ];
  }

  close(): void {
    for (const stop of this.stops) stop();
    for (const host of this.others.keys()) this.forget(host);
  }

  private hear({ host, open, running }: Roll): void {
    if (host === this.host) return;
    this.others.get(host)?.cancel();
    const watched: Watched = { open, running, isSilent: false, cancel() {} };
    const wait = (delayMs: number, leftMs: number): void => {
      watched.cancel = this.platform.clock.after(delayMs, () => {
        if (leftMs <= 0) return this.forget(host);
        watched.isSilent = true;
        wait(OVERDUE_MS, leftMs - OVERDUE_MS);
        this.evict(host, watched).catch((error: unknown) => this.platform.log.failure("the store", error));
      });
    };
    this.others.set(host, watched);
    wait(BEAT_MS + OVERDUE_MS, LEASE_MS - BEAT_MS);
  }

  private forget(host: string): void {
    this.others.get(host)?.cancel();
    this.others.delete(host);
  }

  /** One host asks for all: the first by name of those that are heard. */
  private async evict(host: string, { open, running }: Watched): Promise<void> {
    const { store, bus, log } = this.platform;
    const fallsToAnother = [...this.others].some(([name, other]) => other.open && !other.isSilent && name < this.host);
    if (fallsToAnother || !this.isSteady() || (!open && running.length === 0)) return;
    if (!(await store.evictHost(host, LEASE_MS - BEAT_MS)) || !this.others.has(host)) return;
    this.forget(host);
    log.warn(`A host has died. Its ${running.length} zones and services go to the others.`);
    bus.publish(subjects.deaths, { host, running } satisfies Death);
  }
}
