import { show, WayfareError } from "../base/errors.ts";
import type { Point } from "../base/point.ts";
import {
  invalid,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requirePoint,
  requireText,
} from "../base/validation.ts";
import type { MessageTypes, MessageValues } from "../protocol/game-types.ts";
import { MAX_VIEW_RADIUS } from "../protocol/view.ts";
import type { Roads } from "../roads/roads.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { Entity } from "../zone/entity.ts";
import type { Kinds, ZoneOptions } from "../zone/options.ts";
import type { Zone } from "../zone/zone.ts";
import { type GuideStep, VIEWER_PREFIX } from "./viewer-messages.ts";

/** What a map's `load` gives. The results of `loadMap` and `generateWorld` fit as they are. */
export interface Ground {
  terrain: Terrain;
  roads?: Roads;
  /** The viewer shows their names. */
  places?: readonly { name: string; x: number; y: number }[];
}

export interface LoadContext {
  /** Reports the share of long work that is done, from 0 to 1. */
  progress(share: number): void;
}

/** An account while it is logged in. */
export interface Player<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  readonly account: string;
  readonly zone: Zone<GameKinds>;
  /** The entity that enters and leaves the world with the account. The player may be driving another. */
  readonly character: Entity;
  /** Whether the character was made for this login. */
  readonly isNew: boolean;
  /** Whether the server gives this player the build tools. */
  readonly mayBuild: boolean;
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

export interface MapDefinition<GameKinds extends Kinds, Messages, Loaded> {
  /** Reads or generates the map. It runs at every start, and should give the same ground each time. */
  load(context: LoadContext): (Loaded & Ground) | Promise<Loaded & Ground>;
  /** Runs once in a zone's life: spawn what lives there. */
  onCreate?(zone: Zone<GameKinds>, ground: Loaded): void;
  /** Runs whenever the zone starts: add systems and listeners. `players` stays up to date, by account. */
  onStart?(zone: Zone<GameKinds>, ground: Loaded, players: ReadonlyMap<string, Player<GameKinds, Messages>>): void;
  onJoin?(player: Player<GameKinds, Messages>, ground: Loaded): void;
  /** Runs while the character is still in the zone. */
  onLeave?(player: Player<GameKinds, Messages>, ground: Loaded): void;
}

type Entrance<GameKinds extends Kinds, Grounds> = {
  [Name in keyof Grounds]: {
    map: Name;
    kind: keyof GameKinds & string;
    at: Point | ((zone: Zone<GameKinds>, ground: Grounds[Name]) => Point);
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
  maps: { [Name in keyof Grounds]: MapDefinition<GameKinds, Messages, Grounds[Name]> };
  /** Where an account's character first appears, and what it is. */
  newAccount: NoInfer<Entrance<GameKinds, Grounds>>;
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
  replication?: Omit<NonNullable<ZoneOptions["replication"]>, "messages" | "onMessage">;
}

/** A checked game. A client learns the types of its fields and messages with `connect<typeof world>`. */
export interface World<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  readonly kinds: GameKinds;
  readonly replication: { readonly messages: Messages };
  /** @internal */
  readonly definition: WorldDefinition;
}

const HOOKS = ["onCreate", "onStart", "onJoin", "onLeave"] as const;

function checkMessages({ messages = {}, onMessage = {} }: WorldDefinition): void {
  const { toServer = {}, toClient = {} } = requireObject("messages", messages);
  const reserved = [...Object.keys(toServer), ...Object.keys(toClient)].find((type) => type.startsWith(VIEWER_PREFIX));
  if (reserved)
    throw new WayfareError(
      "invalid-argument",
      `The message ${show(reserved)} has a name that is the viewer's. Rename it.`,
    );
  for (const type of Object.keys(toServer)) requireFunction(`onMessage[${show(type)}]`, onMessage[type]);
  const undeclared = Object.keys(requireObject("onMessage", onMessage)).find((type) => !(type in toServer));
  if (undeclared)
    throw new WayfareError(
      "invalid-argument",
      `onMessage handles ${show(undeclared)}. Give its type in messages.toServer.`,
    );
}

function check(definition: WorldDefinition): void {
  const { title = "", kinds, maps, newAccount, viewRadius = 1 } = requireObject("The world", definition);
  requireText("title", title, 256);
  requireNumber("viewRadius", viewRadius, { above: 0, max: MAX_VIEW_RADIUS });
  for (const [name, map] of Object.entries(requireObject("maps", maps))) {
    const label = `maps[${show(name)}]`;
    requireFunction(`${label}.load`, requireObject(label, map).load);
    for (const hook of HOOKS) if (map[hook] !== undefined) requireFunction(`${label}.${hook}`, map[hook]);
  }
  requireChoice("newAccount.map", requireObject("newAccount", newAccount).map, Object.keys(maps));
  requireChoice("newAccount.kind", newAccount.kind, Object.keys(requireObject("kinds", kinds)));
  if (typeof newAccount.at !== "function") requirePoint("newAccount.at", newAccount.at);
  checkMessages(definition);
}

/** Checks a game, for `startServer` or as the default export of a file for `wayfare serve`. */
export function defineWorld<const GameKinds extends Kinds, Grounds, const Messages extends MessageTypes = MessageTypes>(
  game: WorldDefinition<GameKinds, Messages, Grounds>,
): World<GameKinds, Messages> {
  // Hosting treats every game alike, so it keeps none of this one's types.
  const definition = game as unknown as WorldDefinition;
  check(definition);
  return { kinds: game.kinds, replication: { messages: (game.messages ?? {}) as Messages }, definition };
}

export function requireWorld(name: string, world: unknown): WorldDefinition {
  const definition = (world as Partial<World> | null | undefined)?.definition;
  if (!definition) throw invalid(name, "what defineWorld({ ... }) gives", world);
  return definition;
}
