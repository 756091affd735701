import { distance } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { Budget, type Sliced } from "../budget.ts";
import type { Route, RoutePoint, RouteRequest, RouteStatus } from "../grid/route.ts";
import { CellTrail } from "../grid/trail.ts";
import type { SearchIndex } from "../index/search-index.ts";
import { LineProbe } from "../smooth/line-probe.ts";
import { pointAt, Smoother } from "../smooth/smoother.ts";
import { costOfBestLine, costOfBestRuns } from "./direct-way.ts";
import { centreOf, type EvenWay } from "./even-way.ts";
import { GoalResolver } from "./goal-resolver.ts";

/** The longest straight stretch, in metres, of a paused search and of any other. */
const LONGEST_PAUSED_LINE = 1024;
export const LONGEST_LINE = 2 ** 18;
/** A search of areas is done in one go, so one that may pause gives it its share of no more than this. */
const MOST_UNPAUSED_WORK = 4096;
const WORK_PER_REQUEST = 2;
const WORK_PER_RUN = 1 / 4;
/** A search that has held more nodes than this has memory worth giving back. */
const BULKY = 2 ** 17;

type Stage = "starting" | "seeking" | "smoothing" | "checking";

/** Takes one request at a time from the straight line, through the search, to smoothed points. */
export class RouteSearch {
  route: Route | undefined;
  private readonly index: SearchIndex;
  private readonly budget = new Budget();
  private readonly probe = new LineProbe();
  private readonly trail = new CellTrail();
  private readonly smoother = new Smoother(this.trail, this.probe, this.budget);
  private readonly resolver: GoalResolver;
  private readonly evenWay: EvenWay;
  private request!: RouteRequest;
  private stage: Stage = "starting";
  private seeking: Sliced<RouteStatus> | undefined;
  /** A route that holds unless `checking` finds ground cheaper than `cheapest`, which it was found with. */
  private unchecked: Route | undefined;
  private checking: Sliced<void> | undefined;
  private cheapest = 1.5;
  /** Whether that was certain when the search began. What the index learns during a pause comes too late. */
  private knewCheapest = false;
  private status: RouteStatus = "partial";
  private allowance = 0;
  private atOnce = true;
  private spent = 0;

  constructor(index: SearchIndex, evenWay: EvenWay) {
    this.index = index;
    this.evenWay = evenWay;
    this.resolver = new GoalResolver(index, this.budget, this.trail);
  }

  get isBulky(): boolean {
    return this.resolver.load > BULKY;
  }

  /** `allowance` is all the work that it will be given, and `atOnce` says that there will be no pause. */
  start(request: RouteRequest, allowance: number, atOnce: boolean): void {
    this.request = request;
    this.allowance = allowance;
    this.atOnce = atOnce;
    this.route = this.seeking = this.unchecked = undefined;
    this.stage = "starting";
    this.spent = this.budget.left = this.budget.spent = 0;
  }

  advance(maxNodes: number): number {
    const work = this.budget.grant(maxNodes, this.work);
    this.spent += work;
    if (this.route) this.route.nodes = this.spent;
    return work;
  }

  /** Ends with the best that it has, spending at most `maxNodes` more on smoothing that. */
  cutShort(maxNodes: number): Route {
    if (!this.unchecked) {
      if (this.stage === "seeking") {
        this.traceSearch(this.resolver.giveUp());
      } else if (this.stage === "starting") {
        this.startTrail();
        this.endTrail("partial");
      }
      this.spent += this.budget.grant(maxNodes, this.smooth);
      if (!this.route && !this.unchecked) this.finishTrail();
    }
    const route = (this.route ?? this.unchecked) as Route;
    route.nodes = this.spent;
    return route;
  }

  /** A line is judged in one go, so its length is limited. */
  private get longestLine(): number {
    return this.atOnce ? Math.min(this.allowance, LONGEST_LINE) : LONGEST_PAUSED_LINE;
  }

  private readonly work = (): void => {
    do {
      if (this.stage === "starting") this.begin();
      if (this.seeking && this.stage === "seeking") {
        const slice = this.seeking.next();
        if (slice.value === "no-route") this.finish(slice.value, [], Infinity);
        else if (slice.done) this.traceSearch(slice.value);
      }
      if (this.stage === "smoothing") this.smooth();
      if (this.stage === "checking") this.check();
    } while (this.stage === "starting" && !this.route && this.budget.left > 0);
  };

  private check(): void {
    if (!this.checking?.next().done) return;
    if (this.index.cheapest < this.cheapest) this.stage = "starting";
    else this.route = this.unchecked;
  }

  private readonly smooth = (): void => {
    if (!this.smooths || this.smoother.pull(this.request.agent)) this.finishTrail();
  };

  private get smooths(): boolean {
    return this.request.smooth && this.request.agent.rules.movement === "free";
  }

