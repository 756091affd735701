import { WayfareError } from "../../base/errors.ts";
import { encodeData, isObject, sameBytes } from "../../base/plain-data.ts";
import type { Waypoint } from "../../base/point.ts";
import { type Box, contains, type Point, type Position } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { invalid, requireNumber, requireObject, requirePoint, requireText } from "../../base/validation.ts";
import type { JourneyView } from "../../protocol/journey-view.ts";
import { ASLEEP, DEAD } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { SpeedEffect, SpeedEffectOptions } from "../../sim/entities/speed-effects.ts";
import { answerAttack } from "../../sim/journeys/attack-response.ts";
import { type JourneyOptions, readWaypoints } from "../../sim/journeys/journey-record.ts";
import type { TravelRules } from "../../sim/journeys/travel-options.ts";
import { faceOrder, turnOrder } from "../../sim/orders/face.ts";
import { type FleeOptions, fleeOrder } from "../../sim/orders/flee.ts";
import { type FollowOptions, followOrder } from "../../sim/orders/follow.ts";
import { type Order, type OrderOptions, tagged } from "../../sim/orders/order.ts";
import type { OrderRecord } from "../../sim/orders/order-handler.ts";
import { MAX_PATROL_POINTS, type PatrolOptions, patrolOrder } from "../../sim/orders/patrol.ts";
import type { PushOptions } from "../../sim/orders/pushes.ts";
import { type WanderOptions, wanderOrder } from "../../sim/orders/wander.ts";
import { outOfBounds, type Terrain } from "../../terrain/terrain.ts";
import { type JumpOptions, type Portals, takesFollowers } from "../bodies/portals.ts";
import type { Handles } from "../core/context.ts";
import type { AnyEntity } from "../core/outside.ts";
import { type Destination, type MoveResult, readDestination, requireOutside } from "../core/outside.ts";
import type { ExplainedParts } from "../debug/explanation.ts";
import { type Explanation, explain } from "../debug/explanation.ts";
import type { RecordParts } from "../persistence/entity-record.ts";
import { type EntityRecord, portableRecordOf } from "../persistence/entity-record.ts";
import { relocate } from "./relocation.ts";

export interface EntityParts extends RecordParts, ExplainedParts {
  readonly handles: Handles<Entity>;
  readonly travelRules: TravelRules;
  readonly portals: Portals;
}

/** What can still be read of an entity that has left its zone. */
interface Remains extends Position {
  yaw: number;
  speed: number;
  dead: boolean;
  data: Record<string, unknown>;
}

/** A handle on one entity. Each order replaces the one before. */
export class Entity<Fields = Record<string, unknown>> {
  /** The same after a restart. */
  readonly id: number;
  /** The name of its kind. */
  readonly kind: string;
  /** The account that may order it, if any. */
  readonly owner: string | undefined;
  readonly #zone: EntityParts;
  readonly #slot: number;
  #remains: Remains | undefined;

  /** @internal */
  constructor(zone: EntityParts, slot: number) {
    this.#zone = zone;
    this.#slot = slot;
    this.id = zone.population.table.id[slot];
    this.kind = zone.population.kindOf(slot).name;
    this.owner = zone.population.table.owner[slot];
  }

  /** Metres east, always current. */
  get x(): number {
    return this.#remains?.x ?? this.#zone.population.table.x[this.#settled()];
  }

  /** Metres south, always current. */
  get y(): number {
    return this.#remains?.y ?? this.#zone.population.table.y[this.#settled()];
  }

  /** Metres up, always current. */
  get z(): number {
    return this.#remains?.z ?? this.#zone.population.positionOf(this.#slot).z;
  }

  /** Where it faces, in radians from +x towards +y. */
  get yaw(): number {
    return this.#remains?.yaw ?? this.#zone.population.table.yaw[this.#settled()];
  }

  /** Metres a second at which it walks on ordinary ground, whether it is walking or not, before any speed effect. */
  get speed(): number {
    return this.#remains?.speed ?? this.#zone.bodies.speeds.baseOf(this.#slot);
  }

