import type { DrainOptions } from "../../zone/persistence/change-log.ts";
import { type Question, subjects, type UnitMessage } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { Answerer } from "../cluster/requests.ts";
import type { Run, RunEnd, RunEvent } from "../cluster/run.ts";
import type { Drained } from "../hosted/pending-writes.ts";
import { pause } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import { fence } from "../store/fence.ts";
import type { Lease } from "../store/store.ts";
import { CommitWriter } from "./commit-writer.ts";

const STORE_RETRY_MS = 1000;

/** What zones and services have in common: a lease, a subject on the bus, and one end. */
export abstract class UnitRunner implements Run {
  protected readonly lease: Lease;
  protected readonly platform: Platform;
  protected readonly writer: CommitWriter;
  protected readonly answerer: Answerer;
  /** What to undo at the end. */
  protected readonly stops: (() => void)[] = [];
  protected state: "starting" | "running" | "stopping" | "ended" = "starting";
  private readonly onEvent: (event: RunEvent) => void;
  private readonly started: Promise<void>;

  constructor(lease: Lease, platform: Platform, onEvent: (event: RunEvent) => void) {
    this.lease = lease;
    const onLost = (): void => this.end({ how: "interrupted" });
    this.platform = { ...platform, store: fence(platform.store, lease, onLost), log: platform.log.about(lease.unit) };
    this.onEvent = onEvent;
    this.writer = new CommitWriter(lease, this.platform, {
      drain: (options) => this.drain(options),
      onLost,
      onRefused: (error) => this.fail(error),
    });
    this.answerer = new Answerer(this.platform, async (question) => {
      if (this.state === "starting") this.expect?.(question);
      await this.started;
      return this.state === "running" ? this.answer(question) : this.leaveToSuccessor();
    });
    this.stops.push(platform.bus.subscribe(subjects.unit(lease.unit), (message) => this.hear(message as UnitMessage)));
    this.started = Promise.resolve()
      .then(() => this.start())
      .catch((error: unknown) => this.fail(error));
  }

  stop(save: boolean): void {
    if (!save || this.state === "starting") this.end({ how: "stopped" });
    else this.finish({ how: "stopped" });
  }

  /** It calls `ready`, unless the run has ended in the meantime. */
  protected abstract start(): Promise<void>;
  protected abstract answer(question: Question): Promise<unknown>;
  /** For a question that must wait for the start. */
  protected expect?(question: Question): void;
  /** What the next commit is to store. */
  protected abstract drain(options: DrainOptions): Drained;
  /** Stops the work, and stores what is not yet stored. */
  protected abstract save(): Promise<void>;

  protected get ended(): boolean {
    return this.state === "ended";
  }

  protected hear(message: UnitMessage): void {
    if (message.type === "request") this.answerer.receive(message);
  }

  protected emit(event: RunEvent): void {
    if (!this.ended) this.onEvent(event);
  }

  protected ready(): void {
    this.state = "running";
    this.emit({ type: "ready" });
  }

  /** The asker asks again, and the unit's next run answers. */
  protected leaveToSuccessor(): Promise<never> {
    return new Promise(() => {});
  }

  /** A store that is away is no fault of the unit's. */
  protected async patiently<Result>(read: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await read();
      } catch (error) {
        this.platform.log.failure("the store", error);
        await pause(this.platform.clock, STORE_RETRY_MS);
        if (this.ended) return this.leaveToSuccessor();
      }
    }
  }

  protected finish(end: RunEnd): void {
    if (this.state !== "running") return;
    this.state = "stopping";
    this.save().then(
      () => this.end(end),
      (error: unknown) => this.fail(error),
    );
  }

  protected fail(error: unknown): void {
    this.end({ how: "failed", failure: failureOf(error) });
  }

  protected end(end: RunEnd): void {
    if (this.ended) return;
    this.state = "ended";
    this.writer.close();
    for (const stop of this.stops) stop();
    this.onEvent({ type: "end", ...end });
  }
}
