import { distance, type Point } from "../../base/point.ts";
import { byTheMetre } from "../../terrain/resample.ts";
import type { TerrainSource } from "../../terrain/source.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { MoverRules } from "../../terrain/walk/mover.ts";
import { Budget, type Sliced } from "../budget.ts";
import { BoundedCache } from "./bounded-cache.ts";
import { CourseTree, type GraphPath, TREE_BYTES_PER_NODE } from "./course-tree.ts";
import { OffRoadMap } from "./off-road-map.ts";
import { polylineLength, reversePolyline } from "./polyline.ts";
import { type EdgeFilter, nearRamps, type Ramp, rampShortOf, windingRamps } from "./ramps.ts";
import { RegionGrid } from "./region-grid.ts";
import { findRoughWay } from "./region-search.ts";
import type { RoadGraph } from "./road-graph.ts";

/** A coarse way: `head`, then the polylines of `edges`, then `tail`. Courses are shared, so never change one. */
export interface Course {
  /** Rough aims as flat x, y, from the start up to but not including the first node. Empty from a node. */
  readonly head: readonly number[];
  /** `edge * 2`, plus 1 if it is walked backwards. A direct way has none, only a head and a tail. */
  readonly edges: Int32Array;
  /** Rough aims after the last node, ending at the goal unless it is only approached. Empty to a node. */
  readonly tail: readonly number[];
  /** Metres, all told. */
  readonly length: number;
}

export interface CourseRequest {
  readonly from: Point;
  readonly to: Point;
  readonly rules: MoverRules;
  /** The edges believed blocked. It is copied, so it may change while the search is under way. */
  readonly blocked: ReadonlySet<number>;
  /** For a goal that no course reaches: asks for one that stops short, as near as the roads and dry land lead. */
  readonly approach?: boolean;
}

/** "gave-up" says nothing of whether there is a way: the land was too wide to search. */
export type CourseResult = Course | "no-route" | "gave-up";

export interface CourseSearch {
  /** Works until done or `maxWork` is spent, and returns the work done, which can run over by a chunk or two. */
  advance(maxWork: number): number;
  readonly result: CourseResult | undefined;
}

export interface CourseOptions {
  /** A direct way is taken when the course is over this many times as long. Default 1.25. */
  detourRatio?: number;
  /** Metres between the ends within which a direct way is looked for. Default 8,000. */
  directWithin?: number;
}

/** A request under way, with the tree that is its own until it is answered. */
interface Planning extends CourseRequest {
  readonly tree: CourseTree;
}

const NO_AIMS: readonly number[] = [];
const NO_STEPS = new Int32Array(0);
const NOTHING_BLOCKED: ReadonlySet<number> = new Set();
const REQUEST_WORK = 12;
const PLANNING_WORK = 30;
/** A tree costs about as much as this many aimed searches, so a destination earns one by being asked for so often. */
const REQUESTS_PER_TREE = 3;
const TREE_BYTES = 128 * 2 ** 20;
const MOST_SPARE_TREES = 4;
const MAX_TREES = 4096;
const REMEMBERED_DESTINATIONS = 8192;
/** Courses from node to node are asked for again and again; others seldom are. */
const REMEMBERED_NODE_COURSES = 262_144;
const REMEMBERED_OTHER_COURSES = 4096;

function directCourse(way: readonly number[]): Course {
  return { head: way.slice(0, -2), edges: NO_STEPS, tail: way.slice(-2), length: polylineLength(way) };
}

function* shunnedEdges(graph: RoadGraph, leastWidth: number, blocked: ReadonlySet<number>): Iterable<number> {
  yield* blocked;
  for (const edge of graph.limitedEdges) {
    if (graph.widths[edge] >= leastWidth) return;
    yield edge;
  }
}

/** Plans courses for one zone, any number at a time, from beliefs and the terrain's source. It never reads an edit. */
export class CoursePlanner {
  private readonly graph: RoadGraph;
  private readonly source: TerrainSource;
  private readonly detourRatio: number;
  private readonly directWithin: number;
  private readonly budget = new Budget();
  private readonly gridsByWade = new Map<number, RegionGrid>();
  private readonly spareTrees: CourseTree[] = [];
  private readonly trees: BoundedCache<string, CourseTree>;
  private readonly demand = new BoundedCache<string, number>(REMEMBERED_DESTINATIONS);
  private readonly nodeCourses = new BoundedCache<string, CourseResult>(REMEMBERED_NODE_COURSES);
  private readonly otherCourses = new BoundedCache<string, CourseResult>(REMEMBERED_OTHER_COURSES);

