import type { WebSocket } from "ws";
import { encodeNotice } from "../../protocol/notices.ts";
import type { Dismissal } from "../cluster/messages.ts";
import { Allowance, type Limits } from "./limits.ts";
import type { Attendant, Line } from "./line.ts";

/** Totals over all of a gateway's sockets. */
export interface Traffic {
  bytesIn: number;
  bytesOut: number;
  onDismissal(code: string): void;
}

/** One player's socket, held to the limits. Whatever goes wrong on it ends this session and no other. */
export class SocketLine implements Line {
  /** Until there is one, what the client says is dropped: the server speaks first. */
  session: Attendant | undefined;
  private heardFrom = true;
  private readonly socket: WebSocket;
  private readonly limits: Limits;
  private readonly traffic: Traffic;
  private readonly allowance: Allowance;

  constructor(socket: WebSocket, limits: Limits, traffic: Traffic) {
    this.traffic = traffic;
    this.socket = socket;
    this.limits = limits;
    this.allowance = new Allowance(limits.messagesPerSecond, performance.now());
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
    if (this.backlog() > this.limits.backlog) this.cut("too-slow");
    else if (this.open) {
      this.traffic.bytesOut += bytes.length;
      this.socket.send(bytes);
    }
  }

  backlog(): number {
    return this.socket.bufferedAmount;
  }

  close(dismissal?: Dismissal): void {
    if (dismissal && this.open) this.traffic.onDismissal(dismissal.code);
    if (dismissal) this.send(encodeNotice({ type: "close", ...dismissal }));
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

  /** Counts a message, and tells whether to act on it. */
  private hear(): boolean {
    if (!this.open) return false;
    this.heardFrom = true;
    if (this.allowance.spend(performance.now())) return true;
    const message = `The client sent more than ${this.limits.messagesPerSecond} messages a second.`;
    this.close({ code: "too-many-messages", message, retry: true });
    return false;
  }
}
