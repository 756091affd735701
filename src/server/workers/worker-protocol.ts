// What passes between the main thread and a zone worker. The bus stays on the main thread.

import type { MessagePort } from "node:worker_threads";
import type { DeliveryCalls, RelayCalls } from "../bus/relayed-bus.ts";
import type { RunEvent } from "../cluster/run.ts";
import type { GameSource } from "../game/game-source.ts";
import type { LogEntry } from "../platform/log.ts";
import type { Lease } from "../store/store.ts";

/** The cells of a worker's pulse, which the main thread can read even while the worker is stuck. */
export const BEATS = 0;
/** The number of the run whose code is being executed, or 0. */
export const CURRENT_RUN = 1;
/** The number of the last run that the worker has begun. Later ones only wait for it. */
export const LAST_BEGUN = 2;
export const PULSE_CELLS = 3;

export interface WorkerSetup {
  source: GameSource;
  pulse: Int32Array;
  /** Leads straight to the thread that has the store. */
  storePort: MessagePort;
}

/** What the main thread calls in a worker. It numbers the runs. */
export interface WorkerCalls extends DeliveryCalls {
  launch(run: number, lease: Lease, isolated: boolean): void;
  stop(run: number, save: boolean): void;
  /** Does nothing where the thread is warm already. */
  warmUp(): void;
}

/** What a worker calls in the main thread. */
export interface MainCalls extends RelayCalls {
  tell(run: number, event: RunEvent): void;
  log(entry: LogEntry): void;
}
