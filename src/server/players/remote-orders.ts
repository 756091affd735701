// What an owner asks of its entities from outside the game.
import { WayfareError } from "../../base/errors.ts";
import { encodeData } from "../../base/plain-data.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import type { Entity } from "../../zone/api/entity.ts";
import type { Question } from "../cluster/messages.ts";
import type { OwnedEntity } from "../game/owned-entities.ts";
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

/** A preview whose search is under way. Once it is cancelled, its way rejects. */
export interface StartedPreview {
  way: Promise<Preview>;
  cancel(): void;
}

export function preview({ zone }: ZoneRuntime, entity: Entity, { order }: Question<"preview">): StartedPreview {
  let cancel = (): void => {};
  const way = new Promise<Preview>((resolve, reject) => {
    const stop = zone.host.preview(entity, order, resolve);
    cancel = () => {
      stop();
      reject(new WayfareError("unavailable", "The preview took too long, or is no longer wanted."));
    };
  });
  return { way, cancel };
}

/** What an entity is called, from its replicated fields. Spread it into a view of the entity. */
export function nameIn(fields: Record<string, unknown> | undefined): { name?: string } {
  const name = fields?.name;
  return typeof name === "string" && name !== "" ? { name } : {};
}
