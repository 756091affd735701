import type { WayfareError } from "../base/errors.ts";
import type { Point, Waypoint } from "../base/point.ts";
import type { JourneyView } from "../protocol/journey-view.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { GameTypes, MessagesOf, MessageValues, SeenFieldValues } from "../protocol/values/game-types.ts";
import type { Terrain } from "../terrain/terrain.ts";

/** How an entity moves just now. "run" begins at its kind's `runsAbove`. */
export type Gait = "idle" | "walk" | "run" | "swim" | "fly" | "dead";
/** North is −y, the top of the map. */
export type Facing4 = "east" | "south" | "west" | "north";
/** A compass direction, diagonals included. North is −y. */
export type Facing8 = Facing4 | "south-east" | "south-west" | "north-west" | "north-east";

/** An entity as it should be drawn now. The object stays the same from its "enter" to its "leave". */
export interface DrawnEntity<Kind extends string = string, Fields = Readonly<Record<string, unknown>>> {
  /** The same as on the server. */
  readonly id: number;
  /** The name of its kind. */
  readonly kind: Kind;
  /** Metres east. */
  readonly x: number;
  /** Metres south. */
  readonly y: number;
  /** Metres up. */
  readonly z: number;
  /** Where it faces, in radians from +x towards +y. */
  readonly yaw: number;
  /** How fast it is drawn moving, in metres a second. */
  readonly speed: number;
  /** How fast it is drawn turning, in radians a second. */
  readonly turnRate: number;
  /** Which animation to play. */
  readonly gait: Gait;
  /** Its yaw as one of four directions, for a sprite sheet. */
  readonly facing4: Facing4;
  /** Its yaw as one of eight directions, for a sprite sheet. */
  readonly facing8: Facing8;
  /** The latest values of its kind's `fields`. Those that are `ownerOnly` reach only the owner. */
  readonly fields: Fields;
  /** Where the predictor alone puts it, before corrections are blended in. */
  readonly predicted: Readonly<Point>;
  /** Only ever set for an entity that this player owns. */
  readonly journey: JourneyView | undefined;
  /** Whether it is jumping or falling. */
  readonly airborne: boolean;
  /** The id of the ship that it rides. Its `speed`, `turnRate` and `gait` are then against the deck. */
  readonly aboard: number | undefined;
  /** For a ship, the metres of its plan from stern to bow and across, and those that it needs under a bridge. */
  readonly hull: { readonly length: number; readonly beam: number; readonly height: number } | undefined;
}

/** Checking `kind` narrows `fields`. */
export type ClientEntity<Game extends GameTypes = GameTypes> = {
  [Kind in keyof Game["kinds"] & string]: DrawnEntity<Kind, SeenFieldValues<Game["kinds"][Kind]>>;
}[keyof Game["kinds"] & string];

/**
 * How a player moves the entity that they drive.
 *
 * A click plans up to 24 m on the client, which the zone walks if every step is valid. No sequence of messages makes a
 * body faster. Commands in flight across a teleport are dropped.
 */
export interface Controls {
  /** Held until the next call. A length of 1 or more is full speed, and (0, 0) lets go. */
  steer(dx: number, dy: number): void;
  /** Starts at once, if it is on the ground, its kind has a `jumpHeight` and the zone has `gravity`. */
  jump(): void;
  /** Starts at once. Rejects only if the zone refuses the order or the client closes first. */
  travelTo(to: Waypoint | readonly Waypoint[], options?: { nearest?: boolean }): Promise<OrderEnd>;
  /** The way ahead, from where it is drawn. Empty when it is going nowhere. */
  readonly route: Point[];
}

/** For `client.travel`. */
export interface ClientTravelOptions {
  /** Adds the waypoints to the journey under way. */
  append?: boolean;
  /** Goes as near as it can to a waypoint that cannot be reached. Default false. */
  nearest?: boolean;
  /** A label for the journey, of up to 256 characters. */
  name?: string;
  /** The key of the saved route that the waypoints came from. */
  route?: string;
}

/** The ground in view. It can be read but not edited. */
export type ClientTerrain = Pick<Terrain, "bounds" | "cellSize" | "isBlocked" | "cellAt" | "cellsAt" | "floorsAt">;

/** What a client is told of a kind of entity. */
export interface ClientKind {
  /** Its key in the zone's `kinds`. */
  readonly name: string;
  /** Of its body, in metres. */
  readonly radius: number;
  /** Of its body, in metres. */
  readonly height: number;
  /** Its ordinary speed, in metres a second. */
  readonly speed: number;
  /** The fastest that it ever goes, in metres a second. */
  readonly maxSpeed: number;
}

