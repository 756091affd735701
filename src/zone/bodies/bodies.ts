import { heading, wrapAngle } from "../../base/angles.ts";
import { show, WayfareError } from "../../base/errors.ts";
import type { Waypoint } from "../../base/point.ts";
import { contains, length, type Point, type Position } from "../../base/point.ts";
import type { SlotSet } from "../../base/slot-set.ts";
import type { JourneyView } from "../../protocol/journey-view.ts";
import type { EndReason } from "../../protocol/order-end.ts";
import type { Replication } from "../../replication/replication.ts";
import type { Enemies } from "../../sim/ai/enemies.ts";
import type { Minds } from "../../sim/ai/minds.ts";
import { FREE_SPOT_REACH, freeBody } from "../../sim/building/displacement.ts";
import { DEAD, DRIVEN, FAR, LEAPING, PLACED } from "../../sim/entities/entity-table.ts";
import type { IdMaker } from "../../sim/entities/ids.ts";
import type { KindRules } from "../../sim/entities/kind.ts";
import type { Residency } from "../../sim/entities/residency.ts";
import { SpeedEffects } from "../../sim/entities/speed-effects.ts";
import type { Vicinity } from "../../sim/entities/vicinity.ts";
import {
  appendJourney,
  asJourney,
  type JourneyOptions,
  journeyOrder,
  type Passage,
} from "../../sim/journeys/journey-record.ts";
import type { RoadTravel } from "../../sim/journeys/road-travel.ts";
import { describeJourney } from "../../sim/journeys/way-ahead.ts";
import type { Movement } from "../../sim/orders/movement.ts";
import { tagged } from "../../sim/orders/order.ts";
import type { OrderRecord } from "../../sim/orders/order-handler.ts";
import type { DeckOrders } from "../../sim/ships/deck-orders.ts";
import type { GangwayEnd } from "../../sim/ships/gangways.ts";
import type { Ships } from "../../sim/ships/ships.ts";
import { outOfBounds } from "../../terrain/terrain.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { ZoneContext } from "../core/context.ts";
import type { Areas } from "../triggers/areas.ts";
import type { GameTimers } from "../triggers/game-timers.ts";
import type { Watchers } from "../triggers/watchers.ts";
import type { Carriers } from "./carriers.ts";

export interface BodyParts extends ZoneContext {
  readonly ids: IdMaker;
  readonly movement: Movement;
  readonly residency: Residency;
  readonly vicinity: Vicinity;
  readonly roadTravel: RoadTravel | undefined;
  readonly minds: Pick<Minds<never>, "add" | "remove" | "refresh" | "giving" | "states" | "signatureOf">;
  readonly enemies: Enemies;
  readonly timers: GameTimers;
  readonly areas: Areas;
  readonly watchers: Watchers;
  readonly carriers: Carriers;
  readonly ships: Ships;
  readonly deckOrders: DeckOrders;
  readonly replication: Replication;
  /** Entities that a store does not keep. */
  readonly transient: SlotSet;
  noteOrder(slot: number, record: OrderRecord): void;
  onJourneyChanged(slot: number): void;
}

/** Where a body can stand, in the world. On a ship, `aboard` is the same place on its deck. */
export interface Foothold extends NavPosition, Position {
  aboard?: GangwayEnd;
}

/** Metres in a tick that do not turn a placed body at all. */
const TREMBLE = 0.002;
/** Metres a second from which a placed body faces its way at once, and the metres that a slower one takes to turn. */
const BRISK_SPEED = 0.7;
const TURNING_DISTANCE = 0.1;

/** What can happen to an entity as a whole, with every part of the zone kept in step. Arguments are checked already. */
export class Bodies {
  readonly speeds: SpeedEffects;
  private readonly zone: BodyParts;

  constructor(zone: BodyParts) {
    this.zone = zone;
    this.speeds = new SpeedEffects(zone.population, zone.clock, (slot, speed, changed) =>
      this.applySpeed(slot, speed, changed),
    );
  }

  /** The nearest place to `at` where a body of this kind can stand. */
  standingPlace(kind: KindRules, name: string, at: Point, moverHeight?: number): Foothold {
    const { bounds } = this.zone.terrain;
    if (!contains(bounds, at.x, at.y)) throw outOfBounds(name, at.x, at.y, bounds);
    const aboard = this.zone.ships.landingOn(kind, at);
    if (aboard) return { ...aboard.level.toWorld(aboard), layer: 0, aboard };
    const spot = kind.agent.nearestFreeSpot(at, FREE_SPOT_REACH, moverHeight);
    if (spot) return { x: spot.x, y: spot.y, z: kind.agent.levelAt(spot.x, spot.y, spot.layer), layer: spot.layer };
    const cause = `A ${show(kind.name)} has nowhere to stand within ${FREE_SPOT_REACH} m of (${at.x}, ${at.y})`;
    throw new WayfareError("no-room", `${cause}. Choose open ground that is wide and high enough for it.`);
  }

