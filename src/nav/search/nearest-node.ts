import { clamp } from "../../base/point.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { Frontier } from "../grid/frontier.ts";

const WORK_PER_CELL = 1 / 8;
const WORK_PER_OPEN_NODE = 1 / 2;

/** From a node to a point in metres. */
function squaredGap(agent: NavAgent, x: number, y: number, point: NavPosition): number {
  const dx = agent.centreOf(x) - point.x;
  const dy = agent.centreOf(y) - point.y;
  return dx * dx + dy * dy;
}

/** The node of a point, or the nearest within the bounds. */
export function nodeWithin(agent: NavAgent, point: NavPosition): NavPosition {
  const { x, y, width, height } = agent.walk.bounds;
  return {
    x: clamp(agent.nodeOf(point.x), x, x + width - 1),
    y: clamp(agent.nodeOf(point.y), y, y + height - 1),
    layer: point.layer,
  };
}

/** Looks in rings round `point` for the nearest open node that `accepts`. Gives up after `allowance` of work. */
export function* scanForNearest(
  agent: NavAgent,
  point: NavPosition,
  accepts: (node: NavPosition) => boolean,
  budget: Budget,
  allowance: number,
): Sliced<NavPosition | undefined> {
  const { walk } = agent;
  const centre = nodeWithin(agent, point);
  // A point outside the bounds is this much further from every node than the rings' centre is.
  const outside = Math.max(0, Math.sqrt(squaredGap(agent, centre.x, centre.y, point)) - 1);
  let best: NavPosition | undefined;
  let bestGap = Infinity;
  let spent = 0;
  for (let ring = 0; ring < 2 || (ring - 1) * (ring - 1) + outside * outside < bestGap; ring++) {
    let work = Math.max(1, 8 * ring) * WORK_PER_CELL;
    for (let y = centre.y - ring; y <= centre.y + ring; y++) {
      const stride = Math.abs(y - centre.y) === ring ? 1 : 2 * ring;
      for (let x = centre.x - ring; x <= centre.x + ring; x += stride) {
        const gap = squaredGap(agent, x, y, point);
        for (let layer = 0; gap < bestGap && layer < walk.layersAt(x, y); layer++) {
          if (!walk.isOpen(x, y, layer)) continue;
          work += WORK_PER_OPEN_NODE;
          if (accepts({ x, y, layer })) [best, bestGap] = [{ x, y, layer }, gap];
        }
      }
    }
    spent += work;
    const pauses = budget.charge(work);
    if (spent > allowance) return undefined;
    if (pauses) yield;
  }
  return best;
}

/** Of the nodes that a search has reached, the nearest to `point`, and of those the cheapest to get to. */
export function nearestReached(agent: NavAgent, { nodes, costs }: Frontier, point: NavPosition): number {
  let best = 1;
  let bestGap = Infinity;
  for (let node = 1; node < nodes.count; node++) {
    const gap = squaredGap(agent, nodes.xs[node], nodes.ys[node], point);
    if (gap < bestGap || (gap === bestGap && costs[node] < costs[best])) [best, bestGap] = [node, gap];
  }
  return best;
}
