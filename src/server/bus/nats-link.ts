import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionOptions, NatsConnection } from "@nats-io/transport-node";
import { WayfareError } from "../../base/errors.ts";
import { importPeer } from "../peers/import-peer.ts";
import { ServiceUrl } from "../peers/service-url.ts";

const CONNECT_MS = 3000;
const REDIAL_MS = 250;
/** A server that has missed two pings counts as lost at the third. */
const PING_MS = 1500;
const LAST_FLUSH_MS = 1000;

type Connect = (options: ConnectionOptions) => Promise<NatsConnection>;

/** The client ignores credentials in a URL, and its "tls:" too. A user without a password is a token. */
function optionsFor(url: ServiceUrl): ConnectionOptions {
  const { protocol, host, user, password } = url.reveal();
  return {
    servers: host,
    name: "wayfare",
    ...(password ? { user, pass: password } : user && { token: user }),
    ...(protocol === "tls:" && { tls: {} }),
    reconnect: false,
    timeout: CONNECT_MS,
    pingInterval: PING_MS,
    maxPingOut: 2,
  };
}

/**
 * The client's own close and reconnect first wait for the socket to drain, which one to a silent server never does.
 * So this reaches into the client, whose version is pinned, and destroys the socket.
 */
function abandon(connection: NatsConnection): void {
  (connection as unknown as { protocol: { transport: { discard(): void } } }).protocol.transport.discard();
  connection.close().catch(() => {});
}

/** Keeps a connection to one of the servers, and dials them in turn for ever when it is lost. */
export class NatsLink {
  /** Undefined while there is none. */
  connection: NatsConnection | undefined;
  fault: string | undefined;
  /** Is given each connection after the first. */
  onReconnect: (connection: NatsConnection) => void = () => {};
  private readonly connect: Connect;
  private readonly urls: ServiceUrl[];
  private readonly onError: (error: unknown) => void;
  private closed = false;

  private constructor(connect: Connect, urls: ServiceUrl[], onError: (error: unknown) => void) {
    this.connect = connect;
    this.urls = urls;
    this.onError = onError;
  }

  /** Rejects if no server answers, since at the start that is most often a wrong setting. */
  static async open(addresses: string, onError: (error: unknown) => void): Promise<NatsLink> {
    const urls = addresses
      .split(/,\s*(?=\w+:\/\/)/)
      .map((text) => new ServiceUrl("The NATS server", text, ["nats", "tls"]));
    if (urls.some((url) => !/^[^:,][^,]*$/.test(url.reveal().host))) {
      throw new WayfareError("invalid-argument", "The NATS server's URL names no host. Write it as nats://host:4222.");
    }
    const { connect } = await importPeer(
      "NATS",
      "--save-exact @nats-io/transport-node@3.3.1",
      () => import("@nats-io/transport-node"),
    );
    const link = new NatsLink(connect, urls, onError);
    if (await link.dial()) return link;
    throw new WayfareError(
      "bus-unreachable",
      `${link.fault} Check that it is running, and the URL's user and password.`,
    );
  }

  async close(): Promise<void> {
    this.closed = true;
    const { connection } = this;
    this.connection = undefined;
    if (!connection) return;
    await Promise.race([connection.flush().catch(() => {}), sleep(LAST_FLUSH_MS, undefined, { ref: false })]);
    abandon(connection);
  }

  private async dial(): Promise<NatsConnection | undefined> {
    for (const url of this.urls) {
      try {
        const connection = await this.connect(optionsFor(url));
        if (this.closed) return void abandon(connection);
        [this.connection, this.fault] = [connection, undefined];
        void this.watch(connection, url);
        return connection;
      } catch (error) {
        this.fault = `NATS at ${url.shown} cannot be reached: ${url.describe(error)}.`;
      }
    }
    return undefined;
  }

  private async watch(connection: NatsConnection, url: ServiceUrl): Promise<void> {
    const reason = await this.untilLost(connection, url);
    if (this.closed) return;
    abandon(connection);
    this.connection = undefined;
    this.fault = `The connection to NATS at ${url.shown} was lost: ${reason}.`;
    this.onError(new WayfareError("bus-unreachable", `${this.fault} Messages are dropped until it is back.`));
    while (!this.closed) {
      const next = await this.dial();
      if (next) return this.onReconnect(next);
      // Unevenly, so that the nodes do not all call a restarted server at once.
      await sleep(REDIAL_MS * (1 + Math.random()));
    }
  }

  private async untilLost(connection: NatsConnection, url: ServiceUrl): Promise<string> {
    for await (const status of connection.status()) {
      if (status.type === "staleConnection") return "it stopped answering";
      if (status.type === "disconnect") break;
      if (status.type === "error") {
        this.onError(new WayfareError("bus-refused", `NATS at ${url.shown} said: ${url.describe(status.error)}.`));
      }
    }
    return "the server stopped, or dropped this node as a slow consumer";
  }
}
