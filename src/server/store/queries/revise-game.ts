import { sql } from "kysely";
import type { Transaction } from "../database.ts";
import { FORMAT, readFormat, upgrade } from "../migrations/upgrade.ts";
import { DATA_KEY, type EntryRow, type Reviser, type Revision, type RowSort, type ZoneRows } from "../revision.ts";
import type { TableName } from "../tables.ts";
import { toEntityRow, toLocatedEntity } from "./entities.ts";
import { GAME_FORMAT, putGame, readGame } from "./game.ts";
import { retireAllHosts } from "./leases.ts";
import { renameUnits } from "./rename-units.ts";
import { count, deleteRows, pagesOf, putRows } from "./rows.ts";

/** Few enough that a page of large records is still small. */
const PAGE_ROWS = 256;
/** The notebook's collections whose values name maps. */
const PLACED_COLLECTIONS = ["routes", "marks"];

const TABLE_OF = {
  zones: "headers",
  transfers: "parcels",
  entities: "entities",
  states: "states",
  calls: "calls",
  entries: "notebook_entries",
} as const satisfies Record<RowSort, TableName>;

interface Pass {
  transaction: Transaction;
  reviser: Reviser;
  revision: Revision;
  /** Gives the changes that are to be written, which in a rehearsal is none. */
  take<Change>(changes: Change[] | Promise<Change[]>): Promise<Change[]>;
}

/** Each yields the number of rows that it has read. */
const PASSES: Record<RowSort, (pass: Pass) => AsyncGenerator<number>> = {
  async *zones({ transaction, reviser, revision, take }) {
    for await (const page of pagesOf(transaction, "headers", {}, PAGE_ROWS)) {
      const zones = new Map(
        page.map(({ zone, value }): [string, ZoneRows] => [zone, { zone, header: value, data: [] }]),
      );
      const data = transaction.db
        .selectFrom("knowledge")
        .selectAll()
        .where("zone", "in", [...zones.keys()])
        .where("key", "like", `${DATA_KEY}%`);
      for (const { zone, ...piece } of revision.zoneData ? await data.execute() : []) zones.get(zone)?.data.push(piece);
      const changed = await take(reviser.zones([...zones.values()]));
      for (const { zone, header, data: pieces } of changed) {
        const stale = zones.get(zone)?.data.map(({ key }) => key);
        await putRows(transaction, "headers", [{ zone, value: header }]);
        await deleteRows(transaction, "knowledge", "key", stale, zone);
        const rows = pieces.map((piece) => ({ zone, ...piece }));
        await putRows(transaction, "knowledge", rows);
      }
      yield page.length;
    }
  },

  async *transfers({ transaction, reviser, take }) {
    for await (const page of pagesOf(transaction, "parcels", {}, PAGE_ROWS)) {
      const transfers = page.map(({ id, destination, contents }) => ({ id, to: destination, contents }));
      for (const { id, contents } of await take(reviser.transfers(transfers))) {
        if (contents) await transaction.db.updateTable("parcels").set({ contents }).where("id", "=", id).execute();
        else await deleteRows(transaction, "parcels", "id", [id]);
      }
      yield page.length;
    }
  },

  async *entities({ transaction, reviser, take }) {
    const first = transaction.db
      .selectFrom("entities")
      .selectAll()
      .select(sql<number | null>`(select entity from characters where account = owner)`.as("character"))
      .orderBy("id")
      .limit(PAGE_ROWS);
    for (let page = await first.execute(); page.length > 0; ) {
      const entities = page.map((row) => ({ ...toLocatedEntity(row), isCharacter: row.character === row.id }));
      await putRows(
        transaction,
        "entities",
        (await take(reviser.entities(entities))).map((entity) => toEntityRow(entity, entity)),
      );
      yield page.length;
      page = await first.where("id", ">", page[page.length - 1].id).execute();
    }
  },

  async *states({ transaction, reviser, take }) {
    for await (const page of pagesOf(transaction, "states", {}, PAGE_ROWS)) {
      await putRows(transaction, "states", await take(reviser.states(page)));
      yield page.length;
    }
  },

  async *calls({ transaction, reviser, take }) {
    for await (const page of pagesOf(transaction, "calls", {}, PAGE_ROWS)) {
      const calls = page.map(({ id, destination, contents }) => ({ id, to: destination, contents }));
      for (const { id, contents } of await take(reviser.calls(calls)))
        await transaction.db.updateTable("calls").set({ contents }).where("id", "=", id).execute();
      yield page.length;
    }
  },

  async *entries({ transaction, reviser, take }) {
    for await (const page of pagesOf(transaction, "notebook_entries", {}, PAGE_ROWS)) {
      const placed = page.filter(({ collection }) => PLACED_COLLECTIONS.includes(collection));
      for (const entry of await take(reviser.entries(placed))) await rewriteEntry(transaction, entry);
      yield page.length;
    }
  },
};

/** With a new revision, so that devices which hold the old value fetch it again. */
async function rewriteEntry(transaction: Transaction, { account, collection, key, value }: EntryRow): Promise<void> {
  const { revision } = await transaction.db
    .updateTable("notebook_collections")
    .set({ revision: sql`revision + 1` })
    .where("account", "=", account)
    .where("collection", "=", collection)
    .returning("revision")
    .executeTakeFirstOrThrow();
  await putRows(transaction, "notebook_entries", [{ account, collection, key, value, revision }]);
}

async function passRows(pass: Pass, sorts: RowSort[]): Promise<void> {
  let [total, done] = [0, 0];
  for (const sort of sorts) {
    const counting = sql<{ size: number }>`select count(*) as size from ${sql.table(TABLE_OF[sort])}`;
    total += (await counting.execute(pass.transaction.db)).rows[0].size;
  }
  for (const sort of Object.keys(PASSES) as RowSort[]) {
    if (!sorts.includes(sort)) continue;
    for await (const rows of PASSES[sort](pass)) {
      done += rows;
      await pass.reviser.progress(done / (Math.max(total, done) + 1));
    }
  }
}

/** Shows the reviser every row, and writes nothing. It reads any format. */
export async function rehearseRevision(transaction: Transaction, reviser: Reviser): Promise<undefined> {
  const format = await readFormat(transaction);
  const revision = await reviser.begin(format === 0 ? { busy: [] } : await readGame(transaction));
  if (!revision) return;
  const sorts = revision.sorts.filter((sort) => format >= (sort === "calls" ? GAME_FORMAT : 1));
  await passRows({ transaction, reviser, revision, take: async (changes) => (await changes).slice(0, 0) }, sorts);
  await reviser.end();
}

/** Gives the name of the backup that is due before the transaction commits. */
export async function reviseGame(transaction: Transaction, reviser: Reviser): Promise<string | undefined> {
  // Until the end, this holds off other revisions, and any host from being given a unit.
  await count(transaction, "placements", "");
  const revision = await reviser.begin(await readGame(transaction));
  if (!revision) return undefined;
  const format = await readFormat(transaction);
  await upgrade(transaction);
  if (revision.alone) await retireAllHosts(transaction);
  await passRows({ transaction, reviser, revision, take: async (changes) => changes }, revision.sorts);
  const backup = await reviser.end();
  for (const renames of revision.renames) await renameUnits(transaction, renames);
  // They name maps and kinds, and are made again when they are wanted.
  if (revision.renames.length > 0) await transaction.db.deleteFrom("surveys").execute();
  await putGame(transaction, revision.game);
  return backup ?? (format < FORMAT ? `before-format-${FORMAT}` : undefined);
}