  constructor(graph: RoadGraph, terrain: Terrain, options: CourseOptions = {}) {
    this.graph = graph;
    this.source = byTheMetre(terrain.store.source);
    this.detourRatio = options.detourRatio ?? 1.25;
    this.directWithin = options.directWithin ?? 8000;
    this.trees = new BoundedCache(Math.min(MAX_TREES, TREE_BYTES / (TREE_BYTES_PER_NODE * graph.nodes.length)));
  }

  /** Starts a search, which may be dropped at any point. */
  begin({ from, to, rules, blocked, approach = false }: CourseRequest): CourseSearch {
    const { budget } = this;
    const job = this.recallOrPlan({
      from: { x: from.x, y: from.y },
      to: { x: to.x, y: to.y },
      rules,
      blocked: blocked.size > 0 ? new Set(blocked) : NOTHING_BLOCKED,
      approach,
    });
    let spent = 0;
    const search = {
      result: undefined as CourseSearch["result"],
      advance(maxWork: number): number {
        if (search.result) return 0;
        const before = spent;
        // The searches share one budget, since their caches charge it, and each sees only its own work there.
        budget.spent = spent;
        budget.left = maxWork;
        search.result = job.next().value ?? undefined;
        spent = Math.ceil(budget.spent);
        return spent - before;
      },
    };
    return search;
  }

  private *recallOrPlan(request: CourseRequest): Sliced<CourseResult> {
    const key = this.keyOf(request);
    this.budget.charge(REQUEST_WORK + request.blocked.size);
    const courses = this.isOnNode(request.from) && this.isOnNode(request.to) ? this.nodeCourses : this.otherCourses;
    const known = courses.get(key);
    if (known) return known;
    const tree = this.spareTrees.pop() ?? new CourseTree(this.graph, this.budget);
    const course = yield* this.plan({ ...request, tree });
    if (this.spareTrees.length < MOST_SPARE_TREES) this.spareTrees.push(tree);
    courses.set(key, course);
    return course;
  }

  /** Equal for requests that have the same answer. */
  private keyOf({ from, to, rules, blocked, approach }: CourseRequest): string {
    const water = rules.flies ? "flies" : rules.swims ? "swims" : rules.wade;
    const beliefs = [...blocked].sort((a, b) => a - b);
    return [from.x, from.y, to.x, to.y, this.graph.leastWidthFor(rules), water, approach, ...beliefs].join();
  }

  private *plan(request: Planning): Sliced<CourseResult> {
    const { graph, budget } = this;
    const { from, to, rules, blocked, approach } = request;
    budget.charge(PLANNING_WORK);
    const shunned = shunnedEdges(graph, graph.leastWidthFor(rules), blocked);
    const land = new OffRoadMap(this.gridFor(rules), graph, rules.flies !== false, shunned, budget);
    const start = this.isOnNode(from) ? from : yield* land.ashore(from);
    const goal = this.isOnNode(to) || approach ? to : yield* land.ashore(to);
    const overLand = { ...request, from: start, to: goal };
    const course = yield* approach ? this.planApproach(land, overLand) : this.planOver(land, overLand);
    if (!course) return land.gaveUp ? "gave-up" : "no-route";
    if (start === from && goal === to) return course;
    return {
      head: start === from ? course.head : [from.x, from.y, ...course.head],
      edges: course.edges,
      tail: goal === to ? course.tail : [...course.tail, to.x, to.y],
      length: distance(from, start) + course.length + distance(goal, to),
    };
  }

  private isOnNode({ x, y }: Point): boolean {
    return this.graph.nodeIndex.exactlyAt(x, y) >= 0;
  }

