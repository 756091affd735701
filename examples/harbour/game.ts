import { Terrain } from "wayfare";
import { loadMap } from "wayfare/maps";
import { defineWorld } from "wayfare/server";
import { files } from "./level.ts";

/** Metres. */
const RANGE = 30;
const BERTHS = [
  { x: -14, y: 2 },
  { x: 18, y: 2 },
];
const deck = Terrain.fromFunction({ x: 0, y: 0, width: 7, height: 3 }, () => ({ height: 1, surface: "bridge" }));

export default defineWorld({
  title: "Harbour",
  kinds: {
    player: { speed: 5, climb: 0.4, jumpHeight: 1.2, opensDoors: true },
    ferry: { speed: 3, swims: true },
  },
  gravity: 20,
  maps: {
    harbour: {
      // For a level of your own: loadMap(new URL("level.glb", import.meta.url))
      load: () => loadMap("harbour.obj", { readFile: (name) => files[name] }),
      onCreate(zone) {
        zone.spawn("ferry", { at: BERTHS[0], carries: deck }).patrol(BERTHS, { pauseMs: 6000 });
      },
      onJoin: ({ viewer }) =>
        viewer.notify("Space jumps, and E shoots at the nearest player. The ferry calls at the quay."),
    },
  },
  newAccount: { map: "harbour", kind: "player" },
  viewer: {
    actions: ({ zone, character, viewer }) => [
      {
        label: "Shoot",
        key: "E",
        run() {
          const target = zone.nearest(character, {
            within: RANGE,
            where: (other) => other !== character && other.kind === "player",
          });
          if (!target) return viewer.notify("There is nobody to shoot at. Open a second tab.");
          if (zone.raycast(character, target)?.entity !== target) return viewer.notify("Something is in the way.");
          const away = Math.atan2(target.y - character.y, target.x - character.x);
          target.push({ x: 1.5 * Math.cos(away), y: 1.5 * Math.sin(away) });
          viewer.notify("A hit!");
        },
      },
    ],
  },
});
