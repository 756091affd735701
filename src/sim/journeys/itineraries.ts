import type { Waypoint } from "../../base/point.ts";
import { distance, type Point } from "../../base/point.ts";
import type { Stage } from "../../nav/atlas/itinerary.ts";
import { coarsen } from "../../nav/smooth/coarsen.ts";
import type { OrderContext } from "../orders/order-context.ts";
import type { Atlas, JourneyRecord } from "./journey-record.ts";
import type { AtlasAnswer, PortalLinks } from "./portal-links.ts";
import { MOST_POINTS } from "./way-ahead.ts";

export interface ItineraryListener {
  onJourneyChanged(slot: number): void;
  /** The world's other maps, in a served zone. */
  atlas(): Atlas | undefined;
}

/** Has a journey decide anew which portals to take, when it next plans. */
function dropItinerary(journey: JourneyRecord): void {
  delete journey.itinerary;
  journey.portal = undefined;
}

/** For a journey that turns to its next waypoint. */
export function forgetDoors(journey: JourneyRecord): void {
  dropItinerary(journey);
  delete journey.avoided;
  delete journey.itineraries;
  delete journey.confined;
  journey.onward?.shift();
}

/** For a traveller that is going through a portal. Only the one that it was heading for leaves its itinerary standing. */
export function noteCrossing(journey: JourneyRecord, planned: boolean): void {
  const rest = planned ? journey.itinerary?.slice(1) : undefined;
  dropItinerary(journey);
  delete journey.confined;
  journey.crossed = true;
  if (rest?.[0]?.portal) journey.itinerary = rest;
}

/** Keeps the ways of journeys that go through portals, and asks the atlas for them. */
export class Itineraries {
  private readonly context: OrderContext;
  private readonly portals: PortalLinks;
  private readonly listener: ItineraryListener;
  /** By slot, the question that is out for the way to its next waypoint. */
  private readonly asking = new Map<number, object>();
  /** Journeys whose later waypoints are being asked about. */
  private readonly lookingAhead = new WeakSet<JourneyRecord>();

  constructor(context: OrderContext, portals: PortalLinks, listener: ItineraryListener) {
    this.context = context;
    this.portals = portals;
    this.listener = listener;
  }

  isAsking(slot: number): boolean {
    return this.asking.has(slot);
  }

  cancel(slot: number): void {
    this.asking.delete(slot);
  }

  /** Aims the journey at the portal that its itinerary has next, unless that is no longer there or leads elsewhere. */
  review(slot: number, journey: JourneyRecord): void {
    const [stage, after] = journey.itinerary ?? [];
    const map = this.listener.atlas()?.map;
    const exit = stage?.portal && stage.map === map ? this.portals.exitAt(slot, stage.portal) : undefined;
    if (exit && (exit.map ?? map) === after.map) journey.portal = stage.portal;
    else dropItinerary(journey);
  }

  /** The portal that the journey was heading for cannot be reached, or has refused it. */
  avoidPortal(journey: JourneyRecord): void {
    const map = this.listener.atlas()?.map;
    journey.avoided = [...(journey.avoided ?? []), { ...(journey.portal as Point), map }];
    dropItinerary(journey);
  }

  /** Asks for the way from the end of the slot's trail to `to`. */
  ask(slot: number, journey: JourneyRecord, to: Waypoint, onAnswer: (answer: AtlasAnswer) => void): void {
    const { map } = this.listener.atlas() as Atlas;
    const { x, y, z } = this.context.walking.endOf(slot);
    const { nearest, avoided = [] } = journey;
    const request = { from: { map, x, y, z }, to: [{ map, ...to }], nearest, avoided };
    this.asking.set(slot, request);
    this.portals.askAtlas(slot, request, (answer) => {
      if (this.asking.get(slot) === request && this.asking.delete(slot)) onAnswer(answer);
    });
  }

  /** Has the ways between the later waypoints found, if they cross maps. Those are only shown, and hold nobody up. */
  lookAhead(slot: number, journey: JourneyRecord): void {
    const { waypoints, next, onward = [], nearest } = journey;
    if (next + onward.length + 1 >= waypoints.length || this.lookingAhead.has(journey)) return;
    const map = this.listener.atlas()?.map;
    if (map === undefined) return;
    const to = waypoints.slice(next + onward.length).map((waypoint) => ({ map, ...waypoint }));
    if (to.every((waypoint) => waypoint.map === map)) return;
    const first = waypoints[next + onward.length];
    this.lookingAhead.add(journey);
    this.portals.askAtlas(slot, { from: to[0], to, nearest, avoided: [] }, ({ ways }) => {
      this.lookingAhead.delete(journey);
      const known = journey.onward ?? [];
      const isCurrent = this.context.orders.recordOf(slot) === journey;
      if (!isCurrent || distance(journey.waypoints[journey.next + known.length], first) > 0) return;
      // They are stored with the traveller, so they are no finer than they are shown.
      const most = MOST_POINTS / Math.max(1, ways.flat().length);
      const coarse = (stage: Stage): Stage => ({ ...stage, points: coarsen(stage.points, most) });
      journey.onward = [...known, ...to.slice(1).map((_, i) => (ways[i + 1] ?? []).map(coarse))];
      this.listener.onJourneyChanged(slot);
    });
  }
}
