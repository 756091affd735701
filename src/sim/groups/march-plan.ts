// How a group finds its way: over the ground, or as a traveller would where there are roads or pads.
import { distance, type Point } from "../../base/point.ts";
import { type Doorway, doorwayHolds, spotsIn } from "../../nav/atlas/doorway.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { FREE_SPOT_REACH } from "../building/displacement.ts";
import type { KindRules } from "../entities/kind.ts";
import { knowerOf } from "../journeys/beliefs.ts";
import { findLocalWay } from "../journeys/pad-finder.ts";
import type { Pad, PortalLinks } from "../journeys/portal-links.ts";
import type { RoadTravel } from "../journeys/road-travel.ts";
import type { WayFinder } from "../journeys/way-finder.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { requestFor } from "../planning/goals.ts";
import { noRoute } from "../planning/searchers.ts";
import { pointAt } from "../trails/trails.ts";

/** Metres of a road that are planned on the ground at a time, and between two points that it must pass. */
const ROAD_LEG = 256;
const ROAD_STRIDE = 32;
/** Metres from a point of a road to the spot that stands in for it. */
const STAND_IN_REACH = 8;
/** Nodes after which the road to the next of those points counts as cut. */
const ROAD_STRIDE_NODES = 60_000;

/** What a zone's travellers know. A deck has none of it. */
export interface Ways {
  readonly finder: WayFinder;
  readonly portals: PortalLinks;
  readonly roadTravel: RoadTravel | undefined;
}

export interface MarchPlan {
  /** "partial" where it is only the first part of the way. */
  readonly route: Route;
  /** Set where it ends in a pad. */
  readonly pad?: Crossing;
}

export interface Crossing {
  readonly doorway: Doorway;
  /** The leader's spot in it. */
  readonly at: Point;
  /** The last steps of the whole way, and whether those end only as near the goal as may be. */
  readonly finish: readonly RoutePoint[];
  readonly fallsShort: boolean;
}

/** Plans one group's way to one goal. It keeps the road that is left, so that a long one is searched once. */
export class MarchPlanner {
  private readonly context: OrderContext;
  private readonly ways: Ways | undefined;
  private road: { points: Point[]; end: Point; pad: MarchPlan["pad"] } | undefined;
  private isRoadCut = false;

  constructor(context: OrderContext, ways: Ways | undefined) {
    this.context = context;
    this.ways = ways;
  }

  *plan(leader: number, members: readonly number[], goal: Point, nearest: boolean, budget: Budget): Sliced<MarchPlan> {
    const { population, walking } = this.context;
    const [kind, from] = [population.kindOf(leader), walking.originOf(leader)];
    const { ways } = this;
    const pads = ways ? padsForAll(ways.portals, members) : [];
    if (ways && !this.road && (pads.length > 0 || (ways.roadTravel && !this.isRoadCut))) {
      const blocked = ways.roadTravel?.beliefs.blockedFor(knowerOf(population.table, leader)) ?? new Set<number>();
      const waypoint = this.middleAt(kind, from, goal);
      const request = { kind, from, waypoint, nearest, blocked, pads, map: undefined, avoided: [], foresees: false };
      const { way, stages } = yield* findLocalWay(ways.finder, request, budget);
      const pad = stages && crossingOf(kind, stages, pads, waypoint, nearest);
      if ("status" in way && (way.status !== "no-route" || !ways.roadTravel)) return { route: way, pad };
      if (!("status" in way))
        this.road = { points: marksOn(ways.finder.pointsOf(way, from)), end: pad?.at ?? goal, pad };
    }
    const { road } = this;
    const along = road && !this.isRoadCut ? yield* this.alongRoad(kind, from, road.points, budget) : undefined;
    if (along && road && road.points.length > 0) return { route: along };
    this.road = undefined;
    const start = along?.points.at(-1) ?? from;
    const request = requestFor(kind, start, this.middleAt(kind, start, road?.end ?? goal), nearest && !road?.pad);
    const rest = (yield* this.context.searchers.searchInSlices(budget, request)) ?? noRoute();
    return { route: along && rest.status !== "no-route" ? joined(along, rest) : rest, pad: road?.pad };
  }

