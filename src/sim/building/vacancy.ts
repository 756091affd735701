import { distance, type Position } from "../../base/point.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import { Obstacles } from "../../nav/local/obstacles.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { ABOARD, DEAD } from "../entities/entity-table.ts";
import type { KindRules } from "../entities/kind.ts";
import type { Population } from "../entities/population.ts";
import { pointAt } from "../trails/trails.ts";
import { GroundHistory } from "./ground-history.ts";

/** In the nodes of a budget: enough to get past some hundreds of bodies. */
const MOST_WORK = 4000;
/** Metres of overlap that count as touching. */
const TOUCH = 1e-6;

function halfWidthOf({ mover, agent }: KindRules): number {
  return mover.movement === "free" ? mover.radius : agent.walk.footprint / 2;
}

/**
 * For a solid that is being put aside: the nearest place to `spot` where it touches no other solid, and from which it
 * could walk back there. Where there is none, solids share a spot, and part when they move.
 */
export function vacantSpotNear(population: Population, slot: number, spot: NavPosition): NavPosition {
  const kind = population.kindOf(slot);
  const { table, grid } = population;
  if (!kind.solid || table.has(slot, DEAD)) return spot;
  const reach = halfWidthOf(kind) + Math.max(...population.kinds.filter(({ solid }) => solid).map(halfWidthOf));
  const touches = (at: Position, other: number): boolean => {
    const theirs = population.kindOf(other);
    if (other === slot || !theirs.solid || table.has(other, DEAD | ABOARD)) return false;
    const there = population.positionOf(other);
    const areRound = kind.mover.movement === "free" && theirs.mover.movement === "free";
    const apart = areRound ? distance(at, there) : Math.max(Math.abs(at.x - there.x), Math.abs(at.y - there.y));
    const areLevel = there.z - at.z < kind.mover.height && at.z - there.z < theirs.mover.height;
    return areLevel && apart < halfWidthOf(kind) + halfWidthOf(theirs) - TOUCH;
  };
  const isVacant = (at: Position): boolean => {
    const near: number[] = [];
    grid.collect(at.x - reach, at.y - reach, at.x + reach, at.y + reach, near);
    return !near.some((other) => touches(at, other));
  };
  const from = pointAt(kind.agent, spot);
  if (isVacant(from)) return spot;
  const query = { from, obstacles: new Obstacles(() => []), reversible: true, estimate: () => 0, isGoal: isVacant };
  const search = new LocalSearch(kind.sweep, query).run(MOST_WORK);
  GroundHistory.of(kind.agent.walk.store).work += search.work;
  return search.status === "found" ? (search.route().at(-1) ?? spot) : spot;
}
