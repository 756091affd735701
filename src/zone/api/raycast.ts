// What a line meets first: the terrain, a ship or a body.
import { GroundLine } from "../../base/ground-line.ts";
import { distance, length, type Point, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Hindsight } from "../../replication/hindsight.ts";
import { DEAD, SHIP } from "../../sim/entities/entity-table.ts";
import type { LineVisitor } from "../../sim/entities/spatial-grid.ts";
import { castRay, pointAlong } from "../../terrain/ray.ts";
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
/** Metres for which a ray looks on past a hit, so that rounding loses no body that ties with that. */
const TIE = 1e-6;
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
  const { replication } = zone;
  if (shooter !== undefined) return Entity.slotIn(zone, "shooter", shooter);
  if (replication.speakerBody !== NO_SLOT || tick === undefined) return replication.speakerBody;
  return replication.drivenAt(from.x, from.y);
}

/** One ray, and the nearest of the things that it has met so far. */
class Shot implements LineVisitor {
  share: number;
  slot = NO_SLOT;
  private readonly zone: EntityParts;
  private readonly from: Position;
  private readonly to: Position;
  /** As far as `share`. */
  private readonly line: GroundLine;
  private readonly where: RaycastOptions["where"];
  private readonly shooter: number;
  private readonly past: Hindsight | undefined;

  constructor(zone: EntityParts, from: Position, to: Position, options: RaycastOptions) {
    const { tick, where } = options;
    this.zone = zone;
    this.from = from;
    this.to = to;
    this.where = where;
    this.shooter = shooterOf(zone, from, options);
    this.past = tick === undefined ? undefined : zone.replication.hindsight(requireNumber("tick", tick), this.shooter);
    this.share = castRay(zone.terrain.store, from, to);
    this.line = new GroundLine(from, to);
    this.line.metres *= Math.min(1, this.share);
  }

  /** What it meets first. */
  fire(): RayHit | undefined {
    const { population, ships, handles } = this.zone;
    const fastestShip = ships.decks.size > 0 ? this.meetShips() : 0;
    const reach = population.widest + (this.past?.reachFor(population.fastest + fastestShip) ?? 0);
    population.visitAlong(this.line, reach, this);
    if (this.share > 1) return undefined;
    const at = pointAlong(this.from, this.to, this.share);
    return this.slot === NO_SLOT ? { at } : { at, entity: handles.of(this.slot) };
  }

  visit(slot: number): void {
    const { population } = this.zone;
    const { table } = population;
    if (slot === this.shooter || table.has(slot, this.where ? SHIP : SHIP | DEAD)) return;
    const { radius } = population.kindOf(slot).mover;
    if (this.past !== undefined) {
      const places = this.past.placesNear(slot, this.line, radius);
      if (places.length > 0) this.meetBody(slot, places);
    } else if (this.line.isNear(table.x[slot], table.y[slot], radius)) this.meetBody(slot, undefined);
  }

  private meetBody(slot: number, places: readonly Position[] | undefined): void {
    const { from, to } = this;
    const { population, carriers } = this.zone;
    if (carriers.has(slot)) return;
    const { radius, height } = population.kindOf(slot).mover;
    const share = meetCylinder(from, to, population.positionOf(slot), radius, height);
    // A ray that starts inside a body is that body's own.
    if (share < 0) return;
    if (!places) this.offer(share, slot);
    else for (const feet of places) this.offer(Math.max(0, meetCylinder(from, to, feet, radius, height)), slot);
  }

  /** Returns the top speed of those near the line, whose riders may have gone that much further. */
  private meetShips(): number {
    const { from, to, line, past } = this;
    const { population, ships } = this.zone;
    let fastest = 0;
    for (const deck of ships.decks.values()) {
      const { maxSpeed } = population.kindOf(deck.slot);
      const reach = deck.reach + (past?.reachFor(maxSpeed) ?? 0);
      if (!line.isNear(deck.x, deck.y, reach)) continue;
      fastest = Math.max(fastest, maxSpeed);
      this.offer(deck.meet(from, to, past?.berthOf(deck.slot)), deck.slot);
    }
    return fastest;
  }

  private offer(share: number, slot: number): void {
    const { id } = this.zone.population.table;
    const ties = share === this.share && this.slot !== NO_SLOT && id[slot] < id[this.slot];
    if (!(share < this.share || ties) || !this.accepts(slot)) return;
    this.share = share;
    this.slot = slot;
    this.line.metres = share * distance(this.from, this.to) + TIE;
  }

  private accepts(slot: number): boolean {
    const { zone, where } = this;
    return !where || Boolean(zone.callbacks.ask("where", () => where(zone.handles.of(slot))));
  }
}

export function raycast(zone: EntityParts, start: Point, end: Point, options: RaycastOptions): RayHit | undefined {
  const from = endOf(zone, "from", start);
  const to = endOf(zone, "to", end);
  if (requireObject("options", options).where !== undefined) requireFunction("where", options.where);
  requireNumber("The ray's length in metres", length(distance(from, to), to.z - from.z), { max: LONGEST_RAY });
  return new Shot(zone, from, to, options).fire();
}
