import { createHash } from "node:crypto";
import type { Transaction } from "../database.ts";
import type { Lockout, StoredAccount } from "../store.ts";
import { KEYS } from "../tables.ts";
import { toLocatedEntity } from "./entities.ts";
import { count, fromNow, putRows, readClock } from "./rows.ts";
import { readStandings } from "./standings.ts";

const LOCKOUT = ["account", "map", "instance", "until as untilMs"] as const;

export function beginSession(transaction: Transaction, account: string): Promise<number> {
  return count(transaction, "sessions", account);
}

/** In the order given. */
export async function readAccounts(transaction: Transaction, accounts: string[]): Promise<StoredAccount[]> {
  const { db } = transaction;
  const counters = await db
    .selectFrom("counters")
    .select(["name", "value"])
    .where("kind", "=", "sessions")
    .where("name", "in", accounts)
    .execute();
  const rows = await db
    .selectFrom("characters")
    .innerJoin("entities", "entities.id", "characters.entity")
    .select("account")
    .selectAll("entities")
    .where("account", "in", accounts)
    .execute();
  const sessions = new Map(counters.map(({ name, value }) => [name, value]));
  const characters = new Map(rows.map((row) => [row.account, row]));
  const standings = await readStandings(transaction, accounts);
  return accounts.map((account, i) => {
    const row = characters.get(account);
    return { session: sessions.get(account) ?? 0, ...(row && { character: toLocatedEntity(row) }), ...standings[i] };
  });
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
