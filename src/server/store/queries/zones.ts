import { type RawBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import {
  CALLS_READ,
  type Inbox,
  knowledgeKeyOf,
  type Piece,
  type StoredEntity,
  type StoredZone,
  type Unit,
} from "../store.ts";
import { toStoredEntity } from "./entities.ts";
import { RESERVATION_HOLDS } from "./expiry.ts";
import { batchesOf, pagesOf } from "./rows.ts";

/** The keys of owners' beliefs lie between these. */
const [FIRST_OWNER, PAST_OWNERS] = ["owner:", "owner;"];

async function readPieces(
  transaction: Transaction,
  table: "edits" | "knowledge",
  zone: Unit,
  condition?: RawBuilder<boolean>,
): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for await (const page of pagesOf(transaction, table, { zone }, undefined, condition))
    for (const { key, value } of page) pieces.push({ key, value });
  return pieces;
}

export async function readHeader({ db }: Transaction, zone: Unit): Promise<Uint8Array | undefined> {
  return (await db.selectFrom("headers").select("value").where("zone", "=", zone).executeTakeFirst())?.value;
}

export async function loadZone(transaction: Transaction, zone: Unit): Promise<StoredZone> {
  const header = await readHeader(transaction, zone);
  const entities: StoredEntity[] = [];
  for await (const page of pagesOf(transaction, "entities", { zone, state: "present" }))
    entities.push(...page.map(toStoredEntity));
  const { pieces, hasMore } = await readOwnersKnowledge(transaction, zone, entities);
  return {
    ...(header && { header }),
    entities,
    edits: await readPieces(transaction, "edits", zone),
    knowledge: [
      ...(await readPieces(transaction, "knowledge", zone, sql`key < ${FIRST_OWNER}`)),
      ...pieces,
      ...(await readPieces(transaction, "knowledge", zone, sql`key >= ${PAST_OWNERS}`)),
    ],
    ...(hasMore && { hasAbsentOwners: true }),
  };
}

/** Its cost follows the entities, however many owners have been in the zone. */
async function readOwnersKnowledge(
  { db }: Transaction,
  zone: Unit,
  entities: StoredEntity[],
): Promise<{ pieces: Piece[]; hasMore: boolean }> {
  const rows = db.selectFrom("knowledge").where("zone", "=", zone).orderBy("key");
  const owners = new Set(entities.flatMap(({ owner }) => owner ?? []));
  const pieces: Piece[] = [];
  for (const keys of batchesOf(Array.from(owners, knowledgeKeyOf).sort()))
    pieces.push(...(await rows.select(["key", "value"]).where("key", "in", keys).execute()));
  const all = rows.select("key").where("key", ">=", FIRST_OWNER).where("key", "<", PAST_OWNERS);
  return { pieces, hasMore: (await all.limit(1).offset(pieces.length).executeTakeFirst()) !== undefined };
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