  /** Lets all that watch entities know of one that has appeared. */
  announce(slot: number): void {
    this.zone.watchers.add(slot);
    this.zone.changes?.note(slot);
    this.zone.changes?.doubt(slot);
  }

  spawn(kind: KindRules, at: Foothold, owner: string | undefined, yaw: number): number {
    const { population, ids, residency, minds } = this.zone;
    const slot = population.add(ids.make(kind.type), kind, at, owner);
    population.putDown(slot, at.x, at.y, at.layer);
    population.table.yaw[slot] = wrapAngle(yaw);
    residency.add(slot);
    minds.add(slot);
    return slot;
  }

  remove(slot: number, reason: EndReason): void {
    const { population, movement, residency, minds, vicinity, roadTravel } = this.zone;
    const id = population.table.id[slot];
    this.release(slot, reason);
    this.zone.ships.forget(slot);
    this.zone.deckOrders.forget(slot);
    minds.remove(slot);
    residency.remove(slot);
    vicinity.forget(slot);
    movement.planner.log.forget(slot);
    movement.orders.loseTarget(id);
    this.zone.watchers.forget(slot);
    this.zone.timers.replace(slot, []);
    this.speeds.forget(slot);
    this.zone.replication.forget(slot);
    this.zone.handles.drop(slot);
    this.zone.changes?.forget(slot);
    this.zone.transient.delete(slot);
    roadTravel?.beliefs.forget(id);
    population.remove(slot);
    this.zone.carriers.forget(slot);
  }

  give(slot: number, record: OrderRecord): void {
    const { population, movement, minds, residency } = this.zone;
    this.requireAlive(slot);
    this.requireMobile(slot);
    if (minds.giving === slot) record.fromMind = true;
    movement.orders.give(slot, record);
    if (!record.fromMind) minds.refresh(slot);
    this.zone.noteOrder(slot, record);
    if (record.type !== "journey") return;
    if (population.table.owner[slot] !== undefined) residency.reconsider();
    this.zone.onJourneyChanged(slot);
  }

  /** Checks its arguments. Returns whether that began a journey, and did not add to one. */
  travel(slot: number, to: Waypoint | readonly Waypoint[], options: JourneyOptions): boolean {
    const journey = tagged(journeyOrder(to, options, this.zone.terrain.bounds, this.zone.outside), options);
    this.zone.deckOrders.pin(slot, journey);
    const underWay = asJourney(this.zone.movement.orders.recordOf(slot));
    // A player never adds to what the creature's own mind was doing.
    if (!options.append || !underWay || (underWay.fromMind && this.zone.minds.giving !== slot)) {
      this.give(slot, journey);
      return true;
    }
    appendJourney(underWay, journey);
    this.zone.onJourneyChanged(slot);
    return false;
  }

  journeyOf(slot: number): JourneyView | undefined {
    const { movement, roadTravel } = this.zone;
    const journey = asJourney(movement.orders.recordOf(slot));
    return journey && describeJourney(movement, roadTravel, slot, journey, this.zone.outside?.map);
  }

  setPaused(slot: number, paused: boolean): void {
    const { orders } = this.zone.movement;
    const journey = asJourney(orders.recordOf(slot));
    if (!journey || journey.paused === paused) return;
    orders.suspend(slot);
    journey.paused = paused;
    orders.refresh(slot);
    this.zone.onJourneyChanged(slot);
  }

  private applySpeed(slot: number, speed: number, effectsChanged: boolean): void {
    const { population, movement, roadTravel } = this.zone;
    if (speed === population.table.speed[slot] && !effectsChanged) return;
    const change = (): void => {
      population.table.speed[slot] = speed;
    };
    if (!population.table.has(slot, FAR)) change();
    else roadTravel?.far.changeSpeed(slot, asJourney(movement.orders.recordOf(slot))?.passage as Passage, change);
    population.touched.add(slot);
    this.zone.replication.speedChanged(slot);
    this.zone.changes?.note(slot);
    if (movement.orders.recordOf(slot)?.type === "journey") this.zone.onJourneyChanged(slot);
  }

