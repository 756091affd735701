import { distance, type Point } from "../../base/point.ts";
import type { Route, RoutePoint } from "../../nav/grid/route.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { KindRules } from "../entities/kind.ts";
import { pointAt } from "./trails.ts";

/** Metres of a straight route at a time, which keeps it cheap however far the goal is. */
const LONGEST = 64;
/** Metres. A body stops within this of the wall. */
const PRECISION = 0.05;

/** The way straight at a goal until something stops the body, found without searching. */
export function straightRoute(kind: KindRules, from: RoutePoint, to: Point): Route {
  const points = kind.mover.movement === "free" ? freeLine(kind, from, to) : tileLine(kind, from, to);
  const end = points[points.length - 1];
  const status = end.x === to.x && end.y === to.y ? "found" : "partial";
  return { status, points, length: distance(from, end), nodes: 0 };
}

function freeLine({ agent, sweep }: KindRules, from: RoutePoint, to: Point): RoutePoint[] {
  const span = distance(from, to);
  let end = from;
  let [clear, stopped] = [0, Math.min(span, LONGEST)];
  for (let metres = stopped; ; metres = (clear + stopped) / 2) {
    const x = metres === span ? to.x : from.x + ((to.x - from.x) * metres) / span;
    const y = metres === span ? to.y : from.y + ((to.y - from.y) * metres) / span;
    const layer = sweep.along(from.x, from.y, from.layer, x, y);
    if (layer === NO_LAYER) stopped = metres;
    else [clear, end] = [metres, pointAt(agent, { x, y, layer })];
    if (stopped - clear < PRECISION) return end === from ? [from] : [from, end];
  }
}

function tileLine({ agent, sweep }: KindRules, from: RoutePoint, to: Point): RoutePoint[] {
  const points = [from];
  for (let at = from; points.length <= LONGEST; points.push(at)) {
    const [dx, dy] = [agent.nodeOf(to.x) - agent.nodeOf(at.x), agent.nodeOf(to.y) - agent.nodeOf(at.y)];
    const alongX = Math.abs(dx) >= Math.abs(dy);
    const x = at.x + (agent.walk.diagonals || alongX ? Math.sign(dx) : 0);
    const y = at.y + (agent.walk.diagonals || !alongX ? Math.sign(dy) : 0);
    const layer = dx === 0 && dy === 0 ? NO_LAYER : sweep.along(at.x, at.y, at.layer, x, y);
    if (layer === NO_LAYER) break;
    at = pointAt(agent, { x, y, layer });
  }
  return points;
}
