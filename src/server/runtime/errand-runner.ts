import { type AccountEvent, type Exchanges, type Question, subjects } from "../cluster/messages.ts";
import type { Asker } from "../cluster/requests.ts";
import { zoneUnit } from "../game/units.ts";
import type { Platform } from "../platform/platform.ts";
import { bind, findInstance } from "../transfers/lockouts.ts";
import type { Admission, Errand } from "./zone-commands.ts";
import type { ZoneWriter } from "./zone-writer.ts";

async function knock(errand: Errand & { type: "knock" }, platform: Platform, asker: Asker): Promise<Admission> {
  const { account, question } = errand;
  const name = await findInstance(errand, platform);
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
export async function runErrand(
  errand: Errand,
  platform: Platform,
  asker: Asker,
  writer: ZoneWriter,
): Promise<unknown> {
  if (errand.type === "save") return writer.stored(errand.all);
  if (errand.type === "knock") return knock(errand, platform, asker);
  if (errand.type === "ask") return asker.ask<keyof Exchanges>(errand.unit, errand.question as Question);
  if (errand.type === "find-instance") return findInstance(errand, platform);
  if (errand.type === "bind") return bind(errand, platform);
  if (errand.type === "forward")
    platform.bus.publish(subjects.account(errand.account), {
      type: "message",
      ...errand.message,
    } satisfies AccountEvent);
  else await platform.store.lockOut(errand.account, errand.to.map, errand.to.instance, errand.forMs);
  return undefined;
}
