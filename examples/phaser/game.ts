// The server: it reads the same Tiled map that the page draws.
import { behaviour } from "wayfare";
import { loadMap } from "wayfare/maps";
import { defineWorld } from "wayfare/server";

const farm = await loadMap(new URL("assets/farm.tmj", import.meta.url), { collision: { tileProperty: "collides" } });

export default defineWorld({
  title: "Millpond Farm",
  // A tile is a metre. Each kind has a sprite sheet of its name in assets/.
  kinds: {
    farmer: { speed: 5, runsAbove: 3 },
    neighbour: { speed: 1.8, mind: behaviour.wander({ radius: 9 }) },
    sheep: { speed: 1, mind: behaviour.wander({ radius: 4 }) },
    hen: { speed: 1.5, mind: behaviour.wander({ radius: 3 }) },
  },
  maps: {
    farm: {
      load: () => farm,
      onCreate(zone) {
        for (const at of farm.objects) {
          if (at.type === "neighbour" || at.type === "sheep" || at.type === "hen") zone.spawn(at.type, { at });
        }
      },
    },
  },
  newAccount: { map: "farm", kind: "farmer", at: farm.spawns[0] },
  // With this, the page converts between metres and the map's pixels, whatever the map's orientation.
  replication: { about: farm.projection },
});
