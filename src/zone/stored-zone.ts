import { decodeData } from "../base/plain-data.ts";
import { contains, distance } from "../base/point.ts";
import { FAR } from "../sim/entities/entity-table.ts";
import { SavedJourneys } from "../sim/journeys/saved-journeys.ts";
import type { SavedEdits } from "../terrain/saved-edits.ts";
import { loadEdits } from "../terrain/saved-edits.ts";
import { intoBounds } from "../terrain/walk/nav-agent.ts";
import { admitAll } from "./api/relocation.ts";
import type { Outside } from "./core/outside.ts";
import type { ZoneOptions } from "./options.ts";
import { AbsentOwners } from "./persistence/absent-owners.ts";
import type { DataRow } from "./persistence/data-rows.ts";
import { joinRows } from "./persistence/data-rows.ts";
import type { EntityRecord } from "./persistence/entity-record.ts";
import { makePortable } from "./persistence/entity-record.ts";
import type { KnowledgeRecord } from "./persistence/knowledge-record.ts";
import type { ZoneHeader } from "./persistence/snapshot.ts";
import { isSameWorld, restoreSimulation } from "./restore.ts";
import { Simulation } from "./simulation.ts";
import { Zone } from "./zone.ts";

/** The rows that a `ChangeLog` wrote, as their bytes. */
export interface EncodedZone {
  header: Uint8Array;
  entities: readonly Uint8Array[];
  chunks: readonly Uint8Array[];
  knowledge: readonly Uint8Array[];
  /** Whether the store also has beliefs of owners who have none of these entities. */
  hasAbsentOwners?: boolean;
}

/** What a changed map or game made necessary. The rows of what is left out stay in the store, untouched. */
export interface RestoreReport {
  /** Ids of entities that stood in a new wall or beyond new bounds. */
  moved: number[];
  /** How many entities of each kind that the game no longer has were left out. */
  unknownKinds: Record<string, number>;
  /** Edited cells beyond the new bounds, which were left out. */
  editsOutside: number;
}

/** Metres. A smaller correction is only a body being set down from the middle of a step. */
const WORTH_REPORTING = 0.75;

/** Brings a zone back from the store, whatever has become of its map. `options.terrain` must be its own. */
export function restoreStored(
  stored: EncodedZone,
  options: ZoneOptions,
  outside?: Outside,
): { zone: Zone; report: RestoreReport } {
  const { bounds, store, cellSize } = options.terrain;
  const header = decodeData(stored.header) as ZoneHeader;
  const allEdits = stored.chunks.flatMap((bytes) => loadEdits(decodeData(bytes) as SavedEdits, cellSize));
  const edits = allEdits.filter(({ x, y }) => contains(store.bounds, x, y));
  // Each copy of a course is dropped as soon as it is read, since together they would outweigh the zone.
  const journeys = new SavedJourneys();
  const records = stored.entities.map((bytes) => {
    const record = decodeData(bytes) as EntityRecord;
    journeys.revive(record);
    return record;
  });
  records.sort((a, b) => a.id - b.id);
  const known = records.filter(({ kind }) => Object.hasOwn(options.kinds, kind));
  const unknownKinds = new Map<string, number>();
  for (const { kind } of records)
    if (!Object.hasOwn(options.kinds, kind)) unknownKinds.set(kind, (unknownKinds.get(kind) ?? 0) + 1);
  const entities = known.map((record) => {
    const { x, y } = intoBounds(bounds, record.x, record.y);
    return x === record.x && y === record.y ? record : { ...record, x, y };
  });
  const pieces = stored.knowledge.map((bytes) => decodeData(bytes) as KnowledgeRecord | DataRow);
  const knowledge = pieces.filter((piece) => "knower" in piece);
  const dataRows = pieces.filter((piece) => "row" in piece);
  header.data ??= joinRows(dataRows);

  const simulation = restoreSimulation({ header, edits, knowledge, entities }, options, outside);
  const { population } = simulation;
  const owners = records.flatMap(({ owner }) => owner ?? []);
  const absentOwners = stored.hasAbsentOwners && simulation.roadTravel ? new AbsentOwners(owners) : undefined;
  const changes = simulation.logChanges(dataRows, absentOwners);
  const wasMoved = (record: EntityRecord): boolean => {
    const slot = population.table.slotOf(record.id);
    return !population.table.has(slot, FAR) && distance(record, population.spotOf(slot)) > WORTH_REPORTING;
  };
  const moved = known.filter(wasMoved).map(({ id }) => id);
  // Rows that were written for other roads must not meet the header that is written for these.
  const rewritten = isSameWorld(header, simulation) ? moved : known.map(({ id }) => id);
  for (const id of rewritten) changes.note(population.table.slotOf(id));
  const report = {
    moved,
    unknownKinds: Object.fromEntries(unknownKinds),
    editsOutside: allEdits.length - edits.length,
  };
  return { zone: new Zone(simulation, options.roads), report };
}

/** Makes a zone that is to be stored, with the entities that a reset has left in its rows. */
export function createStored(left: readonly Uint8Array[], options: ZoneOptions, outside?: Outside): Zone {
  const simulation = new Simulation(options, outside);
  const changes = simulation.logChanges();
  const records = left.map((record) => makePortable(decodeData(record) as EntityRecord));
  admitAll(
    simulation,
    records.filter(({ kind }) => Object.hasOwn(options.kinds, kind)),
  );
  changes.noteAll();
  return new Zone(simulation, options.roads);
}
