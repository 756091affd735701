import { type AccountEvent, type Exchanges, type Question, subjects } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Asker } from "../cluster/requests.ts";
import { zoneUnit } from "../game/units.ts";
import type { Admission, HostCommand } from "../hosted/zone-commands.ts";
import { bind, findInstance } from "../transfers/lockouts.ts";
import type { ZoneWriter } from "./commit-writer.ts";

async function wakeUp(
  command: HostCommand & { type: "wake-up" },
  platform: Platform,
  asker: Asker,
): Promise<Admission> {
  const { account, question } = command;
  const name = await findInstance(command, platform);
  if (name === "locked-out") return name;
  const unit = zoneUnit(name);
  const at = await asker.ask<"welcome">(unit, question);
  if (typeof at === "string") return at;
  const { map, instance } = name;
  if (instance === undefined || account === undefined) return { unit, at };
  const bound = await bind({ to: { map, instance }, accounts: [account], sleepers: [] }, platform);
  return bound ? { unit, at } : "locked-out";
}

/** Does outside the tick what a zone has asked for. */
export async function runHostCommand(
  command: HostCommand,
  platform: Platform,
  asker: Asker,
  writer: ZoneWriter,
): Promise<unknown> {
  if (command.type === "save") return writer.stored(command.all);
  if (command.type === "wake-up") return wakeUp(command, platform, asker);
  if (command.type === "ask") return asker.ask<keyof Exchanges>(command.unit, command.question as Question);
  if (command.type === "find-instance") return findInstance(command, platform);
  if (command.type === "bind") return bind(command, platform);
  if (command.type === "forward")
    platform.bus.publish(subjects.account(command.account), {
      type: "message",
      ...command.message,
    } satisfies AccountEvent);
  else await platform.store.lockOut(command.account, command.to.map, command.to.instance, command.forMs);
  return undefined;
}
