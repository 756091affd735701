import { distanceToSegment } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { AreaMap } from "../areas/area-map.ts";
import { AreaSearch } from "../areas/area-search.ts";
import { CORNER_LAYER, CORNER_X, CORNER_Y } from "../areas/corners.ts";
import type { Budget } from "../budget.ts";
import type { RoutePoint, RouteRequest } from "../grid/route.ts";
import type { SearchIndex } from "../index/search-index.ts";
import { LineProbe } from "../smooth/line-probe.ts";
import { pointAt } from "../smooth/smoother.ts";
import { nodeWithin } from "./nearest-node.ts";

const WORK_PER_STEP = 1;
/** Past about this many steps the junctions are quicker: on fine cells, whose walls are ragged, and on those of a metre. */
const MOST_FINE_STEPS = 4096;
const MOST_STEPS = 128;
/** Most searches end within this many steps. Only one that has not asks whether its goal is out of reach. */
const STEPS_IN_FAITH = 256;
/** Metres along either axis. Few longer trips end within `MOST_STEPS`. */
const LONGEST_TRIP = 96;
/** The share of a search's allowance that may be lost on it. */
const ALLOWANCE_SHARE = 1 / 4;
/** Cells from a line at which a point is on it. */
const IN_LINE = 1e-6;

/** Finds a smoothed route in one go, with no trail, where all that could be on a better one is even ground. */
export class EvenWay {
  private readonly areas: AreaMap;
  private readonly index: SearchIndex;
  private readonly isFine: boolean;
  private readonly probe = new LineProbe();
  private search: AreaSearch | undefined;

  constructor(areas: AreaMap, index: SearchIndex) {
    this.index = index;
    this.areas = areas;
    this.isFine = areas.walk.store.cellSize < 1;
  }

  /** Of the last way found, in cells, before it was straightened. */
  get length(): number {
    return this.search?.length ?? 0;
  }

  /** No metre costs less than `cheapest`, and `allowance` is that of the whole search. Undefined if it cannot tell. */
  find(
    { agent, from, to }: RouteRequest,
    cheapest: number,
    allowance: number,
    budget: Budget,
  ): RoutePoint[] | undefined {
    const across = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
    if (across < 1 || (across > LONGEST_TRIP && !this.isFine)) return undefined;
    if (agent.walk.costAt(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer) > cheapest) return undefined;
    this.search ??= new AreaSearch(this.areas);
    const { search } = this;
    const mostSteps =
      Math.min(this.isFine ? MOST_FINE_STEPS : MOST_STEPS, (allowance * ALLOWANCE_SHARE) / WORK_PER_STEP) | 0;
    if (!search.begin(from, to, mostSteps)) return undefined;
    const isFound =
      search.run(STEPS_IN_FAITH) ??
      (this.index.reachability.known(nodeWithin(agent, from), nodeWithin(agent, to)) !== false &&
        search.run(mostSteps));
    budget.charge(search.steps * WORK_PER_STEP);
    if (!isFound) return undefined;
    const points = [pointAt(agent, from.x, from.y, from.layer)];
    if (!search.start.isAtSpot) addSpot(points, agent, centreOf(agent, from));
    this.addBends(points, search.bends());
    if (!search.goal.isAtSpot) {
      addSpot(points, agent, centreOf(agent, to));
      addSpot(points, agent, agent.fit(to.x, to.y, to.layer));
    }
    addSpot(points, agent, to);
    if (points.length > 2) this.straighten(points, agent, search, budget);
    return points;
  }

  private addBends(points: RoutePoint[], corners: readonly number[]): void {
    const { areas } = this;
    const { words } = areas;
    const centre = 0.5 + areas.walk.offset;
    for (let at = corners.length - 1; at >= 0; at--) {
      const corner = corners[at];
      const x = words[corner + CORNER_X] + centre;
      const y = words[corner + CORNER_Y] + centre;
      add(points, { x, y, z: areas.levelOf(corner), layer: words[corner + CORNER_LAYER] });
    }
  }

  /** Areas end at the centres of nodes, but a body has a little more room than that. */
  private straighten(points: RoutePoint[], agent: NavAgent, { start, goal }: AreaSearch, budget: Budget): void {
    const first = points[0];
    const last = points[points.length - 1];
    const room = (start.isAtSpot && goal.isAtSpot ? Math.SQRT1_2 : Math.SQRT2) - agent.margin;
    let near = 1;
    while (
      near < points.length &&
      distanceToSegment(points[near].x, points[near].y, first.x, first.y, last.x, last.y) <= room
    )
      near++;
    if (near === points.length && this.skips(points, agent, 1, near - 2, budget)) return;
    if (!start.isAtSpot) this.skips(points, agent, 1, 1, budget);
    // The goal may come after the centre of its node, and then a spot there where the body fits.
    for (let at = Math.max(1, points.length - 3); !goal.isAtSpot && at < points.length - 1; ) {
      const isInNode = Math.abs(points[at].x - last.x) < 1 && Math.abs(points[at].y - last.y) < 1;
      if (!isInNode || !this.skips(points, agent, at, 1, budget)) at++;
    }
  }

  /** Leaves out `count` points if the line past them is clear and no dearer, and returns whether it did. */
  private skips(points: RoutePoint[], agent: NavAgent, first: number, count: number, budget: Budget): boolean {
    const { probe } = this;
    const from = points[first - 1];
    if (!probe.isClear(agent, from, points[first + count], budget)) return false;
    if (probe.dearest > agent.walk.costAt(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer)) return false;
    points.splice(first, count);
    return true;
  }
}

function addSpot(points: RoutePoint[], agent: NavAgent, { x, y, layer }: NavPosition): void {
  add(points, pointAt(agent, x, y, layer));
}

/** Adds a point, in place of the last if that is on the way to it. */
function add(points: RoutePoint[], point: RoutePoint): void {
  const { x, y } = points[points.length - 1];
  if (x === point.x && y === point.y) return;
  if (points.length > 1) {
    const before = points[points.length - 2];
    if (distanceToSegment(x, y, before.x, before.y, point.x, point.y) < IN_LINE) points.pop();
  }
  points.push(point);
}

export function centreOf(agent: NavAgent, { x, y, layer }: NavPosition): NavPosition {
  return { x: agent.centreOf(agent.nodeOf(x)), y: agent.centreOf(agent.nodeOf(y)), layer };
}
