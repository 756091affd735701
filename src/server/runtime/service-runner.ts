import { assert } from "../../base/assert.ts";
import { show, WayfareError } from "../../base/errors.ts";
import {
  copyData,
  createDataEncoder,
  decodeData,
  encodeData,
  requirePlainData,
  sameBytes,
} from "../../base/plain-data.ts";
import { type AccountEvent, type Question, subjects, type UnitMessage } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { RunEvent } from "../cluster/run.ts";
import type { ServiceDefinition, TrackerContext, TrackerDefinition } from "../game/service.ts";
import { findService } from "../game/units.ts";
import {
  type CallOutcome,
  handlerOf,
  openCall,
  packCall,
  type Receiver,
  serviceReceiver,
  trackerReceiver,
  zoneReceiver,
} from "../hosted/calls.ts";
import { type Drained, PendingWrites } from "../hosted/pending-writes.ts";
import { repeat } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import { CALLS_READ, type Lease, type SentCall, type StoredCall, stateKeys } from "../store/store.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import { UnitRunner } from "./unit-runner.ts";

/** States, and outcomes, that are kept in memory. Any other is read again. */
const MAX_CACHED = 20_000;

const STOPPED_IT: CallOutcome = {
  failure: { code: "handler-failed", message: "The handler hung or ran out of memory, and the call had no effect." },
};
const FORGOTTEN = encodeData({
  failure: { code: "unavailable", message: "The call has run, but its answer was kept for only a day." },
} satisfies CallOutcome);

/**
 * Runs one service, or one group of trackers, in turns: read the calls that wait, run them, and commit their effects.
 * Each handler works on a copy of its state, so one that throws changes nothing.
 */
export class ServiceRunner extends UnitRunner {
  private readonly definition: ServiceDefinition | TrackerDefinition | undefined;
  private readonly turns = new KeyedQueue();
  /** By key. Undefined for one that was never stored. */
  private readonly states = new Map<string, Uint8Array | undefined>();
  /** By call, those that are stored and have not been asked for. */
  private readonly outcomes = new Map<string, Uint8Array>();
  private readonly writes = new PendingWrites();
  private readonly encode = createDataEncoder();
  private readonly changed = new Set<string>();
  private readonly news: Drained["news"] = [];
  private collecting: Promise<boolean | undefined> | undefined;
  private callsSent = 0;
  /** Whether one of the calls that wait may be what ended the last run. It would end every run. */
  private wary: boolean;

  constructor(lease: Lease, platform: Platform, onEvent: (event: RunEvent) => void, endedAWorker: boolean) {
    super(lease, platform, onEvent);
    this.definition = findService(platform.world, lease.unit);
    this.wary = endedAWorker;
  }

  protected async start(): Promise<void> {
    const { definition } = this;
    if (!definition || this.ended) return this.end({ how: "idle" });
    if ("every" in definition && definition.every) this.runEvery(definition.every);
    this.ready();
    this.checkInbox();
  }

  protected override hear(message: UnitMessage): void {
    if (message.type === "check-inbox") this.checkInbox();
    else super.hear(message);
  }

  protected async answer(question: Question): Promise<Uint8Array[]> {
    if (question.type !== "results")
      throw new WayfareError("invalid-argument", `${show(this.lease.unit)} is not a zone.`);
    const { outcomes } = this;
    // They run in order, so all have if the last has.
    const last = question.calls[question.calls.length - 1];
    while (!outcomes.has(last) && (await this.collect()));
    if (this.state !== "running" && !outcomes.has(last)) return this.leaveToSuccessor();
    return Promise.all(
      question.calls.map(async (id) => {
        const outcome = outcomes.get(id);
        outcomes.delete(id);
        return outcome ?? (await this.platform.store.findCommand(id)) ?? FORGOTTEN;
      }),
    );
  }

  protected drain(): Drained {
    for (const key of this.changed) this.writes.add("states", { key, value: this.states.get(key) });
    this.changed.clear();
    return { writes: this.writes.close(undefined), news: this.news.splice(0) };
  }

  protected save(): Promise<void> {
    return this.turns.take("", async () => {});
  }

