// What journeys know of portals: those of their own zone, and through the atlas those of the whole world.
import type { Point } from "../../base/point.ts";
import type { Doorway } from "../../nav/atlas/doorway.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import type { PortalTarget } from "../../nav/atlas/survey.ts";

/** A portal that leads to another point of its own zone. */
export interface Pad extends Doorway {
  readonly to: Point;
}

export interface AtlasRequest {
  from: PortalTarget;
  to: (Point & { map: string })[];
  /** Whether a waypoint on another map counts as reached at the nearest point that can be. */
  nearest: boolean;
  /** Spots in portals that have failed this traveller. */
  avoided: readonly (Point & { map?: string })[];
}

export interface AtlasAnswer {
  /** "partial" where a map that may have a way did not answer. */
  status: "found" | "no-route" | "partial";
  /** The way to each waypoint, as far as there is one. */
  ways: Stage[][];
}

/** Each tells only of the portals that would take the slot's entity. */
export interface PortalLinks {
  padsFor(slot: number): Pad[];
  /** Whether any leads where only the atlas can follow. */
  leadAway(slot: number): boolean;
  /** Where the one at this point leads. */
  exitAt(slot: number, point: Point): (Partial<PortalTarget> & { here: boolean }) | undefined;
  /** `onAnswer` runs at the start of a later tick. */
  askAtlas(slot: number, request: AtlasRequest, onAnswer: (answer: AtlasAnswer) => void): void;
  /** Sends a traveller through the one at its goal, or at `spot`, if it stands in that. Returns whether it does. */
  pass(slot: number, spot?: Point): boolean;
}
