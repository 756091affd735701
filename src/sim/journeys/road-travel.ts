import { encodeData, hashBytes } from "../../base/plain-data.ts";
import type { Point } from "../../base/point.ts";
import { barrierAcross, crossesBarrier } from "../../nav/roads/barrier.ts";
import type { RoadGraph } from "../../nav/roads/road-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Residency } from "../entities/residency.ts";
import type { Vicinity } from "../entities/vicinity.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { type BeliefListener, Beliefs } from "./beliefs.ts";
import { CourseReader } from "./course-reader.ts";
import { type EdgeListener, EdgeStates } from "./edge-states.ts";
import { FarTravel, type FarTravelListener } from "./far/far-travel.ts";
import { LegPlanner } from "./leg-planner.ts";
import { RouteSight } from "./route-sight.ts";
import type { TravelRules } from "./travel-options.ts";

/** Metres to either side of a bridge or gate within which a route counts as using it, unless the edge is wider. */
const THROUGH = 5;

export type RoadListener = EdgeListener & BeliefListener & FarTravelListener;

/** All that a zone has only if it has roads. */
export class RoadTravel {
  readonly graph: RoadGraph;
  /** Differs for other roads, on which saved courses would lead astray. */
  readonly fingerprint: string;
  readonly truth: EdgeStates;
  readonly beliefs: Beliefs;
  readonly sight: RouteSight;
  readonly legs: LegPlanner;
  readonly far: FarTravel;
  readonly reader: CourseReader;

  constructor(
    context: OrderContext,
    graph: RoadGraph,
    rules: TravelRules,
    residency: Residency,
    vicinity: Vicinity,
    listener: RoadListener,
  ) {
    this.graph = graph;
    this.fingerprint = hashBytes(
      encodeData(graph.edges.map(({ polyline }, edge) => [polyline[0], polyline[1], graph.lengthOf(edge)])),
    );
    this.truth = new EdgeStates(graph, context.terrain, {
      onEdgeChanged: (edge, blocked) => {
        this.sight.count(edge, blocked ? 1 : -1);
        listener.onEdgeChanged(edge, blocked);
        this.beliefs.reveal(edge);
        this.sight.show(edge, vicinity);
      },
    });
    this.far = new FarTravel(context, graph, residency, vicinity, listener);
    this.beliefs = new Beliefs(context.clock, this.truth, listener, (edge, change) => this.sight.count(edge, change));
    this.sight = new RouteSight(context, graph, this.truth, this.beliefs, this.far.checkpoints, rules);
    this.legs = new LegPlanner(graph, context.searchers, rules.legLength);
    this.reader = new CourseReader(graph);
    context.population.keepFarWith(this.far);
    vicinity.add(this.sight);
  }

  /** Closes an edge as a saved zone had it. That is no change, so nobody hears of it. */
  restoreClosed(edge: number): void {
    if (!this.truth.isBlocked(edge)) this.sight.count(edge, 1);
    this.truth.closed.add(edge);
  }

  /** Whether a route over the ground passes a bridge or gate among `edges`. The game can close one without an edit. */
  passesAny({ mover }: KindRules, points: readonly Point[], edges: ReadonlySet<number>): boolean {
    const { graph } = this;
    if (mover.flies !== false) return false;
    return [...edges].some((edge) => {
      if (graph.kindOf(edge) !== "bridge" && graph.kindOf(edge) !== "gate") return false;
      const width = graph.widths[edge] === Infinity ? 0 : graph.widths[edge];
      const barrier = barrierAcross(graph.polylineOf(edge), Math.max(THROUGH, width / 2));
      return points.some((to, i) => i > 0 && crossesBarrier(points[i - 1], to, barrier));
    });
  }
}
