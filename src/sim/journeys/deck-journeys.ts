import type { Point, Position } from "../../base/point.ts";
import type { EndReason } from "../../protocol/order-end.ts";
import type { DeckRule, Pin, Stop } from "../orders/order-handler.ts";
import type { Orders } from "../orders/orders.ts";
import { isElsewhere, type JourneyRecord } from "./journey-record.ts";

export interface DeckJourneyListener {
  /** Counts a journey's next waypoint as reached. */
  onWaypoint(slot: number, journey: JourneyRecord): void;
  /** The zone's map, in a served world. */
  map(): string | undefined;
}

/** What a journey does about ships. A waypoint that is on a deck when it is given stays on that deck. */
export class DeckJourneys implements DeckRule<JourneyRecord> {
  private readonly orders: Orders;
  private readonly listener: DeckJourneyListener;

  constructor(orders: Orders, listener: DeckJourneyListener) {
    this.orders = orders;
    this.listener = listener;
  }

  pin({ waypoints }: JourneyRecord, pinAt: (point: Point) => Pin | undefined): void {
    for (const waypoint of waypoints) {
      const pin = isElsewhere(waypoint, this.listener.map()) ? undefined : pinAt(waypoint);
      if (pin) Object.assign(waypoint, { pin });
    }
  }

  stopOf({ waypoints, next }: JourneyRecord): Stop {
    return waypoints[next];
  }

  leadsAboard({ waypoints, next }: JourneyRecord): boolean {
    return waypoints.some(({ pin }: Stop, i) => i >= next && pin);
  }

  isPaused({ paused }: JourneyRecord): boolean {
    return paused;
  }

  moveStop({ waypoints, next }: JourneyRecord, to: Position): void {
    const waypoint = Object.assign(waypoints[next], to);
    // The ship may have taken it to another map.
    waypoint.map &&= this.listener.map();
  }

  onWalked(slot: number, journey: JourneyRecord, reason: EndReason): void {
    if (reason === "nearest" && !journey.nearest) this.orders.end(slot, "no-route");
    else if (reason === "stuck" || journey.next + 1 === journey.waypoints.length) this.orders.end(slot, reason);
    else this.listener.onWaypoint(slot, journey);
  }

  makesDo(slot: number, { nearest }: JourneyRecord): boolean {
    if (!nearest) this.orders.end(slot, "no-route");
    return nearest;
  }
}
