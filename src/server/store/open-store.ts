import type { OpenStore } from "./sql-store.ts";
import { openThreadedStore } from "./sqlite/threaded-store.ts";

export type { OpenStore };

export interface StoreOptions {
  /** The folder of a SQLite world. It is made if need be, and locked until the store is closed. */
  data?: string;
  /** A PostgreSQL URL. With it, `data` is not used. */
  database?: string;
  /** For a server on PostgreSQL: whether it has no bus to share the database by. Other commands leave it out. */
  alone?: boolean;
  /** For a server on PostgreSQL: its name as a host, under which the others can tell that its process has ended. */
  host?: string;
  /** Leaves an older format as it is, for `reviseGame` to upgrade. So a game that is refused alters nothing. */
  keepFormat?: boolean;
}

/** With neither option, the world is in memory and ends with the process. Only the database that is used is loaded. */
export async function openStore({ data, database, alone, host, keepFormat }: StoreOptions = {}): Promise<OpenStore> {
  if (database !== undefined) {
    const { connectPostgres, openPostgres, PATIENT } = await import("./postgres/postgres-database.ts");
    const { storeOver } = await import("./sql-store.ts");
    const { claimDatabase, hasGone } = await import("./postgres/claim.ts");
    const postgres = await openPostgres(database, undefined, keepFormat);
    const claimed = alone === undefined ? postgres : await claimDatabase(postgres, database, alone, host);
    return storeOver(claimed, { hasGone, openPatient: () => connectPostgres(database, PATIENT) });
  }
  if (data !== undefined) return openThreadedStore(data, keepFormat);
  const { openMemoryStore } = await import("./memory-store.ts");
  return openMemoryStore(Date.now);
}
