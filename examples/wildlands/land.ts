import type { Point } from "wayfare";
import type { LoadContext } from "wayfare/server";
import { generateWorld, type World } from "wayfare/worldgen";
import { between, distance, nearestFirst } from "./geometry.ts";

export interface Land extends World {
  capital: World["places"][number];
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
  return { ...world, capital, bridge: nearestFirst(bridges, capital)[0] };
}
