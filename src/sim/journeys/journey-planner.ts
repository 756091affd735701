import { SlotSet } from "../../base/slot-set.ts";
import type { Budget } from "../../nav/budget.ts";
import type { Route } from "../../nav/grid/route.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { ownerOf } from "../planning/fair-queue.ts";
import { requestFor } from "../planning/goals.ts";
import { routeForHull } from "../planning/hull-search.ts";
import { Lane, serveLanes, type Task } from "../planning/lanes.ts";
import { DEFAULT_BUDGETS } from "../planning/search-budgets.ts";
import { straightRoute } from "../trails/straight-route.ts";
import { firstMetres } from "../trails/trails.ts";
import { knowerOf } from "./beliefs.ts";
import { goalOf, type JourneyRecord, settlesForNearest } from "./journey-record.ts";
import type { Leg } from "./leg-planner.ts";
import { findLocalWay, type LocalWay } from "./pad-finder.ts";
import type { PortalLinks } from "./portal-links.ts";
import { Previews } from "./previews.ts";
import type { RoadTravel } from "./road-travel.ts";
import type { TravelRules } from "./travel-options.ts";
import { WayFinder } from "./way-finder.ts";

/** Nodes for the best guess with which an owned traveller sets off while its plan is still being made. */
const FIRST_STEPS_NODES = 512;
/** Metres of that guess, or a second's walk if that is more. */
const FIRST_STEPS = 2;
const LEG_OUTCOMES = {
  onward: "found",
  arrived: "found",
  nearest: "nearest",
  missed: "partial",
  "no-route": "no-route",
} as const;
const NO_BELIEFS: ReadonlySet<number> = new Set();

/** `version` is the walk map's when the search began. */
export interface JourneyAnswers {
  /** Whether its goal is neither on this map nor within its edges. */
  isCutOff(journey: JourneyRecord): boolean;
  /** Settles which portal it is heading for, if any, as its plan begins. Gives the zone's map. */
  aim(slot: number, journey: JourneyRecord): string | undefined;
  onCutOff(slot: number): void;
  onWay(slot: number, found: LocalWay, version: number): void;
  onLeg(slot: number, leg: Leg, version: number): void;
}

/** Spends the journeys' budget. Legs, owners' plans and other plans each have a lane, so that none starves another. */
export class JourneyPlanner {
  nodesLastTick = 0;
  searchesLastTick = 0;
  readonly previews: Previews;
  private readonly context: OrderContext;
  private readonly roadTravel: RoadTravel | undefined;
  private readonly portals: PortalLinks;
  private readonly answers: JourneyAnswers;
  private readonly legs: Lane;
  private readonly owned: Lane;
  private readonly wild: Lane;
  private readonly lanes: readonly Lane[];
  /** With those of previews and surveys, which share the budget. */
  private readonly allLanes: Parameters<typeof serveLanes>[0];
  /** Owned travellers that asked for a plan in this tick, and in the one before. */
  private justAsked = new SlotSet();
  private keptWaiting = new SlotSet();

  constructor(
    context: OrderContext,
    rules: TravelRules,
    roadTravel: RoadTravel | undefined,
    portals: PortalLinks,
    answers: JourneyAnswers,
  ) {
    this.portals = portals;
    this.context = context;
    this.roadTravel = roadTravel;
    this.answers = answers;
    const finder = new WayFinder(context, rules, roadTravel);
    const plan = (slot: number, budget: Budget): Task => this.plan(slot, finder, budget);
    this.legs = new Lane(context.clock, (slot, budget) => this.leg(slot, budget));
    this.owned = new Lane(context.clock, plan);
    this.wild = new Lane(context.clock, plan);
    this.previews = new Previews(context, finder, roadTravel, portals);
    this.lanes = [this.legs, this.owned, this.wild];
    this.allLanes = [...this.lanes, this.previews.lane, ...(roadTravel ? [roadTravel.far.surveys.lane] : [])];
  }

  get waiting(): number {
    return this.legs.waiting + this.owned.waiting + this.wild.waiting;
  }

  get searches(): number {
    return this.legs.finished + this.owned.finished + this.wild.finished;
  }

  get longestWait(): number {
    return Math.max(...this.lanes.map((lane) => lane.longestWait));
  }

  has(slot: number): boolean {
    return this.legs.has(slot) || this.owned.has(slot) || this.wild.has(slot);
  }

  /** Asks for the way to the next waypoint, from the end of the trail. */
  requestPlan(slot: number): void {
    const isOwned = this.context.population.table.owner[slot] !== undefined;
    const lane = isOwned ? this.owned : this.wild;
    this.legs.cancel(slot);
    lane.restart(slot);
    lane.request(slot, ownerOf(this.context.population.table, slot));
    if (isOwned) this.justAsked.add(slot);
  }

  requestLeg(slot: number): void {
    this.legs.request(slot, ownerOf(this.context.population.table, slot));
  }

  cancel(slot: number): void {
    for (const lane of this.lanes) lane.cancel(slot);
    this.justAsked.delete(slot);
    this.keptWaiting.delete(slot);
  }

