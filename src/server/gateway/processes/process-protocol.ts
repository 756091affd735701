// What passes between a node's main thread and one of its gateway processes. The bus and the store stay with the first.
import type { DeliveryCalls, RelayCalls } from "../../bus/relayed-bus.ts";
import type { GameSource } from "../../game/game-source.ts";
import type { OnlinePlayer } from "../../game/operations.ts";
import type { LogEntry } from "../../platform/log.ts";
import type { Arrival } from "../gateway.ts";
import type { Limits } from "../limits.ts";

export const REPORT_MS = 500;

export interface GatewaySetup {
  source: GameSource;
  limits: Limits;
  /** Whether a client hears of an order only once it is stored. */
  storesOrders: boolean;
}

/** It goes beside the calls, together with its socket. */
export interface Handover {
  ticket: number;
  arrival: Arrival;
}

/** What the main thread calls in a gateway process. */
export interface GatewayCalls extends DeliveryCalls {
  players(): OnlinePlayer[];
  close(): Promise<void>;
}

/** What a gateway process calls in the main thread, besides the store's methods. */
export interface NodeCalls extends RelayCalls {
  setup(): GatewaySetup;
  /** The bytes since the last report. The first says that it is ready. */
  report(bytesIn: number, bytesOut: number, viewShare: number): void;
  dismissed(code: string): void;
  /** Once this is answered, the main thread has closed its copy of every socket that had arrived before the call. */
  letGo(): void;
  closed(ticket: number): void;
  log(entry: LogEntry): void;
}
