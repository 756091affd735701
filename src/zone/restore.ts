// Makes a simulation from a saved state: a snapshot's, or a store's.

import { assert } from "../base/assert.ts";
import { WayfareError } from "../base/errors.ts";
import { requireObject } from "../base/validation.ts";
import { readKindFields } from "../replication/options.ts";
import { formerInitials } from "../replication/stored-fields.ts";
import { THE_ZONE } from "../sim/entities/entity-table.ts";
import type { ColumnEdit } from "../terrain/chunk-store.ts";
import { requireTerrain } from "../terrain/terrain.ts";
import type { Outside } from "./core/outside.ts";
import type { ZoneOptions } from "./options.ts";
import { withFittedFields } from "./persistence/changed-kinds.ts";
import { type EntityRecord, makePortable, restoreEntities } from "./persistence/entity-record.ts";
import { restoreKnowledge } from "./persistence/knowledge-record.ts";
import type { ZoneHeader, ZoneState } from "./persistence/snapshot.ts";
import { Simulation } from "./simulation.ts";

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

/** The snapshot's entities under the fields that their kinds have now. Throws for a value that no longer fits. */
export function fittedEntities({ entities, fields }: ZoneState, { kinds }: ZoneOptions): EntityRecord[] {
  const changes = new Map(
    Object.entries(kinds).map(([name, kind]) => {
      const shapes = readKindFields(name, kind);
      return [name, { shapes, former: formerInitials(fields?.get(name) ?? shapes, shapes) }];
    }),
  );
  return entities.map((record) => {
    const change = changes.get(record.kind);
    assert(change !== undefined, "kinds are checked first");
    const pins = Object.keys(change.former).length > 0;
    return withFittedFields(
      pins ? { ...record, fields: { ...change.former, ...record.fields } } : record,
      change.shapes,
    );
  });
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
    zone = new Simulation({ ...options, tickRate }, outside, { tick: header.tick, skippedMs });
  } catch (error) {
    store.replaceEdits(editsBefore);
    throw error;
  }
  zone.random.load(header.random);
  zone.ids.blocks = header.ids;
  zone.data.restore(header.data ?? {});
  zone.timers.replace(THE_ZONE, header.timers ?? []);
  zone.setSearch(header.search);
  const { roadTravel } = zone;
  if (roadTravel) {
    const closed = header.closedEdges.map((id) => roadTravel.graph.edgeIndexOf(id));
    for (const edge of closed) if (edge !== undefined) roadTravel.restoreClosed(edge);
    restoreKnowledge(roadTravel, knowledge);
  }

  restoreEntities(zone, isSameWorld(header, zone) ? entities : entities.map(makePortable));
  return zone;
}
