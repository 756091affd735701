import { show, WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData, requirePlainData } from "../../base/plain-data.ts";
import { type AccountEvent, type Question, subjects } from "../cluster/messages.ts";
import type { ServiceDefinition, TrackerContext, TrackerDefinition } from "../game/service.ts";
import { serviceNameOf } from "../game/units.ts";
import { repeat } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import type { DoneCommand, PieceChange } from "../store/store.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import { UnitRunner } from "./unit-runner.ts";

/** States that are kept in memory. Any other is read again. */
const MAX_CACHED = 20_000;

interface Group {
  states: Map<string, PieceChange>;
  commands: DoneCommand[];
  stored: Promise<void>;
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

/** Runs one service, or one group of trackers. Each handler works on a copy of its state, so one that throws changes nothing. */
export class ServiceRunner extends UnitRunner {
  private readonly turns = new KeyedQueue();
  private readonly states = new Map<string, Uint8Array>();
  /** The commands whose effects are in `states` but not yet in the store. */
  private readonly unstored = new Map<string, Promise<unknown>>();
  private gathering: Group | undefined;
  private lastCommit: Promise<void> = Promise.resolve();

  private get definition(): ServiceDefinition | TrackerDefinition | undefined {
    const { services = {}, tracker } = this.platform.world;
    const name = serviceNameOf(this.lease.unit);
    if (name === undefined) return tracker;
    return Object.hasOwn(services, name) ? services[name] : undefined;
  }

  protected async start(): Promise<void> {
    const { definition } = this;
    if (!definition || this.ended) return this.end({ how: "idle" });
    const every = "every" in definition ? definition.every : undefined;
    const runSystem = (): void => {
      if (every && this.state === "running" && !this.committer.fault)
        this.run(undefined, undefined, (context) => every.run(context)).catch(() => {});
    };
    if (every) this.stops.push(repeat(this.platform.clock, every.ms, runSystem));
    this.ready();
  }

  protected answer(question: Question): Promise<unknown> {
    const handlers = this.definition?.on ?? {};
    if (question.type !== "call" || !Object.hasOwn(handlers, question.name))
      throw new WayfareError("unknown-handler", `${show(this.lease.unit)} has no such handler.`);
    const { command, account, name, value } = question;
    const result =
      this.unstored.get(command) ??
      this.run(command, account, (context) => handlers[name](context, value as never)).finally(() =>
        this.unstored.delete(command),
      );
    this.unstored.set(command, result);
    return result;
  }

  protected save(): Promise<void> {
    return this.lastCommit;
  }

  private async run(
    command: string | undefined,
    account: string | undefined,
    handle: (context: TrackerContext<unknown>) => unknown,
  ): Promise<unknown> {
    const { store, bus } = this.platform;
    const key = account === undefined ? this.lease.unit : `tracker/${account}`;
    // Begun before its turn, or a service could take only one call for each round trip to the database.
    const lookUp = command === undefined ? undefined : store.findCommand(command);
    lookUp?.catch(() => {});
    const { result, mail, stored } = await this.turns.take(key, async () => {
      const earlier = await lookUp;
      if (earlier) return { result: earlier, mail: [], stored: undefined };
      const before = this.states.get(key) ?? (await store.readState(key));
      if (this.state !== "running") return this.leaveToSuccessor();
      const { after, result, mail } = this.attempt(before, account ?? "", handle);
      this.remember(key, after);
      const changed = !before || !sameBytes(before, after);
      const done = command === undefined ? [] : [{ id: command, result }];
      // Even an answer that changes nothing may tell of a change that is not stored yet.
      return { result, mail, stored: changed ? this.write({ key, value: after }, done) : this.lastCommit };
    });
    await stored;
    for (const [subject, message] of mail) bus.publish(subject, message);
    return (decodeData(result) as { value?: unknown }).value;
  }

  private attempt(
    before: Uint8Array | undefined,
    account: string,
    handle: (context: TrackerContext<unknown>) => unknown,
  ): { after: Uint8Array; result: Uint8Array; mail: [string, AccountEvent][] } {
    const mail: [string, AccountEvent][] = [];
    const post = (subject: string, name: string, value: unknown): void => {
      requirePlainData("value", value);
      mail.push([subject, { type: "message", name, value: structuredClone(value) }]);
    };
    try {
      const context: TrackerContext<unknown> = {
        account,
        state: before ? decodeData(before) : this.definition?.state(account),
        send: (to, name, value) => post(subjects.account(to), name, value),
        broadcast: (name, value) => post(subjects.everyone, name, value),
      };
      const value = handle(context);
      requirePlainData("The state", context.state);
      requirePlainData("What the handler returned", value);
      return { after: encodeData(context.state).slice(), result: encodeData({ value }).slice(), mail };
    } catch (error) {
      this.platform.log.failure("a handler", error);
      throw new WayfareError("handler-failed", failureOf(error).message);
    }
  }

  private remember(key: string, state: Uint8Array): void {
    if (this.states.size >= MAX_CACHED && this.unstored.size <= 1 && !this.gathering) this.states.clear();
    this.states.set(key, state);
  }

  /** What comes while one commit is under way goes together in the next. */
  private write(state: PieceChange, commands: DoneCommand[]): Promise<void> {
    if (!this.gathering) {
      const group: Group = {
        states: new Map(),
        commands: [],
        stored: this.lastCommit.then(async () => {
          this.gathering = undefined;
          if (await this.committer.commit({ states: [...group.states.values()], commands: group.commands })) return;
          this.end({ how: "interrupted" });
          await this.leaveToSuccessor();
        }),
      };
      this.gathering = group;
      this.lastCommit = group.stored;
    }
    this.gathering.states.set(state.key, state);
    this.gathering.commands.push(...commands);
    return this.gathering.stored;
  }
}
