// A game whose every name is awkward in C#. What `wayfare codegen` writes for it must compile without a warning.
import { Terrain } from "wayfare";
import { defineWorld } from "wayfare/server";
import { Random } from "../../src/base/random.ts";

const NAMES = [
  ...["class", "event", "string", "default", "value", "item", "global", "this", "var", "_", "value__"],
  ...["entity", "of", "kinds", "wire", "toServer", "toString", "equals", "getType", "system", "wayfare", "awkward"],
  ...["hit-points", "hitPoints", "HitPoints", "hit points 2", "2nd", "get_Of", "a.b", "*/", '<&"\\\u2028$&>', "%"],
  ...["水", "größe", "ß", "ŉ", "नाम", "ชื่อ", "e\u0301", "\u0301", "٣", "🐺", "𝒜", "\u200d"],
];
const SIMPLE = ["boolean", "integer", "number", "text", "bytes", "action"];
const random = new Random(1);
const some = () => NAMES.filter(() => random.below(12) === 0);
const named = (names: string[], make) => Object.fromEntries(names.map((name) => [name, make()]));

function anyType(depth = 0) {
  const makers = [
    () => SIMPLE[random.below(SIMPLE.length)],
    () => ({ oneOf: ["one", ...some()] }),
    () => ({ optional: anyType(depth + 1) }),
    () => ({ listOf: anyType(depth + 1) }),
    () => ({ record: named(some(), () => anyType(depth + 2)) }),
  ];
  return makers[random.below(depth < 3 ? makers.length : 1)]();
}

const field = () => ({ type: anyType(1), ownerOnly: random.below(3) === 0 });

export default defineWorld({
  kinds: {
    ...named(NAMES, () => ({ speed: 1 })),
    // A field of this one has the name of its struct.
    wolf: { speed: 1, fields: named([...NAMES, "wolfEntity"], field) },
  },
  maps: { home: { load: () => ({ terrain: Terrain.flat(4, 4) }) } },
  newAccount: { map: "home", kind: "wolf", at: { x: 1, y: 1 } },
  messages: { toServer: { all: { record: named(NAMES, anyType) } }, toClient: named(NAMES, anyType) },
  onMessage: { all() {} },
});
