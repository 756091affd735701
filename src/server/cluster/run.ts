// One run of a zone or service, as its host sees it, in this thread or in another.
import type { ZoneStats } from "../../zone/debug/stats.ts";
import type { Failure } from "../platform/log.ts";
import type { Lease } from "../store/store.ts";

/** How often a host renews its leases, and how long they last. A host that is only late has `GRACE_MS` more. */
export const BEAT_MS = 1000;
export const LEASE_MS = 5000;

/** In place of an epoch: the run only loads the unit's map and keeps it, for a run that is about to come. */
export const STANDBY = 0;

/** What a zone did in the last second or so. */
export interface ZoneReport {
  ticksMs: number[];
  /** From one tick to the next. */
  intervalMs: number;
  /** The share of the time that it spent in ticks. */
  busy: number;
  stats: ZoneStats;
  players: number;
  /** The entities that a restart would not bring back. */
  unstored: number;
  /** The most commands that waited for one tick. */
  commands: number;
  shedLevel: number;
  droppedTicks: number;
  /** How long the commit under way has taken so far, or else the last one took. */
  storeLagMs: number;
  /** Why commits are failing. */
  storeFault?: string;
}

export type RunEnd =
  /** It has saved, and is not needed any more. */
  | { how: "idle" | "stopped" }
  /** Through no fault of its own: it was reset as it started, lost its lease, or shared a worker that had to be ended. */
  | { how: "interrupted"; isolate?: boolean }
  | { how: "failed"; failure: Failure; isolate?: boolean };

export type RunEvent =
  | { type: "loading"; share: number }
  | { type: "ready" }
  | { type: "report"; report: ZoneReport }
  | ({ type: "end" } & RunEnd);

export interface Run {
  /** Its last event is "end". Without `save` that comes at once, and what is not stored is lost. */
  stop(save: boolean): void;
}

/** Starts a run. No event comes before it has returned. An isolated run must not share its thread. */
export type Launcher = (lease: Lease, onEvent: (event: RunEvent) => void, isolated: boolean) => Run;
