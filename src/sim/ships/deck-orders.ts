import { wrapAngle } from "../../base/angles.ts";
import { copyData } from "../../base/plain-data.ts";
import { distance, type Point, type Position } from "../../base/point.ts";
import type { EndReason, OrderEnd } from "../../protocol/order-end.ts";
import { intoBounds } from "../../terrain/walk/nav-agent.ts";
import { ASLEEP, LEAPING, PUSHED } from "../entities/entity-table.ts";
import type { Movement } from "../orders/movement.ts";
import type { Apart, OrderRecord, Pin, Stop } from "../orders/order-handler.ts";
import { patrolOrder } from "../orders/patrol.ts";
import { Deck, type Level } from "./deck.ts";
import { findGangway, type Gangway } from "./gangways.ts";
import type { Ships } from "./ships.ts";

/** How often one whose target is on another level looks for a way there. */
const LOOK_MS = 500;
/** Metres from a gangway within which a body steps over it. */
const AT_GANGWAY = 0.6;
/** Walks to a gangway that had gone or was out of reach, after which an order with stops gives up. */
const MOST_TRIES = 4;
const NOWHERE = { x: 0, y: 0, z: 0 };

/** What a body is doing for its order in the zone. */
interface Errand {
  readonly order: OrderRecord;
  /** The stop that it is for, and the level of that or of its target. */
  readonly stop: Stop | undefined;
  readonly goal: Level | undefined;
  /** Whether the stand-in's order is the whole of it, so that its end is the end. */
  whole: boolean;
  ended?: EndReason | undefined;
  lookAt: number;
  tries: number;
  /** The way over that a pet last saw. */
  gangway?: Gangway;
}

/** Carries out orders on decks, and those that lead onto or off one. It looks at each such body once a tick. */
export class DeckOrders {
  private readonly ships: Ships;
  private readonly movement: Movement;
  private readonly errands = new Map<number, Errand>();
  /** Those on the ground whose orders may lead aboard. */
  private readonly boarders = new Set<number>();

  constructor(ships: Ships) {
    this.ships = ships;
    this.movement = ships.ground.movement;
  }

  /** Ties the stops of a new order to the decks that they lie on. */
  pin(slot: number, order: OrderRecord): void {
    const rule = this.ships.decks.size > 0 ? this.movement.orders.deckRuleOf(order) : undefined;
    rule?.pin(order, (point) => {
      const on = this.ships.landingOn(this.movement.population.kindOf(slot), point);
      return on && { ship: (on.level as Deck).id, x: on.x, y: on.y, z: on.z };
    });
    if (rule?.leadsAboard(order)) this.boarders.add(slot);
  }

  /** The stand-in's order, where that is the whole of what the rider is doing. */
  savedOf(slot: number): OrderRecord | undefined {
    const errand = this.errands.get(slot);
    const riding = this.ships.riders.get(slot);
    if (!riding || !errand?.whole || errand.order !== this.movement.orders.activeOf(slot)) return undefined;
    const isCurrent = (errand.goal ?? riding.level) === riding.level && errand.stop === this.stopOf(errand.order);
    return isCurrent ? riding.level.movement.orders.recordOf(riding.slot) : undefined;
  }

  /** For an entity that has been restored with its order. */
  restore(slot: number, saved: OrderRecord | undefined): void {
    const order = this.movement.orders.recordOf(slot);
    const riding = this.ships.riders.get(slot);
    const isPinned = order && this.movement.orders.deckRuleOf(order)?.leadsAboard(order);
    if (isPinned || (order?.interlude && this.movement.orders.boards(order))) this.boarders.add(slot);
    if (!riding) return;
    const active = order?.interlude ?? order;
    const goal = active && this.levelOf(active);
    const fits = saved?.type === (this.stopOf(active) ? "patrol" : active?.type);
    if (!active || !saved || !fits || (goal ?? riding.level) !== riding.level) {
      riding.level.movement.walking.halt(riding.slot);
      return;
    }
    riding.level.movement.orders.adopt(riding.slot, saved);
    this.errandFor(slot, active, goal).whole = true;
  }

  forget(slot: number): void {
    const { orders, population } = this.movement;
    this.errands.delete(slot);
    this.boarders.delete(slot);
    // A follower on its way to a gangway is not listed under its target.
    for (const other of this.boarders)
      if (orders.recordOf(other)?.target === population.table.id[slot]) orders.end(other, "target-lost");
  }

  onDeckOrderEnded(slot: number, { reason }: OrderEnd): void {
    const errand = this.errands.get(slot);
    if (errand && reason !== "replaced") errand.ended = reason;
  }

