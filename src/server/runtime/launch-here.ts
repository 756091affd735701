import type { ThreadMaps } from "../atlas/router.ts";
import { SurveyCache } from "../atlas/survey-cache.ts";
import type { Platform } from "../cluster/platform.ts";
import { type Launcher, STANDBY } from "../cluster/run.ts";
import { isZone } from "../game/units.ts";
import { MapCache } from "../hosted/map-cache.ts";
import { ServiceRunner } from "./service-runner.ts";
import { type Readiness, standBy } from "./standby-run.ts";
import { ZoneRunner } from "./zone-runner.ts";

export function threadMapsOf({ world, clock }: Pick<Platform, "world" | "clock">): ThreadMaps {
  return { grounds: new MapCache(world), surveys: new SurveyCache(world, clock.nowMs()) };
}

/** Runs units in the calling thread. */
export function launchHere(platform: Platform, maps = threadMapsOf(platform), warmUp?: Readiness["warmUp"]): Launcher {
  return (lease, onEvent, isolated) => {
    if (lease.epoch === STANDBY) return standBy(lease.unit, platform, { maps: maps.grounds, warmUp }, onEvent);
    return isZone(lease.unit)
      ? new ZoneRunner(lease, platform, maps, onEvent, isolated)
      : new ServiceRunner(lease, platform, onEvent, isolated);
  };
}
