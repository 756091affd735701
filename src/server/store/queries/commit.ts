import type { Transaction } from "../database.ts";
import {
  COMMANDS_KEPT_MS,
  type Commit,
  type DoneCommand,
  type Lease,
  type PieceChange,
  type SentCall,
  type SentTransfer,
  type Unit,
} from "../store.ts";
import { lockOut } from "./accounts.ts";
import { logOutEntities, putEntities, shiftResting } from "./entities.ts";
import { wipe } from "./expiry.ts";
import { addJourneyEnds } from "./journey-ends.ts";
import { batchesOf, count, deleteRows, lastOfEach, putRows, readClock } from "./rows.ts";

export async function commit(transaction: Transaction, lease: Lease, changes: Commit): Promise<boolean> {
  const { db } = transaction;
  // This locks the unit's row, so its epoch cannot rise until all that follows is committed.
  const isNew = await db
    .updateTable("units")
    .set({ last_commit: changes.number })
    .where("unit", "=", lease.unit)
    .where("epoch", "=", lease.epoch)
    .where("last_commit", "<", changes.number)
    .returning("unit")
    .executeTakeFirst();
  if (isNew) {
    await apply(transaction, lease, changes);
    return true;
  }
  const current = await db.selectFrom("units").select("epoch").where("unit", "=", lease.unit).executeTakeFirst();
  return current?.epoch === lease.epoch;
}

async function apply(transaction: Transaction, { unit: zone, epoch }: Lease, changes: Commit): Promise<void> {
  if (changes.wipe) await wipe(transaction, zone);
  if (changes.header) await putRows(transaction, "headers", [{ zone, value: changes.header }]);
  for (const table of ["edits", "knowledge"] as const) {
    const { kept, deleted } = sortOut(changes[table]);
    await deleteRows(transaction, table, "key", deleted, zone);
    await putRows(
      transaction,
      table,
      kept.map((piece) => ({ zone, ...piece })),
    );
  }

  await deleteRows(transaction, "entities", "id", changes.removed, zone);
  for (const shift of changes.restingShifts ?? []) await shiftResting(transaction, zone, shift);
  await putEntities(transaction, zone, changes.entities);
  await logOutEntities(transaction, zone, changes.loggedOut);
  const characters = lastOfEach(changes.characters, ({ account }) => account);
  await putRows(
    transaction,
    "characters",
    characters.map(({ account, id }) => ({ account, entity: id })),
  );

  await deleteRows(transaction, "parcels", "id", changes.takenTransfers);
  const reservations = lastOfEach(changes.reservations, ({ id }) => id);
  await putRows(
    transaction,
    "reservations",
    reservations.map(({ id, to }) => ({ id, destination: to, maker: zone, epoch })),
  );
  await deleteRows(transaction, "reservations", "id", changes.cancelledReservations);
  await sendTransfers(transaction, zone, changes.transfers);
  await deleteRows(transaction, "calls", "id", changes.takenCalls);
  await sendCalls(transaction, changes.calls);
  for (const { account, map, instance, forMs } of changes.lockouts ?? [])
    await lockOut(transaction, account, map, instance, forMs);

  const states = sortOut(changes.states);
  await deleteRows(transaction, "states", "key", states.deleted);
  await putRows(transaction, "states", states.kept);
  await keepCommands(transaction, changes.commands);
  await addJourneyEnds(transaction, changes.journeyEnds);
}

function sortOut(changes: PieceChange[] | undefined): { kept: Required<PieceChange>[]; deleted: string[] } {
  const last = lastOfEach(changes, ({ key }) => key);
  return {
    kept: last.flatMap(({ key, value }) => (value ? { key, value } : [])),
    deleted: last.flatMap(({ key, value }) => (value ? [] : key)),
  };
}

async function sendTransfers(transaction: Transaction, zone: Unit, transfers: SentTransfer[] = []): Promise<void> {
  for (const { to: destination } of lastOfEach(transfers, ({ to }) => to)) {
    const sent = transfers.filter(({ to }) => to === destination);
    const first = (await count(transaction, "parcels", destination, sent.length)) - sent.length + 1;
    const rows = sent.map(({ id, contents }, index) => ({ id, destination, number: first + index, contents }));
    await putRows(transaction, "parcels", rows, "keep");
    for (const ids of batchesOf(sent.flatMap(({ entities }) => entities))) {
      await transaction.db
        .updateTable("entities")
        .set({ zone: destination, state: "arriving" })
        .where("id", "in", ids)
        .where("zone", "=", zone)
        .execute();
    }
  }
  await deleteRows(
    transaction,
    "reservations",
    "id",
    transfers.map(({ id }) => id),
  );
}

/** No counter numbers them, or every zone that calls a service would wait for the others' commits. */
export async function sendCalls(transaction: Transaction, calls: SentCall[] = []): Promise<void> {
  for (const { to: destination } of lastOfEach(calls, ({ to }) => to)) {
    const { last } = await transaction.db
      .selectFrom("calls")
      .select(({ fn }) => fn.max("number").as("last"))
      .where("destination", "=", destination)
      .executeTakeFirstOrThrow();
    const rows = calls
      .filter(({ to }) => to === destination)
      .map(({ id, contents }, index) => ({ id, destination, number: (last ?? 0) + 1 + index, contents }));
    await putRows(transaction, "calls", rows, "keep");
  }
}

async function keepCommands(transaction: Transaction, commands: DoneCommand[] = []): Promise<void> {
  if (commands.length === 0) return;
  const until = (await readClock(transaction)) + COMMANDS_KEPT_MS;
  await putRows(
    transaction,
    "commands",
    commands.map(({ id, result }) => ({ id, result, until })),
    "keep",
  );
}
