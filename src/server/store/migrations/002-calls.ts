import { sql } from "kysely";
import type { Transaction } from "../database.ts";
import { fitsIndex } from "./001-first-tables.ts";

/**
 * Adds calls that wait for their receivers, the schedule of the sweep, an operator's tables, the game, maps' surveys,
 * and an index that sets the logged-out apart.
 */
export async function addCallsAndSweeps({ db, integer, text, bytes }: Transaction): Promise<void> {
  const statements = [
    sql`create table calls (
      id ${text} not null primary key, destination ${text} not null, number ${integer} not null,
      contents ${bytes} not null, ${fitsIndex("id")}, ${fitsIndex("destination")})`,
    sql`create index calls_by_destination on calls (destination, number)`,
    sql`create table sweeps (
      kind ${text} not null, name ${text} not null, until double precision not null,
      primary key (kind, name), ${fitsIndex("name")})`,
    sql`create index sweeps_by_age on sweeps (until)`,
    sql`create table bans (
      account ${text} not null primary key, reason ${text} not null, actor ${text} not null,
      since double precision not null, until double precision, ${fitsIndex("account")})`,
    sql`create index bans_by_age on bans (until)`,
    sql`create table revocations (
      account ${text} not null primary key, tokens_from double precision not null,
      deleting_until double precision not null, ${fitsIndex("account")})`,
    sql`create table actions (
      number ${integer} primary key, at double precision not null, actor ${text} not null, action ${text} not null,
      target ${text} not null, detail ${text} not null, failure ${text})`,
    sql`create table game (id ${text} not null primary key, unit_types ${text} not null, description ${bytes} not null)`,
    sql`alter table hosts add column game ${text} not null default ''`,
    sql`create table surveys (
      map ${text} not null, mover ${text} not null, revision ${integer} not null, stale ${integer} not null,
      checked_at double precision not null, value_revision ${integer} not null, value ${bytes} not null,
      primary key (map, mover))`,
    sql`create index surveys_by_revision on surveys (revision)`,
    sql`drop index entities_by_zone`,
    sql`create index entities_by_zone on entities (zone, state, id)`,
  ];
  for (const statement of statements) await statement.execute(db);
}
