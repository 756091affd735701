// A world for the flood benchmark: 4,000 wanderers among rocks, where each player also owns a scout far from them.
import { Terrain } from "wayfare";
import { defineWorld } from "wayfare/server";

const SIZE = 1024;
const CREATURES = 4000;

function load(): { terrain: Terrain } {
  const isRock = (x: number, y: number): boolean => Math.imul((x >> 2) + SIZE * (y >> 2), 0x9e3779b1) >>> 28 === 0;
  const row = (y: number): string => Array.from({ length: SIZE }, (_, x) => (isRock(x, y) ? "#" : ".")).join("");
  return { terrain: Terrain.fromRows(Array.from({ length: SIZE }, (_, y) => row(y))) };
}

export default defineWorld({
  kinds: { player: { speed: 5 }, scout: { speed: 5 }, deer: { speed: 1.5, wakes: "always" } },
  messages: { toServer: { flags: { listOf: "boolean" } } },
  onMessage: { flags() {} },
  maps: {
    plain: {
      load,
      onCreate(zone) {
        for (let made = 0; made < CREATURES; made++)
          zone.spawn("deer", { at: { x: zone.random() * SIZE, y: zone.random() * SIZE } }).wander({ radius: 12 });
      },
    },
  },
  newAccount: { map: "plain", kind: "player", at: { x: 200, y: 200 } },
  onJoin({ zone, account }) {
    zone.spawn("scout", { at: { x: 800, y: 800 }, owner: account });
  },
});
