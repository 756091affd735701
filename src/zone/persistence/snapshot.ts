import { WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData, hashBytes } from "../../base/plain-data.ts";
import type { Box } from "../../base/point.ts";
import type { RandomState } from "../../base/random.ts";
import { invalid } from "../../base/validation.ts";
import type { FieldShapes } from "../../replication/stored-fields.ts";
import { THE_ZONE } from "../../sim/entities/entity-table.ts";
import type { IdBlock } from "../../sim/entities/ids.ts";
import type { SearchOptions } from "../../sim/planning/search-budgets.ts";
import { type SavedEdits, saveEdits } from "../../terrain/saved-edits.ts";
import type { TimerRecord } from "../triggers/game-timers.ts";
import type { RecordParts } from "./entity-record.ts";
import { type EntityRecord, recordOf, signed } from "./entity-record.ts";
import { allKnowledge, type KnowledgeRecord } from "./knowledge-record.ts";

export interface StateParts extends RecordParts {
  readonly searchChanges: SearchOptions;
}

const MAGIC = "WAYZ";
const FORMAT = 2;
/** The magic, a byte of format, and the hash of the rest in hexadecimal digits. */
const HEADER_BYTES = MAGIC.length + 1 + 16;

/** Where a restored zone's time stands. */
export interface Resumption {
  tick: number;
  skippedMs: number;
}

/** All that lasts of a zone but its entities, edits and beliefs, which are many and change one at a time. */
export interface ZoneHeader extends Resumption {
  tickRate: number;
  bounds: Box;
  /** Tells whether saved courses, which name edges by number, still fit the roads. */
  roads: string | undefined;
  random: RandomState;
  ids: IdBlock[];
  closedEdges: string[];
  /** What `setSearch` has changed. */
  search: SearchOptions;
  timers: TimerRecord[] | undefined;
  /** In a snapshot, and in a store of format 1. Later stores keep it apart, since the header goes with every commit. */
  data?: Record<string, unknown>;
}

export interface ZoneState<Edits = SavedEdits> {
  header: ZoneHeader;
  edits: Edits;
  knowledge: KnowledgeRecord[];
  entities: EntityRecord[];
  /** In a snapshot of format 2: by kind, the fields as they were declared. */
  fields?: Map<string, FieldShapes>;
}

export function headerOf(zone: StateParts): ZoneHeader {
  const { clock, roadTravel } = zone;

  return {
    tick: clock.tick,
    skippedMs: clock.skippedMs,
    tickRate: clock.tickRate,
    bounds: zone.terrain.bounds,
    roads: roadTravel?.fingerprint,
    random: zone.random.save(),
    ids: zone.ids.blocks,
    closedEdges: roadTravel ? [...roadTravel.truth.closed].map((edge) => roadTravel.graph.idOf(edge)) : [],
    search: zone.searchChanges,
    timers: zone.timers.of(THE_ZONE),
  };
}

function stateOf(zone: StateParts): ZoneState {
  return {
    header: { ...headerOf(zone), data: zone.data.storable(THE_ZONE) ?? {} },
    edits: saveEdits(zone.terrain.store.edits(), zone.terrain.cellSize),
    knowledge: zone.roadTravel ? allKnowledge(zone.roadTravel) : [],
    entities: Array.from(zone.population.table.slots(), (slot) => recordOf(zone, slot)),
  };
}

export function hashOf(zone: StateParts): string {
  return hashBytes(encodeData(stateOf(zone), true));
}

export function snapshotOf(zone: StateParts): Uint8Array {
  const { population, replication } = zone;
  const state = stateOf(zone);
  const kinds = new Set(state.entities.map((record) => signed(zone, record).kind));
  const fields = new Map(
    Array.from(kinds, (kind) => [kind, replication.fieldShapesOf(population.kindNamed(kind).index)]),
  );
  const body = encodeData({ ...state, fields } satisfies ZoneState);
  const snapshot = new Uint8Array(HEADER_BYTES + body.length);
  snapshot.set(new TextEncoder().encode(MAGIC + String.fromCharCode(FORMAT) + hashBytes(body)));
  snapshot.set(body, HEADER_BYTES);
  return snapshot;
}

export function readSnapshot(snapshot: Uint8Array): ZoneState {
  if (!(snapshot instanceof Uint8Array)) throw invalid("snapshot", "the bytes that zone.snapshot() gave", snapshot);
  const header = String.fromCharCode(...snapshot.subarray(0, HEADER_BYTES));
  const body = snapshot.subarray(HEADER_BYTES);
  if (!header.startsWith(MAGIC)) throw new WayfareError("bad-snapshot", "These bytes are not a snapshot of a zone.");
  if (snapshot[MAGIC.length] > FORMAT) {
    throw new WayfareError(
      "newer-snapshot",
      `The snapshot has format ${snapshot[MAGIC.length]}, which needs a newer Wayfare.`,
    );
  }
  if (header.slice(MAGIC.length + 1) !== hashBytes(body))
    throw new WayfareError("bad-snapshot", "The snapshot is damaged or cut short.");
  return decodeData(body) as ZoneState;
}
