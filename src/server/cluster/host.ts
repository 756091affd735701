import { bootUnits, findMap, findService, isZone, zoneNameOf } from "../game/units.ts";
import { pause, repeat, within } from "../platform/clock.ts";
import { errorOf, failureOf } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import { weightOf } from "./balance.ts";
import { Handovers } from "./handovers.ts";
import { HostMembership } from "./host-membership.ts";
import { LeaseTerm } from "./lease-term.ts";
import { type HostMessage, subjects, type UnitMessage } from "./messages.ts";
import type { Platform } from "./platform.ts";
import { BEAT_MS, type Launcher, LEASE_MS, type RunEvent } from "./run.ts";
import { Standbys } from "./standbys.ts";
import { Supervisor } from "./supervisor.ts";

/** How long a host that is stopping waits for others to load its zones' maps. After that, the zones go as they are. */
const HANDOVER_LIMIT_MS = 4000;
const EVACUATE_MS = 100;
/** How long a host that is stopping waits for its zones to be stored. */
const SAVE_LIMIT_MS = 10_000;
const EXPIRY_ROUND_MS = 3_600_000;

export interface HostOptions {
  name: string;
  launch: Launcher;
  /** The threads that it runs zones on. */
  threads: number;
  /** With no other host to take them over, zones go on while the store is away. */
  alone: boolean;
  /** Its game's id, and whether that differs from the store's. Such a host keeps its units, and takes no more. */
  game: { id: string; mismatch: unknown };
  onEvent?(unit: Unit, event: RunEvent): void;
}

/** Runs the units that are leased to this node, and sees that none which should run is left without a host. */
export class Host {
  readonly units = new Map<Unit, Supervisor>();
  /** Why the last heartbeat failed. */
  fault: string | undefined;
  /** Whether an operator has told it to hand its units over, and to take none. */
  drained = false;
  private readonly platform: Platform;
  private readonly options: HostOptions;
  private readonly stops: (() => void)[];
  private readonly membership: HostMembership;
  private readonly handovers: Handovers;
  private readonly standbys: Standbys;
  private readonly term: LeaseTerm;
  private stopEvacuating = (): void => {};
  private beating: Promise<void> | undefined;
  private beatAgain = false;
  private adopting = false;
  /** Where and when the search for expired instances goes on. */
  private expiry = { after: "", fromMs: 0 };
  private draining = false;
  private abandoned = false;
  private started = false;
  private booted = false;
  private onChange = (): void => {};

  constructor(platform: Platform, options: HostOptions) {
    const { bus } = platform;
    this.platform = platform;
    this.options = options;
    this.membership = new HostMembership(options.name, platform);
    this.term = new LeaseTerm(platform.clock, () => this.lapse());
    const { name, threads, launch } = options;
    const load = (): number => this.load;
    this.handovers = new Handovers(platform, { name, units: this.units, directory: this.membership.directory, load });
    const isOpen = (): boolean => this.started && !this.takesNoMore && !this.fault && this.membership.open;
    this.standbys = new Standbys(platform, { name, threads, launch, isOpen, load });
    this.stops = [
      () => this.handovers.close(),
      () => this.standbys.close(),
      () => this.stopEvacuating(),
      () => this.membership.close(),
      () => this.term.close(),
      bus.subscribe(subjects.host(name), (message) => this.hear(message as HostMessage)),
      bus.subscribe(subjects.deaths, () => void this.adoptIfFit()),
    ];
  }

  /** Resolves once the boot maps that fell to this host run. Rejects if the map for new accounts cannot start. */
  async start(): Promise<void> {
    const { world, clock } = this.platform;
    if (this.draining) return;
    this.stops.push(repeat(clock, BEAT_MS, () => this.keepUp()));
    this.started = true;
    await this.renew();
    this.callRoll();
    await this.adopt();
    await this.beat();
    const booting = bootUnits(world).flatMap((unit) => this.units.get(unit) ?? []);
    while (booting.some(({ state }) => state === "starting")) {
      const changed = new Promise<void>((resolve) => {
        this.onChange = resolve;
      });
      await within(clock, BEAT_MS, changed);
    }
    const failure = this.units.get(world.newAccount.map)?.lastFailure;
    if (failure) throw errorOf(failure);
    this.booted = true;
  }

