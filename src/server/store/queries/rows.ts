// Reading and writing any number of rows, in statements of a size that both databases take.
import { CompiledQuery, type Kysely, type RawBuilder, sql } from "kysely";
import { show, WayfareError } from "../../../base/errors.ts";
import { isUnstorable, MAX_KEY_BYTES, type Transaction } from "../database.ts";
import { type CounterKind, KEYS, type TableName, type Tables } from "../tables.ts";

/** SQLite takes 32,766 parameters in a statement, and a row has up to 11. */
const MOST_ROWS = 512;
const PAGE_ROWS = 4096;

/** For queries that suit any table. */
type AnyTables = Kysely<Record<string, Record<string, unknown>>>;

/** Their lengths are powers of two, so that few different statements are ever prepared. */
export function* batchesOf<Item>(items: readonly Item[] = []): Generator<Item[]> {
  for (let start = 0, length = MOST_ROWS; start < items.length; start += length) {
    while (length > items.length - start) length /= 2;
    yield items.slice(start, start + length);
  }
}

/** The last item for each key, in the keys' order: transactions that lock rows in one order cannot deadlock. */
export function lastOfEach<Item>(items: readonly Item[] = [], keyOf: (item: Item) => string): Item[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}

/** Names the row that was refused, which neither database does. */
function blame(table: TableName, rows: Record<string, unknown>[], { code, message }: WayfareError): WayfareError {
  const bytesIn = (value: unknown): number =>
    typeof value === "string" ? Buffer.byteLength(value) : value instanceof Uint8Array ? value.length : 0;
  const textBytesOf = (row: object): number =>
    Object.values(row).reduce((sum, value) => sum + (typeof value === "string" ? bytesIn(value) : 0), 0);
  const largestOf = (row: object): number => Math.max(...Object.values(row).map(bytesIn));
  const isOdd = (value: unknown): boolean => typeof value === "number" && !Number.isFinite(value);
  const culprit =
    rows.find((row) => Object.values(row).some(isOdd)) ??
    rows.find((row) => textBytesOf(row) > MAX_KEY_BYTES) ??
    rows.reduce((a, b) => (largestOf(b) > largestOf(a) ? b : a));
  const key = KEYS[table].map((column) => `${column} ${show(culprit[column])}`).join(" and ");
  return new WayfareError(code, `The row of ${table} with ${key} cannot be stored. ${message}`);
}

/** The text of each insert that has been made, by all that it depends on. */
const insertTexts = new Map<string, string>();

/** Inserts a batch of rows that have the same columns. The query builder would take longer over it than the database. */
async function insert<Result>(
  { db, parameter }: Transaction,
  table: TableName,
  batch: readonly Record<string, unknown>[],
  onConflict: string,
): Promise<Result[]> {
  const columns = Object.keys(batch[0]);
  const name = `${parameter(1)} ${table} ${columns} ${batch.length} ${onConflict}`;
  let text = insertTexts.get(name);
  if (text === undefined) {
    const tuples = batch.map(
      (_, row) => `(${columns.map((_, column) => parameter(row * columns.length + column + 1))})`,
    );
    text = `insert into "${table}" (${columns.map(quoted)}) values ${tuples} on conflict ${onConflict}`;
    insertTexts.set(name, text);
  }
  const values: unknown[] = [];
  for (const row of batch) for (const column of columns) values.push(row[column]);
  return (await db.executeQuery<Result>(CompiledQuery.raw(text, values))).rows;
}

function quoted(column: string): string {
  return `"${column}"`;
}

/** Inserts rows. Where one has the key of a stored row, it replaces that row or is dropped. To replace, keys must differ. */
export async function putRows<Table extends TableName>(
  transaction: Transaction,
  table: Table,
  rows: readonly Tables[Table][],
  existing: "replace" | "keep" = "replace",
): Promise<void> {
  if (rows.length === 0) return;
  const key: readonly string[] = KEYS[table];
  const others = Object.keys(rows[0]).filter((column) => !key.includes(column));
  const replacements = others.map(quoted).map((column) => `${column} = excluded.${column}`);
  const onConflict = existing === "keep" ? "do nothing" : `(${key.map(quoted)}) do update set ${replacements}`;
  for (const batch of batchesOf(rows as readonly Record<string, unknown>[])) {
    await insert(transaction, table, batch, onConflict).catch((error: unknown) => {
      throw isUnstorable(error) ? blame(table, batch, error) : error;
    });
  }
}

/** Deletes the rows whose `column` has one of the values. With `zone`, only that zone's. */
export async function deleteRows<Table extends TableName>(
  { db }: Transaction,
  table: Table,
  column: keyof Tables[Table] & string,
  values: readonly (string | number)[] | undefined,
  zone?: string,
): Promise<void> {
  for (const batch of batchesOf(values)) {
    const deletion = (db as unknown as AnyTables).deleteFrom(table as string).where(column as string, "in", batch);
    await (zone === undefined ? deletion : deletion.where("zone", "=", zone)).execute();
  }
}

/** Adds to counters, which start at 0, and gives their new values. Others wait for them until the transaction ends. */
export async function countEach(
  transaction: Transaction,
  kind: CounterKind,
  amounts: readonly { name: string; value: number }[],
): Promise<Map<string, number>> {
  const values = new Map<string, number>();
  for (const batch of batchesOf(lastOfEach(amounts, ({ name }) => name))) {
    const rows = await insert<{ name: string; value: number }>(
      transaction,
      "counters",
      batch.map(({ name, value }) => ({ kind, name, value })),
      "(kind, name) do update set value = counters.value + excluded.value returning name, value",
    );
    for (const { name, value } of rows) values.set(name, value);
  }
  return values;
}

/** As `countEach`, for one. */
export async function count(transaction: Transaction, kind: CounterKind, name: string, amount = 1): Promise<number> {
  const [value] = (await countEach(transaction, kind, [{ name, value: amount }])).values();
  return value;
}

export function fromNow({ now }: Transaction, ms: number): RawBuilder<number> {
  return sql`${now()} + cast(${ms} as double precision)`;
}

export async function readClock({ db, now }: Transaction): Promise<number> {
  const { ms } = await db.selectNoFrom(now().as("ms")).executeTakeFirstOrThrow();
  return ms;
}

/** A table's rows, or those with the given values, in the order of their keys. No one statement takes long, however many there are. */
export async function* pagesOf<Table extends TableName>(
  { db }: Transaction,
  table: Table,
  only: Record<string, string> = {},
  size = PAGE_ROWS,
  condition = sql<boolean>`1 = 1`,
): AsyncGenerator<Tables[Table][]> {
  const key = KEYS[table].filter((column) => !Object.hasOwn(only, column));
  const columns = sql.join(key.map(sql.ref));
  const all = (db as unknown as AnyTables)
    .selectFrom(table as string)
    .selectAll()
    .where(condition)
    .orderBy(columns)
    .limit(size);
  const first = Object.entries(only).reduce((query, [column, value]) => query.where(column, "=", value), all);
  for (let query = first; ; ) {
    const page = await query.execute();
    if (page.length > 0) yield page as Tables[Table][];
    if (page.length < size) return;
    const last = page[size - 1];
    query = first.where(sql<boolean>`(${columns}) > (${sql.join(key.map((column) => last[column]))})`);
  }
}
