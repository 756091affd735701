import { contains, type Point } from "../../base/point.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import type { Course } from "../../nav/roads/course-planner.ts";
import { FAR } from "../entities/entity-table.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { type OrderHandler, type Shift, shiftPoint } from "../orders/order-handler.ts";
import { closingOf } from "../planning/goals.ts";
import { DeckJourneys } from "./deck-journeys.ts";
import { ON_FOOT } from "./far/far-travel.ts";
import { Headway, LEAST_PROGRESS } from "./headway.ts";
import { forgetDoors, Itineraries, type ItineraryListener } from "./itineraries.ts";
import { type JourneyAnswers, JourneyPlanner } from "./journey-planner.ts";
import {
  asJourney,
  goalOf,
  isElsewhere,
  type JourneyRecord,
  MOST_ITINERARIES,
  type Passage,
} from "./journey-record.ts";
import type { Leg } from "./leg-planner.ts";
import { fallsShort, type LocalWay, standInFor } from "./pad-finder.ts";
import type { PortalLinks } from "./portal-links.ts";
import type { RoadTravel } from "./road-travel.ts";
import type { TravelRules } from "./travel-options.ts";

/** Carries out journeys: waypoint by waypoint, over the ground or by course and legs, on foot or by timer. */
export class Journeys implements OrderHandler<JourneyRecord>, JourneyAnswers {
  readonly type = "journey";
  readonly runsAsleep = true;
  readonly outwaitsCrowds = true;
  readonly onDecks: DeckJourneys;
  readonly planner: JourneyPlanner;
  private readonly listener: ItineraryListener;
  private readonly portals: PortalLinks;
  private readonly itineraries: Itineraries;
  private readonly context: OrderContext;
  private readonly headway: Headway;
  private readonly roadTravel: RoadTravel | undefined;

  constructor(
    context: OrderContext,
    rules: TravelRules,
    roadTravel: RoadTravel | undefined,
    portals: PortalLinks,
    listener: ItineraryListener,
  ) {
    this.context = context;
    this.headway = new Headway(context, rules, roadTravel, listener);
    this.listener = listener;
    this.roadTravel = roadTravel;
    this.portals = portals;
    this.itineraries = new Itineraries(context, portals, listener);
    this.onDecks = new DeckJourneys(context.orders, {
      onWaypoint: (slot, journey) => this.skipWaypoint(slot, journey),
      map: () => listener.atlas()?.map,
    });
    this.planner = new JourneyPlanner(context, rules, roadTravel, portals, this);
  }

  /** The slot's journey, if it is being walked now and not paused, held up or interrupted. */
  underWay(slot: number): JourneyRecord | undefined {
    const journey = asJourney(this.context.orders.activeOf(slot));
    return journey && !journey.paused && this.context.orders.isRunning(slot) ? journey : undefined;
  }

  /** Whether it waits for a search, or for the atlas. */
  isPlanning(slot: number): boolean {
    return this.planner.has(slot) || this.itineraries.isAsking(slot);
  }

  /** A route that is being planned starts where the traveller stands. */
  mayStepAside({ paused }: JourneyRecord): boolean {
    return paused;
  }

  /** Only the waypoints that lie inside the carrier move with it. */
  shift(journey: JourneyRecord, shift: Shift): void {
    delete journey.onward;
    forgetDoors(journey);
    for (const waypoint of journey.waypoints) {
      if (waypoint.map !== shift.fromMap || !contains(shift.from, waypoint.x, waypoint.y)) continue;
      shiftPoint(waypoint, shift);
      if (shift.toMap !== undefined) waypoint.map = shift.toMap;
    }
  }

  start(slot: number, journey: JourneyRecord): void {
    if (journey.paused) return;
    if (journey.passage && journey.passage.since !== ON_FOOT) {
      this.roadTravel?.far.resume(slot, journey.passage);
      return;
    }
    const restored = this.context.walking.isWalking(slot) || journey.passage !== undefined;
    if (restored) this.headway.watch(slot);
    else this.headway.note(slot, journey);
    if (!journey.passage && !(restored && journey.closing)) this.plan(slot, journey);
  }

