// The store's half of changing a game: it passes all of its rows through a `Reviser`.
// Arguments and results can be cloned to another thread.
import type { LocatedEntity, Piece, StoredCall, Transfer, Unit } from "./store.ts";
import type { GameInUse, StoredGame } from "./stored-game.ts";

/** New names by old ones, which all change at once. */
export interface Renames {
  maps: [from: string, to: string][];
  services: [from: string, to: string][];
}

export type RowSort = "zones" | "transfers" | "entities" | "states" | "calls" | "entries";

export interface Revision {
  /** Takes the place of the stored one. */
  game: StoredGame;
  /** The rows to pass through the reviser. */
  sorts: RowSort[];
  /** Whether zones come with their data. */
  zoneData: boolean;
  /** Applied in turn, to all but entities, after the reviser has seen every row under its old name. */
  renames: Renames[];
  /** Whether no host is busy. All leases are then ended, so that one which was only frozen can never write again. */
  alone: boolean;
}

export interface ZoneRows {
  zone: Unit;
  header: Uint8Array;
  /** Its knowledge whose keys begin with `DATA_KEY`. */
  data: Piece[];
}

export const DATA_KEY = "data:";

export type AddressedTransfer = Transfer & { to: Unit };
export type AddressedCall = StoredCall & { to: Unit };
export type EntityToRevise = LocatedEntity & { isCharacter: boolean };

/** A saved route or mark. `value` is JSON. */
export interface EntryRow {
  account: string;
  collection: string;
  key: string;
  value: string;
}

type Answer<Value> = Value | Promise<Value>;

/**
 * Each sort's method gets a page of rows and gives those that are to change. They come in the order in which they stand
 * here. After a conflict in the database, it all starts again at `begin`. If any method throws, nothing is changed.
 */
export interface Reviser {
  /** Undefined to leave the store as it is. */
  begin(found: GameInUse): Answer<Revision | undefined>;
  zones(page: ZoneRows[]): Answer<ZoneRows[]>;
  /** One without contents is deleted. */
  transfers(page: AddressedTransfer[]): Answer<{ id: string; contents?: Uint8Array }[]>;
  entities(page: EntityToRevise[]): Answer<LocatedEntity[]>;
  states(page: Piece[]): Answer<Piece[]>;
  calls(page: AddressedCall[]): Answer<StoredCall[]>;
  entries(page: EntryRow[]): Answer<EntryRow[]>;
  /** The share of the rows that has been read, below 1. */
  progress(share: number): Answer<void>;
  /** Gives the name of the backup to take, if the old rows are worth one. */
  end(): Answer<string | undefined>;
}

export const REVISER_METHODS = [
  ...["begin", "zones", "transfers", "entities", "states", "calls", "entries", "progress", "end"],
] as const satisfies (keyof Reviser)[];

export interface Revisable {
  /**
   * One transaction, however long it takes, which also brings the store to the present format. A rehearsal only reads,
   * and holds nobody up. Gives the folder of the backup, if one was taken.
   */
  reviseGame(reviser: Reviser, mode: "commit" | "rehearse"): Promise<string | undefined>;
}