  private begin(): void {
    const { agent, from, to } = this.request;
    this.budget.charge(WORK_PER_REQUEST);
    this.cheapest = this.index.cheapest;
    this.knewCheapest = this.index.knowsCheapest;
    if (from.x === to.x && from.y === to.y && from.layer === to.layer) {
      this.finish("found", [pointAt(agent, from.x, from.y, from.layer)], 0);
      return;
    }
    const mayGoDirect = to.layer !== NO_LAYER && distance(from, to) <= this.longestLine;
    // A search of the graph starts by trying those runs itself.
    if (mayGoDirect && (this.smooths ? this.goEvenly() || this.goStraight() : !this.index.isWhole && this.goByRuns()))
      return;
    this.seeking = this.resolver.seek(this.request, this.allowance, this.atOnce);
    this.stage = "seeking";
  }

  private goEvenly(): boolean {
    const { index, evenWay, cheapest } = this;
    // Areas are cut from chunks far from the way, so those should have been made already.
    if (!index.surveyed) return false;
    const allowance = this.atOnce ? this.allowance : Math.min(this.allowance, MOST_UNPAUSED_WORK);
    const points = evenWay.find(this.request, cheapest, allowance, this.budget);
    if (points) this.finish("found", points, evenWay.length * cheapest);
    return points !== undefined;
  }

  private goStraight(): boolean {
    const { agent, from, to } = this.request;
    const cost = costOfBestLine(this.probe, agent, from, to, this.cheapest, this.budget);
    if (cost === Infinity) return false;
    this.finish("found", [pointAt(agent, from.x, from.y, from.layer), pointAt(agent, to.x, to.y, to.layer)], cost);
    return true;
  }

  private goByRuns(): boolean {
    const { agent, from, to, costLimit = Infinity } = this.request;
    const first = centreOf(agent, from);
    const last = centreOf(agent, to);
    if (first.x === last.x && first.y === last.y) return false;
    const cost = costOfBestRuns(this.probe, agent, first, last, this.cheapest, this.budget);
    if (cost >= costLimit) return false;
    const { trail } = this;
    this.startTrail();
    trail.run(last.x - first.x, last.y - first.y, 0, trail.cost + cost, agent.walk.diagonals);
    this.endTrail("found");
    return true;
  }

  private traceSearch(status: RouteStatus): void {
    this.startTrail();
    this.resolver.trace();
    this.endTrail(status);
  }

  private startTrail(): void {
    const { agent, from } = this.request;
    const centre = centreOf(agent, from);
    this.trail.clear();
    this.trail.add(from.x, from.y, from.layer, 0, 0);
    if (from.x === centre.x && from.y === centre.y) return;
    if (!this.smooths) this.moveTo(elbow(agent, from, centre));
    this.moveTo(centre);
  }

  private endTrail(status: RouteStatus): void {
    const { trail } = this;
    const { agent, to } = this.request;
    if (status === "found" && (to.x !== trail.xs[trail.count - 1] || to.y !== trail.ys[trail.count - 1])) {
      this.moveTo(this.smooths ? agent.fit(to.x, to.y, to.layer) : elbow(agent, to, centreOf(agent, to)));
      this.moveTo(to);
    }
    this.status = status;
    this.stage = "smoothing";
    this.budget.charge(trail.count * WORK_PER_RUN);
    this.smoother.start(agent, this.longestLine);
    if (this.smooths && this.index.surveyed) this.smoother.pullAtOnce(agent, this.allowance);
  }

  private moveTo(spot: NavPosition): void {
    const { agent } = this.request;
    this.trail.moveTo(spot, agent.walk.costAt(agent.nodeOf(spot.x), agent.nodeOf(spot.y), spot.layer));
  }

  private finishTrail(): void {
    const { trail } = this;
    this.finish(this.status, this.smoother.finish(this.request.agent, this.index.isLevel), trail.cost);
  }

  private finish(status: RouteStatus, points: RoutePoint[], cost: number): void {
    let length = 0;
    for (let i = 1; i < points.length; i++) length += distance(points[i - 1], points[i]);
    const route = { status, points, length, cost, nodes: this.spent };
    const { from, to, costLimit = Infinity } = this.request;
    // A goal that seemed too dear to reach is in as much doubt as a way that seemed the cheapest.
    const isTooDear = status === "no-route" && costLimit < Infinity && to.layer !== NO_LAYER;
    if (this.knewCheapest || status === "partial" || (points.length < 2 && !isTooDear)) {
      this.route = route;
      return;
    }
    this.unchecked = route;
    const ends = [from, points.at(-1) ?? to];
    this.checking = this.index.checkCheapest(ends, isTooDear ? costLimit : cost, this.atOnce, this.budget);
    this.stage = "checking";
  }
}

/** Where to turn between a spot and the centre of its node, so that both moves keep to the grid's directions. */
function elbow(agent: NavAgent, spot: NavPosition, centre: NavPosition): NavPosition {
  const dx = spot.x - centre.x;
  const dy = spot.y - centre.y;
  if (!agent.walk.diagonals) return { x: centre.x, y: spot.y, layer: spot.layer };
  if (Math.abs(dx) > Math.abs(dy)) return { x: centre.x + Math.sign(dx) * Math.abs(dy), y: spot.y, layer: spot.layer };
  return { x: spot.x, y: centre.y + Math.sign(dy) * Math.abs(dx), layer: spot.layer };
}
