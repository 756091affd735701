// What the viewer names on the ground: the map's places, and its portals as doors.
import { distance } from "../../../base/point.ts";
import { boxAround } from "../../../base/shapes.ts";
import type { Zone } from "../../../zone/zone.ts";
import type { Ground } from "../../game/player.ts";

/** Metres. A portal so near a place is its door, and needs no second name. */
const SAME_PLACE = 3;

export interface ShownPlace {
  name: string;
  x: number;
  y: number;
  z?: number;
  isDoor: boolean;
}

/** Gives what lists them. The list is made anew only when a portal has come or gone. */
export function placesIn({ host }: Zone, { places = [] }: Ground): () => ShownPlace[] {
  let known: { version: number; places: ShownPlace[] } | undefined;
  const list = (): ShownPlace[] => {
    const shown: ShownPlace[] = places.map(({ name, x, y, kind }) => ({ name, x, y, isDoor: kind === "door" }));
    for (const { name, shape, minZ, portal } of host.areas()) {
      if (!portal) continue;
      const { x, y, width, height } = boxAround(shape);
      const door = { x: x + width / 2, y: y + height / 2, z: Number.isFinite(minZ) ? minZ : undefined, isDoor: true };
      const named = shown.slice(0, places.length).find((place) => distance(place, door) < SAME_PLACE);
      if (named) Object.assign(named, door);
      else shown.push({ name, ...door });
    }
    return shown;
  };
  return () => {
    if (known?.version !== host.portalsVersion) known = { version: host.portalsVersion, places: list() };
    return known.places;
  };
}
