import { createRequire } from "node:module";
import type Libsql from "libsql";
import type { ErrorCode } from "../../../base/error-codes.ts";
import { WayfareError } from "../../../base/errors.ts";
import { keyTooLong } from "../database.ts";
import type { Row } from "../query-builder.ts";
import type { SqlValue } from "../values.ts";

const MOST_STATEMENTS = 400;

/** SQLite's primary result codes. */
const RESULT = { busy: 5, corrupt: 11, full: 13, tooBig: 18, constraint: 19, mismatch: 20, notADatabase: 26 };
const CHECK_FAILED = 275;

interface Prepared {
  statement: Libsql.Statement<[SqlValue[]]>;
  givesRows: boolean;
}

function explain(error: unknown, file: string): WayfareError {
  const { rawCode = 0, message } = error as Error & { rawCode?: number };
  const fault = (code: ErrorCode, text: string): WayfareError => new WayfareError(code, text, { cause: error });
  if (rawCode === CHECK_FAILED) return keyTooLong();
  switch (rawCode & 0xff) {
    case RESULT.full:
      return fault("store-full", `The disk that holds ${file} is full. Make room on it; nothing stored is harmed.`);
    case RESULT.busy:
      return fault("store-in-use", `Another program has locked ${file}. Close that program.`);
    case RESULT.corrupt:
    case RESULT.notADatabase:
      return fault("store-damaged", `${file} is damaged, or is not a stored world (${message}). Restore a backup.`);
    case RESULT.tooBig:
    case RESULT.constraint:
    case RESULT.mismatch:
      return fault("invalid-argument", `The store was given a row that it cannot keep: ${message}.`);
    default:
      return fault("store-failed", `Could not read or write ${file}: ${message}. Check its disk and permissions.`);
  }
}

/** It is a native package, and only those who keep a world in SQLite need it to load. */
function loadLibsql(): typeof Libsql {
  try {
    return createRequire(import.meta.url)("libsql");
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0];
    const message = `SQLite cannot be loaded on ${process.platform} ${process.arch} (${reason}). If node_modules came from another machine or was installed without optional packages, delete it and run: npm install --include=optional. If libsql has no build for this platform, keep the world in PostgreSQL with --database.`;
    throw new WayfareError("missing-package", message, { cause });
  }
}

/** The one place that touches libsql. Every failure leaves it as a `WayfareError`. */
export class SqliteConnection {
  private readonly file: string;
  private readonly native: Libsql.Database;
  /** Most recently used last. */
  private readonly statements = new Map<string, Prepared>();

  /** `waitMs` is how long a statement waits for another program's lock. */
  constructor(file: string, waitMs = 0) {
    this.file = file;
    const Database = loadLibsql();
    this.native = this.attempt(() => new Database(file));
    this.exec(`pragma busy_timeout = ${waitMs}`);
  }

  /** False after a failure for which SQLite rolled back by itself. */
  get inTransaction(): boolean {
    return this.native.inTransaction;
  }

  exec(text: string): void {
    this.attempt(() => this.native.exec(text));
  }

  /** Parameters always go as one array: libsql takes a lone Buffer for a set of named ones, and aborts the process. */
  run(text: string, parameters: SqlValue[] = []): Row[] {
    return this.attempt(() => {
      const { statement, givesRows } = this.statements.get(text) ?? this.prepare(text);
      // It is kept only if it succeeds, because libsql does not reset a statement that failed.
      this.statements.delete(text);
      let rows: Row[] = [];
      if (givesRows) rows = statement.all(parameters) as Row[];
      else statement.run(parameters);
      this.statements.set(text, { statement, givesRows });
      return rows;
    });
  }

  /** libsql lets go of the file only when the statements that `run` prepared are collected, or the thread ends. */
  close(): void {
    this.statements.clear();
    if (this.native.open) this.native.close();
  }

  private prepare(text: string): Prepared {
    if (this.statements.size >= MOST_STATEMENTS) {
      const [oldest] = this.statements.keys();
      this.statements.delete(oldest);
    }
    const statement = this.native.prepare<[SqlValue[]]>(text);
    return { statement, givesRows: statement.columns().length > 0 };
  }

  private attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw explain(error, this.file);
    }
  }
}
