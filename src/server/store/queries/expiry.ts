import { type RawBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import { KEYS, type TableName } from "../tables.ts";
import { fromNow } from "./rows.ts";

const DEAD_HOSTS_KEPT_MS = 3_600_000;
/** For each table at each call, so that the first one after a long stop is as quick as any. */
const MOST_FORGOTTEN = 5000;

export const RESERVATION_HOLDS = sql<boolean>`exists (
  select 1 from units where units.unit = reservations.maker and units.epoch = reservations.epoch)`;

/** Only saves room: readers pass over what has expired. It never waits for another host's transaction. */
export async function forgetExpired(transaction: Transaction): Promise<void> {
  const { db, now, skipLocked } = transaction;
  const ended = sql`until <= ${now()}`;
  const expired: [TableName, RawBuilder<unknown>][] = [
    ["commands", ended],
    ["lockouts", ended],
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
