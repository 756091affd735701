import type { Point } from "wayfare";
import { between, distance, nearestFirst } from "../geometry.ts";
import type { kinds } from "../kinds.ts";
import type { Wilds } from "../part.ts";
import type { Land } from "./land.ts";

/** Tries so many spots within `radius` of a centre, and spawns on those that have the right surface. */
function scatter(
  zone: Wilds,
  kind: keyof typeof kinds,
  tries: number,
  centre: Point,
  radius: number,
  on: RegExp,
): void {
  for (let tried = 0; tried < tries; tried++) {
    const [x, y] = [centre.x, centre.y].map((middle) => middle + radius * (2 * zone.random() - 1));
    if (on.test(zone.terrain.cellAt(x, y).surface)) zone.spawn(kind, { at: { x, y }, yaw: 6.28 * zone.random() });
  }
}

/** Each town trades with its nearest neighbours. Its caravans start on the roads round it, as if under way. */
function startCaravans(zone: Wilds, town: Point, towns: Point[], roadsides: Point[]): void {
  const partners = nearestFirst(towns, town).slice(1, 5);
  const near = roadsides.filter((spot) => distance(spot, town) < 400);
  for (let count = 0; count < 16 && near.length > 0; count++) {
    const [at] = near.splice(Math.floor(zone.random() * near.length), 1);
    const markets = [town, partners[count % partners.length]].map(({ x, y }) => ({
      x: x + 8 * zone.random() - 4,
      y: y + 8 * zone.random() - 4,
    }));
    zone.spawn("caravan", { at, data: { markets } });
  }
}

/** A guard to each gate, who walks between it and the square. */
function postGuards(zone: Wilds, town: Land["capital"], nodes: readonly Point[]): void {
  for (const gate of nodes.filter((node) => distance(node, town) > 1 && distance(node, town) < town.radius)) {
    const beat = [1, 0.1].map((share) => between(town, gate, share));
    zone.spawn("guard", { at: beat[1], data: { beat } });
  }
}

export function populate(zone: Wilds, { places, roads }: Pick<Land, "places" | "roads">): void {
  const towns = places.filter(({ kind }) => kind === "town");
  const roadsides = roads.edges.filter(({ kind }) => kind === "road").flatMap(({ points }) => points);
  for (const town of towns) {
    scatter(zone, "villager", 260, town, town.radius, /street|plaza/);
    scatter(zone, "hen", 60, town, 0.6 * town.radius, /grass/);
    postGuards(zone, town, roads.nodes);
    startCaravans(zone, town, towns, roadsides);
    for (let flock = 0; flock < 14; flock++) {
      const [x, y] = [town.x, town.y].map((middle) => middle + 2.5 * town.radius * (2 * zone.random() - 1));
      if (distance({ x, y }, town) > town.radius + 12) scatter(zone, "sheep", 10, { x, y }, 8, /grass/);
    }
  }
  for (const den of places.filter(({ kind }) => kind === "den")) scatter(zone, "wolf", 12, den, den.radius, /den/);
}
