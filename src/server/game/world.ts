import type { Point } from "../../base/point.ts";
import { invalid } from "../../base/validation.ts";
import type { MessageTypes, MessageValues } from "../../protocol/values/game-types.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Kinds, ZoneOptions } from "../../zone/options.ts";
import type { AreaOptions } from "../../zone/triggers/areas.ts";
import type { EntityOf, Zone } from "../../zone/zone.ts";
import type { Addon } from "./addon.ts";
import type { CompanionOptions } from "./companion-options.ts";
import type { Migration } from "./migration.ts";
import type { Ground, Player, Realm } from "./player.ts";
import type { ServiceDefinition, TrackerDefinition } from "./service.ts";
import type { JournalLine, ViewerAction } from "./viewer-values.ts";

/** What a map's `load` is given. */
export interface LoadContext {
  /** Reports the share of long work that is done, from 0 to 1. */
  progress(share: number): void;
  /** For a generated map, the number in its name. Otherwise 0. */
  seed: number;
  /** For a generated map, what `generated.version` was at its first visit. Otherwise 0. */
  version: number;
}

/**
 * Who shares an instance of a map, and how long it lasts.
 *
 * A bound account is taken to its instance, whatever `of` says. To bind it at another moment, such as a boss's death,
 * call `realm.lockOut(account, forMs)` in the instance. `realm.reset(map, instance)` makes an instance as it was before
 * its first visit, but for what has an owner. It gives `"reset"`, or refuses with `"occupied"` or `"locked"`.
 */
export interface Instancing<GameKinds extends Kinds = Kinds> {
  /** The instance that an entity belongs in, such as its group's name. Default: its owner. */
  of?(entity: EntityOf<GameKinds>): string | undefined;
  /** Entering binds the owner to that instance for so long. Default: not at all. */
  lockoutMs?: number;
  /** So long after its creation, it is reset as soon as it is empty. Default: never. */
  resetAfterMs?: number;
}

/**
 * An area that sends entities to another place.
 *
 * A portal that is refused for any reason but `busy` raises `portal-refused`, and the viewer shows the owner a notice.
 * Whoever stepped in stays there, and must step out and in to try again.
 */
export type Portal = AreaOptions & {
  /** Where it leads. */
  portal: Destination;
};

/** What `load` gave, once its promise has settled. Nothing but `load` decides the type. */
type Settled<Loaded> = NoInfer<Awaited<Loaded>>;

type Place<GameKinds extends Kinds, Loaded> = Point | ((zone: Zone<GameKinds>, ground: Settled<Loaded>) => Point);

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

