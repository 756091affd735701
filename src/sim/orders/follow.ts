import { distance, type Point, type Position } from "../../base/point.ts";
import { requireBoolean, requireChoice, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { DEAD, type Trail } from "../entities/entity-table.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import { lengthAhead } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";
import { type Apart, type OrderHandler, type OrderRecord, type Shift, shiftPoint } from "./order-handler.ts";
import { readGiveUp, runsOutOfPatience, type Striving } from "./patience.ts";
import { type PlaceListener, Places } from "./places.ts";
import { Reach } from "./reach.ts";

const LOOK_INTERVAL_MS = 200;
/** Metres. */
const FAR_BEHIND = 4;
/** Failed searches in a row after which a `once` order gives up. */
const MOST_FAILURES = 6;
/** The cosine of how far off its target a straight course may point: about 20 degrees. */
const COURSE_COSINE = 0.94;
/** A follower that others kept from its target looks this often for a way on, or when that has moved so many metres. */
const CROWDED_REST_MS = 1000;
const RESTING_SLACK = 1;
/** Metres out of reach within which a solid picks its place: as it comes, and once others have stopped it. */
const APPROACH = 4;
const STOPPED_APPROACH = 12;
/** Seconds. */
const MAKING_DO = 0.7;
const CHASE_PATIENCE_MS = 60_000;
/** Patience runs out this many times faster while there is no room within reach. */
const CROWDED_OUT = 12;
/** Patience is not spent on the way to a target that stands, so each trail that is lost costs some, or that might never end. */
const SETBACK_MS = { broken: 500, blocked: 10_000 };
const MEASURES = ["centre", "edge"] as const;

/** For `follow`. */
export interface FollowOptions {
  /** Its reach: metres from its own centre. */
  within: number;
  /**
   * What that is measured to: the target's "centre" (the default), or its "edge". The edge is a carrier's `area`, or
   * else the kind's `footprint`, or else its `radius`.
   */
  to?: (typeof MEASURES)[number];
  /** Whether a target that it cannot see can be within reach. Default: its kind's `reachesThroughWalls`. */
  throughWalls?: boolean;
  /** Ends as "arrived" on coming within reach. Default false: it keeps up until replaced. */
  once?: boolean;
  /** With `once`, ends as "stuck" when it has come no nearer a target that keeps going for this long. Default 60,000. */
  giveUpAfterMs?: number;
  /** Ends as "leashed" when the chase takes it more than this many metres from `leashFrom`. Default: no limit. */
  leash?: number;
  /** Default: where it starts, or in a mind its home. After a portal it is where it came out. */
  leashFrom?: Point;
}

export interface FollowRecord extends OrderRecord, Omit<FollowOptions, "leashFrom">, Striving {
  readonly once: boolean;
  readonly leash: number;
  readonly type: "follow";
  readonly target: number;
  readonly origin: Point;
  /** Where the target was when the trail was laid, and whether that runs straight at it. */
  sought?: Point;
  straight: boolean;
  /** While other solids keep it from the target, the tick at which it next looks for a way on. Otherwise 0. */
  restsUntil: number;
  /** Set while it looks for a clear line to a target that it cannot get to. */
  cutOff?: boolean;
  /** In a fight, the tick at which it is over unless renewed. A fight also ends with the target's death. */
  fightsUntil?: number;
}

export function followOrder(target: number, options: FollowOptions, here: Point): FollowRecord {
  const { within, once = false, leash = Infinity, leashFrom, to, throughWalls } = requireObject("options", options);
  return {
    type: "follow",
    target,
    within: requireNumber("within", within, { above: 0 }),
    to: to === undefined ? to : requireChoice("to", to, MEASURES),
    throughWalls: throughWalls === undefined ? throughWalls : requireBoolean("throughWalls", throughWalls),
    giveUpAfterMs: readGiveUp(options.giveUpAfterMs),
    once: requireBoolean("once", once),
    leash: requireNumber("leash", leash, { above: 0, unlimited: true }),
    origin: leashFrom === undefined ? here : requirePoint("leashFrom", leashFrom),
    sought: undefined,
    straight: false,
    restsUntil: 0,
  };
}

/**
 * Keeps up with another entity: straight at it where the line is clear, down a flow field where many follow it, and
 * otherwise by a search of its own. Solids that come up to a standing target each take a place of their own.
 */
export class Follow implements OrderHandler<FollowRecord>, PathRequest, PlaceListener {
  readonly type = "follow";
  readonly idle = false;
  readonly boards = true;
  private readonly context: OrderContext;
  private readonly places: Places;
  private readonly lookTicks: number;

  constructor(context: OrderContext) {
    this.context = context;
    this.places = new Places(context, this);
    this.lookTicks = context.clock.ticksIn(LOOK_INTERVAL_MS);
  }

  shift({ origin }: FollowRecord, shift: Shift): void {
    shiftPoint(origin, shift);
  }

  emerge({ origin }: FollowRecord, at: Position): void {
    Object.assign(origin, at);
  }

  whileApart(slot: number, record: FollowRecord, { here, target, aboard, halt }: Apart): boolean {
    const { orders, population, clock, isCompanion } = this.context;
    // A pet that made do with being in reach would be left behind when the ship casts off.
    if (isCompanion(population.table.id[slot], record.target)) return true;
    const inReach = this.reachOf(slot, record).holds(here);
    const isOver = this.isFightOver(record);
    if (!aboard) return !isOver && !inReach;
    if (isOver || (record.once && inReach)) orders.conclude(slot, "arrived");
    else if (inReach) halt();
    else if (record.once && runsOutOfPatience(record, clock, -distance(here, target), 1, CHASE_PATIENCE_MS))
      orders.conclude(slot, "stuck");
    else return true;
    return false;
  }

  start(slot: number, record: FollowRecord): void {
    this.context.flows.join(slot, record.target);
    this.places.join(slot, record.target, record);
    this.context.orders.wakeAt(slot, 0);
  }

  stop(slot: number): void {
    this.context.flows.leave(slot);
    this.places.leave(slot);
  }

  onTimer(slot: number, record: FollowRecord): void {
    this.look(slot, record, false);
  }

  onTrailShort(slot: number, record: FollowRecord): void {
    if (!this.context.planner.isAsking(slot)) this.look(slot, record, true);
  }

  onTrailBroken(slot: number, record: FollowRecord): void {
    if (record.strife) record.strife.spentMs += SETBACK_MS.broken;
    this.look(slot, record, true);
  }

  onTrailEnd(slot: number, record: FollowRecord): void {
    this.look(slot, record, true);
  }

  onTrailCrowded(slot: number, record: FollowRecord): void {
    const reach = this.reachOf(slot, record);
    // A trail down a flow field may end in a crush half way. One that stood there would stop all who come behind.
    if (this.mayWait(slot, reach)) this.rest(slot, record, reach);
    else this.look(slot, record, true);
  }

  onTrailBlocked(slot: number, record: FollowRecord): void {
    if (record.strife) record.strife.spentMs += SETBACK_MS.blocked;
    if (record.once && !this.places.hasRivals(slot)) this.context.orders.conclude(slot, "stuck");
    else this.rest(slot, record, this.reachOf(slot, record));
  }

  goalOf(slot: number): NavPosition {
    const { population, orders } = this.context;
    const record = orders.activeOf(slot) as FollowRecord;
    const { agent, mover } = population.kindOf(slot);
    const reach = this.reachOf(slot, record);
    const aim = reach.nearestTo(population.positionOf(slot), mover.radius);
    const target = { x: aim.x, y: aim.y, z: aim.z };
    record.sought = { x: reach.x, y: reach.y };
    // A wide follower may not fit where its target stands, and need not.
    return agent.nearestFreeSpot(target, Math.min(reach.radius, 16)) ?? { ...target, layer: NO_LAYER };
  }

  onRoute(slot: number, { status, points, length }: Route): void {
    const { orders, planner, population } = this.context;
    const record = orders.activeOf(slot) as FollowRecord;
    const reach = this.reachOf(slot, record);
    const here = population.positionOf(slot);
    const cutOff = status !== "partial" && length === 0 && !reach.holds(here);
    // The nearest place may be behind a wall, and another that is further off may have a clear line.
    if (cutOff && reach.gapFrom(here) <= (reach.hasFootprint ? STOPPED_APPROACH : 0) && this.places.seek(slot)) {
      record.cutOff = true;
    } else if (record.once && cutOff) orders.conclude(slot, "no-route");
    else if (record.once && length < 1 && planner.failuresOf(slot) >= MOST_FAILURES) orders.conclude(slot, "stuck");
    else if (length > 0) this.take(slot, record, reach, points, status === "partial");
  }

  onPlace(slot: number, route: RoutePoint[] | undefined, version: number, asksAside: boolean): void {
    const { orders, planner, walking, population } = this.context;
    const record = orders.activeOf(slot) as FollowRecord;
    const { cutOff } = record;
    delete record.cutOff;
    if (!route && cutOff && record.once) orders.conclude(slot, "no-route");
    if (!route || walking.holdUps.rightOfWay.isGivingWay(slot)) return;
    const { x, y } = this.reachOf(slot, record);
    Object.assign(record, { sought: { x, y }, straight: false, restsUntil: 0 });
    planner.forget(slot);
    walking.follow(slot, route, false, version);
    // Idlers need longer to step aside than one that takes a place would wait.
    if (population.kindOf(slot).solid && !asksAside) walking.holdUps.detours.takePlace(slot);
  }

  private reachOf(slot: number, record: FollowRecord): Reach {
    return new Reach(this.context, slot, this.context.population.table.slotOf(record.target), record);
  }

  private look(slot: number, record: FollowRecord, needsTrail: boolean): void {
    const { population, orders, walking, planner } = this.context;
    const { table } = population;
    const target = table.slotOf(record.target);
    const reach = new Reach(this.context, slot, target, record);
    const here = { x: table.x[slot], y: table.y[slot], z: table.z[slot] };
    const gap = reach.gapFrom(here);
    const inReach = gap <= 0 && reach.holds(here);
    const stands = this.places.watch(slot, reach);
    orders.wakeAt(slot, this.nextLook(slot, record, gap));
    if (this.isFightOver(record) || (record.once && inReach)) {
      orders.conclude(slot, "arrived");
    } else if (this.isLeashed(slot, record, reach)) {
      orders.conclude(slot, "leashed");
    } else if (record.once && this.givesUp(slot, record, gap, stands)) {
      orders.conclude(slot, "stuck");
    } else if (walking.holdUps.rightOfWay.isGivingWay(slot) || this.keepsPlace(slot, reach, inReach)) {
      planner.cancel(slot);
    } else if (inReach) {
      planner.forget(slot);
      if (walking.isWalking(slot)) walking.halt(slot);
    } else if (walking.isWalking(slot)) {
      if (needsTrail || this.isOffCourse(slot, record, here, reach)) this.setOut(slot, record, reach);
      else if (stands && gap < APPROACH && this.isClosingIn(slot, here)) this.places.seek(slot);
    } else if (!this.rests(slot, record, reach, stands) && !this.places.isSeeking(slot)) {
      this.setOut(slot, record, reach);
    }
  }

  private isFightOver({ fightsUntil, target }: FollowRecord): boolean {
    const { population, clock } = this.context;
    if (fightsUntil === undefined) return false;
    return clock.tick >= fightsUntil || population.table.has(population.table.slotOf(target), DEAD);
  }

  /** One that is beyond its leash may still chase back towards where that is measured from. */
  private isLeashed(slot: number, { leash, origin }: FollowRecord, reach: Reach): boolean {
    const { population, walking } = this.context;
    if (leash === Infinity || population.distanceTo(slot, origin.x, origin.y) <= leash) return false;
    return (
      reach.gapFrom({ ...origin, z: 0 }) > leash || (walking.isWalking(slot) && !walking.headsFor(slot, origin, 0))
    );
  }

  /** A way to a target that stands ends by itself, however long it is. */
  private givesUp(slot: number, record: FollowRecord, gap: number, stands: boolean): boolean {
    const { population, walking, planner, clock } = this.context;
    const isOnItsWay = stands && walking.isWalking(slot) && planner.failuresOf(slot) === 0;
    const isCrowdedOut = record.restsUntil > 0 && this.places.isFull(slot);
    const weight = isOnItsWay || population.speedOf(slot) === 0 ? 0 : isCrowdedOut ? CROWDED_OUT : 1;
    return runsOutOfPatience(record, clock, -gap, weight, CHASE_PATIENCE_MS);
  }

  /** One that is held up within reach makes do with where it is. */
  private keepsPlace(slot: number, reach: Reach, inReach: boolean): boolean {
    const claim = this.places.claimOf(slot);
    if (!claim || !reach.holds(claim)) return false;
    return !inReach || this.context.walking.holdUps.stalls.stalledFor(slot) < MAKING_DO;
  }

  private isClosingIn(slot: number, here: Position): boolean {
    const trail = this.context.population.table.trail[slot] as Trail;
    return this.places.hasRivals(slot) && !trail.continues && lengthAhead(here, trail, 2 * APPROACH) < 2 * APPROACH;
  }

  private seekPlace(slot: number, reach: Reach): void {
    const here = this.context.population.positionOf(slot);
    if (reach.gapFrom(here) < STOPPED_APPROACH && !reach.holds(here)) this.places.seek(slot);
  }

  /** The further from its reach, and in a throng, the less often a follower looks. Those that set out together look on different ticks. */
  private nextLook(slot: number, { leash }: FollowRecord, metresToGo: number): number {
    const { clock, population, walking } = this.context;
    const closing = population.speedOf(slot);
    const behind = leash === Infinity ? metresToGo / Math.max(FAR_BEHIND, closing) : 0;
    const hindrance = behind <= 0.5 || !walking.isInThrong(slot) ? 1 : walking.isJammed(slot) ? 4 : 2;
    const interval = this.lookTicks * (behind > 3 ? 4 : behind > 1 ? 2 : 1) * hindrance;
    const regular = interval - ((clock.tick + slot) % interval);
    const soonest = metresToGo > 0 ? Math.ceil((metresToGo * clock.tickRate) / closing) : regular;
    return clock.tick + Math.min(regular, soonest);
  }

  /** A straight course is held while it is roughly right, since every turn must be sent to those who watch. */
  private isOffCourse(slot: number, { sought, straight }: FollowRecord, here: Point, target: Point): boolean {
    if (!sought) return true;
    if (!straight || this.context.walking.holdUps.detours.isWary(slot))
      return distance(sought, target) > Math.max(0.5, distance(here, target) / 4);
    return !this.context.walking.headsFor(slot, target, COURSE_COSINE) && distance(sought, target) > 0.25;
  }

  private rest(slot: number, record: FollowRecord, reach: Reach): void {
    record.restsUntil = this.context.clock.after(CROWDED_REST_MS);
    if (this.places.watch(slot, reach)) this.seekPlace(slot, reach);
  }

  /** Too far off to seek a place, it waits only for one who is nearer, or two abreast would wait for each other for ever. */
  private mayWait(slot: number, reach: Reach): boolean {
    const { population, walking } = this.context;
    const here = population.positionOf(slot);
    return reach.gapFrom(here) < STOPPED_APPROACH || walking.solids.isBehindStanding(slot, reach.nearestTo(here));
  }

  /** One that others kept from its target stands until the target moves or the way in front of it clears. */
  private rests(slot: number, record: FollowRecord, reach: Reach, stands: boolean): boolean {
    const { clock, population, walking } = this.context;
    if (record.restsUntil === 0) return false;
    if (record.sought && distance(record.sought, reach) < RESTING_SLACK) {
      if (clock.tick < record.restsUntil) return true;
      record.restsUntil = clock.after(CROWDED_REST_MS);
      if (stands) this.seekPlace(slot, reach);
      const aim = reach.nearestTo(population.positionOf(slot));
      if (walking.solids.bars(slot, aim) && this.mayWait(slot, reach)) return true;
    }
    record.restsUntil = 0;
    return false;
  }

  private setOut(slot: number, record: FollowRecord, reach: Reach): void {
    const { walking, planner, flows } = this.context;
    const from = walking.originOf(slot);
    const moving = record.sought !== undefined && distance(record.sought, reach) > 0;
    const end = reach.straightFrom(from, moving);
    const route = end ? [from, end] : reach.hasFootprint ? undefined : flows.routeFor(slot, from, reach);
    if (route === undefined) {
      planner.request(slot, this);
    } else if (route !== "soon") {
      planner.forget(slot);
      record.sought = { x: reach.x, y: reach.y };
      record.straight = end !== undefined;
      if (end) this.walk(slot, record, reach, route, false);
      else this.take(slot, record, reach, route, false);
    }
  }

  private take(slot: number, record: FollowRecord, reach: Reach, points: RoutePoint[], continues: boolean): void {
    const cut = reach.cutShort(points);
    record.straight = false;
    this.walk(slot, record, reach, cut ?? points, continues && !cut);
  }

  private walk(slot: number, record: FollowRecord, reach: Reach, points: RoutePoint[], continues: boolean): void {
    this.context.walking.follow(slot, points, continues);
    // Otherwise a mind that tried again and again would creep on by a few steps each time.
    if (this.isLeashed(slot, record, reach)) this.context.orders.conclude(slot, "leashed");
  }
}
