import { distance } from "../../base/point.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { knowerOf } from "./beliefs.ts";
import { NO_EDGE } from "./course-reader.ts";
import { isHeldUp, type JourneyRecord } from "./journey-record.ts";
import type { RoadTravel } from "./road-travel.ts";
import type { TravelRules } from "./travel-options.ts";

/** How often a traveller on foot is checked for progress, and one that found no way tries again. */
const WATCH_INTERVAL_MS = 1000;
/** Metres that count as progress, or half a second's walk if that is less. */
export const LEAST_PROGRESS = 0.5;
/** Metres within which a trail is lost at the same place as the last. Progress is then this much more, or so long a walk. */
const SAME_PLACE = 3;
const SAME_PLACE_SECONDS = 2;

export interface HeadwayListener {
  onJourneyChanged(slot: number): void;
}

/** Watches whether travellers on foot get on, and blames the edge ahead of one that does not. */
export class Headway {
  private readonly context: OrderContext;
  private readonly rules: TravelRules;
  private readonly roadTravel: RoadTravel | undefined;
  private readonly listener: HeadwayListener;

  constructor(
    context: OrderContext,
    rules: TravelRules,
    roadTravel: RoadTravel | undefined,
    listener: HeadwayListener,
  ) {
    this.context = context;
    this.rules = rules;
    this.roadTravel = roadTravel;
    this.listener = listener;
  }

  /** Sets the order's timer for the next check. */
  watch(slot: number): void {
    this.context.orders.wakeAt(slot, this.context.clock.after(WATCH_INTERVAL_MS));
  }

  /** It has got on. */
  note(slot: number, journey: JourneyRecord, metresLeft = this.context.walking.metresLeft(slot)): void {
    journey.headwayAt = this.context.clock.tick;
    journey.headwayMark = metresLeft;
    const wasHeldUp = isHeldUp(journey);
    journey.blames = journey.misses = 0;
    if (wasHeldUp) this.listener.onJourneyChanged(slot);
  }

  /** It has lost its trail. */
  noteBreak(slot: number, journey: JourneyRecord): void {
    const { population } = this.context;
    const { x, y } = population.spotOf(slot);
    const before = journey.brokenAt;
    const again = before !== undefined && distance(before, { x, y }) < SAME_PLACE;
    if (!again) journey.brokenAt = { x, y };
    // One that is jostled off its trail over and over must not count each way back as progress.
    journey.headwayMark = again ? -Math.min(SAME_PLACE, SAME_PLACE_SECONDS * population.speedOf(slot)) : 0;
  }

  /** Its owner is told when it is first held up, and when it gets on again. */
  setMisses(slot: number, journey: JourneyRecord, misses: number): void {
    const wasHeldUp = isHeldUp(journey);
    journey.misses = misses;
    if (wasHeldUp !== isHeldUp(journey)) this.listener.onJourneyChanged(slot);
  }

  /** In place of a check. Waiting for one's turn is no fault of the way. */
  waitTurn(slot: number, journey: JourneyRecord): void {
    // For one that keeps losing its trail, the count only stands still, where for others it begins again.
    if (journey.headwayMark >= 0) return;
    journey.headwayAt++;
    this.context.orders.wakeAt(slot, this.context.clock.tick + 1);
  }

  /** "blamed" means that it now believes the edge ahead blocked, and must plan again. */
  check(slot: number, journey: JourneyRecord, walks: boolean): "going" | "blamed" | "stuck" {
    const { population, walking, clock } = this.context;
    const speed = population.speedOf(slot);
    const metresLeft = walking.metresLeft(slot);
    // Being rooted to the spot by the game is no fault of the way.
    if (speed === 0 || metresLeft < journey.headwayMark - Math.min(LEAST_PROGRESS, speed / 2))
      this.note(slot, journey, metresLeft);
    if (walks && population.kindOf(slot).solid) {
      // Nor is a queue that moves, or a long way round others.
      journey.headwayAt = Math.max(journey.headwayAt, walking.holdUps.stalls.queueMovedAt(slot));
    }
    const stalledMs = ((clock.tick - journey.headwayAt) * 1000) / clock.tickRate;
    if (stalledMs >= this.rules.stuckAfterMs) return "stuck";
    this.watch(slot);
    const isDue = stalledMs >= (journey.blames + 1) * this.rules.blameAfterMs;
    return isDue && this.blame(slot, journey) ? "blamed" : "going";
  }

  /** Returns whether there was an edge to blame. */
  private blame(slot: number, journey: JourneyRecord): boolean {
    journey.blames++;
    if (!this.roadTravel || !journey.passage) return false;
    const reader = this.roadTravel.reader.load(journey.passage.course, journey.passage);
    const edge = reader.edgeOf(Math.max(1, reader.piece));
    if (edge === NO_EDGE) return false;
    journey.failedEdges = [...(journey.failedEdges ?? []), edge];
    const expiresAtMs = this.context.clock.worldMs + this.rules.believeFailureMs;
    this.roadTravel.beliefs.believe(knowerOf(this.context.population.table, slot), edge, {
      learnedBy: "failure",
      expiresAtMs,
    });
    return true;
  }
}
