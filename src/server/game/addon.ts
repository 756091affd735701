// An add-on is part of a game's definition, so every thread that loads the game has it, and nothing is sent across.

import type { MessageTypes } from "../../protocol/values/game-types.ts";
import type { ZoneConnection } from "../../zone/api/connections.ts";
import type { Zone } from "../../zone/zone.ts";
import type { AddonLog, AddonServerContext } from "./addon-server.ts";
import type { Ground, Player, Realm } from "./player.ts";

/** A reusable part of a server. The viewer, the inspector and the recorder are written as add-ons too. */
export interface Addon {
  /** Lower-case letters, digits and "-". No two add-ons share one. */
  name: string;
  /** The types of its own messages. Each one's name begins with the add-on's and a "/". Default: none. */
  messages?: MessageTypes;
  /** Runs at each start of each zone, before the game's hooks. It is part of the simulation, and runs in replays too. */
  zone?(context: AddonZoneContext): AddonZoneHooks | undefined;
  /** Runs at each start of each zone, on its thread. An observer works between ticks and must only read the zone. */
  observe?(context: ObserverContext): Observer | undefined;
  /** Runs once on each node that takes players, on the main thread. It shares no memory with the zones. */
  serve?(context: AddonServerContext): void | Promise<void>;
}

/** By name, what `ask` can reach. Values in and out are plain data. A `WayfareError` that one throws goes to the asker. */
export type AddonHandlers = Record<string, { handle(value: never): unknown }["handle"]>;

/** What an add-on's `zone` is given. */
export interface AddonZoneContext {
  /** Add systems and listeners to it. What is spawned is stored, so spawn nothing at each start. */
  zone: Zone;
  /** With the zone's own terrain. */
  ground: Ground;
  /** As the map's `load` gave it, without edits. */
  loaded: Ground;
  /** Those who are logged in, by account. It stays up to date. */
  players: ReadonlyMap<string, Player>;
  /** Services, trackers and instances. */
  realm: Realm;
  /** Metres that a player sees. */
  viewRadius: number;
  /** The mean time of recent ticks. It is only for showing, since a replay does not repeat it. */
  meanTickMs(): number;
  /** The zone's log. */
  log: AddonLog;
}

/** What an add-on does inside one zone's ticks. */
export interface AddonZoneHooks {
  /** Runs for each client that connects to the zone, before `onJoin`, and again if its connection is replaced. */
  onConnect?(client: AddonClient): AddonSession;
  /** Each runs at the start of a tick, and is answered once what it changed is stored. After a failover it may run twice. */
  commands?: AddonHandlers;
}

/** One player's connection to a zone. */
export interface AddonClient {
  /** Sets what the client sees and drives. What it sends stays behind if the player moves on. */
  connection: ZoneConnection;
  /** Can be called once `onConnect` has returned. */
  player(): Player;
  /** Sends a message that follows the player to the next map if need be. */
  send(type: string, value: unknown): void;
}

/** An add-on's dealings with one client. */
export interface AddonSession {
  /** Hears the add-on's own messages, with values that have been checked against their types. */
  onMessage?(type: string, value: unknown): void;
  /** Runs when the connection ends. */
  onClose?(): void;
  /** What the game finds under the add-on's name on the `Player`, as it does `player.viewer`. */
  api?: unknown;
}

/** What an add-on's `observe` is given. */
export interface ObserverContext {
  /** A map's name, or "map#instance". */
  zoneName: string;
  /** As the map's `load` gave it, without edits. */
  loaded: Ground;
  /** The server's time, in milliseconds since 1970. */
  nowMs(): number;
  /** Lets the thread's ticks run. Long work should wait for it every few milliseconds. */
  giveWay(): Promise<void>;
  /** The zone's log. */
  log: AddonLog;
}

/** Watches one run of a zone, from its start to its stop. */
export interface Observer {
  /** Hears all that the zone starts from, as plain data whose shape may change. It may give back an equal copy to use. */
  onStart?(start: unknown): unknown;
  /** Runs once the zone is set up, before its first tick. */
  onOpen?(zone: Zone): void;
  /** As `onStart`, for all that comes from outside in the next tick. */
  beforeTick?(commands: unknown[]): unknown[] | undefined;
  /** Runs after each tick, with the time that it took. */
  afterTick?(tookMs: number): void;
  /** Runs once, when the zone stops ticking. It gets the `error` if a tick threw. */
  onEnd?(crash?: { error: unknown }): void;
  /** Each runs between ticks, and may give a promise. */
  queries?: AddonHandlers;
}
