// An account's entities, as an add-on sees and orders them from outside their zones.
import type { Position, Waypoint } from "../../base/point.ts";
import type { JourneyView } from "../../protocol/journey-view.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import type { Belief } from "../../zone/persistence/knowledge-record.ts";
import type { StoredJourneyEnd } from "../store/store.ts";
import type { Whereabouts } from "./operations.ts";

/** One of an account's entities. */
export interface OwnedEntity extends Position, Whereabouts {
  /** The same in every zone. */
  id: number;
  /** The name of its kind. */
  kind: string;
  /** Its text field of that name, if it has one. */
  name?: string;
  /** Null unless it has one. */
  journey: JourneyView | null;
}

/** The arguments of `travelTo`, as one value. */
export interface JourneyOrder {
  /** None stops the entity. */
  waypoints: Waypoint[];
  /** Adds them to the journey under way. Default false. */
  append?: boolean;
  /** Goes as near as it can to one that it cannot reach. Default false. */
  nearest?: boolean;
  /** A label for the journey. */
  name?: string;
  /** The key of the saved route that it follows. */
  route?: string;
}

/** The end of a journey, or all that have journeys. After the last has ended, that list comes once more, empty. */
export type JourneyNews =
  { type: "journey-end"; end: StoredJourneyEnd } | { type: "progress"; entities: OwnedEntity[] };

/**
 * The world as one account may see and order it, from any node. Refusals are `WayfareError`s: "unknown-entity" also for
 * another's, "unavailable" and "out-of-service" for a zone that does not answer, and the zone's own.
 */
export interface OwnedEntities {
  /** By id, `limit` (default 1,000) of those above `after`: fresh from the zones that run, and otherwise as stored. */
  entitiesOf(account: string, page?: { after?: number; limit?: number }): Promise<OwnedEntity[]>;
  /** One of them. */
  entity(account: string, id: number): Promise<OwnedEntity>;
  /** The names of the zones that hold any. */
  zonesOf(account: string): Promise<string[]>;
  /**
   * Resolves once the order is stored. A logged-out character comes into the world for it. A repeat with the same `key`
   * within a day does nothing, and gets the first one's answer.
   */
  order(account: string, id: number, order: JourneyOrder, key?: string): Promise<OwnedEntity>;
  /** An order with no waypoints. */
  stop(account: string, id: number, key?: string): Promise<OwnedEntity>;
  /** The way that the entity would take, by what the account believes. The zone stops its search once `gone` aborts. */
  preview(account: string, id: number, order: JourneyOrder, gone: AbortSignal): Promise<Preview>;
  /** The blockages that the account has learned of, on every map. */
  beliefsOf(account: string): Promise<(Whereabouts & Belief)[]>;
  /** Of its last 100, those numbered above `after`, oldest first. */
  journeyEndsOf(account: string, after: number): Promise<StoredJourneyEnd[]>;
  /**
   * Tells every stored journey end numbered above `afterEnd`, once and in order, and each second the entities that
   * have journeys. It makes up for what the bus drops. Returns the function that stops it.
   */
  watch(account: string, afterEnd: number, listener: (news: JourneyNews) => void): () => void;
}
