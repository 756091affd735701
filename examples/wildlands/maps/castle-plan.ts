import { type Point, Terrain } from "wayfare";
import type { Ground } from "wayfare/server";
import { distance, nearestFirst, offset } from "../geometry.ts";

const TOWERS = ["TTT,,,,,,,,,TTT", "TTTWWW___WWWTTT", "TTT_________TTT"];
const YARD = [",W_HHHH______W,", ",W_HHHH______W,", ",W_HHHH______W,", ...Array<string>(6).fill(",W___________W,")];

export const CASTLE_PLAN = Terrain.fromRows([...TOWERS, ...YARD, ...TOWERS.toReversed()], {
  T: { blocked: true, surface: "tower", height: 5.5 },
  W: { blocked: true, surface: "wall", height: 3 },
  H: { blocked: true, surface: "house", height: 3 },
  _: { surface: "floor" },
  ",": { surface: "grass" },
});

/** Metres from the middle to just outside the walls. */
const REACH = 8;

function grid(reach: number, step: number): Point[] {
  const steps = Array.from({ length: (2 * reach) / step + 1 }, (_, i) => i * step - reach);
  return steps.flatMap((x) => steps.map((y) => ({ x, y })));
}

/** The nearest level, dry ground that is clear of roads, of named places and of the sites in `taken`. */
export function findSite({ terrain, places = [] }: Ground, near: Point, taken: Point[] = []): Point | undefined {
  const footprint = grid(REACH, 2);
  const isFree = (site: Point): boolean =>
    taken.every((other) => distance(other, site) > 3 * REACH) &&
    places.every((place) => distance(place, site) > ("radius" in place ? Number(place.radius) : 0) + 2 * REACH);
  const isLevel = (site: Point): boolean =>
    footprint.every(({ x, y }) => {
      const { height, water, surface } = terrain.cellAt(site.x + x, site.y + y);
      const rise = height - terrain.cellAt(site.x, site.y).height;
      return water === 0 && Math.abs(rise) < 0.8 && /grass|meadow|field|forest/.test(surface);
    });
  const sites = grid(160, 8).map(({ x, y }) => offset(near, x, y));
  return nearestFirst(sites, near).find((site) => isFree(site) && isLevel(site));
}