  /** Saves every unit and gives up its lease. Resolves with the units that could not be saved in time. */
  async drain(): Promise<Unit[]> {
    const { clock, store, log } = this.platform;
    this.draining = true;
    // A start that was refused leaves no trace in the store.
    if (!this.started) {
      this.abandon();
      return [];
    }
    this.callRoll();
    await within(clock, BEAT_MS, this.beat());
    const supervisors = [...this.units.values()];
    await this.handOverAll();
    for (const supervisor of supervisors) if (!supervisor.stopping) supervisor.stop(true);
    await within(clock, SAVE_LIMIT_MS, Promise.all(supervisors.map(({ ended }) => ended)));
    const unsaved = supervisors.filter((each) => each.state !== "ended" || each.stoppedUnsaved).map(({ unit }) => unit);
    this.abandon();
    const retire = async (): Promise<void> => {
      await this.beating;
      await store.retireHost(this.options.name);
    };
    await within(clock, LEASE_MS, retire()).catch((error: unknown) => log.failure("the store", error));
    return unsaved;
  }

  /** Stops at once, and saves nothing. */
  abandon(): void {
    this.draining = this.abandoned = true;
    for (const stop of this.stops) stop();
    for (const supervisor of this.units.values()) supervisor.stop(false);
  }

  private get takesNoMore(): boolean {
    return this.draining || this.drained || this.options.game.mismatch !== undefined;
  }

  private get load(): number {
    const { threads } = this.options;
    return [...this.units.values()].reduce((sum, { busy }) => sum + weightOf(busy, threads), this.standbys.load);
  }

  private hear(message: HostMessage): void {
    if (message === null) void this.beat();
    else if (message.type === "offer") this.standbys.hear(message);
    else if (message.type === "reply") this.handovers.hear(message);
    else if (message.type === "handed") this.takeUp(message.unit);
    else if (message.drained !== this.drained) this.setDrained(message.drained);
  }

  private setDrained(drained: boolean): void {
    const { clock, log } = this.platform;
    this.drained = drained;
    log.info(drained ? "This host is being drained." : "This host takes zones again.");
    this.stopEvacuating();
    if (drained) this.stopEvacuating = repeat(clock, EVACUATE_MS, () => this.fault || this.handovers.evacuate());
    this.callRoll();
    void this.beat();
  }

  /** Ends as soon as no host is left to take anything. */
  private async handOverAll(): Promise<void> {
    const { clock } = this.platform;
    for (const untilMs = clock.nowMs() + HANDOVER_LIMIT_MS; clock.nowMs() < untilMs && !this.abandoned; ) {
      this.handovers.evacuate();
      if (this.handovers.count === 0) return;
      await pause(clock, EVACUATE_MS);
    }
  }

  private keepUp(): void {
    const { log } = this.platform;
    this.term.noteBeat();
    if (!this.draining && !this.fault) {
      if (!this.options.alone) this.review().catch((error: unknown) => log.failure("the store", error));
      void this.adoptIfFit();
      if (this.membership.open && !this.takesNoMore) this.handovers.balance();
    }
    // Whether the store answers or not, so that only a host which has died or stalled is silent.
    this.callRoll();
    void this.beat();
  }

  private async adoptIfFit(): Promise<void> {
    if (!this.started || this.draining || this.fault || !this.membership.open) return;
    await this.adopt().catch((error: unknown) => this.platform.log.failure("the store", error));
  }

  private async review(): Promise<void> {
    await this.membership.review();
    if (!this.membership.shouldHandOver || this.units.size === 0) return;
    this.platform.log.warn("This host is cut off from the bus, and hands its zones to the others.");
    for (const supervisor of this.units.values()) supervisor.stop(true);
  }

  /** From this moment the zones may be another host's. */
  private lapse(): void {
    this.membership.noteLapse();
    if (this.units.size === 0) return;
    this.platform.log.warn("This host could not renew its leases, and stops its zones until it can.");
    for (const supervisor of this.units.values()) supervisor.stop(false);
  }

  /** Beats never overlap, or an older list of leases could undo a newer. */
  private beat(): Promise<void> {
    this.beatAgain = true;
    this.beating ??= this.beatUntilCurrent();
    return this.beating;
  }

  private async beatUntilCurrent(): Promise<void> {
    while (this.beatAgain) {
      this.beatAgain = false;
      await this.renew().catch((error: unknown) => {
        this.fault = failureOf(error).message;
        this.membership.noteFault();
        this.platform.log.failure("the store", error);
      });
    }
    this.beating = undefined;
  }

