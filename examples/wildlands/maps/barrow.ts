// The dungeon. Each group, and each player without one, has an instance of its own.
import { type Point, Terrain } from "wayfare";
import type { MapDefinition } from "wayfare/server";
import type { kinds } from "../kinds.ts";

const ROWS = [
  "          #################          ",
  "          #b.............b#          ",
  "          #...#.......#...#          ",
  "          #.......K.......#          ",
  "          #...#.......#...#          ",
  "          #...............#          ",
  "          #b.............b#          ",
  "          ######.....######          ",
  "##########     #.....#     ##########",
  "#b.......#######.....#######.......b#",
  "#...w...........................w...#",
  "#...................w...............#",
  "#...................................#",
  "#b.......#######.....#######.......b#",
  "##########     #.....#     ##########",
  "            ####.....####            ",
  "            #b....S....b#            ",
  "            #...........#            ",
  "            #...........#            ",
  "            #.....X.....#            ",
  "            #...........#            ",
  "            #############            ",
];

function spotsOf(letter: string): Point[] {
  return ROWS.flatMap((row, y) => [...row].flatMap((mark, x) => (mark === letter ? { x: x + 0.5, y: y + 0.5 } : [])));
}

const [exit] = spotsOf("X");
export const [throne] = spotsOf("K");
export const BARROW_LASTS_MS = 600_000;

export const barrow: MapDefinition<typeof kinds, object> = {
  load: () => ({
    terrain: Terrain.fromRows(ROWS, {
      ...Object.fromEntries([..."XSwKb."].map((mark) => [mark, { surface: "flagstone" }])),
      "#": { blocked: true, surface: "wall", height: 1.5 },
      " ": { blocked: true, surface: "bedrock" },
    }),
    dark: true,
    spawns: spotsOf("S"),
    places: [{ name: "Way out", ...exit }],
  }),
  instanced: {
    of: (entity) => (entity.kind === "wayfarer" && entity.get("group")) || undefined,
    resetAfterMs: BARROW_LASTS_MS,
  },
  portals: [{ name: "exit", ...exit, radius: 1.5, portal: { map: "wildlands", area: "barrow-steps" } }],
  onCreate(zone) {
    zone.spawn("portal", { at: exit, yaw: Math.PI / 2 });
    zone.spawn("king", { at: throne, yaw: Math.PI / 2 });
    for (const at of spotsOf("b")) zone.spawn("brazier", { at });
    for (const at of spotsOf("w")) zone.spawn("wight", { at });
  },
};
