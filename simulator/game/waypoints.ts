import type { Point, Waypoint } from "../../src/index.ts";
import type { Dice } from "../dice.ts";
import { anywhereOn, CELL, ENTRANCES, MAPS, type MapName, onMap, PORTALS } from "./maps.ts";

/** One to three places for a traveller at `from`: near, far, in a portal, on another map, in the cell, or beyond that map's edge. */
export function pickWaypoints(dice: Dice, map: MapName, from: Point): Waypoint[] {
  const other = dice.pick(MAPS);
  const pick = (): Waypoint =>
    dice.choose<() => Waypoint>({
      near: [10, () => ({ ...onMap(map, dice.around(from, 20)), map })],
      far: [4, () => ({ ...anywhereOn(map, dice), map })],
      portal: [1, () => ({ ...onMap(map, dice.around(dice.pick(PORTALS[map]) as Point, 1)), map })],
      abroad: [4, () => ({ ...onMap(other, dice.around(ENTRANCES[other], 15)), map: other })],
      cell: [1.5, () => ({ ...dice.around(CELL, 1), map: "hills" })],
      nowhere: [other === map ? 0 : 0.2, () => ({ x: 500, y: 500, map: other })],
    })[1]();
  return Array.from({ length: dice.pick([1, 1, 1, 1, 1, 1, 2, 3]) }, pick);
}
