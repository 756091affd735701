// Where those arrive who come to a map, and which portal leads on from it.
import { show, WayfareError } from "../../base/errors.ts";
import { distance, type Point } from "../../base/point.ts";
import { boxAround, type Shape, shapeHolds } from "../../base/shapes.ts";
import { requirePoint } from "../../base/validation.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Zone } from "../../zone/zone.ts";
import { findMap, neighboursOf } from "../game/units.ts";
import type { MapDefinition, WorldDefinition } from "../game/world.ts";
import type { ZoneRuntime } from "./zone-runtime.ts";

/** Cells a side that are tried for open ground inside an area. */
const TRIES_A_SIDE = 16;

/** The open point inside a shape that is nearest its middle. The middle itself may be a wall, or outside a polygon. */
function pointInside({ terrain }: Zone, shape: Shape): Point {
  const { x, y, width, height } = boxAround(shape);
  const middle = { x: x + width / 2, y: y + height / 2 };
  const tries = Array.from({ length: TRIES_A_SIDE * TRIES_A_SIDE }, (_, i) => ({
    x: Math.floor(x + (width * ((i % TRIES_A_SIDE) + 0.5)) / TRIES_A_SIDE) + 0.5,
    y: Math.floor(y + (height * (Math.floor(i / TRIES_A_SIDE) + 0.5)) / TRIES_A_SIDE) + 0.5,
  }));
  const isOpen = (point: Point): boolean => shapeHolds(shape, point.x, point.y) && !terrain.isBlocked(point.x, point.y);
  if (isOpen(middle)) return middle;
  return tries.sort((a, b) => distance(a, middle) - distance(b, middle)).find(isOpen) ?? middle;
}

export function entrancePoint(
  { world, name, map, zone, ground }: ZoneRuntime,
  first?: MapDefinition["entrance"],
): Point {
  const place = first ?? map.entrance ?? (name.map === world.newAccount.map ? world.newAccount.at : undefined);
  const { x, y, width, height } = zone.terrain.bounds;
  const point = typeof place === "function" ? place(zone, ground) : (place ?? ground.spawns?.[0]);
  return requirePoint("The entrance", point ?? { x: x + width / 2, y: y + height / 2 });
}

export function pointOf(runtime: ZoneRuntime, to: Destination): Point {
  if (to.x !== undefined) return requirePoint("to", to as Point);
  if (to.area === undefined) return entrancePoint(runtime);
  const area = runtime.zone.host.areas().find(({ name }) => name === to.area);
  if (area) return pointInside(runtime.zone, area.shape);
  throw new WayfareError("unknown-area", `The map ${show(runtime.name.map)} has no area ${show(to.area)}.`);
}

/** The fewest portals from one map to another, without passing through `avoided`. */
function hopsBetween(world: WorldDefinition, from: string, to: string, avoided: string): number {
  const hops = new Map([[from, 0]]);
  for (const [map, count] of hops) {
    if (map === to) return count;
    const found = map === avoided ? undefined : findMap(world, map);
    for (const next of found ? neighboursOf(found.definition) : []) if (!hops.has(next)) hops.set(next, count + 1);
  }
  return Infinity;
}

/** Of the portals with the fewest more after them, the nearest. */
export function portalTowards({ world, name, zone }: ZoneRuntime, map: string, from: Point): Point | undefined {
  const ways = zone.host.areas().flatMap(({ portal, shape }) => {
    const hops = portal?.map === undefined ? Infinity : hopsBetween(world, portal.map, map, name.map);
    return hops === Infinity ? [] : { hops, point: pointInside(zone, shape) };
  });
  return ways.sort((a, b) => a.hops - b.hops || distance(a.point, from) - distance(b.point, from))[0]?.point;
}
