import type { WatchedZone } from "../watched-zone.ts";

/** For each tick: no search has done more work than it may, and no more entities hold ground than may. */
export function checkBudgets({ zone, rules, trial, name }: WatchedZone): void {
  const { stats } = zone;
  const { search, residency } = rules.zone;
  const uses = [
    ["nodesPerTick", stats.search.nodesLastTick, search.nodesPerTick],
    ["journeyNodesPerTick", stats.journeys.nodesLastTick, search.journeyNodesPerTick],
    ["indexNodesPerTick", stats.indexNodesLastTick, search.indexNodesPerTick],
    ["maxAnchors", stats.anchors, residency.maxAnchors],
  ] as const;
  for (const [budget, used, allowed] of uses)
    if (used > allowed) trial.fail("budgets", `${name}: ${used} were used of a ${budget} of ${allowed}.`);
  if (stats.far > 0) trial.count("tick with far travel");
}
