import type { Bus } from "../bus/bus.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { HostClock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Store } from "../store/store.ts";

/** All that hosting and sessions use of the outside. They have no other timers and no other I/O. */
export interface Platform {
  world: WorldDefinition;
  clock: HostClock;
  store: Store;
  bus: Bus;
  log: Log;
}
