import { hashBytes } from "../../base/plain-data.ts";
import type { ValueTypes } from "../../protocol/values/value-type.ts";
import type { ZoneOptions } from "../../zone/options.ts";
import { VIEWER_MESSAGES } from "../addons/viewer/viewer-messages.ts";
import type { Ground, WorldDefinition } from "../game/world.ts";
import type { Unit } from "../store/store.ts";

const DEFAULT_SLEEP_BEYOND = 200;

/** The game's own messages, and the viewer's, which every served world has. */
export function messagesOf({ messages }: WorldDefinition): Record<"toServer" | "toClient", ValueTypes> {
  return {
    toServer: { ...messages?.toServer, ...VIEWER_MESSAGES.toServer },
    toClient: { ...messages?.toClient, ...VIEWER_MESSAGES.toClient },
  };
}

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
    onCall,
    replication,
    ...options
  } = world;
  // Or every instance of a dungeon would roll the same dice.
  const salt = Number.parseInt(hashBytes(new TextEncoder().encode(unit)).slice(0, 6), 16);
  return {
    ...options,
    terrain,
    roads,
    seed: (options.seed ?? 1) + (unit === newAccount.map ? 0 : salt),
    sleepBeyond: options.sleepBeyond ?? DEFAULT_SLEEP_BEYOND,
    replication: { ...replication, messages: messagesOf(world) },
  };
}
