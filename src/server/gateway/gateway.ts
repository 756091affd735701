import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { MAX_COMMAND_BYTES } from "../../protocol/commands.ts";
import { encodeNotice } from "../../protocol/notices.ts";
import { SUBPROTOCOL } from "../../protocol/socket.ts";
import type { AdmissionVerdict } from "../access/admission.ts";
import type { Dismissal } from "../cluster/messages.ts";
import { pause, systemClock } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { Allowances } from "./allowances.ts";
import type { Limits } from "./limits.ts";
import { MessageWriter } from "./message-writer.ts";
import type { Sessions } from "./sessions.ts";
import { SocketTransport, type Traffic } from "./socket-transport.ts";

export const STOPPING: Dismissal = { code: "shutting-down", message: "The server is stopping.", retry: true };
export const FAILED: Dismissal = { code: "server-error", message: "The server failed to sign you in.", retry: true };
/** How long clients get to answer a goodbye. */
const FAREWELL_MS = 1000;

/** A request for a WebSocket that the door has judged, as plain data. */
export interface Arrival extends Pick<IncomingMessage, "method" | "headers"> {
  /** The bytes that came after the headers. */
  head: Buffer;
  verdict: AdmissionVerdict;
}

export interface SocketHolder {
  /** The least share of its radius to which overload has narrowed a view. */
  readonly viewShare: number;
  /** `onClose` is called once, when the stream is gone. */
  take(arrival: Arrival, stream: Duplex, onClose: () => void): void;
  /** Says goodbye to every client. */
  close(): Promise<void>;
}

/** Holds one process's sockets, and gives each that was let in a session. */
export class Gateway implements SocketHolder {
  private readonly transports = new Set<SocketTransport>();
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_COMMAND_BYTES,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  });
  private readonly writes = new MessageWriter();
  private readonly heartbeat: NodeJS.Timeout;
  private readonly sessions: Sessions;
  private readonly traffic: Traffic;
  private readonly limits: Limits;
  private readonly log: Log;
  private readonly allowances: Allowances;

  constructor(sessions: Sessions, limits: Limits, log: Log, traffic: Traffic) {
    this.sessions = sessions;
    this.traffic = traffic;
    this.limits = limits;
    this.log = log;
    this.allowances = new Allowances(limits, systemClock);
    this.heartbeat = setInterval(() => {
      this.allowances.forgetIdle();
      for (const transport of this.transports) transport.checkPulse();
    }, limits.heartbeatMs);
  }

  get viewShare(): number {
    return this.sessions.intake.viewShare;
  }

  // A refusal comes after the handshake, because a browser shows a page nothing of a failed one.
  take({ head, verdict, ...request }: Arrival, stream: Duplex, onClose: () => void): void {
    stream.once("close", onClose);
    this.sockets.handleUpgrade(request as IncomingMessage, stream, head, (socket) => {
      const transport = new SocketTransport(socket, stream, this.writes, this.limits, this.traffic);
      this.transports.add(transport);
      socket.on("close", () => this.transports.delete(transport));
      this.seat(transport, socket, verdict).catch((error: unknown) => {
        this.log.failure("signing a player in", error);
        transport.close(FAILED);
      });
    });
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    const closed = once(this.sockets, "close");
    this.sockets.close();
    for (const transport of this.transports) transport.close(STOPPING);
    const impatience = setTimeout(() => {
      for (const socket of this.sockets.clients) socket.terminate();
    }, FAREWELL_MS);
    await closed;
    clearTimeout(impatience);
  }

  private async seat(transport: SocketTransport, socket: WebSocket, verdict: AdmissionVerdict): Promise<void> {
    if ("refusal" in verdict) return transport.close(verdict.refusal);
    if (verdict.guestToken) transport.send(encodeNotice({ type: "token", token: verdict.guestToken }));
    const { kept: allowance, giveBack } = this.allowances.borrow(verdict.visitor.account);
    socket.on("close", giveBack);
    while (transport.open) {
      const waitMs = allowance.logIn(systemClock.nowMs());
      if (waitMs === 0) {
        transport.allowance = allowance;
        transport.session = this.sessions.join(verdict.visitor, transport, allowance.orders);
        return;
      }
      await pause(systemClock, waitMs);
    }
  }
}
