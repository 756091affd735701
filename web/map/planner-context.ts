import type { Chart, CompanionClient, Notebook, OwnedEntity, Waypoint } from "wayfare/companion";
import { tellTrouble } from "../ui/troubles.ts";

export interface JourneyRequest {
  waypoints: Waypoint[];
  name?: string;
  /** The key of the saved route that the waypoints are from. */
  route?: string;
}

/** How a planner reaches the world. The phone orders over HTTP, and the game on its socket. */
export interface Backend {
  api: CompanionClient;
  notebook: Notebook;
  send(id: number, request: JourneyRequest): Promise<unknown>;
  stop(id: number): Promise<unknown>;
  /** Only in the game. */
  drive?(id: number): void;
  notify(text: string): void;
}

/** Tells the player if the work fails. Resolves to whether it succeeded. */
export function attempt(backend: Backend, work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    (error: Error) => {
      backend.notify(tellTrouble(error));
      return false;
    },
  );
}

/** What every pane of the planner works with. */
export interface PlannerContext {
  backend: Backend;
  creatures: readonly OwnedEntity[];
  /** The one that the map follows. */
  chosen: OwnedEntity | undefined;
  /** The one that orders go to: the chosen one, unless that cannot travel. */
  traveller: OwnedEntity | undefined;
  canTravel(creature: OwnedEntity): boolean;
  /** The map on show. */
  map: string;
  chart: Chart;
  choose(creature: OwnedEntity): void;
  /** Moves the view to these, on the first one's map. */
  lookAt(points: readonly Waypoint[]): void;
  /** Adds to the plan, and opens it. */
  addWaypoint(point: Waypoint): void;
}
