import { distance, type Point } from "../base/point.ts";
import type { Chart, Route } from "./api-types.ts";

export const ARROW = " → ";

/** The name of the nearest place, or on a map that has none, the point's coordinates. */
export function placeNameOf(point: Point, places: Chart["places"]): string {
  if (places.length === 0) return `${Math.floor(point.x)}, ${Math.floor(point.y)}`;
  return places.reduce((best, place) => (distance(place, point) < distance(best, point) ? place : best)).name;
}

/** The same route the other way. A name such as "Oakford → Stonegate" turns round with it. */
export function reverseRoute({ name, waypoints }: Route): Route {
  return { name: name?.split(ARROW).reverse().join(ARROW), waypoints: waypoints.toReversed() };
}
