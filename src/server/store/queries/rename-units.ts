import { type RawBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import type { Renames } from "../revision.ts";
import { stateKeys } from "../store.ts";
import { KEYS, type TableName } from "../tables.ts";
import { count } from "./rows.ts";

/** No unit's name and no state's key begins so. Names pass through it, so that two can be exchanged. */
const MOVING = "#moving/";

interface NamedColumn {
  table: TableName;
  column: string;
  /** What stands before the name. */
  prefix?: string;
  only?: RawBuilder<boolean>;
}

/** Where the names of maps, zones and services stand. Entities are renamed one by one, and reservations end with leases. */
const NAMED: NamedColumn[] = [
  { table: "units", column: "unit" },
  { table: "headers", column: "zone" },
  { table: "edits", column: "zone" },
  { table: "knowledge", column: "zone" },
  { table: "parcels", column: "destination" },
  { table: "calls", column: "destination" },
  { table: "counters", column: "name", only: sql`kind = 'parcels'` },
  { table: "sweeps", column: "name", only: sql`kind = 'instance'` },
  { table: "lockouts", column: "map" },
  { table: "journey_ends", column: "map" },
  { table: "states", column: "key", prefix: stateKeys.zoneNotes("") },
];
const SERVICE_STATES: NamedColumn = { table: "states", column: "key" };

const text = (value: string): RawBuilder<string> => sql`cast(${value} as text)`;

/** By a range, which an index serves. */
function beginsWith(column: RawBuilder<unknown>, start: string): RawBuilder<boolean> {
  const after = start.slice(0, -1) + String.fromCharCode(start.charCodeAt(start.length - 1) + 1);
  return sql`(${column} >= ${start} and ${column} < ${after})`;
}

async function renameIn({ db }: Transaction, named: NamedColumn, names: Renames["maps"]): Promise<void> {
  const { prefix = "", only = sql`1 = 1` } = named;
  const [table, column] = [sql.table(named.table), sql.ref(named.column)];
  for (const [from, to] of names) {
    const old = prefix + from;
    // A service's name may hold the marks that end a map's.
    const starts = from.startsWith("#") ? [] : [`${old}#`, `${old}:`];
    const matches = sql.join([sql`${column} = ${old}`, ...starts.map((start) => beginsWith(column, start))], sql` or `);
    await sql`update ${table} set ${column} = ${text(MOVING + prefix + to)} || substr(${column}, length(${text(old)}) + 1)
      where ${only} and (${matches})`.execute(db);
  }
  const settled = sql`substr(${column}, ${sql.lit(MOVING.length + 1)})`;
  const moving = sql`${only} and ${beginsWith(column, MOVING)}`;
  const key: readonly string[] = KEYS[named.table];
  if (key.includes(named.column)) {
    // What is in the way is a leftover, such as the lease of a zone that was never stored.
    const coming = sql.join(key.map((name) => (name === named.column ? settled : sql.ref(name))));
    await sql`delete from ${table} where (${sql.join(key.map(sql.ref))}) in (select ${coming} from ${table} where ${moving})`.execute(
      db,
    );
  }
  await sql`update ${table} set ${column} = ${settled} where ${moving}`.execute(db);
}

/** `services` are the names of their units. No host may be running. */
export async function renameUnits(transaction: Transaction, { maps, services }: Renames): Promise<void> {
  if (maps.length + services.length === 0) return;
  const { db } = transaction;
  // Ids and fences rest on a name never having the same epoch twice, so all go past any that there has been.
  const { last } = await db
    .selectFrom("units")
    .select(({ fn }) => fn.max("epoch").as("last"))
    .executeTakeFirstOrThrow();
  const epoch = await count(transaction, "epochs", "", (last ?? 0) + 1);
  await db.updateTable("units").set({ epoch }).execute();
  for (const named of NAMED) await renameIn(transaction, named, [...maps, ...services]);
  await renameIn(transaction, SERVICE_STATES, services);
}
