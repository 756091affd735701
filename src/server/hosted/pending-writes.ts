import { createDataEncoder } from "../../base/plain-data.ts";
import { type Box, contains } from "../../base/point.ts";
import type { ZoneChanges } from "../../zone/persistence/change-log.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { Commit, RestingPlace, StoredEntity } from "../store/store.ts";

export type Writes = Omit<Commit, "number">;

/** What one commit is to store, and what to publish once it has. */
export interface Drained {
  writes: Writes | undefined;
  news: [subject: string, message: unknown][];
}

type Listed =
  | "calls"
  | "takenCalls"
  | "lockouts"
  | "restingShifts"
  | "characters"
  | "takenTransfers"
  | "reservations"
  | "cancelledReservations"
  | "transfers"
  | "commands"
  | "journeyEnds"
  | "states";

/** What hosting has to store in the same commit as a zone's or service's next changes. */
export class PendingWrites {
  /** Those that were taken out of the zone, and live on. */
  private readonly rows = new Map<number, StoredEntity>();
  private readonly loggedOut = new Map<number, RestingPlace>();
  private readonly dropped = new Set<number>();
  private readonly encode = createDataEncoder();
  private lists: Pick<Writes, Listed> = {};

  get hasCalls(): boolean {
    return this.lists.calls !== undefined;
  }

  add<List extends Listed>(list: List, item: NonNullable<Writes[List]>[number]): void {
    this.lists[list] ??= [];
    (this.lists[list] as unknown[]).push(item);
  }

  keep(record: EntityRecord): void {
    const { id, kind, owner, x, y, z, order } = record;
    const hasJourney = order?.type === "journey";
    this.rows.set(id, { id, kind, owner, x, y, z, hasJourney, record: this.encode(record) });
  }

  /** For an entity that is not to be stored, and has a row from its way here. */
  drop(id: number): void {
    this.dropped.add(id);
  }

  rest(place: RestingPlace): void {
    this.loggedOut.set(place.id, place);
  }

  /** Takes back those who have logged out inside an area since the last commit. */
  takeResting(area: Box): RestingPlace[] {
    const inside = [...this.loggedOut.values()].filter(({ x, y }) => contains(area, x, y));
    for (const { id } of inside) this.loggedOut.delete(id);
    return inside;
  }

  wake(id: number): void {
    this.loggedOut.delete(id);
  }

  /** Undefined if there is nothing to write. */
  close(changes: ZoneChanges | undefined): Writes | undefined {
    const { rows, loggedOut, dropped, lists } = this;
    if (!changes && rows.size + loggedOut.size + dropped.size + Object.keys(lists).length === 0) return undefined;
    const removed = [...dropped, ...(changes?.removed ?? [])].filter((id) => !rows.has(id));
    for (const row of changes?.entities ?? []) rows.set(row.id, row);
    const writes: Writes = {
      ...lists,
      header: changes?.header,
      edits: changes?.chunks.map(({ x, y, edits }) => ({ key: `${x},${y}`, value: edits })),
      knowledge: changes?.knowledge.map(({ knower, record }) => ({ key: knower, value: record })),
      removed,
      entities: [...rows.values()],
      loggedOut: [...loggedOut.values()],
    };
    for (const noted of [rows, loggedOut, dropped]) noted.clear();
    this.lists = {};
    return writes;
  }
}
