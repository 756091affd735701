import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { MAX_COMMAND_BYTES } from "../../protocol/commands.ts";
import { encodeNotice } from "../../protocol/notices.ts";
import { SOCKET_PATH, SUBPROTOCOL } from "../../protocol/socket.ts";
import type { Log } from "../log.ts";
import type { Dismissal, Host } from "../session.ts";
import { type AdmissionRules, admit } from "./admission.ts";
import type { Limits } from "./limits.ts";
import { SocketLine } from "./socket-line.ts";

const STOPPING: Dismissal = { code: "shutting-down", message: "The server is stopping.", retry: true };
const FAILED: Dismissal = { code: "server-error", message: "The server failed to sign you in.", retry: true };
/** How long clients get to answer a goodbye. */
const FAREWELL_MS = 1000;

/** Takes players' sockets, decides who comes in, and joins each to a seat at the host. */
export class Gateway {
  private readonly lines = new Set<SocketLine>();
  private readonly sockets = new WebSocketServer({
    noServer: true,
    path: SOCKET_PATH,
    maxPayload: MAX_COMMAND_BYTES,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  });
  private readonly heartbeat: NodeJS.Timeout;
  private readonly host: Host;
  private readonly rules: AdmissionRules;
  private readonly limits: Limits;
  private readonly log: Log;

  constructor(host: Host, rules: AdmissionRules, limits: Limits, log: Log) {
    this.host = host;
    this.rules = rules;
    this.limits = limits;
    this.log = log;
    this.heartbeat = setInterval(() => {
      for (const line of this.lines) line.checkPulse();
    }, limits.heartbeatMs);
  }

  /** For an HTTP server's "upgrade" event. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.sockets.handleUpgrade(request, stream, head, (socket) => this.accept(socket, request));
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    const closed = once(this.sockets, "close");
    this.sockets.close();
    for (const line of this.lines) line.close(STOPPING);
    const impatience = setTimeout(() => {
      for (const socket of this.sockets.clients) socket.terminate();
    }, FAREWELL_MS);
    await closed;
    clearTimeout(impatience);
  }

  // A refusal comes after the upgrade, because a browser shows a page nothing of a failed one.
  private accept(socket: WebSocket, request: IncomingMessage): void {
    const line = new SocketLine(socket, this.limits);
    this.lines.add(line);
    socket.on("close", () => this.lines.delete(line));
    if (this.lines.size > this.limits.connections) {
      const message = `The server is full: it takes ${this.limits.connections} connections.`;
      line.close({ code: "server-full", message, retry: true });
      return;
    }
    this.seat(line, request).catch((error: unknown) => {
      this.log.failure("signing a player in", error);
      line.close(FAILED);
    });
  }

  private async seat(line: SocketLine, request: IncomingMessage): Promise<void> {
    const verdict = await admit(request, this.rules);
    if (!line.open) return;
    if ("refusal" in verdict) return line.close(verdict.refusal);
    if (verdict.guestToken) line.send(encodeNotice({ type: "token", token: verdict.guestToken }));
    line.seat = this.host.join(verdict.visitor, line);
  }
}