  /** The goal is the group's middle, where its widest member need not fit. */
  private middleAt(kind: KindRules, from: RoutePoint, goal: Point): Point {
    const { agent, mover } = kind;
    const isTight = agent.walk.footprint > 1 && agent.layerOf(goal, from.z) === NO_LAYER;
    if (!isTight || this.context.terrain.isBlocked(goal.x, goal.y)) return goal;
    const spot = agent.nearestFreeSpot(goal, mover.radius + 1, from.z);
    return spot ? pointAt(agent, spot) : goal;
  }

  /** Takes the next leg off `marks`. Where the road turns out to be cut, the ground alone decides from then on. */
  private *alongRoad(kind: KindRules, from: RoutePoint, marks: Point[], budget: Budget): Sliced<Route | undefined> {
    let leg: Route = { status: "partial", points: [from], length: 0, nodes: 0 };
    while (marks.length > 0 && leg.length < ROAD_LEG) {
      const start = leg.points[leg.points.length - 1];
      const to = kind.agent.nearestFreeSpot(marks.shift() as Point, STAND_IN_REACH, start.z);
      if (!to) continue;
      const request = { agent: kind.agent, from: start, to, nearest: false, smooth: true };
      const part = yield* this.context.searchers.searchInSlices(budget, request, ROAD_STRIDE_NODES);
      this.isRoadCut = part?.status !== "found";
      if (!part || this.isRoadCut) {
        marks.length = 0;
        return undefined;
      }
      leg = { ...joined(leg, part), status: "partial" };
    }
    return leg;
  }
}

/** A group takes only the pads that take every member. */
function padsForAll(portals: PortalLinks, [first, ...others]: readonly number[]): Pad[] {
  let pads = portals.padsFor(first);
  for (let i = 0; i < others.length && pads.length > 0; i++) {
    const theirs = new Set(portals.padsFor(others[i]).map(({ shape }) => shape));
    pads = pads.filter(({ shape }) => theirs.has(shape));
  }
  return pads;
}

function crossingOf(
  kind: KindRules,
  stages: readonly Stage[],
  pads: readonly Pad[],
  goal: Point,
  nearest: boolean,
): Crossing {
  const padOf = ({ portal }: Stage): Pad => pads.find((pad) => doorwayHolds(pad, portal as Point)) as Pad;
  const [lastPad, lastStage] = stages.slice(-2);
  // A stage's points have no height.
  const z = goal.z ?? padOf(lastPad).to.z;
  const finish = lastStage.points.slice(-2).map((at) => {
    const spot = kind.agent.nearestFreeSpot({ ...at, z }, FREE_SPOT_REACH) as NavPosition;
    return pointAt(kind.agent, spot);
  });
  const fallsShort = nearest && distance(finish[finish.length - 1], goal) > kind.mover.radius + 1;
  return { doorway: padOf(stages[0]), at: stages[0].portal as Point, finish, fallsShort };
}

/** Where a member of this kind heads to be in the pad: as near its middle as it can stand, on the route's floor. */
export function entranceOf({ agent, mover }: KindRules, { doorway, at }: Crossing): Point {
  const { x, y, z } = spotsIn(agent, doorway).find((spot) => Math.abs(spot.z - (at.z ?? spot.z)) < mover.height) ?? at;
  return { x, y, z };
}

/** A point at each stride along a line, short of its last. */
function marksOn(line: readonly Point[]): Point[] {
  const marks: Point[] = [];
  let ahead = ROAD_STRIDE;
  for (let i = 1; i < line.length; i++) {
    const [from, to] = [line[i - 1], line[i]];
    const span = distance(from, to);
    for (; ahead < span; ahead += ROAD_STRIDE)
      marks.push({ x: from.x + ((to.x - from.x) * ahead) / span, y: from.y + ((to.y - from.y) * ahead) / span });
    ahead -= span;
  }
  return ahead > ROAD_STRIDE / 2 ? marks.slice(0, -1) : marks;
}

function joined(first: Route, second: Route): Route {
  const points = [...first.points, ...second.points.slice(1)];
  return { status: second.status, points, length: first.length + second.length, nodes: first.nodes + second.nodes };
}
