import { distance } from "../../base/point.ts";
import { CHUNK_SHIFT } from "../../terrain/chunk.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Budget } from "../budget.ts";
import type { LineProbe } from "../smooth/line-probe.ts";

/** Metres round a trip's middle within which chunks are asked for their cheapest ground. */
const NEARBY = 16;
const SAME_COST = 1e-9;

/** Whether no way between two spots can cost less than `cost`, given that none is shorter than `metres`. */
function isUnbeatable(
  agent: NavAgent,
  from: NavPosition,
  to: NavPosition,
  metres: number,
  cost: number,
  cheapest: number,
): boolean {
  const perMetre = cost / metres - SAME_COST;
  if (perMetre <= cheapest) return true;
  // A way that strays further costs more even if it is all on the cheapest ground.
  const reach = cost / cheapest / 2 + 1;
  if (reach > NEARBY) return false;
  const middleX = agent.nodeOf((from.x + to.x) / 2);
  const middleY = agent.nodeOf((from.y + to.y) / 2);
  for (let chunkY = (middleY - reach) >> CHUNK_SHIFT; chunkY <= (middleY + reach) >> CHUNK_SHIFT; chunkY++) {
    for (let chunkX = (middleX - reach) >> CHUNK_SHIFT; chunkX <= (middleX + reach) >> CHUNK_SHIFT; chunkX++) {
      if (agent.walk.chunkAt(chunkX, chunkY).cheapest < perMetre) return false;
    }
  }
  return true;
}

/** The cost of the straight line between two different spots if that is clear and the best way, or else Infinity. */
export function costOfBestLine(
  probe: LineProbe,
  agent: NavAgent,
  from: NavPosition,
  to: NavPosition,
  cheapest: number,
  budget: Budget,
): number {
  if (!probe.isClear(agent, from, to, budget)) return Infinity;
  return isUnbeatable(agent, from, to, distance(from, to), probe.cost, cheapest) ? probe.cost : Infinity;
}

/** The same for the two runs that `Trail.run` makes between two different node centres, if they are all uniform. */
export function costOfBestRuns(
  probe: LineProbe,
  agent: NavAgent,
  from: NavPosition,
  to: NavPosition,
  cheapest: number,
  budget: Budget,
): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const glided = Math.min(Math.abs(dx), Math.abs(dy));
  const bend = agent.walk.diagonals
    ? { x: from.x + Math.sign(dx) * glided, y: from.y + Math.sign(dy) * glided, layer: 0 }
    : { x: from.x, y: to.y, layer: 0 };
  if (!probe.isUniform(agent, from, bend, budget) || !probe.isUniform(agent, bend, to, budget)) return Infinity;
  const metres = distance(from, bend) + distance(bend, to);
  const cost = metres * agent.walk.costAt(agent.nodeOf(from.x), agent.nodeOf(from.y), 0);
  return isUnbeatable(agent, from, to, metres, cost, cheapest) ? cost : Infinity;
}
