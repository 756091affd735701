import { sql } from "kysely";
import type { Transaction } from "../database.ts";
import { JOURNEY_ENDS_KEPT, type JourneyEndRow, type StoredJourneyEnd } from "../store.ts";
import type { Tables } from "../tables.ts";
import { batchesOf, countEach, putRows, readClock } from "./rows.ts";

export async function addJourneyEnds(transaction: Transaction, ends: JourneyEndRow[] = []): Promise<void> {
  if (ends.length === 0) return;
  const byOwner = new Map<string, JourneyEndRow[]>(ends.map(({ owner }) => [owner, []]));
  for (const end of ends) byOwner.get(end.owner)?.push(end);
  const now = await readClock(transaction);
  const rows: Tables["journey_ends"][] = [];
  const amounts = Array.from(byOwner, ([name, own]) => ({ name, value: own.length }));
  const lasts = await countEach(transaction, "journey-ends", amounts);
  for (const [owner, own] of byOwner) {
    const last = lasts.get(owner) as number;
    const kept = own.slice(-JOURNEY_ENDS_KEPT);
    for (const [index, { entity, map, reason, at, name = null, route = null }] of kept.entries()) {
      const number = last - kept.length + 1 + index;
      rows.push({ owner, number, entity, map, reason, x: at.x, y: at.y, z: at.z, name, route, ended_at: now });
    }
  }
  for (const batch of batchesOf([...lasts].filter(([, last]) => last > JOURNEY_ENDS_KEPT))) {
    const outdated = batch.map(([owner, last]) => sql`(owner = ${owner} and number <= ${last - JOURNEY_ENDS_KEPT})`);
    await transaction.db
      .deleteFrom("journey_ends")
      .where(sql<boolean>`${sql.join(outdated, sql` or `)}`)
      .execute();
  }
  await putRows(transaction, "journey_ends", rows);
}

export async function journeyEndsOf({ db }: Transaction, owner: string, after: number): Promise<StoredJourneyEnd[]> {
  const rows = await db
    .selectFrom("journey_ends")
    .selectAll()
    .where("owner", "=", owner)
    .where("number", ">", after)
    .orderBy("number")
    .execute();
  return rows.map(({ x, y, z, name, route, ended_at, ...end }) => ({
    ...end,
    at: { x, y, z },
    ...(name !== null && { name }),
    ...(route !== null && { route }),
    endedAtMs: ended_at,
  }));
}