  /** It ends when its effects are stored. Rejects if the store cannot be read, and does nothing once the run is over. */
  private turn<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    return this.turns.take("", async () => {
      if (this.state !== "running") return undefined;
      for (const cache of [this.states, this.outcomes]) if (cache.size > MAX_CACHED) cache.clear();
      return work();
    });
  }

  private readonly complain = (error: unknown): void => this.platform.log.failure("the store", error);

  private runEvery(every: NonNullable<ServiceDefinition["every"]>): void {
    let running: Promise<unknown> | undefined;
    const run = async (): Promise<void> => {
      await this.readStates([undefined]);
      this.attempt(undefined, (context) => void every.run(context));
      await this.writer.flush();
    };
    const begin = (): void => {
      running ??= this.turn(run)
        .catch(this.complain)
        .then(() => (running = undefined));
    };
    this.stops.push(repeat(this.platform.clock, every.ms, begin));
  }

  private checkInbox(): void {
    if (this.state === "running") this.collect().then((more) => more && this.checkInbox(), this.complain);
  }

  /** Runs the calls that are stored by now, and gives whether there were too many for one turn. */
  private collect(): Promise<boolean | undefined> {
    this.collecting ??= this.turn(async () => {
      this.collecting = undefined;
      const { calls } = await this.platform.store.readInbox(this.lease.unit);
      if (this.wary) await this.runWarily(calls);
      else await this.runCalls(calls);
      return calls.length === CALLS_READ;
    });
    return this.collecting;
  }

  /** Stores which call it is about to run. One that a run never got past is refused. */
  private async runWarily(calls: StoredCall[]): Promise<void> {
    const key = stateKeys.suspectCall(this.lease.unit);
    const suspect = await this.platform.store.readState(key);
    const culprit = suspect && decodeData(suspect);
    for (const call of calls) {
      this.writes.add("states", { key, value: this.encode(call.id) });
      await this.writer.flush();
      await this.runCalls([call], call.id === culprit ? STOPPED_IT : undefined);
    }
    this.wary = false;
  }

  private async runCalls(stored: StoredCall[], refusal?: CallOutcome): Promise<void> {
    const calls = stored.map(({ id, contents }) => ({ id, ...openCall(contents) }));
    await this.readStates(calls.map(({ account }) => account));
    const done = calls.flatMap(({ id, name, value, account, awaited, erases }) => {
      const outcome =
        refusal ??
        (erases === undefined
          ? this.attempt(account, (context) => handlerOf(this.definition?.on ?? {}, name)(context, value as never))
          : this.erase(erases, account !== undefined));
      this.writes.add("takenCalls", id);
      return awaited ? { id, result: this.encode(outcome) } : [];
    });
    for (const command of done) this.writes.add("commands", command);
    await this.writer.flush();
    for (const { id, result } of done) this.outcomes.set(id, result);
  }

  private erase(account: string, isTracker: boolean): CallOutcome {
    const service = this.definition as ServiceDefinition;
    if (!isTracker) return this.attempt(undefined, (context) => void service.onDeleteAccount?.(context, account));
    this.states.set(this.keyOf(account), undefined);
    this.changed.add(this.keyOf(account));
    return {};
  }

  private keyOf(account: string | undefined): string {
    return account === undefined ? this.lease.unit : stateKeys.tracker(account);
  }

  private async readStates(accounts: (string | undefined)[]): Promise<void> {
    const missing = [...new Set(accounts.map((account) => this.keyOf(account)))].filter((key) => !this.states.has(key));
    const states = await Promise.all(missing.map((key) => this.platform.store.readState(key)));
    for (const [i, key] of missing.entries()) this.states.set(key, states[i]);
  }

  /** Runs a handler. Unless it throws, its state, calls and messages go with the next commit. */
  private attempt(account: string | undefined, handle: (context: TrackerContext<unknown>) => unknown): CallOutcome {
    const { world, log } = this.platform;
    const key = this.keyOf(account);
    assert(this.states.has(key), "a state is read before its handler runs");
    const before = this.states.get(key);
    const news: [string, AccountEvent][] = [];
    const calls: SentCall[] = [];
    const post = (subject: string, name: string, value: unknown): void => {
      requirePlainData("value", value);
      news.push([subject, { type: "message", name, value: copyData(value) }]);
    };
    const call = (receiver: Receiver, name: string, value: unknown): void => {
      const { unit, epoch } = this.lease;
      calls.push({ id: `${unit}@${epoch}/${++this.callsSent}`, ...packCall(receiver, { name, value }) });
    };
    try {
      const context: TrackerContext<unknown> = {
        account: account ?? "",
        state: before ? decodeData(before) : this.definition?.state(account ?? ""),
        send: (to, name, value) => post(subjects.account(to), name, value),
        broadcast: (name, value) => post(subjects.everyone, name, value),
        call: (service, name, value) => call(serviceReceiver(world, service), name, value),
        track: (other, name, value) => call(trackerReceiver(world, other), name, value),
        callZone: (zone, name, value) => call(zoneReceiver(world, zone), name, value),
      };
      const value = handle(context);
      requirePlainData("The state", context.state);
      requirePlainData("What the handler returned", value);
      const after = this.encode(context.state);
      if (!before || !sameBytes(before, after)) this.changed.add(key);
      this.states.set(key, after);
      for (const sent of calls) this.writes.add("calls", sent);
      for (const item of news) this.news.push(item);
      return { value };
    } catch (error) {
      log.failure("a handler", error);
      return { failure: { code: "handler-failed", message: failureOf(error).message } };
    }
  }
}
