import type { Point } from "../../base/point.ts";
import { requireBoolean, requireChoice, requireNumber, requireObject } from "../../base/validation.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import { pointAt } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";
import { type OrderHandler, type OrderRecord, type Shift, shiftPoint } from "./order-handler.ts";
import { sampleSpan } from "./spline.ts";

export const MAX_PATROL_POINTS = 1024;
const MODES = ["loop", "back-and-forth", "once"] as const;
/** Metres from a point in a wall to the spot that stands in for it. */
const NEAR_ENOUGH = 4;
/** Failed searches in a row after which a point is skipped. */
const MOST_FAILURES = 6;
/** The least pause on a patrol of a single point. */
const POST_MS = 1000;

/** For `patrol`. */
export interface PatrolOptions {
  /** "once" ends as "arrived", or as "nearest" if the last point is out of reach. Default "loop". */
  mode?: (typeof MODES)[number];
  /** Follows a smooth curve through the points. Default false. */
  spline?: boolean;
  /** A pause at each point that was given. Default 0. */
  pauseMs?: number;
}

export interface PatrolRecord extends OrderRecord, Required<PatrolOptions> {
  readonly type: "patrol";
  readonly points: Point[];
  /** The point that it is heading for. */
  next: number;
  direction: 1 | -1;
  /** False on the way to the first point, which is no part of the curve. */
  begun: boolean;
  /** The way to the next point is a list of marks. These count those passed now, and at the end of the trail. */
  passed: number;
  passing: number;
  /** Whether the trail ends short of a mark that cannot be reached. */
  fallsShort: boolean;
  restsUntil: number;
}

export function patrolOrder(points: Point[], options: PatrolOptions): PatrolRecord {
  const { mode = "loop", spline = false, pauseMs = 0 } = requireObject("options", options);
  return {
    type: "patrol",
    points,
    mode: requireChoice("mode", mode, MODES),
    spline: requireBoolean("spline", spline),
    pauseMs: requireNumber("pauseMs", pauseMs, { min: 0 }),
    next: 0,
    direction: 1,
    begun: false,
    passed: 0,
    passing: 0,
    fallsShort: false,
    restsUntil: 0,
  };
}

/** The marks on the way to the next point, which is the last of them. */
function marksOf({ points, next, direction, spline, begun, mode }: PatrolRecord): Point[] {
  return spline && begun ? sampleSpan(points, next - direction, direction, mode === "loop") : [points[next]];
}

/** Walks through points in turn. A curve is walked as it is where it is clear, and searched round where it is not. */
export class Patrol implements OrderHandler<PatrolRecord>, PathRequest {
  readonly type = "patrol";
  readonly idle = false;
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  shift({ points }: PatrolRecord, shift: Shift): void {
    for (const point of points) shiftPoint(point, shift);
  }

  start(slot: number, record: PatrolRecord): void {
    if (this.context.walking.isWalking(slot)) return;
    this.catchUp(slot, record);
    this.context.orders.wakeAt(slot, record.restsUntil);
  }

  onTimer(slot: number, record: PatrolRecord): void {
    const { walking, planner } = this.context;
    const curve = record.spline && record.begun ? this.clearCurve(slot, record) : [];
    if (curve.length < 2) {
      planner.request(slot, this);
      return;
    }
    record.passing = record.passed + curve.length - 1;
    record.fallsShort = false;
    walking.follow(slot, curve, false);
  }

  onTrailShort(slot: number): void {
    this.context.planner.request(slot, this);
  }

  onTrailBroken(slot: number, record: PatrolRecord): void {
    this.catchUp(slot, record);
    this.onTimer(slot, record);
  }

  onTrailBlocked(slot: number, record: PatrolRecord): void {
    if (this.isLastLeg(record)) this.context.orders.conclude(slot, "stuck");
    else this.turnToNext(slot, record, 0);
  }

  onTrailEnd(slot: number, record: PatrolRecord): void {
    const { orders, planner } = this.context;
    planner.cancel(slot);
    record.passed = record.passing;
    if (record.passed < marksOf(record).length) this.onTimer(slot, record);
    else if (this.isLastLeg(record)) orders.conclude(slot, record.fallsShort ? "nearest" : "arrived");
    else this.turnToNext(slot, record, Math.max(record.pauseMs, record.points.length === 1 ? POST_MS : 0));
  }

  goalOf(slot: number): NavPosition {
    const { population, orders } = this.context;
    const record = orders.activeOf(slot) as PatrolRecord;
    const { agent } = population.kindOf(slot);
    const z = population.table.z[slot];
    const marks = marksOf(record);
    while (record.passed < marks.length - 1 && agent.layerOf(marks[record.passed], z) === NO_LAYER) record.passed++;
    const mark = marks[record.passed];
    return agent.nearestFreeSpot(mark, NEAR_ENOUGH, z) ?? { ...mark, layer: NO_LAYER };
  }

  onRoute(slot: number, { status, points }: Route): void {
    const { orders, planner, walking } = this.context;
    const record = orders.activeOf(slot) as PatrolRecord;
    const continues = status === "partial" && planner.failuresOf(slot) < MOST_FAILURES;
    record.fallsShort = status !== "found";
    // One mark out of reach is not worth a search for each of the next.
    if (record.fallsShort && !continues) record.passed = Math.max(record.passed, marksOf(record).length - 2);
    record.passing = record.passed + (continues ? 0 : 1);
    walking.follow(slot, points, continues);
  }

  private isLastLeg({ mode, next, points }: PatrolRecord): boolean {
    return mode === "once" && next === points.length - 1;
  }

  private turnToNext(slot: number, record: PatrolRecord, pauseMs: number): void {
    const { orders, clock } = this.context;
    const count = record.points.length;
    const atEnd = record.next === (record.direction > 0 ? count - 1 : 0);
    if (record.mode === "back-and-forth" && atEnd) record.direction = record.direction > 0 ? -1 : 1;
    record.next = (record.next + record.direction + count) % count;
    record.begun = true;
    record.passed = record.passing = 0;
    if (pauseMs === 0) {
      this.onTimer(slot, record);
    } else {
      record.restsUntil = clock.after(pauseMs);
      orders.wakeAt(slot, record.restsUntil);
    }
  }

  /** After a trail was lost, goes on from the nearest of its marks instead of from its start. */
  private catchUp(slot: number, record: PatrolRecord): void {
    const marks = marksOf(record);
    const gaps = marks
      .slice(record.passed, record.passing)
      .map(({ x, y }) => this.context.population.distanceTo(slot, x, y));
    if (gaps.length > 1)
      record.passed = Math.min(record.passed + gaps.indexOf(Math.min(...gaps)) + 1, marks.length - 1);
    record.passing = record.passed;
  }

  /** From the body through as many of the marks ahead as can be walked straight. */
  private clearCurve(slot: number, record: PatrolRecord): RoutePoint[] {
    const { agent, sweep, mover } = this.context.population.kindOf(slot);
    const curve = [this.context.walking.originOf(slot)];
    if (mover.movement !== "free") return curve;
    for (const { x, y, z } of marksOf(record).slice(record.passed)) {
      const from = curve[curve.length - 1];
      const layer = agent.layerOf({ x, y }) === NO_LAYER ? NO_LAYER : sweep.along(from.x, from.y, from.layer, x, y);
      if (layer === NO_LAYER || (z !== undefined && layer !== agent.layerNear(x, y, z))) break;
      curve.push(pointAt(agent, { x, y, layer }));
    }
    return curve;
  }
}
