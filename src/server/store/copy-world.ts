import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { WayfareError } from "../../base/errors.ts";
import type { Transaction } from "./database.ts";
import { openPostgres, PATIENT } from "./postgres/postgres-database.ts";
import { pagesOf, putRows } from "./queries/rows.ts";
import { openDataFolder, requireWorldIn } from "./sqlite/data-folder.ts";
import { KEYS, type TableName, type Tables } from "./tables.ts";

/** Both stores are brought to the same format as they are opened. */
const TABLES = (Object.keys(KEYS) as TableName[]).filter((table) => table !== "formats");

export type RowCounts = Partial<Record<TableName, number>>;

async function requireEmpty(target: Transaction): Promise<void> {
  // No server can begin to write until the copy is whole.
  await sql`lock table ${sql.join(TABLES.map(sql.table))} in exclusive mode`.execute(target.db);
  for (const table of TABLES) {
    if ((await pagesOf(target, table).next()).done) continue;
    const message = `The database already holds a world (its ${table} table has rows), so nothing was copied. Name an empty one.`;
    throw new WayfareError("store-not-empty", message);
  }
}

/** Reads the table from both, compares every value, and gives the number of rows. */
async function verifyTable(source: Transaction, target: Transaction, table: TableName): Promise<number> {
  const [originals, copies] = [pagesOf(source, table), pagesOf(target, table)];
  for (let rows = 0; ; ) {
    const [original, copy] = [await originals.next(), await copies.next()];
    if (!isDeepStrictEqual(original, copy)) {
      throw new WayfareError(
        "copy-differs",
        `The copy of ${table} differs from the original, so none of the copy was kept.`,
      );
    }
    if (original.done) return rows;
    rows += original.value.length;
  }
}

async function copyTables(source: Transaction, target: Transaction, added: Tables["constants"][]): Promise<RowCounts> {
  await requireEmpty(target);
  const counts: RowCounts = {};
  for (const table of TABLES) {
    for await (const page of pagesOf(source, table)) await putRows(target, table, page);
    counts[table] = await verifyTable(source, target, table);
    await sql`analyze ${sql.table(table)}`.execute(target.db);
  }
  await putRows(target, "constants", added);
  return counts;
}

/**
 * Copies a stopped SQLite world into an empty PostgreSQL database, in one transaction that commits only if all is equal.
 * `added` are constants that the folder kept outside the store.
 */
export async function copyWorld(
  folder: string,
  database: string,
  added: Tables["constants"][] = [],
): Promise<RowCounts> {
  requireWorldIn(folder);
  const sqlite = await openDataFolder(folder);
  try {
    const postgres = await openPostgres(database, PATIENT);
    return await postgres
      .write((target) => sqlite.read((source) => copyTables(source, target, added)))
      .finally(() => postgres.close());
  } finally {
    await sqlite.close();
  }
}
