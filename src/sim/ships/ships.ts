import { cosine, sine, wrapAngle } from "../../base/angles.ts";
import { assert } from "../../base/assert.ts";
import { distance, distanceToSegment, type Point, type Position } from "../../base/point.ts";
import { HEIGHT_UNITS } from "../../motion/air.ts";
import { fromDeck, type Hull } from "../../protocol/decks.ts";
import type { OrderEnd } from "../../protocol/order-end.ts";
import { intoBounds, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { freeBody } from "../building/displacement.ts";
import { ABOARD, DEAD, LEAPING, PLACED } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Fall } from "../entities/population.ts";
import { Falls } from "../movement/falls.ts";
import type { Movement } from "../orders/movement.ts";
import type { PushOptions } from "../orders/pushes.ts";
import { lengthAhead, pointAt } from "../trails/trails.ts";
import { Deck, type DeckListener, type Footing, type Level } from "./deck.ts";
import { type GangwayEnd, landingAt, stepAcross } from "./gangways.ts";
import { helmFor, turnedTowards, wayHeld } from "./helm.ts";
import type { Plan } from "./plan.ts";

export interface ShipListener {
  /** What a store keeps of a ship or a rider has changed, other than by moving. */
  onChanged(slot: number): void;
  onLanded(slot: number, metres: number): void;
  /** The order that a rider had on deck has ended. */
  onDeckOrderEnded(slot: number, end: OrderEnd): void;
  /** A rider's home, which sails with it. */
  homeOf(slot: number): Position | undefined;
}

/** A body on a deck. */
export interface Riding extends Footing {
  readonly level: Deck;
}

/** The flight of a body on one level, if it is in the air, in the heights of another. */
function fallOn(to: Level, from: Level, body: number): Fall | undefined {
  const fall = from.movement.population.falls.get(body);
  const lift = Math.round(to.fromWorld(from.toWorld({ x: 0, y: 0, z: 0 })).z * HEIGHT_UNITS);
  return fall && { ...fall, z: fall.z + lift, top: fall.top + lift };
}

/**
 * Carriers that move, and who is aboard. A rider is an entity of the zone like any other, whose place there follows
 * from that of its stand-in on the deck. Its order waits in the zone, while `DeckOrders` has the stand-in carry it out.
 */
export class Ships {
  /** By the ship's slot. */
  readonly decks = new Map<number, Deck>();
  /** By the rider's slot. */
  readonly riders = new Map<number, Riding>();
  readonly ground: Level;
  private readonly listener: ShipListener;
  private readonly deckListener: DeckListener;
  private readonly edited = new Set<Deck>();
  /** The ships whose course the helm has set in this tick. */
  private readonly steered = new Set<Deck>();
  private boardings = 0;

  constructor(movement: Movement, listener: ShipListener) {
    const { table } = movement.population;
    const same = ({ x, y, z = 0 }: Point): Position => ({ x, y, z });
    const falls = new Falls(movement, listener.onLanded);
    this.listener = listener;
    this.ground = { movement, falls, yaw: 0, toWorld: same, fromWorld: same };
    this.deckListener = {
      onOrderEnded: (id, end) => listener.onDeckOrderEnded(table.slotOf(id), end),
      onLanded: (id, metres) => listener.onLanded(table.slotOf(id), metres),
      onEdit: (deck) => {
        this.edited.add(deck);
        if (this.decks.get(deck.slot) === deck) listener.onChanged(deck.slot);
      },
    };
  }

  /** For an entity that has a ship's rules. */
  launch(slot: number, plan: Plan): Deck {
    const deck = new Deck(this.ground.movement, slot, plan, this.deckListener);
    this.decks.set(slot, deck);
    return deck;
  }

  deckWithId(id: number): Deck | undefined {
    return this.decks.get(this.ground.movement.population.table.slotOf(id));
  }

  footingOf(slot: number): Footing {
    return this.riders.get(slot) ?? { level: this.ground, slot };
  }

  /** Whether a ship is on a line, other than those with these hulls. */
  screens(from: Position, to: Position, own: Hull | undefined, other: Hull | undefined): boolean {
    for (const deck of this.decks.values()) {
      const isNear = distanceToSegment(deck.x, deck.y, from.x, from.y, to.x, to.y) <= deck.reach;
      if (isNear && deck.hull !== own && deck.hull !== other && deck.meet(from, to) < 1) return true;
    }
    return false;
  }

