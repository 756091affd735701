import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import { invalid, requireFunction, requireNumber, requireObject, requireText } from "../base/validation.ts";
import { SOCKET_PATH, subprotocolsFor } from "../protocol/socket.ts";
import type { GameTypes } from "../protocol/values/game-types.ts";
import type { Client, ClientEvents, DrawingOptions } from "./client-types.ts";
import { GameClient } from "./game-client.ts";

const OPEN = 1;
const LONGEST_TOKEN = 8192;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;
/** A zone speaks every second, so a socket is dead after this many checks in silence. Entering may take longer. */
const CHECK_MS = 1000;
const SILENT_CHECKS = 15;
/** A caller's clock that strays this far from the one that times arrivals has been reset. */
const CLOCK_RESET_MS = 250;

/** As much of a browser's WebSocket as `connect` uses. */
export interface SocketLike {
  /** Is set to "arraybuffer". */
  binaryType: string;
  /** 1 while it is open. */
  readonly readyState: number;
  /** Must be called with `{ data }` for each message. */
  onmessage: ((event: never) => void) | null;
  /** Must be called when the socket closes, for whatever reason. */
  onclose: ((event: never) => void) | null;
  /** May be called when the socket fails. */
  onerror: ((event: never) => void) | null;
  /** Sends a `Uint8Array` as one binary message. */
  send(bytes: never): void;
  /** Closes the socket. */
  close(): void;
}

/** "reconnecting" mends itself, and "closed" is final. */
export type ConnectionStatus = "connected" | "reconnecting" | "closed";

/** For `connect`. */
export interface ConnectOptions extends DrawingOptions {
  /** Without one, the client joins as a guest. */
  token?: string;
  /** Used instead of the platform's, to add delay or count bytes, say. */
  WebSocket?: new (
    url: string,
    protocols: string[],
  ) => SocketLike;
}

/** What `connect` gives: a client that has a socket, and reconnects by itself. */
export interface SocketClient<Game extends GameTypes = GameTypes>
  extends Omit<Client<Game, ClientEvents<Game> & { status: ConnectionStatus; token: string }>, "update"> {
  /** Call it once a frame: it predicts `me` and smooths the rest. `nowMs` defaults to the present. */
  update(nowMs?: number): void;
  /** Leaves for good. The promises of orders under way reject. */
  close(): void;
  /** Whether the socket is up. The "status" event tells of each change. */
  readonly status: ConnectionStatus;
  /** The one given, or the one that the server made for a guest. Pass it to `connect` to be the same player again. */
  readonly token: string | undefined;
}

function socketAddress(url: string): string {
  const base = globalThis.location?.href;
  const address = typeof url === "string" && URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!address || !/^(http|ws)s?:$/.test(address.protocol))
    throw invalid("url", 'an address such as "http://localhost:3000"', url);
  const path = address.pathname.replace(/\/(index\.html)?$/, "");
  return `${address.protocol.replace("http", "ws")}//${address.host}${path}${SOCKET_PATH}${address.search}`;
}

/** A client that holds its own WebSocket, and opens another when it loses one. */
class ReconnectingClient extends GameClient {
  status: ConnectionStatus = "reconnecting";
  token: string | undefined;
  /** Resolves once `me` is known. */
  readonly joined: Promise<void>;
  #join: { resolve(): void; reject(error: WayfareError): void } | undefined;
  readonly #address: string;
  readonly #Socket: NonNullable<ConnectOptions["WebSocket"]>;
  readonly #channel: { socket?: SocketLike };
  #failures = 0;
  #silentChecks = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #skewMs = 0;

  constructor(url: string, options: ConnectOptions) {
    const channel: { socket?: SocketLike } = {};
    const send = (bytes: Uint8Array): void => {
      if (channel.socket?.readyState === OPEN) channel.socket.send(bytes as never);
    };
    super({ ...requireObject("options", options), send });
    this.#channel = channel;
    this.#address = socketAddress(url);
    this.#Socket = requireFunction("options.WebSocket", options.WebSocket ?? globalThis.WebSocket);
    this.token = options.token === undefined ? undefined : requireText("token", options.token, LONGEST_TOKEN);
    this.joined = new Promise((resolve, reject) => {
      this.#join = { resolve, reject };
    });
    this.#listen();
    this.#open();
  }

