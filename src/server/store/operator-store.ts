// What operating asks of a store. The rules of `Store` hold: each call is one transaction, on disk when it resolves.
import type { Position } from "../../base/point.ts";

export interface RecordInZone {
  zone: string;
  record: Uint8Array;
}

export interface StoredBan {
  account: string;
  reason: string;
  by: string;
  atMs: number;
  untilMs?: number;
}

/** What may keep an account out. */
export interface AccountBars {
  /** Only while it lasts. */
  ban?: StoredBan;
  /** Tokens that were issued before this are void. */
  tokensFromMs?: number;
  /** Set while the account is being deleted. */
  deleting?: true;
}

export interface OperatorAction {
  by: string;
  action: string;
  target: string;
  detail: string;
}

export interface StoredAction extends OperatorAction {
  number: number;
  atMs: number;
  failure?: string;
}

export const ACTIONS_KEPT = 100_000;

export interface OperatorStore {
  readStanding(account: string): Promise<AccountBars>;
  /** Replaces any earlier ban. Without `forMs` it never ends. */
  putBan(ban: Pick<StoredBan, "account" | "reason" | "by">, forMs?: number): Promise<StoredBan>;
  deleteBan(account: string): Promise<void>;
  /** Those that still last, newest first. */
  listBans(): Promise<StoredBan[]>;
  /** Voids the account's tokens and pairing codes. With `deletingForMs`, also ends its lockouts and keeps it out that long. */
  revokeTokens(account: string, deletingForMs?: number): Promise<void>;
  /**
   * Deletes what is kept of an account, and lets it in again. If it still has entities in zones other than `abandoned`, it
   * changes nothing and gives those zones. Any run of an abandoned zone is shut out.
   */
  eraseAccount(account: string, abandoned: string[]): Promise<string[]>;
  /** Logs an entity out in another zone, and shuts out any run of its old one. False unless it still was as `from` says. */
  rescueEntity(id: number, from: RecordInZone, to: RecordInZone & Position): Promise<boolean>;
  /** By collection and key. */
  notebookOf(account: string): Promise<{ collection: string; key: string; value: unknown }[]>;
  /** Stores a call that no zone or service has sent. */
  sendCall(call: { id: string; to: string; contents: Uint8Array }): Promise<void>;
  /** How many calls wait for a unit. */
  countCalls(unit: string): Promise<number>;

  /** Gives its number, and forgets all but the last `ACTIONS_KEPT`. */
  noteAction(action: OperatorAction): Promise<number>;
  noteFailure(number: number, failure: string): Promise<void>;
  /** Newest first, those numbered below `before`. */
  listActions(before: number, limit: number): Promise<StoredAction[]>;
}
