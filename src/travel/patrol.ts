import type { Point } from "../base/point.ts";
import { requireBoolean, requireChoice, requireNumber, requireObject } from "../base/validation.ts";
import type { Route } from "../search/route.ts";
import type { Spot } from "../terrain/footing.ts";
import { NO_LAYER } from "../terrain/walk-graph.ts";
import type { Conduct, OrderRecord } from "./conduct.ts";
import type { Errand } from "./creature-planner.ts";
import type { Means } from "./means.ts";
import { sampleSpline } from "./spline.ts";

export const MAX_PATROL_POINTS = 1024;
const MODES = ["loop", "back-and-forth", "once"] as const;
/** Metres from a point in a wall to the spot that stands in for it. */
const NEAR_ENOUGH = 4;
/** Failed searches in a row after which a point is skipped. */
const MOST_FAILURES = 6;

export interface PatrolOptions {
  /** Default "loop". */
  mode?: (typeof MODES)[number];
  /** Follows a smooth curve through the points. Default false. */
  spline?: boolean;
  /** A pause at each point that was given. Default 0. */
  pauseMs?: number;
}

export interface PatrolRecord extends OrderRecord {
  readonly type: "patrol";
  readonly points: Point[];
  readonly mode: (typeof MODES)[number];
  readonly pauseMs: number;
  next: number;
  direction: 1 | -1;
  /** Whether the trail ends at the point, or as near to it as can be reached. */
  closing: boolean;
  restsUntil: number;
}

export function patrolOrder(points: Point[], options: PatrolOptions): PatrolRecord {
  const { mode = "loop", spline = false, pauseMs = 0 } = requireObject("options", options);
  return {
    type: "patrol",
    mode: requireChoice("mode", mode, MODES),
    points: requireBoolean("spline", spline) ? sampleSpline(points, mode === "loop") : points,
    pauseMs: requireNumber("pauseMs", pauseMs, { min: 0 }),
    next: 0,
    direction: 1,
    closing: false,
    restsUntil: 0,
  };
}

/** Walks through points in turn. */
export class Patrol implements Conduct<PatrolRecord>, Errand {
  readonly type = "patrol";
  readonly idle = false;
  private readonly means: Means;

  constructor(means: Means) {
    this.means = means;
  }

  start(slot: number, record: PatrolRecord): void {
    if (!this.means.walking.isWalking(slot)) this.means.orders.wakeAt(slot, record.restsUntil);
  }

  onTimer(slot: number): void {
    this.means.planner.request(slot, this);
  }

  onTrailShort(slot: number): void {
    this.onTimer(slot);
  }

  onTrailBroken(slot: number): void {
    this.onTimer(slot);
  }

  onTrailEnd(slot: number, record: PatrolRecord): void {
    const { orders, clock } = this.means;
    const last = record.points.length - 1;
    if (record.closing) {
      if (record.mode === "once" && record.next === last) {
        orders.conclude(slot, "arrived");
        return;
      }
      if (record.mode === "back-and-forth" && record.next === (record.direction > 0 ? last : 0)) record.direction *= -1;
      record.next = (record.next + record.direction + last + 1) % (last + 1);
      record.restsUntil = clock.after(record.pauseMs);
    }
    orders.wakeAt(slot, record.restsUntil);
  }

  goalOf(slot: number): Spot {
    const { population, orders } = this.means;
    const { points, next } = orders.activeOf(slot) as PatrolRecord;
    const spot = population.kindOf(slot).footing.nearestFreeSpot(points[next], NEAR_ENOUGH, population.table.z[slot]);
    return spot ?? { ...points[next], layer: NO_LAYER };
  }

  onRoute(slot: number, { status, points }: Route): void {
    const { orders, planner, walking } = this.means;
    const record = orders.activeOf(slot) as PatrolRecord;
    record.closing = status !== "partial" || planner.failuresOf(slot) >= MOST_FAILURES;
    walking.follow(slot, points, !record.closing);
  }
}
