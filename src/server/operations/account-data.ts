// Exporting and deleting all that is kept of an account.

import { show, WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData } from "../../base/plain-data.ts";
import { isOnRoll } from "../../sim/ships/plan.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { KnowledgeRecord } from "../../zone/persistence/knowledge-record.ts";
import type { Dismissal } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { AccountExport, ExportedEntity } from "../game/operations.ts";
import { serviceUnit, trackersUnit, zoneNameOf, zoneUnit } from "../game/units.ts";
import type { CallContents } from "../hosted/calls.ts";
import { worldMsOf } from "../hosted/stored-header.ts";
import { pause } from "../platform/clock.ts";
import { knowledgeKeyOf, type LocatedEntity, stateKeys, type Unit } from "../store/store.ts";
import { dismiss } from "./characters.ts";
import { cannotRun, LOOK_AGAIN_MS, type OperationContext, runCall } from "./reach.ts";

export const ENTITIES_A_PAGE = 1000;
/** A reader waits this long for a zone, and then makes do with what is stored. */
export const FRESHNESS_MS = 1500;
/** The longest that a deletion keeps its account out, should its node die. */
const DELETING_MS = 120_000;
const DELETED: Dismissal = { code: "kicked", message: "This account has been deleted.", retry: false };

export async function rowsOf({ store }: Platform, account: string): Promise<LocatedEntity[]> {
  const rows: LocatedEntity[] = [];
  for (;;) {
    const page = await store.entitiesOf(account, rows.at(-1)?.id ?? 0, ENTITIES_A_PAGE);
    rows.push(...page);
    if (page.length < ENTITIES_A_PAGE) return rows;
  }
}

/** No zone deletes what has expired while its owner is away, so that is passed over here. */
export async function beliefsOf({ store, clock }: Platform, account: string): Promise<AccountExport["beliefs"]> {
  const held: AccountExport["beliefs"] = [];
  for (const { zone, value } of await store.knowledgeOf(knowledgeKeyOf(account))) {
    const header = await store.readHeader(zone);
    const worldMs = header ? worldMsOf(header, clock.nowMs()) : 0;
    for (const belief of (decodeData(value) as KnowledgeRecord).beliefs)
      if (belief.expiresAtMs > worldMs) held.push({ ...zoneNameOf(zone), ...belief });
  }
  return held;
}

/** The zones that have the say over some of the account's entities. Only the store has those that are logged out. */
async function zonesHolding(reach: OperationContext, account: string): Promise<Unit[]> {
  const rows = await rowsOf(reach, account);
  return [...new Set(rows.flatMap(({ zone, state }) => (state === "logged-out" ? [] : zone)))];
}

function exported(row: LocatedEntity): ExportedEntity {
  const { id, kind, zone } = row;
  const record = decodeData(row.record) as EntityRecord;
  const { fields = {}, data = {} } = record;
  const { x, y, z } = isOnRoll(row) ? record : row;
  return { id, kind, ...zoneNameOf(zone), x, y, z, fields, data };
}

export async function serviceState({ world, store }: OperationContext, service: string): Promise<unknown> {
  const stored = await store.readState(serviceUnit(service));
  return stored ? decodeData(stored) : world.services?.[service].state();
}

export async function exportAccount(reach: OperationContext, account: string): Promise<AccountExport> {
  const { world, store, asker } = reach;
  const save = (zone: Unit): Promise<unknown> =>
    asker.ask(zone, { type: "save" }, { withinMs: FRESHNESS_MS, start: false });
  await Promise.allSettled((await zonesHolding(reach, account)).map(save));
  const services: [string, unknown][] = [];
  for (const [name, service] of Object.entries(world.services ?? {}))
    if (service.exportAccount) services.push([name, service.exportAccount(await serviceState(reach, name), account)]);
  const { character, ban } = await store.readAccount(account);
  const tracker = await store.readState(stateKeys.tracker(account));
  return {
    account,
    character: character?.id,
    entities: (await rowsOf(reach, account)).map(exported),
    tracker: tracker && decodeData(tracker),
    services: Object.fromEntries(services),
    notebook: await store.notebookOf(account),
    beliefs: await beliefsOf(reach, account),
    lockouts: (await store.lockoutsOf(account)).map(({ map, instance, untilMs }) => ({ map, instance, untilMs })),
    journeyEnds: await store.journeyEndsOf(account, 0),
    ban,
  };
}

/** These are calls, so they come after those that the account's last moments caused. */
async function eraseFromServices(reach: OperationContext, account: string): Promise<void> {
  const { services = {}, tracker } = reach.world;
  const erase = (to: Unit, call: Pick<CallContents, "account">): Promise<unknown> => {
    const contents: CallContents = { ...call, name: "", erases: account, awaited: true };
    return runCall(reach, { to, contents: encodeData(contents).slice() });
  };
  for (const [name, { onDeleteAccount }] of Object.entries(services))
    if (onDeleteAccount) await erase(serviceUnit(name), {});
  if (tracker) await erase(trackersUnit(account), { account });
}

/** One that others are in, or are bound to, stays. */
async function resetOwnInstances({ world, store, asker }: OperationContext, account: string): Promise<void> {
  for (const [map, { instanced }] of Object.entries(world.maps)) {
    const zone = zoneUnit({ map, instance: account });
    if (!instanced || !(await store.readState(stateKeys.zoneNotes(zone)))) continue;
    await asker.ask(zone, { type: "reset", command: asker.newId() }).catch((error: unknown) => {
      if (!cannotRun(error)) throw error;
    });
  }
}

/** Whoever holds a part in memory deletes that part, or would write it again. The store deletes the rest at once. */
export async function deleteAccount(reach: OperationContext, account: string): Promise<void> {
  const { store, asker, clock } = reach;
  const deadlineMs = clock.nowMs() + DELETING_MS / 2;
  await store.revokeTokens(account, DELETING_MS);
  await dismiss(reach, account, DELETED);
  const abandoned: Unit[] = [];
  const eraseFrom = (zone: Unit): Promise<unknown> =>
    asker.ask(zone, { type: "erase", account }).catch((error: unknown) => {
      if (!cannotRun(error)) throw error;
      abandoned.push(zone);
    });
  const knowing = (await store.knowledgeOf(knowledgeKeyOf(account))).map(({ zone }) => zone);
  let zones = [...knowing, ...(await zonesHolding(reach, account))];
  // An entity may get away to another zone first.
  for (; clock.nowMs() < deadlineMs; await pause(clock, LOOK_AGAIN_MS)) {
    await Promise.all([...new Set(zones)].map(eraseFrom));
    await resetOwnInstances(reach, account);
    await eraseFromServices(reach, account);
    zones = await store.eraseAccount(account, abandoned);
    if (zones.length === 0) return;
  }
  throw new WayfareError("unavailable", `Entities of ${show(account)} are still in ${show(zones[0])}. Try again.`);
}
