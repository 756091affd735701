import { CHUNK_SHIFT, chunkKey } from "../../terrain/chunk.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import { FIRST_LEAP, LEAP_KINDS } from "../grid/frontier.ts";
import type { Trail } from "../grid/trail.ts";
import type { JunctionSearch } from "./junction-search.ts";

const SAME_COST = 1e-6;
const WORK_PER_STEP_CHECKED = 1 / 4;

/**
 * Adds the way that a junction search found to a trail that is at its start. Returns false if it cannot be walked
 * at the cost that the graph said, because of a one-way link or an edit.
 */
export function followJunctions(
  trail: Trail,
  search: JunctionSearch,
  agent: NavAgent,
  start: NavPosition,
  goal: NavPosition,
  budget: Budget,
): boolean {
  const { walk } = agent;
  const { graph, junctions } = search;
  const count = search.trace();
  const reached = search.cost < Infinity;
  const trusted = graph.allUniform && graph.landmarks.version === walk.version;
  const before = trail.cost;
  const at = { x: start.x, y: start.y, layer: start.layer };
  const next = { x: start.x, y: start.y, layer: start.layer };
  let perMetre = 0;
  for (let i = 0; i < (reached ? count + 1 : count); i++) {
    next.x = i < count ? graph.xs[junctions[i]] : goal.x;
    next.y = i < count ? graph.ys[junctions[i]] : goal.y;
    next.layer = i < count ? graph.layers[junctions[i]] : goal.layer;
    const metres = graph.metres(next.x - at.x, next.y - at.y);
    if (trusted || isStillUniform(walk, graph.landmarks.version, at, next)) {
      // Uniform ground that is joined is all of one cost.
      if (i === 0 || !trusted) perMetre = walk.costAt(at.x, at.y, 0);
      trail.run(next.x - at.x, next.y - at.y, 0, trail.cost + metres * perMetre, walk.diagonals);
    } else {
      budget.left -= metres * WORK_PER_STEP_CHECKED;
      if (!addCheckedWay(trail, agent, at, next, metres)) return false;
    }
    at.x = next.x;
    at.y = next.y;
    at.layer = next.layer;
  }
  return !reached || trail.cost - before <= search.cost + SAME_COST;
}

/** Whether both ends of a way are uniform, and no edit since `version` came near the box round them. */
function isStillUniform(walk: WalkMap, version: number, a: NavPosition, b: NavPosition): boolean {
  if (!isUniform(walk.chunkOf(a.x, a.y).lanes, a.x, a.y) || !isUniform(walk.chunkOf(b.x, b.y).lanes, b.x, b.y))
    return false;
  for (let y = Math.min(a.y, b.y) >> CHUNK_SHIFT; y <= Math.max(a.y, b.y) >> CHUNK_SHIFT; y++) {
    for (let x = Math.min(a.x, b.x) >> CHUNK_SHIFT; x <= Math.max(a.x, b.x) >> CHUNK_SHIFT; x++) {
      if (walk.versionOf(chunkKey(x, y)) > version) return false;
    }
  }
  return true;
}

/** Adds the runs or the leap between two nodes, whichever is there and shorter. */
function addCheckedWay(trail: Trail, agent: NavAgent, from: NavPosition, to: NavPosition, metres: number): boolean {
  const { walk } = agent;
  const perMetre = (walk.costAt(from.x, from.y, from.layer) + walk.costAt(to.x, to.y, to.layer)) / 2;
  if (canRun(walk, from, to)) {
    trail.run(to.x - from.x, to.y - from.y, to.layer, trail.cost + metres * perMetre, walk.diagonals);
    return true;
  }
  const [leap] = walk
    .leapsAt(from.x, from.y, from.layer)
    .filter(({ x, y, layer }) => x === to.x && y === to.y && layer === to.layer)
    .sort((a, b) => a.length - b.length);
  if (!leap) return false;
  const kind = FIRST_LEAP + LEAP_KINDS.indexOf(leap.kind);
  trail.add(agent.centreOf(to.x), agent.centreOf(to.y), to.layer, trail.cost + leap.length * perMetre, 1, kind);
  return true;
}

/** By (dy + 1) * 3 + dx + 1. */
const DIRECTION_OF = Array.from({ length: 9 }, (_, at) =>
  DIRECTION_X.findIndex((dx, direction) => (DIRECTION_Y[direction] + 1) * 3 + dx + 1 === at),
);

/** Whether the steps that `Trail.run` takes are allowed. More than one must all be on the lowest floor, at one cost. */
function canRun(walk: WalkMap, from: NavPosition, to: NavPosition): boolean {
  const perMetre = walk.costAt(from.x, from.y, from.layer);
  let { x, y, layer } = from;
  for (let steps = 0; x !== to.x || y !== to.y; steps++) {
    const dy = Math.sign(to.y - y);
    const dx = walk.diagonals || dy === 0 ? Math.sign(to.x - x) : 0;
    layer = walk.stepLayer(x, y, layer, DIRECTION_OF[(dy + 1) * 3 + dx + 1]);
    x += dx;
    y += dy;
    if (steps === 0 && x === to.x && y === to.y) break;
    if (layer !== 0 || walk.costAt(x, y, 0) !== perMetre) return false;
  }
  return layer === to.layer;
}
