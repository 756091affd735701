import type { Launcher } from "../cluster/run.ts";
import { isZone } from "../game/units.ts";
import type { Surroundings } from "../platform/platform.ts";
import { Grounds } from "./map-cache.ts";
import { ServiceRun } from "./service-run.ts";
import { ZoneRun } from "./zone-run.ts";

/** Runs units in the calling thread. */
export function launchHere(surroundings: Surroundings, grounds = new Grounds(surroundings.world)): Launcher {
  return (lease, onEvent) =>
    isZone(lease.unit)
      ? new ZoneRun(lease, surroundings, grounds, onEvent)
      : new ServiceRun(lease, surroundings, onEvent);
}
