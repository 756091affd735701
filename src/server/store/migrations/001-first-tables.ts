import { type RawBuilder, sql } from "kysely";
import { MAX_KEY_BYTES, type Transaction } from "../database.ts";

const real = sql`double precision`;

export function fitsIndex(...columns: string[]): RawBuilder<unknown> {
  const bytes = columns.map((column) => `octet_length(${column})`).join(" + ");
  return sql.raw(`check (${bytes} <= ${MAX_KEY_BYTES})`);
}

export async function createFirstTables({ db, integer, text, bytes }: Transaction): Promise<void> {
  const pieces = sql`(
    zone ${text} not null, key ${text} not null, value ${bytes} not null,
    primary key (zone, key), ${fitsIndex("zone", "key")})`;
  const statements = [
    sql`create table formats (format ${integer} primary key)`,

    sql`create table hosts (
      host ${text} not null primary key, load ${real} not null, draining ${integer} not null,
      alive_until ${real} not null, ${fitsIndex("host")})`,
    sql`create table units (
      unit ${text} not null primary key, host ${text}, epoch ${integer} not null, last_commit ${integer} not null,
      ${fitsIndex("unit")})`,
    sql`create index units_by_host on units (host)`,
    sql`create table counters (
      kind ${text} not null, name ${text} not null, value ${integer} not null,
      primary key (kind, name), ${fitsIndex("name")})`,

    sql`create table headers (zone ${text} not null primary key, value ${bytes} not null)`,
    sql`create table edits ${pieces}`,
    sql`create table knowledge ${pieces}`,
    sql`create index knowledge_by_key on knowledge (key)`,

    // No index holds a position or a record, so saving a creature that has only moved touches none.
    sql`create table entities (
      id ${integer} primary key, zone ${text} not null, state ${text} not null, kind ${text} not null, owner ${text},
      has_journey ${integer} not null, x ${real} not null, y ${real} not null, z ${real} not null,
      record ${bytes} not null, ${fitsIndex("zone")}, ${fitsIndex("owner")})`,
    sql`create index entities_by_zone on entities (zone, id)`,
    sql`create index entities_by_owner on entities (owner, id) where owner is not null`,
    sql`create index travellers_by_zone on entities (zone, state) where has_journey = 1`,
    sql`create table characters (
      account ${text} not null primary key, entity ${integer} not null, ${fitsIndex("account")})`,

    sql`create table parcels (
      id ${text} not null primary key, destination ${text} not null, number ${integer} not null,
      contents ${bytes} not null, ${fitsIndex("id")})`,
    sql`create index parcels_by_destination on parcels (destination, number)`,
    sql`create table reservations (
      id ${text} not null primary key, destination ${text} not null, maker ${text} not null, epoch ${integer} not null,
      ${fitsIndex("id")})`,

    sql`create table states (key ${text} not null primary key, value ${bytes} not null, ${fitsIndex("key")})`,
    sql`create table commands (
      id ${text} not null primary key, result ${bytes} not null, until ${real} not null, ${fitsIndex("id")})`,
    sql`create index commands_by_age on commands (until)`,
    sql`create table journey_ends (
      owner ${text} not null, number ${integer} not null, entity ${integer} not null, map ${text} not null,
      reason ${text} not null, x ${real} not null, y ${real} not null, z ${real} not null, name ${text}, route ${text},
      ended_at ${real} not null, primary key (owner, number))`,
    sql`create table lockouts (
      account ${text} not null, map ${text} not null, instance ${text} not null, until ${real} not null,
      primary key (account, map), ${fitsIndex("account", "map")}, ${fitsIndex("map", "instance")})`,
    sql`create index lockouts_by_instance on lockouts (map, instance)`,
    sql`create index lockouts_by_age on lockouts (until)`,
    sql`create table constants (name ${text} not null primary key, value ${bytes} not null, ${fitsIndex("name")})`,

    sql`create table notebook_collections (
      account ${text} not null, collection ${text} not null, revision ${integer} not null, entries ${integer} not null,
      primary key (account, collection), ${fitsIndex("account", "collection")})`,
    sql`create table notebook_entries (
      account ${text} not null, collection ${text} not null, key ${text} not null, value ${text} not null,
      revision ${integer} not null,
      primary key (account, collection, key), ${fitsIndex("account", "collection", "key")})`,
    sql`create table notebook_requests (
      account ${text} not null, id ${text} not null, revision ${integer} not null, until ${real} not null,
      primary key (account, id), ${fitsIndex("account", "id")})`,
    sql`create index notebook_requests_by_age on notebook_requests (until)`,
    sql`create table pairing_codes (hash ${text} not null primary key, account ${text} not null, until ${real} not null)`,
  ];
  for (const statement of statements) await statement.execute(db);
}
