import { sql } from "kysely";
import type { Transaction } from "../database.ts";
import { readFormat } from "../migrations/upgrade.ts";
import type { GameInUse, StoredGame } from "../stored-game.ts";

/** The first format that knows its game. */
export const GAME_FORMAT = 2;

/** For a row of `hosts`. */
export const RUNS_STORED_GAME = sql<boolean>`not exists (select 1 from game where game.id <> hosts.game)`;

export async function storedGame({ db }: Transaction): Promise<StoredGame | undefined> {
  const row = await db.selectFrom("game").selectAll().executeTakeFirst();
  return row && { id: row.id, unitTypes: JSON.parse(row.unit_types), description: row.description };
}

export async function putGame({ db }: Transaction, { id, unitTypes, description }: StoredGame): Promise<void> {
  await db.deleteFrom("game").execute();
  await db
    .insertInto("game")
    .values({ id, unit_types: JSON.stringify(unitTypes), description })
    .execute();
}

export async function readGame(transaction: Transaction): Promise<GameInUse> {
  const living = transaction.db.selectFrom("hosts").where("alive_until", ">", transaction.now());
  if ((await readFormat(transaction)) < GAME_FORMAT)
    return { busy: (await living.select("host").execute()).map(() => "") };
  const game = await storedGame(transaction);
  const busy = await living
    .select("game")
    .where(sql<boolean>`(${RUNS_STORED_GAME} or exists (select 1 from units where units.host = hosts.host))`)
    .orderBy("host")
    .execute();
  return { ...(game && { game }), busy: busy.map((host) => host.game) };
}
