import { distance, type Point } from "../../base/point.ts";
import { isEditedAt } from "../../nav/atlas/survey.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import { type Course, CoursePlanner, type CourseResult } from "../../nav/roads/course-planner.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { FREE_SPOT_REACH } from "../building/displacement.ts";
import type { KindRules } from "../entities/kind.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { requestFor } from "../planning/goals.ts";
import { noRoute } from "../planning/searchers.ts";
import type { RoadTravel } from "./road-travel.ts";
import type { TravelRules } from "./travel-options.ts";

/** Nodes charged for any plan, which stand for setting it up. */
const PLAN_CHARGE = 64;
/** Nodes after which a short journey is taken to have no short way, and goes by the roads. */
const SHORT_WAY_LIMIT = 60_000;
/** Metres within which a traveller can tell that its waypoint is in a wall or a lake. */
const PLAIN_TO_SEE = 256;

export interface WayRequest {
  readonly kind: KindRules;
  readonly from: RoutePoint;
  readonly waypoint: Point;
  readonly nearest: boolean;
  /** The edges believed blocked. */
  readonly blocked: ReadonlySet<number>;
}

/** A route over the ground, which may be "no-route", or a course over the roads. */
export type RouteOrCourse = Route | Course;

export function statusOf(way: RouteOrCourse): Route["status"] {
  return "status" in way ? way.status : "found";
}

/** For a search that gave up. It is tried again, and in the end leaves the traveller "stuck", never with "no-route". */
export function unfinishedRoute(from: RoutePoint): Route {
  return { ...noRoute(), status: "partial", points: [from] };
}

/** Chooses the tier for the way to one waypoint, and searches it. */
export class WayFinder {
  private readonly context: OrderContext;
  private readonly rules: TravelRules;
  private readonly roads: { roadTravel: RoadTravel; courses: CoursePlanner } | undefined;

  constructor(context: OrderContext, rules: TravelRules, roadTravel: RoadTravel | undefined) {
    this.context = context;
    this.rules = rules;
    this.roads = roadTravel && { roadTravel, courses: new CoursePlanner(roadTravel.graph, context.terrain, rules) };
  }

  /** From `from` on. */
  pointsOf(way: RouteOrCourse, from: Point): Point[] {
    const rest =
      "status" in way ? way.points : this.roads?.roadTravel.reader.load(way, { ...from, piece: 0, vertex: 0 }).rest();
    return [from, ...(rest ?? [])];
  }

  /** For a preview. With roads, only they are asked: a search over the ground would tell of edits that the owner has not seen. */
  *foresee(request: WayRequest, budget: Budget): Sliced<RouteOrCourse> {
    const { kind, from, waypoint, nearest } = request;
    if (!this.roads || kind.hull) return yield* this.find(request, budget);
    yield* budget.pay(PLAN_CHARGE);
    // A course would end on the nearest bank.
    if (!nearest && kind.agent.layerOf(waypoint, from.z) === NO_LAYER && !isEditedAt(kind.agent, waypoint))
      return noRoute();
    let course = yield* this.findCourse(request, waypoint, budget);
    if (typeof course === "string" && nearest) course = yield* this.findCourse(request, waypoint, budget, true);
    if (typeof course !== "string") return course;
    return course === "gave-up" ? unfinishedRoute(from) : noRoute();
  }

  *find(request: WayRequest, budget: Budget): Sliced<RouteOrCourse> {
    const { kind, from, waypoint, nearest, blocked } = request;
    const overGround = (limit: number): Sliced<Route | undefined> =>
      this.context.searchers.searchInSlices(budget, requestFor(kind, from, waypoint, nearest), limit);
    yield* budget.pay(PLAN_CHARGE);
    // A ship is never on the timer, which would not bring its riders along.
    if (!this.roads || kind.hull) return (yield* overGround(Infinity)) ?? noRoute();

    const gap = distance(from, waypoint);
    let longWayRound: Route | undefined;
    if (gap <= this.rules.roadsBeyond) {
      const route = yield* overGround(SHORT_WAY_LIMIT);
      const sound =
        route && route.status !== "partial" && !this.roads.roadTravel.passesAny(kind, route.points, blocked);
      if (sound && route.length <= 4 * this.rules.roadsBeyond) return route;
      if (sound) longWayRound = route;
    }
    const closed = gap <= PLAIN_TO_SEE && kind.agent.layerOf(waypoint, from.z) === NO_LAYER;
    if (closed && !nearest) return noRoute();
    const course = closed ? "no-route" : yield* this.findCourse(request, waypoint, budget);
    if (typeof course !== "string") return course;
    // The course planner cannot see a plank that was laid since, but the ground search has walked it.
    if (longWayRound) return longWayRound;
    const failure = course === "gave-up" ? unfinishedRoute(from) : noRoute();
    if (!nearest) return failure;
    const shore = kind.agent.nearestFreeSpot(waypoint, FREE_SPOT_REACH, from.z);
    const toShore = shore && (yield* this.findCourse(request, shore, budget));
    return typeof toShore === "object" ? toShore : ((yield* this.findApproach(request, budget)) ?? failure);
  }

  /** As near as may be to a waypoint that no course reaches. The ground tells that exactly, but only close by. */
  private *findApproach(request: WayRequest, budget: Budget): Sliced<RouteOrCourse | undefined> {
    const { kind, from, waypoint, blocked } = request;
    const approach = yield* this.findCourse(request, waypoint, budget, true);
    const course = typeof approach === "string" ? undefined : approach;
    if (course && distance(from, waypoint) > PLAIN_TO_SEE) return course;
    const route = yield* this.context.searchers.searchInSlices(
      budget,
      requestFor(kind, from, waypoint, true),
      8 * SHORT_WAY_LIMIT,
    );
    const sound = route && route.status !== "partial" && !this.roads?.roadTravel.passesAny(kind, route.points, blocked);
    return sound ? route : (course ?? (!route || route.status === "partial" ? unfinishedRoute(from) : undefined));
  }

  /** Over the roads alone, by beliefs alone. */
  private *findCourse(
    { kind, from, blocked }: WayRequest,
    to: Point,
    budget: Budget,
    approach = false,
  ): Sliced<CourseResult> {
    if (!this.roads) return "no-route";
    const search = this.roads.courses.begin({ from, to, rules: kind.mover, blocked, approach });
    for (;;) {
      // The course planner can overrun by a little, which is paid off before going on.
      yield* budget.pay(search.advance(Math.max(1, budget.left)));
      if (search.result) return search.result;
      if (budget.left === 0) yield;
    }
  }
}