  stop(slot: number, journey: JourneyRecord): void {
    this.land(slot, journey);
    this.planner.cancel(slot);
    this.itineraries.cancel(slot);
    journey.passage = journey.closing = undefined;
  }

  /** Has the body walk steps that a client planned, and plans on from their end. */
  walkFirst(slot: number, steps: readonly RoutePoint[]): void {
    const journey = this.underWay(slot);
    const origin = this.context.walking.originOf(slot);
    if (!journey || steps.length < 2 || steps[0].x !== origin.x || steps[0].y !== origin.y) return;
    this.context.walking.follow(slot, steps, false);
    this.headway.note(slot, journey);
    this.planner.requestPlan(slot);
  }

  /** Plans again from where the traveller stands. */
  replan(slot: number): void {
    const journey = this.underWay(slot);
    if (!journey) return;
    this.land(slot, journey);
    this.context.walking.halt(slot);
    journey.headwayMark = 0;
    this.plan(slot, journey);
  }

  /** Counts the next waypoint as reached. */
  skipWaypoint(slot: number, journey: JourneyRecord): void {
    this.land(slot, journey);
    if (this.underWay(slot)) this.context.walking.halt(slot);
    this.passWaypoint(slot, journey, "arrived");
  }

  /** The portal that the journey was heading for cannot be reached, or has refused it. It looks for another. */
  turnBack(slot: number, journey: JourneyRecord): void {
    this.itineraries.avoidPortal(journey);
    this.replan(slot);
  }

  isCutOff({ waypoints, next, portal }: JourneyRecord): boolean {
    const { x, y } = waypoints[next];
    const isAbroad = isElsewhere(waypoints[next], this.listener.atlas()?.map);
    return !portal && (isAbroad || !contains(this.context.terrain.bounds, x, y));
  }

  aim(slot: number, journey: JourneyRecord): string | undefined {
    this.itineraries.review(slot, journey);
    this.itineraries.lookAhead(slot, journey);
    return this.listener.atlas()?.map;
  }

  /** Takes a far traveller off the timer, because someone is near or the ground there was edited. */
  bringToGround(slot: number): void {
    const journey = this.underWay(slot);
    if (journey && this.land(slot, journey)) this.planner.requestLeg(slot);
  }

  onTimer(slot: number, journey: JourneyRecord): void {
    if (!this.context.population.table.has(slot, FAR)) this.checkProgress(slot, journey);
    else if (!this.roadTravel?.far.onTimer(slot, journey.passage as Passage)) this.bringToGround(slot);
  }

  onTrailShort(slot: number, { passage }: JourneyRecord): void {
    // A traveller that is about to go on the timer walks its trail out instead.
    if (passage && this.roadTravel?.far.paceFrom(slot, passage) === 0) this.planner.requestLeg(slot);
  }

  onTrailEnd(slot: number, journey: JourneyRecord): void {
    if (journey.closing && journey.portal) {
      if (!this.portals.pass(slot)) this.turnBack(slot, journey);
    } else if (journey.closing) {
      // One who was in a portal all along, and is sent into it, has no other way to ask for it.
      if (journey.crossed || !this.portals.pass(slot)) this.passWaypoint(slot, journey, journey.closing);
    } else if (journey.misses === 0) this.proceed(slot, journey);
  }

  onTrailBroken(slot: number, journey: JourneyRecord): void {
    // A wall can be built on a traveller that is paused.
    if (journey.paused) return;
    this.headway.noteBreak(slot, journey);
    journey.closing = undefined;
    this.planner.cancel(slot);
    // The course still holds, so only the way to where the lost trail would have joined it is searched.
    if (journey.passage) this.planner.requestLeg(slot);
    else this.plan(slot, journey);
  }

