import { WayfareError } from "../../base/errors.ts";
import { decodeData } from "../../base/plain-data.ts";
import type { Surveyor } from "../atlas/surveyor.ts";
import { type Question, TAKEN_OVER } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { PATIENCE_MS } from "../cluster/requests.ts";
import type { ZoneCommand } from "../hosted/zone-commands.ts";
import { notHere } from "../players/characters.ts";
import type { StartedPreview } from "../players/remote-orders.ts";
import { stateKeys, type Unit } from "../store/store.ts";
import type { BeliefReader } from "./belief-reader.ts";
import type { EarlyEntries } from "./early-entries.ts";
import type { HostedZone } from "./hosted-zone.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import type { Observers } from "./observers.ts";
import type { StartedMove } from "./operator-commands.ts";

/** What requests need of a running zone. */
export interface RunningZone {
  unit: Unit;
  hosted: Pick<HostedZone, "characters" | "expectsCarrier">;
  observers: Observers;
  surveyor: Surveyor;
  /** Gives the command's answer, once a tick has applied it. */
  apply(command: ZoneCommand): Promise<unknown>;
  /** With `saved`, as a game's `saved()` needs. */
  stored(saved?: boolean): Promise<void>;
  beliefs: BeliefReader;
  early: EarlyEntries;
  reset(command: string): Promise<unknown>;
}

/**
 * Turns questions into a zone's commands: it reads what they need from the store first, since a tick reads nothing, and
 * answers those that change something only once that is stored.
 */
export class ZoneRequests {
  private readonly zone: RunningZone;
  private readonly platform: Platform;
  /** Each read of the store must come after the commit of the last command that was based on one. */
  private readonly turns = new KeyedQueue();
  private collecting: Promise<void> | undefined;

  constructor(zone: RunningZone, platform: Platform) {
    this.zone = zone;
    this.platform = platform;
  }

  async answer(question: Question): Promise<unknown> {
    const { zone, turns } = this;
    switch (question.type) {
      case "enter":
      case "order":
        return turns.take(`account/${question.account}`, () => this.forAccount(question));
      case "preview":
        return this.preview(question);
      case "cancel-preview":
        // In the account's turn, so that it does not overtake the preview.
        return turns.take(`account/${question.account}`, () => zone.apply(question));
      case "move":
        return ((await turns.take(`account/${question.account}`, () => this.forAccount(question))) as StartedMove)
          .outcome;
      case "arrive":
      case "erase":
        await this.collect();
        if (question.type === "arrive" && question.attended) return null;
        return turns.take(`account/${question.account}`, () => this.commit(question));
      case "dismiss":
        return turns.take(`account/${question.account}`, () => this.commit(question));
      case "save":
        return zone.stored(true).then(() => null);
      case "reserve":
        return turns.take("inbox", () => this.reserve(question));
      case "reset":
        return turns.take(
          "inbox",
          async () => (await this.earlierResult(question.command)) ?? zone.reset(question.command),
        );
      case "addon":
        return zone.observers.answer(question) ?? this.commit(question);
      case "survey":
        return zone.surveyor.share(question.kind).then(() => null);
      case "may-stand":
        return zone.surveyor.mayStand(question.kind, question.at);
      case "results":
        throw new WayfareError("invalid-argument", "A zone is not a service.");
      default:
        return zone.apply(question);
    }
  }

  /** Takes in the transfers and calls that wait, and gives up room that is no longer needed. */
  collect(): Promise<void> {
    const { log } = this.platform;
    this.collecting ??= this.turns
      .take("inbox", async () => {
        this.collecting = undefined;
        await this.takeInbox();
      })
      .catch((error: unknown) => log.failure("the store", error));
    return this.collecting;
  }

  /**
   * For a zone that has ended a worker, before its first tick: one of the calls that wait may have done that, and would
   * again. They run one at a time with nothing else, each after its id is stored, so only the culprit is ever dropped.
   */
  collectWarily(commitAlone: (command: ZoneCommand) => Promise<void>): Promise<void> {
    const { store } = this.platform;
    return this.turns.take("inbox", async () => {
      const suspect = await store.readState(stateKeys.suspectCall(this.zone.unit));
      const { transfers, calls, reservations } = await store.readInbox(this.zone.unit);
      await commitAlone({ type: "inbox", parcels: transfers, reservations });
      for (const call of calls) {
        const guilty = suspect !== undefined && decodeData(suspect) === call.id;
        await commitAlone({ type: guilty ? "drop-call" : "suspect", call });
        if (!guilty) await commitAlone({ type: "inbox", parcels: [], calls: [call], reservations });
      }
    });
  }

  /** Gives the reservations that still hold. */
  private async takeInbox(): Promise<string[]> {
    const { transfers, ...rest } = await this.platform.store.readInbox(this.zone.unit);
    await this.commit({ type: "inbox", parcels: transfers, ...rest });
    return rest.reservations;
  }

  private async commit(command: ZoneCommand): Promise<unknown> {
    try {
      return await this.zone.apply(command);
    } finally {
      // A command that was refused may have woken a character first.
      await this.zone.stored();
    }
  }

  private async earlierResult(command: string): Promise<unknown> {
    const result = await this.platform.store.findCommand(command);
    return result && decodeData(result);
  }

  private async forAccount(question: Question<"enter" | "order" | "preview" | "move">): Promise<unknown> {
    const earlier = question.type === "order" && (await this.earlierResult(question.command));
    if (earlier) return earlier;
    const { hosted, beliefs, early } = this.zone;
    await beliefs.read(question.account);
    const shiftsSeen = hosted.characters.storedShifts;
    const returning = await early.take(question);
    const { session, character } = returning ?? (await this.platform.store.readAccount(question.account));
    // One who logged out aboard a carrier is this zone's as soon as that is sent, and must not wake before it is built.
    if (character?.state === "logged-out" && hosted.expectsCarrier) await this.collect();
    if (question.type === "enter") {
      if (question.session < session) throw new WayfareError(TAKEN_OVER.code, TAKEN_OVER.message);
      if (character && character.zone !== this.zone.unit) throw notHere();
      if (character?.state === "arriving") await this.collect();
    }
    const command = { ...question, character: character && { ...character, shiftsSeen } };
    // One who waited for the start finds the character as it was stored. Later, a welcome may tell of an unstored order.
    return returning ? this.zone.apply(command) : this.commit(command);
  }

  /** The account's next request does not wait for the search. That ends in time even if the asker is never heard again. */
  private async preview(question: Question<"preview">): Promise<unknown> {
    const { command, account } = question;
    const { way } = (await this.turns.take(`account/${account}`, () => this.forAccount(question))) as StartedPreview;
    const cancel = (): unknown => this.zone.apply({ type: "cancel-preview", command, account });
    return way.finally(this.platform.clock.after(PATIENCE_MS, cancel));
  }

  private async reserve(question: Question<"reserve">): Promise<unknown> {
    if ((await this.takeInbox()).includes(question.reservation)) return this.commit(question);
    throw new WayfareError("unavailable", "The reservation has ended.");
  }
}