  /** Where on a ship a body would stand at a point. With a height, the deck must be nearer to that than the ground is. */
  landingOn(kind: KindRules, point: Point): GangwayEnd | undefined {
    if (kind.hull || kind.mover.flies === true) return undefined;
    for (const level of this.decks.values()) {
      const spot = distance(level, point) <= level.reach ? level.spotAt(kind.index, point) : undefined;
      if (!spot) continue;
      const z = level.movement.population.kinds[kind.index].agent.levelAt(spot.x, spot.y, spot.layer);
      const below = point.z === undefined ? -1 : kind.agent.layerOf(point);
      const offGround = below < 0 ? Infinity : Math.abs(kind.agent.levelAt(point.x, point.y, below) - (point.z ?? 0));
      if (Math.abs(level.z + z - (point.z ?? 0)) <= offGround) return { ...spot, z, level };
    }
    return undefined;
  }

  /** Puts a body on a level at once. It keeps its facing in the world, its order, and with `fall` its flight. */
  put(slot: number, { level, x, y, z, layer }: GangwayEnd, fall?: Fall): void {
    const { population, orders, walking, pushes } = this.ground.movement;
    const { table } = population;
    const yaw = wrapAngle(table.yaw[slot] - level.yaw);
    this.leave(slot);
    orders.suspend(slot);
    walking.drop(slot);
    pushes.cancel(slot);
    population.setFall(slot, undefined);
    if (level instanceof Deck) {
      const onDeck = level.movement.population;
      const standIn = onDeck.add(table.id[slot], onDeck.kinds[table.kind[slot]], { x, y, z, layer }, table.owner[slot]);
      // Whoever had that slot before was somewhere else.
      onDeck.table.snaps[standIn] = ++this.boardings;
      onDeck.table.yaw[standIn] = yaw;
      onDeck.table.speed[standIn] = table.speed[slot];
      level.riders.add(slot);
      this.riders.set(slot, { level, slot: standIn });
      table.flags[slot] = (table.flags[slot] & ~(LEAPING | PLACED)) | ABOARD;
    }
    const { slot: body } = this.footingOf(slot);
    level.movement.population.putDown(body, x, y, layer);
    if (fall && fall.z > z * HEIGHT_UNITS) level.movement.population.setFall(body, fall);
    if (level instanceof Deck) this.bringAlong(slot);
    this.listener.onChanged(slot);
  }

  /** Has a body walk over from where it is to a place on another level. */
  walkOver(slot: number, to: GangwayEnd): void {
    const { level, ...end } = to;
    const start = { ...level.fromWorld(this.ground.movement.population.positionOf(slot)), layer: to.layer };
    this.put(slot, to);
    const { population, walking } = level.movement;
    const { slot: body } = this.footingOf(slot);
    const { version } = population.kindOf(body).agent.walk;
    population.shift(body, start.x, start.y);
    population.table.z[body] = start.z;
    population.table.setFlag(body, LEAPING, true);
    walking.adopt(body, { points: [start, { ...end, via: "jump" }], next: 1, continues: false, version }, true);
    if (level instanceof Deck) this.bringAlong(slot);
    this.ground.movement.orders.refresh(slot);
  }

  /** Puts a body at or near a place on another level, however far off. Watchers see a jump. */
  snapOver(slot: number, to: GangwayEnd): void {
    const { population, orders } = this.ground.movement;
    this.put(slot, to);
    freeBody(to.level.movement.population, this.footingOf(slot).slot);
    population.table.snaps[slot]++;
    orders.refresh(slot);
  }

  /**
   * Before a step of steering towards `yaw` that ends at `to`: sets a ship's course, and returns where the step may end.
   * The player predicts by the beam alone, so the helm looks ahead, and holds the ship back only as a last resort.
   */
  drive(slot: number, to: NavPosition, yaw: number): NavPosition {
    const { population, clock } = this.ground.movement;
    const deck = this.decks.get(slot);
    const stride = deck ? population.speedOf(slot) / clock.tickRate : 0;
    if (!deck || stride === 0) return to;
    const { agent } = population.kindOf(slot);
    const turn = deck.hull.turnRate / clock.tickRate;
    const berth = { ...population.positionOf(slot), yaw: deck.yaw };
    const held = wayHeld(agent, to, yaw, stride, turn);
    const { course, way } = helmFor(deck.outline, berth, held, stride, turn, pointAt(agent, to));
    deck.course = course;
    this.steered.add(deck);
    return way === "clear" ? to : population.spotOf(slot);
  }

