import { SlotLists } from "../../src/base/slot-lists.ts";
import { SlotSet } from "../../src/base/slot-set.ts";
import type { Zone } from "../../src/index.ts";
import type { AreaState } from "../../src/zone/triggers/areas.ts";
import { insideOf } from "../inside.ts";

/** Fields that hold something in an empty zone too. */
const LASTING = new Set([
  // The ground, the roads, and what is derived from them.
  ...["terrain", "store", "agent", "sweeps", "searchers", "graph", "closed", "severed", "onFoot", "surveys", "courses"],
  // The latest edits, up to a bound.
  "history",
  // The game's set-up, and the zone's own data.
  ...[
    "dataRows",
    "zoneData",
    "splitRoot",
    "watched",
    "kinds",
    "kindsByName",
    "handlers",
    "settings",
    "byChunk",
    "byName",
  ],
]);

/** By field, the keys that may stay: owners' beliefs, the zone's own data, and areas with nobody in them. */
const LASTING_KEYS: Record<string, (key: unknown) => boolean> = {
  byKnower: (knower) => typeof knower === "string",
  watchedBy: (owner) => typeof owner === "string",
  portals: (area) => (area as AreaState).inside?.size === 0,
  all: (area) => (area as AreaState).inside?.size === 0,
};

function countLeftIn(holder: object, path: string): number | undefined {
  if (holder instanceof SlotSet || holder instanceof SlotLists) return holder.size;
  if (!(holder instanceof Map || holder instanceof Set)) return undefined;
  const mayStay = LASTING_KEYS[path.slice(path.lastIndexOf(".") + 1)];
  return [...holder.keys()].filter((key) => !mayStay?.(key)).length;
}

/**
 * The collections in a zone without entities or clients that are not empty. It walks all that the zone can reach, so an
 * index that is added later is checked without being named here.
 */
export function leftoversIn(zone: Zone): string[] {
  const found: string[] = [];
  const paths = new Map<object, string>([[insideOf(zone), "zone"]]);
  for (const [holder, path] of paths) {
    const left = countLeftIn(holder, path);
    if (left) found.push(`${path} has ${left}`);
    if (left !== undefined) continue;
    for (const [field, value] of Object.entries(holder)) {
      const isHolder = typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
      if (isHolder && !paths.has(value) && !LASTING.has(field)) paths.set(value, `${path}.${field}`);
    }
  }
  return found;
}
