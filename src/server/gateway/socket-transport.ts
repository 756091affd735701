import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { encodeNotice } from "../../protocol/notices.ts";
import type { Dismissal } from "../cluster/messages.ts";
import { systemClock } from "../platform/clock.ts";
import { ClientAllowance } from "./allowances.ts";
import type { Limits } from "./limits.ts";
import type { MessageWriter, Outlet } from "./message-writer.ts";
import type { ClientTransport, TransportListener } from "./transport.ts";

/** How long a client that floods gets to read why it must go. */
const FAREWELL_MS = 1000;

/** Totals over all of a gateway's sockets. */
export interface Traffic {
  bytesIn: number;
  bytesOut: number;
  onDismissal(code: string): void;
}

/** One player's socket, held to the limits. Whatever goes wrong on it ends this session and no other. */
export class SocketTransport implements ClientTransport, Outlet {
  /** Until there is one, what the client says is dropped: the server speaks first. */
  session: TransportListener | undefined;
  /** Its own, until its account is let in. */
  allowance: ClientAllowance;
  private heardFrom = true;
  /** Whether the last write left nothing waiting. It spares each frame a look at four of the socket's objects. */
  private isClear = true;
  private readonly socket: WebSocket;
  private readonly stream: Duplex;
  private readonly writes: MessageWriter;
  private readonly limits: Limits;
  private readonly traffic: Traffic;

  /** `stream` is what the socket runs on. */
  constructor(socket: WebSocket, stream: Duplex, writes: MessageWriter, limits: Limits, traffic: Traffic) {
    this.traffic = traffic;
    this.socket = socket;
    this.stream = stream;
    this.writes = writes;
    this.limits = limits;
    this.allowance = new ClientAllowance(limits, systemClock.nowMs());
    // Counted beneath the WebSocket, where fragments that never make a message show too.
    stream.prependListener("data", ({ length }: Buffer) => this.countBytes(length));
    socket.on("message", (bytes: Buffer, isBinary) => this.receive(bytes, isBinary));
    socket.on("ping", () => this.hear());
    socket.on("pong", () => this.hear());
    // A frame that is oversized or breaks the WebSocket rules. The library has closed the socket with its code.
    socket.on("error", ({ code }: NodeJS.ErrnoException) => {
      traffic.onDismissal(code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH" ? "message-too-large" : "malformed-message");
      this.session?.leave();
    });
    socket.on("close", () => this.session?.leave());
  }

  get open(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  send(bytes: Uint8Array): void {
    this.writes.add(this, bytes);
  }

  write(bytes: Buffer, length: number): void {
    if (this.backlog() > this.limits.backlog) this.cut("too-slow");
    else if (this.open) {
      this.traffic.bytesOut += length;
      this.stream.write(bytes);
      this.isClear = this.stream.writableLength === 0;
    }
  }

  backlog(): number {
    return this.isClear ? 0 : this.socket.bufferedAmount;
  }

  close(dismissal?: Dismissal): void {
    if (dismissal && this.open) this.traffic.onDismissal(dismissal.code);
    if (dismissal) this.send(encodeNotice({ type: "close", ...dismissal }));
    this.writes.flush();
    this.socket.close();
    this.session?.leave();
  }

  /** Cuts the socket if nothing came since the last call. */
  checkPulse(): void {
    if (!this.heardFrom) this.cut("silent");
    else if (this.open) this.socket.ping();
    this.heardFrom = false;
  }

  /** For a client that would not read a goodbye. */
  private cut(code: string): void {
    if (this.open) this.traffic.onDismissal(code);
    this.socket.terminate();
  }

  private receive(bytes: Uint8Array, isBinary: boolean): void {
    if (!this.hear()) return;
    this.traffic.bytesIn += bytes.length;
    if (isBinary) this.session?.receive(bytes);
    else this.close({ code: "malformed-message", message: "Messages must be binary, not text.", retry: false });
  }

  private countBytes(count: number): void {
    if (this.allowance.bytes.spend(systemClock.nowMs(), count) || this.socket.isPaused) return;
    const message = `The client sent more than ${this.limits.bytesPerSecond} bytes a second.`;
    this.close({ code: "too-many-bytes", message, retry: true });
    // A closing socket would go on reading whatever comes, for half a minute.
    this.socket.pause();
    setTimeout(() => this.socket.terminate(), FAREWELL_MS).unref();
  }

  /** Counts a message, and tells whether to act on it. */
  private hear(): boolean {
    if (!this.open) return false;
    this.heardFrom = true;
    if (this.allowance.messages.spend(systemClock.nowMs())) return true;
    const message = `The client sent more than ${this.limits.messagesPerSecond} messages a second.`;
    this.close({ code: "too-many-messages", message, retry: true });
    return false;
  }
}
