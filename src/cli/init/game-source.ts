// The text of a new game.
import type { LoadOptions } from "../../maps/load-options.ts";
import { literal } from "../../maps/map-error.ts";
import type { Layout } from "./layout.ts";

export interface GamePlan extends Layout {
  title: string;
  /** The map's URL, relative to the game's file. */
  mapUrl: string;
  options: LoadOptions;
  creatures: number;
}

function randomAlong(start: number, size: number): string {
  return `${start === 0 ? "" : `${start} + `}${size} * zone.random()`;
}

export function gameSource({ title, mapUrl, options, creatures, entrance, door, pasture }: GamePlan): string {
  const { x, y, z } = entrance;
  return `import { behaviour, canReach, Terrain } from "wayfare";
import { loadMap } from "wayfare/maps";
import { defineWorld } from "wayfare/server";

const file = new URL(${literal(mapUrl)}, import.meta.url);
const entrance = ${literal({ x, y, z: z || undefined })};
const cellar = Terrain.fromRows(["#########", "#.......#", "#..#.#..#", "#.......#", "#.......#", "#########"]);
// Positions are in metres. Each door leads to the other, and the viewer shows the names of places.
const down = { name: "Cellar door", x: ${door.x}, y: ${door.y}, radius: 0.5, portal: { map: "cellar", area: "Way out" } };
const up = { name: "Way out", x: 4.5, y: 4.5, radius: 0.5, portal: { map: "outside", area: "Cellar door" } };

export default defineWorld({
  title: ${literal(title)},
  kinds: {
    player: { speed: 5, opensDoors: true, climbsLadders: true },
    hen: { speed: 1.5, mind: behaviour.wander({ radius: 12 }) },
  },
  maps: {
    outside: {
      load: async () => ({ ...(await loadMap(file, ${literal(options)})), places: [down] }),
      portals: [down],
      // This runs once, and the hens are stored. To begin afresh, delete the folder .wayfare.
      onCreate(zone) {
        for (let tries = 0; zone.stats.entities < ${creatures} && tries < 1_000_000; tries++) {
          const at = { x: ${randomAlong(pasture.x, pasture.width)}, y: ${randomAlong(pasture.y, pasture.height)} };
          const { blocked, water } = zone.terrain.cellAt(at.x, at.y);
          if (!blocked && water === 0 && canReach(zone.terrain, entrance, at)) zone.spawn("hen", { at });
        }
      },
    },
    cellar: { load: () => ({ terrain: cellar, places: [up] }), portals: [up] },
  },
  newAccount: { map: "outside", kind: "player", at: entrance },
});
`;
}

export function testSource({ door }: Layout): string {
  return `// Run this with: wayfare test
import assert from "node:assert/strict";
import { test } from "node:test";
import { testWorld } from "wayfare/testing";
import game from "./game.ts";

test("the door leads to the cellar, and a player is still there after a restart", async (t) => {
  const world = await testWorld(game);
  t.after(() => world.close());
  const { me } = await world.join("ann");
  assert(me);

  // Time passes only inside advance, until and settle, and much faster than a clock's.
  await world.settle(me.travelTo({ x: ${door.x}, y: ${door.y} }));
  await world.until(() => world.zoneOf(me.id)?.map === "cellar");

  await world.restart();
  await world.join("ann");
  assert.equal(world.zoneOf(me.id)?.map, "cellar");
});
`;
}
