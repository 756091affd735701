import { wrapAngle } from "../../base/angles.ts";
import { contains, distance, type Point } from "../../base/point.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import { Obstacles } from "../../nav/local/obstacles.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { MOST_ITINERARIES } from "../journeys/journey-record.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { type OrderHandler, type Shift, shiftPoint } from "../orders/order-handler.ts";
import type { PathRequest } from "../planning/creature-planner.ts";
import { pointAt } from "../trails/trails.ts";
import type { GroupRecord, Role } from "./group-record.ts";
import { March, type Marcher, type MarchListener } from "./march.ts";
import { entranceOf, type Ways } from "./march-plan.ts";
import type { MarchRoute } from "./march-route.ts";

const PACE_INTERVAL_MS = 500;
/** Stations of the route that a member's trail grows by at a time, and between two of its points. */
const LEG = 16;
const STRIDE = 4;
/** In the nodes of a budget, for the few steps round whatever stands between two points of a lane. */
const LANE_WORK = 1500;
/** Metres from a place that can no longer be stood on to the spot that stands in for it. */
const NEAR_ENOUGH = 8;
/** A member that gets nowhere for so many seconds, among the group's places or this many metres from them, has arrived. */
const PLACE_PATIENCE = 5;
const FRINGE = 3;
/** A member is stuck when neither it nor any other has left a spot of so many metres for so long. */
const ONE_SPOT = 4;
const PATIENCE_MS = 60_000;
const MOST_FAILURES = 4;

/** Takes each member of a group along its own lane of the group's route, and then to its place. */
export class GroupMove implements OrderHandler<GroupRecord>, PathRequest, MarchListener {
  readonly type = "group";
  readonly idle = false;
  readonly runsAsleep = true;
  private readonly context: OrderContext;
  private readonly ways: Ways | undefined;
  /** By group, its marches on each side of its pads. */
  private readonly groups = new Map<string, Set<March>>();
  private readonly marchesBySlot = new Map<number, March>();
  private readonly pacedAt = new WeakMap<March, number>();

  constructor(context: OrderContext, ways?: Ways) {
    this.context = context;
    this.ways = ways;
  }

  /** Only a goal that lies inside the carrier moves with it. On a deck every place is restated. */
  shift(record: GroupRecord, shift: Shift): void {
    if (!shift.place && !contains(shift.from, record.goal.x, record.goal.y)) return;
    shiftPoint(record.goal, shift);
    if (record.role) shiftPoint(record.role.place, shift);
    if (record.facing !== undefined && shift.turn) record.facing = wrapAngle(record.facing + shift.turn);
  }

  emerge(record: GroupRecord): void {
    record.crossings = (record.crossings ?? 0) + 1;
    delete record.pad;
  }

  start(slot: number, record: GroupRecord): void {
    const parts = this.groups.get(keyOf(record)) ?? new Set();
    const march =
      [...parts].find(({ crossings }) => crossings === (record.crossings ?? 0)) ??
      new March(this.context, this, this.ways, parts, record.crossings ?? 0);
    this.groups.set(keyOf(record), parts);
    this.marchesBySlot.set(slot, march);
    const anchor = this.context.population.positionOf(slot);
    march.marchers.set(slot, {
      record,
      station: 0,
      reached: 0,
      closing: false,
      anchor,
      excusedAt: this.context.clock.tick,
    });
    this.context.walking.solids.setParty(slot, record.party);
    this.context.orders.wakeAt(slot, 0);
    if (!march.route) march.plan();
  }

  stop(slot: number, record: GroupRecord): void {
    const march = this.marchOf(slot);
    march.marchers.delete(slot);
    this.marchesBySlot.delete(slot);
    this.context.population.capSpeed(slot, Infinity);
    if (march.marchers.size > 0) return;
    march.close();
    march.parts.delete(march);
    if (march.parts.size === 0) this.groups.delete(keyOf(record));
  }

  onTimer(slot: number, record: GroupRecord): void {
    const { orders, clock, walking, planner, slicedSearches } = this.context;
    const march = this.marchOf(slot);
    const interval = clock.ticksIn(PACE_INTERVAL_MS);
    orders.wakeAt(slot, clock.tick + interval - (clock.tick % interval));
    const isHeldUp =
      this.context.population.kindOf(slot).solid &&
      walking.isWalking(slot) &&
      walking.holdUps.stalls.stalledFor(slot) >= PLACE_PATIENCE;
    if (isHeldUp && this.isAmongPlaces(slot)) this.onTrailEnd(slot, record);
    else if ((record.crossings ?? 0) > MOST_ITINERARIES || this.getsNowhere(slot)) orders.conclude(slot, "stuck");
    else if (!march.route && !slicedSearches.areOn()) march.planStraight();
    else if (!march.route) march.plan();
    else if (!walking.walkers.has(slot) && !planner.isAsking(slot)) this.join(slot);
    if (this.pacedAt.get(march) === clock.tick) return;
    this.pacedAt.set(march, clock.tick);
    march.setPace();
  }

