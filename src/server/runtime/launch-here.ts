import type { Platform } from "../cluster/platform.ts";
import type { Launcher } from "../cluster/run.ts";
import { isZone } from "../game/units.ts";
import { MapCache } from "./map-cache.ts";
import { ServiceRunner } from "./service-runner.ts";
import { ZoneRunner } from "./zone-runner.ts";

/** Runs units in the calling thread. */
export function launchHere(platform: Platform, mapCache = new MapCache(platform.world)): Launcher {
  return (lease, onEvent, isolated) =>
    isZone(lease.unit)
      ? new ZoneRunner(lease, platform, mapCache, onEvent)
      : new ServiceRunner(lease, platform, onEvent, isolated);
}
