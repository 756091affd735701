import type { WayfareError } from "../base/errors.ts";
import type { CarriedCommand } from "../protocol/commands.ts";
import type { MessageTypes, MessageValues } from "../protocol/values/game-types.ts";
import type { Audience } from "./connection/audience.ts";
import type { ViewOptions } from "./connection-types.ts";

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
