import type { z } from "zod";
import type * as schemas from "./schemas.ts";

export type Account = z.infer<typeof schemas.account>;
export type Blockage = z.infer<typeof schemas.blockage>;
export type Chart = z.infer<typeof schemas.chart>;
export type Grant = z.infer<typeof schemas.grant>;
export type Journey = z.infer<typeof schemas.journey>;
export type JourneyEnd = z.infer<typeof schemas.journeyEnd>;
export type JourneyOrder = z.infer<typeof schemas.order>;
export type Mark = z.infer<typeof schemas.mark>;
export type NotebookChange = z.infer<typeof schemas.change>;
export type OwnedEntity = z.infer<typeof schemas.entity>;
export type Pairing = z.infer<typeof schemas.pairing>;
export type Preview = z.infer<typeof schemas.preview>;
export type Problem = z.infer<typeof schemas.problem>;
export type Receipt = z.infer<typeof schemas.receipt>;
export type Revisions = z.infer<typeof schemas.revisions>;
export type Waypoint = z.infer<typeof schemas.waypoint>;

/** A route as it is written. Once stored, it always has a name. */
export type Route = z.infer<typeof schemas.route>;

/** The values of the collections that every world has. A game's own go in an interface that extends this one. */
export interface Collections {
  routes: Route;
  marks: Mark;
  preferences: unknown;
}

export interface Entry<Value = unknown> {
  key: string;
  value: Value;
  /** The number of the write that last changed it. */
  revision: number;
}

export interface Listing<Value = unknown> {
  revision: number;
  entries: Entry<Value>[];
}

export interface WriteOptions {
  /** The revision that the entry must have, or 0 if there must be none. Otherwise the write fails with "conflict". */
  revision?: number;
}

/** What the event stream carries, by the events' names. */
export interface StreamEvents {
  notebook: NotebookChange;
  /** Each second, all that have journeys. After the last has ended it comes once more, empty. */
  progress: { entities: OwnedEntity[] };
  "journey-end": JourneyEnd;
  /** First of all, and then at intervals. It shows up a notebook change that was lost. */
  heartbeat: Revisions;
}
