// What a line meets first: the terrain, a ship or a body.
import { MinHeap } from "../../base/min-heap.ts";
import { distance, distanceToSegment, length, type Point, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Hindsight } from "../../replication/hindsight.ts";
import { DEAD, DRIVEN, SHIP } from "../../sim/entities/entity-table.ts";
import { castRay, pointAlong } from "../../terrain/ray.ts";
import { MAX_RADIUS } from "../../terrain/walk/mover.ts";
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

function endOf(zone: EntityParts, name: string, given: Point): Position {
  const { x, y, z } = requirePoint(name, given);
  // An entity stands for its middle: from its feet a ray would run along the floor.
  const body = given instanceof Entity ? zone.population.kindNamed(given.kind).mover.height : 0;
  if (z !== undefined) return { x, y, z: z + body / 2 };
  const cells = zone.terrain.cellsAt(x, y);
  const floor = cells.find(({ water, blocked }) => water === 0 && !blocked) ?? cells[0];
  return { x, y, z: (floor ? floor.height + floor.water : 0) + USUAL_HEIGHT };
}

/** The share of the line at which it enters an upright cylinder: Infinity if it never does, and below 0 from inside. */
function meetCylinder(from: Position, to: Position, feet: Position, radius: number, height: number): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const dz = to.z - from.z;
  const awayX = from.x - feet.x;
  const awayY = from.y - feet.y;
  const above = from.z - feet.z;
  const squared = dx * dx + dy * dy;
  const approach = -(awayX * dx + awayY * dy);
  const clearance = awayX * awayX + awayY * awayY - radius * radius;
  const discriminant = approach * approach - squared * clearance;
  if (squared === 0 ? clearance > 0 : discriminant < 0) return Infinity;
  if (dz === 0 && (above < 0 || above > height)) return Infinity;
  const half = Math.sqrt(discriminant);
  const low = dz === 0 ? -Infinity : -above / dz;
  const high = dz === 0 ? Infinity : (height - above) / dz;
  const enters = Math.max(squared === 0 ? -Infinity : (approach - half) / squared, Math.min(low, high));
  const leaves = Math.min(squared === 0 ? Infinity : (approach + half) / squared, Math.max(low, high));
  return enters <= leaves && leaves >= 0 && enters <= 1 ? enters : Infinity;
}

/** Where the game names no shooter, one is known by its message, or else by the ray's starting in it. */
function shooterOf(zone: EntityParts, from: Position, { shooter, tick }: RaycastOptions): number {
  const { population, replication } = zone;
  if (shooter !== undefined) return Entity.slotIn(zone, "shooter", shooter);
  if (replication.speakerBody !== NO_SLOT || tick === undefined) return replication.speakerBody;
  for (const slot of population.within(from.x, from.y, zone.ships.decks.size > 0 ? MAX_RADIUS : population.widest)) {
    const { radius } = population.kindOf(slot).mover;
    if (population.table.has(slot, DRIVEN) && population.distanceTo(slot, from.x, from.y) <= radius) return slot;
  }
  return NO_SLOT;
}

/** The nearest of the things that a ray has met so far. */
class FirstHit {
  slot = NO_SLOT;
  share: number;
  private readonly zone: EntityParts;
  private readonly where: RaycastOptions["where"];

  constructor(zone: EntityParts, wall: number, where: RaycastOptions["where"]) {
    this.zone = zone;
    this.share = wall;
    this.where = where;
  }

  offer(share: number, slot: number): void {
    const { zone, where } = this;
    const { id } = zone.population.table;
    const ties = share === this.share && this.slot !== NO_SLOT && id[slot] < id[this.slot];
    if (!(share < this.share || ties) || (where && !zone.callbacks.ask("where", () => where(zone.handles.of(slot)))))
      return;
    this.share = share;
    this.slot = slot;
  }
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
  const first = new FirstHit(zone, wall, where);
  let fastestShip = 0;
  for (const deck of ships.decks.values()) {
    const { maxSpeed } = population.kindOf(deck.slot);
    const reach = deck.reach + (past?.reachFor(maxSpeed) ?? 0);
    if (distanceToSegment(deck.x, deck.y, from.x, from.y, last.x, last.y) > reach) continue;
    fastestShip = Math.max(fastestShip, maxSpeed);
    first.offer(deck.meet(from, to, past?.berthOf(deck.slot)), deck.slot);
  }
  const widest = population.widest + (past?.reachFor(population.fastest + fastestShip) ?? 0);
  const metres = distance(from, to);
  // The nearest come first, so that those behind a hit are spared.
  const queue = new MinHeap();
  for (const slot of population.along(from, last, widest)) {
    const along = (table.x[slot] - from.x) * (to.x - from.x) + (table.y[slot] - from.y) * (to.y - from.y);
    queue.push(slot, along / (metres || 1) - widest);
  }
  while (queue.size > 0 && queue.lowest <= Math.min(1, first.share) * metres) {
    const slot = queue.pop();
    if (slot === shooter || table.has(slot, where ? SHIP : SHIP | DEAD) || carriers.has(slot)) continue;
    const { mover, maxSpeed } = population.kindOf(slot);
    const aside = distanceToSegment(table.x[slot], table.y[slot], from.x, from.y, last.x, last.y);
    if (
      aside > mover.radius + (past?.reachFor(maxSpeed + fastestShip) ?? 0) ||
      past?.mayBeNear(slot, from, last, mover.radius) === false
    )
      continue;
    const share = meetCylinder(from, to, population.positionOf(slot), mover.radius, mover.height);
    // A ray that starts inside a body is that body's own.
    if (share < 0) continue;
    if (!past) first.offer(share, slot);
    else
      for (const feet of past.placesOf(slot))
        first.offer(Math.max(0, meetCylinder(from, to, feet, mover.radius, mover.height)), slot);
  }
  if (first.share > 1) return undefined;
  const at = pointAlong(from, to, first.share);
  return first.slot === NO_SLOT ? { at } : { at, entity: handles.of(first.slot) };
}
