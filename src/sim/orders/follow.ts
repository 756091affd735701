import { distance, type Point } from "../../base/point.ts";
import { requireBoolean, requireNumber, requireObject } from "../../base/validation.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { DEAD } from "../entities/entity-table.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import { isInReach, type Reach, reachOf, straightIntoReach, untilInReach } from "./follow-reach.ts";
import type { OrderContext } from "./order-context.ts";
import { type OrderHandler, type OrderRecord, type Shift, shiftPoint } from "./order-handler.ts";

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

/** For `follow`. */
export interface FollowOptions {
  /** Its reach: metres, centre to centre. */
  within: number;
  /** Ends as "arrived" on coming within reach. Default false: it keeps up until replaced. */
  once?: boolean;
  /** Ends as "leashed" when the follower is more than this many metres from where it started. Default: no limit. */
  leash?: number;
}

export interface FollowRecord extends OrderRecord, Required<FollowOptions> {
  readonly type: "follow";
  readonly target: number;
  readonly origin: Point;
  /** Where the target was when the trail was laid, and whether that runs straight at it. */
  sought?: Point;
  straight: boolean;
  /** While other solids keep it from the target, the tick at which it next looks for a way on. Otherwise 0. */
  restsUntil: number;
  /** In a fight, the tick at which it is over unless renewed. A fight also ends with the target's death. */
  fightsUntil?: number;
}

export function followOrder(target: number, options: FollowOptions, here: Point): FollowRecord {
  const { within, once = false, leash = Infinity } = requireObject("options", options);
  return {
    type: "follow",
    target,
    within: requireNumber("within", within, { above: 0 }),
    once: requireBoolean("once", once),
    leash: requireNumber("leash", leash, { above: 0, unlimited: true }),
    origin: here,
    sought: undefined,
    straight: false,
    restsUntil: 0,
  };
}

/**
 * Keeps up with another entity: straight at it where the line is clear, down a flow field where many follow it, and
 * otherwise by a search of its own.
 */
export class Follow implements OrderHandler<FollowRecord>, PathRequest {
  readonly type = "follow";
  readonly idle = false;
  private readonly context: OrderContext;
  private readonly lookTicks: number;

  constructor(context: OrderContext) {
    this.context = context;
    this.lookTicks = context.clock.ticksIn(LOOK_INTERVAL_MS);
  }

  shift({ origin }: FollowRecord, shift: Shift): void {
    shiftPoint(origin, shift);
  }

  start(slot: number, record: FollowRecord): void {
    this.context.flows.join(slot, record.target);
    this.context.orders.wakeAt(slot, 0);
  }

  stop(slot: number): void {
    this.context.flows.leave(slot);
  }

  onTimer(slot: number, record: FollowRecord): void {
    this.look(slot, record, false);
  }

  onTrailShort(slot: number, record: FollowRecord): void {
    if (!this.context.planner.isAsking(slot)) this.look(slot, record, true);
  }

  onTrailBroken(slot: number, record: FollowRecord): void {
    this.look(slot, record, true);
  }

  onTrailEnd(slot: number, record: FollowRecord): void {
    this.look(slot, record, true);
  }

  onTrailCrowded(_slot: number, record: FollowRecord): void {
    record.restsUntil = this.context.clock.after(CROWDED_REST_MS);
  }

  onTrailBlocked(slot: number, record: FollowRecord): void {
    if (record.once) this.context.orders.conclude(slot, "stuck");
    else this.onTrailCrowded(slot, record);
  }

  goalOf(slot: number): NavPosition {
    const { population, orders } = this.context;
    const record = orders.activeOf(slot) as FollowRecord;
    const target = population.positionOf(population.table.slotOf(record.target));
    record.sought = target;
    // A wide follower may not fit where its target stands, and need not.
    const standIn = population.kindOf(slot).agent.nearestFreeSpot(target, Math.min(record.within, 16));
    return standIn ?? { ...target, layer: NO_LAYER };
  }

