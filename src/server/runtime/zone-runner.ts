import { encodeData } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import type { DrainOptions } from "../../zone/persistence/change-log.ts";
import { Router, type ThreadMaps } from "../atlas/router.ts";
import { Surveyor } from "../atlas/surveyor.ts";
import { type FrameBatch, type Question, type StoredTick, subjects, type UnitMessage } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { isRefusal } from "../cluster/requests.ts";
import type { RunEvent } from "../cluster/run.ts";
import type { ResetResult } from "../game/player.ts";
import { bootUnits, requireMap, zoneNameOf } from "../game/units.ts";
import type { Drained, Writes } from "../hosted/pending-writes.ts";
import { fixedEntrance } from "../hosted/places.ts";
import type { StoredHeader } from "../hosted/stored-header.ts";
import type { ZoneCommand } from "../hosted/zone-commands.ts";
import { repeat } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import { type Lease, stateKeys } from "../store/store.ts";
import { BeliefReader } from "./belief-reader.ts";
import { EarlyEntries } from "./early-entries.ts";
import { HostCommandRunner } from "./host-command-runner.ts";
import { HostedZone } from "./hosted-zone.ts";
import { LoadShedder } from "./load-shedder.ts";
import { Observers } from "./observers.ts";
import { startTickLoop } from "./tick-loop.ts";
import { UnitRunner } from "./unit-runner.ts";
import { ZoneRequests } from "./zone-requests.ts";
import { ID_BLOCK, readStart } from "./zone-start.ts";

const DEFAULT_UNLOAD_MS = 600_000;
/** For a zone that was started only to be surveyed. */
const SURVEYED_UNLOAD_MS = 5000;
const CHORES_MS = 1000;
/** A welcome holds all that is in view. If a thousand players came back in one tick, the zone would seem to hang. */
const ENTRIES_PER_TICK = 256;
/** How long a zone that is to stop goes on ticking for the saves, calls and transfers that its game waits for. */
const WIND_DOWN_MS = 400;

interface Queued {
  command: ZoneCommand;
  resolve?(answer: unknown): void;
  reject?(refusal: unknown): void;
}

/** Runs a hosted zone in real or simulated time: feeds it commands, ticks it, stores it and sends its frames. */
export class ZoneRunner extends UnitRunner {
  private readonly maps: ThreadMaps;
  private readonly endedAWorker: boolean;
  private readonly hostCommands: HostCommandRunner;
  private readonly early: EarlyEntries;
  /** The last commit of an instance that is being reset. */
  private wipe: Writes | undefined;
  // These seven exist once it has started.
  private hosted!: HostedZone;
  private requests!: ZoneRequests;
  private beliefs!: BeliefReader;
  private surveyor!: Surveyor;
  private router!: Router;
  private shedder!: LoadShedder;
  private observers: Observers | undefined;
  private queue: Queued[] = [];
  private tally = { ticksMs: [] as number[], commands: 0, droppedTicks: 0 };
  private stopTicking = (): void => {};
  private neededAtMs = 0;
  /** Undefined until it has been asked for anything. */
  private onlySurveyed: boolean | undefined;
  private resetAtMs = Infinity;
  private fetchingIds = false;
  private windingDown = false;
  /** The last tick whose orders are known to be stored. */
  private storedTick = -1;
  /** Spent since the last tick on gathering changes for the store, which counts as part of the next. */
  private writingMs = 0;

  constructor(
    lease: Lease,
    platform: Platform,
    maps: ThreadMaps,
    onEvent: (event: RunEvent) => void,
    endedAWorker: boolean,
  ) {
    super(lease, platform, onEvent);
    this.maps = maps;
    this.endedAWorker = endedAWorker;
    this.hostCommands = new HostCommandRunner(lease, this.platform, this.writer);
    this.stops.push(
      () => this.hostCommands.close(),
      () => this.stopTicking(),
      () => this.observers?.onEnd(),
    );
    this.early = new EarlyEntries(lease.unit, platform.store);
    platform.bus.publish(subjects.starts, lease);
  }

