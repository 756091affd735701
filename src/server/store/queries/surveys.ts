import type { Transaction } from "../database.ts";
import type { StoredSurvey, SurveyChange } from "../store.ts";
import { count, putRows, readClock } from "./rows.ts";

export async function keepSurvey(transaction: Transaction, change: SurveyChange): Promise<void> {
  const { db } = transaction;
  const { map, mover, stale, value } = change;
  // Writers wait for each other here, so revisions become visible in order.
  const revision = await count(transaction, "surveys", "");
  const news = { revision, stale: Number(stale), checked_at: await readClock(transaction) };
  if (value) await putRows(transaction, "surveys", [{ map, mover, ...news, value_revision: revision, value }]);
  else await db.updateTable("surveys").set(news).where("map", "=", map).where("mover", "=", mover).execute();
}

export async function surveysSince({ db }: Transaction, after: number): Promise<StoredSurvey[]> {
  const rows = await db
    .selectFrom("surveys")
    .select(["map", "mover", "revision", "stale", "checked_at"])
    .select((row) => row.case().when("value_revision", ">", after).then(row.ref("value")).end().as("value"))
    .where("revision", ">", after)
    .orderBy("revision")
    .execute();
  return rows.map(({ stale, checked_at, value, ...row }) => ({
    ...row,
    stale: stale === 1,
    checkedAtMs: checked_at,
    value: value ?? undefined,
  }));
}
