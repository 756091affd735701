// What a game's hooks are handed: the player, the ground under them, and the world beyond their zone.

import type { Point } from "../../base/point.ts";
import type { MapArt } from "../../maps/art/drawing.ts";
import type { Roads } from "../../nav/roads/roads.ts";
import type { MessageTypes, MessageValues } from "../../protocol/values/game-types.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Kinds } from "../../zone/options.ts";
import type { EntityOf, Zone } from "../../zone/zone.ts";
import type { Claims, Operations } from "./operations.ts";
import type { PlayerViewer } from "./viewer-values.ts";

/** What a map's `load` gives. The results of `loadMap` and `generateWorld` fit as they are. */
export interface Ground {
  /** Each zone edits a fork of it, so instances share the rest. */
  terrain: Terrain;
  /** With roads, long journeys go by them. Default: none. */
  roads?: Roads;
  /** The viewer shows their names, and a doorway at each whose kind is "door". */
  places?: readonly { name: string; x: number; y: number; kind?: string }[];
  /** The viewer shows it by lamplight, with no sky. */
  dark?: boolean;
  /** The viewer and the companion draw this in place of the terrain. Default: none. */
  art?: MapArt;
  /** The first is the map's entrance, unless its definition has one. Default: `spawns`. */
  entrances?: readonly Point[];
  /** Where things appear. Default: none. */
  spawns?: readonly Point[];
  /** Samples the ground for a picture, without making chunks. */
  overview?(x: number, y: number, spacing: number): { height: number; water: number; surface: string };
}

/** An instance is not reset while anyone is in it, or is locked to it. */
export type ResetResult = "reset" | "occupied" | "locked";

/** What lies outside a zone. Each promise settles at the start of a later tick. */
export interface Realm extends Operations {
  /**
   * Runs a service's handler exactly once, and gives what it returns. The call is stored with the zone's other changes, and
   * waits for a service that is away. It rejects only if it had no effect, as when the handler throws.
   *
   * It also rejects if the handler hung, or the zone has 20,000 calls unanswered.
   */
  call(service: string, name: string, value?: unknown): Promise<unknown>;
  /** The same for an account's tracker. */
  track(account: string, name: string, value?: unknown): Promise<unknown>;
  /** Binds an account to this instance of this map, unless it is bound already. */
  lockOut(account: string, forMs: number): Promise<void>;
  /** Makes an instance as it was before its first visit. What has an owner stays. */
  reset(map: string, instance: string): Promise<ResetResult>;
}

/** An account while it is logged in. */
export interface Player<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** The account's name, which is the `owner` of its entities. */
  readonly account: string;
  /** What the server's `authenticate` said of this login. Empty if it said nothing. They are not stored. */
  readonly claims: Claims;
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
  /**
   * Talks to the built-in viewer. A player with another client is sent nothing.
   *
   * | Call | Shows |
   * |---|---|
   * | `player.viewer.notify(text)` | A notice, for 6 s |
   * | `player.viewer.guide({ title, text, action?, watch? })` | A card of advice until the next call or map. `undefined` hides it |
   * | A service's `send(account, "viewer/notice", text)` | A notice, on whatever map the player is |
   * | A service's `send` or `broadcast` of `"viewer/chat"` | The line `{ from, text, channel? }` |
   *
   * A card's `action: { label, at, send? }` is a button that sends the entity `send` to `at`, or without `send` knocks
   * down or mends the bridge there. `watch: { entity, towards?, from? }` has the camera follow an entity of the
   * player's from so many metres, with `towards` in the picture too.
   */
  readonly viewer: PlayerViewer;
  /** Sends one of `messages.toClient`. During and after a transfer, it follows the player to the next map. */
  send<Type extends keyof MessageValues<Messages, "toClient"> & string>(
    type: Type,
    value: MessageValues<Messages, "toClient">[Type],
  ): void;
}
