import { distance, type Point } from "../base/point.ts";
import { requireBoolean, requireNumber, requireObject } from "../base/validation.ts";
import { DEAD } from "../entities/entity-table.ts";
import type { Route, RoutePoint } from "../search/route.ts";
import type { Spot } from "../terrain/footing.ts";
import { NO_LAYER } from "../terrain/walk-graph.ts";
import type { Conduct, OrderRecord } from "./conduct.ts";
import type { Errand } from "./creature-planner.ts";
import type { Means } from "./means.ts";
import { pointBetween } from "./trails.ts";

const LOOK_INTERVAL_MS = 200;
/** Failed searches in a row after which a `once` order gives up. */
const MOST_FAILURES = 6;

export interface FollowOptions {
  /** Metres, centre to centre. */
  within: number;
  /** Ends as "arrived" on coming within reach. Default false: it keeps up until replaced. */
  once?: boolean;
  /** Ends as "leashed" when the follower is more than this many metres from where it started. */
  leash?: number;
}

export interface FollowRecord extends OrderRecord, Required<FollowOptions> {
  readonly type: "follow";
  readonly target: number;
  readonly origin: Point;
  /** Where the target was at the last search. */
  sought?: Point;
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
  };
}

/** Keeps up with another entity. */
export class Follow implements Conduct<FollowRecord>, Errand {
  readonly type = "follow";
  readonly idle = false;
  private readonly means: Means;

  constructor(means: Means) {
    this.means = means;
  }

  start(slot: number): void {
    this.means.orders.wakeAt(slot, 0);
  }

  onTrailEnd(slot: number, record: FollowRecord): void {
    this.onTimer(slot, record);
  }

  onTrailShort(slot: number): void {
    this.means.planner.request(slot, this);
  }

  onTrailBroken(slot: number): void {
    this.means.planner.request(slot, this);
  }

  onTimer(slot: number, record: FollowRecord): void {
    const { population, orders, walking, planner, clock } = this.means;
    const targetSlot = population.table.slotOf(record.target);
    const target = population.spotOf(targetSlot);
    const gap = population.distanceTo(slot, target.x, target.y);
    const fightOver =
      record.fightsUntil !== undefined && (clock.tick >= record.fightsUntil || population.table.has(targetSlot, DEAD));
    orders.wakeAt(slot, clock.after(LOOK_INTERVAL_MS));
    if (fightOver || (record.once && gap <= record.within)) {
      orders.conclude(slot, "arrived");
    } else if (population.distanceTo(slot, record.origin.x, record.origin.y) > record.leash) {
      orders.conclude(slot, "leashed");
    } else if (gap <= record.within) {
      planner.forget(slot);
      walking.halt(slot);
    } else if (!walking.isWalking(slot) || !record.sought || distance(record.sought, target) > Math.max(0.5, gap / 8)) {
      planner.request(slot, this);
    }
  }

  goalOf(slot: number): Spot {
    const { population, orders } = this.means;
    const record = orders.activeOf(slot) as FollowRecord;
    const target = population.positionOf(population.table.slotOf(record.target));
    record.sought = target;
    // A wide follower may not fit where its target stands, and need not.
    return (
      population.kindOf(slot).footing.nearestFreeSpot(target, Math.min(record.within, 16)) ?? {
        ...target,
        layer: NO_LAYER,
      }
    );
  }

  onRoute(slot: number, { status, points, length }: Route): void {
    const { orders, planner, walking } = this.means;
    const record = orders.activeOf(slot) as FollowRecord;
    const cutOff = status === "no-route" || (status === "nearest" && length === 0);
    if (record.once && cutOff) orders.conclude(slot, "no-route");
    else if (record.once && length < 1 && planner.failuresOf(slot) >= MOST_FAILURES) orders.conclude(slot, "stuck");
    else if (points.length > 1) walking.follow(slot, this.untilInReach(slot, points, record), status === "partial");
  }

  private untilInReach(slot: number, points: RoutePoint[], { sought, within }: FollowRecord): RoutePoint[] {
    const inReach = points.findIndex((point) => distance(point, sought as Point) <= within);
    if (inReach < 1 || points[inReach].via) return points;
    const [from, to] = [points[inReach - 1], points[inReach]];
    let [outside, inside] = [0, 1];
    for (let halving = 0; halving < 16; halving++) {
      const share = (outside + inside) / 2;
      const at = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      if (distance(at, sought as Point) <= 0.95 * within) inside = share;
      else outside = share;
    }
    const end = pointBetween(this.means.population.kindOf(slot), from, to, inside);
    return [...points.slice(0, inReach), distance(end, sought as Point) <= within ? end : to];
  }
}
