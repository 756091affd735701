import type { Database } from "./database.ts";
import { connectPostgres, PATIENT } from "./postgres/postgres-database.ts";
import { rehearseRevision } from "./queries/revise-game.ts";
import type { Reviser } from "./revision.ts";
import { SqliteConnection } from "./sqlite/connection.ts";
import { LOCK_WAIT_MS, requireWorldIn } from "./sqlite/data-folder.ts";
import { SqliteDatabase } from "./sqlite/sqlite-database.ts";

/** Without the folder's lock. Its transaction keeps it at one moment while a server goes on writing. */
function openToRead(folder: string): Database {
  const connection = new SqliteConnection(requireWorldIn(folder), LOCK_WAIT_MS);
  connection.exec("pragma query_only = on; begin");
  return new SqliteDatabase(connection, { nowMs: Date.now });
}

/** Shows a reviser a store of any format, which may be in use. It creates and alters nothing. */
export async function rehearseOn(store: { data: string } | { database: string }, reviser: Reviser): Promise<void> {
  const database = "data" in store ? openToRead(store.data) : await connectPostgres(store.database, PATIENT);
  await database.read((transaction) => rehearseRevision(transaction, reviser)).finally(() => database.close());
}
