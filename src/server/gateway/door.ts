import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type AdmissionRules, type AdmissionVerdict, admit } from "../access/admission.ts";
import { addressOf } from "../access/provenance.ts";
import type { Dismissal } from "../cluster/messages.ts";
import { PATIENCE_MS } from "../cluster/requests.ts";
import { systemClock, within } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import { FAILED, type SocketHolder, STOPPING } from "./gateway.ts";
import type { Limits } from "./limits.ts";

/** Decides who comes in, for all of a node's gateways. A socket can move to another process only before its handshake. */
export class Door {
  /** The sockets that count against the limits, which one that is refused for them does not. */
  connections = 0;
  private readonly perAddress = new Map<string, number>();
  /** For each socket that waits for its verdict, what gives it one. */
  private readonly waiting = new Set<(verdict: AdmissionVerdict) => void>();
  private readonly holder: SocketHolder;
  private readonly rules: AdmissionRules;
  private readonly limits: Limits;
  private readonly log: Log;

  constructor(holder: SocketHolder, rules: AdmissionRules, limits: Limits, log: Log) {
    this.holder = holder;
    this.rules = rules;
    this.limits = limits;
    this.log = log;
  }

  /** For an HTTP server's "upgrade" event. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const address = addressOf(request, this.rules.proxies);
    const handshake = { method: request.method, headers: request.headers, head };
    const refusal = this.lackOfRoomFor(address);
    if (refusal) {
      this.holder.take({ ...handshake, verdict: { refusal } }, stream, () => {});
      return;
    }
    const abandon = (): void => {
      stream.destroy();
      if (this.waiting.delete(pass)) this.count(address, -1);
    };
    const pass = (verdict: AdmissionVerdict): void => {
      if (!this.waiting.delete(pass)) return;
      stream.off("end", abandon).off("close", abandon);
      this.holder.take({ ...handshake, verdict }, stream, () => this.count(address, -1));
    };
    this.count(address, 1);
    this.waiting.add(pass);
    stream.on("error", abandon).on("end", abandon).on("close", abandon);
    void this.judge(request).then(pass);
  }

  close(): Promise<void> {
    for (const pass of this.waiting) pass({ refusal: STOPPING });
    return this.holder.close();
  }

  private lackOfRoomFor(address: string | undefined): Dismissal | undefined {
    const { connections, connectionsPerAddress } = this.limits;
    if (this.connections >= connections)
      return { code: "server-full", message: `The server is full: it takes ${connections} connections.`, retry: true };
    if (address === undefined || (this.perAddress.get(address) ?? 0) < connectionsPerAddress) return undefined;
    const message = `The server takes ${connectionsPerAddress} connections from one address.`;
    return { code: "too-many-connections", message, retry: true };
  }

  private count(address: string | undefined, change: 1 | -1): void {
    this.connections += change;
    if (address === undefined) return;
    const open = (this.perAddress.get(address) ?? 0) + change;
    if (open > 0) this.perAddress.set(address, open);
    else this.perAddress.delete(address);
  }

  private async judge(request: IncomingMessage): Promise<AdmissionVerdict> {
    try {
      const verdict = await within(systemClock, PATIENCE_MS, admit(request, this.rules));
      if (!verdict) throw new Error(`authenticate gave no answer within ${PATIENCE_MS / 1000} s.`);
      return verdict;
    } catch (error) {
      this.log.failure("signing a player in", error);
      return { refusal: FAILED };
    }
  }
}
