import type { Launcher } from "../cluster/run.ts";
import { isZone } from "../game/units.ts";
import type { Platform } from "../platform/platform.ts";
import { MapCache } from "./map-cache.ts";
import { ServiceRun } from "./service-run.ts";
import { ZoneRun } from "./zone-run.ts";

/** Runs units in the calling thread. */
export function launchHere(platform: Platform, mapCache = new MapCache(platform.world)): Launcher {
  return (lease, onEvent) =>
    isZone(lease.unit) ? new ZoneRun(lease, platform, mapCache, onEvent) : new ServiceRun(lease, platform, onEvent);
}