  /** After a step of steering towards `yaw` in the world: boards a deck that it is over, or crosses where it was `blocked`. */
  afterStep(slot: number, yaw: number, blocked: boolean): void {
    const { population } = this.ground.movement;
    const kind = population.kindOf(slot);
    if (this.decks.size === 0 || kind.hull || kind.mover.flies === true) return;
    const { level: from, slot: body } = this.footingOf(slot);
    const feet = from.toWorld(from.movement.population.positionOf(body));
    const isInAir = from.movement.population.falls.has(body);
    for (const to of [...this.decks.values(), this.ground]) {
      if (to === from || (to instanceof Deck && distance(to, feet) > to.reach + 2 * kind.mover.radius + 2)) continue;
      const over = from === this.ground ? landingAt(to, kind.index, feet, isInAir) : undefined;
      // A ship that passes under a bridge takes nobody off it.
      const isOnTop = over && to.toWorld(over).z >= kind.agent.levelAt(feet.x, feet.y, population.table.layer[slot]);
      const landing = isOnTop ? over : blocked ? stepAcross(from, to, kind.index, feet, yaw, isInAir) : undefined;
      if (!landing) continue;
      population.turn(slot, wrapAngle(yaw));
      this.put(slot, landing, fallOn(to, from, body));
      return;
    }
  }

  /** Has a rider face a way on its deck. */
  turn(slot: number, yaw: number): void {
    const { level, slot: standIn } = this.footingOf(slot);
    level.movement.population.turn(standIn, yaw);
    this.bringAlong(slot);
  }

  /** `by` is in the world. */
  push(slot: number, by: Point, options: PushOptions): void {
    const { level, slot: body } = this.footingOf(slot);
    const [cos, sin] = [cosine(level.yaw), sine(level.yaw)];
    const turned = level === this.ground ? by : { x: by.x * cos + by.y * sin, y: by.y * cos - by.x * sin };
    level.movement.pushes.push(body, turned, options);
  }

  /** Takes a rider off its deck. The caller gives it a place on the ground. */
  leave(slot: number): void {
    const riding = this.riders.get(slot);
    if (!riding) return;
    const { population, orders, walking, pushes, planner } = riding.level.movement;
    this.riders.delete(slot);
    riding.level.riders.delete(slot);
    for (const other of [riding.slot, ...orders.about(population.table.id[riding.slot])]) orders.end(other, "stopped");
    walking.drop(riding.slot);
    pushes.cancel(riding.slot);
    planner.log.forget(riding.slot);
    population.remove(riding.slot);
    this.ground.movement.population.table.setFlag(slot, ABOARD, false);
    this.listener.onChanged(slot);
  }

  /** For an entity that is leaving the zone. Those aboard a ship are put on the nearest ground. */
  forget(slot: number): void {
    const { population, orders } = this.ground.movement;
    this.leave(slot);
    for (const rider of this.decks.get(slot)?.riders ?? []) {
      const { level, slot: standIn } = this.footingOf(rider);
      const fall = fallOn(this.ground, level, standIn);
      this.leave(rider);
      freeBody(population, rider);
      if (fall) {
        // One that the bank is too high for lands on it in the next tick.
        const { x, y, layer } = population.spotOf(rider);
        const floor = Math.floor(population.kindOf(rider).agent.levelAt(x, y, layer) * HEIGHT_UNITS);
        population.setFall(rider, { ...fall, z: Math.max(fall.z, floor), steeredAt: undefined });
      }
      orders.refresh(rider);
    }
    this.decks.delete(slot);
  }

  /** Turns a ship that has just been put down to the nearest yaw at which it fits there. */
  moor(deck: Deck): void {
    const { population } = this.ground.movement;
    const yaw = deck.outline.nearest(population.positionOf(deck.slot), deck.yaw, deck.course) ?? deck.yaw;
    if (yaw !== deck.yaw) population.turn(deck.slot, yaw);
    this.follow(deck, yaw === deck.yaw ? 0 : Math.PI);
  }

  /** Before the zone's bodies move: sets the course of each ship that is under way, and holds back those that must turn first. */
  steer(): void {
    const { population, walking, orders, clock } = this.ground.movement;
    for (const deck of this.decks.values()) {
      const { slot, hull } = deck;
      const trail = population.table.trail[slot];
      const stride = population.speedOf(slot) / clock.tickRate;
      if (!trail) continue;
      if (deck.barredAt && distance(deck, deck.barredAt) > 3 * hull.length) deck.barredAt = undefined;
      const { course, way } = helmFor(deck.outline, deck, trail, stride, hull.turnRate / clock.tickRate);
      deck.course = course;
      this.steered.add(deck);
      if (way === "waits") walking.startFrom(slot, clock.tick);
      if (way !== "barred") continue;
      const isThere = !trail.continues && lengthAhead(deck, trail) <= hull.length / 2;
      walking.drop(slot);
      // A new plan starts from how the ship lies now, and may back it off to try again. Once in one place is enough.
      const isAgain = deck.barredAt !== undefined && distance(deck, deck.barredAt) < hull.length;
      deck.barredAt = isThere || isAgain ? undefined : { x: deck.x, y: deck.y };
      orders.tell(slot, isThere ? "onTrailCrowded" : isAgain ? "onTrailBlocked" : "onTrailBroken");
    }
  }

