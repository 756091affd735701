import { hashBytes } from "../../base/plain-data.ts";
import type { ValueTypes } from "../../protocol/values/value-type.ts";
import type { ZoneOptions } from "../../zone/options.ts";
import type { Ground } from "../game/player.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { Unit } from "../store/store.ts";

export const DEFAULT_VIEW_RADIUS = 200;
const DEFAULT_SLEEP_BEYOND = 200;

/** The game's own messages, and then the add-ons'. */
export function messagesOf(world: WorldDefinition): Record<"toServer" | "toClient", ValueTypes> {
  const gather = (way: "toServer" | "toClient"): ValueTypes =>
    Object.fromEntries(
      [world, ...(world.allAddons ?? [])].flatMap(({ messages }) => Object.entries(messages?.[way] ?? {})),
    );
  return { toServer: gather("toServer"), toClient: gather("toClient") };
}

export function zoneOptionsOf(world: WorldDefinition, unit: Unit, { terrain, roads }: Ground): ZoneOptions {
  const {
    title,
    version,
    migrations,
    maps,
    newAccount,
    viewRadius,
    addons,
    allAddons,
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