/** `x` and `y` count chunks of 32 m. */
export interface ChunkChange {
  /** The chunk's column. */
  x: number;
  /** The chunk's row. */
  y: number;
  /** Whether it came into view, was edited or left the view. */
  change: "added" | "changed" | "dropped";
}

/** What `client.on` can listen for, and the value that each event carries. */
export interface ClientEvents<Game extends GameTypes = GameTypes> {
  /** An entity has come into view. */
  enter: ClientEntity<Game>;
  /** An entity has left the view or the zone. */
  leave: ClientEntity<Game>;
  /** One of an entity's fields has a new value. */
  field: { entity: ClientEntity<Game>; name: string; value: unknown };
  /** A chunk of terrain has come, changed or gone. */
  chunk: ChunkChange;
  /** A zone has begun, or begun again: `terrain` and `kinds` are new, and every entity has left. */
  welcome: undefined;
  /** The journey of the owned entity with this id has ended. */
  "journey-end": OrderEnd & { id: number };
  /** A write to the account's notebook in a served world. `openNotebook` of wayfare/companion listens to it. */
  notebook: { collection: string; key: string; revision: number; value?: unknown };
  /** For good. There is no error after the client's own `close`. */
  close: WayfareError | undefined;
}

/** How a client smooths what it draws. */
export interface DrawingOptions {
  /** Metres. A larger correction is shown as a jump. Default 4, at most 32. */
  snapDistance?: number;
  /** The fastest that an entity is drawn turning, in radians a second. Default 14. */
  turnRate?: number;
}

/** For `createClient`. */
export interface ClientOptions extends DrawingOptions {
  /** Must deliver each message whole and in order. */
  send(bytes: Uint8Array<ArrayBuffer>): void;
}

type ToServer<Game> = MessageValues<MessagesOf<Game>, "toServer">;
type ToClient<Game> = MessageValues<MessagesOf<Game>, "toClient">;

/** `Game` is the type of the zone's options, which types the kinds, fields and messages. */
export interface Client<Game extends GameTypes = GameTypes, Events = ClientEvents<Game>> {
  /** `nowMs` is the caller's clock, whatever its origin. Bad bytes close the client, and throw if nothing hears "close". */
  receive(bytes: Uint8Array, nowMs: number): void;
  /** Once a frame: predicts `me` and smooths the rest. */
  update(nowMs: number): void;
  /** Everything in view, by id, as it should be drawn now. */
  readonly entities: ReadonlyMap<number, ClientEntity<Game>>;
  /** All that this player owns, at any distance. */
  readonly owned: ReadonlyMap<number, ClientEntity<Game>>;
  /** The entity that this player drives, if there is one. */
  readonly me: (ClientEntity<Game> & Controls) | undefined;
  /** Asks to drive another owned entity. `me` changes when the zone has agreed. */
  control(id: number): void;
  /** Orders any owned entity. No waypoints stops it. */
  travel(id: number, waypoints: readonly Waypoint[], options?: ClientTravelOptions): Promise<OrderEnd>;
  /** Sends one of the game's `messages.toServer`, of at most 32 kB. */
  send<Type extends keyof ToServer<Game> & string>(type: Type, value: ToServer<Game>[Type]): void;
  /** Like `on`, it returns the function that stops the listener. */
  onMessage<Type extends keyof ToClient<Game> & string>(
    type: Type,
    listener: (value: ToClient<Game>[Type]) => void,
  ): () => void;
  /** Listens for an event. Returns the function that stops the listener. */
  on<Name extends keyof Events & string>(event: Name, listener: (value: Events[Name]) => void): () => void;
  /** The ground that the client has been sent. The rest is void. */
  readonly terrain: ClientTerrain | undefined;
  /** The chunks that `terrain` has now. */
  chunks(): { x: number; y: number }[];
  /** The zone's kinds, by name. */
  readonly kinds: ReadonlyMap<string, ClientKind>;
  /** The circle that the zone shows this client, in metres. */
  readonly view: { x: number; y: number; radius: number } | undefined;
  /** The zone's `replication.about`. */
  readonly about: unknown;
  /** The zone's present, with a fraction. */
  readonly tick: number;
  /** The zone's ticks a second. */
  readonly tickRate: number;
  /** The bytes received a second, and the time to the zone and back. */
  readonly stats: { bytesPerSecond: number; roundTripMs: number };
}
