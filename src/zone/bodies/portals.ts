import type { Point } from "../../base/point.ts";
import { shapeHolds } from "../../base/shapes.ts";
import { DEAD } from "../../sim/entities/entity-table.ts";
import { asJourney, goalOf } from "../../sim/journeys/journey-record.ts";
import type { Journeys } from "../../sim/journeys/journeys.ts";
import type { ZoneContext } from "../core/context.ts";
import type { Destination, MoveResult } from "../core/outside.ts";
import type { AreaState } from "../triggers/areas.ts";
import type { Bodies, BodyParts } from "./bodies.ts";

interface PortalParts extends ZoneContext, Pick<BodyParts, "movement" | "areas" | "carriers"> {
  readonly bodies: Bodies;
  readonly journeys: Journeys;
}

/** Decides whom a portal takes, and sends them. */
export class Portals {
  private readonly zone: PortalParts;

  constructor(zone: PortalParts) {
    this.zone = zone;
  }

  /** A traveller that only crosses a portal on its way elsewhere is left alone, and so are creatures that stray in. */
  onEntered(slot: number, area: AreaState): void {
    const { population, movement } = this.zone;
    const order = movement.orders.recordOf(slot);
    const journey = asJourney(order);
    if (journey) {
      const { x, y } = goalOf(journey);
      if (shapeHolds(area.shape, x, y)) this.send(slot, area);
    } else if ((population.table.owner[slot] !== undefined && order?.type !== "wander") || area.kinds) {
      this.send(slot, area);
    }
  }

  /** For a traveller that stands at the portal which it was heading for. Returns whether there is one. */
  pass(slot: number): boolean {
    const { areas } = this.zone;
    areas.update(slot, true);
    const area = areas.areasOf(slot).find(({ portal }) => portal?.map !== undefined);
    if (area) this.send(slot, area);
    return area !== undefined;
  }

  private send(slot: number, area: AreaState): void {
    const { bodies, handles, callbacks, events, movement, outside, population, carriers } = this.zone;
    const to = area.portal as Destination;
    const entity = handles.of(slot);
    const order = movement.orders.recordOf(slot);
    if (population.table.has(slot, DEAD) || carriers.has(slot)) return;
    callbacks.defer(() => {
      if (entity.removed || movement.orders.recordOf(slot) !== order) return;
      const journey = asJourney(order);
      const staysHere = to.x !== undefined && (to.map ?? outside?.map) === outside?.map && to.instance === undefined;
      // A waypoint inside the portal is reached by entering it.
      if (journey && !journey.portal) this.zone.journeys.skipWaypoint(slot, journey);
      if (staysHere) {
        bodies.carry(slot, bodies.standingPlace(population.kindOf(slot), "portal", to as Point));
        return;
      }
      const turnBack = (): void => {
        if (!entity.removed && journey && movement.orders.recordOf(slot) === journey)
          callbacks.run(() => movement.orders.end(slot, "no-route"));
      };
      const target = { ...to, map: to.map as string };
      if (!outside?.hasPlaceFor(entity, target)) {
        if (journey?.portal) turnBack();
        return;
      }
      const onAnswer = (result: MoveResult): void => {
        if (result.moved || result.reason === "busy") return;
        const { reason } = result;
        if (!entity.removed) callbacks.run(() => events.emit("portal-refused", { entity, area: area.name, reason }));
        // While the far side is only away, a traveller keeps its journey, and tries again until it is stuck.
        if (reason !== "unavailable") turnBack();
      };
      try {
        void outside.transfer(entity, target).then(onAnswer);
      } catch (error) {
        turnBack();
        throw error;
      }
    });
  }
}
