import { hashBytes } from "../../base/plain-data.ts";
import type { ZoneOptions } from "../../zone/options.ts";
import type { Unit } from "../store/store.ts";
import { VIEWER_MESSAGES } from "../viewer-messages.ts";
import type { Ground, WorldDefinition } from "../world.ts";

const DEFAULT_SLEEP_BEYOND = 200;

/** What every served world can say to its clients and hear from them, besides the game's own messages. */
const BUILT_IN_MESSAGES = {
  toServer: { ...VIEWER_MESSAGES.toServer },
  toClient: { ...VIEWER_MESSAGES.toClient },
};

export function zoneOptionsOf(world: WorldDefinition, unit: Unit, { terrain, roads }: Ground): ZoneOptions {
  const {
    title,
    maps,
    newAccount,
    viewRadius,
    viewer,
    services,
    tracker,
    messages,
    onMessage,
    replication,
    ...options
  } = world;
  const toServer = { ...messages?.toServer, ...BUILT_IN_MESSAGES.toServer };
  const toClient = { ...messages?.toClient, ...BUILT_IN_MESSAGES.toClient };
  // Or every instance of a dungeon would roll the same dice.
  const salt = Number.parseInt(hashBytes(new TextEncoder().encode(unit)).slice(0, 6), 16);
  return {
    ...options,
    terrain,
    roads,
    seed: (options.seed ?? 1) + (unit === newAccount.map ? 0 : salt),
    sleepBeyond: options.sleepBeyond ?? DEFAULT_SLEEP_BEYOND,
    replication: { ...replication, messages: { toServer, toClient } },
  };
}
