import { upgrade } from "./migrations/upgrade.ts";
import { type OpenStore, type StoreMeans, storeOver } from "./sql-store.ts";
import { SqliteConnection } from "./sqlite/connection.ts";
import { SqliteDatabase } from "./sqlite/sqlite-database.ts";

/**
 * The real queries over SQLite in memory, in this thread and on the given clock. It uses no timers and no files: every
 * call settles by microtasks alone, so the same calls always give the same results in the same order.
 *
 * libsql frees its memory only when the event loop turns, so let it turn between one store and the next.
 */
export function openMemoryStore(nowMs: () => number, means?: StoreMeans): OpenStore {
  const connection = new SqliteConnection(":memory:");
  connection.exec("pragma temp_store = memory");
  const database = new SqliteDatabase(connection, { nowMs });
  // Calls queue up behind it.
  void database.write(upgrade);
  return storeOver(database, means);
}
