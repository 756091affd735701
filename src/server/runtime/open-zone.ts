import { show } from "../../base/errors.ts";
import type { Outside } from "../../zone/core/outside.ts";
import type { ZoneOptions } from "../../zone/options.ts";
import { createStored, type RestoreReport, restoreStored } from "../../zone/stored-zone.ts";
import type { Zone } from "../../zone/zone.ts";
import type { Log } from "../platform/log.ts";
import type { StoredZone } from "../store/store.ts";

const IDS_NAMED = 5;

function tell({ moved, unknownKinds, editsOutside }: RestoreReport, log: Log): void {
  const some = `${moved.slice(0, IDS_NAMED).join(", ")}${moved.length > IDS_NAMED ? ", …" : ""}`;
  if (moved.length > 0) log.warn(`The map has changed: ${moved.length} entities were moved out of walls (${some}).`);
  if (editsOutside > 0)
    log.warn(`The map has shrunk: ${editsOutside} edited cells lie outside it, and stay in the store.`);
  for (const [kind, count] of Object.entries(unknownKinds))
    log.warn(`The game has no kind ${show(kind)} any more: ${count} entities of it stay in the store.`);
}

/** Restores a zone, or makes it anew with what a reset has left in it. */
export function openZone(
  { header, entities, edits, knowledge, hasAbsentOwners }: StoredZone,
  options: ZoneOptions,
  outside: Outside,
  log: Log,
): Zone {
  const records = entities.map(({ record }) => record);
  if (header) {
    const [chunks, beliefs] = [edits, knowledge].map((pieces) => pieces.map(({ value }) => value));
    const restored = restoreStored(
      { header, entities: records, chunks, knowledge: beliefs, hasAbsentOwners },
      options,
      outside,
    );
    tell(restored.report, log);
    return restored.zone;
  }
  return createStored(records, options, outside);
}
