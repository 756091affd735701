import { isDeepStrictEqual } from "node:util";
import { distance } from "../../src/base/point.ts";
import type { Client } from "../../src/client/client-types.ts";
import type { Zone } from "../../src/index.ts";

/** A kind's defaults, in metres. */
const [TOLERANCE, FAR_TOLERANCE] = [0.25, 4];
/** Metres inside and outside the edge of a view within which an entity may be shown or not. */
const [INNER_RIM, OUTER_RIM] = [1, 5];

/** The first thing that a client has wrong about a zone at rest, if there is any. */
export function disagreementOf(client: Client, account: string, zone: Zone): string | undefined {
  const { view, me, terrain } = client;
  if (!view || !me || !terrain) return "has no body or no view";
  const stranger = [...client.entities.values()].find(({ id }) => !zone.entity(id));
  if (stranger) return `shows ${stranger.kind} ${stranger.id}, which is not in the zone`;
  for (const entity of zone.entities()) {
    const name = `${entity.kind} ${entity.id}`;
    const drawn = entity.id === me.id ? me : client.entities.get(entity.id);
    const owned = entity.owner === account;
    const beyond = distance(entity, view) - view.radius;
    const close = owned || beyond < -INNER_RIM;
    if (client.owned.has(entity.id) !== owned) return `is wrong about whether it owns ${name}`;
    if (!drawn && close) return `does not show ${name}`;
    if (!drawn) continue;
    // Those that a player may be driving are shown at any distance.
    if (beyond > OUTER_RIM && entity.owner === undefined) return `shows ${name}, which is out of sight`;
    // A rider is drawn on its ship, whose place and yaw may be off too.
    if (distance(drawn, entity) > (close ? TOLERANCE * (entity.aboard ? 2.5 : 1) : FAR_TOLERANCE))
      return `shows ${name} at ${drawn.x}, ${drawn.y}, and it is at ${entity.x}, ${entity.y}`;
    if (drawn.fields.health !== entity.get("health") || drawn.fields.gold !== (owned ? entity.get("gold") : undefined))
      return `has the fields of ${name} as ${JSON.stringify(drawn.fields)}`;
    if ((drawn.gait === "dead") !== entity.dead) return `is wrong about whether ${name} is dead`;
    if (drawn.journey) return `shows a journey of ${name}, which has none`;
  }
  // Wherever the client might have missed an edit, or the undoing of one.
  for (let y = Math.floor(view.y - view.radius); y <= view.y + view.radius; y++) {
    for (let x = Math.floor(view.x - view.radius); x <= view.x + view.radius; x++) {
      if (distance({ x, y }, view) > view.radius - 2) continue;
      const same =
        terrain.isBlocked(x, y) === zone.terrain.isBlocked(x, y) &&
        isDeepStrictEqual(terrain.floorsAt(x, y), zone.terrain.floorsAt(x, y));
      if (!same) return `has the wrong ground at ${x}, ${y}`;
    }
  }
  return undefined;
}
