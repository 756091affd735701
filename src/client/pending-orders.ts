import type { WayfareError } from "../base/errors.ts";
import type { Waypoint } from "../base/point.ts";
import { distance, type Point } from "../base/point.ts";
import type { EndReason, OrderEnd } from "../protocol/order-end.ts";
import type { EntityRegistry } from "./entity-registry.ts";

/** Metres from its goal within which a journey that ended unheard is taken to have arrived. */
const ARRIVED_WITHIN = 1;

/** A served world carries out an order that crossed with its welcome. Past this, one that it has not acknowledged is lost. */
const CROSSING_MS = 1000;

interface Pending {
  readonly id: number;
  readonly goal: Waypoint | undefined;
  readonly at: Point;
  readonly promise: Promise<OrderEnd>;
  resolve(end: OrderEnd): void;
  reject(error: WayfareError): void;
  /** Set once the zone's answer may have been lost: the last command that the zone must have dealt with. */
  orphanedAfter?: number;
  acknowledged?: boolean;
  /** Set if a welcome came before it was acknowledged: when to stop waiting for that. */
  lostAtMs?: number;
  /** Set once its entity has left the zone with the journey still under way. A notice will tell of the end. */
  abroad?: boolean;
  /** What a notice has told. It waits for the next zone's welcome, before which no further order would be heard. */
  told?: OrderEnd;
}

/** The promises of the orders that this client has given, by the number of their command. */
export class PendingOrders {
  readonly #pending = new Map<number, Pending>();

  /** `at` is the entity, or anything else that goes on telling where it is. */
  add(seq: number, id: number, at: Point, goal: Waypoint | undefined): Promise<OrderEnd> {
    let settle!: Pick<Pending, "resolve" | "reject">;
    const promise = new Promise<OrderEnd>((resolve, reject) => {
      settle = { resolve, reject };
    });
    this.#pending.set(seq, { id, goal, at, promise, ...settle });
    return promise;
  }

  end(seq: number, end: OrderEnd): void {
    this.#pending.get(seq)?.resolve(end);
    this.#pending.delete(seq);
  }

  refuse(seq: number, error: WayfareError): void {
    this.#pending.get(seq)?.reject(error);
    this.#pending.delete(seq);
  }

  /** Frames were lost, or the zone was, or the socket and so perhaps a notice. From now on these orders end with their entities' journeys. */
  orphanAll(lost: "frames" | "zone" | "socket", nowMs = 0): void {
    for (const [seq, order] of this.#pending) {
      if (order.abroad && lost !== "socket") continue;
      const mayHaveCrossed = lost === "zone" && !order.acknowledged;
      order.orphanedAfter = lost === "frames" || mayHaveCrossed ? (order.orphanedAfter ?? seq) : 0;
      order.lostAtMs = mayHaveCrossed ? nowMs + CROSSING_MS : undefined;
    }
  }

  onJourneyEnd(id: number, end: OrderEnd): void {
    for (const [seq, order] of this.#pending)
      if (order.id === id && (order.orphanedAfter === 0 || order.abroad) && end.reason !== "transferred")
        this.end(seq, end);
  }

  /** It is about the orders for that goal, and those that were added to the same journey before it went abroad. */
  onNotice({ id, reason, at, goal }: { id: number; reason: string; at: Point; goal: Waypoint }): void {
    for (const [seq, order] of this.#pending) {
      const isSame = order.goal && distance(order.goal, goal) === 0 && (order.goal.map ?? goal.map) === goal.map;
      if (order.id === id && (isSame || order.abroad)) order.told = { reason: reason as EndReason, at };
      if (order.told && order.abroad) this.end(seq, order.told);
    }
  }

  /** After each frame: ends the orphans whose journeys are over. */
  review(registry: EntityRegistry, ack: number, nowMs: number): void {
    for (const [seq, order] of this.#pending) {
      order.acknowledged ||= seq <= ack;
      if (order.lostAtMs !== undefined && nowMs >= order.lostAtMs) order.orphanedAfter = 0;
      const { id, goal, at, orphanedAfter = Infinity } = order;
      const entity = registry.owned.get(id);
      order.abroad ||= !entity && seq <= ack;
      if (order.told && (order.abroad || orphanedAfter === 0)) this.end(seq, order.told);
      // If the order never reached the zone, the journey under way is an older one.
      const mayBeLost = order.lostAtMs !== undefined && goal;
      const isLost = mayBeLost && entity?.journey?.waypoints.every((point) => distance(point, goal) > 0);
      if (orphanedAfter > ack || (entity?.journey && !isLost)) continue;
      const { x, y, z } = entity ?? at;
      const arrived = entity && goal && distance(entity.predicted, goal) <= ARRIVED_WITHIN;
      this.end(seq, { reason: arrived ? "arrived" : entity ? "stopped" : "transferred", at: { x, y, z } });
    }
  }

  /** Journeys go on without their client, so leaving is no fault that anyone must handle. */
  abandonAll(error: WayfareError): void {
    for (const [seq, { promise }] of this.#pending) {
      promise.catch(() => {});
      this.refuse(seq, error);
    }
  }
}
