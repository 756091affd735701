import { clamp, distance, type Position } from "../../base/point.ts";
import { requireNumber, requireObject } from "../../base/validation.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import { bars, type Obstacle } from "../../nav/local/obstacles.ts";
import { wayOf } from "../crowd/ways.ts";
import type { OwnSearch } from "../planning/creature-planner.ts";
import { sees } from "../trails/sight.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { lengthAhead } from "../trails/trails.ts";
import type { OrderContext } from "./order-context.ts";
import type { Apart, OrderHandler, OrderRecord } from "./order-handler.ts";
import { readGiveUp, runsOutOfPatience, type Striving } from "./patience.ts";

const LOOK_INTERVAL_MS = 200;
const USUAL_PATIENCE_MS = 30_000;
/** Metres gained on the threat by one route. */
const LONGEST_DASH = 32;
/** Metres past its distance that it aims for, so that one route is enough. */
const OVERRUN = 1;
/** Metres between the two bodies' edges as it passes, and that as a share of how far off the threat is. */
const BERTH = { least: 0.6, most: 1.8, share: 0.5 };
/** Metres of its trail that it checks against where the threat is now. */
const WATCHED = 12;
/** Searches in a row that found nowhere to go, with the threat standing, after which it is cornered. */
const MOST_FAILURES = 4;
/** Makes a search much smaller, and bends its way away from the threat. */
const GREED = 1.5;

/** For `flee`. */
export interface FleeOptions {
  /** Ends as "arrived" once it is this many metres from the threat. */
  distance: number;
  /** Ends as "stuck" when it has got no further from a threat that keeps coming for this long. Default 30,000. */
  giveUpAfterMs?: number;
}

export interface FleeRecord extends OrderRecord, FleeOptions, Striving {
  readonly type: "flee";
  readonly target: number;
  /** Where the threat was when the trail was laid, and the metres that the prey then meant to keep from it. */
  shunned?: Position & { berth: number };
}

export function fleeOrder(target: number, options: FleeOptions): FleeRecord {
  return {
    type: "flee",
    target,
    distance: requireNumber("distance", requireObject("options", options).distance, { above: 0 }),
    giveUpAfterMs: readGiveUp(options.giveUpAfterMs),
  };
}

/** Runs from another entity by the shortest way that gives it a wide berth, or ends as "stuck" when there is none. */
export class Flee implements OrderHandler<FleeRecord>, OwnSearch {
  readonly type = "flee";
  readonly idle = false;
  private readonly context: OrderContext;

  constructor(context: OrderContext) {
    this.context = context;
  }

  shift(record: FleeRecord): void {
    record.shunned = undefined;
  }

  whileApart(slot: number, record: FleeRecord, { here, target, walkTowards }: Apart): boolean {
    if (distance(here, target) >= record.distance) this.context.orders.conclude(slot, "arrived");
    else walkTowards({ x: 2 * here.x - target.x, y: 2 * here.y - target.y, z: here.z });
    return false;
  }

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
    const { population, orders, planner, walking, clock } = this.context;
    const threat = population.positionOf(population.table.slotOf(record.target));
    const gap = population.distanceTo(slot, threat.x, threat.y);
    const shifted = record.shunned ? distance(record.shunned, threat) : Infinity;
    const walks = walking.isWalking(slot);
    // A long way out from a threat that stands ends by itself.
    const counts = population.speedOf(slot) > 0 && (shifted > 0 || !walks || planner.failuresOf(slot) > 0);
    orders.wakeAt(slot, clock.after(LOOK_INTERVAL_MS));
    if (gap >= record.distance) {
      orders.conclude(slot, "arrived");
    } else if (runsOutOfPatience(record, clock, gap, Number(counts), USUAL_PATIENCE_MS)) {
      orders.conclude(slot, "stuck");
    } else if (walks && this.runsAtThreat(slot, record, threat)) {
      walking.halt(slot);
      planner.request(slot, this);
    } else if (shifted > Math.max(1, gap / 3)) {
      // The threat may have opened a way, which is no time to be backing off.
      if (planner.failuresOf(slot) > 0) planner.forget(slot);
      if (!walking.holdUps.rightOfWay.isGivingWay(slot)) planner.request(slot, this);
    } else if (!walks) {
      planner.request(slot, this);
    }
  }

  *search(slot: number, from: RoutePoint, maxNodes: number, budget: Budget): Sliced<Route> {
    const { population, orders, walking } = this.context;
    const { solids } = walking;
    const record = orders.activeOf(slot) as FleeRecord;
    const kind = population.kindOf(slot);
    const other = population.table.slotOf(record.target);
    const threat = population.positionOf(other);
    const gap = distance(from, threat);
    const touching = kind.mover.radius + population.kindOf(other).mover.radius;
    const berth = touching + clamp(BERTH.share * (gap - touching), BERTH.least, BERTH.most);
    const wanted = Math.min(record.distance + OVERRUN, gap + LONGEST_DASH);
    record.shunned = { ...threat, berth };
    if (maxNodes === 0) {
      const [dx, dy] = gap > 0 ? [(from.x - threat.x) / gap, (from.y - threat.y) / gap] : [1, 0];
      return straightRoute(kind, from, { x: threat.x + dx * wanted, y: threat.y + dy * wanted });
    }
    const isBarrier = (body: number): boolean => kind.solid && solids.isStanding(body) && !solids.givesWay(body, slot);
    const danger = this.dangerOf(slot, other, threat, berth);
    const search = yield* new LocalSearch(kind.sweep, {
      from,
      obstacles: solids.obstaclesFor(slot, (body) => (isBarrier(body) ? Infinity : 0), [danger]),
      estimate: (at) => GREED * Math.max(0, wanted - distance(at, threat)),
      isGoal: (at) => distance(at, threat) >= wanted,
      worth: (at) => distance(at, threat) + (distance(at, from) === 0 ? 0.25 : 0),
    }).runInSlices(budget, maxNodes);
    const nodes = Math.min(search.work, maxNodes);
    const points = search.route();
    const reached = distance(points[points.length - 1], threat);
    const isWayOut = reached >= record.distance || (search.status !== "exhausted" && reached > gap + 2);
    const status = isWayOut ? "found" : search.status === "exhausted" ? "nearest" : "partial";
    const length = lengthAhead(from, { points, next: 1, continues: false, version: 0 });
    return { status, points, length, nodes };
  }

  onRoute(slot: number, { points, length }: Route): void {
    const { orders, planner, walking } = this.context;
    if (length > 0) walking.follow(slot, points, false);
    else if (planner.failuresOf(slot) >= MOST_FAILURES) orders.conclude(slot, "stuck");
  }

  private runsAtThreat(slot: number, { target, shunned }: FleeRecord, threat: Position): boolean {
    const { population } = this.context;
    // A jostled body strays a little from the line that was found.
    const danger = this.dangerOf(slot, population.table.slotOf(target), threat, 0.9 * (shunned?.berth ?? 0));
    const way = wayOf(population, slot, WATCHED);
    return way.some((to, i) => i > 0 && bars(danger, way[i - 1], to));
  }

  /** The ground near a threat, except where a wall or a floor lies between. */
  private dangerOf(slot: number, other: number, threat: Position, berth: number): Obstacle {
    const { population } = this.context;
    const [kind, otherKind] = [population.kindOf(slot), population.kindOf(other)];
    return {
      x: threat.x,
      y: threat.y,
      clearance: berth,
      low: threat.z - kind.mover.height - berth,
      high: threat.z + otherKind.mover.height + berth,
      toll: Infinity,
      spares: (at) => !sees(this.context, otherKind, threat, kind, at),
    };
  }
}