/** One map of a game: where its ground comes from, and its rules. */
export interface MapDefinition<GameKinds extends Kinds = Kinds, Messages = MessageTypes, Loaded = Ground> {
  /** Reads or generates the map. It runs at every start, and should give the same ground each time. */
  load(context: LoadContext): (Loaded & Ground) | Promise<Loaded & Ground>;
  /** Whether it runs from the server's start, and is never unloaded. Default: only the map for new accounts does. */
  boot?: boolean;
  /**
   * Whether its zones stay on their host in a cluster, however uneven the load. Default false. A move restarts a zone from
   * the store, so pin a map whose play rests on what is not stored. A host that is drained or stopped moves it all the same.
   */
  pinned?: boolean;
  /** How long it stays loaded without players or journeys. Default 600,000. */
  unloadAfterMs?: number;
  /** Gives each player or group an instance of its own. */
  instanced?: Instancing<GameKinds>;
  /** Makes it a type of map: "isle:7" is the isle of seed 7, which is generated at its first visit. */
  generated?: { version: number };
  /** Where those arrive who name no place. Default: `newAccount.at`, the players' spawn in the map, or its middle. */
  entrance?: Place<GameKinds, Loaded>;
  /**
   * Areas that are added at each start.
   *
   * Journeys are planned over a survey of each map.
   *
   * - A map that was never surveyed is started for a few seconds when a plan first needs it, so its `onCreate` may run
   *   before anyone has been there.
   * - A running map renews its survey at every start, and after edits and new portals.
   * - Before a refusal, the maps in reach that have not run since the server started are loaded once, in case a file
   *   has changed.
   * - Instances, and generated maps before their first visit, are surveyed from their ground alone and not started.
   *   Their own code may build anything, so a journey into one is tried even where the survey has no way. If that code
   *   adds portals, name the maps that they lead to in `leadsTo`.
   * - A map of over 4,096 chunks, or 256 if it has roads, is surveyed only round its portals, and the rest counts as
   *   one room. So does edited ground on a map with roads, which travellers must see for themselves. There a journey
   *   may set out and then end as `no-route`.
   */
  portals?: readonly Portal[] | ((ground: Settled<Loaded>) => readonly Portal[]);
  /** For an instanced or generated map: where the portals lead that its code adds with `addArea`, so that journeys can pass through. */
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

/**
 * What the built-in viewer offers of a game. The lists are asked for four times a second, so they must change nothing.
 *
 * To choose a look, put one of these words anywhere in a name.
 *
 * | Name of | Words |
 * |---|---|
 * | A surface | grass, meadow, field, sand, rock, snow, dirt, road, forest, tree, house, wall, tower, street, plaza, flagstone, bedrock, bridge |
 * | A person's kind | player, hero, wayfarer, villager, npc, merchant, guard, knight, champion, wight, skeleton, king, boss |
 * | An animal's kind | stag, horse, wolf, fox, dog, hound, sheep, pig, hen, bird |
 * | A thing's kind | loot, chest, castle, banner, portal, brazier, torch, caravan, cart, wagon |
 *
 * | A field named | Shows |
 * |---|---|
 * | `name` (text) | Over its head, and in the list of your creatures |
 * | `health`, `maxHealth`, `shield` (numbers) | A bar while it is hurt or shielded, and the blows that it takes |
 * | `doing` (an action) | The action's name, over its head |
 * | `aura` (a number) | A ring of that many metres |
 * | `riding` (text) | The creature on the back of that kind |
 *
 * Names and bars are drawn for the 40 nearest creatures within 60 m. A map whose ground is `dark` is shown by
 * lamplight.
 */
export interface ViewerHooks<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** Asked again when one is pressed, so an action runs only while it is on offer. */
  actions?(player: Player<GameKinds, Messages>): readonly ViewerAction[];
  /** The lines of the player's journal. */
  journal?(player: Player<GameKinds, Messages>): readonly JournalLine[];
  /** Gives the viewer a chat box. It shows the "viewer/chat" messages that a service sends. */
  onChat?(player: Player<GameKinds, Messages>, text: string): unknown;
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
  /** A whole number, which you raise with each migration. A store refuses a game that is older than itself. Default 1. */
  version?: number;
  /** By the version that each leads to. Each runs once on everything that is stored, in order, before any zone starts. */
  migrations?: Record<number, Migration>;
  /** By name. A name has up to 100 characters, and no "#" or ":". */
  maps: { [Name in keyof Grounds]: MapDefinition<GameKinds, Messages, Grounds[Name]> };
  /** Where an account's character first appears, and what it is. */
  newAccount: NoInfer<Entrance<GameKinds, Grounds>>;
  /** What lives outside zones, such as chat and groups. */
  services?: Record<string, ServiceDefinition>;
  /** What each account has one of, wherever its character goes. */
  tracker?: TrackerDefinition;
  /** Runs at every start of every zone, just before the map's own. */
  onStart?: NoInfer<MapDefinition<GameKinds, Messages>["onStart"]>;
  /** Runs on every map when a player arrives, just before the map's own. */
  onJoin?: NoInfer<MapDefinition<GameKinds, Messages>["onJoin"]>;
  /** Runs on every map when a player leaves, just before the map's own. */
  onLeave?: NoInfer<MapDefinition<GameKinds, Messages>["onLeave"]>;
  /**
   * Actions, a journal and chat in the built-in viewer. Default: none.
   *
   * `actions` and `journal` are asked for four times a second, so they must change nothing. A journal line with `done`
   * is a task, and one with `at` has a button that travels there. Enter opens the chat box, whose lines are cut at 240
   * characters.
   */
  viewer?: NoInfer<ViewerHooks<GameKinds, Messages>>;
  /** The notebook's collections, pairing, and the HTTP API's limits. */
  companion?: CompanionOptions;
  /** Reusable parts that bring their own messages, zone hooks and HTTP routes. Default: only the built-in ones. */
  addons?: readonly Addon[];
  /** @internal The built-in add-ons, and then those of `addons`. */
  allAddons?: readonly Addon[];
  /** Metres that a player sees. Default 200, at most 1,024. */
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

export function requireWorld(name: string, world: unknown): WorldDefinition {
  const definition = (world as Partial<World> | null | undefined)?.definition;
  if (!definition) throw invalid(name, "what defineWorld({ ... }) gives", world);
  return definition;
}
