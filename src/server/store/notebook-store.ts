// What the companion asks of a store. The rules of `Store` hold: each call is one transaction, on disk when it resolves.

/** One value in a collection. */
export interface NotebookEntry {
  /** Its name within the collection. */
  key: string;
  /** Anything that JSON can hold. */
  value: unknown;
  /** The collection's revision at the write that last changed this entry. */
  revision: number;
}

/** Names an entry, with the conditions of a write. */
export interface EntryDeletion {
  /** Up to 256 characters. */
  account: string;
  /** Up to 256 characters. */
  collection: string;
  /** Up to 256 characters. */
  key: string;
  /** The revision that the entry must have, or 0 if there must be no entry. Absent, the write is unconditional. */
  expectedRevision?: number;
  /**
   * For a day, the account's later writes with this id do nothing, and are answered "unchanged" with the first one's
   * revision. So a late repeat cannot undo what another device wrote since. Up to 256 characters.
   */
  requestId?: string;
}

/** A value for an entry. */
export interface EntryWrite extends EntryDeletion {
  /** Anything that JSON can hold. */
  value: unknown;
  /** A new key is refused when the collection has this many. An entry that exists can always be replaced. */
  maxEntries: number;
}

/** How a write came out. */
export interface NotebookResult {
  /**
   * - "written": `revision` is the collection's next number, which this write took.
   * - "unchanged": it is already as asked, as after a repeat: the entry to delete is gone, or the entry has passed the
   *   expected revision but holds this very value. `revision` is the entry's, or the collection's if there is no entry.
   * - "conflict": `revision` is the entry's, or 0 if there is none, and not the expected one.
   * - "full": the collection has `maxEntries`. `revision` is the collection's.
   */
  outcome: "written" | "unchanged" | "conflict" | "full";
  /** Depends on the outcome. */
  revision: number;
}

/** Part of a collection. */
export interface NotebookPage {
  /** The number of the collection's last write, or 0. Pages with the same revision are of the same moment. */
  revision: number;
  /** In the order of their keys. */
  entries: NotebookEntry[];
  /** Whether entries follow the last of these. */
  more: boolean;
}

/** Each account's collections of JSON values. Every call is one transaction, on disk when it resolves. */
export interface NotebookStore {
  /** Adds or replaces an entry. */
  putEntry(write: EntryWrite): Promise<NotebookResult>;
  /** Deletes an entry. */
  deleteEntry(deletion: EntryDeletion): Promise<NotebookResult>;
  /** Undefined if there is none. */
  readEntry(account: string, collection: string, key: string): Promise<NotebookEntry | undefined>;
  /** The first `limit` entries whose keys come after `after`. */
  listEntries(account: string, collection: string, page: { after?: string; limit: number }): Promise<NotebookPage>;

  /** Lets `code`, which the caller draws at random, be redeemed within `forMs`. Only its hash is stored. */
  keepPairingCode(code: string, account: string, forMs: number): Promise<void>;
  /** Gives the code's account, to one caller only. Undefined if the code is unknown, used or expired. */
  redeemPairingCode(code: string): Promise<string | undefined>;
}