  /** `speed` with its speed effects counted in, in metres a second. */
  get effectiveSpeed(): number {
    return this.#remains?.speed ?? this.#zone.population.table.speed[this.#slot];
  }

  /** The roots, slows and sprints that it is under, oldest first. */
  get speedEffects(): SpeedEffect[] {
    return this.#remains ? [] : this.#zone.bodies.speeds.list(this.#slot);
  }

  /** True from `kill` until `revive`. */
  get dead(): boolean {
    return this.#remains?.dead ?? this.#zone.population.table.has(this.#slot, DEAD);
  }

  /** Whether it has stopped thinking and moving because no player or owned creature is near. See `sleepBeyond`. */
  get asleep(): boolean {
    return !this.#remains && this.#zone.population.table.has(this.#slot, ASLEEP);
  }

  /** Whether it has left the zone. It can then be read, but not ordered. */
  get removed(): boolean {
    return this.#remains !== undefined;
  }

  /**
   * The game's own state, which is saved with the entity: numbers, bigints, text, booleans, null, undefined, Dates,
   * Uint8Arrays, and arrays, Maps, Sets and plain objects of those. Assigning anything else throws "not-plain-data".
   * Its objects are read through proxies, so copy them with `copyData`, and not with `structuredClone`.
   *
   * - Objects and arrays are read back as proxies. Copy them with `copyData(value)`, since `structuredClone` refuses a
   *   proxy. After `data.bag = bag`, `data.bag` is not `===` to `bag`, but `includes`, `indexOf`, `has` and `get` find
   *   either.
   * - If you put something that cannot be stored into the original `bag`, it is left out and named in the log.
   * - An object in two places is stored twice, and is two objects after a restart.
   */
  get data(): Record<string, unknown> {
    return this.#remains?.data ?? this.#zone.data.open(this.#slot);
  }

  /** In a served world, the map that it is on. */
  get map(): string | undefined {
    return this.#zone.outside?.map;
  }

  /** For a carrier that is not a ship, the cells that it is built on. */
  get area(): Box | undefined {
    const carrier = this.#remains ? undefined : this.#zone.carriers.bySlot.get(this.#slot);
    return carrier && { ...carrier.area };
  }

  /** The ship that it rides. Its `x`, `y` and `z` are the world's all the same. */
  get aboard(): Entity | undefined {
    const ship = this.#remains ? undefined : this.#zone.ships.riders.get(this.#slot)?.level.slot;
    return ship === undefined ? ship : this.#zone.handles.of(ship);
  }