  serve(): void {
    const budget = this.context.planner.budgets.journeyNodesPerTick;
    const before = this.searches;
    if (budget === 0) {
      this.nodesLastTick = 0;
      // The budget here only ends the loop: straight routes use none of it.
      for (const lane of this.lanes) lane.serve(1);
      this.previews.lane.serve(DEFAULT_BUDGETS.journeyNodesPerTick);
    } else {
      const guessed = this.keptWaiting.size > 0 ? this.setOffWaiting(budget >> 2) : 0;
      this.nodesLastTick = guessed + serveLanes(this.allLanes, budget - guessed);
    }
    this.searchesLastTick = this.searches - before;
    this.keptWaiting.clear();
    [this.keptWaiting, this.justAsked] = [this.justAsked, this.keptWaiting];
  }

  /** Starts owned travellers whose plan is late on their way, and has the plan begin where those steps end. */
  private setOffWaiting(nodes: number): number {
    const { population, walking, searchers } = this.context;
    let left = nodes;
    for (const slot of this.keptWaiting.toArray()) {
      if (!this.owned.has(slot) || walking.isWalking(slot) || this.answers.isCutOff(this.journeyOf(slot))) continue;
      const kind = population.kindOf(slot);
      const from = walking.originOf(slot);
      const goal = goalOf(this.journeyOf(slot));
      // Aiming only a little way ahead keeps a distant waypoint's chunk from being made.
      const straight = straightRoute(kind, from, goal);
      const stopped = straight.status !== "found" && straight.length < FIRST_STEPS && left >= FIRST_STEPS_NODES;
      const guess = stopped ? searchers.search(requestFor(kind, from, goal, true), FIRST_STEPS_NODES) : straight;
      left -= guess.nodes;
      const steps = firstMetres(kind, guess.points, Math.max(FIRST_STEPS, population.speedOf(slot)));
      if (steps.length < 2 || !this.canBeTakenBack(slot, steps)) continue;
      walking.follow(slot, steps, false);
      this.owned.restart(slot);
    }
    return nodes - left;
  }

  /** A guess must not lead off a ledge, from where the real way may be lost. */
  private canBeTakenBack(slot: number, steps: Route["points"]): boolean {
    const { sweep } = this.context.population.kindOf(slot);
    return steps.slice(1).every((to, i) => {
      sweep.along(steps[i].x, steps[i].y, steps[i].layer, to.x, to.y);
      return !to.via && !sweep.crossedOneWay;
    });
  }

  private journeyOf(slot: number): JourneyRecord {
    return this.context.orders.recordOf(slot) as JourneyRecord;
  }

  private *plan(slot: number, finder: WayFinder, budget: Budget): Task {
    const { population, walking, planner } = this.context;
    const journey = this.journeyOf(slot);
    const map = this.answers.aim(slot, journey);
    const { failedEdges, avoided = [] } = journey;
    const kind = population.kindOf(slot);
    const { version } = kind.agent.walk;
    const from = walking.endOf(slot);
    const waypoint = goalOf(journey);
    if (this.answers.isCutOff(journey)) return () => this.answers.onCutOff(slot);
    if (planner.budgets.journeyNodesPerTick === 0) {
      const way = straightRoute(kind, from, requestFor(kind, from, waypoint, false).to);
      return () => this.answers.onWay(slot, { way, stages: undefined }, version);
    }
    const blocked = this.roadTravel?.beliefs.blockedFor(knowerOf(population.table, slot), failedEdges) ?? NO_BELIEFS;
    const pads = journey.portal ? [] : this.portals.padsFor(slot);
    const request = {
      kind,
      from,
      waypoint,
      nearest: settlesForNearest(journey),
      blocked,
      map,
      pads,
      avoided,
      foresees: false,
    };
    const found = yield* findLocalWay(finder, request, budget);
    if (kind.hull && "status" in found.way)
      found.way = yield* routeForHull(kind, found.way, population.table.yaw[slot], budget);
    planner.log.note(slot, this.context.clock.tick, "status" in found.way ? found.way.status : "course", budget.spent);
    return () => this.answers.onWay(slot, found, version);
  }

  private *leg(slot: number, budget: Budget): Task {
    const { population, walking, planner } = this.context;
    const journey = this.journeyOf(slot);
    const kind = population.kindOf(slot);
    const { version } = kind.agent.walk;
    if (planner.budgets.journeyNodesPerTick === 0) {
      journey.passage = undefined;
      return () => this.requestPlan(slot);
    }
    const roadTravel = this.roadTravel as RoadTravel;
    const blocked = roadTravel.beliefs.blockedFor(knowerOf(population.table, slot));
    const isBarred = ({ points }: Route): boolean => roadTravel.passesAny(kind, points, blocked);
    const leg = yield* roadTravel.legs.next(kind, walking.endOf(slot), journey, budget, isBarred);
    planner.log.note(slot, this.context.clock.tick, LEG_OUTCOMES[leg.outcome], budget.spent);
    return () => this.answers.onLeg(slot, leg, version);
  }
}