  private async renew(): Promise<void> {
    const { clock, store, bus } = this.platform;
    const { name: host, threads, alone, game } = this.options;
    const askedAtMs = clock.nowMs();
    const busy = [...this.units.values()].reduce((sum, { busy }) => sum + busy, 0);
    const draining = this.takesNoMore || !this.membership.open;
    // The answer says nothing of a unit that is handed over meanwhile.
    const known = [...this.units];
    const leases = await store.heartbeat({ host, load: busy / threads, ttlMs: LEASE_MS, draining, game: game.id });
    if (this.abandoned) return;
    if (!alone) this.term.renew(askedAtMs);
    this.fault = undefined;
    const held = new Map(leases.map((lease) => [lease.unit, lease]));
    for (const [unit, supervisor] of known) {
      const epoch = held.get(unit)?.epoch ?? Infinity;
      if (supervisor.state === "running" && epoch > (supervisor.lease?.epoch ?? 0)) supervisor.stop(false);
    }
    if (this.draining) return;
    for (const { unit, hasInbox } of leases) {
      if (hasInbox) bus.publish(subjects.unit(unit), { type: "check-inbox" } satisfies UnitMessage);
      this.takeUp(unit);
    }
  }

  /** Its supervisor ends at once if the lease is not this host's after all. */
  private takeUp(unit: Unit): void {
    const { name: host, launch } = this.options;
    if (this.draining || this.units.has(unit)) return;
    const onEvent = (_unit: Unit, event: RunEvent): void => {
      this.options.onEvent?.(unit, event);
      if (event.type === "ready" || event.type === "end") this.callRoll();
      this.onChange();
    };
    const isFatal = (): boolean => !this.booted && unit === this.platform.world.newAccount.map;
    const busyBefore = this.standbys.arrive(unit);
    const supervisor = new Supervisor(unit, this.platform, { host, launch, onEvent, isFatal, busyBefore });
    this.units.set(unit, supervisor);
    void supervisor.ended.then(() => this.units.delete(unit));
  }

  private async adopt(): Promise<void> {
    if (this.adopting || this.options.game.mismatch) return;
    const { store, bus, world } = this.platform;
    const { membership } = this;
    this.adopting = true;
    try {
      const neglected = membership.keepsWatch ? await store.neglectedUnits() : [];
      // What is stored for a map or service that the game has dropped stays as it is, in case that comes back.
      const wanted = neglected.filter((unit) =>
        isZone(unit) ? findMap(world, zoneNameOf(unit).map) : findService(world, unit),
      );
      const unheardOf = bootUnits(world).filter((unit) => membership.directory.epochOf(unit) === 0);
      for (const unit of new Set([...unheardOf, ...wanted])) {
        const host = this.units.has(unit) ? undefined : await store.place(unit);
        if (host !== undefined) bus.publish(subjects.host(host), null);
      }
      if (!membership.keepsWatch) return;
      await store.forgetExpired();
      await store.sweep(Object.keys(world.maps).filter((map) => world.maps[map].instanced));
      await this.wipeExpired();
    } finally {
      this.adopting = false;
    }
  }

  /** An instance resets itself only while it runs. This goes through the others, a few at each beat. */
  private async wipeExpired(): Promise<void> {
    const { store, clock, world } = this.platform;
    const nowMs = clock.nowMs();
    if (nowMs < this.expiry.fromMs) return;
    const limits = Object.entries(world.maps).flatMap(([map, { instanced, generated }]): [string, number][] =>
      instanced?.resetAfterMs === undefined ? [] : [[`${map}${generated ? ":" : ""}#`, nowMs - instanced.resetAfterMs]],
    );
    const after = limits.length > 0 ? await store.wipeExpired(limits, this.expiry.after) : undefined;
    this.expiry = after === undefined ? { after: "", fromMs: nowMs + EXPIRY_ROUND_MS } : { after, fromMs: 0 };
  }

  private callRoll(): void {
    const running = [...this.units.values()].flatMap(({ state, lease }) => (state === "running" && lease ? lease : []));
    const players = [...this.units.values()].reduce((most, { report }) => Math.max(most, report?.players ?? 0), 0);
    this.membership.callRoll(
      { running, load: this.load, threads: this.options.threads, players },
      this.takesNoMore || this.fault !== undefined,
    );
  }
}
