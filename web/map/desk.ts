import type { Chart, OwnedEntity, Waypoint } from "wayfare/companion";
import type { Link } from "./link.ts";

/** What every pane of the planner works with. */
export interface Desk {
  link: Link;
  creatures: readonly OwnedEntity[];
  /** The one that orders go to. */
  chosen: OwnedEntity | undefined;
  /** The map on show. */
  map: string;
  chart: Chart;
  choose(creature: OwnedEntity): void;
  /** Moves the view to these, on the first one's map. */
  lookAt(points: readonly Waypoint[]): void;
  /** Adds to the plan, and opens it. */
  addWaypoint(point: Waypoint): void;
}
