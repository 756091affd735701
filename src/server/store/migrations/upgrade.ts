import { WayfareError } from "../../../base/errors.ts";
import type { Transaction, Work } from "../database.ts";
import { createFirstTables } from "./001-first-tables.ts";
import { addCallsAndSweeps } from "./002-calls.ts";

/** The nth takes a store from format n − 1 to format n. Add to the end, and never change one that was released. */
const MIGRATIONS: readonly Work<void>[] = [createFirstTables, addCallsAndSweeps];

export const FORMAT = MIGRATIONS.length;

/** 0 for an empty database. It refuses one that this version cannot use. */
export async function readFormat({ db, tableNames }: Transaction): Promise<number> {
  const { rows: tables } = await tableNames.execute(db);
  if (tables.length === 0) return 0;
  if (!tables.some(({ name }) => name === "formats")) {
    const message = `The database holds another program's tables, such as "${tables[0].name}". Give Wayfare its own.`;
    throw new WayfareError("not-a-store", message);
  }
  const last = await db.selectFrom("formats").select("format").orderBy("format", "desc").limit(1).executeTakeFirst();
  const format = last?.format ?? 0;
  if (format > FORMAT) {
    throw new WayfareError(
      "store-too-new",
      `A newer version of Wayfare stored this world, in format ${format}, and this one reads up to format ${FORMAT}. ` +
        "Upgrade Wayfare, or restore a backup from before the change. Nothing was altered.",
    );
  }
  return format;
}

/** Makes a new store's tables. An older store keeps its format until a game has been found to fit it. */
export async function createIfEmpty(transaction: Transaction): Promise<void> {
  if ((await readFormat(transaction)) === 0) await upgrade(transaction);
}

/** Runs the migrations that have not run. They share the transaction, so a failure leaves the old format whole. */
export async function upgrade(transaction: Transaction): Promise<void> {
  for (let format = await readFormat(transaction); format < FORMAT; format++) {
    await MIGRATIONS[format](transaction);
    await transaction.db
      .insertInto("formats")
      .values({ format: format + 1 })
      .execute();
  }
}
