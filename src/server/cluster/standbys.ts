// The taking end of a move.
import { errorOf } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import { evensOut, weightOf } from "./balance.ts";
import { type Offer, type OfferReply, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";
import { type Launcher, LEASE_MS, type Run, STANDBY } from "./run.ts";

/** After the last offer or reply. The unit's own run has begun by then, or the move is off. It outlasts a stall. */
const KEPT_MS = LEASE_MS;

/** What standbys need of their host. */
export interface Taker {
  name: string;
  threads: number;
  launch: Launcher;
  isOpen(): boolean;
  load(): number;
}

interface Standby {
  giver: string;
  busy: number;
  state: OfferReply["state"];
  run: Run;
  cancelExpiry(): void;
  /** Whether the unit's lease has come. */
  arrived: boolean;
}

/** Gets a host ready for the units that are offered to it. */
export class Standbys {
  private readonly platform: Platform;
  private readonly taker: Taker;
  private readonly byUnit = new Map<Unit, Standby>();

  constructor(platform: Platform, taker: Taker) {
    this.platform = platform;
    this.taker = taker;
  }

  /** Of the units that are on their way. It counts at once, or several givers would all choose this host. */
  get load(): number {
    const coming = [...this.byUnit.values()].filter(({ arrived }) => !arrived);
    return coming.reduce((sum, { busy }) => sum + weightOf(busy, this.taker.threads), 0);
  }

  hear(offer: Offer): void {
    const { unit, giver, busy, load } = offer;
    const { taker } = this;
    let standby = this.byUnit.get(unit);
    const helps = standby || load === undefined || evensOut(load, taker.load(), weightOf(busy, taker.threads));
    if (!taker.isOpen() || !helps) {
      this.reply(giver, unit, "refused");
      return;
    }
    standby ??= this.begin(offer);
    standby.giver = giver;
    this.keep(unit, standby);
  }

  /** For a unit whose lease has come. If it was offered, gives how busy it was. */
  arrive(unit: Unit): number | undefined {
    const standby = this.byUnit.get(unit);
    if (standby) standby.arrived = true;
    return standby?.busy;
  }

  close(): void {
    for (const unit of this.byUnit.keys()) this.end(unit);
  }

  private begin({ unit, giver, busy }: Offer): Standby {
    const onEvent: Parameters<Launcher>[1] = (event) => {
      if (this.byUnit.get(unit) !== standby || (event.type !== "ready" && event.type !== "end")) return;
      if (event.type === "end" && event.how === "failed")
        this.platform.log.about(unit).failure("loading a map for a move", errorOf(event.failure));
      standby.state = event.type === "ready" ? "ready" : "failed";
      this.keep(unit, standby);
    };
    const run = this.taker.launch({ unit, epoch: STANDBY }, onEvent, false);
    const standby: Standby = { giver, busy, state: "loading", run, cancelExpiry() {}, arrived: false };
    this.byUnit.set(unit, standby);
    return standby;
  }

  /** Tells the giver how things stand, and gives it time to act on that. */
  private keep(unit: Unit, standby: Standby): void {
    standby.cancelExpiry();
    standby.cancelExpiry = this.platform.clock.after(KEPT_MS, () => this.end(unit));
    this.reply(standby.giver, unit, standby.state);
  }

  private end(unit: Unit): void {
    const standby = this.byUnit.get(unit);
    this.byUnit.delete(unit);
    standby?.cancelExpiry();
    standby?.run.stop(false);
  }

  private reply(giver: string, unit: Unit, state: OfferReply["state"]): void {
    const reply: OfferReply = { type: "reply", taker: this.taker.name, unit, state };
    this.platform.bus.publish(subjects.host(giver), reply);
  }
}
