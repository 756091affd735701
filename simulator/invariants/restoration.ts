import { isDeepStrictEqual } from "node:util";
import { copyData, decodeData } from "../../src/base/plain-data.ts";
import type { Zone } from "../../src/index.ts";
import type { WorldDefinition } from "../../src/server/game/world.ts";
import type { StoredHeader } from "../../src/server/hosted/stored-header.ts";
import { zoneOptionsOf } from "../../src/server/hosted/zone-options.ts";
import { pause } from "../../src/server/platform/clock.ts";
import type { Store } from "../../src/server/store/store.ts";
import { restoreStored } from "../../src/zone/stored-zone.ts";
import { groundOf } from "../game/maps.ts";
import { insideOf } from "../inside.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** `saved` does not wait for the walking of unowned creatures, which is stored within this. */
const WALKING_LAG_MS = 5000;

/** What a player could notice of a zone at rest, by the name of each part. */
export function portraitOf(zone: Zone): Map<string, unknown> {
  const { transient, population } = insideOf(zone);
  const parts = new Map<string, unknown>([["the zone's data", zone.data]]);
  for (const entity of zone.entities()) {
    if (transient.has(population.table.slotOf(entity.id))) continue;
    const { id, kind, owner, x, y, z, dead, speed, data, area, aboard } = entity;
    const fields = [entity.get("health"), entity.get("gold")];
    const place = [x, y, z].map((metres) => metres.toFixed(3));
    parts.set(`${kind} ${id}`, { owner, place, dead, speed, data, area, fields, aboard: aboard?.id });
  }
  for (const { x, y } of zone.terrain.store.edits()) parts.set(`the cell ${x}, ${y}`, zone.terrain.cellsAt(x, y));
  for (const { id } of zone.roads?.edges ?? []) parts.set(`the edge ${id}`, zone.isEdgeBlocked(id));
  return new Map([...parts].map(([name, part]) => [name, copyData(part)]));
}

/** Whether both are an unowned creature, and differ only in where it is. */
function hasOnlyWalked(was: unknown, is: unknown): boolean {
  const [before, after] = [was, is] as ({ place?: unknown; owner?: string } | undefined)[];
  const nowhere = { place: undefined, area: undefined };
  if (!before?.place || before.owner !== undefined) return false;
  return isDeepStrictEqual({ ...before, ...nowhere }, { ...after, ...nowhere });
}

/** A zone that is made from the store after `saved` is the one that was saved. `earlier` is its portrait at a first try. */
export async function checkRestoration(
  site: WatchedZone,
  world: WorldDefinition,
  store: Store,
  earlier?: Map<string, unknown>,
): Promise<void> {
  const { unit, map, rules, trial, name } = site;
  const living = earlier ?? portraitOf(site.zone);
  await site.zone.saved();
  const { header, entities, edits, knowledge } = await store.loadZone(unit);
  // A character may have logged out meanwhile, or an instance been reset.
  if (!header || !isDeepStrictEqual(living, portraitOf(site.zone))) return;
  const ground = groundOf(map, rules.landscape);
  const { zone } = restoreStored(
    {
      header: (decodeData(header) as StoredHeader).zone,
      entities: entities.map(({ record }) => record),
      chunks: edits.map(({ value }) => value),
      knowledge: knowledge.map(({ value }) => value),
    },
    zoneOptionsOf(world, unit, { ...ground, terrain: ground.terrain.fork() }),
  );
  const restored = portraitOf(zone);
  trial.note("restored", `${name} ${site.zone.stateHash()}`);
  let isLagging = false;
  for (const part of new Set([...living.keys(), ...restored.keys()])) {
    const [was, is] = [living.get(part), restored.get(part)];
    if (isDeepStrictEqual(was, is)) continue;
    if (!earlier && hasOnlyWalked(was, is)) isLagging = true;
    else
      trial.fail(
        "nothing-lost",
        `${name} saved ${part} as ${JSON.stringify(was)}, and restores ${JSON.stringify(is)}.`,
      );
  }
  if (!isLagging) return;
  await pause(trial.timeline, WALKING_LAG_MS);
  await checkRestoration(site, world, store, living);
}
