// What an owner asks of its entities from outside the game.
import { encodeData } from "../../base/plain-data.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import type { Entity } from "../../zone/api/entity.ts";
import type { OwnedEntity, Question } from "../cluster/messages.ts";
import { nameIn } from "../game/entity-name.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";

export function describe({ name, zone }: ZoneRuntime, entity: Entity): OwnedEntity {
  const { id, kind, x, y, z, journey } = entity;
  return { id, kind, ...nameIn(zone.host.fieldsOf(entity)), x, y, z, ...name, journey: journey ?? null };
}

export function carryOut(runtime: ZoneRuntime, entity: Entity, { command, order }: Question<"order">): OwnedEntity {
  const { waypoints, append, nearest, name, route } = order;
  if (waypoints.length === 0) entity.stop();
  else entity.travelTo(waypoints, { append, nearest, name, route });
  const result = describe(runtime, entity);
  runtime.writes.add("commands", { id: command, result: encodeData(result) });
  return result;
}

export function preview({ zone }: ZoneRuntime, entity: Entity, { order }: Question<"preview">): Promise<Preview> {
  return new Promise((resolve) => zone.host.preview(entity, order, resolve));
}
