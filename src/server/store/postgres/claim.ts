// A server without a bus must have its database to itself. PostgreSQL's lock for that ends with the connection, so a
// server that was killed holds up nobody. It is held in a transaction, which a pooler keeps on one connection.
// Each node also holds a lock of its own there, by which the others tell a node that was killed from one that is slow.
import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import { WayfareError } from "../../../base/errors.ts";
import type { Database, Transaction } from "../database.ts";
import { retireAllHosts } from "../queries/leases.ts";
import { connectPostgres, type PostgresTimeouts } from "./postgres-database.ts";

/** "wayn" in ASCII. */
const NODE_LOCK = 0x7761796e;
/** The lock of a machine that has gone silent ends after `idleMs`. */
const TIMEOUTS: PostgresTimeouts = { connectMs: 3000, statementMs: 4000, idleMs: 5000 };
/** Often, because a host that stalls between losing its lock and taking it again is taken for dead. */
const PING_MS = 250;
/** Together, long enough for a process that was just killed to be gone. */
const TRIES = 10;
const TRY_MS = 100;

async function lock({ db }: Transaction, alone: boolean): Promise<void> {
  const take = sql.raw(alone ? "pg_try_advisory_xact_lock" : "pg_try_advisory_xact_lock_shared");
  for (let tries = 0; tries < TRIES; tries++) {
    const { rows } = await sql<{ taken: boolean }>`select ${take}(${sql.lit(NODE_LOCK)}) as taken`.execute(db);
    if (rows[0].taken) return;
    await pause(TRY_MS);
  }
  const rival = alone
    ? "Another Wayfare server is using this database"
    : "A Wayfare server without NATS is using this database";
  throw new WayfareError("store-in-use", `${rival}. Stop it first, or give every node the same --nats.`);
}

/** Two nodes that share a key only make each other's death take a whole lease to notice. */
function keysOf(host: string): RawBuilder<unknown> {
  return sql`${sql.lit(NODE_LOCK)}, ${sql.lit(createHash("sha256").update(host).digest().readUInt32BE() >>> 1)}`;
}

export async function hasGone({ db }: Transaction, host: string): Promise<boolean> {
  const { rows } = await sql<{ free: boolean }>`select pg_try_advisory_xact_lock(${keysOf(host)}) as free`.execute(db);
  return rows[0].free;
}

/** Gives the database with a lock that lasts until it is closed: for one server `alone`, or shared by a cluster's. */
export async function claimDatabase(database: Database, address: string, alone: boolean, host = ""): Promise<Database> {
  const holder = await connectPostgres(address, TIMEOUTS);
  const closing = new AbortController();
  const stillOpen = (): Promise<boolean> => pause(PING_MS, true, { signal: closing.signal }).catch(() => false);
  const hold = (onLocked?: () => void): Promise<void> =>
    holder.write(async (transaction) => {
      await lock(transaction, alone);
      await sql`select pg_advisory_xact_lock_shared(${keysOf(host)})`.execute(transaction.db);
      onLocked?.();
      while (await stillOpen()) await sql`select 1`.execute(transaction.db);
    });
  const close = async (): Promise<void> => {
    await database.close();
    closing.abort();
    await holder.close();
  };
  try {
    await new Promise<void>((resolve, reject) => {
      void hold(resolve).catch(async (error: unknown) => {
        reject(error);
        // A lock that was lost with its connection is taken again. Meanwhile, epochs keep every write safe.
        while (await stillOpen()) await hold().catch(() => {});
      });
    });
    // Their leases need not be waited out.
    if (alone) await database.write(retireAllHosts);
  } catch (error) {
    await close();
    throw error;
  }
  return { read: (work) => database.read(work), write: (work, isUrgent) => database.write(work, isUrgent), close };
}