  onCutOff(slot: number): void {
    const journey = this.underWay(slot) as JourneyRecord;
    const waypoint = journey.waypoints[journey.next];
    const isAbroad = isElsewhere(waypoint, this.listener.atlas()?.map);
    if (isAbroad && this.portals.leadAway(slot)) this.askAtlas(slot, journey, waypoint);
    else this.context.orders.end(slot, "no-route");
  }

  onWay(slot: number, { way, stages }: LocalWay, version: number): void {
    const journey = this.answered(slot);
    if (stages && !this.adopt(slot, journey, stages)) return;
    if (!("status" in way)) this.onCourse(slot, journey, way);
    else if (way.status !== "nearest" || !this.triesAbroad(slot, journey, way.points.at(-1)))
      this.onRoute(slot, journey, way, version);
  }

  private onRoute(slot: number, journey: JourneyRecord, route: Route, version: number): void {
    if (route.status === "no-route") {
      this.onNoRoute(slot, journey);
    } else if (route.status !== "partial") {
      journey.closing = closingOf(this.context.population.kindOf(slot), route, goalOf(journey));
      this.lengthen(slot, journey, route.points, false, version);
    } else {
      this.walkOrMiss(slot, journey, route.points, route.length < LEAST_PROGRESS, version);
    }
    this.listener.onJourneyChanged(slot);
  }

  private onCourse(slot: number, journey: JourneyRecord, course: Course): void {
    const { x, y } = this.context.walking.endOf(slot);
    journey.passage = { course, x, y, piece: 0, vertex: 0, since: ON_FOOT, pace: 1 };
    this.proceed(slot, journey);
    this.listener.onJourneyChanged(slot);
  }

  onLeg(slot: number, { outcome, points, place }: Leg, version: number): void {
    const journey = this.answered(slot);
    Object.assign(journey.passage as Passage, place);
    if (outcome === "no-route") {
      this.onNoRoute(slot, journey);
    } else if (outcome === "onward" || outcome === "missed") {
      this.walkOrMiss(slot, journey, points, outcome === "missed", version);
    } else {
      journey.closing = outcome;
      this.lengthen(slot, journey, points, false, version);
    }
  }

  private onNoRoute(slot: number, journey: JourneyRecord): void {
    if (journey.portal) this.turnBack(slot, journey);
    else if (!this.triesAbroad(slot, journey, undefined)) this.context.orders.end(slot, "no-route");
  }

  /** For a waypoint on this map that no way within it reaches, where the best ends at `end`. The way may leave and come back. */
  private triesAbroad(slot: number, journey: JourneyRecord, end: Point | undefined): boolean {
    // A mind's order would be dropped at the first door, and its creature left there.
    if (journey.fromMind || journey.confined || journey.portal || !this.portals.leadAway(slot)) return false;
    const { population, walking } = this.context;
    const waypoint = goalOf(journey);
    const standIn = standInFor({
      kind: population.kindOf(slot),
      from: walking.endOf(slot),
      waypoint,
      nearest: journey.nearest,
    });
    if (!standIn || (end && !fallsShort(end, standIn, waypoint))) return false;
    this.askAtlas(slot, journey, standIn);
    return true;
  }

  private askAtlas(slot: number, journey: JourneyRecord, to: Point): void {
    this.itineraries.ask(slot, journey, to, ({ status, ways: [stages] }) => {
      this.answered(slot);
      if (stages?.[0].portal) {
        if (this.adopt(slot, journey, stages)) this.plan(slot, journey);
        this.listener.onJourneyChanged(slot);
      } else if (status === "partial" && !(journey.nearest && !this.isCutOff(journey))) {
        this.headway.setMisses(slot, journey, journey.misses + 1);
      } else if (this.isCutOff(journey) || !journey.nearest) {
        this.context.orders.end(slot, "no-route");
      } else {
        journey.confined = true;
        this.plan(slot, journey);
      }
    });
  }

