// What an owner asks of its entities from outside the game.
import { encodeData } from "../../base/plain-data.ts";
import {
  appendJourney,
  asJourney,
  isElsewhere,
  type JourneyRecord,
  journeyOrder,
} from "../../sim/journeys/journey-record.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import type { Entity } from "../../zone/api/entity.ts";
import type { JourneyOrder, OwnedEntity, Question } from "../cluster/messages.ts";
import { nameIn } from "../game/entity-name.ts";
import { portalTowards } from "../hosted/places.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";

export function describe({ name, zone }: ZoneRuntime, { id, kind, x, y, z, journey }: Entity): OwnedEntity {
  const { table } = zone.simulation.population;
  return { id, kind, ...nameIn(table.fields[table.slotOf(id)]), x, y, z, ...name, journey: journey ?? null };
}

export function carryOut(runtime: ZoneRuntime, entity: Entity, { command, order }: Question<"order">): OwnedEntity {
  const { waypoints, append, nearest, name, route } = order;
  if (waypoints.length === 0) entity.stop();
  else entity.travelTo(waypoints, { append, nearest, name, route });
  const result = describe(runtime, entity);
  runtime.writes.add("commands", { id: command, result: encodeData(result) });
  return result;
}

/** The journey that the order would leave the entity with. */
function journeyAfter(
  { zone }: ZoneRuntime,
  slot: number,
  { waypoints, append, nearest }: JourneyOrder,
): JourneyRecord {
  const { outside, terrain, movement } = zone.simulation;
  const given = journeyOrder(waypoints, { nearest }, terrain.bounds, outside);
  const underWay = asJourney(movement.orders.recordOf(slot));
  if (!append || !underWay || underWay.fromMind) return given;
  const whole = { ...underWay };
  appendJourney(whole, given);
  return whole;
}

/** A way that leaves the map is shown as far as its portal. */
export function preview(runtime: ZoneRuntime, entity: Entity, { order }: Question<"preview">): Promise<Preview> {
  const { outside, journeys, population, bodies } = runtime.zone.simulation;
  const slot = population.table.slotOf(entity.id);
  const journey = journeyAfter(runtime, slot, order);
  const waypoints = journey.waypoints.slice(journey.next);
  const leaving = waypoints.findIndex((waypoint) => isElsewhere(waypoint, outside));
  const here = leaving < 0 ? waypoints : waypoints.slice(0, leaving);
  const portal =
    leaving < 0 ? undefined : portalTowards(runtime, waypoints[leaving].map as string, here.at(-1) ?? entity);
  const stranded = leaving >= 0 && !portal;
  bodies.requireAlive(slot);
  bodies.requireMobile(slot);
  return new Promise((resolve) =>
    journeys.planner.previews.request(slot, portal ? [...here, portal] : here, journey.nearest, (way) =>
      resolve(stranded ? { ...way, status: "no-route" } : way),
    ),
  );
}