  /** Before the zone's searches, so that none is made for a place that only a gangway leads to. */
  step(): void {
    const { ships, boarders } = this;
    const { orders, population } = this.movement;
    for (const slot of ships.riders.keys()) {
      for (const other of orders.about(population.table.id[slot])) boarders.add(other);
      boarders.add(slot);
    }
    if (boarders.size === 0) return;
    // By id, so that a restored zone takes them in the same order.
    const { id } = population.table;
    for (const slot of [...boarders].sort((a, b) => id[a] - id[b])) {
      if (ships.riders.has(slot)) this.guideRider(slot);
      else if (!this.guideBoarder(slot)) {
        boarders.delete(slot);
        this.errands.delete(slot);
      }
    }
  }

  private guideRider(slot: number): void {
    const { orders, population } = this.movement;
    const { level, slot: standIn } = this.ships.footingOf(slot);
    const order = orders.activeOf(slot);
    const rule = orders.deckRuleOf(order);
    if (!order || (rule ? rule.isPaused(order) : population.table.has(slot, ASLEEP))) {
      // A sleeper's wandering or patrol keeps its place on deck.
      const sleeps = order !== undefined && this.savedOf(slot) !== undefined;
      if (sleeps) level.movement.orders.suspend(standIn);
      else if (this.errands.delete(slot)) level.movement.orders.end(standIn, "stopped");
      return;
    }
    const goal = this.goalOf(order);
    const known = this.errands.get(slot);
    const errand = this.errandFor(slot, order, goal?.level);
    if (errand !== known) level.movement.orders.end(standIn, "replaced");
    else level.movement.orders.refresh(standIn);
    if (goal && goal.level !== level) this.reachOver(slot, errand, goal.level, goal.at);
    else if (errand !== known) this.begin(slot, errand, goal?.at);
    else if (errand.ended) this.finish(slot, errand.ended, order);
  }

  /** Returns whether its order may still lead aboard. */
  private guideBoarder(slot: number): boolean {
    const { orders } = this.movement;
    const order = orders.recordOf(slot);
    const rule = orders.deckRuleOf(order);
    const goal = order && (rule || orders.boards(order)) ? this.goalOf(order) : undefined;
    if (!order || !goal) return false;
    if (goal.level === this.ships.ground) {
      if (this.errands.delete(slot) && order.interlude?.type === "patrol") orders.setInterlude(slot, undefined);
      return rule?.leadsAboard(order) ?? false;
    }
    if (!order.interlude && orders.isRunning(slot) && !rule?.isPaused(order))
      this.reachOver(slot, this.errandFor(slot, order, goal.level), goal.level, goal.at);
    return true;
  }

  private errandFor(slot: number, order: OrderRecord, goal: Level | undefined): Errand {
    const stop = this.stopOf(order);
    const known = this.errands.get(slot);
    if (known?.order === order && known.stop === stop && known.goal === goal) return known;
    const errand = { order, stop, goal, whole: false, lookAt: 0, tries: 0 };
    this.errands.set(slot, errand);
    return errand;
  }

  private stopOf(order: OrderRecord | undefined): Stop | undefined {
    return order && this.movement.orders.deckRuleOf(order)?.stopOf(order);
  }

  /** The level that an order leads to: that of its target, or of its next stop. */
  private levelOf(order: OrderRecord): Level | undefined {
    const { ships } = this;
    if (order.target !== undefined) return ships.footingOf(this.movement.population.table.slotOf(order.target)).level;
    const stop = this.stopOf(order);
    return (stop?.pin && ships.deckWithId(stop.pin.ship)) ?? (stop && ships.ground);
  }

  /** That level, and the point of the world there. A pinned stop is brought up to date. */
  private goalOf(order: OrderRecord): { level: Level; at: Point } | undefined {
    const { population, orders } = this.movement;
    const [level, stop] = [this.levelOf(order), this.stopOf(order)];
    if (!level) return undefined;
    if (!stop) return { level, at: population.positionOf(population.table.slotOf(order.target as number)) };
    if (level instanceof Deck) orders.deckRuleOf(order)?.moveStop(order, level.toWorld(stop.pin as Pin));
    return { level, at: stop };
  }

