import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";
import { type Database, storeClosed, type Transaction, type Work } from "../database.ts";
import { queriesOver } from "../query-builder.ts";
import type { SqliteConnection } from "./connection.ts";

interface Job {
  /** Does the work, and gives the function that tells its caller the result. */
  run(): Promise<() => void>;
  reject(error: unknown): void;
}

export interface SqliteSettings {
  nowMs(): number;
  /** Resolves when the calls that have arrived are all queued. By default, after a microtask. */
  gather?(): Promise<void>;
}

/** Runs work in turn on one connection. Writes that wait together share one commit, and so one flush of the disk. */
export class SqliteDatabase implements Database {
  private readonly connection: SqliteConnection;
  private readonly transaction: Transaction;
  private readonly gather: SqliteSettings["gather"];
  private readonly reads: Job[] = [];
  private readonly writes: Job[] = [];
  private working: Promise<void> | undefined;
  private closed = false;

  constructor(connection: SqliteConnection, { nowMs, gather }: SqliteSettings) {
    this.connection = connection;
    this.gather = gather;
    this.transaction = {
      db: queriesOver(
        {
          createAdapter: () => new SqliteAdapter(),
          createQueryCompiler: () => new SqliteQueryCompiler(),
          createIntrospector: (db) => new SqliteIntrospector(db),
        },
        (text, parameters) => connection.run(text, parameters),
      ),
      integer: sql`integer`,
      text: sql`text`,
      bytes: sql`blob`,
      now: () => sql`${nowMs()}`,
      skipLocked: sql``,
      tableNames: sql`select name from sqlite_schema where type = 'table'`,
      parameter: () => "?",
    };
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.enqueue(this.reads, work);
  }

  write<Result>(work: Work<Result>): Promise<Result> {
    return this.enqueue(this.writes, work);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.working;
    this.connection.close();
  }

  private enqueue<Result>(queue: Job[], work: Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw storeClosed();
      const run = async (): Promise<() => void> => {
        const result = await work(this.transaction);
        return () => resolve(result);
      };
      queue.push({ run, reject });
      this.working ??= this.work();
    });
  }

  private async work(): Promise<void> {
    do {
      await this.gather?.();
      const [writes, reads] = [this.writes.splice(0), this.reads.splice(0)];
      if (writes.length > 0) await this.commitTogether(writes);
      // Nothing else writes to the file, so a read needs no transaction to see one moment.
      for (const { run, reject } of reads) await run().then((answer) => answer(), reject);
    } while (this.writes.length + this.reads.length > 0);
    this.working = undefined;
  }

  private async commitTogether(jobs: Job[]): Promise<void> {
    const { connection } = this;
    try {
      connection.exec("begin immediate");
      const answers = [];
      // A savepoint keeps a copy in memory of every page that changes, and a lone job may change them all.
      for (const job of jobs) answers.push(await (jobs.length === 1 ? job.run() : this.runApart(job)));
      connection.exec("commit");
      for (const answer of answers) answer();
    } catch (error) {
      for (const { reject } of jobs) reject(error);
      // If even this fails, the error ends the thread: reads must never see what was not committed.
      if (connection.inTransaction) connection.exec("rollback");
    }
  }

  /** A job that fails is undone alone, unless SQLite has undone the whole transaction. */
  private async runApart(job: Job): Promise<() => void> {
    const { connection } = this;
    connection.exec("savepoint job");
    const answer = await job.run().catch((error: unknown) => {
      if (!connection.inTransaction) throw error;
      connection.exec("rollback to job");
      return () => job.reject(error);
    });
    connection.exec("release job");
    return answer;
  }
}
