import { DeathWatch } from "./death-watch.ts";
import { Directory } from "./directory.ts";
import { type Roll, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";

// These count rounds, of which there is one a second.
/** A host that has not heard its own roll for so long is cut off from the bus. */
const UNHEARD_ROUNDS = 2;
/** Longer than hosts differ in noticing that the bus has gone or come back, so that its restart moves no zone. */
const OUTDONE_ROUNDS = 3;
/** After the store was away, the first host to reach it would otherwise take the zones of all the others. */
const SETTLING_ROUNDS = 3;
const CENSUS_ROUNDS = 10;

/** A host's place among the others: whether it can be reached, whether it takes new zones, and what falls to it. */
export class HostMembership {
  readonly directory: Directory;
  private readonly host: string;
  private readonly platform: Platform;
  private readonly unsubscribe: () => void;
  private readonly deathWatch: DeathWatch;
  private roll: "none" | "called" | "heard" = "none";
  private unheard = 0;
  private outdone = 0;
  private settling = 0;
  private shaken = 0;
  private rounds = 0;
  /** The living hosts that were not heard at the last census. */
  private strangers: string[] = [];

  constructor(host: string, platform: Platform) {
    this.host = host;
    this.platform = platform;
    this.directory = new Directory(platform);
    this.deathWatch = new DeathWatch(host, platform, () => this.open && this.shaken === 0);
    this.unsubscribe = platform.bus.subscribe(subjects.rolls, (roll) => {
      if ((roll as Roll).host === host) this.roll = "heard";
    });
  }

  /** Whether new zones may be placed here. */
  get open(): boolean {
    return !this.cutOff && this.settling === 0;
  }

  /** Whether it runs zones that nobody can reach, while another host could run them. */
  get shouldHandOver(): boolean {
    return this.outdone >= OUTDONE_ROUNDS;
  }

  /** The search for zones that need a host reads every traveller's row, so only the first open host by name makes it. */
  get keepsWatch(): boolean {
    return !this.directory.hosts.some(({ host, open }) => open && host < this.host);
  }

  private get cutOff(): boolean {
    return this.unheard >= UNHEARD_ROUNDS;
  }

  callRoll(state: Omit<Roll, "host" | "open">, draining: boolean): void {
    const roll: Roll = { host: this.host, open: this.open && !draining, ...state };
    if (this.roll === "none") this.roll = "called";
    this.platform.bus.publish(subjects.rolls, roll);
  }

  /** A heartbeat has failed. */
  noteFault(): void {
    this.shaken = SETTLING_ROUNDS;
  }

  noteLapse(): void {
    this.settling = SETTLING_ROUNDS;
  }

  /** For once a second, while the store answers. */
  async review(): Promise<void> {
    if (this.roll !== "none") this.unheard = this.roll === "heard" ? 0 : this.unheard + 1;
    this.roll = "none";
    this.settling = Math.max(0, this.settling - 1);
    this.shaken = Math.max(0, this.shaken - 1);
    if (!this.cutOff) this.outdone = 0;
    if (!this.cutOff && ++this.rounds % CENSUS_ROUNDS > 0) return;
    const others = (await this.platform.store.livingHosts()).filter(({ host }) => host !== this.host);
    if (this.cutOff) this.outdone = others.some(({ draining }) => !draining) ? this.outdone + 1 : 0;
    else this.lookForStrangers(others.flatMap(({ host, draining }) => (draining ? [] : host)));
  }

  close(): void {
    this.unsubscribe();
    this.deathWatch.close();
    this.directory.close();
  }

  private lookForStrangers(living: string[]): void {
    const heard = new Set(this.directory.hosts.map(({ host }) => host));
    const strangers = living.filter((host) => !heard.has(host));
    if (strangers.some((host) => this.strangers.includes(host))) {
      this.platform.log.warn(
        "Another host uses this database but not this bus, so its zones cannot be reached. Give every node the same --nats.",
      );
    }
    this.strangers = strangers;
  }
}