  teleport(slot: number, to: NavPosition & Pick<Foothold, "aboard">): void {
    this.requireMobile(slot);
    this.release(slot, "stopped");
    this.carry(slot, to);
  }

  /** A jump that the order outlasts. */
  carry(slot: number, to: NavPosition & Pick<Foothold, "aboard">): void {
    const { population, movement, areas, changes, ships } = this.zone;
    const deck = ships.decks.get(slot);
    ships.leave(slot);
    movement.orders.suspend(slot);
    movement.walking.drop(slot);
    population.snapTo(slot, to);
    if (to.aboard) ships.put(slot, to.aboard);
    if (deck) ships.moor(deck);
    for (const rider of deck?.riders ?? []) areas.update(rider, true);
    movement.orders.refresh(slot);
    areas.update(slot, true);
    changes?.note(slot);
  }

  place(slot: number, at: Point, yaw: number | undefined): void {
    const { population } = this.zone;
    const { table } = population;
    const { agent } = population.kindOf(slot);
    this.requireMobile(slot);
    this.release(slot, "stopped");
    this.zone.ships.leave(slot);
    if (yaw !== undefined) population.turn(slot, wrapAngle(yaw));
    else this.turnAlong(slot, at.x - table.x[slot], at.y - table.y[slot]);
    const open = agent.layerOf(at, table.z[slot]);
    const aboard = this.zone.ships.landingOn(population.kindOf(slot), at);
    if (aboard) {
      this.zone.ships.put(slot, aboard);
      return;
    }
    population.putDown(slot, at.x, at.y, open >= 0 ? open : agent.layerNear(at.x, at.y, at.z ?? table.z[slot]));
    if (at.z !== undefined) table.z[slot] = at.z;
    table.setFlag(slot, PLACED, true);
  }

  /** A brisk move turns a placed body at once. A slow one turns it by the metre, so that swaying does not spin it. */
  private turnAlong(slot: number, dx: number, dy: number): void {
    const { population, clock } = this.zone;
    const metres = length(dx, dy);
    if (metres <= TREMBLE) return;
    const [yaw, way] = [population.table.yaw[slot], heading(dx, dy)];
    const brisk = metres * clock.tickRate >= BRISK_SPEED || metres >= TURNING_DISTANCE;
    population.turn(slot, brisk ? way : wrapAngle(yaw + (wrapAngle(way - yaw) * metres) / TURNING_DISTANCE));
  }

  setDead(slot: number, dead: boolean): void {
    const { population, minds, events, enemies, vicinity } = this.zone;
    if (population.table.has(slot, DEAD) === dead) return;
    population.table.setFlag(slot, DEAD, dead);
    population.touched.add(slot);
    this.zone.changes?.note(slot);
    const midStep = population.kindOf(slot).mover.movement !== "free" && this.zone.movement.walking.walkers.has(slot);
    if (dead) this.release(slot, "died");
    if (midStep || population.table.has(slot, LEAPING)) freeBody(population, slot);
    minds.refresh(slot);
    if (dead) events.emit("died", { entity: this.zone.handles.of(slot) });
    else enemies.onArrival(slot, vicinity);
  }

  setDriven(slot: number, driven: boolean): void {
    this.zone.population.table.setFlag(slot, DRIVEN, driven);
    this.zone.population.touched.add(slot);
    this.zone.minds.refresh(slot);
    this.zone.residency.reconsider();
  }

  requireAlive(slot: number): void {
    const { table } = this.zone.population;
    if (table.has(slot, DEAD))
      throw new WayfareError("entity-dead", `Entity ${table.id[slot]} is dead. Call revive() first.`);
  }

  /** For what would take an entity out of the zone by itself. */
  requireSingle(slot: number): void {
    this.requireMobile(slot);
    if (this.zone.ships.decks.has(slot))
      throw new WayfareError("is-carrier", "A ship leaves its zone only by a portal, transfer() or relocate().");
  }

  requireMobile(slot: number): void {
    if (this.zone.carriers.has(slot))
      throw new WayfareError("is-carrier", "A carrier whose kind has no speed moves only by relocate().");
  }

  /** Ends whatever moves the body, at once, even in the middle of a leap or a tile step. */
  private release(slot: number, reason: EndReason): void {
    const { orders, walking, pushes } = this.zone.movement;
    orders.end(slot, reason);
    walking.drop(slot);
    pushes.cancel(slot);
    const riding = this.zone.ships.riders.get(slot);
    riding?.level.movement.orders.end(riding.slot, "stopped");
    riding?.level.movement.pushes.cancel(riding.slot);
  }
}
