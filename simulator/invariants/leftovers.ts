import { SlotLists } from "../../src/base/slot-lists.ts";
import { SlotSet } from "../../src/base/slot-set.ts";
import type { Zone } from "../../src/index.ts";
import type { Simulation } from "../../src/zone/simulation.ts";
import type { AreaState } from "../../src/zone/triggers/areas.ts";
import { insideOf } from "../inside.ts";

/** Fields that hold something in an empty zone too. */
const LASTING = new Set([
  // The ground, the roads, and what is derived from them.
  ...["terrain", "store", "agent", "sweeps", "searchers", "graph", "closed", "severed", "onFoot", "surveys", "courses"],
  "borders",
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

/** For each map of counts on the roads, those that edited ground, blocked edges and owners' beliefs account for. */
function lastingCounts({ roadTravel }: Simulation): Map<object, Map<number, number>> {
  if (!roadTravel) return new Map();
  const { far, sight, truth, beliefs } = roadTravel;
  const tally = (keys: number[]): Map<number, number> =>
    keys.reduce((counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1), new Map<number, number>());
  const believed = [...beliefs.byKnower].flatMap(([knower, edges]) =>
    typeof knower === "string" ? [...edges.keys()] : [],
  );
  const edges = tally([...new Set(truth.blocked()), ...believed]);
  const inSight = [...edges.keys()].flatMap((edge) => [...sight.chunksInSightOf(edge).keys()]);
  return new Map([
    [Reflect.get(sight, "counts"), edges],
    [Reflect.get(far.checkpoints, "reasons"), tally([...Reflect.get(far, "onFoot"), ...inSight])],
  ]);
}

function countLeftIn(holder: object, path: string, lasting: Map<number, number> | undefined): number | undefined {
  if (lasting && holder instanceof Map) return [...holder].filter(([key, count]) => count !== lasting.get(key)).length;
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
  const lasting = lastingCounts(insideOf(zone));
  for (const [holder, path] of paths) {
    const left = countLeftIn(holder, path, lasting.get(holder));
    if (left) found.push(`${path} has ${left}`);
    if (left !== undefined) continue;
    for (const [field, value] of Object.entries(holder)) {
      const isHolder = typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
      if (isHolder && !paths.has(value) && !LASTING.has(field)) paths.set(value, `${path}.${field}`);
    }
  }
  return found;
}