  /** The next run could not settle the game's promises. Players' commands wait meanwhile, and their gateways keep them. */
  override stop(save: boolean): void {
    this.windingDown = save && this.state === "running" && this.hosted.hostCommands.pending > 0;
    if (this.windingDown) this.stops.push(this.platform.clock.after(WIND_DOWN_MS, () => super.stop(true)));
    else super.stop(save);
  }

  protected async start(): Promise<void> {
    const { lease, platform } = this;
    const { world, clock, log } = platform;
    const { map } = zoneNameOf(lease.unit);
    const { instanced } = requireMap(world, map).definition;
    const start = await this.patiently(() => readStart(lease, platform));
    if (this.ended) return;
    const progress = (share: number): void => this.emit({ type: "loading", share });
    progress(0);
    const loan = this.maps.grounds.borrow(map, progress, start.notes);
    this.stops.push(loan.giveBack);
    const ground = await loan.ground;
    if (this.ended) return;
    const observers = new Observers(platform, lease.unit, ground);
    this.observers = observers;
    this.hosted = new HostedZone(world, ground, observers.onStart(start), log);
    observers.onOpen(this.hosted.zone);
    this.stops.push(() => this.hosted.zone.close());
    const apply = (command: ZoneCommand): Promise<unknown> =>
      new Promise((resolve, reject) => this.queue.push({ command, resolve, reject }));
    const findEntrance = async (): Promise<Point | undefined> => {
      const welcome = { type: "welcome", kind: world.newAccount.kind, to: {} } as const;
      // The game's own function may act on the zone, so it runs in a tick.
      const entrance = fixedEntrance(world, map, ground) ?? (await apply(welcome).catch(() => "failed"));
      return typeof entrance === "string" ? undefined : (entrance as Point);
    };
    const surveyor = new Surveyor(lease, platform, this.hosted.zone, findEntrance);
    this.surveyor = surveyor;
    this.router = new Router({ platform, maps: this.maps, surveyor, asker: this.hostCommands.asker });
    this.stops.push(() => surveyor.close());
    const reading = { unit: lease.unit, host: this.hosted.zone.host, store: platform.store, apply };
    this.beliefs = new BeliefReader({ ...reading, patiently: (read) => this.patiently(read) });
    const running = {
      beliefs: this.beliefs,
      early: this.early,
      surveyor,
      unit: lease.unit,
      hosted: this.hosted,
      observers,
      apply,
      stored: (saved?: boolean) => this.writer.stored(saved),
    };
    this.requests = new ZoneRequests({ ...running, reset: (command) => this.reset(command, "idle") }, platform);
    if (!start.stored.header) await this.writer.flush();
    this.resetAtMs = start.notes.createdAtMs + (instanced?.resetAfterMs ?? Infinity);
    if (start.stored.header && clock.nowMs() >= this.resetAtMs)
      await this.patiently(() => this.reset(undefined, "interrupted"));
    if (this.state !== "starting") return;
    // First, since a zone that is not ready may hold its worker for much longer.
    this.ready();
    if (this.endedAWorker) this.patiently(() => this.requests.collectWarily(this.commitAlone)).then(this.run);
    else this.run();
  }

  protected override expect(question: Question): void {
    if (question.type === "enter") this.early.read(question);
  }

  protected answer(question: Question): Promise<unknown> {
    const onlyLooks = question.type === "survey" || question.type === "may-stand";
    if (question.type !== "describe") {
      this.neededAtMs = this.platform.clock.nowMs();
      this.onlySurveyed = onlyLooks && this.onlySurveyed !== false;
    }
    return this.requests.answer(question);
  }

  protected override hear(message: UnitMessage): void {
    if (message.type === "request") super.hear(message);
    else if (this.state !== "running") return;
    else if (message.type === "gateway")
      this.queue.push({ command: this.windingDown ? { ...message, inputs: [] } : message });
    else void this.requests.collect();
  }

  protected async save(): Promise<void> {
    this.stopTicking();
    this.observers?.onEnd();
    this.applyCommands();
    // What an owner has just learned is stored only together with what they knew.
    this.beliefs.readWanted();
    await this.beliefs.all("queued")?.then(() => this.applyCommands());
    await this.writer.flush();
    this.storedTick = this.hosted.zone.tick;
    this.hosted.players.sendAway();
    this.sendFrames();
  }

