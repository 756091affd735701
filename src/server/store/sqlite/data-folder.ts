import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { WayfareError } from "../../../base/errors.ts";
import type { Database } from "../database.ts";
import { createIfEmpty, readFormat, upgrade } from "../migrations/upgrade.ts";
import { keepGuest } from "../queries/expiry.ts";
import { GAME_FORMAT } from "../queries/game.ts";
import { retireAllHosts } from "../queries/leases.ts";
import { SqliteConnection } from "./connection.ts";
import { SqliteDatabase } from "./sqlite-database.ts";

/** Long enough for a process that was just killed to be gone, and for a backup to begin reading. */
export const LOCK_WAIT_MS = 1000;

const SETTINGS = `
  pragma journal_mode = wal;
  pragma synchronous = full;
  pragma fullfsync = on;
  pragma journal_size_limit = ${64 * 2 ** 20};
  pragma cache_size = -${32 * 1024};
  pragma temp_store = memory;`;

/** Absolute, because libsql takes a name such as "file:x" or "http://x" for a URL. */
export function worldFileIn(folder: string): string {
  return resolve(folder, "world.sqlite");
}

/** For commands that must not take a mistyped folder for an empty world. */
export function requireWorldIn(folder: string): string {
  const file = worldFileIn(folder);
  if (existsSync(file)) return file;
  throw new WayfareError(
    "no-world",
    `There is no stored world in ${resolve(folder)}. Name the server's folder with --data.`,
  );
}

/** A world holds players' notebooks and may hold a secret, so only its owner can read it. */
export function createPrivateFile(file: string): void {
  closeSync(openSync(file, "a", 0o600));
}

function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Closing a file drops every lock that this process has on it, so one that exists must not be opened here.
    if (!existsSync(worldFileIn(folder))) createPrivateFile(worldFileIn(folder));
  } catch (error) {
    const message = `Cannot keep a world in ${folder}: ${(error as Error).message}. Name a folder that can be written.`;
    throw new WayfareError("store-failed", message, { cause: error });
  }
}

/**
 * Holds a transaction open on an empty database. SQLite does that with the system's own file lock, which ends with the
 * process however that ends, and it also tells two holders in one process apart.
 */
function lockFolder(folder: string): SqliteConnection {
  const lock = new SqliteConnection(join(resolve(folder), "world.lock"), LOCK_WAIT_MS);
  try {
    lock.exec("pragma journal_mode = off; begin exclusive");
    return lock;
  } catch (error) {
    lock.close();
    if ((error as WayfareError).code !== "store-in-use") throw error;
    const message = `Another Wayfare server is using ${resolve(folder)}. Stop it first, or name another data folder.`;
    throw new WayfareError("store-in-use", message);
  }
}

/** Opens the folder's world, or makes one, for this caller alone. It blocks the thread whenever it waits for the disk. */
export async function openDataFolder(folder: string, keepFormat = false): Promise<Database> {
  prepareFolder(folder);
  const lock = lockFolder(folder);
  let connection: SqliteConnection | undefined;
  try {
    connection = new SqliteConnection(worldFileIn(folder), LOCK_WAIT_MS);
    const database = new SqliteDatabase(connection, { nowMs: Date.now, gather: setImmediate });
    // Before the settings, some of which write to the file.
    await database.read(readFormat);
    connection.exec(SETTINGS);
    await database.write(keepFormat ? createIfEmpty : upgrade);
    await database.write(retireAllHosts);
    return {
      read: (work) => database.read(work),
      write: (work) => database.write(work),
      close: () => database.close().finally(() => lock.close()),
    };
  } catch (error) {
    connection?.close();
    lock.close();
    throw error;
  }
}

/** Puts off a guest's sweep, also while a server has the folder. A world that is missing or older has no sweeps. */
export async function keepGuestInFolder(folder: string, account: string, forMs: number): Promise<void> {
  if (!existsSync(worldFileIn(folder))) return;
  const connection = new SqliteConnection(worldFileIn(folder), LOCK_WAIT_MS);
  const database = new SqliteDatabase(connection, { nowMs: Date.now, gather: setImmediate });
  try {
    if ((await database.read(readFormat)) >= GAME_FORMAT)
      await database.write((transaction) => keepGuest(transaction, account, forMs));
  } finally {
    await database.close();
  }
}
