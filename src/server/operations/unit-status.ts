import type { Host } from "../cluster/host.ts";
import type { UnitStatus } from "../game/operations.ts";

/** A host may run thousands of instances, whose histories would make an answer of megabytes. */
const CHARTED = 50;

export function unitsOf(host: Host | undefined, node: string): UnitStatus[] {
  const busiest = [...(host?.units.values() ?? [])].sort((a, b) => (b.report?.busy ?? 0) - (a.report?.busy ?? 0));
  return busiest.map(({ unit, state, report, lastFailure, ticks }, rank) => ({
    name: unit,
    node,
    state,
    fault: report?.storeFault ?? lastFailure?.message,
    entities: report?.stats.entities,
    budgetMs: report?.intervalMs,
    shedLevel: report?.shedLevel,
    ticks: ticks.slice(rank < CHARTED ? 0 : -1),
  }));
}
