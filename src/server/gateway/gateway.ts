import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { MAX_COMMAND_BYTES } from "../../protocol/commands.ts";
import { encodeNotice } from "../../protocol/notices.ts";
import { SUBPROTOCOL } from "../../protocol/socket.ts";
import { type AdmissionRules, admit } from "../access/admission.ts";
import { addressOf } from "../access/provenance.ts";
import type { Dismissal } from "../cluster/messages.ts";
import { PATIENCE_MS } from "../cluster/requests.ts";
import { pause, systemClock, within } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { Allowances } from "./allowances.ts";
import type { Limits } from "./limits.ts";
import type { Sessions } from "./sessions.ts";
import { SocketTransport, type Traffic } from "./socket-transport.ts";

const STOPPING: Dismissal = { code: "shutting-down", message: "The server is stopping.", retry: true };
const FAILED: Dismissal = { code: "server-error", message: "The server failed to sign you in.", retry: true };
/** How long clients get to answer a goodbye. */
const FAREWELL_MS = 1000;

/** Takes players' sockets, decides who comes in, and gives each a session. */
export class Gateway {
  private readonly transports = new Set<SocketTransport>();
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_COMMAND_BYTES,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  });
  private readonly heartbeat: NodeJS.Timeout;
  private readonly perAddress = new Map<string, number>();
  /** The sockets that count against the limits, which one that is being refused does not. */
  private admitted = 0;
  private readonly sessions: Sessions;
  private readonly traffic: Traffic;
  private readonly rules: AdmissionRules;
  private readonly limits: Limits;
  private readonly log: Log;
  private readonly allowances: Allowances;

  constructor(sessions: Sessions, rules: AdmissionRules, limits: Limits, log: Log, traffic: Traffic) {
    this.sessions = sessions;
    this.traffic = traffic;
    this.rules = rules;
    this.limits = limits;
    this.log = log;
    this.allowances = new Allowances(limits, systemClock);
    this.heartbeat = setInterval(() => {
      this.allowances.forgetIdle();
      for (const transport of this.transports) transport.checkPulse();
    }, limits.heartbeatMs);
  }

  get connections(): number {
    return this.transports.size;
  }

  /** For an HTTP server's "upgrade" event. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.sockets.handleUpgrade(request, stream, head, (socket) => this.accept(socket, stream, request));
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

  // A refusal comes after the upgrade, because a browser shows a page nothing of a failed one.
  private accept(socket: WebSocket, stream: Duplex, request: IncomingMessage): void {
    const transport = new SocketTransport(socket, stream, this.limits, this.traffic);
    this.transports.add(transport);
    socket.on("close", () => this.transports.delete(transport));
    if (this.admitted >= this.limits.connections) {
      const message = `The server is full: it takes ${this.limits.connections} connections.`;
      transport.close({ code: "server-full", message, retry: true });
      return;
    }
    if (!this.hasRoomFor(socket, request)) {
      const message = `The server takes ${this.limits.connectionsPerAddress} connections from one address.`;
      transport.close({ code: "too-many-connections", message, retry: true });
      return;
    }
    this.admitted++;
    socket.on("close", () => this.admitted--);
    this.seat(transport, socket, request).catch((error: unknown) => {
      this.log.failure("signing a player in", error);
      transport.close(FAILED);
    });
  }

  private hasRoomFor(socket: WebSocket, request: IncomingMessage): boolean {
    const address = addressOf(request, this.rules.proxies);
    if (address === undefined) return true;
    const count = (change: number): number => {
      const open = (this.perAddress.get(address) ?? 0) + change;
      if (open > 0) this.perAddress.set(address, open);
      else this.perAddress.delete(address);
      return open;
    };
    if (count(0) >= this.limits.connectionsPerAddress) return false;
    count(1);
    socket.on("close", () => count(-1));
    return true;
  }

  private async seat(transport: SocketTransport, socket: WebSocket, request: IncomingMessage): Promise<void> {
    const verdict = await within(systemClock, PATIENCE_MS, admit(request, this.rules));
    if (!verdict) throw new Error(`authenticate gave no answer within ${PATIENCE_MS / 1000} s.`);
    if (!transport.open) return;
    if ("refusal" in verdict) return transport.close(verdict.refusal);
    if (verdict.guestToken) transport.send(encodeNotice({ type: "token", token: verdict.guestToken }));
    const { allowance, giveBack } = this.allowances.borrow(verdict.visitor.account);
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
