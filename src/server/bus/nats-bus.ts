import { createHash } from "node:crypto";
import type { NatsConnection, Subscription } from "@nats-io/transport-node";
import { WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData } from "../../base/plain-data.ts";
import type { OpenBus } from "./bus.ts";
import { Listeners } from "./listeners.ts";
import type { NatsLink } from "./nats-link.ts";
import { MessageJoiner, splitMessage } from "./parts.ts";

const LONGEST_PLAIN_SUBJECT = 200;
/** Half of what NATS by default lets wait for a consumer before it drops that consumer. */
const MAX_BACKLOG_BYTES = 32 * 2 ** 20;
const CONFIRM_EVERY_BYTES = 2 ** 20;

/** One token without dots, spaces or wildcards, so that no name can reach another's subject or break the protocol. */
function natsSubject(subject: string): string {
  const token = subject.replace(/[^\w:/-]/g, (unit) => `%${unit.charCodeAt(0).toString(16)};`);
  if (token.length <= LONGEST_PLAIN_SUBJECT) return `wayfare.=${token}`;
  return `wayfare.#${createHash("sha256").update(token).digest("base64url")}`;
}

/** The bus of a cluster. Messages are taken as they come and never queued here, so a busy node is not a slow consumer. */
export class NatsBus implements OpenBus {
  /** `#` fields, because the client holds the password, and a logger would print a field that is merely `private`. */
  readonly #link: NatsLink;
  private readonly onError: (error: unknown) => void;
  private readonly listeners: Listeners;
  /** One for each subject that has listeners. Undefined until there is a connection. */
  readonly #subscriptions = new Map<string, Subscription | undefined>();
  /** Bytes on this connection: all that were sent, those that a ping has followed, and those that the server has. */
  private bytes = { sent: 0, pinged: 0, confirmed: 0 };
  private isDropping = false;

  constructor(link: NatsLink, onError: (error: unknown) => void) {
    this.#link = link;
    this.onError = onError;
    this.listeners = new Listeners(onError);
    link.onReconnect = () => {
      this.bytes = { sent: 0, pinged: 0, confirmed: 0 };
      for (const subject of this.#subscriptions.keys()) this.listen(subject);
    };
  }

  get fault(): string | undefined {
    return (
      this.#link.fault ?? (this.isBacklogged ? "NATS is not taking messages as fast as they are sent." : undefined)
    );
  }

  publish(subject: string, message: unknown): void {
    const { connection } = this.#link;
    if (!connection?.info || connection.isClosed()) return;
    const wasDropping = this.isDropping;
    this.isDropping = this.isBacklogged;
    if (this.isDropping) {
      if (!wasDropping) this.onError(new WayfareError("bus-backlog", `${this.fault} Some are being dropped.`));
      return;
    }
    try {
      const bytes = encodeData(message);
      const address = natsSubject(subject);
      for (const part of splitMessage(bytes, connection.info.max_payload)) connection.publish(address, part);
      this.countSent(connection, bytes.length + address.length);
    } catch (error) {
      this.onError(error);
    }
  }

  subscribe(subject: string, listener: (message: unknown) => void): () => void {
    const remove = this.listeners.add(subject, listener);
    if (!this.#subscriptions.has(subject)) this.listen(subject);
    return () => {
      remove();
      if (this.listeners.has(subject)) return;
      this.#subscriptions.get(subject)?.unsubscribe();
      this.#subscriptions.delete(subject);
    };
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  private get isBacklogged(): boolean {
    return this.bytes.sent - this.bytes.confirmed > MAX_BACKLOG_BYTES;
  }

  /** The client would buffer without limit, so the answers to pings tell how far behind the server is. */
  private countSent(connection: NatsConnection, length: number): void {
    const { bytes } = this;
    bytes.sent += length;
    if (bytes.sent - bytes.pinged < CONFIRM_EVERY_BYTES) return;
    const mark = bytes.sent;
    bytes.pinged = mark;
    const confirm = (): void => {
      bytes.confirmed = mark;
    };
    connection.flush().then(confirm, confirm);
  }

  private listen(subject: string): void {
    const joiner = new MessageJoiner();
    const receive = (payload: Uint8Array): void => {
      try {
        const bytes = joiner.add(payload, performance.now());
        if (bytes) this.listeners.deliveryOf(subject, decodeData(bytes))();
      } catch (cause) {
        this.onError(
          new WayfareError("bad-message", "A message from NATS could not be read, and was dropped.", { cause }),
        );
      }
    };
    const connection = this.#link.connection?.isClosed() ? undefined : this.#link.connection;
    // An error here is a refused subscription, which the link reports.
    const subscription = connection?.subscribe(natsSubject(subject), {
      callback: (error, message) => (error ? undefined : receive(message.data)),
    });
    this.#subscriptions.set(subject, subscription);
  }
}
