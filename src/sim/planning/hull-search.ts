// A ship's route is first found by its beam. Where its length could not follow that, this searches by place and yaw.
import { heading } from "../../base/angles.ts";
import { MinHeap } from "../../base/min-heap.ts";
import { distance } from "../../base/point.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { Hull } from "../../protocol/decks.ts";
import { pointAlong } from "../../terrain/ray.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { firstMetres, pointAt, ROUNDING } from "../trails/trails.ts";
import { SeaRoom, SQUARE } from "./sea-room.ts";

/** Metres between two places near a bank, or a cell if that is more. In open water they are a square apart. */
const FINEST_STEP = 0.5;
/** A place near a bank is tried with the ship in each of so many directions, of a half turn. */
const DIRECTIONS = 4;
/** By so much the search favours places near the goal. Routes may be that much longer than the shortest. */
const HASTE = 1.3;
/** Metres that a turn to the next direction counts as. */
const TURN_COST = 3;
/** After so many the search gives up, which takes ten seconds on the default budget. */
const MOST_NODES = 4_000_000;
const MOST_NODES_BACK = 100_000;
/** Nodes charged for a step that is looked at. */
const STEP_CHARGE = 4;
/** Metres of a long line that are tried between two pauses. */
const PIECE = 16;

/** The end of a straight line along which a ship must lie at a yaw, or at the reverse of that. */
export interface Leg extends RoutePoint {
  yaw: number;
}

/** A place that the ship can reach, and how it then lies. */
interface Station {
  readonly at: RoutePoint;
  yaw: number;
  readonly cost: number;
  readonly before: Station | undefined;
}

/**
 * The route, if a ship that starts it at `yaw` can follow it. Otherwise one to the same end that it can, if the search
 * finds one. Failing that it is the route again, since the helm may just get round where this leaves room to spare.
 */
export function* routeForHull(kind: KindRules, route: Route, yaw: number, budget: Budget): Sliced<Route> {
  const { points } = route;
  if (!kind.hull || points.length < 2 || kind.mover.movement !== "free" || points.some(({ via }) => via)) return route;
  const search = new HullSearch(kind, kind.hull, points, budget);
  if (yield* search.canFollow(points, yaw)) return route;
  if (yield* isEndShutIn(kind, kind.hull, points, budget)) return route;
  const stations = yield* search.find(yaw, MOST_NODES);
  if (typeof stations === "string") return route;
  const found = [points[0], ...(yield* search.straighten(stations)), points[points.length - 1]];
  return { status: route.status, nodes: route.nodes, points: found, length: lengthOf(found) };
}

/** A short search back from the end tells a creek with a tight mouth, for which one from the start would go over the whole sea. */
function* isEndShutIn(kind: KindRules, hull: Hull, points: readonly RoutePoint[], budget: Budget): Sliced<boolean> {
  const back = points.toReversed();
  for (const end of [firstMetres(kind, back, hull.length / 2).at(-1) as RoutePoint, back[0]]) {
    const search = new HullSearch(kind, hull, [end, points[0]], budget);
    const yaw = search.room.anyYawAt(end);
    if (yaw !== undefined && (yield* search.find(yaw, MOST_NODES_BACK)) !== "none") return false;
  }
  return true;
}

function lengthOf(points: readonly RoutePoint[]): number {
  return points.reduce((sum, point, i) => sum + distance(points[Math.max(0, i - 1)], point), 0);
}

class HullSearch {
  readonly room: SeaRoom;
  private readonly kind: KindRules;
  private readonly budget: Budget;
  private readonly start: RoutePoint;
  private readonly goal: RoutePoint;
  /** Metres from its goal within which a ship that can get no further has arrived. */
  private readonly nearEnough: number;

  constructor(kind: KindRules, hull: Hull, points: readonly RoutePoint[], budget: Budget) {
    this.kind = kind;
    this.budget = budget;
    this.start = points[0];
    this.goal = points[points.length - 1];
    this.nearEnough = hull.length / 2;
    this.room = new SeaRoom(kind, hull, this.start);
  }

  /** Whether the helm is likely to get along a route by itself. */
  *canFollow(points: readonly RoutePoint[], yaw: number): Sliced<boolean> {
    const { room } = this;
    let left = lengthOf(points) - this.nearEnough;
    let lies: number | undefined = yaw;
    for (let i = 1; i < points.length && left > 0; i++) {
      const [from, to] = [points[i - 1], points[i]];
      const [span, ahead] = [distance(from, to), heading(to.x - from.x, to.y - from.y)];
      for (let done = 0; done < Math.min(span, left); done += PIECE) {
        const [start, end] = [done, Math.min(span, left, done + PIECE)].map((at) => pointAlong(from, to, at / span));
        lies = room.edge(start, room.canTurn(start, lies, ahead) ? ahead : lies, end);
        yield* this.budget.pay(room.takeWork() + STEP_CHARGE);
        if (lies === undefined) return false;
      }
      left -= span;
    }
    return true;
  }

