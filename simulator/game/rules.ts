import { behaviour, type Kind, type Mind } from "../../src/index.ts";
import type { WorldDefinition } from "../../src/server/game/world.ts";
import type { Trial } from "../trial.ts";
import { LANDSCAPES } from "./maps.ts";

export const ACCOUNTS = ["ada", "bo", "cy"];

export type ZoneRules = Required<
  Pick<WorldDefinition, "kinds" | "seed" | "tickRate" | "gravity" | "travel" | "sleepBeyond" | "viewRadius">
> & {
  search: { nodesPerTick: number; nodesPerSearch: number; journeyNodesPerTick: number; indexNodesPerTick: number };
  residency: { anchorRadius: number; maxAnchors: number };
};

/** What differs from run to run, but not from zone to zone. */
export interface Rules {
  landscape: number;
  /** A factor on how often the game and the players act. */
  bustle: number;
  zone: ZoneRules;
}

function kindsOf(trial: Trial): Record<string, Kind> {
  const { sequence, selector, condition, follow, flee, wander } = behaviour;
  const whileLively = (mind: Mind): Mind =>
    sequence(
      condition(() => trial.phase === "storm"),
      mind,
    );
  const fields = { health: "integer", gold: { type: "integer", ownerOnly: true } } as const;
  const hunt = follow(({ enemy }) => enemy, { within: 1.5 });
  const hide = flee(({ enemy }) => enemy, { distance: 10 });
  return {
    hero: { speed: 12, fields, jumpHeight: 2.5, opensDoors: true, climbsLadders: true, solid: trial.dice.chance(0.3) },
    pet: { speed: 14, fields, whenAttacked: "flee" },
    rider: { speed: 18, fields, whenAttacked: "fight", climbsLadders: true },
    ox: { speed: 10, fields, radius: 0.7, solid: true, givesWay: "to-all" },
    guard: { speed: 10, fields, movement: trial.dice.pick(["tiles-4", "tiles-8"] as const), solid: true },
    wolf: {
      speed: 6,
      fields,
      climbsLadders: true,
      solid: true,
      notices: 12,
      mind: whileLively(selector(hunt, wander({ radius: 10 }))),
    },
    hare: { speed: 4, fields, notices: 6, mind: whileLively(selector(hide, wander({ radius: 6 }))) },
    chest: { speed: 0, fields },
    miner: { speed: 0 },
    keep: { speed: 0, fields },
    wagon: { speed: 8, fields },
  };
}

/** Budgets and radii are small, so that a few dozen entities on small maps run into them. */
export function pickRules(trial: Trial): Rules {
  const { dice } = trial;
  return {
    landscape: dice.below(LANDSCAPES),
    bustle: dice.pick([1, 2, 4]),
    zone: {
      kinds: kindsOf(trial),
      seed: dice.below(1e6),
      tickRate: dice.pick([4, 4, 4, 5, 5, 10]),
      gravity: dice.pick([0, 10, 10]),
      search: {
        nodesPerTick: dice.pick([300, 2000]),
        nodesPerSearch: dice.pick([150, 600]),
        journeyNodesPerTick: dice.pick([1500, 8000]),
        indexNodesPerTick: dice.pick([0, 0, 2000]),
      },
      travel: {
        legLength: dice.pick([12, 24]),
        blameAfterMs: 2000,
        stuckAfterMs: 6000,
        calmAfterMs: 2000,
        believeSightMs: dice.pick([20_000, 1e9]),
      },
      sleepBeyond: dice.pick([0, 30]),
      residency: { anchorRadius: dice.pick([0, 0, 16]), maxAnchors: dice.pick([0, 1, 3, 16]) },
      viewRadius: dice.pick([16, 30]),
    },
  };
}
