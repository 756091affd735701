import { distance, type Point, type Position } from "../../src/base/point.ts";
import type { Entity } from "../../src/index.ts";
import { LEAPING } from "../../src/sim/entities/entity-table.ts";
import { PORTALS } from "../game/maps.ts";
import { insideOf } from "../inside.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** Metres allowed for rounding. */
const ROUNDING = 1e-4;
/** A mover's defaults, in metres. */
const [RADIUS, WADE] = [0.3, 1];
/** Metres from an edited cell's middle within which it can put a body out of its place. */
const EDIT_REACH = 3;
/** Metres from a portal's destination to the free spot, if a castle stands there. */
const LANDING_REACH = 12;

/** Metres: a jump from the highest ledge. */
const HIGHEST_FLIGHT = 7;

/** In the world, or for a rider on the deck, worked out as a game would. */
function placeOf({ x, y, z, aboard: ship }: Entity): Position {
  if (!ship?.deck) return { x, y, z };
  const [cos, sin, dx, dy] = [Math.cos(ship.yaw), Math.sin(ship.yaw), x - ship.x, y - ship.y];
  const { width, height } = ship.deck.bounds;
  return { x: dx * cos + dy * sin + width / 2, y: dy * cos - dx * sin + height / 2, z: z - ship.z };
}
/** The share of the distance at which two solids touch that they never walk nearer than. */
const DEEPEST = 0.6;

interface Sighting extends Position {
  speed: number;
  /** The ship that it rides. Its place is then on the deck. */
  ship: Entity | undefined;
  /** A follower is fetched from anywhere when its leader takes a pad or a carrier. */
  follows: boolean;
}

/** No body is inside a wall or another solid, or faster than its speed. It reads cells as a game would, and none of the walk data. */
export class BodyWatch {
  private readonly site: WatchedZone;
  private readonly last = new WeakMap<Entity, Sighting>();
  /** For those that the game itself moved, the last tick that this accounts for. */
  private readonly excused = new WeakMap<Entity, number>();
  /** Since the last check. */
  private edits: Point[] = [];
  /** Before it. One who is sealed in by those is let out at the start of the next tick. */
  private earlierEdits: Point[] = [];

  constructor(site: WatchedZone) {
    this.site = site;
    site.zone.terrain.store.watch((x, y) => this.edits.push({ x: x + 0.5, y: y + 0.5 }));
  }

  excuse(entity: Entity, forMs = 0): void {
    const { tick, tickRate } = this.site.zone;
    this.excused.set(entity, Math.max(this.excused.get(entity) ?? 0, tick + 1 + Math.ceil((forMs * tickRate) / 1000)));
  }

  check(entities: readonly Entity[]): void {
    const { tick, tickRate } = this.site.zone;
    const walked: { entity: Entity; before: Sighting }[] = [];
    for (const entity of entities) {
      if (entity.kind === "keep") continue;
      const before = this.last.get(entity);
      // With its effects, which `entity.speed` leaves out.
      const speed = insideOf(this.site.zone).population.table.speed[this.slotOf(entity)];
      const now = { ...placeOf(entity), speed, ship: entity.aboard, follows: entity.target !== undefined };
      this.last.set(entity, now);
      const isExcused = tick <= (this.excused.get(entity) ?? -1) || this.edits.length + this.earlierEdits.length > 0;
      if (before && !isExcused && distance(before, now) <= speed / tickRate + ROUNDING) walked.push({ entity, before });
      if (before?.x === now.x && before.y === now.y && before.z === now.z && this.edits.length === 0) continue;
      if (insideOf(this.site.zone).population.table.has(this.slotOf(entity), LEAPING))
        this.site.trial.count("on a ladder");
      else if (!this.isCrossing(entity)) this.checkGround(entity, now);
      if (before && before.ship === now.ship) this.checkSpeed(entity, before, now);
    }
    this.checkSolids(walked);
    [this.earlierEdits, this.edits] = [this.edits, []];
  }

  /** Whether it is stepping between a ship and the ground. */
  private isCrossing(entity: Entity): boolean {
    const { level, slot } = insideOf(this.site.zone).ships.footingOf(this.slotOf(entity));
    return level.movement.population.table.has(slot, LEAPING);
  }