  /** Arrivals are timed by `performance.now()`, so the caller's time is shifted onto that clock. */
  override update(nowMs?: number): void {
    const ownMs = performance.now();
    if (nowMs !== undefined) {
      const skewMs = requireNumber("nowMs", nowMs) - ownMs;
      if (skewMs > this.#skewMs || skewMs < this.#skewMs - CLOCK_RESET_MS) this.#skewMs = skewMs;
    }
    super.update(nowMs === undefined ? ownMs : nowMs - this.#skewMs);
  }

  close(): void {
    this.#end(undefined);
  }

  #listen(): void {
    const { state } = this;
    state.onNotice = (notice) => {
      if (notice.type === "token") {
        this.token = notice.token;
        state.events.post("token", notice.token);
      } else if (notice.retry) this.#lose(new WayfareError(notice.code as ErrorCode, notice.message));
      return notice.type === "token" || notice.retry;
    };
    state.events.on("welcome", () => {
      this.#failures = 0;
      this.#setStatus("connected");
    });
    state.events.on("close", (error: WayfareError | undefined) => {
      this.#dropSocket();
      this.#setStatus("closed");
      if (error) this.#join?.reject(error);
    });
  }

  #open(): void {
    const socket = new this.#Socket(this.#address, subprotocolsFor(this.token));
    let cause = "";
    this.#channel.socket = socket;
    this.#silentChecks = 0;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: { data: ArrayBuffer }) => this.#onData(data);
    socket.onerror = ({ message }: { message?: string }) => {
      cause = message ? ` (${message})` : "";
    };
    socket.onclose = () => this.#lose(new WayfareError("unreachable", `No world answers at ${this.#address}${cause}.`));
    // Counting checks, where reading a clock would not, forgives the time for which a hidden tab was frozen.
    this.#timer = setInterval(() => {
      if (++this.#silentChecks < SILENT_CHECKS && !(this.#join && ++this.#failures > 2 * SILENT_CHECKS)) return;
      this.#lose(new WayfareError("timed-out", `The world at ${this.#address} gave this client no character in time.`));
    }, CHECK_MS);
  }

  #onData(data: ArrayBuffer): void {
    this.#silentChecks = 0;
    this.receive(new Uint8Array(data), performance.now());
    if (!this.me) return;
    this.#join?.resolve();
    this.#join = undefined;
  }

  #lose(error: WayfareError): void {
    if (this.#join) {
      this.#end(error);
      return;
    }
    this.#dropSocket();
    this.state.orders.orphanAll("socket");
    // The random part keeps a server's clients from all coming back at once.
    const waitMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#open(), waitMs);
    this.#setStatus("reconnecting");
    this.state.events.flush();
  }

  #end(error: WayfareError | undefined): void {
    this.state.close(error);
    this.state.events.flush();
  }

  #dropSocket(): void {
    const { socket } = this.#channel;
    clearTimeout(this.#timer);
    this.#channel.socket = undefined;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  #setStatus(status: ConnectionStatus): void {
    if (status !== this.status) this.state.events.post("status", status);
    this.status = status;
  }
}

/**
 * A client of the served world at an http(s) address. Resolves once `me` is known, rejects when refused, and
 * afterwards reconnects by itself.
 *
 * It waits from 0.25 to 10 s to reconnect, and replaces a socket that has been silent for 15 s. Orders under way keep
 * their promises, and unchanged terrain is not sent again.
 */
export async function connect<Game extends GameTypes = GameTypes>(
  url: string,
  options: ConnectOptions = {},
): Promise<SocketClient<Game>> {
  const client = new ReconnectingClient(url, options);
  await client.joined;
  return client as unknown as SocketClient<Game>;
}
