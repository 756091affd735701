import type { Box } from "../../base/point.ts";
import { boxesOverlap } from "../../base/shapes.ts";
import { requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { SiteSurvey } from "../../sim/building/site-survey.ts";
import type { Entity, EntityParts } from "./entity.ts";

/** Metres. */
const LONGEST_SIDE = 256;

/** For `zone.canPlace`: a rectangle of ground, by its north-western corner. */
export interface PlacementSite extends Box {
  /** Picks the floor nearest this height. Default: the top floor, as for `setBlocked`. */
  z?: number;
}

/** What `zone.canPlace` finds. */
export interface Placement<Body = Entity> {
  /** The footprint is free, and nobody would be sealed in. */
  ok: boolean;
  /** It lies within the terrain, on no blocked cell, door or carrier, and has no occupants. */
  free: boolean;
  /** The living entities that reach into it, nearest first. Building there would move them aside. */
  occupants: Body[];
  /**
   * The living walkers that it would shut into less than 128 m by 128 m, each by its own size and rules. Portals do not
   * count as ways out. Where it splits the ground, those in the larger part are not sealed in.
   */
  sealsIn: Body[];
}

export function canPlace(zone: EntityParts, site: PlacementSite): Placement {
  const { x, y, z } = requirePoint("footprint", requireObject("footprint", site));
  const width = requireNumber("footprint.width", site.width, { above: 0, max: LONGEST_SIDE });
  const height = requireNumber("footprint.height", site.height, { above: 0, max: LONGEST_SIDE });
  const area = { x, y, width, height };
  if (!boxesOverlap(area, zone.terrain.bounds)) return { ok: false, free: false, occupants: [], sealsIn: [] };
  const survey = new SiteSurvey(zone, area, z);
  const handlesOf = (slots: number[]): Entity[] =>
    slots.filter((slot) => !zone.carriers.has(slot)).map((slot) => zone.handles.of(slot));
  const [occupants, sealsIn] = [handlesOf(survey.occupants()), handlesOf(survey.sealedIn())];
  const onCarrier = [...zone.carriers.bySlot.values()].some((carrier) => boxesOverlap(carrier.area, area));
  const free = survey.isOpenGround && !onCarrier && occupants.length === 0;
  return { ok: free && sealsIn.length === 0, free, occupants, sealsIn };
}
