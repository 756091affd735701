import type { MapDefinition } from "wayfare/server";
import { offset } from "../geometry.ts";
import type { kinds } from "../kinds.ts";
import { generateLand, type Land } from "./land.ts";
import { populate } from "./population.ts";

export const wildlands: MapDefinition<typeof kinds, object, Land> = {
  load: generateLand,
  entrance: (_zone, { capital }) => capital,
  portals: ({ barrow: { x, y } }) => [
    { name: "barrow", x, y, radius: 2, kinds: ["wayfarer"], portal: { map: "barrow" } },
  ],
  leadsTo: ["barrow"],
  onCreate(zone, land) {
    populate(zone, land);
    zone.spawn("champion", { at: offset(land.capital, 7, -5), yaw: Math.PI / 2 });
    zone.spawn("portal", { at: land.barrow, yaw: Math.PI / 2 });
    for (const east of [-3, 0, 3]) zone.spawn("wolf", { at: offset(land.hollow, east, 0) });
  },
};
