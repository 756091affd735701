import { distance, type Point, type Position } from "../../base/point.ts";
import { requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Route } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import type { OrderContext } from "./order-context.ts";
import { type OrderHandler, type OrderRecord, type Shift, shiftPoint } from "./order-handler.ts";

/** Random points tried for one walk. */
const ATTEMPTS = 12;

/** For `wander`. */
export interface WanderOptions {
  /** Metres from the centre. */
  radius: number;
  /** Default: where the entity stands. */
  centre?: Point;
  /** The shortest pause between two walks. Default 1,000. */
  minPauseMs?: number;
  /** The longest pause between two walks. Default 5,000. */
  maxPauseMs?: number;
}

export interface WanderRecord extends OrderRecord, Required<WanderOptions> {
  readonly type: "wander";
  /** The tick at which the present pause ends. */
  restsUntil: number;
}

export function wanderOrder(options: WanderOptions, here: Point): WanderRecord {
  const {
    radius,
    centre = here,
    maxPauseMs = Math.max(5000, options.minPauseMs ?? 0),
  } = requireObject("options", options);
  const minPauseMs = requireNumber("minPauseMs", options.minPauseMs ?? Math.min(1000, maxPauseMs), { min: 0 });
  return {
    type: "wander",
    radius: requireNumber("radius", radius, { above: 0 }),
    centre: requirePoint("centre", centre),
    minPauseMs,
    maxPauseMs: requireNumber("maxPauseMs", maxPauseMs, { min: minPauseMs }),
    restsUntil: 0,
  };
}

/** Walks to random points round a centre, with pauses, until replaced. */
export class Wander implements OrderHandler<WanderRecord>, PathRequest {
  readonly type = "wander";
  readonly idle = true;
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  shift({ centre }: WanderRecord, shift: Shift): void {
    shiftPoint(centre, shift);
  }

  emerge({ centre }: WanderRecord, at: Position): void {
    Object.assign(centre, at);
  }

  start(slot: number, record: WanderRecord): void {
    if (this.context.walking.isWalking(slot)) return;
    if (record.restsUntil > this.context.clock.tick) this.context.orders.wakeAt(slot, record.restsUntil);
    else this.onTimer(slot);
  }

  onTimer(slot: number): void {
    this.context.planner.request(slot, this);
  }

  onTrailBroken(slot: number): void {
    this.onTimer(slot);
  }

  onTrailBlocked(slot: number, record: WanderRecord): void {
    this.onTrailEnd(slot, record);
  }

  onTrailEnd(slot: number, record: WanderRecord): void {
    const { clock, random, orders } = this.context;
    record.restsUntil = clock.after(random.between(record.minPauseMs, record.maxPauseMs));
    orders.wakeAt(slot, record.restsUntil);
  }

  goalOf(slot: number): NavPosition | undefined {
    const { population, random, orders, searchers, walking } = this.context;
    const { centre, radius } = orders.activeOf(slot) as WanderRecord;
    const { agent } = population.kindOf(slot);
    const from = walking.originOf(slot);
    const { x, y, width, height } = this.context.terrain.bounds;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const point = {
        x: random.between(Math.max(x, centre.x - radius), Math.min(x + width, centre.x + radius)),
        y: random.between(Math.max(y, centre.y - radius), Math.min(y + height, centre.y + radius)),
      };
      const layer = distance(point, centre) <= radius ? agent.layerOf(point, from.z) : NO_LAYER;
      if (layer === NO_LAYER) continue;
      const goal = agent.fit(point.x, point.y, layer);
      if (distance(goal, centre) <= radius && searchers.of(agent).canReach(from, goal) !== false) return goal;
    }
    return undefined;
  }

  onRoute(slot: number, { points }: Route): void {
    const record = this.context.orders.activeOf(slot) as WanderRecord;
    // A walk that starts within the radius ends before a detour would take it out.
    const outside = points.findIndex((point) => distance(point, record.centre) > record.radius);
    const kept = outside > 0 ? points.slice(0, outside) : points;
    if (kept.length > 1) this.context.walking.follow(slot, kept, false);
    else this.onTrailEnd(slot, record);
  }
}
