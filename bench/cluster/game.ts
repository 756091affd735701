// One busy zone, in which every player sees most of the others and of the creatures.
import { behaviour, Terrain, type Zone } from "wayfare";
import { defineWorld } from "wayfare/server";

export const CREATURES = 500;
const SIDE = 400;

const anywhere = (zone: Zone) => ({ x: 1 + zone.random() * (SIDE - 2), y: 1 + zone.random() * (SIDE - 2) });

export default defineWorld({
  kinds: { player: { speed: 5 }, deer: { speed: 1.5, mind: behaviour.wander({ radius: 20 }) } },
  maps: {
    field: {
      load: () => ({ terrain: Terrain.flat(SIDE, SIDE) }),
      onCreate(zone) {
        for (let i = 0; i < CREATURES; i++) zone.spawn("deer", { at: anywhere(zone) });
      },
    },
  },
  newAccount: { map: "field", kind: "player", at: anywhere },
});