  onMarchRoute(march: March): void {
    for (const slot of [...march.marchers.keys()]) if (march.route) this.join(slot);
    march.setPace();
  }

  onTrailShort(slot: number): void {
    const { planner, walking } = this.context;
    if (!planner.isAsking(slot) && !walking.holdUps.rightOfWay.isGivingWay(slot)) this.lengthen(slot);
  }

  onTrailBroken(slot: number): void {
    this.context.planner.cancel(slot);
    this.join(slot);
  }

  onTrailEnd(slot: number, { role, pad }: GroupRecord): void {
    const { orders, population, planner } = this.context;
    const march = this.marchOf(slot);
    if (this.marcherOf(slot).closing && pad) {
      this.enterPad(slot, march, pad);
    } else if (this.marcherOf(slot).closing && role) {
      population.turn(slot, role.yaw);
      march.slowestArrived = Math.min(march.slowestArrived, population.table.speed[slot] || Infinity);
      orders.conclude(slot, role.fallsShort ? "nearest" : "arrived");
    } else if (march.route && march.isPartial && this.marcherOf(slot).reached === march.route.stations.length - 1) {
      for (const { record } of march.marchers.values()) record.role = undefined;
      march.plan();
    } else if (!planner.isAsking(slot)) {
      this.lengthen(slot);
    }
  }

  onTrailBlocked(slot: number, record: GroupRecord): void {
    if (this.isAmongPlaces(slot)) {
      this.onTrailEnd(slot, record);
      return;
    }
    // Those behind must not take it for one that has got to its place.
    this.context.walking.solids.setParty(slot, 0);
    this.context.orders.conclude(slot, "stuck");
  }

  /** A member searches for itself only where its lane is cut. */
  goalOf(slot: number): NavPosition | undefined {
    const { route } = this.marchOf(slot);
    const marcher = this.marcherOf(slot);
    const kind = this.context.population.kindOf(slot);
    if (!route) return undefined;
    const ahead = Math.min(marcher.reached + (LEG << this.context.planner.failuresOf(slot)), this.lastStationOf(slot));
    if (ahead > marcher.reached) return kind.agent.nearestFreeSpot(route.stations[ahead], NEAR_ENOUGH);
    return this.lastPlaceOf(slot);
  }

  onRoute(slot: number, { status, points, length }: Route): void {
    const { orders, planner, walking, population } = this.context;
    const { route, isPartial } = this.marchOf(slot);
    const marcher = this.marcherOf(slot);
    if (!route) return;
    if (status !== "found" && planner.failuresOf(slot) >= MOST_FAILURES && length < 1) {
      orders.conclude(slot, status === "partial" ? "stuck" : marcher.record.nearest ? "nearest" : "no-route");
    } else if (status === "found") {
      const last = this.lastStationOf(slot);
      marcher.closing = marcher.reached >= last && !isPartial;
      marcher.reached = Math.min(
        last,
        Math.max(marcher.reached + 1, route.joinedAt(population.kindOf(slot), points[points.length - 1])),
      );
      walking.follow(slot, points, !marcher.closing);
    } else if (length > 0) {
      walking.follow(slot, points, false);
    }
  }

  /** Each new trail is a fresh start for walking, so one that keeps losing its trail at one spot must be stopped here. */
  private getsNowhere(slot: number): boolean {
    const { population, clock, walking } = this.context;
    const march = this.marchOf(slot);
    const marcher = this.marcherOf(slot);
    const here = population.positionOf(slot);
    const isExcused = !march.route || population.speedOf(slot) === 0 || walking.holdUps.rightOfWay.isGivingWay(slot);
    const hasMoved = distance(here, marcher.anchor) > Math.min(ONE_SPOT, 8 * population.speedOf(slot));
    // An excuse is the member's own. Only getting somewhere gives the others hope.
    if (isExcused) marcher.excusedAt = clock.tick;
    else if (hasMoved) march.movedAt = clock.tick;
    if (isExcused || hasMoved) marcher.anchor = here;
    return clock.tick - Math.max(march.movedAt, marcher.excusedAt) > clock.ticksIn(PATIENCE_MS);
  }

  /** One that strangers shut out is not, however near it has come. */
  private isAmongPlaces(slot: number): boolean {
    const { population, walking } = this.context;
    const { route, radius } = this.marchOf(slot);
    const { closing, record } = this.marcherOf(slot);
    if (!route || !closing || record.pad || population.distanceTo(slot, route.end.x, route.end.y) >= radius + FRINGE)
      return false;
    const sentries = walking.holdUps.detours.sentriesOf(slot);
    return sentries.length === 0 || sentries.some((other) => population.table.party[other] === record.party);
  }

