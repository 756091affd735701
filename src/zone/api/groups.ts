import { WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { requireArray, requireNumber, requirePoint } from "../../base/validation.ts";
import { type GroupOptions, groupOrder, MAX_GROUP_SIZE } from "../../sim/groups/group-record.ts";
import { readWaypoints } from "../../sim/journeys/journey-record.ts";
import { type Order, type OrderOptions, tagged } from "../../sim/orders/order.ts";
import type { AnyEntity } from "../core/outside.ts";
import { Entity, type EntityParts } from "./entity.ts";

/** Checks everything before it changes anything. */
export function moveGroup(
  zone: EntityParts,
  entities: readonly AnyEntity[],
  to: Point,
  options: GroupOptions & OrderOptions,
): Order[] {
  const { bodies, movement, clock, terrain } = zone;
  requireNumber("The number of entities", requireArray("entities", entities).length, { max: MAX_GROUP_SIZE });
  const slots = Array.from(entities, (entity, i) => Entity.slotIn(zone, `entities[${i}]`, entity));
  const [goal] = readWaypoints(requirePoint("to", to), terrain.bounds, 1, "to");
  if (new Set(slots).size < slots.length)
    throw new WayfareError("invalid-argument", "entities names one entity twice.");
  const records = slots.map((slot) => {
    bodies.requireAlive(slot);
    bodies.requireMobile(slot);
    return tagged(groupOrder(entities[0].id, clock.tick, goal, options), options);
  });
  return slots.map((slot, i) => {
    bodies.give(slot, records[i]);
    return movement.orders.handleOf(slot);
  });
}
