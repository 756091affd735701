import type { Platform } from "../cluster/platform.ts";
import type { Run, RunEvent } from "../cluster/run.ts";
import { isZone, zoneNameOf } from "../game/units.ts";
import type { MapCache } from "../hosted/map-cache.ts";
import { failureOf } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import { readNotes } from "./zone-start.ts";

const ACCOUNTS_READ = 500;
/** A zone with fewer entities starts quickly enough on a cold thread. */
const FEWEST_TO_WARM_UP = 50;

/** What a thread has ready for a zone that is about to come. */
export interface Readiness {
  maps: MapCache;
  warmUp?(): Promise<unknown>;
}

/**
 * Reads what the start and the players' return will, which then find connections open and rows in the database's memory.
 * Gives the number of entities.
 */
async function readAhead(unit: Unit, platform: Platform): Promise<number> {
  const { store } = platform;
  const [{ entities }] = await Promise.all([store.loadZone(unit), store.readInbox(unit), readNotes(unit, platform)]);
  const owners = [...new Set(entities.flatMap(({ owner }) => owner ?? []))].slice(0, ACCOUNTS_READ);
  await Promise.all(owners.map((owner) => store.readAccount(owner)));
  return entities.length;
}

/** Loads a unit's map in this thread and keeps it there, while the unit still runs on another host. It writes nothing. */
export function standBy(
  unit: Unit,
  platform: Platform,
  { maps, warmUp }: Readiness,
  onEvent: (event: RunEvent) => void,
): Run {
  let giveBack = (): void => {};
  let ended = false;
  const emit = (event: RunEvent): void => {
    if (ended) return;
    ended = event.type === "end";
    if (ended) giveBack();
    onEvent(event);
  };

  async function load(): Promise<void> {
    if (!isZone(unit)) return;
    const notes = await readNotes(unit, platform);
    if (ended) return;
    const loan = maps.borrow(zoneNameOf(unit).map, (share) => emit({ type: "loading", share }), notes);
    giveBack = loan.giveBack;
    await loan.ground;
    if (!ended && (await readAhead(unit, platform)) >= FEWEST_TO_WARM_UP) await warmUp?.();
  }

  Promise.resolve()
    .then(load)
    .then(
      () => emit({ type: "ready" }),
      (error: unknown) => emit({ type: "end", how: "failed", failure: failureOf(error) }),
    );
  return { stop: () => emit({ type: "end", how: "stopped" }) };
}
