import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from "kysely";
import type pg from "pg";
import { WayfareError } from "../../../base/errors.ts";
import { importPeer } from "../../peers/import-peer.ts";
import { ServiceUrl } from "../../peers/service-url.ts";
import { type Database, type Idiom, storeClosed, type Transaction, type Work } from "../database.ts";
import { createIfEmpty, upgrade } from "../migrations/upgrade.ts";
import { queriesOver, type Row } from "../query-builder.ts";
import { connectionSettings } from "./connection-settings.ts";
import { CONFLICT, explain } from "./postgres-errors.ts";

export interface PostgresTimeouts {
  /** To get a connection, new or from the pool. */
  connectMs: number;
  /** For one statement, with its waits for locks. The client waits a quarter longer, and then takes the server for lost. */
  statementMs: number;
  /** Between two statements of a write. So long can a paused node hold its zones' rows against their next host. */
  idleMs: number;
}

const SERVING: PostgresTimeouts = { connectMs: 3000, statementMs: 4000, idleMs: 3000 };
/** For migrations and for copying a world. */
export const PATIENT: PostgresTimeouts = { connectMs: 10_000, statementMs: 600_000, idleMs: 60_000 };

const CONNECTIONS = 10;
const ATTEMPTS = 3;
/** Any number that other programs are unlikely to lock: "wayf" in ASCII. */
const UPGRADE_LOCK = 0x77617966;

const IDIOM: Idiom = {
  integer: sql`bigint`,
  text: sql`text collate "C"`,
  bytes: sql`bytea`,
  now: () => sql`cast(floor(extract(epoch from statement_timestamp()) * 1000) as double precision)`,
  skipLocked: sql`for update skip locked`,
  tableNames: sql`select tablename as name from pg_tables where schemaname = 'wayfare'`,
  parameter: (number) => `$${number}`,
};

/** Settings are made for each transaction, and not for the session, so that they hold behind a pooler too. */
function openingsFor({ statementMs, idleMs }: PostgresTimeouts): { read: string; write: string } {
  const settings = `set local search_path = wayfare; set local statement_timeout = ${statementMs};
    set local extra_float_digits = 3; set local jit = off`;
  const idle = "set local idle_in_transaction_session_timeout";
  return {
    read: `begin isolation level repeatable read read only; ${settings}; ${idle} = ${PATIENT.idleMs}`,
    write: `begin isolation level read committed; ${settings}; ${idle} = ${idleMs};
      select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`,
  };
}

interface Pools {
  usual: pg.Pool;
  /** Heartbeats have a connection to themselves, so that a busy node does not lose its leases in a queue. */
  urgent: pg.Pool;
}

/** Whether the server is there, and may take a connection with TLS if this was without, or the other way round. */
function mayTakeAnotherWay(error: unknown): boolean {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return code === "28000" || /SSL|TLS|CERT/i.test(`${code} ${message}`);
}

/** Tries a server's ways in turn, and puts the one that works first. */
async function connectTo(ways: Pools[], pool: keyof Pools): Promise<pg.PoolClient> {
  const [first, second] = ways;
  try {
    return await first[pool].connect();
  } catch (error) {
    if (!second || !mayTakeAnotherWay(error)) throw error;
    const client = await second[pool].connect().catch((other: Error) => {
      // That the server has no TLS, or wants it, is not why the other way failed.
      throw mayTakeAnotherWay(other) && (error as { code?: string }).code === "28000" ? error : other;
    });
    ways.splice(0, 2, second, first);
    return client;
  }
}

/** Of several servers only the primary is of use, whatever target_session_attrs says. */
function requireWritable(client: pg.PoolClient, done: (error?: Error) => void): void {
  client.query("show transaction_read_only").then(({ rows }) => {
    done(rows[0].transaction_read_only === "on" ? new Error("the server is read-only") : undefined);
  }, done);
}

/** A broken connection is thrown away and the next call makes another, so there is nothing to do after a restart. */
class PostgresDatabase implements Database {
  private readonly url: ServiceUrl;
  /** For each server, each way to connect, as with and without TLS. What last worked is first. */
  private servers: Pools[][];
  private readonly openings: { read: string; write: string };
  private readonly running = new Set<Promise<unknown>>();
  private closing: Promise<void> | undefined;

