import type { z } from "zod";
import type * as schemas from "./schemas.ts";

/** Who a token stands for, with the game's title and its open maps. */
export type Account = z.infer<typeof schemas.account>;
/** A road edge that the account believes blocked. */
export type Blockage = z.infer<typeof schemas.blockage>;
/**
 * A map's bounds, places and roads, for drawing it.
 *
 * Tiles show the map as it was made, never an edit. The zone draws them between ticks, one at a time for each account,
 * and a gateway keeps the last 512 for ten minutes. One that covers over 2,100 m is drawn from 64×64 samples, unless
 * the map has an `overview`.
 */
export type Chart = z.infer<typeof schemas.chart>;
/** An account, and a token for it. */
export type Grant = z.infer<typeof schemas.grant>;
/** A journey under way. */
export type Journey = z.infer<typeof schemas.journey>;
/** How, where and when one of the account's journeys ended. */
export type JourneyEnd = z.infer<typeof schemas.journeyEnd>;
/** Where to send an entity: waypoints, or a saved route. */
export type JourneyOrder = z.infer<typeof schemas.order>;
/** A place that a player has saved. */
export type Mark = z.infer<typeof schemas.mark>;
/** One write to a notebook. Without a `value`, it is a deletion. */
export type NotebookChange = z.infer<typeof schemas.change>;
/** One of the account's entities, with its place and journey. */
export type OwnedEntity = z.infer<typeof schemas.entity>;
/** A code with which another device can sign in, once. */
export type Pairing = z.infer<typeof schemas.pairing>;
/**
 * The way that a journey would take, with its length in metres and its time.
 *
 * A preview covers the whole journey, through the portals that would take this traveller. On a map with roads it asks
 * only the roads and the account's beliefs, so it tells of no edit and no unseen blockage. A map without roads has no
 * beliefs: there a preview, like a journey, is planned over the ground as it is, edits included. A logged-out character
 * comes into the world for a preview, and leaves again within a second. Accounts share the search budget equally, and a
 * search stops when its request has gone. A preview whose search gave up has the status `partial`.
 */
export type Preview = z.infer<typeof schemas.preview>;
/** The body of a refusal: an RFC 9457 problem document with a `code`. */
export type Problem = z.infer<typeof schemas.problem>;
/** The answer to a write: the change, and whether it altered anything. */
export type Receipt = z.infer<typeof schemas.receipt>;
/** The revision of each of the account's collections. */
export type Revisions = z.infer<typeof schemas.revisions>;
/** A point in metres, perhaps on another map. */
export type Waypoint = z.infer<typeof schemas.waypoint>;

/**
 * A route as it is written. Once stored, it always has a name.
 *
 * A route without a name is called after the places at its ends, as in "Oakford → Stonegate". A name has up to 256
 * characters, and a key is any text of 1 to 128 but `.` and `..`.
 */
export type Route = z.infer<typeof schemas.route>;

/** The values of the collections that every world has. A game's own go in an interface that extends this one. */
export interface Collections {
  /** Saved lists of waypoints. */
  routes: Route;
  /** Saved places. */
  marks: Mark;
  /** Any JSON that a page wants to keep. */
  preferences: unknown;
}

/** One value in a notebook's collection. */
export interface Entry<Value = unknown> {
  /** Its name within the collection, of up to 256 characters. */
  key: string;
  /** What was stored. */
  value: Value;
  /** The number of the write that last changed it. */
  revision: number;
}

/** A whole collection. */
export interface Listing<Value = unknown> {
  /** The collection's revision. Every write raises it by one. */
  revision: number;
  /** All that it holds. */
  entries: Entry<Value>[];
}

/** For a write that must not overwrite another device's. */
export interface WriteOptions {
  /** The revision that the entry must have, or 0 if there must be none. Otherwise the write fails with "conflict". */
  revision?: number;
}

/** What the event stream carries, by the events' names. */
export interface StreamEvents {
  /** An entry was written or deleted, on any device. */
  notebook: NotebookChange;
  /** Each second, all that have journeys. After the last has ended it comes once more, empty. */
  progress: { entities: OwnedEntity[] };
  /** One of the account's journeys has ended. */
  "journey-end": JourneyEnd;
  /** First of all, and then at intervals. It shows up a notebook change that was lost. */
  heartbeat: Revisions;
}