  private checkGround({ id, kind, aboard, airborne }: Entity, { x, y, z }: Position): void {
    const { zone, rules, trial, name } = this.site;
    const radius = (rules.zone.kinds[kind].radius ?? RADIUS) - ROUNDING;
    const floorsIn = (cellX: number, cellY: number): number[] =>
      (aboard?.deck ?? zone.terrain)
        .cellsAt(cellX, cellY)
        .flatMap(({ blocked, door, water, height }) => (blocked || door === "locked" || water > WADE ? [] : height));
    const fail = (what: string): void => trial.fail("walls", `${name}: ${kind} ${id} at ${x}, ${y}, ${z} ${what}.`);
    let isOnFloor = false;
    for (let cellY = Math.floor(y - radius); cellY <= y + radius; cellY++) {
      for (let cellX = Math.floor(x - radius); cellX <= x + radius; cellX++) {
        const gap = Math.hypot(Math.max(cellX - x, 0, x - cellX - 1), Math.max(cellY - y, 0, y - cellY - 1));
        const floors = floorsIn(cellX, cellY);
        if (gap < radius && floors.length === 0) fail(`reaches into the wall or water at ${cellX}, ${cellY}`);
        isOnFloor ||= floors.some((floor) =>
          airborne ? z >= floor && z <= floor + HIGHEST_FLIGHT : Math.abs(z - floor) < ROUNDING,
        );
      }
    }
    if (!isOnFloor) fail("is on no floor");
  }

  /** Only the game's own moves, a player's steering and leaps may put one solid deep into another. */
  private checkSolids(walked: readonly { entity: Entity; before: Sighting }[]): void {
    const { rules, trial, name } = this.site;
    const kindOf = ({ kind }: Entity) => rules.zone.kinds[kind];
    const solids = walked.filter(
      ({ entity, before }) => kindOf(entity).solid && entity.kind !== "hero" && !entity.dead && entity.z === before.z,
    );
    for (const [i, a] of solids.entries()) {
      for (const b of solids.slice(0, i)) {
        const [one, other] = [kindOf(a.entity), kindOf(b.entity)];
        const touching = one.movement ? 1 : (one.radius ?? RADIUS) + (other.radius ?? RADIUS);
        const isAlike = one.movement === other.movement && a.entity.z === b.entity.z;
        if (!isAlike || distance(a.before, b.before) < touching || distance(a.entity, b.entity) > DEEPEST * touching)
          continue;
        if (!a.entity.explain().course && !b.entity.explain().course)
          trial.fail("solids", `${name}: ${a.entity.kind} ${a.entity.id} and ${b.entity.id} walked into each other.`);
      }
    }
  }

  private checkSpeed(entity: Entity, before: Sighting, now: Sighting): void {
    const { zone, trial, name, map } = this.site;
    const stride = Math.max(before.speed, now.speed) / zone.tickRate;
    const metres = distance(before, now);
    if (metres <= stride + ROUNDING || zone.tick <= (this.excused.get(entity) ?? -1)) return;
    const displaced = [...this.edits, ...this.earlierEdits].some(
      (edit) => distance(edit, before) <= EDIT_REACH + stride,
    );
    const follows = before.follows || now.follows;
    const carried = this.edits.length > 0 && (follows || insideOf(zone).carriers.partOf.has(this.slotOf(entity)));
    const ferried = PORTALS[map].some(
      ({ portal, ...area }) =>
        portal.map === undefined &&
        (follows || distance(area as Point, before) <= EDIT_REACH + stride) &&
        distance(portal as Point, now) <= LANDING_REACH + stride,
    );
    if (displaced || carried || ferried) return;
    const way = `from ${before.x}, ${before.y} to ${now.x}, ${now.y}`;
    trial.fail("speed", `${name}: ${entity.kind} ${entity.id} went ${metres} m in a tick of ${stride} m, ${way}.`);
  }

  private slotOf({ id }: Entity): number {
    return insideOf(this.site.zone).population.table.slotOf(id);
  }
}
