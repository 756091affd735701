import { distance, type Point } from "../../base/point.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { RoadGraph } from "../../nav/roads/road-graph.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { closingOf, requestFor } from "../planning/goals.ts";
import type { Searchers } from "../planning/searchers.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { pointAt, wasEdited } from "../trails/trails.ts";
import { type CoursePlace, CourseReader, NO_EDGE } from "./course-reader.ts";
import { goalOf, type JourneyRecord, type Passage, settlesForNearest } from "./journey-record.ts";

/** Nodes charged for any leg, and for one that may have chunks to make. */
const LEG_CHARGE = 256;
const UNSURVEYED_LEG_CHARGE = 1024;
/** Nodes after which an aim counts as cut off. Misses in a row double it, up to 8 times. */
const AIM_LIMIT = 40_000;
/** Aims tried, each a leg further on, when the ground at or before one is closed. */
const AIMS = 3;
/** In legs. */
const LONGEST_DETOUR = 8;
/** Metres from an aim in a wall to the spot that stands in for it. */
const NEAR_AIM = 6;
/** Metres from its waypoint at which a course counts as stopping short. */
const SHORT_OF = 1;

export interface Leg {
  /** "missed" leads only up to what is in the way. "no-route" means that the waypoint itself cannot be reached. */
  outcome: "onward" | "missed" | "arrived" | "nearest" | "no-route";
  points: RoutePoint[];
  /** Where on the course the points end. */
  place: CoursePlace;
}

/** Turns the next stretch of a course into a route over the ground as it is now. */
export class LegPlanner {
  private readonly reader: CourseReader;
  private readonly searchers: Searchers;
  private readonly legLength: number;

  constructor(graph: RoadGraph, searchers: Searchers, legLength: number) {
    this.reader = new CourseReader(graph);
    this.searchers = searchers;
    this.legLength = legLength;
  }

  /** `isBarred` tells a route that passes a bridge or gate which the traveller believes closed. */
  *next(
    kind: KindRules,
    from: RoutePoint,
    journey: JourneyRecord,
    budget: Budget,
    isBarred: (route: Route) => boolean,
  ): Sliced<Leg> {
    const passage = journey.passage as Passage;
    yield* budget.pay(this.searchers.of(kind.agent).hasSurveyed ? LEG_CHARGE : UNSURVEYED_LEG_CHARGE);
    const waypoint = goalOf(journey);
    const onEdge = this.reader.load(passage.course, passage).edge !== NO_EDGE;
    const traced = onEdge ? this.trace(kind, from, passage, false) : undefined;
    if (traced?.outcome === "onward") return traced;

    const limit = AIM_LIMIT << Math.min(journey.misses, 3);
    for (let aim = 1; aim <= AIMS; aim++) {
      const place = this.placeAfter(passage, aim * this.legLength, aim === 1);
      const { ended } = this.reader;
      if (ended) {
        const route = yield* this.searchers.searchInSlices(
          budget,
          requestFor(kind, from, waypoint, settlesForNearest(journey)),
          4 * limit,
        );
        if (route?.status === "no-route") return { outcome: "no-route", points: [], place };
        if (route && route.status !== "partial" && !isBarred(route))
          return { outcome: closingOf(kind, route, waypoint), points: route.points, place };
        // The end of a course that only approaches its waypoint is as near as is known.
        if (!settlesForNearest(journey) || distance(place, waypoint) < SHORT_OF) break;
      }
      const to = kind.agent.nearestFreeSpot({ x: place.x, y: place.y }, NEAR_AIM, from.z);
      if (!to) continue;
      const route = yield* this.searchers.searchInSlices(
        budget,
        { agent: kind.agent, from, to, nearest: false, smooth: true },
        limit,
      );
      // A longer way round is not something that a traveller can see, so it blames the edge and plans again.
      const inSight = !onEdge || (route?.length ?? 0) <= (aim + LONGEST_DETOUR) * this.legLength;
      if (route?.status === "found" && inSight && !isBarred(route))
        return { outcome: ended ? "nearest" : "onward", points: route.points, place };
      if (ended) break;
    }
    return { ...this.trace(kind, from, passage, true), outcome: "missed" };
  }

  /** Leaves the reader at the place returned. With `stopOnRoads`, a stretch onto the roads ends at their first node. */
  private placeAfter(passage: Passage, metres: number, stopOnRoads: boolean): CoursePlace {
    const reader = this.reader.load(passage.course, passage);
    const approaching = stopOnRoads && reader.edge === NO_EDGE;
    for (let left = metres; left > 0 && !reader.ended; ) {
      left -= reader.stride(left);
      if (approaching && reader.edge !== NO_EDGE) break;
    }
    return reader.saveTo({ x: 0, y: 0, piece: 0, vertex: 0 });
  }

  /**
   * Walks the course's own line for a leg, as a far traveller does, so that both take the same time.
   * As a last resort it goes on beyond the roads and through dear ground, up to whatever stops the body.
   */
  private trace(kind: KindRules, from: RoutePoint, passage: Passage, lastResort: boolean): Leg {
    const { agent, sweep, mover } = kind;
    const reader = this.reader.load(passage.course, passage);
    const leg: Leg = { outcome: "missed", points: [from], place: reader.saveTo({ x: 0, y: 0, piece: 0, vertex: 0 }) };
    for (let left = this.legLength; left > 0 && !reader.ended && (lastResort || reader.edge !== NO_EDGE); ) {
      const at = leg.points[leg.points.length - 1];
      left -= reader.stride(left);
      const aim: Point = { x: reader.x, y: reader.y };
      const layer = mover.movement === "free" ? sweep.along(at.x, at.y, at.layer, aim.x, aim.y) : NO_LAYER;
      if (layer === NO_LAYER) {
        if (!lastResort) return leg;
        const rest = straightRoute(kind, at, aim).points;
        leg.points.push(...rest.slice(1));
        const gained = distance(leg.place, aim) - distance(rest[rest.length - 1], aim);
        reader.load(passage.course, leg.place).advance(gained);
        reader.saveTo(leg.place);
        return leg;
      }
      if (!lastResort && sweep.dearest > 1 && wasEdited(agent, at, aim, 0)) return leg;
      leg.points.push(pointAt(agent, { x: aim.x, y: aim.y, layer }));
      reader.saveTo(leg.place);
    }
    return { ...leg, outcome: "onward" };
  }
}
