import { cosine, heading, sine } from "../../base/angles.ts";
import { distance } from "../../base/point.ts";
import { requireNumber, requireObject } from "../../base/validation.ts";
import type { Route } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import type { OrderContext } from "./order-context.ts";
import type { OrderHandler, OrderRecord } from "./order-handler.ts";

const LOOK_INTERVAL_MS = 500;
/** Metres run in one direction before looking again. */
const LONGEST_DASH = 16;
/** Radians off straight away from the threat, in the order tried. */
const SWERVES = [0, 0.6, -0.6, 1.2, -1.2, 1.8, -1.8];
const MOST_FAILURES = 4;

/** For `flee`. */
export interface FleeOptions {
  /** Ends as "arrived" once it is this many metres from the threat. */
  distance: number;
}

export interface FleeRecord extends OrderRecord, FleeOptions {
  readonly type: "flee";
  readonly target: number;
}

export function fleeOrder(target: number, options: FleeOptions): FleeRecord {
  return {
    type: "flee",
    target,
    distance: requireNumber("distance", requireObject("options", options).distance, { above: 0 }),
  };
}

/** Runs from another entity until far enough away, or ends as "stuck" when cornered. */
export class Flee implements OrderHandler<FleeRecord>, PathRequest {
  readonly type = "flee";
  readonly idle = false;
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  /** A flight keeps to no place. */
  shift(): void {}

  start(slot: number): void {
    this.context.orders.wakeAt(slot, 0);
  }

  onTrailEnd(slot: number, record: FleeRecord): void {
    this.onTimer(slot, record);
  }

  onTrailBroken(slot: number, record: FleeRecord): void {
    this.onTimer(slot, record);
  }

  onTimer(slot: number, record: FleeRecord): void {
    const { population, orders, planner, clock } = this.context;
    const threat = population.spotOf(population.table.slotOf(record.target));
    orders.wakeAt(slot, clock.after(LOOK_INTERVAL_MS));
    if (population.distanceTo(slot, threat.x, threat.y) >= record.distance) orders.conclude(slot, "arrived");
    else planner.request(slot, this);
  }

  goalOf(slot: number): NavPosition | undefined {
    const { population, orders, walking, searchers } = this.context;
    const record = orders.activeOf(slot) as FleeRecord;
    const { agent } = population.kindOf(slot);
    const from = walking.originOf(slot);
    const threat = population.spotOf(population.table.slotOf(record.target));
    const away = heading(from.x - threat.x, from.y - threat.y);
    const dash = Math.min(LONGEST_DASH, record.distance - distance(from, threat) + 2);
    for (const metres of [dash, dash / 4]) {
      for (const swerve of SWERVES) {
        const aim = { x: from.x + metres * cosine(away + swerve), y: from.y + metres * sine(away + swerve) };
        const goal = agent.nearestFreeSpot(aim, Math.max(1, metres / 2), from.z);
        if (!goal || distance(goal, threat) < distance(from, threat) + 0.5) continue;
        if (searchers.of(agent).canReach(from, goal) !== false) return goal;
      }
    }
    return undefined;
  }

  onRoute(slot: number, { points, length }: Route): void {
    const { orders, planner, walking } = this.context;
    if (length > 0) walking.follow(slot, points, false);
    else if (planner.failuresOf(slot) >= MOST_FAILURES) orders.conclude(slot, "stuck");
  }
}