  /** For a ship, those who are aboard. */
  get riders(): Entity[] {
    const deck = this.#remains ? undefined : this.#zone.ships.decks.get(this.#slot);
    return Array.from(deck?.riders ?? [], (slot) => this.#zone.handles.of(slot));
  }

  /** For a ship, its floors, counted from the corner of its plan. Edit them like any terrain. */
  get deck(): Terrain | undefined {
    return this.#remains ? undefined : this.#zone.ships.decks.get(this.#slot)?.terrain;
  }

  /** Whether it is jumping or falling. */
  get airborne(): boolean {
    const footing = this.#remains ? undefined : this.#zone.ships.footingOf(this.#slot);
    return footing?.level.movement.population.falls.has(footing.slot) ?? false;
  }

  /** The order under way, also after a restore. */
  get order(): Order | undefined {
    const { orders } = this.#zone.movement;
    return !this.#remains && orders.recordOf(this.#slot) ? orders.handleOf(this.#slot) : undefined;
  }

  /**
   * Its journey under way: the waypoints, the way ahead and the time left.
   *
   * A point that a portal leads to has `via: "portal"`, and each from there on has its `map`. The estimate assumes the
   * traveller's plain speed, and straight lines where nothing is planned yet.
   */
  get journey(): JourneyView | undefined {
    return this.#remains ? undefined : this.#zone.bodies.journeyOf(this.#slot);
  }

  /** The entity that it is following, fighting, fleeing or facing. */
  get target(): Entity | undefined {
    const id = this.#remains ? undefined : this.#zone.movement.orders.activeOf(this.#slot)?.target;
    return id === undefined ? id : this.#zone.handles.of(this.#zone.population.table.slotOf(id));
  }

  /** The nearest living enemy that it sees within its kind's `notices`. Its order's target counts for 10 s out of sight. */
  get enemy(): Entity | undefined {
    const slot = this.#remains ? NO_SLOT : this.#zone.enemies.nearestTo(this.#slot);
    return slot === NO_SLOT ? undefined : this.#zone.handles.of(slot);
  }

  /** Where its mind last took over: at first, where it was spawned. Without a mind, where it stands. */
  get home(): Position {
    const home = this.#remains ? undefined : this.#zone.minds.states[this.#slot]?.home;
    return home ? { ...home } : { x: this.x, y: this.y, z: this.z };
  }

  /** Answers "why is it standing there?" */
  explain(): Explanation {
    return explain(this.#zone, Entity.slotIn(this.#zone, "This", this));
  }

  /** One of its kind's replicated `fields`. */
  get<Name extends keyof Fields & string>(name: Name): Fields[Name] {
    return this.#zone.replication.getField(Entity.slotIn(this.#zone, "This", this), name) as Fields[Name];
  }

  /** Clients that see the entity get the new value with the next frame. */
  set<Name extends keyof Fields & string>(name: Name, value: Fields[Name]): void {
    this.#act((slot) => {
      const { replication } = this.#zone;
      const before = replication.getField(slot, name);
      replication.setField(slot, name, value);
      const after = replication.getField(slot, name);
      if (after !== before && !(isObject(after) && sameBytes(encodeData(after), encodeData(before))))
        this.#zone.changes?.note(slot);
    });
  }

  /** Raises the zone's "timer" event after `ms` of world time, replacing its timer of that name. */
  setTimer(name: string, ms: number, data?: unknown): void {
    this.#act((slot) => this.#zone.timers.set(slot, name, ms, data));
  }

  /** How long its timer of that name has to run, or 0 without one: a cooldown needs no more than this. */
  timerLeftMs(name: string): number {
    return this.#remains ? 0 : this.#zone.timers.leftMs(this.#slot, name);
  }

  /** Returns whether it had such a timer. */
  clearTimer(name: string): boolean {
    return !this.#remains && this.#zone.timers.clear(this.#slot, name);
  }

