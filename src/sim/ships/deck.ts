import { wrapAngle } from "../../base/angles.ts";
import type { Point, Position } from "../../base/point.ts";
import { type Berth, fromDeck, type Hull, toDeck } from "../../protocol/decks.ts";
import type { OrderEnd } from "../../protocol/order-end.ts";
import { castRay, pointAlong } from "../../terrain/ray.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Population } from "../entities/population.ts";
import { GroupMove } from "../groups/group-move.ts";
import { Falls } from "../movement/falls.ts";
import { Movement } from "../orders/movement.ts";
import { Outline } from "../planning/outline.ts";
import { boundTo, type Plan, planOf, terrainOf } from "./plan.ts";

/** A frame of reference in which bodies move: the zone's ground, or a deck. */
export interface Level {
  readonly movement: Movement;
  readonly falls: Falls;
  /** The way that its +x points in the world, in radians. */
  readonly yaw: number;
  toWorld(place: Point): Position;
  fromWorld(point: Point): Position;
}

/** A body where it moves: for a rider, on its deck, where it has another slot than in the zone. */
export interface Footing {
  readonly level: Level;
  readonly slot: number;
}

export interface DeckListener {
  /** These name entities by id, which is the same on deck and in the zone. */
  onOrderEnded(id: number, end: OrderEnd): void;
  onLanded(id: number, metres: number): void;
  onEdit(deck: Deck): void;
}

/** Metres from a point within which a body that is put on a deck finds room. */
const ROOM_WITHIN = 2;
/** Metres below a ship's own height at which its hull ends. */
const KEEL = 0.25;

/**
 * A ship's floors as a small world that stands still. Riders move in it by the same means as on the ground, and so
 * keep their places exactly, whatever the ship does.
 *
 * It has its own terrain, table and `Movement`, in which a stand-in carries out each rider's order (`sim/ships/`). The
 * rider itself stays in the zone's table, at the place that follows from its stand-in's, so senses, areas and queries
 * need no notion of ships. Replication follows the stand-in, and so a standing rider costs nothing.
 */
export class Deck implements Level, Berth {
  /** The ship's, in the zone. */
  readonly slot: number;
  readonly id: number;
  readonly hull: Hull;
  readonly outline: Outline;
  readonly terrain: Terrain;
  /** Where the ship was when its riders were last brought along. */
  x = 0;
  y = 0;
  z = 0;
  yaw = 0;
  /** The yaw that the ship is turning towards. */
  course = 0;
  /** Radians that it turned in the last tick. */
  turning = 0;
  /** Where its way was last barred, and it planned again. */
  barredAt: Point | undefined = undefined;
  /** The zone's slots of those aboard. */
  readonly riders = new Set<number>();
  private readonly ground: Movement;
  private readonly listener: DeckListener;
  private saved: Plan | undefined;
  private parts: { movement: Movement; falls: Falls } | undefined;

  constructor(ground: Movement, slot: number, plan: Plan, listener: DeckListener) {
    const { table } = ground.population;
    this.ground = ground;
    this.listener = listener;
    this.slot = slot;
    this.id = table.id[slot];
    this.hull = ground.population.kindOf(slot).hull as Hull;
    this.outline = new Outline(ground.terrain, ground.population.kindOf(slot).mover, this.hull);
    this.terrain = terrainOf(plan);
    this.saved = plan;
    this.moveTo({ ...ground.population.positionOf(slot), yaw: table.yaw[slot] });
    this.course = this.yaw;
    this.terrain.store.watch(() => {
      this.saved = undefined;
      listener.onEdit(this);
    });
  }

  /** With the doors that were opened and whatever else has changed. */
  get plan(): Plan {
    this.saved ??= planOf(this.terrain);
    return this.saved;
  }

  get movement(): Movement {
    return (this.parts ?? this.makeParts()).movement;
  }

  get falls(): Falls {
    return (this.parts ?? this.makeParts()).falls;
  }

  /** Metres from the ship within which all of it lies. */
  get reach(): number {
    return (this.hull.length + this.hull.beam) / 2 + 1;
  }

  moveTo({ x, y, z, yaw }: Berth): void {
    [this.x, this.y, this.z, this.yaw] = [x, y, z, wrapAngle(yaw)];
  }

  toWorld(place: Point): Position {
    return fromDeck(this.hull, this, place);
  }

  fromWorld(point: Point): Position {
    return toDeck(this.hull, this, point);
  }

  /** Whether a place of its own lies over or under the ship. */
  covers({ x, y }: Point): boolean {
    return x >= 0 && y >= 0 && x < this.hull.length && y < this.hull.beam;
  }

  /** The share of a line of the world at which it meets the ship, as that lies or lay, or Infinity. */
  meet(from: Position, to: Position, berth: Berth = this): number {
    const [a, b] = [toDeck(this.hull, berth, from), toDeck(this.hull, berth, to)];
    if (a.z < -KEEL && b.z < -KEEL) return Infinity;
    const atKeel = (-KEEL - a.z) / (b.z - a.z);
    const [start, end] = [a.z < -KEEL ? atKeel : 0, b.z < -KEEL ? atKeel : 1];
    const share = castRay(this.terrain.store, pointAlong(a, b, start), pointAlong(a, b, end));
    return share === Infinity ? share : start + (end - start) * share;
  }

  /** Where a body of the kind with this index would stand at a point of the world, if that is on the ship. */
  spotAt(kind: number, point: Point): NavPosition | undefined {
    const { x, y, z } = this.fromWorld(point);
    if (!this.covers({ x, y })) return undefined;
    const { agent } = this.movement.population.kinds[kind];
    return agent.nearestFreeSpot(point.z === undefined ? { x, y } : { x, y, z }, ROOM_WITHIN);
  }

  /** A deck that nobody has boarded costs nothing. */
  private makeParts(): { movement: Movement; falls: Falls } {
    const { ground, terrain, listener } = this;
    const { clock, random, callbacks } = ground;
    const kinds = ground.population.kinds.map((kind) => boundTo(terrain, kind));
    const population = new Population(kinds, ground.population.pull);
    const sim = { terrain, population, clock, random, callbacks };
    const idOf = (slot: number): number => population.table.id[slot];
    this.parts = {
      movement: new Movement(sim, ground.planner.budgets, false, {
        onOrderEnded: (slot, _record, end) => listener.onOrderEnded(idOf(slot), end),
        areaOf: () => undefined,
        screens: () => false,
        isCompanion: ground.isCompanion,
      }),
      falls: new Falls(sim, (slot, metres) => listener.onLanded(idOf(slot), metres)),
    };
    this.parts.movement.orders.register(new GroupMove(this.parts.movement));
    return this.parts;
  }
}
