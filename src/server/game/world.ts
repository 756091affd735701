import type { Point } from "../../base/point.ts";
import { invalid } from "../../base/validation.ts";
import type { Roads } from "../../nav/roads/roads.ts";
import type { MessageTypes, MessageValues } from "../../protocol/values/game-types.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Kinds, ZoneOptions } from "../../zone/options.ts";
import type { AreaOptions } from "../../zone/triggers/areas.ts";
import type { EntityOf, Zone } from "../../zone/zone.ts";
import type { CompanionOptions } from "../addons/companion/api/companion-options.ts";
import type { GuideStep, JournalLine, ViewerAction } from "../addons/viewer/viewer-messages.ts";
import type { ServiceDefinition, TrackerDefinition } from "./service.ts";
import { checkWorld } from "./world-checks.ts";

/** What a map's `load` gives. The results of `loadMap` and `generateWorld` fit as they are. */
export interface Ground {
  /** Each zone edits a fork of it, so instances share the rest. */
  terrain: Terrain;
  /** With roads, long journeys go by them. Default: none. */
  roads?: Roads;
  /** The viewer shows their names. */
  places?: readonly { name: string; x: number; y: number; kind?: string }[];
  /** The viewer shows it by lamplight, with no sky. */
  dark?: boolean;
  /** The first is the map's entrance, unless its definition has one. */
  spawns?: readonly Point[];
  /** Samples the ground for a picture, without making chunks. */
  overview?(x: number, y: number, spacing: number): { height: number; water: number; surface: string };
}

/** What a map's `load` is given. */
export interface LoadContext {
  /** Reports the share of long work that is done, from 0 to 1. */
  progress(share: number): void;
  /** For a generated map, the number in its name. Otherwise 0. */
  seed: number;
  /** For a generated map, what `generated.version` was at its first visit. Otherwise 0. */
  version: number;
}

/** An instance is not reset while anyone is in it, or is locked to it. */
export type ResetResult = "reset" | "occupied" | "locked";

/** What lies outside a zone. Each promise settles at the start of a later tick. */
export interface Realm {
  /**
   * Runs a service's handler exactly once, and gives what it returns. The call is stored with the zone's other changes, and
   * waits for a service that is away. It rejects only if it had no effect, as when the handler throws.
   */
  call(service: string, name: string, value?: unknown): Promise<unknown>;
  /** The same for an account's tracker. */
  track(account: string, name: string, value?: unknown): Promise<unknown>;
  /** Binds an account to this instance of this map, unless it is bound already. */
  lockOut(account: string, forMs: number): Promise<void>;
  /** Makes an instance as it was before its first visit. What has an owner stays. */
  reset(map: string, instance: string): Promise<ResetResult>;
}

/** Who shares an instance of a map, and how long it lasts. */
export interface Instancing<GameKinds extends Kinds = Kinds> {
  /** The instance that an entity belongs in, such as its group's name. Default: its owner. */
  of?(entity: EntityOf<GameKinds>): string | undefined;
  /** Entering binds the owner to that instance for so long. Default: not at all. */
  lockoutMs?: number;
  /** So long after its creation, it is reset as soon as it is empty. Default: never. */
  resetAfterMs?: number;
}

/** An area that sends entities to another place. */
export type Portal = AreaOptions & { portal: Destination };

/** What `load` gave, once its promise has settled. Nothing but `load` decides the type. */
type Settled<Loaded> = NoInfer<Awaited<Loaded>>;

type Place<GameKinds extends Kinds, Loaded> = Point | ((zone: Zone<GameKinds>, ground: Settled<Loaded>) => Point);

