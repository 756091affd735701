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
  /** Whether the store is being asked about it. */
  isInQuestion: boolean;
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
      platform.bus.subscribe(subjects.echoes(host), (other) => void this.lookInto(other as string)),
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
    const watched: Watched = { open, running, isSilent: false, isInQuestion: false, cancel() {} };
    const wait = (delayMs: number, leftMs: number): void => {
      watched.cancel = this.platform.clock.after(delayMs, () => {
        if (leftMs <= 0) return this.forget(host);
        watched.isSilent = true;
        wait(OVERDUE_MS, leftMs - OVERDUE_MS);
        // Without the bus, or after a stall here, all seem silent, and every host would ask the store about every other.
        if (this.fallsToThisHost()) this.platform.bus.publish(subjects.echoes(this.host), host);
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
  private fallsToThisHost(): boolean {
    return ![...this.others].some(([name, { open, isSilent }]) => open && !isSilent && name < this.host);
  }

  private async lookInto(host: string): Promise<void> {
    const watched = this.others.get(host);
    if (!watched?.isSilent || watched.isInQuestion || !this.isSteady()) return;
    watched.isInQuestion = true;
    await this.evict(host, watched).catch((error: unknown) => this.platform.log.failure("the store", error));
    watched.isInQuestion = false;
  }

  private async evict(host: string, { open, running }: Watched): Promise<void> {
    const { store, bus, log } = this.platform;
    if (!open && running.length === 0) return;
    if (!(await store.evictHost(host, LEASE_MS - BEAT_MS)) || !this.others.has(host)) return;
    this.forget(host);
    log.warn(`A host has died. Its ${running.length} zones and services go to the others.`);
    bus.publish(subjects.deaths, { host, running } satisfies Death);
  }
}
