// Where those arrive who come to a map.
import { show, WayfareError } from "../../base/errors.ts";
import { distance, type Point } from "../../base/point.ts";
import { boxAround, type Shape, shapeHolds } from "../../base/shapes.ts";
import { requirePoint } from "../../base/validation.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { Destination } from "../../zone/core/outside.ts";
import type { Ground } from "../game/player.ts";
import { requireMap } from "../game/units.ts";
import type { MapDefinition, WorldDefinition } from "../game/world.ts";
import type { ZoneRuntime } from "./zone-runtime.ts";

/** Cells a side that are tried for open ground inside an area. */
const TRIES_A_SIDE = 16;

/** The open point inside a shape that is nearest its middle. The middle itself may be a wall, or outside a polygon. */
export function pointInside(terrain: Terrain, shape: Shape): Point {
  const { x, y, width, height } = boxAround(shape);
  const middle = { x: x + width / 2, y: y + height / 2 };
  const isOpen = (point: Point): boolean => shapeHolds(shape, point.x, point.y) && !terrain.isBlocked(point.x, point.y);
  if (isOpen(middle)) return middle;
  const tries = Array.from({ length: TRIES_A_SIDE * TRIES_A_SIDE }, (_, i) => ({
    x: Math.floor(x + (width * ((i % TRIES_A_SIDE) + 0.5)) / TRIES_A_SIDE) + 0.5,
    y: Math.floor(y + (height * (Math.floor(i / TRIES_A_SIDE) + 0.5)) / TRIES_A_SIDE) + 0.5,
  }));
  return tries.sort((a, b) => distance(a, middle) - distance(b, middle)).find(isOpen) ?? middle;
}

function entranceOn(
  world: WorldDefinition,
  map: string,
  { terrain, spawns, entrances = spawns }: Ground,
): NonNullable<MapDefinition["entrance"]> {
  const { x, y, width, height } = terrain.bounds;
  const given =
    requireMap(world, map).definition.entrance ?? (map === world.newAccount.map ? world.newAccount.at : undefined);
  return given ?? entrances?.[0] ?? { x: x + width / 2, y: y + height / 2 };
}

/** Undefined where only the running zone can tell. */
export function fixedEntrance(world: WorldDefinition, map: string, ground: Ground): Point | undefined {
  const place = entranceOn(world, map, ground);
  return typeof place === "function" ? undefined : requirePoint("The entrance", place);
}

export function entrancePoint({ world, name, zone, ground }: ZoneRuntime, first?: MapDefinition["entrance"]): Point {
  const place = first ?? entranceOn(world, name.map, ground);
  return requirePoint("The entrance", typeof place === "function" ? place(zone, ground) : place);
}

export function pointOf(runtime: ZoneRuntime, to: Destination): Point {
  if (to.x !== undefined) return requirePoint("to", to as Point);
  if (to.area === undefined) return entrancePoint(runtime);
  const area = runtime.zone.host.areas().find(({ name }) => name === to.area);
  if (area) return pointInside(runtime.zone.terrain, area.shape);
  throw new WayfareError("unknown-area", `The map ${show(runtime.name.map)} has no area ${show(to.area)}.`);
}
