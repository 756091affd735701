import type { WayfareError } from "../base/errors.ts";
import type { Point } from "../base/point.ts";
import type { CarriedCommand } from "../protocol/commands.ts";
import type { MessageTypes, MessageValues } from "../protocol/values/game-types.ts";
import type { Audience } from "./relay/audience.ts";

/** @internal A client whose frames are made elsewhere, from the bulletins of an audience. */
export interface RemoteViewer {
  readonly audience: Audience;
  /** What the bulletins call it. */
  readonly number: number;
  /** This frame has events for it, and among them all the messages that it has been sent. */
  onEvents(): void;
}

/** @internal How a server keeps a client's commands from being lost between two zones, or two runs of one. */
export interface CommandRelay {
  /** Whether a command that was sent before this connection's welcome means the same here. */
  understands(command: CarriedCommand): boolean;
  /** An order has been carried out or refused. */
  onOrder(): void;
  /** At the close: the commands that were still waiting. */
  onUndone(commands: CarriedCommand[]): void;
}

/** The circle of the zone that a client is shown. */
export interface ViewOptions {
  /** Default: it follows the controlled entity. */
  at?: Point;
  /** Metres. Default 200, at most 1,024. */
  radius?: number;
}

/** A message from a client as the arguments of a listener: its type, and a value of that type. */
export type Received<Values> = { [Type in keyof Values & string]: [type: Type, value: Values[Type]] }[keyof Values &
  string];

/** For `zone.connect`. `Controlled` is how an entity is named. */
export interface ConnectionOptions<Controlled = number, Messages = MessageTypes> {
  /** Must deliver each message whole and in order. The bytes are the receiver's to keep. */
  send(bytes: Uint8Array): void;
  /** @internal With it, `send` gets only notices. */
  remote?: RemoteViewer;
  /** @internal For a server that follows a client from zone to zone. */
  relay?: CommandRelay;
  /** The entity that the client drives. Default: none. */
  controls?: Controlled;
  /** The client may order all that this owner has. Default: the owner of `controls`. */
  owner?: string;
  /** What the client sees. Default: 200 m round `controls`. */
  view?: ViewOptions;
  /** Bytes that `send` has taken but not yet got out, such as a WebSocket's `bufferedAmount`. */
  backlog?(): number;
  /** Called once. With an error, the zone closed it and has told the client why: close the channel. */
  onClose?(error: WayfareError | undefined): void;
  /** Called within the tick. */
  onMessage?(...message: Received<MessageValues<Messages, "toServer">>): void;
}

/**
 * The zone's end of one client's channel.
 *
 * A client gets at most one whole new view a second, after a burst of four, whether from `setView`, `control` or lost
 * frames.
 *
 * Bad bytes close it. So do a message of over 64 MB to a client, and over 1,024 commands or 1 MB waiting at the zone,
 * which carries out 16 a tick. `connection.receive` never throws, and `client.receive` throws only if nothing listens
 * for `close`.
 *
 * An entity enters at the view's radius, and leaves from 2 m to 10 m further out. No byte tells of one beyond that.
 */
export interface Connection<Controlled = number, Messages = MessageTypes> {
  /** The account whose entities the client sees at any distance, and may order. */
  readonly owner: string | undefined;
  /** The id of the entity that the client drives. */
  readonly controls: number | undefined;
  /** Whether either end has closed it. */
  readonly closed: boolean;
  /** Never throws: bad bytes close this connection with a coded error. */
  receive(bytes: Uint8Array): void;
  /** Stops sending. The channel stays open, so it can be connected to another zone. */
  close(): void;
  /** Gives the client another entity to drive, or none. */
  setControls(entity: Controlled | undefined): void;
  /** Takes effect with the next frame. After four leaps in a row, a view leaps at most once a second. */
  setView(view: ViewOptions): void;
  /** Sends one of the zone's `messages.toClient` with the next frame. */
  send<Type extends keyof MessageValues<Messages, "toClient"> & string>(
    type: Type,
    value: MessageValues<Messages, "toClient">[Type],
  ): void;
}
