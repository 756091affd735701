import { grown, setDense } from "../../base/columns.ts";
import { copyData } from "../../base/plain-data.ts";
import type { Point, Position, Waypoint } from "../../base/point.ts";
import type { EndReason } from "../../protocol/order-end.ts";
import { ASLEEP, DEAD, DRIVEN, FAR, PUSHED } from "../../sim/entities/entity-table.ts";
import { knowerOf } from "../../sim/journeys/beliefs.ts";
import { asJourney, type JourneyRecord } from "../../sim/journeys/journey-record.ts";
import type { Journeys } from "../../sim/journeys/journeys.ts";
import type { OrderRecord } from "../../sim/orders/order-handler.ts";
import type { SearchReport } from "../../sim/planning/search-log.ts";
import type { SimContext } from "../../sim/sim-context.ts";
import type { BodyParts } from "../bodies/bodies.ts";
import { type Belief, knowledgeOf } from "../persistence/knowledge-record.ts";

export interface ExplainedParts extends SimContext, Pick<BodyParts, "movement" | "roadTravel" | "minds"> {
  readonly journeys: Journeys;
  readonly orderLog: OrderLog;
}

/** Seconds without headway from which a solid counts as held up. */
const HELD_UP = 0.5;

const FAILURES: readonly EndReason[] = ["no-route", "stuck", "nearest"];

const REASONS = {
  nothing: "It is on its way.",
  revival: "It is dead.",
  push: "It is being pushed, and its order goes on afterwards.",
  resume: "Its journey is paused.",
  waking: "It is asleep, because no player or anchor is near.",
  speed: "Its speed is 0.",
  search: "It is waiting its turn for a search.",
  "back-off": "Its last search failed, and it is waiting before it tries again.",
  opening: "It found no way on, and tries again each second until it gives up.",
  crowd: "Other solids are in its way.",
  portal: "It stands at a portal, and waits for the other map to take it.",
  target: "It is as near its target as it wants to be, or can get.",
  timer: "It is pausing, as its order says.",
  input: "A player drives it, and has given no order.",
  mind: "Its mind has given no order.",
  order: "It has no order.",
} as const;

/** Why an entity does what it does, as plain data. It is for people: later releases may say more, or otherwise. */
export interface Explanation {
  /** The entity's id. */
  id: number;
  /** The name of its kind. */
  kind: string;
  /** The account that owns it. */
  owner: string | null;
  /** Where it stands, in metres. */
  at: Position;
  /** What holds it up, as a word that a program can test. */
  waitsFor: keyof typeof REASONS;
  /** The same as a sentence. */
  summary: string;
  /** The order's record. An `interlude` in it is a fight or flight that runs in its place. */
  order: ({ type: string } & Record<string, unknown>) | null;
  /** How the order before this one ended, since the zone was made or restored. */
  lastOrder: EndedOrder | null;
  /** The way by the roads to the next waypoint, with its points beyond the leg. `far` travellers go along it by timer. */
  course: { edges: string[]; edgesLeft: number; length: number; far: boolean; ahead: Point[] } | null;
  /** The points that it is walking now. */
  leg: Point[];
  /** The blockages that it, or its owner, has learned of. */
  beliefs: Belief[];
  /** Every edge that its planner keeps clear of: as believed, as known to the omniscient, or as failed on this journey. */
  avoids: string[];
  /** What came of its latest search. */
  lastSearch: SearchReport | null;
}

function waitOf({ population, movement, journeys, minds }: ExplainedParts, slot: number): Explanation["waitsFor"] {
  const { table } = population;
  const order = movement.orders.activeOf(slot);
  const journey = asJourney(order);
  if (table.has(slot, DEAD)) return "revival";
  if (table.has(slot, PUSHED)) return "push";
  if (journey?.paused) return "resume";
  if (table.has(slot, ASLEEP) && !movement.orders.isRunning(slot) && (order || minds.states[slot])) return "waking";
  if (!order) return table.has(slot, DRIVEN) ? "input" : minds.states[slot] ? "mind" : "order";
  if (population.speedOf(slot) === 0) return "speed";
  const isSolidWalker = table.trail[slot] && population.kindOf(slot).solid;
  const { stalls, rightOfWay } = movement.walking.holdUps;
  if (isSolidWalker && (stalls.stalledFor(slot) >= HELD_UP || rightOfWay.isGivingWay(slot))) return "crowd";
  if (table.has(slot, FAR) || table.trail[slot]) return "nothing";
  if (journey?.portal && journey.closing) return "portal";
  if (journey) return journey.misses === 0 && journeys.isPlanning(slot) ? "search" : "opening";
  if (movement.planner.isAsking(slot)) return movement.planner.isBackingOff(slot) ? "back-off" : "search";
  return order.target === undefined ? "timer" : "target";
}

