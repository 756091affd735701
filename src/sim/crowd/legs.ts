import type { Trail } from "../entities/entity-table.ts";
import type { TrailEvent } from "../orders/order-handler.ts";

/** What walking lends to those that move solids. */
export interface Legs {
  /** Walks so many metres along the trail, exactly. */
  walk(slot: number, metres: number): void;
  /** Heads for the trail's next point. */
  aim(slot: number, trail: Trail): void;
  /** Swaps the trail for another, with no word to the order. */
  divert(slot: number, trail: Trail): void;
  /** Drops the trail and tells the order why. */
  quit(slot: number, event: TrailEvent): void;
}
