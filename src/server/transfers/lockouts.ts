// Which instance an account may enter, and what binds it there.

import type { Platform } from "../cluster/platform.ts";
import { requireMap, type ZoneName } from "../game/units.ts";
import type { HostCommand } from "../hosted/zone-commands.ts";

async function boundInstance({ store }: Platform, account: string, map: string): Promise<string | undefined> {
  return (await store.lockoutsOf(account)).find((lockout) => lockout.map === map)?.instance;
}

export async function findInstance(
  { to, chosen, account }: Omit<HostCommand & { type: "find-instance" }, "type">,
  platform: Platform,
): Promise<ZoneName | "locked-out"> {
  if (to.instance === undefined || account === undefined) return to;
  const instance = (await boundInstance(platform, account, to.map)) ?? to.instance;
  return chosen && instance !== to.instance ? "locked-out" : { map: to.map, instance };
}

/** All are looked up before any is bound, so that a refusal costs the others nothing. */
export async function bind(
  { map, instance }: Required<ZoneName>,
  everyone: string[],
  platform: Platform,
): Promise<boolean> {
  const { store, world } = platform;
  const before = await Promise.all(everyone.map((account) => boundInstance(platform, account, map)));
  if (before.some((bound) => bound !== undefined && bound !== instance)) return false;
  const forMs = requireMap(world, map).definition.instanced?.lockoutMs;
  if (!forMs) return true;
  const after = await Promise.all(everyone.map((account) => store.lockOut(account, map, instance, forMs)));
  return after.every((lockout) => lockout.instance === instance);
}
