import { createHash } from "node:crypto";
import type { Transaction } from "../database.ts";
import type { Lockout, StoredAccount } from "../store.ts";
import { KEYS } from "../tables.ts";
import { findEntity } from "./entities.ts";
import { count, fromNow, putRows, readClock } from "./rows.ts";
import { readStanding } from "./standings.ts";

const LOCKOUT = ["account", "map", "instance", "until as untilMs"] as const;

export function beginSession(transaction: Transaction, account: string): Promise<number> {
  return count(transaction, "sessions", account);
}

export async function readAccount(transaction: Transaction, account: string): Promise<StoredAccount> {
  const { db } = transaction;
  const sessions = await db
    .selectFrom("counters")
    .select("value")
    .where("kind", "=", "sessions")
    .where("name", "=", account)
    .executeTakeFirst();
  const link = await db.selectFrom("characters").select("entity").where("account", "=", account).executeTakeFirst();
  const character = link && (await findEntity(transaction, link.entity));
  return {
    session: sessions?.value ?? 0,
    ...(character && { character }),
    ...(await readStanding(transaction, account)),
  };
}

export async function lockOut(
  transaction: Transaction,
  account: string,
  map: string,
  instance: string,
  forMs: number,
): Promise<Lockout> {
  const { db, now } = transaction;
  const binding = { instance, until: fromNow(transaction, forMs) };
  await db
    .insertInto("lockouts")
    .values({ account, map, ...binding })
    .onConflict((conflict) => conflict.columns(KEYS.lockouts).doUpdateSet(binding).where("lockouts.until", "<=", now()))
    .execute();
  return db
    .selectFrom("lockouts")
    .select(LOCKOUT)
    .where("account", "=", account)
    .where("map", "=", map)
    .executeTakeFirstOrThrow();
}

export function lockoutsOf({ db, now }: Transaction, account: string): Promise<Lockout[]> {
  return db
    .selectFrom("lockouts")
    .select(LOCKOUT)
    .where("account", "=", account)
    .where("until", ">", now())
    .orderBy("map")
    .execute();
}

export function lockoutsTo({ db, now }: Transaction, map: string, instance: string): Promise<Lockout[]> {
  return db
    .selectFrom("lockouts")
    .select(LOCKOUT)
    .where("map", "=", map)
    .where("instance", "=", instance)
    .where("until", ">", now())
    .orderBy("account")
    .execute();
}

function hashOf(code: string): string {
  return createHash("sha256").update(code, "utf16le").digest("base64url");
}

export async function keepPairingCode(
  transaction: Transaction,
  code: string,
  account: string,
  forMs: number,
): Promise<void> {
  const until = (await readClock(transaction)) + forMs;
  await putRows(transaction, "pairing_codes", [{ hash: hashOf(code), account, until }], "keep");
}

export async function redeemPairingCode({ db, now }: Transaction, code: string): Promise<string | undefined> {
  const redeemed = await db
    .deleteFrom("pairing_codes")
    .where("hash", "=", hashOf(code))
    .where("until", ">", now())
    .returning("account")
    .executeTakeFirst();
  return redeemed?.account;
}
