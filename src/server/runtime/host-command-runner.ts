import { decodeData } from "../../base/plain-data.ts";
import { type AccountEvent, type Exchanges, subjects } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import { Asker } from "../cluster/requests.ts";
import { zoneUnit } from "../game/units.ts";
import type { CallOutcome } from "../hosted/calls.ts";
import type { Admission, HostCommand } from "../hosted/zone-commands.ts";
import { administer } from "../operations/administration.ts";
import { pause } from "../platform/clock.ts";
import { errorOf } from "../platform/log.ts";
import { CALLS_READ, type Lease, type Unit } from "../store/store.ts";
import { bind, findInstance } from "../transfers/lockouts.ts";
import type { CommitWriter } from "./commit-writer.ts";

const ASK_AGAIN_MS = 1000;

interface OpenCall {
  id: string;
  resolve(outcome: Uint8Array): void;
}

/** Does outside the tick what a zone has asked for. */
export class HostCommandRunner {
  readonly asker: Asker;
  private readonly unit: Unit;
  private readonly platform: Platform;
  private readonly writer: CommitWriter;
  /** By receiver, the stored calls whose outcomes have not come, oldest first. */
  private readonly openCalls = new Map<Unit, OpenCall[]>();
  private closed = false;

  constructor({ unit, epoch }: Lease, platform: Platform, writer: CommitWriter) {
    this.unit = unit;
    this.platform = platform;
    this.writer = writer;
    this.asker = new Asker(`${unit}@${epoch}`, platform);
  }

  async run(command: Exclude<HostCommand, { type: "route" }>): Promise<unknown> {
    const { platform, writer } = this;
    switch (command.type) {
      case "save":
        return writer.stored(command.all);
      case "result":
        await writer.stored();
        return this.resultOf(command.unit, command.call);
      case "ask":
        await writer.stored();
        return this.asker.ask<keyof Exchanges>(command.unit, command.question);
      case "wake-up":
        return this.wakeUp(command);
      case "find-instance":
        return findInstance(command, platform);
      case "bind":
        await writer.stored();
        return bind(
          command.to,
          [...command.accounts, ...(await platform.store.restingIn(this.unit, command.area))],
          platform,
        );
      case "operate": {
        await writer.stored();
        const operations = administer({ ...platform, asker: this.asker }, `zone ${this.unit}`);
        return Reflect.apply(operations[command.name], operations, command.values);
      }
      case "forward":
        return platform.bus.publish(subjects.account(command.account), {
          type: "message",
          ...command.message,
        } satisfies AccountEvent);
    }
  }

  close(): void {
    this.closed = true;
    this.asker.close();
  }

  private async wakeUp(command: HostCommand & { type: "wake-up" }): Promise<Admission> {
    const { account, question } = command;
    const name = await findInstance(command, this.platform);
    if (name === "locked-out") return name;
    const unit = zoneUnit(name);
    const at = await this.asker.ask<"welcome">(unit, question);
    if (typeof at === "string") return at;
    const { map, instance } = name;
    if (instance === undefined || account === undefined) return { unit, at };
    return (await bind({ map, instance }, [account], this.platform)) ? { unit, at } : "locked-out";
  }

  private async resultOf(unit: Unit, id: string): Promise<unknown> {
    const outcome = await new Promise<Uint8Array>((resolve) => {
      const open = this.openCalls.get(unit);
      if (open) open.push({ id, resolve });
      else void this.askForOutcomes(unit, [{ id, resolve }]);
    });
    const { value, failure } = decodeData(outcome) as CallOutcome;
    if (failure) throw errorOf(failure);
    return value;
  }

  /** It never gives up: a stored call will take effect, so a game that took a time-out for a refusal would pay twice. */
  private async askForOutcomes(unit: Unit, open: OpenCall[]): Promise<void> {
    const { clock, log } = this.platform;
    this.openCalls.set(unit, open);
    // The other calls of the same commit join in first.
    await undefined;
    while (open.length > 0 && !this.closed) {
      try {
        const calls = open.slice(0, CALLS_READ).map(({ id }) => id);
        const outcomes = await this.asker.ask(unit, { type: "results", calls });
        for (const [i, { resolve }] of open.splice(0, calls.length).entries()) resolve(outcomes[i]);
      } catch (error) {
        if (this.closed) return;
        log.warn(`Calls are stored, and wait for their answers. ${(error as Error).message}`);
        await pause(clock, ASK_AGAIN_MS);
      }
    }
    this.openCalls.delete(unit);
  }
}
