// A type of map. "isle:7" is generated when a castle or the ferry first comes to it, and kept from then on.
import type { MapDefinition } from "wayfare/server";
import { generateWorld, type World } from "wayfare/worldgen";
import { offset } from "../geometry.ts";
import type { kinds } from "../kinds.ts";
import { findSite } from "./castle-plan.ts";
import { populate } from "./population.ts";

export const isle: MapDefinition<typeof kinds, object, World> = {
  generated: { version: 1 },
  load: ({ seed }) => generateWorld({ seed, size: 1000 }),
  onCreate: populate,
  // Asked once for the castle, and again for an owner who comes back to it, so the answer is kept.
  entrance(zone, world) {
    const [town] = world.places;
    zone.data.landing ??= findSite(world, town) ?? offset(town, 0, town.radius + 20);
    return zone.data.landing as { x: number; y: number };
  },
};
