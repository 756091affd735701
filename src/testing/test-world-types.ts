import type { Client } from "../client/client-types.ts";
import type { GameTypes, MessageTypes } from "../protocol/values/game-types.ts";
import type { Administration, Claims } from "../server/game/operations.ts";
import type { Ground, Realm } from "../server/game/player.ts";
import type { World } from "../server/game/world.ts";
import type { Kinds } from "../zone/options.ts";
import type { Zone } from "../zone/zone.ts";

/** What `testWorld` takes besides the game. */
export interface TestWorldOptions {
  /** The round trip between each client and the server, in simulated milliseconds. Default 0. */
  latencyMs?: number;
  /** Metres that a player sees. Less makes a test of a large map quicker. Default: the game's own. */
  viewRadius?: number;
}

/** How one player joins a `TestWorld`. */
export interface JoinOptions {
  /** This client's round trip, in simulated milliseconds. Default: the world's. */
  latencyMs?: number;
  /** Whether the player has the build tools. Default false. */
  mayBuild?: boolean;
  /** What `authenticate` would have said of the player. Default: none. */
  claims?: Claims;
}

/** How a `TestWorld` goes down before it starts again. */
export interface RestartOptions {
  /** Ends it as `kill -9` does, so that what was not stored is lost. Default false: it saves first. */
  crash?: boolean;
  /** How long it stays down, in simulated milliseconds. Default 0. */
  downMs?: number;
}

/** How long a `TestWorld` waits for something. */
export interface WaitOptions {
  /** Simulated milliseconds after which the wait fails. Default 60,000. */
  withinMs?: number;
}

/** A real client of a `TestWorld`. It is drawn 20 times a simulated second, and whenever time stops. */
export interface TestClient<Game extends GameTypes = GameTypes> extends Client<Game> {
  /** Whether it was closed: by `close`, by a restart or by the server. */
  readonly closed: boolean;
  /** Logs out. The server learns of it as time passes. */
  close(): void;
}

/**
 * A whole game in the test's process. Time passes only inside its methods that give a promise, and each of those
 * rejects if one of the game's callbacks has thrown.
 */
export interface TestWorld<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** Logs an account in, and gives its client once `me` is known. Rejects if the server refuses it. */
  join(account: string, options?: JoinOptions): Promise<TestClient<World<GameKinds, Messages>>>;
  /** Lets so many simulated milliseconds pass. */
  advance(ms: number): Promise<void>;
  /** Lets time pass until the condition gives something truthy, and gives that. One that throws is asked again. */
  until<Value>(condition: () => Value, options?: WaitOptions): Promise<NonNullable<Awaited<Value>>>;
  /** Lets time pass until a promise settles, such as a client's order or a transfer, and gives its outcome. */
  settle<Value>(promise: PromiseLike<Value>, options?: WaitOptions): Promise<Value>;
  /** Stops, and starts on the same store, perhaps as a later version. Clients close, and older handles are stale. */
  restart(game?: World, options?: RestartOptions): Promise<void>;
  /** The running zone of a map, or of one of its instances. Throws if it is not loaded. */
  zone(map: string, instance?: string): Zone<GameKinds>;
  /** The running zone that holds an entity, if any does. */
  zoneOf(id: number): Zone<GameKinds> | undefined;
  /** What `load` gave for a running map. Throws if it is not loaded. */
  ground(map: string): Ground;
  /** Services, trackers and resets, as a running zone reaches them. Pass its promises to `settle`. */
  readonly realm: Realm;
  /** What an operator can do, as on `startServer`'s result. Pass its promises to `settle`. */
  readonly admin: Administration;
  /** What the server has warned of so far. */
  readonly warnings: readonly string[];
  /** Saves, stops and frees the store. Safe to repeat. */
  close(): Promise<void>;
}
