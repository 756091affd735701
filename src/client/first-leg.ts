// The start of a click's way, planned on the client so that the body sets out before the zone has heard of it.
import { MinHeap } from "../base/min-heap.ts";
import { distance, length, type Point } from "../base/point.ts";
import { MAX_LEG_POINTS } from "../protocol/commands.ts";
import type { NavAgent, NavPosition } from "../terrain/walk/nav-agent.ts";
import { Sweep } from "../terrain/walk/sweep.ts";
import { DIRECTION_X, DIRECTION_Y } from "../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk/walk-graph.ts";

const MOST_NODES = 3000;
/** Metres of a way that is known to reach the goal. The zone's planner takes over from there. */
const SURE_METRES = 24;

interface Step extends NavPosition {
  cost: number;
  from: Step | undefined;
}

/** A* over nodes. It ends at the goal's node, or else at the most promising one when its budget runs out. */
function search(agent: NavAgent, start: NavPosition, goal: NavPosition): { last: Step; found: boolean } | undefined {
  const { walk, cellSize } = agent;
  const centred = (metres: number): number => agent.centreOf(agent.nodeOf(metres));
  const [goalX, goalY] = [centred(goal.x), centred(goal.y)];
  const steps: Step[] = [{ x: centred(start.x), y: centred(start.y), layer: start.layer, cost: 0, from: undefined }];
  const keyOf = ({ x, y, layer }: NavPosition): number => ((y - steps[0].y) * 8192 + x - steps[0].x) * 512 + layer;
  const costs = new Map([[keyOf(steps[0]), 0]]);
  const open = new MinHeap();
  open.push(0, 0);
  for (let nodes = 0; open.size > 0; ) {
    const last = steps[open.pop()];
    if (last.cost !== costs.get(keyOf(last))) continue;
    const found = last.x === goalX && last.y === goalY && last.layer === goal.layer;
    if (found || ++nodes === MOST_NODES) return { last, found };
    const [nodeX, nodeY] = [agent.nodeOf(last.x), agent.nodeOf(last.y)];
    for (let direction = 0; direction < 8; direction++) {
      const layer = walk.stepLayer(nodeX, nodeY, last.layer, direction);
      if (layer === NO_LAYER) continue;
      const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
      const weight = (walk.costAt(nodeX, nodeY, last.layer) + walk.costAt(nodeX + dx, nodeY + dy, layer)) / 2;
      const step = {
        x: last.x + dx * cellSize,
        y: last.y + dy * cellSize,
        layer,
        cost: last.cost + weight * length(dx, dy) * cellSize,
        from: last,
      };
      if (step.cost >= (costs.get(keyOf(step)) ?? Infinity) - 1e-9) continue;
      costs.set(keyOf(step), step.cost);
      const [across, down] = [Math.abs(goalX - step.x), Math.abs(goalY - step.y)];
      const octile = Math.max(across, down) + (Math.SQRT2 - 1) * Math.min(across, down);
      open.push(steps.push(step) - 1, step.cost + 1.001 * (walk.diagonals ? octile : across + down));
    }
  }
  return undefined;
}

/** Pulls the string from `start` over `steps`, where that is clear and no dearer, for a little over `metres`. */
function straighten(agent: NavAgent, start: NavPosition, steps: readonly Step[], metres: number): NavPosition[] {
  const sweep = new Sweep(agent);
  const corners: NavPosition[] = [];
  let from: Step = { ...start, cost: 0, from: undefined };
  for (let next = 0, walked = 0; next < steps.length && walked < metres && corners.length < MAX_LEG_POINTS; ) {
    let best = -1;
    for (let i = next; i < Math.min(steps.length, agent.rules.movement === "free" ? next + 64 : next + 1); i++) {
      const { x, y, layer, cost } = steps[i];
      const clear = sweep.along(from.x, from.y, from.layer, x, y) === layer;
      if (clear && (i === next || sweep.cost <= cost - from.cost + 1)) best = i;
    }
    if (best < 0) break;
    const to = steps[best];
    const span = distance(from, to);
    const share = agent.rules.movement === "free" ? Math.min(1, (metres - walked) / span) : 1;
    const end = share < 1 ? { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share } : to;
    if (span > 0) corners.push({ x: end.x, y: end.y, layer: to.layer });
    [from, next, walked] = [to, best + 1, walked + span];
  }
  return corners;
}

/** Corners after `start`, or none if there is plainly no way. A way that is only a guess is cut to `guessMetres`. */
export function planFirstLeg(
  agent: NavAgent,
  start: NavPosition,
  goal: Point,
  guessMetres: number,
  known: boolean,
): NavPosition[] {
  const layer = known ? agent.layerOf(goal, agent.levelAt(start.x, start.y, start.layer)) : 0;
  const result = layer === NO_LAYER ? undefined : search(agent, start, { x: goal.x, y: goal.y, layer });
  if (!result) return [];
  const steps: Step[] = [];
  for (let step: Step | undefined = result.last; step; step = step.from) steps.unshift(step);
  if (result.found && agent.rules.movement === "free") steps.push({ ...result.last, x: goal.x, y: goal.y });
  return straighten(agent, start, steps, result.found ? SURE_METRES : Math.min(guessMetres, SURE_METRES));
}
