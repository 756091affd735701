// What belongs to the whole world, and to no zone or account.
import { WayfareError } from "../../../base/errors.ts";
import { requireNumber } from "../../../base/validation.ts";
import { type IdBlock, SERIALS } from "../../../sim/entities/ids.ts";
import type { Transaction } from "../database.ts";
import { count, putRows } from "./rows.ts";

export async function takeIds(transaction: Transaction, amount: number): Promise<IdBlock> {
  requireNumber("The number of ids", amount, { whole: true, min: 0 });
  const end = (await count(transaction, "ids", "", amount)) + 1;
  if (end > SERIALS) throw new WayfareError("out-of-ids", "The world has used up its ids.");
  return { next: end - amount, end };
}

export async function findCommand({ db }: Transaction, id: string): Promise<Uint8Array | undefined> {
  const command = await db.selectFrom("commands").select("result").where("id", "=", id).executeTakeFirst();
  return command?.result;
}

export async function readState({ db }: Transaction, key: string): Promise<Uint8Array | undefined> {
  const state = await db.selectFrom("states").select("value").where("key", "=", key).executeTakeFirst();
  return state?.value;
}

export async function keepFirst(transaction: Transaction, name: string, value: Uint8Array): Promise<Uint8Array> {
  await putRows(transaction, "constants", [{ name, value }], "keep");
  const kept = await transaction.db
    .selectFrom("constants")
    .select("value")
    .where("name", "=", name)
    .executeTakeFirstOrThrow();
  return kept.value;
}
