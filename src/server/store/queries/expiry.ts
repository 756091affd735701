import { type RawBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import { stateKeys, type Unit } from "../store.ts";
import { KEYS, type TableName, type Tables } from "../tables.ts";
import { count, deleteRows, fromNow } from "./rows.ts";

const DEAD_HOSTS_KEPT_MS = 3_600_000;
/** For each table at each call, so that the first one after a long stop is as quick as any. */
const MOST_FORGOTTEN = 5000;
/** After the time at which nothing can reach it. It covers clocks that differ. */
const SWEEP_DELAY_MS = 24 * 3_600_000;
/** Guests and instances at each call. */
const MOST_SWEPT = 20;

export const RESERVATION_HOLDS = sql<boolean>`exists (
  select 1 from units where units.unit = reservations.maker and units.epoch = reservations.epoch)`;

/** Only saves room: readers pass over what has expired. It never waits for another host's transaction. */
export async function forgetExpired(transaction: Transaction): Promise<void> {
  const { db, now, skipLocked } = transaction;
  const ended = sql`until <= ${now()}`;
  const expired: [TableName, RawBuilder<unknown>][] = [
    ["commands", ended],
    ["lockouts", ended],
    ["bans", ended],
    ["notebook_requests", ended],
    ["pairing_codes", ended],
    ["reservations", sql`not ${RESERVATION_HOLDS}`],
    ["hosts", sql`alive_until <= ${fromNow(transaction, -DEAD_HOSTS_KEPT_MS)}`],
  ];
  for (const [name, condition] of expired) {
    const [table, key] = [sql.table(name), sql.join(KEYS[name].map(sql.ref))];
    await sql`delete from ${table} where (${key}) in (
      select ${key} from ${table} where ${condition} limit ${sql.lit(MOST_FORGOTTEN)} ${skipLocked})`.execute(db);
  }
}

/** A later time that is scheduled already stays. */
export async function scheduleSweep(
  transaction: Transaction,
  kind: Tables["sweeps"]["kind"],
  name: string,
  reachableForMs: number,
): Promise<void> {
  const until = fromNow(transaction, reachableForMs + SWEEP_DELAY_MS);
  await transaction.db
    .insertInto("sweeps")
    .values({ kind, name, until })
    .onConflict((conflict) => conflict.columns(KEYS.sweeps).doUpdateSet({ until }).where("sweeps.until", "<", until))
    .execute();
}

export function keepGuest(transaction: Transaction, account: string, forMs: number): Promise<void> {
  return scheduleSweep(transaction, "guest", account, forMs);
}

export async function sweep(transaction: Transaction, instancedMaps: string[]): Promise<void> {
  const { db, now, skipLocked } = transaction;
  const { rows } = await sql<Tables["sweeps"]>`delete from sweeps where (kind, name) in (
    select kind, name from sweeps where until <= ${now()} limit ${sql.lit(MOST_SWEPT)} ${skipLocked})
    returning kind, name`.execute(db);
  for (const { kind, name } of rows) {
    if (kind === "instance") await sweepInstance(transaction, name);
    else await sweepGuest(transaction, name, instancedMaps);
  }
}

/** Its other creatures stay, with what they know, since other players can meet them. */
async function sweepGuest(transaction: Transaction, account: string, instancedMaps: string[]): Promise<void> {
  const { db } = transaction;
  const character = db.selectFrom("characters").select("entity").where("account", "=", account);
  await db.deleteFrom("entities").where("id", "in", character).where("state", "=", "logged-out").execute();
  // A character that is still in a zone is that zone's to write, and may have a player on an old socket.
  if (await db.selectFrom("entities").select("id").where("id", "in", character).executeTakeFirst())
    return scheduleSweep(transaction, "guest", account, 0);
  for (const map of instancedMaps) await sweepInstance(transaction, `${map}#${account}`, account);
  for (const table of ["characters", "lockouts", "notebook_collections", "notebook_entries"] as const)
    await deleteRows(transaction, table, "account", [account]);
  await deleteRows(transaction, "journey_ends", "owner", [account]);
  await deleteRows(transaction, "states", "key", [stateKeys.tracker(account)]);
  await db
    .deleteFrom("counters")
    .where("kind", "in", ["sessions", "journey-ends"])
    .where("name", "=", account)
    .execute();
  if (!(await db.selectFrom("entities").select("id").where("owner", "=", account).limit(1).executeTakeFirst()))
    await deleteRows(transaction, "knowledge", "key", [`owner:${account}`]);
}

/** Deletes every trace of an instance that is not in use: one that was reset and not visited since, or `guest`'s own. */
async function sweepInstance(transaction: Transaction, zone: Unit, guest?: string): Promise<void> {
  const { db } = transaction;
  const isKept =
    guest === undefined
      ? sql`exists (select 1 from headers where zone = ${zone}) or exists (select 1 from entities where zone = ${zone})`
      : sql`exists (select 1 from entities where zone = ${zone} and owner <> ${guest})`;
  const unit = await db
    .deleteFrom("units")
    .where("unit", "=", zone)
    .where("host", "is", null)
    .where(
      sql<boolean>`not (${isKept} or exists (select 1 from parcels where destination = ${zone})
        or exists (select 1 from calls where destination = ${zone}))`,
    )
    .returning("epoch")
    .executeTakeFirst();
  if (!unit) return;
  await count(transaction, "epochs", "", unit.epoch - Math.min(unit.epoch, await count(transaction, "epochs", "", 0)));
  for (const table of ["headers", "edits", "knowledge", "entities"] as const)
    await deleteRows(transaction, table, "zone", [zone]);
  await deleteRows(transaction, "states", "key", [stateKeys.zoneNotes(zone)]);
  await db.deleteFrom("counters").where("kind", "=", "parcels").where("name", "=", zone).execute();
}