  constructor({ Pool, types }: typeof pg, url: ServiceUrl, timeouts: PostgresTimeouts) {
    this.url = url;
    this.openings = openingsFor(timeouts);
    const getTypeParser = (type: number): unknown =>
      type === types.builtins.INT8 ? Number : types.getTypeParser(type);
    const servers = connectionSettings(url);
    const poolOf = (settings: pg.ClientConfig, max: number): pg.Pool =>
      new Pool({
        ...settings,
        verify: servers.length > 1 ? requireWritable : undefined,
        enableChannelBinding: true,
        fallback_application_name: "wayfare",
        max,
        connectionTimeoutMillis: timeouts.connectMs,
        query_timeout: timeouts.statementMs * 1.25,
        keepAlive: true,
        // A connection to a lost server never finishes closing, and must not keep the process alive.
        allowExitOnIdle: true,
        types: { getTypeParser } as pg.CustomTypesConfig,
      })
        // Unheard, these would end the process. A call that is hit by one rejects, which is report enough.
        .on("error", () => {})
        .on("connect", (client) => client.on("error", () => {}));
    this.servers = servers.map((ways) =>
      ways.map((way) => ({ usual: poolOf(way, CONNECTIONS), urgent: poolOf(way, 1) })),
    );
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.run("usual", this.openings.read, work);
  }

  write<Result>(work: Work<Result>, isUrgent = false): Promise<Result> {
    return this.run(isUrgent ? "urgent" : "usual", this.openings.write, work);
  }

  close(): Promise<void> {
    this.closing ??= Promise.allSettled(this.running).then(async () => {
      await Promise.all(this.servers.flat().flatMap(({ usual, urgent }) => [usual.end(), urgent.end()]));
    });
    return this.closing;
  }

  private async run<Result>(pool: keyof Pools, opening: string, work: Work<Result>): Promise<Result> {
    if (this.closing) throw storeClosed();
    const attempt = (left: number): Promise<Result> =>
      this.transact(pool, opening, work).catch((error: WayfareError) => {
        if (error.code === CONFLICT && left > 1) return attempt(left - 1);
        throw error;
      });
    const result = attempt(ATTEMPTS);
    this.running.add(result);
    return result.finally(() => this.running.delete(result));
  }

  private async connect(pool: keyof Pools): Promise<pg.PoolClient> {
    let failure: unknown;
    for (const server of this.servers) {
      try {
        const client = await connectTo(server, pool);
        if (server !== this.servers[0]) this.servers = [server, ...this.servers.filter((other) => other !== server)];
        return client;
      } catch (error) {
        // As in libpq, a server that refuses the user or lacks the database ends the search.
        if (/^(28|3D)/.test((error as { code?: string }).code ?? "")) throw error;
        failure ??= error;
      }
    }
    throw failure;
  }

  private async transact<Result>(pool: keyof Pools, opening: string, work: Work<Result>): Promise<Result> {
    const fail = (error: unknown): never => {
      throw explain(error, this.url);
    };
    const client = await this.connect(pool).catch(fail);
    const run = (text: string, values?: unknown[]): Promise<Row[]> =>
      client.query(text, values).then(({ rows }) => rows, fail);
    const db = queriesOver(
      {
        createAdapter: () => new PostgresAdapter(),
        createQueryCompiler: () => new PostgresQueryCompiler(),
        createIntrospector: (queries) => new PostgresIntrospector(queries),
      },
      run,
    );
    try {
      await run(opening);
      const result = await work({ ...IDIOM, db });
      await run("commit");
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection rolls back, and needs no answer from a server that may be gone.
      client.release(true);
      throw error;
    }
  }
}

/** Wayfare's tables have a schema of their own, so a game may keep its other tables in the same database. */
async function prepareSchema(transaction: Transaction, keepFormat: boolean): Promise<void> {
  const { db } = transaction;
  await sql`select pg_advisory_xact_lock(${sql.lit(UPGRADE_LOCK)})`.execute(db);
  const { rows } = await sql<{ encoding: string; schemas: number }>`
    select current_setting('server_encoding') as encoding, count(*) as schemas from pg_namespace where nspname = 'wayfare'`.execute(
    db,
  );
  const [{ encoding, schemas }] = rows;
  if (encoding !== "UTF8") {
    const message = `The database's encoding is ${encoding}. Make one with: createdb --encoding UTF8 --template template0 NAME`;
    throw new WayfareError("store-refused", message);
  }
  // "If not exists" would ask for the right to create a schema even when an administrator has made it.
  if (schemas === 0) await sql`create schema wayfare`.execute(db);
  await (keepFormat ? createIfEmpty : upgrade)(transaction);
}

/** It connects when it is first used. */
export async function connectPostgres(address: string, timeouts: PostgresTimeouts): Promise<Database> {
  const url = new ServiceUrl("The database", address, ["postgres", "postgresql"]);
  const { default: driver } = await importPeer("PostgreSQL", "pg@8", () => import("pg"));
  return new PostgresDatabase(driver, url, timeouts);
}

/** Connects, and makes or upgrades the tables. Nodes that start together take turns at that. */
export async function openPostgres(address: string, timeouts = SERVING, keepFormat = false): Promise<Database> {
  const upgrading = await connectPostgres(address, { ...PATIENT, connectMs: timeouts.connectMs });
  await upgrading.write((transaction) => prepareSchema(transaction, keepFormat)).finally(() => upgrading.close());
  return connectPostgres(address, timeouts);
}
