import { type DatabaseConnection, type Dialect, DummyDriver, Kysely, type QueryResult } from "kysely";
import type { Tables } from "./tables.ts";
import { fromSqlValue, type SqlValue, toSqlValue } from "./values.ts";

export type Row = Record<string, unknown>;
export type RunStatement = (text: string, parameters: SqlValue[]) => Row[] | Promise<Row[]>;

/** Kysely over one connection, whose owner begins and ends the transactions. Statements give rows, and no counts. */
export function queriesOver(dialect: Omit<Dialect, "createDriver">, run: RunStatement): Kysely<Tables> {
  const connection: DatabaseConnection = {
    async executeQuery<Result>({ sql, parameters }: { sql: string; parameters: readonly unknown[] }) {
      const rows = await run(sql, parameters.map(toSqlValue));
      for (const row of rows) for (const column in row) row[column] = fromSqlValue(row[column]);
      return { rows } as QueryResult<Result>;
    },
    streamQuery() {
      throw new Error("The store reads in pages, and does not stream.");
    },
  };
  const driver = Object.assign(new DummyDriver(), { acquireConnection: async () => connection });
  return new Kysely({ dialect: { ...dialect, createDriver: () => driver } });
}
