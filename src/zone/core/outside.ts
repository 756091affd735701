import { show, WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { requireObject, requirePoint, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { type Atlas, requireMap } from "../../sim/journeys/journey-record.ts";
import type { AtlasAnswer, AtlasRequest } from "../../sim/journeys/portal-links.ts";

/** An entity of any kind. */
export interface AnyEntity {
  /** The same after a restart. */
  readonly id: number;
  /** The name of its kind. */
  readonly kind: string;
  /** Metres. */
  readonly x: number;
  /** Metres. */
  readonly y: number;
  /** Metres up. */
  readonly z: number;
  /** Whether it has left the zone. */
  readonly removed: boolean;
}

/** A place. On a map that is named, it may be an area's name, or left out for the map's entrance. */
export interface Destination extends Partial<Point> {
  /** Default: the map that the traveller is on. */
  map?: string;
  /** Default: the one that the traveller belongs in. */
  instance?: string;
  /** In place of a point, the name of an area that the map adds at its start. */
  area?: string;
}

/**
 * How a transfer or relocation came out. More reasons may be added in later releases.
 *
 * | Reason | |
 * |---|---|
 * | `out-of-bounds`, `no-room` | The place is outside the map, or has no free ground within 256 m |
 * | `occupied` | Another carrier stands there, or is on its way |
 * | `locked-out` | The owner is bound to another instance than the one named, or someone aboard a carrier to another than it goes to |
 * | `busy` | It is being moved already, or was removed meanwhile |
 * | `unavailable` | The other zone failed, or did not answer in 10 s |
 */
export type MoveResult =
  | { moved: true }
  | { moved: false; reason: "out-of-bounds" | "occupied" | "no-room" | "locked-out" | "unavailable" | "busy" };

/** How an entity changes zones, where it does not simply go alone. */
export interface Crossing {
  /** Tells which of its followers go with it. Default: none. */
  followers?(follower: AnyEntity): boolean;
  /** For a portal, which its order outlasts. It is called as the entity goes. */
  onCross?(): void;
}

/** The world that a served zone is part of. None of its promises may reject for a reason that `MoveResult` has. */
export interface Outside extends Atlas {
  readonly instance: string | undefined;
  /** Resolves once all that has happened in the zone so far is stored. */
  saved(): Promise<void>;
  /** Whether `transfer` could tell which zone is meant. An instanced map has none for a creature without an owner. */
  hasPlaceFor(entity: AnyEntity, to: Destination & { map: string }): boolean;
  /** Plans across maps. `onAnswer` runs at the start of a later tick. */
  route(entity: AnyEntity, request: AtlasRequest, onAnswer: (answer: AtlasAnswer) => void): void;
  /** May withdraw the entity before it returns. */
  transfer(entity: AnyEntity, to: Destination & { map: string }, how?: Crossing): Promise<MoveResult>;
  /** Asked for moves within this map too, since those who logged out inside must move as well. */
  relocate(entity: AnyEntity, to: Destination & { map: string }): Promise<MoveResult>;
}

const MEMBERS = ["map", "instance", "area", "x", "y", "z"];

/** Anything with a position is a point, whatever else it holds. Without one, a slip would mean the map's entrance. */
export function requireKnownMembers(name: string, to: Destination): Destination {
  const { x, y } = requireObject(name, to);
  if (x !== undefined || y !== undefined) return to;
  const unknown = Object.entries(to).find(([member, value]) => value !== undefined && !MEMBERS.includes(member));
  if (!unknown) return to;
  throw new WayfareError(
    "invalid-argument",
    `${name} has the unknown member ${show(unknown[0])}. Write { map, x, y } or { map, area }, with an instance if need be.`,
  );
}

export function readDestination(name: string, to: Destination, outside: Outside | undefined): Destination {
  const { map, instance, area, x, y } = requireKnownMembers(name, to);
  const needsPoint = map === undefined || x !== undefined || y !== undefined;
  const destination: Destination = needsPoint ? requirePoint(name, to as Point) : {};
  if (area !== undefined) destination.area = requireText(`${name}.area`, area, MAX_NAME_LENGTH);
  if (map !== undefined) destination.map = requireMap(`${name}.map`, map, outside);
  if (instance !== undefined) destination.instance = requireText(`${name}.instance`, instance, MAX_NAME_LENGTH);
  return destination;
}

export function requireOutside(outside: Outside | undefined, what: string): Outside {
  if (outside) return outside;
  throw new WayfareError(
    "not-served",
    `${what} needs a served world. In a zone of your own, use withdraw() and admit().`,
  );
}
