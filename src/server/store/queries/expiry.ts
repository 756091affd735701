import { type RawBuilder, sql } from "kysely";
import { decodeData } from "../../../base/plain-data.ts";
import type { Transaction } from "../database.ts";
import { knowledgeKeyOf, stateKeys, type Unit } from "../store.ts";
import { unitTypeOf } from "../stored-game.ts";
import { KEYS, type TableName, type Tables } from "../tables.ts";
import { count, deleteRows, fromNow } from "./rows.ts";

const DEAD_HOSTS_KEPT_MS = 3_600_000;
/** For each table at each call, so that the first one after a long stop is as quick as any. */
const MOST_FORGOTTEN = 5000;
/** After the time at which nothing can reach it. It covers clocks that differ. */
const SWEEP_DELAY_MS = 24 * 3_600_000;
/** Guests and instances at each call. */
const MOST_SWEPT = 20;
const MOST_LOOKED_AT = 500;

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
async function scheduleSweep(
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

export async function wipe(transaction: Transaction, zone: Unit): Promise<void> {
  const { db } = transaction;
  await scheduleSweep(transaction, "instance", zone, 0);
  for (const table of ["headers", "edits", "knowledge"] as const) {
    await db.deleteFrom(table).where("zone", "=", zone).execute();
  }
  await db
    .deleteFrom("entities")
    .where("zone", "=", zone)
    .where("state", "=", "present")
    .where("owner", "is", null)
    .execute();
}

export async function wipeExpired(
  transaction: Transaction,
  createdBeforeMs: [unitType: string, ms: number][],
  after: Unit,
): Promise<Unit | undefined> {
  const limits = new Map(createdBeforeMs);
  const prefix = stateKeys.zoneNotes("");
  const rows = await transaction.db
    .selectFrom("states")
    .select(["key", "value"])
    .where("key", ">", prefix + after)
    .orderBy("key")
    .limit(MOST_LOOKED_AT)
    .execute();
  let tried = 0;
  for (const { key, value } of rows) {
    if (!key.startsWith(prefix)) return undefined;
    const zone = key.slice(prefix.length);
    const limitMs = limits.get(unitTypeOf(zone));
    if (limitMs === undefined || (decodeData(value) as { createdAtMs: number }).createdAtMs >= limitMs - SWEEP_DELAY_MS)
      continue;
    await wipeUnlessInUse(transaction, zone, value);
    if (++tried === MOST_SWEPT) return zone;
  }
  return rows.at(MOST_LOOKED_AT - 1)?.key.slice(prefix.length);
}

/** `notes` are what it was judged by. */
async function wipeUnlessInUse(transaction: Transaction, zone: Unit, notes: Uint8Array): Promise<void> {
  const key = stateKeys.zoneNotes(zone);
  const [map, instance] = [zone.slice(0, zone.indexOf("#")), zone.slice(zone.indexOf("#") + 1)];
  // This locks the unit's row, so that no host takes it meanwhile, and fences out one that is long dead.
  const unit = await transaction.db
    .updateTable("units")
    .set({ host: null, epoch: sql`epoch + 1` })
    .where("unit", "=", zone)
    .where(sql<boolean>`not exists (select 1 from hosts where hosts.host = units.host)`)
    .returning("unit")
    .executeTakeFirst();
  if (!unit) return;
  const { rows } = await sql`select 1 from states where key = ${key} and value = ${notes}
    and not exists (select 1 from entities where zone = ${zone} and state <> 'logged-out' and owner is not null)
    and not exists (select 1 from lockouts where map = ${map} and instance = ${instance} and until > ${transaction.now()})
    and not exists (select 1 from reservations where destination = ${zone})
    and not (${awaitsAnything(zone)})`.execute(transaction.db);
  if (rows.length === 0) return;
  await wipe(transaction, zone);
  await deleteRows(transaction, "states", "key", [key]);
}

function awaitsAnything(zone: Unit): RawBuilder<boolean> {
  return sql`exists (select 1 from parcels where destination = ${zone}) or exists (select 1 from calls where destination = ${zone})`;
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
    await deleteRows(transaction, "knowledge", "key", [knowledgeKeyOf(account)]);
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
    .where(sql<boolean>`not (${isKept} or ${awaitsAnything(zone)})`)
    .returning("epoch")
    .executeTakeFirst();
  if (!unit) return;
  await count(transaction, "epochs", "", unit.epoch - Math.min(unit.epoch, await count(transaction, "epochs", "", 0)));
  for (const table of ["headers", "edits", "knowledge", "entities"] as const)
    await deleteRows(transaction, table, "zone", [zone]);
  await deleteRows(transaction, "states", "key", [stateKeys.zoneNotes(zone), stateKeys.suspectCall(zone)]);
  await db.deleteFrom("counters").where("kind", "=", "parcels").where("name", "=", zone).execute();
}
