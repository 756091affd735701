import type { Transaction } from "../database.ts";
import type { Lease, StoredSurvey, SurveyChange } from "../store.ts";
import { count, putRows, readClock } from "./rows.ts";

export async function keepSurvey(transaction: Transaction, change: SurveyChange, lease?: Lease): Promise<void> {
  const { db } = transaction;
  const { map, mover, stale, value } = change;
  // Writers wait for each other here, so revisions become visible in order, and a later run's write is never overtaken.
  const revision = await count(transaction, "surveys", "");
  if (lease) {
    const current = await db.selectFrom("units").select("epoch").where("unit", "=", lease.unit).executeTakeFirst();
    if (current?.epoch !== lease.epoch) return;
  }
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
