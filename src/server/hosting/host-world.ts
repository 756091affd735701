import { show } from "../../base/errors.ts";
import { requireObject } from "../../base/validation.ts";
import type { Log } from "../log.ts";
import type { Host } from "../session.ts";
import type { WorldDefinition } from "../world.ts";
import { HostedZone } from "./hosted-zone.ts";
import type { HostClock } from "./tick-loop.ts";

/** Hears how far long work has come, from 0 to 1. */
export type OnProgress = (task: string, share: number) => void;

interface Surroundings {
  clock: HostClock;
  log: Log;
  onProgress: OnProgress;
}

/** Loads every map of a game and runs a zone for each. */
export async function hostWorld(
  world: WorldDefinition,
  { clock, log, onProgress }: Surroundings,
): Promise<Host & { close(): void }> {
  const zones: HostedZone[] = [];
  for (const [name, map] of Object.entries(world.maps)) {
    const progress = (share: number): void => onProgress(`Loading ${name}`, share);
    try {
      progress(0);
      const ground = requireObject(`What maps[${show(name)}].load gives`, await map.load({ progress }));
      zones.push(new HostedZone(world, name, ground, log));
    } finally {
      progress(1);
    }
  }
  const entrance = zones[Object.keys(world.maps).indexOf(world.newAccount.map)];
  const stops = zones.map((zone) => zone.run(clock));
  return {
    join: (visitor, line) => entrance.join(visitor, line),
    close() {
      for (const stop of stops) stop();
    },
  };
}
