import type { Exchanges, Question } from "../messages.ts";
import type { Asker } from "../requests.ts";
import type { Surroundings } from "../surroundings.ts";
import { requireMap, zoneUnit } from "../units.ts";
import type { Admission, Errand } from "./zone-commands.ts";
import type { ZoneWriter } from "./zone-writer.ts";

async function knock(
  errand: Errand & { type: "knock" },
  { store, world }: Surroundings,
  asker: Asker,
): Promise<Admission> {
  const { to, chosen, account, question } = errand;
  const { map } = to;
  const bound = to.instance !== undefined && account !== undefined;
  const lockout = bound ? (await store.lockoutsOf(account)).find((other) => other.map === map) : undefined;
  if (lockout && chosen && lockout.instance !== to.instance) return "locked-out";
  const instance = lockout?.instance ?? to.instance;
  const unit = zoneUnit({ map, instance });
  const at = await asker.ask<"welcome">(unit, question);
  if (typeof at === "string") return at;
  const forMs = requireMap(world, map).definition.instanced?.lockoutMs;
  if (bound && forMs && (await store.lockOut(account, map, instance as string, forMs)).instance !== instance)
    return "locked-out";
  return { unit, at };
}

/** Does outside the tick what a zone has asked for. */
export async function runErrand(
  errand: Errand,
  surroundings: Surroundings,
  asker: Asker,
  writer: ZoneWriter,
): Promise<unknown> {
  if (errand.type === "save") return writer.stored(errand.all);
  if (errand.type === "knock") return knock(errand, surroundings, asker);
  if (errand.type === "ask") return asker.ask<keyof Exchanges>(errand.unit, errand.question as Question);
  await surroundings.store.lockOut(errand.account, errand.to.map, errand.to.instance, errand.forMs);
  return undefined;
}
