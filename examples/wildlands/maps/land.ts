import type { Point } from "wayfare";
import type { LoadContext } from "wayfare/server";
import { generateWorld, type World } from "wayfare/worldgen";
import { between, distance, nearestFirst, offset } from "../geometry.ts";
import type { Stage } from "../part.ts";

type Landmark = Point & { name: string; radius: number };

export interface Land extends Omit<World, "places"> {
  places: (Landmark & { kind?: string })[];
  capital: Landmark;
  /** A few wolves and the dungeon's mouth, both a short walk from the capital. */
  hollow: Landmark;
  barrow: Landmark;
  /** The middle of the bridge nearest the capital, and a spot on the road beyond it. */
  bridge: Point & { id: string; beyond: Point };
}

export function generateLand({ progress }: LoadContext): Land {
  const world = generateWorld({ seed: 1, size: 8000, onProgress: progress });
  const [capital] = world.places;
  const nodes = new Map(world.roads.nodes.map((node) => [node.id, node]));
  const bridges = world.roads.edges
    .filter(({ kind }) => kind === "bridge")
    .map(({ id, from, to }) => {
      const [near, far] = nearestFirst(
        [from, to].flatMap((end) => nodes.get(end) ?? []),
        capital,
      );
      return { id, ...between(near, far, 0.5), beyond: between(near, far, 1 + 12 / distance(near, far)) };
    });
  const hollow = { name: "Wolf Hollow", ...offset(capital, -85, 105), radius: 12 };
  const barrow = { name: "The Barrow", ...offset(capital, 16, 78), radius: 8 };
  const places = [...world.places, hollow, barrow];
  return { ...world, places, capital, hollow, barrow, bridge: nearestFirst(bridges, capital)[0] };
}

/** Undefined on the other maps. */
export function landOf({ zone, ground }: Stage): Land | undefined {
  return zone.map === "wildlands" ? (ground as Land) : undefined;
}