  /** Lays a new trail from where the member is. */
  private join(slot: number): void {
    const { population, walking } = this.context;
    const march = this.marchOf(slot);
    const marcher = this.marcherOf(slot);
    if (!march.route) return;
    marcher.record.role ??= march.spareRole(march.route);
    if (march.pad) marcher.record.pad = entranceOf(population.kindOf(slot), march.pad);
    else delete marcher.record.pad;
    marcher.station = marcher.reached = march.route.joinedAt(population.kindOf(slot), walking.originOf(slot));
    marcher.closing = false;
    walking.halt(slot);
    this.lengthen(slot);
  }

  private lengthen(slot: number): void {
    const { population, walking, planner } = this.context;
    const { route, isPartial } = this.marchOf(slot);
    const marcher = this.marcherOf(slot);
    const { role } = marcher.record;
    if (!route || !role || marcher.closing) return;
    const kind = population.kindOf(slot);
    const last = this.lastStationOf(slot);
    const points = [walking.endOf(slot)];
    const add = (to: RoutePoint | undefined): boolean => {
      const link = to && linkBetween(kind, points[points.length - 1], to);
      points.push(...(link ?? []));
      return link !== undefined;
    };
    for (const end = Math.min(marcher.reached + LEG, last); marcher.reached < end; ) {
      const next = nextStop(route, marcher.reached, last, kind, role, points[points.length - 1]);
      if (!add(route.laneAt(kind, next, role.across)) && !add(route.laneAt(kind, next, 0))) break;
      marcher.reached = next;
    }
    const isAtEnd = marcher.reached >= last;
    marcher.closing = isAtEnd && !isPartial && add(this.lastPlaceOf(slot));
    const ends = marcher.closing || (isAtEnd && isPartial);
    if (points.length > 1 || ends) walking.extend(slot, points, !ends);
    else planner.request(slot, this);
  }

  /** Where its trail ends: in the pad, or else at its place. */
  private lastPlaceOf(slot: number): RoutePoint | undefined {
    const { agent } = this.context.population.kindOf(slot);
    const { pad, role } = this.marcherOf(slot).record;
    const spot = agent.nearestFreeSpot(pad ?? (role as Role).place, NEAR_ENOUGH);
    return spot && pointAt(agent, spot);
  }

  /** Most go through as they enter. This is for one who was in it all along, or was stopped short, or finds it gone. */
  private enterPad(slot: number, march: March, pad: Point): void {
    const { portals } = this.ways as Ways;
    if (!portals.pass(slot, pad) && !portals.exitAt(slot, pad)?.here) march.plan();
  }

  /** Those in the rear ranks leave the route early, or they would walk on past their places. */
  private lastStationOf(slot: number): number {
    const { route, isPartial, pad } = this.marchOf(slot);
    const { stations, end } = route as MarchRoute;
    if (isPartial) return stations.length - 1;
    const leavesAt = end.metres + Math.min(0, pad ? 0 : (this.marcherOf(slot).record.role?.along ?? 0)) - STRIDE;
    return Math.max(
      0,
      stations.findLastIndex(({ metres }) => metres <= leavesAt),
    );
  }

  private marchOf(slot: number): March {
    return this.marchesBySlot.get(slot) as March;
  }

  private marcherOf(slot: number): Marcher {
    return this.marchOf(slot).marchers.get(slot) as Marcher;
  }
}

function keyOf({ party, givenAt, goal }: GroupRecord): string {
  return `${party} ${givenAt} ${goal.x} ${goal.y}`;
}

/** The next station for a member's trail: the next corner, or further on for one that is far from its lane. */
function nextStop(
  route: MarchRoute,
  reached: number,
  last: number,
  kind: KindRules,
  role: Role,
  from: RoutePoint,
): number {
  const lane = route.laneAt(kind, reached, role.across);
  const furthest = Math.min(
    last,
    reached + Math.max(STRIDE, Math.min(LEG, Math.ceil(lane ? distance(lane, from) : 0))),
  );
  for (let next = reached + 1; next < furthest; next++) if (route.stations[next].isCorner) return next;
  return furthest;
}

/** The points after `from` of a short way to `to`. */
function linkBetween({ sweep, mover }: KindRules, from: RoutePoint, to: RoutePoint): RoutePoint[] | undefined {
  const layer = mover.movement === "free" ? sweep.along(from.x, from.y, from.layer, to.x, to.y) : NO_LAYER;
  if (layer === to.layer && !sweep.crossedOneWay) return [to];
  const search = new LocalSearch(sweep, {
    from,
    obstacles: new Obstacles(() => []),
    marks: [to],
    estimate: (at) =>
      1.1 * (mover.movement === "tiles-4" ? Math.abs(at.x - to.x) + Math.abs(at.y - to.y) : distance(at, to)),
    isGoal: (at) => at.x === to.x && at.y === to.y && at.layer === to.layer,
  }).run(LANE_WORK);
  return search.status === "found" ? search.route().slice(1) : undefined;
}
