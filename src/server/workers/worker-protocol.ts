// What passes between the main thread and a zone worker. The store and the bus stay on the main thread.

import type { RunEvent } from "../cluster/run.ts";
import type { GameSource } from "../game/game-source.ts";
import type { Failure, LogEntry } from "../platform/log.ts";
import type { Lease, Store, Unit } from "../store/store.ts";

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
  /** The zone that is recorded. */
  recorded: Unit | undefined;
}

export type ToWorker =
  | { type: "launch"; run: number; lease: Lease }
  | { type: "stop"; run: number; save: boolean }
  | { type: "result"; call: number; value?: unknown; failure?: Failure }
  | { type: "deliver"; subscription: number; message: unknown };

export type FromWorker =
  | { type: "event"; run: number; event: RunEvent }
  | { type: "log"; entry: LogEntry }
  | { type: "record"; entry: Uint8Array }
  | { type: "call"; call: number; method: keyof Store; args: unknown[] }
  | { type: "publish"; subject: string; message: unknown }
  | { type: "subscribe"; subscription: number; subject: string }
  | { type: "unsubscribe"; subscription: number };
