import { distance } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, type Sliced } from "../budget.ts";
import { NO_NODE } from "../grid/node-table.ts";
import type { Route, RoutePoint, RouteRequest, RouteStatus } from "../grid/route.ts";
import { Trail } from "../grid/trail.ts";
import type { Indexes } from "../index/indexes.ts";
import { JunctionSearch } from "../index/junction-search.ts";
import { followJunctions } from "../index/junction-trail.ts";
import { LineProbe } from "../smooth/line-probe.ts";
import { pointAt, Smoother } from "../smooth/smoother.ts";
import { costOfBestLine, costOfBestRuns } from "./direct-way.ts";
import { GoalResolver } from "./goal-resolver.ts";
import { nodeWithin } from "./nearest-node.ts";

const WORK_PER_REQUEST = 2;
const WORK_PER_RUN = 1 / 4;
/** A search that has held more nodes than this has memory worth giving back. */
const BULKY = 2 ** 17;

/** Metres. A shorter trip is found sooner by looking than by climbing the junction graph. */
const SHORT_TRIP = 12;

type Stage = "starting" | "crossing" | "seeking" | "smoothing";

/** Takes one request at a time from the straight line, through the search, to smoothed points. */
export class RouteSearch {
  route: Route | undefined;
  /** Whether the junction graph gave the route. */
  crossed = false;
  private readonly indexes: Indexes;
  private readonly budget = new Budget();
  private readonly probe = new LineProbe();
  private readonly trail = new Trail();
  private readonly smoother = new Smoother(this.trail, this.probe, this.budget);
  private readonly resolver: GoalResolver;
  private junctionSearch: JunctionSearch | undefined;
  private request!: RouteRequest;
  private stage: Stage = "starting";
  private seeking: Sliced<RouteStatus> | undefined;
  private status: RouteStatus = "partial";
  private allowance = 0;
  private longestLine = 0;
  private spent = 0;
  /** No path by a way that is newer than the junction graph costs less. */
  private leastDetour = Infinity;

  constructor(walk: WalkMap, indexes: Indexes) {
    this.indexes = indexes;
    this.resolver = new GoalResolver(walk, indexes, this.budget);
  }

  get isBulky(): boolean {
    const { nodes } = this.resolver.search.frontier;
    return nodes.load > BULKY;
  }

  /** `allowance` is all the work that it will be given. A line is judged in one go, so its length is limited. */
  start(request: RouteRequest, allowance: number, longestLine: number): void {
    this.request = request;
    this.allowance = allowance;
    this.longestLine = longestLine;
    this.route = this.seeking = undefined;
    this.stage = "starting";
    this.crossed = false;
    this.spent = this.budget.left = 0;
  }

  advance(maxNodes: number): number {
    const work = this.budget.grant(maxNodes, this.work);
    this.spent += work;
    if (this.route) this.route.nodes = this.spent;
    return work;
  }

  /** Ends with the best that it has, spending at most `maxNodes` more on smoothing that. */
  cutShort(maxNodes: number): Route {
    if (this.stage === "seeking") {
      this.resolver.giveUp();
      this.traceSearch(this.resolver.isAtGoal ? "found" : "partial");
    } else if (this.stage === "starting" || (this.stage === "crossing" && !this.traceJunctions())) {
      this.startTrail();
      this.endTrail("partial");
    }
    this.advance(maxNodes);
    return this.route ?? this.finishTrail();
  }

  private readonly work = (): void => {
    if (this.stage === "starting") this.begin();
    if (this.stage === "crossing" && this.junctionSearch?.run(this.budget)) {
      this.crossed = this.junctionSearch.cost < this.leastDetour && this.traceJunctions();
      if (!this.crossed) this.seek();
    }
    if (this.seeking && this.stage === "seeking") {
      const slice = this.seeking.next();
      if (slice.value === "no-route") this.finish(slice.value, [], Infinity);
      else if (slice.done) this.traceSearch(slice.value);
    }
    if (this.stage === "smoothing" && (!this.smooths || this.smoother.pull(this.request.agent))) this.finishTrail();
  };

  private get smooths(): boolean {
    return this.request.smooth && this.request.agent.rules.movement === "free";
  }

  private begin(): void {
    const { agent, from, to } = this.request;
    this.budget.left -= WORK_PER_REQUEST;
    if (from.x === to.x && from.y === to.y && from.layer === to.layer) {
      this.finish("found", [pointAt(agent, from.x, from.y, from.layer)], 0);
      return;
    }
    const mayGoDirect = to.layer !== NO_LAYER && distance(from, to) <= this.longestLine;
    if (mayGoDirect && (this.smooths ? this.goStraight() : this.goByRuns())) return;
    if (!this.startCrossing()) this.seek();
  }

  private seek(): void {
    this.seeking = this.resolver.seek(this.request, this.allowance);
    this.stage = "seeking";
  }