  protected drain(options: DrainOptions): Drained {
    if (this.wipe) return { writes: this.wipe, news: [] };
    const { writes, news } = this.hosted.drain(options);
    const savedAtMs = this.platform.clock.nowMs();
    if (writes?.header) writes.header = encodeData({ zone: writes.header, savedAtMs } satisfies StoredHeader);
    return { writes, news };
  }

  /** For before the first tick. */
  private readonly commitAlone = async (command: ZoneCommand): Promise<void> => {
    if (this.state !== "running") return;
    try {
      this.hosted.apply(this.observers?.beforeTick([command])[0] ?? command);
      await this.writer.flush();
    } catch (error) {
      this.fail(error);
    }
  };

  private readonly run = (): void => {
    if (this.state !== "running") return;
    const { clock, log } = this.platform;
    const intervalMs = 1000 / this.hosted.zone.tickRate;
    const onOverload = (ticks: number): void => {
      this.tally.droppedTicks += ticks;
      log.warn("The zone fell behind, and dropped some ticks.");
    };
    this.shedder = new LoadShedder(intervalMs, log);
    this.neededAtMs = clock.nowMs();
    const tick = (lateMs: number): void => this.tick(lateMs);
    this.stopTicking = startTickLoop({ clock, intervalMs, atOnce: this.early.areWaiting, tick, onOverload });
    this.stops.push(repeat(clock, CHORES_MS, () => this.state === "running" && this.doChores()));
    void this.requests.collect();
    this.surveyor.start(this.maps.surveys);
  };

  /** What the game's callbacks throw never gets here, so whatever does has left the zone in an unknown state. */
  private tick(lateMs: number): void {
    const { clock } = this.platform;
    const startMs = clock.nowMs();
    try {
      this.applyCommands();
      this.hosted.zone.step();
      const sentFrames = this.sendFrames();
      this.confirmOrders();
      this.beliefs.readWanted();
      this.startHostCommands();
      // After the promises of this tick's commands have settled, so that their answers wait for this very commit.
      clock.after(0, () => this.write(sentFrames));
    } catch (error) {
      this.observers?.onEnd({ error });
      this.fail(error);
      return;
    }
    const tookMs = clock.nowMs() - startMs + this.writingMs;
    this.writingMs = 0;
    this.tally.ticksMs.push(tookMs);
    this.observers?.afterTick(tookMs);
    this.surveyor.afterTick();
    if (this.shedder.note(tookMs, lateMs)) this.queue.push({ command: { type: "shed", level: this.shedder.level } });
    this.hosted.meanTickMs = this.shedder.meanMs;
  }

  private write(afterFrames: boolean): void {
    const { clock } = this.platform;
    const startMs = clock.nowMs();
    try {
      if (this.state === "running") this.writer.write(afterFrames);
      this.writingMs += clock.nowMs() - startMs;
      if (this.windingDown && this.hosted.hostCommands.pending === 0) this.stop(true);
    } catch (error) {
      this.fail(error);
    }
  }

  private applyCommands(): void {
    this.tally.commands = Math.max(this.tally.commands, this.queue.length);
    const later = new Set(this.queue.filter(({ command }) => command.type === "enter").slice(ENTRIES_PER_TICK));
    const queue = this.queue.filter((queued) => !later.has(queued));
    this.queue = [...later];
    const observed = this.observers?.beforeTick(queue.map(({ command }) => command));
    for (const [i, { command, resolve, reject }] of queue.entries()) {
      try {
        const answer = this.hosted.apply(observed?.[i] ?? command);
        resolve?.(answer);
      } catch (error) {
        if (!reject) throw error;
        reject(error);
      }
    }
  }

  /** Returns whether there were any, and not only notices. */
  private sendFrames(): boolean {
    const batches = this.hosted.players.takeBatches();
    for (const [gateway, batch] of batches)
      this.platform.bus.publish(subjects.frames(gateway), {
        ...this.lease,
        stored: this.storedTick,
        ...(this.state === "stopping" && { isLast: true }),
        ...batch,
      } satisfies FrameBatch);
    return batches.some(([, { bulletins }]) => bulletins.length > 0);
  }

