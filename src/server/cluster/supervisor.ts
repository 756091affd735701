import { show } from "../../base/errors.ts";
import type { TickSample, UnitStatus } from "../game/operations.ts";
import { bootUnits } from "../game/units.ts";
import { errorOf, type Failure, type Log } from "../platform/log.ts";
import type { Lease, Unit } from "../store/store.ts";
import { type Answer, type Asked, type HostMessage, subjects, type UnitMessage } from "./messages.ts";
import type { Platform } from "./platform.ts";
import type { Launcher, Run, RunEnd, RunEvent, ZoneReport } from "./run.ts";

/** So many failures within the window take a unit out of service, until it has rested. */
const MAX_FAILURES = 3;
const FAILURE_WINDOW_MS = 300_000;
const REST_MS = 60_000;
const RESTART_MS = 200;
/** Of one second each. */
const SAMPLES_KEPT = 120;
/** The weight of the last second in how busy a unit counts as. */
const BUSY_WEIGHT = 0.2;
/** For loading a map that reports no progress. */
const START_LIMIT_MS = 120_000;

export type UnitState = UnitStatus["state"];

export interface Supervision {
  host: string;
  launch: Launcher;
  onEvent(unit: Unit, event: RunEvent): void;
  /** Whether a failure now stops the server from starting. Its caller is told, so it is not logged too. */
  isFatal(): boolean;
  /** For a unit that was moved here: how busy it was. */
  busyBefore?: number;
}

/** Keeps one unit running for as long as its host has the lease. */
export class Supervisor {
  readonly unit: Unit;
  state: UnitState = "starting";
  lease: Lease | undefined;
  report: ZoneReport | undefined;
  /** Oldest first, through restarts too. */
  readonly ticks: TickSample[] = [];
  lastFailure: Failure | undefined;
  /** Whether a run that was told to save failed or was cut off instead. */
  stoppedUnsaved = false;
  /** The share of the time that it spends in ticks, over the last several seconds. */
  busy: number;
  readyAtMs = 0;
  readonly movedAtMs: number;
  /** Whether it has ended a worker, and so has one to itself. */
  isolated = false;
  stopping = false;
  /** Resolves once it runs no more and the lease is given up. */
  readonly ended: Promise<void>;
  private readonly platform: Platform;
  private readonly supervision: Supervision;
  private readonly log: Log;
  private run: Run | undefined;
  private failuresAtMs: number[] = [];
  /** When it began to fail, or was last asked for while out of service. */
  private wantedAtMs = 0;
  private heir: string | undefined;
  private releases = true;
  private markEnded = (): void => {};
  private cancelWait = (): void => {};

  constructor(unit: Unit, platform: Platform, supervision: Supervision) {
    this.unit = unit;
    this.platform = platform;
    this.supervision = supervision;
    this.log = platform.log.about(unit);
    this.busy = supervision.busyBefore ?? 0;
    this.movedAtMs = supervision.busyBefore === undefined ? -Infinity : platform.clock.nowMs();
    this.ended = new Promise((resolve) => {
      this.markEnded = resolve;
    });
    void this.start();
  }

  /**
   * With `save` the lease is given up, to `heir` if one is named. Without, it is left as it is: it has lapsed or passed
   * on, and may yet be renewed.
   */
  stop(save: boolean, heir = this.heir): void {
    this.heir = heir;
    this.stopping = true;
    this.releases = save;
    if (this.run) this.run.stop(save);
    else void this.finish();
  }

  private async start(): Promise<void> {
    const { host, launch } = this.supervision;
    try {
      this.lease = await this.platform.store.acquire(this.unit, host);
    } catch (error) {
      this.log.failure("the store", error);
      if (!this.stopping) this.wait(5 * RESTART_MS, () => this.start());
      return;
    }
    if (!this.lease || this.stopping) return this.finish();
    const run = launch(this.lease, (event) => this.run === run && this.hear(event), this.isolated);
    this.run = run;
    this.limitStart();
  }

  private limitStart(): void {
    this.wait(START_LIMIT_MS, () => {
      const { run } = this;
      const message = `It did not start within ${START_LIMIT_MS / 1000} s.`;
      this.hear({ type: "end", how: "failed", failure: { code: "start-timed-out", message } });
      run?.stop(false);
    });
  }

