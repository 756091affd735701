import { WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData, hashBytes } from "../../base/plain-data.ts";
import type { Box } from "../../base/point.ts";
import type { RandomState } from "../../base/random.ts";
import { invalid, requireObject } from "../../base/validation.ts";
import { THE_ZONE } from "../../sim/entities/entity-table.ts";
import type { IdBlock } from "../../sim/entities/ids.ts";
import type { SearchOptions } from "../../sim/planning/search-budgets.ts";
import type { ColumnEdit } from "../../terrain/chunk-store.ts";
import { type SavedEdits, saveEdits } from "../../terrain/saved-edits.ts";
import { requireTerrain } from "../../terrain/terrain.ts";
import type { Outside } from "../core/outside.ts";
import type { ZoneOptions } from "../options.ts";
import { type Resumption, Simulation } from "../simulation.ts";
import type { TimerRecord } from "../triggers/game-timers.ts";
import { type EntityRecord, makePortable, recordOf, restoreEntities } from "./entity-record.ts";
import { allKnowledge, type KnowledgeRecord, restoreKnowledge } from "./knowledge-record.ts";

const MAGIC = "WAYZ";
const FORMAT = 2;
/** The magic, a byte of format, and the hash of the rest in hexadecimal digits. */
const HEADER_BYTES = MAGIC.length + 1 + 16;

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
}

export function headerOf(zone: Simulation): ZoneHeader {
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

function stateOf(zone: Simulation): ZoneState {
  return {
    header: { ...headerOf(zone), data: zone.data.storable(THE_ZONE) ?? {} },
    edits: saveEdits(zone.terrain.store.edits()),
    knowledge: zone.roadTravel ? allKnowledge(zone.roadTravel) : [],
    entities: Array.from(zone.population.table.slots(), (slot) => recordOf(zone, slot)),
  };
}

export function hashOf(zone: Simulation): string {
  return hashBytes(encodeData(stateOf(zone), true));
}

export function snapshotOf(zone: Simulation): Uint8Array {
  const body = encodeData(stateOf(zone));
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

/** Refuses options that the state cannot run with, before anything is changed. */
export function requireFit({ header, entities }: ZoneState, options: ZoneOptions): void {
  const { x, y, width, height } = requireTerrain(requireObject("options", options).terrain).bounds;
  const saved = header.bounds;
  if (x !== saved.x || y !== saved.y || width !== saved.width || height !== saved.height) {
    const sizes = `${saved.width}×${saved.height} at (${saved.x}, ${saved.y}), and this one is ${width}×${height} at (${x}, ${y})`;
    throw new WayfareError(
      "snapshot-mismatch",
      `The snapshot's terrain was ${sizes}. Pass the terrain that it was taken on.`,
    );
  }
  const stranger = entities.find(({ kind }) => !Object.hasOwn(requireObject("kinds", options.kinds), kind));
  if (stranger) {
    throw new WayfareError(
      "unknown-kind",
      `The snapshot has a ${JSON.stringify(stranger.kind)}. Add that kind to the options.`,
    );
  }
}

/** Whether saved trails, courses and tick numbers still mean what they did. */
export function isSameWorld(header: ZoneHeader, { roadTravel, clock }: Simulation): boolean {
  return header.roads === roadTravel?.fingerprint && header.tickRate === clock.tickRate;
}

/** Takes `state` over, and makes its edits the terrain's only ones. */
export function restoreSimulation(state: ZoneState<ColumnEdit[]>, options: ZoneOptions, outside?: Outside): Simulation {
  const { header, edits, knowledge, entities } = state;

  const { store } = options.terrain;
  const tickRate = options.tickRate ?? header.tickRate;
  // World time goes on from where it was, also at another tick rate.
  const skippedMs = header.skippedMs + ((header.tick * 1000) / header.tickRate - (header.tick * 1000) / tickRate);
  const editsBefore = store.edits();
  let zone: Simulation;
  store.replaceEdits(edits);
  try {
    zone = new Simulation({ ...options, tickRate }, { tick: header.tick, skippedMs });
  } catch (error) {
    store.replaceEdits(editsBefore);
    throw error;
  }
  zone.random.load(header.random);
  zone.ids.blocks = header.ids;
  zone.data.ofZone = header.data ?? {};
  zone.outside = outside;
  zone.timers.replace(THE_ZONE, header.timers ?? []);
  zone.setSearch(header.search);
  const { roadTravel } = zone;
  if (roadTravel) {
    const closed = header.closedEdges.map((id) => roadTravel.graph.edgeIndexOf(id));
    for (const edge of closed) if (edge !== undefined) roadTravel.truth.closed.add(edge);
    restoreKnowledge(roadTravel, knowledge);
  }

  restoreEntities(zone, isSameWorld(header, zone) ? entities : entities.map(makePortable));
  return zone;
}