/** An account while it is logged in. */
export interface Player<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** The account's name, which is the `owner` of its entities. */
  readonly account: string;
  /** The zone that the player is in. */
  readonly zone: Zone<GameKinds>;
  /** What the map's `load` gave. */
  readonly ground: Ground;
  /** The rest of the world: services, trackers and instances. */
  readonly realm: Realm;
  /** Everyone in the zone, by account. */
  readonly players: ReadonlyMap<string, Player<GameKinds, Messages>>;
  /** The entity that enters and leaves the world with the account. The player may be driving another. */
  readonly character: EntityOf<GameKinds>;
  /** Whether the character was made for this login. */
  readonly isNew: boolean;
  /** Whether the server gives this player the build tools. */
  readonly mayBuild: boolean;
  /** Sends one of `messages.toClient`. During and after a transfer, it follows the player to the next map. */
  send<Type extends keyof MessageValues<Messages, "toClient"> & string>(
    type: Type,
    value: MessageValues<Messages, "toClient">[Type],
  ): void;
  /** Talks to the built-in viewer. A player with another client is sent nothing. */
  readonly viewer: {
    notify(text: string): void;
    /** Shows a card of advice until the next call. Repeating a step costs nothing. */
    guide(step: GuideStep | undefined): void;
  };
}

/** What a handler in `onCall` works with. */
export interface CallContext<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** The zone that was called. */
  zone: Zone<GameKinds>;
  /** Everyone in it, by account. */
  players: ReadonlyMap<string, Player<GameKinds, Messages>>;
  /** For calling back. */
  realm: Realm;
}

/** Gets the value that was passed to `callZone`. */
export type CallHandler<GameKinds extends Kinds = Kinds, Messages = MessageTypes> = {
  handle(context: CallContext<GameKinds, Messages>, value: never): unknown;
}["handle"];

/** What the built-in viewer offers of a game. The lists are asked for four times a second, so they must change nothing. */
export interface ViewerHooks<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** Asked again when one is pressed, so an action runs only while it is on offer. */
  actions?(player: Player<GameKinds, Messages>): readonly ViewerAction[];
  /** The lines of the player's journal. */
  journal?(player: Player<GameKinds, Messages>): readonly JournalLine[];
  /** Gives the viewer a chat box. It shows the "viewer/chat" messages that a service sends. */
  onChat?(player: Player<GameKinds, Messages>, text: string): unknown;
}

/** One map of a game: where its ground comes from, and its rules. */
export interface MapDefinition<GameKinds extends Kinds = Kinds, Messages = MessageTypes, Loaded = Ground> {
  /** Reads or generates the map. It runs at every start, and should give the same ground each time. */
  load(context: LoadContext): (Loaded & Ground) | Promise<Loaded & Ground>;
  /** Whether it runs from the server's start, and is never unloaded. Default: only the map for new accounts does. */
  boot?: boolean;
  /** How long it stays loaded without players or journeys. Default 600,000. */
  unloadAfterMs?: number;
  /** Gives each player or group an instance of its own. */
  instanced?: Instancing<GameKinds>;
  /** Makes it a type of map: "isle:7" is the isle of seed 7, which is generated at its first visit. */
  generated?: { version: number };
  /** Where those arrive who name no place. Default: the ground's first spawn, or else its middle. */
  entrance?: Place<GameKinds, Loaded>;
  /** Areas that are added at each start. From a list, journeys can be planned through a map that is not loaded. */
  portals?: readonly Portal[] | ((ground: Settled<Loaded>) => readonly Portal[]);
  /** The maps that its other portals lead to, for journeys that pass through it. */
  leadsTo?: readonly string[];
  /** Runs once in a zone's life: spawn what lives there. */
  onCreate?(zone: Zone<GameKinds>, ground: Settled<Loaded>): void;
  /** Runs whenever the zone starts: add systems and listeners. What it spawns is not stored. `players` stays up to date, by account. */
  onStart?(
    zone: Zone<GameKinds>,
    ground: Settled<Loaded>,
    players: ReadonlyMap<string, Player<GameKinds, Messages>>,
    realm: Realm,
  ): void;
  /** Runs when a player has logged in or come from another map, or the zone has restarted under them. */
  onJoin?(player: Player<GameKinds, Messages>, ground: Settled<Loaded>): void;
  /** Runs while the character is still in the zone. */
  onLeave?(player: Player<GameKinds, Messages>, ground: Settled<Loaded>): void;
}