  private hear(event: RunEvent): void {
    if (event.type === "loading") this.limitStart();
    else if (event.type === "report") this.noteReport(event.report);
    else if (event.type === "end") this.onEnd(event);
    else {
      this.cancelWait();
      if (this.state !== "starting") this.log.info("It runs again, from what was stored.");
      this.state = "running";
      this.readyAtMs = this.platform.clock.nowMs();
    }
    this.supervision.onEvent(this.unit, event);
  }

  private noteReport(report: ZoneReport): void {
    const { ticksMs, players } = report;
    const meanMs = ticksMs.reduce((sum, ms) => sum + ms, 0) / Math.max(1, ticksMs.length);
    const sample = { atMs: this.platform.clock.nowMs(), meanMs, maxMs: Math.max(0, ...ticksMs), players };
    if (this.ticks.push(sample) > SAMPLES_KEPT) this.ticks.shift();
    this.busy += (report.busy - this.busy) * BUSY_WEIGHT;
    this.report = report;
  }

  private onEnd(end: RunEnd): void {
    this.stoppedUnsaved =
      this.stopping && this.state === "running" && (end.how === "failed" || end.how === "interrupted");
    this.run = this.report = undefined;
    this.state = "restarting";
    if (end.how === "failed") this.countFailure(end.failure);
    if (this.stopping || (end.how !== "failed" && end.how !== "interrupted")) {
      void this.finish();
      return;
    }
    this.isolated ||= end.isolate === true;
    if (this.failuresAtMs.length >= MAX_FAILURES && end.how === "failed") this.rest();
    else this.wait(end.how === "failed" ? RESTART_MS : 0, () => this.start());
  }

  private countFailure(failure: Failure): void {
    const nowMs = this.platform.clock.nowMs();
    this.lastFailure = failure;
    this.failuresAtMs = [...this.failuresAtMs.filter((atMs) => nowMs - atMs < FAILURE_WINDOW_MS), nowMs];
    if (this.failuresAtMs.length === 1) this.wantedAtMs = nowMs;
    if (!this.supervision.isFatal()) this.log.failure(show(this.unit), errorOf(failure));
  }

  /** It keeps the lease, so that no other host takes the trouble over, and tells those who ask. */
  private rest(): void {
    const { bus, clock } = this.platform;
    const message = `${show(this.unit)} keeps failing, and is out of service. It is tried again every ${REST_MS / 1000} s.`;
    this.state = "out-of-service";
    this.log.write({ level: "error", message, unit: this.unit });
    const unsubscribe = bus.subscribe(subjects.unit(this.unit), (heard) => {
      const request = heard as UnitMessage;
      if (request.type !== "request") return;
      this.wantedAtMs = clock.nowMs();
      const refuse = ({ number }: Asked): Answer => ({ number, failure: { code: "out-of-service", message } });
      bus.publish(subjects.answers(request.asker), request.questions.map(refuse));
    });
    this.wait(REST_MS, () => (this.forsaken ? this.finish() : this.start()), unsubscribe);
  }

  /** Or each account's instance of a broken map would be tried for ever. One that has ended a worker must stay known. */
  private get forsaken(): boolean {
    const { clock, world } = this.platform;
    return (
      !this.isolated && clock.nowMs() - this.wantedAtMs >= FAILURE_WINDOW_MS && !bootUnits(world).includes(this.unit)
    );
  }

  private wait(delayMs: number, then: () => unknown, cleanUp = (): void => {}): void {
    this.cancelWait();
    const cancel = this.platform.clock.after(delayMs, () => {
      this.cancelWait();
      then();
    });
    this.cancelWait = () => {
      this.cancelWait = () => {};
      cancel();
      cleanUp();
    };
  }

  private async finish(): Promise<void> {
    const { lease, heir } = this;
    const { store, bus } = this.platform;
    this.cancelWait();
    this.lease = undefined;
    this.state = "ended";
    // A lease that could not be released is still renewed, and so the unit is started again.
    if (lease && this.releases) {
      await store.release(lease, heir).catch((error) => this.log.failure("the store", error));
      if (heir !== undefined)
        bus.publish(subjects.host(heir), { type: "handed", unit: this.unit } satisfies HostMessage);
    }
    this.markEnded();
  }
}
