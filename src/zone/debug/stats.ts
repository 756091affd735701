import type { Journeys } from "../../sim/journeys/journeys.ts";
import type { SimContext } from "../../sim/sim-context.ts";
import type { BodyParts } from "../bodies/bodies.ts";

export interface CountedParts extends SimContext, Pick<BodyParts, "movement" | "residency"> {
  readonly journeys: Journeys;
  readonly indexNodesLastTick: number;
}

/** How one search budget is being used. */
export interface BudgetStats {
  /** Searches since the zone was made or restored. */
  searches: number;
  /** Searches in the last tick. */
  searchesLastTick: number;
  /** The work done in the last tick. */
  nodesLastTick: number;
  /** Requests in the queue. */
  waiting: number;
  /** Ticks that the oldest request in the queue has waited. */
  longestWait: number;
}

/** What `zone.stats` gives. */
export interface ZoneStats {
  /** How many are in the zone. */
  entities: number;
  /** On a trail, and so moved every tick. */
  walking: number;
  /** Travelling by timer. */
  far: number;
  /** Owned entities that keep the ground round them in memory. */
  anchors: number;
  /** How many chunks a view or an anchor keeps, and how many are in memory. */
  chunks: { held: number; loaded: number };
  /** The creatures' budget. */
  search: BudgetStats & { nodesByClass: Record<string, number> };
  /** The journeys' budget. */
  journeys: BudgetStats;
  /** The work that the last tick put into search indexes. */
  indexNodesLastTick: number;
}

function budgetStats({ searches, searchesLastTick, nodesLastTick, waiting, longestWait }: BudgetStats): BudgetStats {
  return { searches, searchesLastTick, nodesLastTick, waiting, longestWait };
}

export function statsOf({
  population,
  movement,
  journeys,
  residency,
  terrain,
  indexNodesLastTick,
}: CountedParts): ZoneStats {
  const nodesByClass = Object.fromEntries(
    movement.planner.classes.map(({ name, nodesLastTick }) => [name, nodesLastTick]),
  );
  return {
    entities: population.table.count,
    walking: movement.walking.walkers.size,
    far: population.far.size,
    anchors: residency.anchors.size,
    chunks: { held: residency.held.size, loaded: terrain.store.loadedCount },
    search: { ...budgetStats(movement.planner), nodesByClass },
    journeys: budgetStats(journeys.planner),
    indexNodesLastTick,
  };
}
