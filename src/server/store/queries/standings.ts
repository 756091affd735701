// Bans and voided tokens.
import { type RawBuilder, sql } from "kysely";
import type { Transaction } from "../database.ts";
import type { AccountBars, StoredBan } from "../operator-store.ts";
import type { Tables } from "../tables.ts";
import { deleteRows, putRows, readClock } from "./rows.ts";

function toBan({ account, reason, actor, since, until }: Tables["bans"]): StoredBan {
  return { account, reason, by: actor, atMs: since, ...(until !== null && { untilMs: until }) };
}

function lasts({ now }: Transaction): RawBuilder<boolean> {
  return sql`(until is null or until > ${now()})`;
}

/** In the order given. */
export async function readStandings(transaction: Transaction, accounts: string[]): Promise<AccountBars[]> {
  const { db, now } = transaction;
  const bans = await db
    .selectFrom("bans")
    .selectAll()
    .where("account", "in", accounts)
    .where(lasts(transaction))
    .execute();
  const revocations = await db
    .selectFrom("revocations")
    .select(["account", "tokens_from", "deleting_until", now().as("nowMs")])
    .where("account", "in", accounts)
    .execute();
  return accounts.map((name) => {
    const ban = bans.find(({ account }) => account === name);
    const revoked = revocations.find(({ account }) => account === name);
    return {
      ...(ban && { ban: toBan(ban) }),
      ...(revoked && { tokensFromMs: revoked.tokens_from }),
      ...(revoked && revoked.deleting_until > revoked.nowMs && { deleting: true }),
    };
  });
}

export async function putBan(
  transaction: Transaction,
  { account, reason, by }: Pick<StoredBan, "account" | "reason" | "by">,
  forMs?: number,
): Promise<StoredBan> {
  const since = await readClock(transaction);
  const row = { account, reason, actor: by, since, until: forMs === undefined ? null : since + forMs };
  await putRows(transaction, "bans", [row]);
  return toBan(row);
}

export function deleteBan(transaction: Transaction, account: string): Promise<void> {
  return deleteRows(transaction, "bans", "account", [account]);
}

export async function listBans(transaction: Transaction): Promise<StoredBan[]> {
  const lasting = transaction.db.selectFrom("bans").selectAll().where(lasts(transaction));
  return (await lasting.orderBy("since", "desc").orderBy("account").execute()).map(toBan);
}

export async function revokeTokens(transaction: Transaction, account: string, deletingForMs?: number): Promise<void> {
  const nowMs = await readClock(transaction);
  const changes = { tokens_from: nowMs, ...(deletingForMs !== undefined && { deleting_until: nowMs + deletingForMs }) };
  await transaction.db
    .insertInto("revocations")
    .values({ account, deleting_until: 0, ...changes })
    .onConflict((conflict) => conflict.column("account").doUpdateSet(changes))
    .execute();
  await deleteRows(transaction, "pairing_codes", "account", [account]);
  if (deletingForMs !== undefined) await deleteRows(transaction, "lockouts", "account", [account]);
}