  private *planOver(land: OffRoadMap, request: Planning): Sliced<Course | undefined> {
    const { graph } = this;
    const { from, to } = request;
    const usable = this.usableFor(request);
    const entries = yield* nearRamps(graph, land, from, usable);
    const exits = yield* nearRamps(graph, land, to, usable);
    let course = yield* this.courseBetween(entries, exits, request);
    if (!course && entries.length > 0 && exits.length > 0) {
      const moreEntries = yield* this.rampsTowards(exits, from, land, request);
      const moreExits = yield* this.rampsTowards(entries, to, land, request);
      course = yield* this.courseBetween([...entries, ...moreEntries], [...exits, ...moreExits], request);
    }

    const worthTaking = course ? course.length / this.detourRatio : Infinity;
    const straight = distance(from, to);
    if (course && (straight >= worthTaking || straight > this.directWithin)) return course;
    // A goal with no way to a road is likely on an island, which is far quicker to search than the land round it.
    const backwards = exits.length === 0;
    const [start, goal] = backwards ? [to, from] : [from, to];
    const direct = yield* findRoughWay(land, start, [goal], worthTaking);
    if (!direct || polylineLength(direct.way) >= worthTaking) return course;
    return directCourse(backwards ? reversePolyline(direct.way) : direct.way);
  }

  private *planApproach(land: OffRoadMap, request: Planning): Sliced<Course | undefined> {
    const entries = yield* nearRamps(this.graph, land, request.from, this.usableFor(request));
    if (entries.length === 0) return undefined;
    const exit = yield* rampShortOf(this.graph, land, request.to, yield* this.joinedTo(entries, request));
    return yield* this.courseBetween(entries, [exit], request);
  }

  private usableFor({ rules, blocked }: CourseRequest): EdgeFilter {
    const leastWidth = this.graph.leastWidthFor(rules);
    return (edge) => this.graph.widths[edge] >= leastWidth && !blocked.has(edge);
  }

  /** Tells the nodes to which the roads lead from any of the ramps. */
  private joinedTo(ramps: Ramp[], { rules, blocked, tree }: Planning): Sliced<(node: number) => boolean> {
    return tree.plant(ramps, this.graph.leastWidthFor(rules), undefined, blocked).spread();
  }

  /** For an end whose near nodes are cut off: a ramp to a node that is joined to those of the other end. */
  private *rampsTowards(others: Ramp[], end: Point, land: OffRoadMap, request: Planning): Sliced<Ramp[]> {
    return yield* windingRamps(this.graph, land, end, yield* this.joinedTo(others, request));
  }

  private *courseBetween(entries: Ramp[], exits: Ramp[], request: Planning): Sliced<Course | undefined> {
    const path = yield* this.pathBetween(entries, exits, request);
    if (!path) return undefined;
    const { node, way: onto } = entries[path.entry];
    const off = exits[path.exit].way;
    const head = onto.length > 0 ? onto.slice(0, -2) : NO_AIMS;
    const tail = off.length > 0 ? reversePolyline(off.slice(0, -2)) : NO_AIMS;
    if (path.steps.length === 0) {
      const { x, y } = this.graph.nodes[node];
      return directCourse([...(head.length + tail.length > 0 ? head : [x, y]), x, y, ...tail]);
    }
    return { head, edges: path.steps, tail, length: polylineLength(onto) + path.metres + polylineLength(off) };
  }

  private *pathBetween(entries: Ramp[], exits: Ramp[], request: Planning): Sliced<GraphPath | undefined> {
    if (entries.length === 0 || exits.length === 0) return undefined;
    const { from, rules, blocked } = request;
    const leastWidth = this.graph.leastWidthFor(rules);
    const shared = this.sharedTree(exits, leastWidth);
    if (shared) {
      // The best way with everything open is also the best for anyone who believes none of it blocked.
      const path = yield* shared.pathFrom(entries);
      if (blocked.size === 0 || !path?.steps.some((step) => blocked.has(step >> 1))) return path;
    }
    return yield* request.tree.plant(exits, leastWidth, from, blocked).pathFrom(entries);
  }

  private sharedTree(exits: Ramp[], leastWidth: number): CourseTree | undefined {
    const key = `${leastWidth};${exits.map(({ node, cost }) => `${node}:${cost}`).join()}`;
    const known = this.trees.get(key);
    if (known) return known;
    const requests = (this.demand.get(key) ?? 0) + 1;
    this.demand.set(key, requests % REQUESTS_PER_TREE);
    if (requests < REQUESTS_PER_TREE) return undefined;
    const tree = new CourseTree(this.graph, this.budget).plant(exits, leastWidth);
    this.trees.set(key, tree);
    return tree;
  }

  private gridFor(rules: MoverRules): RegionGrid {
    const wade = rules.swims || rules.flies ? Infinity : rules.wade;
    const grid = this.gridsByWade.get(wade) ?? new RegionGrid(this.source, this.graph, wade, this.budget);
    this.gridsByWade.set(wade, grid);
    return grid;
  }
}
