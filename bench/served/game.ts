// A world for `wayfare load`: 10,000 wanderers that never sleep, on a square kilometre with rocks, and players who
// enter all over it. The default view of 200 m holds about 1,000 creatures.
import { Terrain, type Zone } from "wayfare";
import { defineWorld } from "wayfare/server";

const SIZE = 1024;
const CREATURES = 10_000;
/** One square of 4×4 cells in so many is a rock. */
const ROCK_ONE_IN = 12;

function isRock(x: number, y: number): boolean {
  const mixed = Math.imul((x >> 2) + SIZE * (y >> 2), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % ROCK_ONE_IN === 0;
}

function load(): { terrain: Terrain } {
  const row = (y: number): string => Array.from({ length: SIZE }, (_, x) => (isRock(x, y) ? "#" : ".")).join("");
  return { terrain: Terrain.fromRows(Array.from({ length: SIZE }, (_, y) => row(y))) };
}

function anywhere(zone: Pick<Zone, "random">): { x: number; y: number } {
  return { x: zone.random() * SIZE, y: zone.random() * SIZE };
}

export default defineWorld({
  kinds: { player: { speed: 5 }, deer: { speed: 1.5, wakes: "always" } },
  maps: {
    plain: {
      load,
      onCreate(zone) {
        for (let made = 0; made < CREATURES; made++) zone.spawn("deer", { at: anywhere(zone) }).wander({ radius: 12 });
      },
    },
  },
  newAccount: { map: "plain", kind: "player", at: anywhere },
});