  /** Returns whether the journey goes on. */
  private adopt(slot: number, journey: JourneyRecord, stages: Stage[]): boolean {
    journey.itineraries = (journey.itineraries ?? 0) + 1;
    journey.itinerary = stages;
    journey.portal = stages[0].portal;
    if (journey.itineraries > MOST_ITINERARIES) this.context.orders.end(slot, "stuck");
    return journey.itineraries <= MOST_ITINERARIES;
  }

  /** A traveller is not watched while it waits its turn, so that a long queue costs nothing. */
  private answered(slot: number): JourneyRecord {
    const journey = this.underWay(slot) as JourneyRecord;
    if (this.context.orders.timers.has(slot)) return journey;
    this.headway.note(slot, journey);
    this.headway.watch(slot);
    return journey;
  }

  private plan(slot: number, journey: JourneyRecord): void {
    this.itineraries.cancel(slot);
    journey.passage = journey.closing = undefined;
    this.roadTravel?.sight.lookAround(slot);
    this.planner.requestPlan(slot);
  }

  /** Gets whatever the traveller needs to go on, unless that is on its way. */
  private proceed(slot: number, journey: JourneyRecord): void {
    if (this.isPlanning(slot)) return;
    const standing = !this.context.walking.walkers.has(slot);
    if (!journey.passage) this.plan(slot, journey);
    else if (!(standing && this.roadTravel?.far.depart(slot, journey.passage))) this.planner.requestLeg(slot);
    else if (journey.blames > 0) this.headway.note(slot, journey);
  }

  private passWaypoint(slot: number, journey: JourneyRecord, reason: "arrived" | "nearest"): void {
    if (journey.next + 1 === journey.waypoints.length) {
      this.context.orders.end(slot, reason);
      return;
    }
    journey.next++;
    forgetDoors(journey);
    this.headway.note(slot, journey);
    // A portal also takes one who is paused, pushed or answering an attack, and who plans on setting off again.
    if (this.underWay(slot)) this.plan(slot, journey);
    this.listener.onJourneyChanged(slot);
  }

  /** After a miss, the next try waits for the watch. */
  private walkOrMiss(
    slot: number,
    journey: JourneyRecord,
    points: RoutePoint[],
    missed: boolean,
    version: number,
  ): void {
    this.headway.setMisses(slot, journey, missed ? journey.misses + 1 : 0);
    if (points.length > 1 || !missed) this.lengthen(slot, journey, points, !missed, version);
  }

  private lengthen(
    slot: number,
    journey: JourneyRecord,
    points: RoutePoint[],
    continues: boolean,
    version: number,
  ): void {
    const { walking } = this.context;
    const before = walking.metresLeft(slot);
    walking.extend(slot, points, continues, version);
    journey.headwayMark += walking.metresLeft(slot) - before;
  }

  /** Returns whether the traveller was on the timer. */
  private land(slot: number, journey: JourneyRecord): boolean {
    if (!this.context.population.table.has(slot, FAR)) return false;
    this.roadTravel?.far.land(slot, journey.passage as Passage);
    this.headway.note(slot, journey);
    if (this.context.orders.isRunning(slot)) this.headway.watch(slot);
    return true;
  }

  private checkProgress(slot: number, journey: JourneyRecord): void {
    const walks = this.context.walking.isWalking(slot);
    this.itineraries.lookAhead(slot, journey);
    if (!walks && journey.misses === 0 && this.isPlanning(slot)) {
      this.headway.waitTurn(slot, journey);
      return;
    }
    const verdict = this.headway.check(slot, journey, walks);
    if (verdict === "stuck") this.context.orders.end(slot, "stuck");
    if (verdict === "blamed") this.replan(slot);
    if (verdict !== "stuck" && !walks) this.proceed(slot, journey);
  }
}
