// What a line meets first: the terrain, a ship or a body.
import { distance, distanceToSegment, length, type Point, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { type Berth, toDeck } from "../../protocol/decks.ts";
import type { Hindsight } from "../../replication/hindsight.ts";
import { DEAD, DRIVEN, SHIP } from "../../sim/entities/entity-table.ts";
import type { Deck } from "../../sim/ships/deck.ts";
import { castRay } from "../../terrain/ray.ts";
import type { AnyEntity } from "../core/outside.ts";
import { Entity, type EntityParts } from "./entity.ts";

/** For `zone.raycast`. */
export interface RaycastOptions<Body = Entity> {
  /**
   * The `client.tick` at which a player aimed. Bodies are then where that player saw them, but no longer ago than the
   * player's own latency explains, and at most 500 ms. Default: bodies are where they are.
   */
  tick?: number;
  /** Who shoots, and so is never hit. Default: the entity of the player whose message is being handled. */
  shooter?: AnyEntity;
  /** Whether an entity stops the ray. It may only read. Default: all but the dead do. */
  where?(entity: Body): unknown;
}

/** What a ray met. */
export interface RayHit<Body = Entity> {
  /** The point of the wall, the floor or the body. */
  at: Position;
  /** The body or the ship. There is none for the terrain. */
  entity?: Body;
}

/** Metres. */
const LONGEST_RAY = 2 ** 16;
/** Metres above the floor of a point that has no `z`. */
const USUAL_HEIGHT = 1;
/** Metres below a ship's own height at which its hull ends. */
const KEEL = 0.25;

function endOf(zone: EntityParts, name: string, given: Point): Position {
  const { x, y, z } = requirePoint(name, given);
  // An entity stands for its middle: from its feet a ray would run along the floor.
  const body = given instanceof Entity ? zone.population.kindNamed(given.kind).mover.height : 0;
  if (z !== undefined) return { x, y, z: z + body / 2 };
  const cells = zone.terrain.cellsAt(x, y);
  const floor = cells.find(({ water, blocked }) => water === 0 && !blocked) ?? cells[0];
  return { x, y, z: (floor ? floor.height + floor.water : 0) + USUAL_HEIGHT };
}

function pointAlong(from: Position, to: Position, share: number): Position {
  const along = (a: number, b: number): number => a + (b - a) * share;
  return { x: along(from.x, to.x), y: along(from.y, to.y), z: along(from.z, to.z) };
}

/** The share of the line at which it enters an upright cylinder: Infinity if it never does, and below 0 from inside. */
function meetCylinder(from: Position, to: Position, feet: Position, radius: number, height: number): number {
  const [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z];
  const [awayX, awayY, above] = [from.x - feet.x, from.y - feet.y, from.z - feet.z];
  const squared = dx * dx + dy * dy;
  const approach = -(awayX * dx + awayY * dy);
  const clearance = awayX * awayX + awayY * awayY - radius * radius;
  const discriminant = approach * approach - squared * clearance;
  if (squared === 0 ? clearance > 0 : discriminant < 0) return Infinity;
  if (dz === 0 && (above < 0 || above > height)) return Infinity;
  const half = Math.sqrt(discriminant);
  const [low, high] = dz === 0 ? [-Infinity, Infinity] : [-above / dz, (height - above) / dz];
  const enters = Math.max(squared === 0 ? -Infinity : (approach - half) / squared, Math.min(low, high));
  const leaves = Math.min(squared === 0 ? Infinity : (approach + half) / squared, Math.max(low, high));
  return enters <= leaves && leaves >= 0 && enters <= 1 ? enters : Infinity;
}

function meetShip({ hull, terrain }: Deck, berth: Berth, from: Position, to: Position): number {
  const [a, b] = [toDeck(hull, berth, from), toDeck(hull, berth, to)];
  if (a.z < -KEEL && b.z < -KEEL) return Infinity;
  const atKeel = (-KEEL - a.z) / (b.z - a.z);
  const [start, end] = [a.z < -KEEL ? atKeel : 0, b.z < -KEEL ? atKeel : 1];
  const share = castRay(terrain.store, pointAlong(a, b, start), pointAlong(a, b, end));
  return share === Infinity ? share : start + (end - start) * share;
}

/** Where the game names no shooter, one is known by its message, or else by the ray's starting in it. */
function shooterOf(zone: EntityParts, from: Position, { shooter, tick }: RaycastOptions): number {
  const { population, replication } = zone;
  if (shooter !== undefined) return Entity.slotIn(zone, "shooter", shooter);
  if (replication.speakerBody !== NO_SLOT || tick === undefined) return replication.speakerBody;
  const holds = (slot: number): boolean =>
    population.table.has(slot, DRIVEN) &&
    population.distanceTo(slot, from.x, from.y) <= population.kindOf(slot).mover.radius;
  return population.within(from.x, from.y, 8).find(holds) ?? NO_SLOT;
}

export function raycast(zone: EntityParts, start: Point, end: Point, options: RaycastOptions): RayHit | undefined {
  const { population, ships, carriers, handles } = zone;
  const [from, to] = [endOf(zone, "from", start), endOf(zone, "to", end)];
  const { tick, where } = requireObject("options", options);
  if (where !== undefined) requireFunction("where", where);
  requireNumber("The ray's length in metres", length(distance(from, to), to.z - from.z), { max: LONGEST_RAY });
  const shooter = shooterOf(zone, from, options);
  const past: Hindsight | undefined =
    tick === undefined ? undefined : zone.replication.hindsight(requireNumber("tick", tick), shooter);
  const wall = castRay(zone.terrain.store, from, to);
  const last = wall < 1 ? pointAlong(from, to, wall) : to;
  const { table } = population;
  const first = { share: wall, slot: NO_SLOT };
  const offer = (share: number, slot: number): void => {
    const ties = share === first.share && first.slot !== NO_SLOT && table.id[slot] < table.id[first.slot];
    if ((share < first.share || ties) && (!where || zone.callbacks.ask("where", () => where(handles.of(slot)))))
      [first.share, first.slot] = [share, slot];
  };
  let fastestShip = 0;
  for (const deck of ships.decks.values()) {
    const { maxSpeed } = population.kindOf(deck.slot);
    const reach = deck.reach + (past?.reachFor(maxSpeed) ?? 0);
    if (distanceToSegment(deck.x, deck.y, from.x, from.y, last.x, last.y) > reach) continue;
    fastestShip = Math.max(fastestShip, maxSpeed);
    offer(meetShip(deck, past?.berthOf(deck.slot) ?? deck, from, to), deck.slot);
  }
  const reachOf = (maxSpeed: number): number => past?.reachFor(maxSpeed + fastestShip) ?? 0;
  const slots = population.along(from, last, population.widest + reachOf(population.fastest));
  // Drawing the past again is dear, so the nearest come first, and those behind a hit are spared.
  if (past) population.byDistance(slots, from.x, from.y);
  for (const slot of slots) {
    if (slot === shooter || table.has(slot, where ? SHIP : SHIP | DEAD) || carriers.has(slot)) continue;
    const { mover, maxSpeed } = population.kindOf(slot);
    const here = population.positionOf(slot);
    const share = meetCylinder(from, to, here, mover.radius, mover.height);
    // A ray that starts inside a body is that body's own.
    if (share < 0) continue;
    if (!past) offer(share, slot);
    else {
      const end = first.share < 1 ? pointAlong(from, to, first.share) : to;
      if (distanceToSegment(here.x, here.y, from.x, from.y, end.x, end.y) > mover.radius + reachOf(maxSpeed)) continue;
      for (const feet of past.placesOf(slot))
        offer(Math.max(0, meetCylinder(from, to, feet, mover.radius, mover.height)), slot);
    }
  }
  if (first.share > 1) return undefined;
  const at = pointAlong(from, to, first.share);
  return first.slot === NO_SLOT ? { at } : { at, entity: handles.of(first.slot) };
}
