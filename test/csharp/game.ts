// The game that the C# client plays in its tests. Its awkward names are for `wayfare codegen`.
import { Terrain } from "wayfare";
import { defineWorld } from "wayfare/server";

const parcel = {
  record: {
    flag: "boolean",
    count: "integer",
    weight: { optional: "number" },
    label: "text",
    seal: { optional: "bytes" },
    doing: "action",
    colour: { oneOf: ["red", "sky-blue", "2nd", "", "class", "Red"] },
    grid: { listOf: { listOf: { optional: { oneOf: ["x", "o"] } } } },
    inner: { optional: { optional: { record: { value: "integer", toString: { listOf: "text" } } } } },
    parcelRequest: { record: {} },
    '<&"\u2028$&>': "boolean",
  },
} as const;

const wall = (x: number, y: number) => ({ blocked: y < 4 && x < 100 });

export default defineWorld({
  gravity: 20,
  kinds: {
    player: {
      speed: 5,
      jumpHeight: 1,
      fields: {
        name: "text",
        mood: { oneOf: ["calm", "cross"] },
        gold: { type: "integer", ownerOnly: true, initial: 7 },
      },
    },
    wayfare: {
      speed: 1,
      fields: { entity: "integer", of: "number", "hit-points": "integer", hitPoints: "bytes", system: parcel },
    },
    水: { speed: 0 },
  },
  maps: {
    street: {
      load: () => ({ terrain: Terrain.fromFunction({ x: 0, y: 0, width: 120, height: 30 }, wall) }),
      portals: [{ name: "inn door", x: 5, y: 12, radius: 1, portal: { map: "inn", x: 3, y: 5 } }],
    },
    inn: {
      load: () => ({ terrain: Terrain.flat(12, 10) }),
      portals: [{ name: "way out", x: 1, y: 5, radius: 1, portal: { map: "street", x: 5, y: 9 } }],
    },
  },
  newAccount: { map: "street", kind: "player", at: { x: 5.5, y: 5.5 } },
  messages: { toServer: { name: "text", parcel }, toClient: { parcel } },
  onMessage: {
    name: (player, name) => player.character.set("name", name),
    parcel: (player, value) => player.send("parcel", value),
  },
});
