import type { Point } from "wayfare";
import type { MapDefinition } from "wayfare/server";
import { distance, offset } from "../geometry.ts";
import type { kinds } from "../kinds.ts";
import type { Wilds } from "../part.ts";
import { generateLand, type Land } from "./land.ts";
import { populate } from "./population.ts";

/** Bare earth, with standing stones round it. */
function makeClearing({ terrain }: Wilds, middle: Point, radius: number): void {
  for (let x = -radius; x <= radius; x++) {
    for (let y = -radius; y <= radius; y++) {
      const away = distance(offset(middle, x, y), middle);
      const blocked = away > radius - 1 && (x + 2 * y) % 5 === 0;
      // A tree's cell has the height of its crown.
      const height = Math.min(...[-1, 0, 1].map((step) => terrain.cellAt(middle.x + x + step, middle.y + y).height));
      if (away <= radius) terrain.setCell(middle.x + x, middle.y + y, { blocked, height, surface: "dirt" });
    }
  }
}

export const wildlands: MapDefinition<typeof kinds, object, Land> = {
  load: generateLand,
  entrance: (_zone, { capital }) => capital,
  portals: ({ barrow: { x, y } }) => [{ name: "barrow", x, y, radius: 2, portal: { map: "barrow" } }],
  onCreate(zone, land) {
    for (const landmark of [land.hollow, land.barrow]) makeClearing(zone, landmark, landmark.radius);
    populate(zone, land);
    for (const east of [-4, 4]) zone.spawn("brazier", { at: offset(land.barrow, east, 1) });
    zone.spawn("champion", { at: offset(land.capital, 7, -5), yaw: Math.PI / 2 });
    zone.spawn("portal", { at: land.barrow, yaw: Math.PI / 2 });
    for (const east of [-3, 0, 3]) zone.spawn("wolf", { at: offset(land.hollow, east, 0) });
  },
};
