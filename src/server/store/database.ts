import type { Kysely, RawBuilder } from "kysely";
import { WayfareError } from "../../base/errors.ts";
import type { Tables } from "./tables.ts";

/** All that the SQL of the two databases differs in. */
export interface Idiom {
  /** Column types: of 64 bits, sorted by code point, and opaque. */
  integer: RawBuilder<unknown>;
  text: RawBuilder<unknown>;
  bytes: RawBuilder<unknown>;
  /** Milliseconds since 1970, by the database's clock. */
  now(): RawBuilder<number>;
  /** Ends a select, so that it locks its rows and passes over those that another transaction has. */
  skipLocked: RawBuilder<unknown>;
  /** Selects the `name` of every table. */
  tableNames: RawBuilder<{ name: string }>;
  /** Stands for a statement's parameter. They are numbered from 1, in the order in which they appear. */
  parameter(number: number): string;
}

export interface Transaction extends Idiom {
  db: Kysely<Tables>;
}

/** It may be run again after a rollback, so it must change nothing outside the transaction. */
export type Work<Result> = (transaction: Transaction) => Promise<Result>;

export interface Database {
  /** The work sees one moment throughout. */
  read<Result>(work: Work<Result>): Promise<Result>;
  /**
   * Resolves once the work is on disk. Each statement may see what others have committed since the last, and a row
   * that it writes stays locked to the end: so work that decides by a row first writes it. Urgent work does not queue
   * behind other work for a connection.
   */
  write<Result>(work: Work<Result>, isUrgent?: boolean): Promise<Result>;
  /** Waits for the work that it has been given. Safe to repeat. */
  close(): Promise<void>;
}

/** PostgreSQL cannot index a row of much over 2,700 bytes, so both databases check for this many. */
export const MAX_KEY_BYTES = 2600;

export function keyTooLong(): WayfareError {
  const message = `A name or key is too long to store: those of one row may have ${MAX_KEY_BYTES} bytes together.`;
  return new WayfareError("invalid-argument", message);
}

/** Whether the store refused a write for what is in it, and so always will. */
export function isUnstorable(error: unknown): error is WayfareError {
  return error instanceof WayfareError && error.code === "invalid-argument";
}

export function storeClosed(): WayfareError {
  return new WayfareError("store-closed", "The store has been closed.");
}
