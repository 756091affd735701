import type { Chart, Route, Waypoint } from "../../../../companion/api-types.ts";
import { MAX_NAME_LENGTH } from "../../../../companion/limits.ts";
import { ARROW, placeNameOf } from "../../../../companion/routes.ts";

const LONGEST_END = Math.floor((MAX_NAME_LENGTH - ARROW.length) / 2);

/** Gives a route that has no name, or a blank one, that of the places at its ends. */
export async function withName(
  { name, waypoints }: Route,
  placesOn: (map: string | undefined) => Promise<Chart["places"]>,
): Promise<Route> {
  if (name?.trim()) return { name, waypoints };
  const nameOf = async (end: Waypoint): Promise<string> =>
    placeNameOf(end, await placesOn(end.map))
      .slice(0, LONGEST_END)
      .replace(/\p{Surrogate}$/u, "");
  const goal = await nameOf(waypoints[waypoints.length - 1]);
  return { name: waypoints.length === 1 ? `To ${goal}` : (await nameOf(waypoints[0])) + ARROW + goal, waypoints };
}
