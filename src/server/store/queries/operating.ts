// An operator's changes to what zones and services otherwise write, and the audit log.
import { sql } from "kysely";
import { decodeData, encodeData } from "../../../base/plain-data.ts";
import type { Position } from "../../../base/point.ts";
import type { Transaction } from "../database.ts";
import { ACTIONS_KEPT, type OperatorAction, type RecordInZone, type StoredAction } from "../operator-store.ts";
import { knowledgeKeyOf, type SentCall, stateKeys, type Unit } from "../store.ts";
import { sendCalls } from "./commit.ts";
import { count, deleteRows, putRows, readClock } from "./rows.ts";

/** No run that has read the zone's rows can commit after this. Its host starts it again. */
async function shutOut({ db }: Transaction, zone: Unit): Promise<void> {
  await db.updateTable("units").set({ epoch: sql`epoch + 1`, last_commit: 0 }).where("unit", "=", zone).execute();
}

/** A transfer holds copies of its entities, which would come back when its destination runs again. */
async function eraseFromTransfers({ db }: Transaction, zone: Unit, account: string): Promise<void> {
  const waiting = await db.selectFrom("parcels").select(["id", "contents"]).where("destination", "=", zone).execute();
  for (const { id, contents: bytes } of waiting) {
    const sent = decodeData(bytes) as { records: { owner?: string }[] };
    const records = sent.records.filter(({ owner }) => owner !== account);
    if (records.length === sent.records.length) continue;
    const contents = encodeData({ ...sent, records });
    await db.updateTable("parcels").set({ contents }).where("id", "=", id).execute();
  }
}

export async function eraseAccount(transaction: Transaction, account: string, abandoned: Unit[]): Promise<Unit[]> {
  const { db } = transaction;
  const holders = await db
    .selectFrom("entities")
    .select("zone")
    .distinct()
    .where("owner", "=", account)
    .where("state", "<>", "logged-out")
    .orderBy("zone")
    .execute();
  const left = holders.map(({ zone }) => zone).filter((zone) => !abandoned.includes(zone));
  if (left.length > 0) return left;
  for (const zone of abandoned) {
    await shutOut(transaction, zone);
    await eraseFromTransfers(transaction, zone, account);
  }
  for (const table of ["entities", "journey_ends"] as const) await deleteRows(transaction, table, "owner", [account]);
  const byAccount = [
    "characters",
    "lockouts",
    "notebook_collections",
    "notebook_entries",
    "notebook_requests",
  ] as const;
  for (const table of byAccount) await deleteRows(transaction, table, "account", [account]);
  await deleteRows(transaction, "knowledge", "key", [knowledgeKeyOf(account)]);
  await deleteRows(transaction, "states", "key", [stateKeys.tracker(account)]);
  // The count of its sessions stays, since that is what refuses a login from before.
  await db.deleteFrom("counters").where("kind", "=", "journey-ends").where("name", "=", account).execute();
  await db.updateTable("revocations").set({ deleting_until: 0 }).where("account", "=", account).execute();
  return [];
}

export async function rescueEntity(
  transaction: Transaction,
  id: number,
  from: RecordInZone,
  { zone, x, y, z, record }: RecordInZone & Position,
): Promise<boolean> {
  await shutOut(transaction, from.zone);
  const moved = await transaction.db
    .updateTable("entities")
    .set({ zone, state: "logged-out", has_journey: 0, x, y, z, record })
    .where("id", "=", id)
    .where("zone", "=", from.zone)
    .where("record", "=", from.record)
    // The transfer of one that is arriving holds a copy.
    .where("state", "<>", "arriving")
    .returning("id")
    .executeTakeFirst();
  return moved !== undefined;
}

export async function notebookOf(
  { db }: Transaction,
  account: string,
): Promise<{ collection: string; key: string; value: unknown }[]> {
  const entries = db.selectFrom("notebook_entries").select(["collection", "key", "value"]);
  const rows = await entries.where("account", "=", account).orderBy("collection").orderBy("key").execute();
  return rows.map((row) => ({ ...row, value: JSON.parse(row.value) }));
}

export function sendCall(transaction: Transaction, call: SentCall): Promise<void> {
  return sendCalls(transaction, [call]);
}

export async function countCalls({ db }: Transaction, unit: Unit): Promise<number> {
  const { calls } = await db
    .selectFrom("calls")
    .select(({ fn }) => fn.countAll().as("calls"))
    .where("destination", "=", unit)
    .executeTakeFirstOrThrow();
  return Number(calls);
}

export async function noteAction(transaction: Transaction, { by, ...action }: OperatorAction): Promise<number> {
  const number = await count(transaction, "actions", "");
  const at = await readClock(transaction);
  await putRows(transaction, "actions", [{ ...action, number, at, actor: by, failure: null }]);
  await transaction.db
    .deleteFrom("actions")
    .where("number", "<=", number - ACTIONS_KEPT)
    .execute();
  return number;
}

export async function noteFailure({ db }: Transaction, number: number, failure: string): Promise<void> {
  await db.updateTable("actions").set({ failure }).where("number", "=", number).execute();
}

export async function listActions({ db }: Transaction, before: number, limit: number): Promise<StoredAction[]> {
  const earlier = db.selectFrom("actions").selectAll().where("number", "<", before);
  const rows = await earlier.orderBy("number", "desc").limit(limit).execute();
  return rows.map(({ at, actor, failure, ...rest }) => ({
    ...rest,
    atMs: at,
    by: actor,
    ...(failure !== null && { failure }),
  }));
}
