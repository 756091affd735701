import type { Transaction } from "../database.ts";
import { CALLS_READ, type Inbox, type Piece, type StoredZone, type Unit } from "../store.ts";
import { toStoredEntity } from "./entities.ts";
import { RESERVATION_HOLDS } from "./expiry.ts";
import { pagesOf } from "./rows.ts";

async function readPieces(transaction: Transaction, table: "edits" | "knowledge", zone: Unit): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for await (const page of pagesOf(transaction, table, { zone }))
    for (const { key, value } of page) pieces.push({ key, value });
  return pieces;
}

export async function loadZone(transaction: Transaction, zone: Unit): Promise<StoredZone> {
  const header = await transaction.db.selectFrom("headers").select("value").where("zone", "=", zone).executeTakeFirst();
  const stored: StoredZone = {
    ...(header && { header: header.value }),
    entities: [],
    edits: await readPieces(transaction, "edits", zone),
    knowledge: await readPieces(transaction, "knowledge", zone),
  };
  for await (const page of pagesOf(transaction, "entities", { zone, state: "present" }))
    stored.entities.push(...page.map(toStoredEntity));
  return stored;
}

export async function readInbox({ db }: Transaction, zone: Unit): Promise<Inbox> {
  const transfers = await db
    .selectFrom("parcels")
    .select(["id", "contents"])
    .where("destination", "=", zone)
    .orderBy("number")
    .execute();
  const calls = await db
    .selectFrom("calls")
    .select(["id", "contents"])
    .where("destination", "=", zone)
    .orderBy("number")
    .orderBy("id")
    .limit(CALLS_READ)
    .execute();
  const reservations = await db
    .selectFrom("reservations")
    .select("id")
    .where("destination", "=", zone)
    .where(RESERVATION_HOLDS)
    .orderBy("id")
    .execute();
  return { transfers, calls, reservations: reservations.map(({ id }) => id) };
}

export function knowledgeOf({ db }: Transaction, key: string): Promise<{ zone: Unit; value: Uint8Array }[]> {
  return db.selectFrom("knowledge").select(["zone", "value"]).where("key", "=", key).orderBy("zone").execute();
}