function courseOf(
  { roadTravel, population }: ExplainedParts,
  slot: number,
  journey: JourneyRecord | undefined,
): Explanation["course"] {
  if (!roadTravel || !journey?.passage) return null;
  const { course, piece } = journey.passage;
  return {
    edges: Array.from(course.edges, (step) => roadTravel.graph.idOf(step >> 1)),
    edgesLeft: Math.max(0, course.edges.length - Math.max(0, piece - 1)),
    length: course.length,
    far: population.table.has(slot, FAR),
    ahead: roadTravel.far.restOf(slot, journey.passage),
  };
}

function avoidedBy(
  { roadTravel, population }: ExplainedParts,
  slot: number,
  journey: JourneyRecord | undefined,
): string[] {
  if (!roadTravel) return [];
  const edges = roadTravel.beliefs.blockedFor(knowerOf(population.table, slot), journey?.failedEdges);
  return Array.from(edges, (edge) => roadTravel.graph.idOf(edge));
}

export function explain(zone: ExplainedParts, slot: number): Explanation {
  const { population, movement, roadTravel } = zone;
  const { table } = population;
  const order = movement.orders.recordOf(slot);
  const trail = table.trail[slot];
  const waitsFor = waitOf(zone, slot);
  const lastOrder = zone.orderLog.of(slot, table.id[slot]) ?? null;
  const ending = lastOrder && !order ? ` Its last ${lastOrder.type} order ended with "${lastOrder.reason}".` : "";
  return {
    id: table.id[slot],
    kind: population.kindOf(slot).name,
    owner: table.owner[slot] ?? null,
    at: population.positionOf(slot),
    waitsFor,
    summary: REASONS[waitsFor] + ending,
    order: order ? copyData({ ...order, passage: undefined, failedEdges: undefined }) : null,
    lastOrder,
    course: courseOf(zone, slot, asJourney(order)),
    leg: trail?.points.slice(trail.next).map(({ x, y, z }) => ({ x, y, z })) ?? [],
    beliefs: roadTravel ? knowledgeOf(roadTravel, knowerOf(table, slot)).beliefs : [],
    avoids: avoidedBy(zone, slot, asJourney(order)),
    lastSearch: movement.planner.log.of(slot) ?? null,
  };
}

/** An order that is over. */
export interface EndedOrder {
  /** Which order it was, such as "follow". */
  type: string;
  /** Why it ended. */
  reason: EndReason;
  /** When it ended. */
  tick: number;
  /** The spot that it failed to reach, if it was a journey. */
  goal?: Waypoint;
}

/** How each entity's last order ended, for explaining it. It is not saved, and nothing in the simulation reads it. */
export class OrderLog {
  /** Tell an entity from an earlier one in its slot. */
  private ids = new Float64Array(0);
  private ticks = new Float64Array(0);
  private readonly types: (string | undefined)[] = [];
  private readonly reasons: (EndReason | undefined)[] = [];
  private readonly goals: (Waypoint | undefined)[] = [];

  note(slot: number, id: number, record: OrderRecord, reason: EndReason, tick: number): void {
    if (slot >= this.ids.length) {
      this.ids = grown(this.ids, slot);
      this.ticks = grown(this.ticks, slot);
    }
    this.ids[slot] = id;
    this.ticks[slot] = tick;
    setDense(this.types, slot, record.type);
    setDense(this.reasons, slot, reason);
    const journey = asJourney(record);
    setDense(this.goals, slot, FAILURES.includes(reason) ? journey?.waypoints[journey.next] : undefined);
  }

  of(slot: number, id: number): EndedOrder | undefined {
    if (this.ids[slot] !== id) return undefined;
    const ended = { type: this.types[slot] as string, reason: this.reasons[slot] as EndReason, tick: this.ticks[slot] };
    const goal = this.goals[slot];
    return goal ? { ...ended, goal: { ...goal } } : ended;
  }
}
