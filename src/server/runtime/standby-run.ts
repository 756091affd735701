import type { Platform } from "../cluster/platform.ts";
import type { Run, RunEvent } from "../cluster/run.ts";
import { isZone, zoneNameOf } from "../game/units.ts";
import type { MapCache } from "../hosted/map-cache.ts";
import { failureOf } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import { readNotes } from "./zone-start.ts";

/** Loads a unit's map in this thread and keeps it there, while the unit still runs on another host. It writes nothing. */
export function standBy(unit: Unit, platform: Platform, maps: MapCache, onEvent: (event: RunEvent) => void): Run {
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
  }

  Promise.resolve()
    .then(load)
    .then(
      () => emit({ type: "ready" }),
      (error: unknown) => emit({ type: "end", how: "failed", failure: failureOf(error) }),
    );
  return { stop: () => emit({ type: "end", how: "stopped" }) };
}
