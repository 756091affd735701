import type { WayfareError } from "../base/errors.ts";
import type { Point } from "../base/point.ts";
import type { JourneyView } from "../protocol/journey-view.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { GameTypes, MessagesOf, MessageValues, SeenFieldValues } from "../protocol/values/game-types.ts";
import type { Terrain } from "../terrain/terrain.ts";

export type Gait = "idle" | "walk" | "run" | "swim" | "fly" | "dead";
/** North is −y, the top of the map. */
export type Facing4 = "east" | "south" | "west" | "north";
export type Facing8 = Facing4 | "south-east" | "south-west" | "north-west" | "north-east";

/** An entity as it should be drawn now. The object stays the same from its "enter" to its "leave". */
export interface DrawnEntity<Kind extends string = string, Fields = Readonly<Record<string, unknown>>> {
  readonly id: number;
  readonly kind: Kind;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly yaw: number;
  /** Metres a second and radians a second, of what is drawn. */
  readonly speed: number;
  readonly turnRate: number;
  readonly gait: Gait;
  readonly facing4: Facing4;
  readonly facing8: Facing8;
  readonly fields: Fields;
  /** Where the predictor alone puts it, before corrections are blended in. */
  readonly predicted: Readonly<Point>;
  /** Only ever set for an entity that this player owns. */
  readonly journey: JourneyView | undefined;
}

/** Checking `kind` narrows `fields`. */
export type ClientEntity<Game extends GameTypes = GameTypes> = {
  [Kind in keyof Game["kinds"] & string]: DrawnEntity<Kind, SeenFieldValues<Game["kinds"][Kind]>>;
}[keyof Game["kinds"] & string];

/** In a served world, `map` names the map that the point is on. The default is the one that the entity is on. */
export interface Waypoint extends Point {
  map?: string;
}

export interface Controls {
  /** Held until the next call. A length of 1 or more is full speed, and (0, 0) lets go. */
  steer(dx: number, dy: number): void;
  /** Starts at once. Rejects only if the zone refuses the order or the client closes first. */
  travelTo(to: Waypoint | readonly Waypoint[], options?: { nearest?: boolean }): Promise<OrderEnd>;
  /** The way ahead, from where it is drawn. Empty when it is going nowhere. */
  readonly route: Point[];
}

export interface ClientTravelOptions {
  /** Adds the waypoints to the journey under way. */
  append?: boolean;
  nearest?: boolean;
  name?: string;
  /** The key of the saved route that the waypoints came from. */
  route?: string;
}

export type ClientTerrain = Pick<Terrain, "bounds" | "isBlocked" | "cellAt" | "cellsAt" | "floorsAt">;

export interface ClientKind {
  readonly name: string;
  readonly radius: number;
  readonly height: number;
  readonly speed: number;
  readonly maxSpeed: number;
}

/** `x` and `y` count chunks of 32 m. */
export interface ChunkChange {
  x: number;
  y: number;
  change: "added" | "changed" | "dropped";
}

export interface ClientEvents<Game extends GameTypes = GameTypes> {
  enter: ClientEntity<Game>;
  leave: ClientEntity<Game>;
  field: { entity: ClientEntity<Game>; name: string; value: unknown };
  chunk: ChunkChange;
  /** A zone has begun, or begun again: `terrain` and `kinds` are new, and every entity has left. */
  welcome: undefined;
  "journey-end": OrderEnd & { id: number };
  /** A write to the account's notebook in a served world. `openNotebook` of wayfare/companion listens to it. */
  notebook: { collection: string; key: string; revision: number; value?: unknown };
  /** For good. There is no error after the client's own `close`. */
  close: WayfareError | undefined;
}

export interface DrawingOptions {
  /** Metres. A larger correction is shown as a jump. Default 4, at most 32. */
  snapDistance?: number;
  /** The fastest that an entity is drawn turning, in radians a second. Default 14. */
  turnRate?: number;
}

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
  readonly entities: ReadonlyMap<number, ClientEntity<Game>>;
  /** All that this player owns, at any distance. */
  readonly owned: ReadonlyMap<number, ClientEntity<Game>>;
  readonly me: (ClientEntity<Game> & Controls) | undefined;
  /** Asks to drive another owned entity. `me` changes when the zone has agreed. */
  control(id: number): void;
  /** Orders any owned entity. No waypoints stops it. */
  travel(id: number, waypoints: readonly Waypoint[], options?: ClientTravelOptions): Promise<OrderEnd>;
  send<Type extends keyof ToServer<Game> & string>(type: Type, value: ToServer<Game>[Type]): void;
  /** Like `on`, it returns the function that stops the listener. */
  onMessage<Type extends keyof ToClient<Game> & string>(
    type: Type,
    listener: (value: ToClient<Game>[Type]) => void,
  ): () => void;
  on<Name extends keyof Events & string>(event: Name, listener: (value: Events[Name]) => void): () => void;
  /** The ground that the client has been sent. The rest is void. */
  readonly terrain: ClientTerrain | undefined;
  /** The chunks that `terrain` has now. */
  chunks(): { x: number; y: number }[];
  readonly kinds: ReadonlyMap<string, ClientKind>;
  readonly view: { x: number; y: number; radius: number } | undefined;
  /** The zone's `replication.about`. */
  readonly about: unknown;
  /** The zone's present, with a fraction. */
  readonly tick: number;
  readonly tickRate: number;
  readonly stats: { bytesPerSecond: number; roundTripMs: number };
}
