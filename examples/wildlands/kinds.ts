import { behaviour, type Entity } from "wayfare";
import { grazer, hunter, trader, watchman } from "./minds.ts";

const { wander } = behaviour;

/** The viewer draws a plate from `name`, `health`, `maxHealth` and `shield`. `rival` is the id of a duel's other side. */
function fighter(health: number, name = "") {
  const full = { type: "integer", initial: health } as const;
  return {
    name: { type: "text", initial: name },
    health: full,
    maxHealth: full,
    shield: "integer",
    rival: "integer",
  } as const;
}

const score = { type: "integer", ownerOnly: true } as const;

export const kinds = {
  wayfarer: {
    type: "player",
    zoneWide: "when-driven",
    speed: 5,
    opensDoors: true,
    fields: {
      ...fighter(100),
      doing: "action",
      aura: "number",
      riding: "text",
      group: "text",
      gold: score,
      walked: score,
    },
  },
  stag: { speed: 5, radius: 0.45, whenAttacked: "flee", fields: fighter(60) },
  hound: { speed: 7, swims: true, whenAttacked: "fight", mind: wander({ radius: 4 }), fields: fighter(50) },

  villager: { speed: 1.3, wakes: "in-view", mind: wander({ radius: 22 }) },
  guard: { speed: 1.8, wakes: "in-view", mind: watchman },
  soldier: { speed: 2, solid: true, wakes: "in-view" },
  champion: { speed: 0, fields: fighter(80, "Champion") },
  hen: { speed: 1.2, wakes: "in-view", mind: wander({ radius: 6 }) },
  sheep: { speed: 1.4, notices: 5, mind: grazer },
  // Out of sight, a caravan is only a course and a start time, so it need never sleep.
  caravan: { speed: 2.4, radius: 0.5, wakes: "always", mind: trader },

  // Solid, so that a pack surrounds its prey.
  wolf: { speed: 4.2, solid: true, radius: 0.4, notices: 20, mind: hunter(45, 12), fields: fighter(30) },
  wight: { speed: 2.5, notices: 7, mind: hunter(12, 2), fields: fighter(20) },
  king: { speed: 2, radius: 0.9, notices: 8, mind: hunter(12, 1), fields: fighter(90, "The Barrow King") },

  loot: { type: "object", speed: 0 },
  portal: { type: "object", speed: 0 },
  brazier: { type: "object", speed: 0 },
  castle: { type: "vehicle", speed: 0 },
  ferry: { type: "vehicle", speed: 4, swims: true },
  "castle-guard": { speed: 1.5, wakes: "in-view" },
} as const;

export const MONSTERS = ["wolf", "wight", "king"] as const;
export const PETS = ["stag", "hound"] as const;

export function isOneOf(names: readonly string[], { kind }: Pick<Entity, "kind">): boolean {
  return names.includes(kind);
}

const FRIENDS = ["wayfarer", ...PETS];

/** Monsters hunt the players' side. Sheep run from both. */
export function hostile(entity: Pick<Entity, "kind">, other: Pick<Entity, "kind">): boolean {
  return isOneOf(FRIENDS, other) || (isOneOf(MONSTERS, other) && !isOneOf(MONSTERS, entity));
}