  /** Gives the stand-in an order that lies wholly on its deck. */
  private begin(slot: number, errand: Errand, at: Point | undefined): void {
    const { level, slot: standIn } = this.ships.footingOf(slot);
    const { orders } = level.movement;
    const own = errand.stop ? patrolOrder([level.fromWorld(at as Point)], { mode: "once" }) : copyData(errand.order);
    const place = (point: Point): Position => level.fromWorld(point);
    if (!errand.stop) orders.shift(own, { from: level.movement.terrain.bounds, by: NOWHERE, place, turn: -level.yaw });
    errand.whole = true;
    orders.give(standIn, own);
  }

  private finish(slot: number, reason: EndReason, order: OrderRecord): void {
    const { orders } = this.movement;
    const rule = orders.deckRuleOf(order);
    this.errands.delete(slot);
    if (reason === "stopped") return;
    if (rule) rule.onWalked(slot, order, reason);
    else orders.conclude(slot, reason);
  }

  /** For an order whose goal is on another level: heads for a gangway, or else does what can be done from here. */
  private reachOver(slot: number, errand: Errand, to: Level, goal: Point): void {
    const { population, clock } = this.movement;
    const { level, slot: body } = this.ships.footingOf(slot);
    const { order, stop } = errand;
    if (level.movement.population.table.has(body, LEAPING | PUSHED)) return;
    if (errand.whole) {
      if (errand.ended) this.finish(slot, errand.ended === "arrived" ? "nearest" : errand.ended, order);
      return;
    }
    const isWalking = level instanceof Deck && level.movement.orders.recordOf(body) !== undefined;
    if (stop ? isWalking : clock.tick < errand.lookAt && !errand.ended) return;
    [errand.lookAt, errand.ended] = [clock.after(LOOK_MS), undefined];
    const here = population.positionOf(slot);
    if (!stop && !this.movement.orders.whileApart(slot, order, this.apart(slot, here, goal))) return;
    const open = this.gangwayFor(slot, level, to, here, goal);
    // A pet that was on its way when the ship cast off goes on to where the gangway was, and is put over from there.
    const isPet = order.target !== undefined && this.movement.isCompanion(population.table.id[slot], order.target);
    if (isPet && open) errand.gangway = open;
    const way = open ?? (isPet && errand.gangway?.from.level === level ? errand.gangway : undefined);
    // One that is in the air lands on this side first.
    if (way && level.movement.population.falls.has(body)) this.walkTo(slot, way.from);
    else if (way && distance(level.toWorld(way.from), here) <= AT_GANGWAY) {
      this.errands.delete(slot);
      if (open) this.ships.walkOver(slot, way.to);
      else this.ships.snapOver(slot, way.to);
    } else if (way && (!stop || errand.tries++ < MOST_TRIES)) this.walkTo(slot, way.from);
    else if (this.movement.orders.deckRuleOf(order)?.makesDo(slot, order) === false) return;
    else if (level instanceof Deck) {
      errand.whole = stop !== undefined;
      this.walkTo(slot, level.fromWorld(goal));
    } else if (stop) delete stop.pin;
  }

  /** From one ship to another that it does not touch, the way leads over the ground. */
  private gangwayFor(slot: number, from: Level, to: Level, here: Point, goal: Point): Gangway | undefined {
    const { ground } = this.ships;
    const { index, hull } = this.movement.population.kindOf(slot);
    if (hull) return undefined;
    const direct = findGangway(from, to, index, here, goal);
    if (direct || from === ground || to === ground || !findGangway(ground, to, index, here, goal)) return direct;
    return findGangway(from, ground, index, here, goal);
  }

  private apart(slot: number, here: Position, target: Point): Apart {
    const { level, slot: body } = this.ships.footingOf(slot);
    return {
      here,
      target,
      aboard: level instanceof Deck,
      walkTowards: (point) => this.walkTo(slot, level.fromWorld(point)),
      turnTo: (yaw) => level.movement.population.turn(body, wrapAngle(yaw - level.yaw)),
      halt: () => level.movement.orders.end(body, "replaced"),
    };
  }

  /** A walk on the body's own level, as near as may be to a place there. */
  private walkTo(slot: number, { x, y, z }: Position): void {
    const { level, slot: body } = this.ships.footingOf(slot);
    const { population, orders } = level.movement;
    const { agent } = population.kindOf(body);
    const place = { ...intoBounds(level.movement.terrain.bounds, x, y), z };
    const spot = agent.nearestFreeSpot(place, 8);
    const walk = patrolOrder([spot ? { x: spot.x, y: spot.y, z: agent.levelAt(spot.x, spot.y, spot.layer) } : place], {
      mode: "once",
    });
    if (level instanceof Deck) orders.give(body, walk);
    else orders.setInterlude(slot, walk);
  }
}
