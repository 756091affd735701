import { Color } from "three";
import type { Cell } from "wayfare";
import { scatterText } from "../scene/scatter.ts";

/** What stands on a blocked cell. */
export type Structure = "tree" | "house" | "wall" | "boulder" | "crag";

export interface Look {
  colour: Color;
  /** What a blocked cell of this surface shows. */
  structure: Structure;
  /** Of its boulders, where they are not of common stone. */
  stone?: Color;
  /** What grows on an open cell of it. */
  growth?: "grass" | "corn";
}

function look(colour: number, structure: Structure, growth?: Look["growth"]): Look {
  return { colour: new Color(colour), structure, growth };
}

/** The first pattern that a surface's name matches decides. */
const LOOKS: [RegExp, Look][] = [
  [/^$/, look(0xb9c873, "crag", "grass")],
  [/flagstone|marble/, look(0xc4e0ff, "wall")],
  [/basalt|bedrock/, { ...look(0x3c3a48, "boulder"), stone: new Color(0x55566a) }],
  [/street|plaza|square|pave|gate|floor/, look(0xc9bda6, "wall")],
  [/tree/, look(0x6a9c4a, "tree")],
  [/forest|wood/, look(0x64964a, "tree", "grass")],
  [/house|building|hut/, look(0xa89c84, "house")],
  [/wall|tower|fence/, look(0x9d9a88, "wall")],
  [/road|path|trail/, look(0xe0c690, "boulder")],
  [/bridge|plank|controls/, look(0xb07f4e, "wall")],
  [/meadow|heath/, look(0xa3c05e, "boulder", "grass")],
  [/grass|plain/, look(0x86b657, "boulder", "grass")],
  [/field|farm|crop/, look(0xc4a458, "boulder", "corn")],
  [/sand|beach|shore|desert/, look(0xe3d3a0, "boulder")],
  [/bed|water|river|lake|sea/, look(0xb0a878, "boulder")],
  [/marsh|swamp/, look(0x6f8a54, "tree", "grass")],
  [/dirt|mud|den|earth/, look(0x96774f, "boulder")],
  [/rock|stone|cliff|scree|boulder/, look(0x96938c, "boulder")],
  [/snow|ice/, look(0xf0f4f8, "boulder")],
  [/lava|fire/, look(0xe8602c, "boulder")],
];
const DEAR_GROUND = look(0x8c8a52, "crag");
const CHEAP_GROUND = look(0xe0c690, "crag");

const known = new Map<string, Look>();

function lookOfName(surface: string): Look {
  const match = LOOKS.find(([pattern]) => pattern.test(surface.toLowerCase()));
  return match?.[1] ?? look(new Color().setHSL(scatterText(surface), 0.3, 0.35).getHex(), "crag");
}

/** A surface with an unknown name gets a colour of its own; one without a name is coloured by its cost. */
export function lookOf({ surface, cost }: Cell): Look {
  if (surface === "" && cost !== 1) return cost > 1 ? DEAR_GROUND : CHEAP_GROUND;
  const found = known.get(surface) ?? lookOfName(surface);
  known.set(surface, found);
  return found;
}
