// Questions and answers over a bus that may drop or repeat either.
import type { ErrorCode } from "../../base/error-codes.ts";
import { show, WayfareError } from "../../base/errors.ts";
import { isZone, requireMap, zoneNameOf } from "../game/units.ts";
import { errorOf, failureOf } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import { gathering } from "./gathering.ts";
import { type Answer, type Asked, type Exchanges, type Question, type Request, subjects } from "./messages.ts";
import type { Platform } from "./platform.ts";

/** How long anything waits for a zone, which may have to start first. */
export const PATIENCE_MS = 10_000;
const FIRST_RETRY_MS = 40;
const LONGEST_RETRY_MS = 500;
/** With so many questions waiting for a unit it is away, and repeats of more would only slow its return. */
const MOST_EAGER = 8;
/** A unit is placed at most this often, however many are waiting for it. */
const PLACING_MS = 500;
/** An answer is kept for repeats of its request for between one and two of these. */
const MEMORY_MS = 5000;

interface Pending {
  /** Asks again at once. */
  hurry(): void;
  settle(answer: Answer): void;
}

/** Asks units, starting them if need be, and asks again until they answer. */
export class Asker {
  /** Unique for ever, so that ids can be made from it. */
  readonly name: string;
  private readonly platform: Platform;
  private readonly pending = new Map<number, Pending>();
  private readonly pendingByUnit = new Map<Unit, Set<Pending>>();
  private readonly placedAtMs = new Map<Unit, number>();
  private readonly unsubscribe: () => void;
  private readonly post: (unit: Unit, asked: Asked) => void;
  private asked = 0;
  private closed = false;

  constructor(name: string, platform: Platform) {
    this.name = name;
    this.platform = platform;
    this.unsubscribe = platform.bus.subscribe(subjects.answers(name), (message) => {
      for (const answer of message as Answer[]) this.pending.get(answer.number)?.settle(answer);
    });
    this.post = gathering((unit, questions) =>
      platform.bus.publish(subjects.unit(unit), { type: "request", asker: name, questions } satisfies Request),
    );
  }

  /** For a command or a call. No other is ever the same. */
  newId(): string {
    return `${this.name}/asked/${this.asked++}`;
  }

  /** Rejects with the unit's own refusal, or with "unavailable", after which the question may still take effect. */
  ask<Type extends keyof Exchanges>(
    unit: Unit,
    question: { type: Type } & Exchanges[Type]["ask"],
    { withinMs = PATIENCE_MS, start = true } = {},
  ): Promise<Exchanges[Type]["answer"]> {
    const { clock, world } = this.platform;
    const number = this.asked++;
    const deadlineMs = clock.nowMs() + withinMs;
    return new Promise((resolve, reject) => {
      // The store may name a map that the game has dropped, which no host could start.
      if (isZone(unit)) requireMap(world, zoneNameOf(unit).map);
      const waiting = this.pendingByUnit.get(unit) ?? new Set();
      let cancel = (): void => {};
      const settle = ({ value, failure }: Answer): void => {
        cancel();
        this.pending.delete(number);
        if (waiting.delete(pending) && waiting.size === 0) this.pendingByUnit.delete(unit);
        if (this.pending.size === 0) this.placedAtMs.clear();
        if (failure) reject(errorOf(failure));
        else resolve(value as Exchanges[Type]["answer"]);
      };
      const send = (waitMs: number, isOverdue: boolean): void => {
        const leftMs = deadlineMs - clock.nowMs();
        if (leftMs <= 0 || this.closed) {
          settle(unanswered(number, unit));
          return;
        }
        if (start && isOverdue) this.place(unit);
        this.post(unit, { number, question: question as Question });
        cancel();
        cancel = clock.after(Math.min(waitMs, leftMs), () => send(Math.min(2 * waitMs, LONGEST_RETRY_MS), true));
      };
      const firstWaitMs = waiting.size < MOST_EAGER ? FIRST_RETRY_MS : LONGEST_RETRY_MS;
      const pending: Pending = { settle, hurry: () => send(firstWaitMs, false) };
      this.pending.set(number, pending);
      this.pendingByUnit.set(unit, waiting.add(pending));
      send(firstWaitMs, false);
    });
  }

  /** For units that have just begun to run, and so have not heard what was asked before. */
  hurry(units: ReadonlyMap<Unit, unknown>): void {
    for (const unit of units.keys()) for (const { hurry } of this.pendingByUnit.get(unit) ?? []) hurry();
  }

  /** Has some host run the unit, without waiting for that. */
  place(unit: Unit): void {
    const { store, bus, clock, log } = this.platform;
    if (clock.nowMs() - (this.placedAtMs.get(unit) ?? -Infinity) < PLACING_MS) return;
    this.placedAtMs.set(unit, clock.nowMs());
    store.place(unit).then(
      (host) => host !== undefined && bus.publish(subjects.host(host), null),
      (error: unknown) => log.failure("the store", error),
    );
  }

  close(): void {
    this.closed = true;
    this.unsubscribe();
    for (const [number, { settle }] of this.pending) settle(unanswered(number, "the world"));
  }
}

function unanswered(number: number, unit: Unit): Answer {
  return { number, failure: { code: "unavailable", message: `No answer came from ${show(unit)} in time. Try again.` } };
}

/** Answers a unit's requests, working on each only once however often it comes. */
export class Answerer {
  private readonly platform: Platform;
  private readonly respond: (question: Question) => Promise<unknown>;
  private readonly post: (asker: string, answer: Answer) => void;
  private readonly underWay = new Set<string>();
  private recent = new Map<string, Answer>();
  private older = new Map<string, Answer>();
  private recentSinceMs = 0;

  constructor(platform: Platform, respond: (question: Question) => Promise<unknown>) {
    this.platform = platform;
    this.respond = respond;
    this.post = gathering((asker, answers) => platform.bus.publish(subjects.answers(asker), answers));
  }

  get busy(): boolean {
    return this.underWay.size > 0;
  }

  receive({ asker, questions }: Request): void {
    for (const asked of questions) void this.answer(asker, asked);
  }

  private async answer(asker: string, { number, question }: Asked): Promise<void> {
    const { log } = this.platform;
    const key = `${number} ${asker}`;
    if (this.underWay.has(key)) return;
    let answer = this.recent.get(key) ?? this.older.get(key);
    if (!answer) {
      this.underWay.add(key);
      try {
        answer = { number, value: await this.respond(question) };
      } catch (error) {
        // Anything but a refusal is a fault here or in the store. The asker will try again.
        if (!isRefusal(error)) return log.failure(`answering ${show(question.type)}`, error);
        answer = { number, failure: { ...failureOf(error), stack: undefined } };
      } finally {
        this.underWay.delete(key);
      }
      this.remember(key, answer);
    }
    this.post(asker, answer);
  }

  private remember(key: string, answer: Answer): void {
    const nowMs = this.platform.clock.nowMs();
    if (nowMs - this.recentSinceMs > MEMORY_MS)
      [this.older, this.recent, this.recentSinceMs] = [this.recent, new Map(), nowMs];
    this.recent.set(key, answer);
  }
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof WayfareError && error.code === code;
}

/** Whether an error is an answer to a question, and not a fault that a later attempt may get past. */
export function isRefusal(error: unknown): error is WayfareError {
  return error instanceof WayfareError && !error.code.startsWith("store-");
}