  /** Has this tick's orders stored at once, and then lets their gateways pass on the frames that tell of them. */
  private confirmOrders(): void {
    const { zone, players } = this.hosted;
    if (players.awaitingStore.size === 0) return;
    const [gateways, stored] = [[...players.awaitingStore], zone.tick];
    players.awaitingStore.clear();
    void this.writer.stored().then(() => {
      this.storedTick = stored;
      for (const gateway of gateways)
        this.platform.bus.publish(subjects.stored(gateway), { ...this.lease, stored } satisfies StoredTick);
    });
  }

  private startHostCommands(): void {
    for (const { ticket, command } of this.hosted.hostCommands.takeFresh()) {
      const run = (): Promise<unknown> =>
        command.type === "route" ? this.router.route(command) : this.hostCommands.run(command);
      const recalling = command.type === "save" ? this.beliefs.all("applied") : undefined;
      (recalling?.then(run) ?? run()).then(
        (value) => this.queue.push({ command: { type: "errand-done", ticket, value } }),
        (error: unknown) => {
          const failure = { ...failureOf(error), ...(isRefusal(error) ? {} : { code: "unavailable" as const }) };
          this.queue.push({ command: { type: "errand-done", ticket, failure } });
        },
      );
    }
  }

  private doChores(): void {
    const { clock, world, log } = this.platform;
    const { hosted, lease } = this;
    const nowMs = clock.nowMs();
    this.report();
    if (hosted.expectsCarrier) void this.requests.collect();
    if (hosted.zone.host.idsLeft < ID_BLOCK / 2 && !this.fetchingIds) void this.fetchIds();
    if (!hosted.empty || this.answerer.busy) this.neededAtMs = nowMs;
    const { unloadAfterMs = DEFAULT_UNLOAD_MS } = requireMap(world, zoneNameOf(lease.unit).map).definition;
    const idleMs = nowMs - this.neededAtMs;
    this.onlySurveyed = hosted.empty ? this.onlySurveyed : false;
    const keptMs = this.onlySurveyed ? Math.min(unloadAfterMs, SURVEYED_UNLOAD_MS) : unloadAfterMs;
    if (idleMs > Math.max(keptMs, CHORES_MS) && !this.surveyor.isWorking && !bootUnits(world).includes(lease.unit))
      this.finish({ how: "idle" });
    else if (nowMs >= this.resetAtMs && idleMs > CHORES_MS)
      this.reset(undefined, "idle").catch((error: unknown) => log.failure("a reset", error));
  }

  private report(): void {
    const { hosted, tally, writer } = this;
    this.tally = { ticksMs: [], commands: 0, droppedTicks: 0 };
    const busy = tally.ticksMs.reduce((sum, ms) => sum + ms, 0) / CHORES_MS;
    const state = { stats: hosted.zone.stats, players: hosted.players.byAccount.size, shedLevel: this.shedder.level };
    const store = { unstored: hosted.zone.host.unstored, storeLagMs: writer.lagMs, storeFault: writer.fault };
    this.emit({
      type: "report",
      report: { ...tally, busy, intervalMs: 1000 / hosted.zone.tickRate, ...state, ...store },
    });
  }

  private async fetchIds(): Promise<void> {
    this.fetchingIds = true;
    const block = await this.patiently(() => this.platform.store.takeIds(ID_BLOCK));
    this.queue.push({ command: { type: "ids", block } });
    this.fetchingIds = false;
  }

  /** Wipes the instance and ends this run. The next, which follows at once only if "interrupted", creates it anew. */
  private async reset(command: string | undefined, how: "idle" | "interrupted"): Promise<ResetResult> {
    const { map, instance = "" } = zoneNameOf(this.lease.unit);
    if ((await this.platform.store.lockoutsTo(map, instance)).length > 0) return "locked";
    if (this.state === "stopping" || this.ended) return this.leaveToSuccessor();
    if (this.hosted.occupied) return "occupied";
    this.state = "stopping";
    this.stopTicking();
    await this.writer.flush();
    const commands = command === undefined ? [] : [{ id: command, result: encodeData("reset") }];
    this.wipe = { wipe: true, commands, states: [{ key: stateKeys.zoneNotes(this.lease.unit) }] };
    await this.writer.flush();
    this.end({ how });
    return "reset";
  }
}