type Entrance<GameKinds extends Kinds, Grounds> = {
  [Name in keyof Grounds]: {
    map: Name;
    kind: keyof GameKinds & string;
    /** Default: the map's entrance. */
    at?: Place<GameKinds, Grounds[Name]>;
  };
}[keyof Grounds];

/** A game. The options that it shares with `createZone` go to every zone, and `sleepBeyond` is 200 by default. */
export interface WorldDefinition<
  GameKinds extends Kinds = Kinds,
  Messages = MessageTypes,
  Grounds = Record<string, Ground>,
> extends Omit<ZoneOptions<GameKinds>, "terrain" | "roads" | "onError" | "replication"> {
  /** Shown by the viewer. Default "Wayfare". */
  title?: string;
  /** By name. A name has up to 100 characters, and no "#" or ":". */
  maps: { [Name in keyof Grounds]: MapDefinition<GameKinds, Messages, Grounds[Name]> };
  /** Where an account's character first appears, and what it is. */
  newAccount: NoInfer<Entrance<GameKinds, Grounds>>;
  /** What lives outside zones, such as chat and groups. */
  services?: Record<string, ServiceDefinition>;
  /** What each account has one of, wherever its character goes. */
  tracker?: TrackerDefinition;
  /** The notebook's collections, pairing, and the HTTP API's limits. */
  companion?: CompanionOptions;
  /** For the rules of every map. Each runs just before the map's own. */
  onStart?: NoInfer<MapDefinition<GameKinds, Messages>["onStart"]>;
  /** Runs on every map when a player arrives, just before the map's own. */
  onJoin?: NoInfer<MapDefinition<GameKinds, Messages>["onJoin"]>;
  /** Runs on every map when a player leaves, just before the map's own. */
  onLeave?: NoInfer<MapDefinition<GameKinds, Messages>["onLeave"]>;
  /** Actions, a journal and chat in the built-in viewer. Default: none. */
  viewer?: NoInfer<ViewerHooks<GameKinds, Messages>>;
  /** Metres that a player sees. Default 200. */
  viewRadius?: number;
  /** The types of the game's own messages, by name. */
  messages?: Messages;
  /** Each runs inside the tick, with a value that has been checked against its type. */
  onMessage?: NoInfer<{
    [Type in keyof MessageValues<Messages, "toServer">]: (
      player: Player<GameKinds, Messages>,
      value: MessageValues<Messages, "toServer">[Type],
    ) => void;
  }>;
  /** What services and trackers reach with `callZone`. Each runs inside the tick, exactly once for each call. */
  onCall?: NoInfer<Record<string, CallHandler<GameKinds, Messages>>>;
  /** What clients are sent, and how often, in every zone. */
  replication?: Omit<NonNullable<ZoneOptions["replication"]>, "messages" | "onMessage">;
}

/** A checked game. A client learns the types of its fields and messages with `connect<typeof world>`. */
export interface World<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** The kinds, as they were given. */
  readonly kinds: GameKinds;
  /** The types of the game's messages. */
  readonly replication: { readonly messages: Messages };
  /** @internal */
  readonly definition: WorldDefinition;
}

/** Checks a game, for `startServer` or as the default export of a file for `wayfare serve`. */
export function defineWorld<const GameKinds extends Kinds, Grounds, const Messages extends MessageTypes = MessageTypes>(
  game: WorldDefinition<GameKinds, Messages, Grounds>,
): World<GameKinds, Messages> {
  // Hosting treats every game alike, so it keeps none of this one's types.
  const definition = game as unknown as WorldDefinition;
  checkWorld(definition);
  return { kinds: game.kinds, replication: { messages: (game.messages ?? {}) as Messages }, definition };
}

export function requireWorld(name: string, world: unknown): WorldDefinition {
  const definition = (world as Partial<World> | null | undefined)?.definition;
  if (!definition) throw invalid(name, "what defineWorld({ ... }) gives", world);
  return definition;
}
