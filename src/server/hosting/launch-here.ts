import type { Surroundings } from "../surroundings.ts";
import { isZone } from "../units.ts";
import { Grounds } from "./grounds.ts";
import type { Launcher } from "./run.ts";
import { ServiceRun } from "./service-run.ts";
import { ZoneRun } from "./zone-run.ts";

/** Runs units in the calling thread. */
export function launchHere(surroundings: Surroundings, grounds = new Grounds(surroundings.world)): Launcher {
  return (lease, onEvent) =>
    isZone(lease.unit)
      ? new ZoneRun(lease, surroundings, grounds, onEvent)
      : new ServiceRun(lease, surroundings, onEvent);
}
