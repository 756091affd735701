import { clamp } from "../../base/point.ts";
import type { Footing, Spot } from "../../terrain/walk/nav-agent.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { Frontier } from "../grid/frontier.ts";

const WORK_PER_CELL = 1 / 8;
const WORK_PER_OPEN_NODE = 1 / 2;

/** From a node to a point in metres. */
function squaredGap(footing: Footing, x: number, y: number, point: Spot): number {
  const dx = footing.centreOf(x) - point.x;
  const dy = footing.centreOf(y) - point.y;
  return dx * dx + dy * dy;
}

/** The node of a point, or the nearest within the bounds. */
export function nodeWithin(footing: Footing, point: Spot): Spot {
  const { x, y, width, height } = footing.walk.bounds;
  return {
    x: clamp(footing.nodeOf(point.x), x, x + width - 1),
    y: clamp(footing.nodeOf(point.y), y, y + height - 1),
    layer: point.layer,
  };
}

/** Looks in rings round `point` for the nearest open node that `accepts`. Gives up after `allowance` of work. */
export function* scanForNearest(
  footing: Footing,
  point: Spot,
  accepts: (node: Spot) => boolean,
  budget: Budget,
  allowance: number,
): Sliced<Spot | undefined> {
  const { walk } = footing;
  const centre = nodeWithin(footing, point);
  // A point outside the bounds is this much further from every node than the rings' centre is.
  const outside = Math.max(0, Math.sqrt(squaredGap(footing, centre.x, centre.y, point)) - 1);
  let best: Spot | undefined;
  let bestGap = Infinity;
  let spent = 0;
  for (let ring = 0; ring < 2 || (ring - 1) * (ring - 1) + outside * outside < bestGap; ring++) {
    let work = Math.max(1, 8 * ring) * WORK_PER_CELL;
    for (let y = centre.y - ring; y <= centre.y + ring; y++) {
      const stride = Math.abs(y - centre.y) === ring ? 1 : 2 * ring;
      for (let x = centre.x - ring; x <= centre.x + ring; x += stride) {
        const gap = squaredGap(footing, x, y, point);
        for (let layer = 0; gap < bestGap && layer < walk.layersAt(x, y); layer++) {
          if (!walk.isOpen(x, y, layer)) continue;
          work += WORK_PER_OPEN_NODE;
          if (accepts({ x, y, layer })) [best, bestGap] = [{ x, y, layer }, gap];
        }
      }
    }
    spent += work;
    budget.left -= work;
    if (spent > allowance) return undefined;
    if (budget.left <= 0) yield;
  }
  return best;
}

/** Of the nodes that a search has reached, the nearest to `point`, and of those the cheapest to get to. */
export function nearestReached(footing: Footing, { nodes, costs }: Frontier, point: Spot): number {
  let best = 1;
  let bestGap = Infinity;
  for (let node = 1; node < nodes.count; node++) {
    const gap = squaredGap(footing, nodes.xs[node], nodes.ys[node], point);
    if (gap < bestGap || (gap === bestGap && costs[node] < costs[best])) [best, bestGap] = [node, gap];
  }
  return best;
}