  /** After the zone's bodies have moved: turns each ship, moves those on its deck, and brings them along. */
  step(): void {
    this.ground.falls.step();
    if (this.decks.size === 0) return;
    for (const deck of this.decks.values()) {
      this.follow(deck, deck.hull.turnRate / this.ground.movement.clock.tickRate);
      if (deck.riders.size > 0) this.moveRiders(deck);
    }
    this.edited.clear();
    this.steered.clear();
  }

  /** Brings a deck and its riders to where the ship now is, having turned it by up to `most` radians. */
  follow(deck: Deck, most = 0): void {
    const { population } = this.ground.movement;
    const { table } = population;
    const place = population.positionOf(deck.slot);
    if (!this.steered.has(deck)) {
      // Whatever else steers the ship turns it at once. That is taken as its course, as far as there is room to swing.
      if (table.yaw[deck.slot] !== deck.yaw) deck.course = table.yaw[deck.slot];
      if (deck.course !== deck.yaw && deck.outline.fits(place, deck.yaw))
        deck.course = deck.outline.swing(place, deck.yaw, deck.course);
    }
    const yaw = turnedTowards(deck.yaw, deck.course, most);
    const berth = { ...place, yaw };
    deck.turning = wrapAngle(yaw - deck.yaw);
    const stays = berth.x === deck.x && berth.y === deck.y && berth.z === deck.z && yaw === deck.yaw;
    if (stays && table.yaw[deck.slot] === yaw) return;
    for (const rider of deck.riders) {
      const home = this.listener.homeOf(rider);
      if (home) Object.assign(home, fromDeck(deck.hull, berth, deck.fromWorld(home)));
    }
    deck.moveTo(berth);
    population.turn(deck.slot, deck.yaw);
    for (const rider of deck.riders) this.bringAlong(rider);
  }

  /** Throws unless riders, their stand-ins and their decks agree. */
  validate(): void {
    const { table } = this.ground.movement.population;
    for (const slot of table.slots()) assert(table.has(slot, ABOARD) === this.riders.has(slot), "a rider is flagged");
    for (const [slot, { level, slot: standIn }] of this.riders) {
      assert(this.decks.get(level.slot) === level && level.riders.has(slot), "a rider's ship is in the zone");
      assert(level.movement.population.table.id[standIn] === table.id[slot], "a rider has its stand-in");
    }
    for (const deck of this.decks.values()) if (deck.riders.size > 0) deck.movement.population.validate();
  }

  private moveRiders(deck: Deck): void {
    const { table } = this.ground.movement.population;
    const { movement } = deck;
    const { population, walking, orders } = movement;
    for (const rider of deck.riders) {
      const { slot } = this.footingOf(rider);
      if (
        population.table.speed[slot] !== table.speed[rider] ||
        population.table.has(slot, DEAD) !== table.has(rider, DEAD)
      )
        population.touched.add(slot);
      population.table.speed[slot] = table.speed[rider];
      population.table.setFlag(slot, DEAD, table.has(rider, DEAD));
      if (!this.edited.has(deck) || population.table.has(slot, LEAPING)) continue;
      walking.doubt(slot);
      if (!freeBody(population, slot)) continue;
      walking.drop(slot);
      orders.tell(slot, "onTrailBroken");
    }
    movement.planner.budgets = this.ground.movement.planner.budgets;
    orders.runTimers();
    movement.search();
    movement.move();
    deck.falls.step();
    population.crossed.clear();
    for (const rider of deck.riders) if (population.touched.has(this.footingOf(rider).slot)) this.bringAlong(rider);
  }

  private bringAlong(slot: number): void {
    const { population, terrain } = this.ground.movement;
    const { level, slot: standIn } = this.footingOf(slot);
    const onDeck = level.movement.population;
    const at = level.toWorld(onDeck.positionOf(standIn));
    // A bow may reach over the edge of the world.
    const { x, y } = intoBounds(terrain.bounds, at.x, at.y);
    population.shift(slot, x, y);
    population.table.z[slot] = at.z;
    population.table.yaw[slot] = wrapAngle(onDeck.table.yaw[standIn] + level.yaw);
  }
}
