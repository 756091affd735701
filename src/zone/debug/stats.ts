import type { Simulation } from "../simulation.ts";

export interface BudgetStats {
  /** Searches since the zone was made or restored. */
  searches: number;
  searchesLastTick: number;
  nodesLastTick: number;
  /** Requests in the queue, and the ticks that the oldest has waited. */
  waiting: number;
  longestWait: number;
}

export interface ZoneStats {
  entities: number;
  /** On a trail, and so moved every tick. */
  walking: number;
  /** Travelling by timer. */
  far: number;
  anchors: number;
  chunks: { held: number; loaded: number };
  /** The creatures' budget. */
  search: BudgetStats & { nodesByClass: Record<string, number> };
  /** The journeys' budget. */
  journeys: BudgetStats;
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
}: Simulation): ZoneStats {
  const nodesByClass = Object.fromEntries(
    movement.planner.classes.map(({ name, nodesLastTick }) => [name, nodesLastTick]),
  );
  return {
    entities: population.table.count,
    walking: movement.walking.walkers.size,
    far: population.farGrid.size,
    anchors: residency.anchors.size,
    chunks: { held: residency.held.size, loaded: terrain.store.loadedCount },
    search: { ...budgetStats(movement.planner), nodesByClass },
    journeys: budgetStats(journeys.planner),
    indexNodesLastTick,
  };
}