  onRoute(slot: number, { status, points, length }: Route): void {
    const { orders, planner, population } = this.context;
    const record = orders.activeOf(slot) as FollowRecord;
    const reach = reachOf(population, slot, population.table.slotOf(record.target), record.within);
    const cutOff = status !== "partial" && length === 0 && !isInReach(reach, population.positionOf(slot));
    if (record.once && cutOff) orders.conclude(slot, "no-route");
    else if (record.once && length < 1 && planner.failuresOf(slot) >= MOST_FAILURES) orders.conclude(slot, "stuck");
    else if (length > 0) this.take(slot, record, reach, points, status === "partial");
  }

  private look(slot: number, record: FollowRecord, needsTrail: boolean): void {
    const { population, orders, walking, planner, clock } = this.context;
    const { table } = population;
    const target = table.slotOf(record.target);
    const reach = reachOf(population, slot, target, record.within);
    const here = { x: table.x[slot], y: table.y[slot], z: table.z[slot] };
    const inReach = isInReach(reach, here);
    const fightOver = record.fightsUntil !== undefined && (clock.tick >= record.fightsUntil || table.has(target, DEAD));
    orders.wakeAt(slot, this.nextLook(slot, record, distance(here, reach) - reach.radius));
    if (fightOver || (record.once && inReach)) {
      orders.conclude(slot, "arrived");
    } else if (record.leash < Infinity && distance(here, record.origin) > record.leash) {
      orders.conclude(slot, "leashed");
    } else if (inReach) {
      planner.forget(slot);
      if (walking.isWalking(slot)) walking.halt(slot);
    } else if (
      walking.isWalking(slot)
        ? needsTrail || this.isOffCourse(slot, record, here, reach)
        : !this.rests(slot, record, reach)
    ) {
      this.setOut(slot, record, reach);
    }
  }

  /** The further from its reach, the less often a follower looks. Those that set out together look on different ticks. */
  private nextLook(slot: number, { leash }: FollowRecord, metresToGo: number): number {
    const { clock, population } = this.context;
    const closing = population.speedOf(slot);
    const far = leash === Infinity && metresToGo > Math.max(FAR_BEHIND, closing);
    const interval = this.lookTicks * (far ? 2 : 1);
    const regular = interval - ((clock.tick + slot) % interval);
    const soonest = metresToGo > 0 ? Math.ceil((metresToGo * clock.tickRate) / closing) : regular;
    return clock.tick + Math.min(regular, soonest);
  }

  /** A straight course is held while it is roughly right, since every turn must be sent to those who watch. */
  private isOffCourse(slot: number, { sought, straight }: FollowRecord, here: Point, target: Point): boolean {
    if (!sought) return true;
    if (!straight) return distance(sought, target) > Math.max(0.5, distance(here, target) / 4);
    return !this.context.walking.headsFor(slot, target, COURSE_COSINE) && distance(sought, target) > 0.25;
  }

  /** One that others kept from its target stands until the target moves or the way in front of it clears. */
  private rests(slot: number, record: FollowRecord, reach: Reach): boolean {
    const { clock, walking } = this.context;
    if (record.restsUntil === 0) return false;
    if (record.sought && distance(record.sought, reach) < RESTING_SLACK) {
      if (clock.tick < record.restsUntil) return true;
      record.restsUntil = clock.after(CROWDED_REST_MS);
      if (walking.solids.bars(slot, reach)) return true;
    }
    record.restsUntil = 0;
    return false;
  }

  private setOut(slot: number, record: FollowRecord, reach: Reach): void {
    const { population, walking, planner, flows } = this.context;
    const from = walking.originOf(slot);
    const moving = record.sought !== undefined && distance(record.sought, reach) > 0;
    const end = straightIntoReach(population.kindOf(slot), from, reach, moving);
    const route = end ? [from, end] : flows.routeFor(slot, from, reach);
    if (route === undefined) {
      planner.request(slot, this);
    } else if (route !== "soon") {
      planner.forget(slot);
      record.sought = { x: reach.x, y: reach.y };
      record.straight = end !== undefined;
      if (end) walking.follow(slot, route, false);
      else this.take(slot, record, reach, route, false);
    }
  }

  private take(slot: number, record: FollowRecord, reach: Reach, points: RoutePoint[], continues: boolean): void {
    const cut = untilInReach(this.context.population.kindOf(slot), points, reach);
    record.straight = false;
    this.context.walking.follow(slot, cut ?? points, continues && !cut);
  }
}