  /** A journey through one waypoint or up to 64. */
  travelTo(to: Waypoint | readonly Waypoint[], options: JourneyOptions = {}): Order {
    return this.#act((slot) => {
      this.#zone.bodies.travel(slot, to, options);
      return this.#zone.movement.orders.handleOf(slot);
    });
  }

  /** Keeps up with the target until replaced, or with `once` until within reach. */
  follow(target: AnyEntity, options: FollowOptions & OrderOptions): Order {
    return this.#give(followOrder(this.#otherId("target", target), options, this.#position()), options);
  }

  /** Runs away, never close past the threat. Ends as "arrived" at `distance` from it, or as "stuck" when it cannot. */
  flee(threat: AnyEntity, options: FleeOptions & OrderOptions): Order {
    return this.#give(fleeOrder(this.#otherId("threat", threat), options), options);
  }

  /** Walks to random points within the radius, with pauses, until replaced. */
  wander(options: WanderOptions & OrderOptions): Order {
    return this.#give(wanderOrder(options, this.#position()), options);
  }

  /** Walks through up to 1,024 points. It gets as near as it can to one that is out of reach, and goes on. */
  patrol(points: readonly Point[], options: PatrolOptions & OrderOptions = {}): Order {
    const checked = readWaypoints(points, this.#zone.terrain.bounds, MAX_PATROL_POINTS, "points");
    return this.#give(patrolOrder(checked, options), options);
  }

  /** Stands and turns to a yaw or a point, or keeps facing an entity until replaced. */
  face(towards: number | Point | AnyEntity, options: OrderOptions = {}): Order {
    const record =
      towards instanceof Entity ? faceOrder(this.#otherId("towards", towards)) : turnOrder(towards as number | Point);
    return this.#give(record, options);
  }

  /** Ends its order as "stopped". A leap or a tile step is finished first. */
  stop(): void {
    if (!this.#remains) this.#act((slot) => this.#zone.movement.orders.end(slot, "stopped"));
  }

  /** Holds its journey until `resume`. */
  pause(): void {
    this.#act((slot) => this.#zone.bodies.setPaused(slot, true));
  }

  /** Goes on with the journey that `pause` held. */
  resume(): void {
    this.#act((slot) => this.#zone.bodies.setPaused(slot, false));
  }

  /**
   * Moves it by so many metres, sliding along walls: knockback or a dash. Its order goes on afterwards.
   *
   * The entity slides along walls and goes over ledges that it can drop from, at up to 1,000 m/s, and then goes on with
   * its order. A second push replaces the first.
   */
  push(by: { x: number; y: number }, options: PushOptions = {}): void {
    this.#act((slot) => {
      this.#zone.bodies.requireAlive(slot);
      this.#zone.bodies.requireMobile(slot);
      this.#zone.ships.push(slot, requirePoint("by", by), options);
    });
  }

  /** In metres a second, capped at its kind's `maxSpeed`. */
  setSpeed(speed: number): void {
    this.#act((slot) => this.#zone.bodies.speeds.setBase(slot, requireNumber("speed", speed, { min: 0 })));
  }

  /**
   * Multiplies its speed, up to its kind's `maxSpeed`. Effects of different names stack, and one of the same name is
   * replaced. They are stored and go with it to other zones, and clients know in advance when they end.
   */
  addSpeedEffect(name: string, options: SpeedEffectOptions): void {
    const { factor, durationMs } = requireObject("options", options);
    requireText("name", name, MAX_NAME_LENGTH);
    requireNumber("factor", factor, { min: 0, max: 1000 });
    if (durationMs !== undefined) requireNumber("durationMs", durationMs, { min: 0, max: 1e12 });
    this.#act((slot) => this.#zone.bodies.speeds.add(slot, name, factor, durationMs));
  }

  /** Ends a speed effect early. Returns whether it had one of that name. */
  removeSpeedEffect(name: string): boolean {
    return !this.#remains && this.#act((slot) => this.#zone.bodies.speeds.remove(slot, name));
  }

  /** A jump to the nearest free spot: clients snap. Its order ends as "stopped". */
  teleport(to: Point, options: JumpOptions = {}): void {
    const { bodies, population, portals } = this.#zone;
    this.#act((slot) => {
      const at = bodies.standingPlace(population.kindOf(slot), "to", requirePoint("to", to), this.z);
      const party = takesFollowers(options) ? portals.partyOf(slot, () => true) : [];
      bodies.teleport(slot, at);
      portals.bring(party.slice(1), at);
    });
  }

  /**
   * Motion from the game's own physics, taken as it is: clients smooth it. Its order ends as "stopped". Without a `yaw`
   * it faces the way that it moves: at once from 0.7 m/s, and otherwise over about 0.1 m, so that swaying does not spin it.
   */
  place(at: Point & { yaw?: number }): void {
    const point = requirePoint("at", at);
    const { bounds } = this.#zone.terrain;
    if (!contains(bounds, point.x, point.y)) throw outOfBounds("at", point.x, point.y, bounds);
    const yaw = at.yaw === undefined ? undefined : requireNumber("at.yaw", at.yaw);
    this.#act((slot) => this.#zone.bodies.place(slot, point, yaw));
  }

  /** Reports an attack. A traveller answers it as its journey or its kind says. */
  attackedBy(attacker: AnyEntity): void {
    const id = this.#otherId("attacker", attacker);
    this.#act((slot) => {
      answerAttack(this.#zone.movement, this.#zone.travelRules, slot, id);
      this.#zone.events.emit("attacked", { entity: this as Entity, attacker: attacker as Entity });
    });
  }

  /** Stops it, and ends its order as "died". It stays in the zone. */
  kill(): void {
    this.#act((slot) => this.#zone.bodies.setDead(slot, true));
  }

  /** Undoes `kill`. */
  revive(): void {
    this.#act((slot) => this.#zone.bodies.setDead(slot, false));
  }

  /** Takes it out of the zone, and ends its order as "removed". The handle can still be read. */
  remove(): void {
    if (!this.#remains) this.#act((slot) => this.#zone.bodies.remove(slot, "removed"));
  }

  /** Takes it out of the zone, as plain data for `admit` in this zone or another. Its order ends as "transferred". */
  withdraw(): EntityRecord {
    return this.#act((slot) => {
      this.#zone.bodies.requireSingle(slot);
      const record = portableRecordOf(this.#zone, slot);
      this.#zone.bodies.remove(slot, "transferred");
      return record;
    });
  }

  /** Sends it to another map or instance of a served world, with its id, data and player. This handle is then removed. */
  transfer(to: Destination & { map: string }, options: JumpOptions = {}): Promise<MoveResult> {
    const followers = takesFollowers(options) ? () => true : undefined;
    const outside = requireOutside(this.#zone.outside, "transfer()");
    const destination = { map: outside.map, ...readDestination("to", to, outside) };
    return this.#act((slot) => {
      this.#zone.bodies.requireMobile(slot);
      return outside.transfer(this, destination, { followers });
    });
  }

  /**
   * Moves a carrier, its parts and all that is inside it, so that its middle cell is at `to`: whole or not at all.
   *
   * A carrier's plan may be up to 256 cells a side.
   *
   * The building, its parts, and whatever stands inside go whole or not at all, to a map that is generated first if
   * need be. Players inside keep their connections, and one who logged out inside wakes inside. On an instanced map,
   * the carrier decides the instance, and its lockout binds the owners of all aboard, logged in or not.
   */
  relocate(to: Destination): Promise<MoveResult> {
    return this.#act((slot) => relocate(this.#zone, slot, readDestination("to", to, this.#zone.outside)));
  }

  /** @internal */
  detach(): void {
    const { yaw, speed, dead, data } = this;
    this.#remains = { ...this.#position(), yaw, speed, dead, data };
  }

  /** @internal The slot of an entity that is in `zone`. Errors call it `name`. */
  static slotIn(zone: EntityParts, name: string, entity: AnyEntity): number {
    if (!(entity instanceof Entity)) throw invalid(name, "an entity, as zone.spawn gives", entity);
    if (entity.#zone !== zone)
      throw new WayfareError("other-zone", `${name} (entity ${entity.id}) belongs to another zone.`);
    if (entity.#remains) throw new WayfareError("entity-removed", `${name} (entity ${entity.id}) has left the zone.`);
    return entity.#slot;
  }

  #settled(): number {
    this.#zone.population.settle(this.#slot);
    return this.#slot;
  }

  #position(): Position {
    return this.#zone.population.positionOf(Entity.slotIn(this.#zone, "This", this));
  }

  #otherId(name: string, other: AnyEntity): number {
    Entity.slotIn(this.#zone, name, other);
    if (other === this) throw new WayfareError("invalid-argument", `${name} must be another entity than this one.`);
    return other.id;
  }

  #act<Result>(action: (slot: number) => Result): Result {
    const slot = Entity.slotIn(this.#zone, "This", this);
    return this.#zone.callbacks.run(() => action(slot));
  }

  #give(record: OrderRecord, options: OrderOptions): Order {
    return this.#act((slot) => {
      this.#zone.bodies.give(slot, tagged(record, options));
      return this.#zone.movement.orders.handleOf(slot);
    });
  }
}
