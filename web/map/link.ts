import type { CompanionClient, Notebook, Waypoint } from "wayfare/companion";

export interface Errand {
  waypoints: Waypoint[];
  name?: string;
  /** The key of the saved route that the waypoints are from. */
  route?: string;
}

/** How a planner reaches the world. The phone orders over HTTP, and the game on its socket. */
export interface Link {
  api: CompanionClient;
  notebook: Notebook;
  send(id: number, errand: Errand): Promise<unknown>;
  stop(id: number): Promise<unknown>;
  /** Only in the game. */
  drive?(id: number): void;
  notify(text: string): void;
}

/** Tells the player if the work fails. Resolves to whether it succeeded. */
export function attempt(link: Link, work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    (error: Error & { code?: string }) => {
      link.notify(error.code === "conflict" ? "That was changed on another device. Try again." : error.message);
      return false;
    },
  );
}
