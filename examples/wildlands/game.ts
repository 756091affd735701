// Wildlands: a generated land with towns, caravans and wolves. Run it with `npm start`.
import { defineWorld } from "wayfare/server";
import { adviceFor } from "./guide.ts";
import { kinds } from "./kinds.ts";
import { generateLand } from "./land.ts";
import { populate } from "./population.ts";

export default defineWorld({
  title: "Wildlands",
  kinds,
  maps: {
    wildlands: {
      load: generateLand,
      onCreate: populate,
      onStart(zone, land, players) {
        zone.every(200, () => {
          for (const player of players.values()) player.viewer.guide(adviceFor(player, land));
        });
      },
      onJoin({ zone, account, character: { x, y }, isNew }) {
        if (!isNew) return;
        zone.spawn("stag", { at: { x: x + 3, y }, owner: account });
        zone.spawn("hound", { at: { x: x - 2, y: y + 1 }, owner: account });
      },
    },
  },
  newAccount: { map: "wildlands", kind: "wayfarer", at: (_zone, { capital }) => capital },
});
