import type { Point } from "../base/point.ts";
import type { MessageTypes, MessageValues } from "../protocol/values/game-types.ts";

/** The circle of the zone that a client is shown. */
export interface ViewOptions {
  /** Default: it follows the controlled entity. */
  at?: Point;
  /** Metres. Default 200, at most 1,024. */
  radius?: number;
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
  /** @internal For a client whose channel is held elsewhere: the bytes that wait for it there. */
  noteBacklog(bytes: number): void;
  /** Sends one of the zone's `messages.toClient` with the next frame. */
  send<Type extends keyof MessageValues<Messages, "toClient"> & string>(
    type: Type,
    value: MessageValues<Messages, "toClient">[Type],
  ): void;
}
