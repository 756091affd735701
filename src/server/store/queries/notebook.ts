import { type SelectQueryBuilder, sql } from "kysely";
import { invalid, requireNumber, requireText } from "../../../base/validation.ts";
import type { Transaction } from "../database.ts";
import type { EntryDeletion, EntryWrite, NotebookEntry, NotebookPage, NotebookResult } from "../notebook-store.ts";
import { COMMANDS_KEPT_MS } from "../store.ts";
import { KEYS, type Tables } from "../tables.ts";
import { putRows, readClock } from "./rows.ts";

const LONGEST_NAME = 256;

type EntryRow = Tables["notebook_entries"];

function entriesOf(
  { db }: Transaction,
  account: string,
  collection: string,
): SelectQueryBuilder<Tables, "notebook_entries", EntryRow> {
  return db
    .selectFrom("notebook_entries")
    .selectAll()
    .where("account", "=", account)
    .where("collection", "=", collection);
}

function toEntry({ key, value, revision }: EntryRow): NotebookEntry {
  return { key, value: JSON.parse(value), revision };
}

export async function readEntry(
  transaction: Transaction,
  account: string,
  collection: string,
  key: string,
): Promise<NotebookEntry | undefined> {
  const row = await entriesOf(transaction, account, collection).where("key", "=", key).executeTakeFirst();
  return row && toEntry(row);
}

export async function listEntries(
  transaction: Transaction,
  account: string,
  collection: string,
  { after, limit }: { after?: string; limit: number },
): Promise<NotebookPage> {
  requireNumber("limit", limit, { whole: true, min: 0 });
  const head = await transaction.db
    .selectFrom("notebook_collections")
    .select("revision")
    .where("account", "=", account)
    .where("collection", "=", collection)
    .executeTakeFirst();
  const all = entriesOf(transaction, account, collection)
    .orderBy("key")
    .limit(limit + 1);
  const rows = await (after === undefined ? all : all.where("key", ">", after)).execute();
  return { revision: head?.revision ?? 0, entries: rows.slice(0, limit).map(toEntry), more: rows.length > limit };
}

export function putEntry(transaction: Transaction, write: EntryWrite): Promise<NotebookResult> {
  const json: string | undefined = JSON.stringify(write.value);
  if (json === undefined) throw invalid("value", "something that JSON can hold", write.value);
  return change(transaction, write, json, requireNumber("maxEntries", write.maxEntries, { min: 0, unlimited: true }));
}

export function deleteEntry(transaction: Transaction, deletion: EntryDeletion): Promise<NotebookResult> {
  return change(transaction, deletion, undefined, Infinity);
}

/** Writes to one collection take turns from here to their commits. */
function lockCollection(
  { db }: Transaction,
  account: string,
  collection: string,
): Promise<Tables["notebook_collections"]> {
  return db
    .insertInto("notebook_collections")
    .values({ account, collection, revision: 0, entries: 0 })
    .onConflict((conflict) =>
      conflict.columns(KEYS.notebook_collections).doUpdateSet({ revision: sql`notebook_collections.revision` }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Without a value, it deletes. */
async function change(
  transaction: Transaction,
  request: EntryDeletion,
  value: string | undefined,
  maxEntries: number,
): Promise<NotebookResult> {
  const { db } = transaction;
  const { account, collection, key, expectedRevision, requestId } = request;
  for (const [name, text] of Object.entries({ account, collection, key, requestId: requestId ?? "" })) {
    requireText(name, text, LONGEST_NAME);
  }
  const head = await lockCollection(transaction, account, collection);
  if (requestId !== undefined) {
    const done = await db
      .selectFrom("notebook_requests")
      .select("revision")
      .where("account", "=", account)
      .where("id", "=", requestId)
      .executeTakeFirst();
    if (done) return { outcome: "unchanged", revision: done.revision };
  }
  const settle = async (outcome: "written" | "unchanged", revision: number): Promise<NotebookResult> => {
    if (requestId !== undefined) {
      const until = (await readClock(transaction)) + COMMANDS_KEPT_MS;
      await putRows(transaction, "notebook_requests", [{ account, id: requestId, revision, until }], "keep");
    }
    return { outcome, revision };
  };

  const old = await entriesOf(transaction, account, collection).where("key", "=", key).executeTakeFirst();
  if (!old && value === undefined) return settle("unchanged", head.revision);
  if (expectedRevision !== undefined && expectedRevision !== (old?.revision ?? 0)) {
    if (old && old.value === value && old.revision > expectedRevision) return settle("unchanged", old.revision);
    return { outcome: "conflict", revision: old?.revision ?? 0 };
  }
  if (!old && head.entries >= maxEntries) return { outcome: "full", revision: head.revision };

  const revision = head.revision + 1;
  if (value === undefined) {
    await db
      .deleteFrom("notebook_entries")
      .where("account", "=", account)
      .where("collection", "=", collection)
      .where("key", "=", key)
      .execute();
  } else {
    await putRows(transaction, "notebook_entries", [{ account, collection, key, value, revision }]);
  }
  const entries = head.entries - (old ? 1 : 0) + (value === undefined ? 0 : 1);
  await putRows(transaction, "notebook_collections", [{ account, collection, revision, entries }]);
  return settle("written", revision);
}
