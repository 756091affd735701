import { distance } from "../../base/point.ts";
import { ABOARD, FALLING } from "../entities/entity-table.ts";
import type { Population } from "../entities/population.ts";

/** Metres. A body with no room within this stays where it is, and finds no route until the ground opens. */
export const FREE_SPOT_REACH = 256;
/** Metres. A nudge up to this is drawn as movement, and a longer one as a jump. */
const LONGEST_NUDGE = 1;

/** Puts a body on the nearest ground where it is clear of walls. Returns whether that changed its place or layer. */
export function freeBody(population: Population, slot: number): boolean {
  const { table } = population;
  if (table.has(slot, ABOARD)) return false;
  const here = population.positionOf(slot);
  const { agent } = population.kindOf(slot);
  // The floor of one that falls is the one below it, not the nearest.
  if (table.has(slot, FALLING)) here.z = Math.min(here.z, agent.levelAt(here.x, here.y, table.layer[slot]));
  const spot = agent.nearestFreeSpot(here, FREE_SPOT_REACH);
  if (!spot) return false;
  const moved = spot.x !== here.x || spot.y !== here.y || spot.layer !== table.layer[slot];
  if (distance(spot, here) > LONGEST_NUDGE) population.snapTo(slot, spot);
  else population.moveTo(slot, spot.x, spot.y, spot.layer);
  return moved;
}
