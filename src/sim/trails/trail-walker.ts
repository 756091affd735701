import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Trail } from "../entities/entity-table.ts";

/** What becomes of a trail, by the name of the order handler's method that hears of it. */
export type TrailEvent = "onTrailShort" | "onTrailEnd" | "onTrailBroken" | "onTrailCrowded" | "onTrailBlocked";

/** Whoever gave the bodies their trails. */
export interface TrailListener {
  /** Called outside the loop over the bodies. */
  onTrailEvent(slot: number, event: TrailEvent): void;
  /** Whether a solid's order keeps a watch of its own, and so waits for as long as others bar its way. */
  outwaitsCrowds(slot: number): boolean;
  /** Whether the order of a solid that stands, if it has one, lets it step aside. */
  mayStepAside(slot: number): boolean;
  /** Whether a body follows another for company, as a pet does, and not to hunt it. */
  escorts(slot: number, leader: number): boolean;
  /** The id of the entity that a body is chasing. */
  targetOf(slot: number): number | undefined;
}

/** Searches that pause between ticks, out of the creatures' budget. */
export interface SlicedSearches {
  /** False while that budget is 0. */
  areOn(): boolean;
  /**
   * The search returns what to do with its result. This returns the function that cancels it. One owner's searches run in
   * turn, so those that are `long` all wait in a share of their own.
   */
  submit(slot: number, begin: (budget: Budget) => Sliced<() => void>, long?: boolean): () => void;
}

/** What walking lends to those that move solids. */
export interface TrailWalker {
  /** Walks so many metres along the trail, exactly. */
  walk(slot: number, metres: number): void;
  /** Heads for the trail's next point. */
  aim(slot: number, trail: Trail): void;
  /** Swaps the trail for another, with no word to the order. */
  divert(slot: number, trail: Trail): void;
  /** Asks the order for more of a trail that continues. */
  askForMore(slot: number): void;
  /** Drops the trail and tells the order why. */
  quit(slot: number, event: TrailEvent): void;
}
