import type { Clock } from "../../../base/clock.ts";
import { length } from "../../../base/point.ts";
import type { Budget } from "../../../nav/budget.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";
import { chunkKey } from "../../../terrain/chunk.ts";
import { NO_LAYER } from "../../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../../entities/kind.ts";
import { chunkOf } from "../../entities/population.ts";
import { type Task, TicketLane } from "../../planning/lanes.ts";

/** Nodes charged for a metre of survey, which stand for the chunks that it may have to make. */
const METRE_CHARGE = 32;

/** What a kind of mover would meet along an edge. */
export interface EdgeSurvey {
  /** The factor on its speed, averaged over the edge. */
  readonly pace: number;
  /** Chunks in which it cannot keep to the edge's line, and so must walk in detail. */
  readonly rough: ReadonlySet<number>;
}

const SMOOTH: EdgeSurvey = { pace: 1, rough: new Set() };

/** Finds out, on first use and within the journeys' budget, which edges a kind can travel by timer. */
export class EdgeSurveys {
  readonly lane: TicketLane;
  private readonly graph: RoadGraph;
  private readonly kinds: readonly KindRules[];
  /** By kind: whether the graph vouches for every edge, and no surface changes the kind's speed. */
  private readonly vouchedFor: readonly boolean[];
  private readonly surveys = new Map<number, EdgeSurvey>();
  private readonly wanted = new Set<number>();

  constructor(clock: Clock, graph: RoadGraph, kinds: readonly KindRules[]) {
    this.lane = new TicketLane(clock);
    this.graph = graph;
    this.kinds = kinds;
    this.vouchedFor = kinds.map(({ mover }) => {
      const steady = Object.values(mover.surfaces).every((rule) => rule !== "forbidden" && rule.speed === 1);
      return steady && graph.isKnownWalkableFor(mover);
    });
  }

  /** Undefined until the survey that this asks for is done, and always for a mover that keeps to tiles. */
  of(kind: KindRules, edge: number): EdgeSurvey | undefined {
    if (kind.mover.movement !== "free") return undefined;
    if (this.vouchedFor[kind.index]) return SMOOTH;
    const key = edge * this.kinds.length + kind.index;
    const survey = this.surveys.get(key);
    if (survey || this.wanted.has(key)) return survey;
    this.wanted.add(key);
    this.lane.submit(undefined, (budget) => this.survey(key, budget));
    return undefined;
  }

  private *survey(key: number, budget: Budget): Task {
    const { agent, sweep, speed, maxSpeed } = this.kinds[key % this.kinds.length];
    const line = this.graph.polylineOf(Math.floor(key / this.kinds.length));
    const rough = new Set<number>();
    let [x, y] = [line[0], line[1]];
    let [layer, metres, effort] = [agent.layerOf({ x, y }), 0, 0];
    for (let at = 2; at < line.length; at += 2) {
      const [fromX, fromY] = [x, y];
      const span = length(line[at] - x, line[at + 1] - y);
      const parts = Math.ceil(span);
      for (let part = 1; part <= parts; part++) {
        yield* budget.pay(METRE_CHARGE);
        const toX = fromX + ((line[at] - fromX) * part) / parts;
        const toY = fromY + ((line[at + 1] - fromY) * part) / parts;
        layer = sweep.along(x, y, layer, toX, toY);
        if (layer === NO_LAYER) {
          for (const cornerX of [x, toX])
            for (const cornerY of [y, toY]) rough.add(chunkKey(chunkOf(cornerX), chunkOf(cornerY)));
          layer = agent.layerOf({ x: toX, y: toY });
        }
        [x, y] = [toX, toY];
        metres += span / parts;
        effort += span / parts / Math.min(agent.speedAt(x, y, layer), speed > 0 ? maxSpeed / speed : 1);
      }
    }
    this.surveys.set(key, { pace: effort > 0 ? metres / effort : 1, rough });
    return () => this.wanted.delete(key);
  }
}
