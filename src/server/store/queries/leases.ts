import { type SelectQueryBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import { GRACE_MS, type Heartbeat, type HeldLease, type Lease, LOAD_PER_LEASE, type Unit } from "../store.ts";
import { unitTypeOf } from "../stored-game.ts";
import type { Tables } from "../tables.ts";
import { RESERVATION_HOLDS } from "./expiry.ts";
import { RUNS_STORED_GAME, storedGame } from "./game.ts";
import { count, fromNow } from "./rows.ts";

/** Whether the process of a host has lost its connection. */
export type HasGone = (transaction: Transaction, host: string) => Promise<boolean>;

const NEXT_EPOCH = { epoch: sql<number>`epoch + 1`, last_commit: 0 };

export async function heartbeat(transaction: Transaction, beat: Heartbeat): Promise<HeldLease[]> {
  const { db } = transaction;
  const { host, load, game = "" } = beat;
  const state = { load, game, draining: Number(beat.draining), alive_until: fromNow(transaction, beat.ttlMs) };
  await db
    .insertInto("hosts")
    .values({ host, ...state })
    .onConflict((conflict) => conflict.column("host").doUpdateSet(state))
    .execute();
  const leases = await db
    .selectFrom("units")
    .select(["unit", "epoch"])
    .select(
      sql<number | null>`coalesce(
        (select min(number) from parcels where destination = unit),
        (select min(number) from calls where destination = unit))`.as("waiting"),
    )
    .where("host", "=", host)
    .orderBy("unit")
    .execute();
  return leases.map(({ unit, epoch, waiting }) => ({ unit, epoch, hasInbox: waiting !== null }));
}

export async function livingHosts({ db, now }: Transaction): Promise<Pick<Heartbeat, "host" | "draining">[]> {
  const hosts = await db.selectFrom("hosts").selectAll().where("alive_until", ">", now()).orderBy("host").execute();
  return hosts.map(({ host, draining }) => ({ host, draining: draining === 1 }));
}

export async function retireHost({ db }: Transaction, host: string): Promise<void> {
  await db
    .updateTable("units")
    .set({ host: null, ...NEXT_EPOCH })
    .where("host", "=", host)
    .execute();
  await db.deleteFrom("hosts").where("host", "=", host).execute();
}

/** For one who knows that no other server is running. */
export async function retireAllHosts({ db }: Transaction): Promise<void> {
  await db
    .updateTable("units")
    .set({ host: null, ...NEXT_EPOCH })
    .where("host", "is not", null)
    .execute();
  await db.deleteFrom("hosts").execute();
}

/** A busy host needs several round trips for a heartbeat, and far less to keep its connection. */
async function holderOf(transaction: Transaction, unit: Unit, hasGone?: HasGone): Promise<string | undefined> {
  const lease = await transaction.db
    .selectFrom("units")
    .innerJoin("hosts", "hosts.host", "units.host")
    .select(["hosts.host", sql<number>`alive_until - ${transaction.now()}`.as("leftMs")])
    .where("unit", "=", unit)
    .executeTakeFirst();
  if (!lease || lease.leftMs <= -GRACE_MS) return undefined;
  return lease.leftMs > 0 || (await hasGone?.(transaction, lease.host)) === false ? lease.host : undefined;
}

/** Waits for a commit, a heartbeat or another placement that is under way, and holds off those that follow. */
async function lockForPlacing(transaction: Transaction, unit: Unit): Promise<void> {
  const { db } = transaction;
  const { host, epoch } = await db
    .insertInto("units")
    .values({ unit, host: null, epoch: 0, last_commit: 0 })
    .onConflict((conflict) => conflict.column("unit").doUpdateSet({ epoch: sql`units.epoch` }))
    .returning(["host", "epoch"])
    .executeTakeFirstOrThrow();
  // One placement at a time, so that each counts the leases that the last one gave.
  await count(transaction, "placements", "");
  if (epoch === 0) {
    // It may have been swept, and must not use its old epochs again: fences and ids rest on them.
    const spent = await count(transaction, "epochs", "", 0);
    await db.updateTable("units").set({ epoch: spent }).where("unit", "=", unit).execute();
  }
  // Last, so that a late host's heartbeat does not wait behind a queue of placements.
  await db.updateTable("hosts").set({ load: sql`load` }).where("host", "=", host).execute();
}

/** Those that may be given leases. */
function openHosts({ db, now }: Transaction): SelectQueryBuilder<Tables, "hosts", { host: string }> {
  return db
    .selectFrom("hosts")
    .select("host")
    .where("alive_until", ">", now())
    .where("draining", "=", 0)
    .where(RUNS_STORED_GAME);
}

export async function place(transaction: Transaction, unit: Unit, hasGone?: HasGone): Promise<string | undefined> {
  const { db } = transaction;
  const holder = await holderOf(transaction, unit, hasGone);
  if (holder !== undefined) return holder;
  // A gateway of another game may ask for a map that no host has.
  if ((await storedGame(transaction))?.unitTypes.includes(unitTypeOf(unit)) === false) return undefined;
  await lockForPlacing(transaction, unit);
  const lateHolder = await holderOf(transaction, unit, hasGone);
  if (lateHolder !== undefined) return lateHolder;

  const leases = sql`(select count(*) from units where units.host = hosts.host)`;
  const idlest = await openHosts(transaction)
    .orderBy(sql`load + ${leases} * cast(${LOAD_PER_LEASE} as double precision)`)
    .orderBy("host")
    .limit(1)
    .executeTakeFirst();
  if (!idlest) return undefined;
  await db
    .updateTable("units")
    .set({ host: idlest.host, ...NEXT_EPOCH })
    .where("unit", "=", unit)
    .execute();
  return idlest.host;
}

export async function neglectedUnits({ db, now }: Transaction): Promise<Unit[]> {
  const { rows } = await sql<{ unit: Unit }>`
    select zone as unit from entities where has_journey = 1 and state <> 'logged-out'
    union select destination from parcels
    union select destination from calls
    union select maker from reservations where ${RESERVATION_HOLDS}
    except select unit from units join hosts on hosts.host = units.host where alive_until > ${now()}
    order by unit`.execute(db);
  return rows.map(({ unit }) => unit);
}

export function acquire({ db }: Transaction, unit: Unit, host: string): Promise<Lease | undefined> {
  return db
    .updateTable("units")
    .set(NEXT_EPOCH)
    .where("unit", "=", unit)
    .where("host", "=", host)
    .returning(["unit", "epoch"])
    .executeTakeFirst();
}

export async function release(transaction: Transaction, { unit, epoch }: Lease, heir?: string): Promise<void> {
  const host = heir === undefined ? null : openHosts(transaction).where("host", "=", heir);
  await transaction.db
    .updateTable("units")
    .set({ host, ...NEXT_EPOCH })
    .where("unit", "=", unit)
    .where("epoch", "=", epoch)
    .execute();
}

/** Whether the lease is the unit's latest. If so, it locks the unit's row, so it stays that to the end of the transaction. */
export async function holdEpoch({ db }: Transaction, { unit, epoch }: Lease): Promise<boolean> {
  const held = await db
    .updateTable("units")
    .set({ epoch })
    .where("unit", "=", unit)
    .where("epoch", "=", epoch)
    .returning("unit")
    .executeTakeFirst();
  return held !== undefined;
}

export async function evictHost(transaction: Transaction, host: string, leftMs: number): Promise<boolean> {
  const { db } = transaction;
  // A heartbeat that is under way has the row, and then this finds it renewed.
  const evicted = await db
    .updateTable("hosts")
    .set({ alive_until: 0 })
    .where("host", "=", host)
    .where("alive_until", "<=", fromNow(transaction, leftMs))
    .returning("host")
    .executeTakeFirst();
  return evicted !== undefined;
}