  /** Starts a search of the junction graph, if there is one that could help. */
  private startCrossing(): boolean {
    const { indexes, budget } = this;
    const { agent, from, to } = this.request;
    const graph = indexes.junctions;
    if (!graph || to.layer === NO_LAYER || distance(from, to) < SHORT_TRIP) return false;
    const [start, goal] = [nodeWithin(agent, from), nodeWithin(agent, to)];
    if (indexes.canReach(start, goal) === false) return false;
    // A paused search may be started, and its ends walled up, before it is first advanced.
    if (!agent.walk.isOpen(start.x, start.y, start.layer) || !agent.walk.isOpen(goal.x, goal.y, goal.layer))
      return false;
    const { landmarks, detours } = indexes.guidance(goal, budget, budget.left / 4);
    if (!landmarks) return false;
    const { estimate } = this.resolver.search.frontier;
    // The graph has the costs of its own time, which may be lower than any there is now.
    estimate.aim(goal, landmarks.cheapest, landmarks, 1);
    this.leastDetour = detours ? detours(start.x, start.y, start.layer, Infinity) : Infinity;
    if (detours && this.leastDetour <= estimate.from(start.x, start.y, start.layer)) return false;
    if (this.junctionSearch?.graph !== graph) this.junctionSearch = new JunctionSearch(graph, estimate);
    this.junctionSearch.start(start, goal, budget);
    this.stage = "crossing";
    return true;
  }

  private traceJunctions(): boolean {
    const { junctionSearch: search, trail, budget } = this;
    const { agent, from, to } = this.request;
    this.startTrail();
    if (!search || !followJunctions(trail, search, agent, nodeWithin(agent, from), nodeWithin(agent, to), budget))
      return false;
    this.endTrail(search.cost < Infinity ? "found" : "partial");
    return true;
  }

  private goStraight(): boolean {
    const { agent, from, to } = this.request;
    const cost = costOfBestLine(this.probe, agent, from, to, this.indexes.cheapest, this.budget);
    if (cost === Infinity) return false;
    this.finish("found", [pointAt(agent, from.x, from.y, from.layer), pointAt(agent, to.x, to.y, to.layer)], cost);
    return true;
  }

  private goByRuns(): boolean {
    const { agent, from, to, costLimit = Infinity } = this.request;
    const first = centreOf(agent, from);
    const last = centreOf(agent, to);
    if (first.x === last.x && first.y === last.y) return false;
    const cost = costOfBestRuns(this.probe, agent, first, last, this.indexes.cheapest, this.budget);
    if (cost >= costLimit) return false;
    const { trail } = this;
    this.startTrail();
    trail.run(last.x - first.x, last.y - first.y, 0, trail.cost + cost, agent.walk.diagonals);
    this.endTrail("found");
    return true;
  }

  private traceSearch(status: RouteStatus): void {
    const { end, search } = this.resolver;
    this.startTrail();
    if (end !== NO_NODE) this.trail.follow(search.frontier, end, this.request.agent);
    this.endTrail(status);
  }

  private startTrail(): void {
    const { agent, from } = this.request;
    const centre = centreOf(agent, from);
    this.trail.clear();
    this.moveTo(from);
    if (!this.smooths) this.moveTo(elbow(agent, from, centre));
    this.moveTo(centre);
  }

  private endTrail(status: RouteStatus): void {
    const { agent, to } = this.request;
    if (status === "found") {
      this.moveTo(this.smooths ? agent.fit(to.x, to.y, to.layer) : elbow(agent, to, centreOf(agent, to)));
      this.moveTo(to);
    }
    this.status = status;
    this.stage = "smoothing";
    this.budget.left -= this.trail.count * WORK_PER_RUN;
    this.smoother.start(agent, this.longestLine);
    if (this.smooths && this.indexes.surveyed) this.smoother.pullAtOnce(agent, this.allowance);
  }

  private moveTo(spot: NavPosition): void {
    const { agent } = this.request;
    this.trail.moveTo(spot, agent.walk.costAt(agent.nodeOf(spot.x), agent.nodeOf(spot.y), spot.layer));
  }

  private finishTrail(): Route {
    const { trail } = this;
    return this.finish(this.status, this.smoother.finish(this.request.agent), trail.cost);
  }

  private finish(status: RouteStatus, points: RoutePoint[], cost: number): Route {
    let length = 0;
    for (let i = 1; i < points.length; i++) length += distance(points[i - 1], points[i]);
    this.route = { status, points, length, cost, nodes: this.spent };
    return this.route;
  }
}

function centreOf(agent: NavAgent, { x, y, layer }: NavPosition): NavPosition {
  return { x: agent.centreOf(agent.nodeOf(x)), y: agent.centreOf(agent.nodeOf(y)), layer };
}

/** Where to turn between a spot and the centre of its node, so that both moves keep to the grid's directions. */
function elbow(agent: NavAgent, spot: NavPosition, centre: NavPosition): NavPosition {
  const dx = spot.x - centre.x;
  const dy = spot.y - centre.y;
  if (!agent.walk.diagonals) return { x: centre.x, y: spot.y, layer: spot.layer };
  if (Math.abs(dx) > Math.abs(dy)) return { x: centre.x + Math.sign(dx) * Math.abs(dy), y: spot.y, layer: spot.layer };
  return { x: spot.x, y: centre.y + Math.sign(dy) * Math.abs(dx), layer: spot.layer };
}
