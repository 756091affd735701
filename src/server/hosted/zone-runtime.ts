import type { Zone } from "../../zone/zone.ts";
import type { Ground } from "../game/player.ts";
import type { ZoneName } from "../game/units.ts";
import type { MapDefinition, WorldDefinition } from "../game/world.ts";
import type { Log } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";
import type { HostCommands } from "./host-commands.ts";
import type { PendingWrites } from "./pending-writes.ts";

/** What the parts of one hosted zone share. */
export interface ZoneRuntime {
  world: WorldDefinition;
  unit: Unit;
  name: ZoneName;
  map: MapDefinition;
  /** With the zone's own terrain. */
  ground: Ground;
  zone: Zone;
  writes: PendingWrites;
  hostCommands: HostCommands;
  log: Log;
  /** Has the zone's notes written with the next commit. */
  touchNotes(): void;
}