  /** A* whose steps are tried only when they come up, because most never do. */
  *find(yaw: number, limit: number): Sliced<Station[] | "none" | "gave-up"> {
    const { room, budget, goal } = this;
    const stations: Station[] = [{ at: this.start, yaw, cost: 0, before: undefined }];
    const queue = new MinHeap();
    const reached = new Set<number>();
    queue.push(0, 0);
    for (const last = budget.spent + limit; queue.size > 0 && budget.spent < last; ) {
      yield* budget.pay(room.takeWork() + 1);
      const station = stations[queue.pop()];
      const { at, before } = station;
      if (before) {
        const lies = reached.has(this.keyOf(at, station.yaw)) ? undefined : this.take(before, station);
        if (lies === undefined || reached.has(this.keyOf(at, lies))) continue;
        station.yaw = lies;
      }
      reached.add(this.keyOf(at, station.yaw));
      if (distance(at, goal) < this.nearEnough - FINEST_STEP && this.isStraight(at, goal)) return pathTo(station);
      yield* budget.pay(8 * STEP_CHARGE);
      for (const next of this.stepsFrom(station, reached))
        queue.push(stations.push(next) - 1, next.cost + HASTE * distance(next.at, goal));
    }
    return queue.size > 0 ? "gave-up" : "none";
  }

  /** Joins stations by the longest straight legs that cross no dearer ground, bow first if there is room. */
  *straighten(stations: readonly Station[]): Sliced<Leg[]> {
    const legs: Leg[] = [];
    for (let from = 0; from < stations.length - 1; ) {
      let leg: Leg | undefined;
      let ahead = stations.length - 1 - from;
      for (; ahead > 1 && !leg; ahead = leg ? ahead : Math.floor(0.75 * ahead)) {
        leg = this.shortCut(stations[from], stations[from + ahead]);
        yield* this.budget.pay(this.room.takeWork() + STEP_CHARGE + ahead);
      }
      from += ahead;
      const { at, yaw } = stations[from];
      if (distance(at, legs.at(-1) ?? this.start) > 0) legs.push(leg ?? { ...at, yaw });
    }
    return legs;
  }

  private shortCut(from: Station, to: Station): Leg | undefined {
    const { room } = this;
    if (!this.isStraight(from.at, to.at) || this.kind.sweep.cost > to.cost - from.cost + ROUNDING) return undefined;
    const yaw = [heading(to.at.x - from.at.x, to.at.y - from.at.y), to.yaw].find(
      (yaw) =>
        room.holds(from.at, yaw, to.at) && room.canTurn(from.at, from.yaw, yaw) && room.canTurn(to.at, yaw, to.yaw),
    );
    return yaw === undefined ? undefined : { ...to.at, yaw };
  }

  /** The yaw with which a step or a turn ends, if the hull has room for it. */
  private take(before: Station, { at, yaw }: Station): number | undefined {
    if (at !== before.at) return this.room.turnFor(before.at, yaw, at);
    return this.room.canTurn(at, before.yaw, yaw) ? yaw : undefined;
  }

  /** The steps that its beam allows, to places of the lattice, and near a bank the turns to the next directions. */
  private stepsFrom(before: Station, reached: ReadonlySet<number>): Station[] {
    const { agent, sweep } = this.kind;
    const { at: from } = before;
    const isOpen = this.room.isOpen(from);
    const nodes = Math.max(1, (isOpen ? SQUARE : FINEST_STEP) * agent.cellsPerMetre);
    const [column, row] = [Math.round(agent.nodeOf(from.x) / nodes), Math.round(agent.nodeOf(from.y) / nodes)];
    const steps: Station[] = [];
    for (let direction = 0; direction < 8; direction++) {
      const x = agent.centreOf((column + DIRECTION_X[direction]) * nodes);
      const y = agent.centreOf((row + DIRECTION_Y[direction]) * nodes);
      const yaw = isOpen ? heading(x - from.x, y - from.y) : before.yaw;
      const layer = sweep.along(from.x, from.y, from.layer, x, y);
      if (layer === NO_LAYER) continue;
      const at = pointAt(agent, { x, y, layer });
      const cost = before.cost + distance(from, at) * sweep.dearest;
      if (!reached.has(this.keyOf(at, yaw))) steps.push({ at, yaw, cost, before });
    }
    for (const side of isOpen ? [] : [-1, 1]) {
      const yaw = ((Math.round((before.yaw * DIRECTIONS) / Math.PI) + side) * Math.PI) / DIRECTIONS;
      if (!reached.has(this.keyOf(from, yaw))) steps.push({ at: from, yaw, cost: before.cost + TURN_COST, before });
    }
    return steps;
  }

  private isStraight(from: RoutePoint, to: RoutePoint): boolean {
    return this.kind.sweep.along(from.x, from.y, from.layer, to.x, to.y) === to.layer;
  }

  /** Nodes count from the start's, of which no search gets 2¹⁵ away. In open water the yaw does not matter. */
  private keyOf(at: RoutePoint, yaw: number): number {
    const { agent } = this.kind;
    const x = (agent.nodeOf(at.x) - agent.nodeOf(this.start.x)) & 0xffff;
    const y = (agent.nodeOf(at.y) - agent.nodeOf(this.start.y)) & 0xffff;
    const direction = this.room.isOpen(at) ? 0 : Math.round((yaw * DIRECTIONS) / Math.PI) & (DIRECTIONS - 1);
    return ((at.layer * DIRECTIONS + direction) * 0x10000 + y) * 0x10000 + x;
  }
}

function pathTo(last: Station): Station[] {
  const stations: Station[] = [];
  for (let station: Station | undefined = last; station; station = station.before) stations.push(station);
  return stations.reverse();
}
