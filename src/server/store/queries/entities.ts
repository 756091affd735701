import { type RawBuilder, sql } from "kysely";
import type { Box } from "../../../base/point.ts";
import type { Transaction } from "../database.ts";
import type { LocatedEntity, RestingPlace, RestingShift, StoredEntity, Unit } from "../store.ts";
import type { EntityRow } from "../tables.ts";
import { batchesOf, lastOfEach, putRows } from "./rows.ts";

export function toStoredEntity({ id, kind, owner, has_journey, x, y, z, record }: EntityRow): StoredEntity {
  const entity: StoredEntity = { id, kind, hasJourney: has_journey === 1, x, y, z, record };
  if (owner !== null) entity.owner = owner;
  return entity;
}

export function toLocatedEntity(row: EntityRow): LocatedEntity {
  return { ...toStoredEntity(row), zone: row.zone, state: row.state };
}

export function toEntityRow(entity: StoredEntity, { zone, state }: Pick<LocatedEntity, "zone" | "state">): EntityRow {
  const { id, kind, owner, hasJourney, x, y, z, record } = entity;
  return { id, zone, state, kind, owner: owner ?? null, has_journey: Number(hasJourney), x, y, z, record };
}

export function putEntities(transaction: Transaction, zone: Unit, entities: StoredEntity[] = []): Promise<void> {
  const rows = entities.map((entity) => toEntityRow(entity, { zone, state: "present" }));
  return putRows(transaction, "entities", rows);
}

export async function logOutEntities({ db }: Transaction, zone: Unit, places: RestingPlace[] = []): Promise<void> {
  for (const batch of batchesOf(lastOfEach(places, ({ id }) => String(id)))) {
    const rows = batch.map(({ id, x, y, z }) => sql`(${id}, ${x}, ${y}, ${z})`);
    // Both databases name the columns of a list of values so, and PostgreSQL takes its parameters for text.
    await sql`
      update entities set state = 'logged-out', has_journey = 0, x = cast(column2 as double precision),
        y = cast(column3 as double precision), z = cast(column4 as double precision)
      from (values ${sql.join(rows)}) as places
      where id = cast(column1 as bigint) and zone = ${zone}`.execute(db);
  }
}

function restsIn(zone: Unit, { x, y, width, height }: Box): RawBuilder<boolean> {
  return sql`zone = ${zone} and state = 'logged-out' and x >= ${x} and x < ${x + width} and y >= ${y} and y < ${y + height}`;
}

export async function shiftResting({ db }: Transaction, zone: Unit, { from, by, to }: RestingShift): Promise<void> {
  await db
    .updateTable("entities")
    .set({ zone: to, x: sql`x + ${by.x}`, y: sql`y + ${by.y}`, z: sql`z + ${by.z}` })
    .where(restsIn(zone, from))
    .execute();
}

export async function restingIn({ db }: Transaction, zone: Unit, area: Box): Promise<string[]> {
  const rows = await db.selectFrom("entities").select("owner").where(restsIn(zone, area)).orderBy("id").execute();
  return rows.flatMap(({ owner }) => owner ?? []);
}

export async function findEntity({ db }: Transaction, id: number): Promise<LocatedEntity | undefined> {
  // PostgreSQL would fail on a fraction, where SQLite finds nothing.
  if (!Number.isSafeInteger(id)) return undefined;
  const row = await db.selectFrom("entities").selectAll().where("id", "=", id).executeTakeFirst();
  return row && toLocatedEntity(row);
}

export async function entitiesOf(
  { db }: Transaction,
  owner: string,
  after: number,
  limit: number,
): Promise<LocatedEntity[]> {
  const rows = await db
    .selectFrom("entities")
    .selectAll()
    .where("owner", "=", owner)
    .where("id", ">", after)
    .orderBy("id")
    .limit(limit)
    .execute();
  return rows.map(toLocatedEntity);
}
