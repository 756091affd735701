// Sliding along walls and round solids, in whole units, so that a client in any language predicts it exactly.
import { distance, distanceToSegment, length } from "../base/point.ts";
import type { NavAgent, NavPosition } from "../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk/walk-graph.ts";
import { quotient, root } from "./whole-numbers.ts";

/** Units a metre. */
export const UNITS = 4096;
/** Units along the longer axis, for cells of a metre. Short strides follow the curve round a corner. */
const LONGEST_STRIDE = 640;
const SHORTEST_STRIDE = 8;
/** Units by which rounding may shift a place. A body aims to keep this much further off than it must. */
export const SLACK = 2;

/** Metres that a sum of doubles may be off. */
const ROUNDING = 1e-10;

/** A place in whole units, and the layer of the node that it is in. */
export type UnitPosition = NavPosition;

/** A place that the body's centre keeps `reach` away from. All in whole units. */
export interface SlideObstacle {
  readonly x: number;
  readonly y: number;
  readonly reach: number;
}

/** What sliding asks of a mover and its ground. */
export interface SlidingAgent extends Pick<NavAgent, "cellSize" | "margin" | "nodeOf" | "centreOf"> {
  readonly walk: Pick<NavAgent["walk"], "linksAt" | "stepLayer">;
}

const NO_OBSTACLES: readonly SlideObstacle[] = [];

/** Units from the centre of a node to its edge. */
function halfOf(agent: SlidingAgent): number {
  return (agent.cellSize * UNITS) / 2;
}

export function nodeAt(agent: SlidingAgent, units: number): number {
  return agent.nodeOf(units / UNITS);
}

/** How far a coordinate is from the centre of its node. */
export function offCentre(agent: SlidingAgent, units: number): number {
  return units - agent.centreOf(nodeAt(agent, units)) * UNITS;
}

/** Rounds towards the centre of the node, and so away from its walls. */
export function toUnits(agent: SlidingAgent, { x, y, layer }: NavPosition): UnitPosition {
  return { x: unitsOf(agent, x), y: unitsOf(agent, y), layer };
}

export function toMetres({ x, y, layer }: UnitPosition): NavPosition {
  return { x: x / UNITS, y: y / UNITS, layer };
}

function unitsOf(agent: SlidingAgent, metres: number): number {
  const centre = agent.centreOf(agent.nodeOf(metres));
  return centre * UNITS + Math.trunc((metres - centre) * UNITS);
}

/** As `slideUnits`, for a body and a move in metres. */
export function slide(agent: SlidingAgent, body: NavPosition, dx: number, dy: number): void {
  if (movesFreely(agent, body, dx, dy)) return;
  const start = toUnits(agent, body);
  const goal = toUnits(agent, { x: body.x + dx, y: body.y + dy, layer: 0 });
  const [moveX, moveY] = [goal.x - start.x, goal.y - start.y];
  const at = { ...start };
  slideUnits(agent, at, moveX, moveY);
  // Rounding neither slows an axis that nothing hinders, nor lengthens the move.
  const rounded = toMetres(at);
  const x = at.x === goal.x ? body.x + dx : rounded.x;
  const y = at.y === goal.y ? body.y + dy : rounded.y;
  const [fromX, fromY] = [x - agent.centreOf(agent.nodeOf(x)), y - agent.centreOf(agent.nodeOf(y))];
  const end = keepsClear(agent, linksAt(agent, at), fromX, fromY, dx * ROUNDING, dy * ROUNDING)
    ? { x, y, layer: at.layer }
    : rounded;
  if (distance(end, body) <= length(dx, dy) + ROUNDING) Object.assign(body, end);
  else if (length(moveX, moveY) > 2 * SLACK) {
    const share = 1 - (2 * SLACK) / length(moveX, moveY);
    slideUnits(agent, start, Math.trunc(moveX * share), Math.trunc(moveY * share));
    Object.assign(body, toMetres(start));
  }
}

/** The common case: the move is within a node, or to the one beside it, and touches nothing. */
function movesFreely(agent: SlidingAgent, body: NavPosition, dx: number, dy: number): boolean {
  const { walk } = agent;
  const nodeX = agent.nodeOf(body.x);
  const nodeY = agent.nodeOf(body.y);
  const links = walk.linksAt(nodeX, nodeY, body.layer);
  if (!keepsClear(agent, links, body.x - agent.centreOf(nodeX), body.y - agent.centreOf(nodeY), dx, dy)) return false;
  const acrossX = agent.nodeOf(body.x + dx) - nodeX;
  const acrossY = agent.nodeOf(body.y + dy) - nodeY;
  if (acrossX !== 0 || acrossY !== 0) {
    if (Math.abs(acrossX) + Math.abs(acrossY) > 1) return false;
    const layer = walk.stepLayer(nodeX, nodeY, body.layer, acrossX !== 0 ? 1 - acrossX : 2 - acrossY);
    if (layer === NO_LAYER) return false;
    const [x, y] = [body.x - agent.centreOf(nodeX + acrossX), body.y - agent.centreOf(nodeY + acrossY)];
    if (!keepsClear(agent, walk.linksAt(nodeX + acrossX, nodeY + acrossY, layer), x, y, dx, dy)) return false;
    body.layer = layer;
  }
  body.x += dx;
  body.y += dy;
  return true;
}

/** Whether a move from (x, y), which is from the centre of a node, stays off that node's closed edges and corners. */
function keepsClear(agent: SlidingAgent, links: number, x: number, y: number, dx: number, dy: number): boolean {
  if (links === 0xff) return true;
  const { margin } = agent;
  const half = agent.cellSize / 2;
  const room = half - margin;
  if (dx !== 0 && (links & (dx > 0 ? 1 : 4)) === 0 && Math.sign(dx) * (x + dx) >= room) return false;
  if (dy !== 0 && (links & (dy > 0 ? 2 : 8)) === 0 && Math.sign(dy) * (y + dy) >= room) return false;
  for (let corner = 4; corner < 8; corner++) {
    if (links & (1 << corner)) continue;
    const cornerX = DIRECTION_X[corner] * half;
    const cornerY = DIRECTION_Y[corner] * half;
    const isFar = Math.abs(cornerX - x) > margin + Math.abs(dx) || Math.abs(cornerY - y) > margin + Math.abs(dy);
    if (!isFar && distanceToSegment(cornerX, cornerY, x, y, x + dx, y + dy) < margin) return false;
  }
  return true;
}

/** Moves `body` by up to (dx, dy), sliding along whatever it may not enter. It never goes further than asked. */
export function slideUnits(
  agent: SlidingAgent,
  body: UnitPosition,
  dx: number,
  dy: number,
  solids = NO_OBSTACLES,
): void {
  for (let leftX = dx, leftY = dy; leftX !== 0 || leftY !== 0; ) {
    const left = Math.max(Math.abs(leftX), Math.abs(leftY));
    // A stride ends just over the border of its node, because only that node's walls are looked at.
    const border = Math.min(toBorder(agent, body.x, leftX, left), toBorder(agent, body.y, leftY, left));
    const stride = Math.min(left, LONGEST_STRIDE * agent.cellSize, Math.max(border, SHORTEST_STRIDE));
    const strideX = quotient(leftX * stride, left);
    const strideY = quotient(leftY * stride, left);
    takeStride(agent, body, strideX, strideY, solids);
    leftX -= strideX;
    leftY -= strideY;
  }
}

/** How much of `left`, the move along the longer axis, takes this axis out of its node. */
function toBorder(agent: SlidingAgent, at: number, move: number, left: number): number {
  if (move === 0) return left;
  return quotient((halfOf(agent) + 1 - Math.sign(move) * offCentre(agent, at)) * left, Math.abs(move)) + 1;
}

function linksAt(agent: SlidingAgent, { x, y, layer }: UnitPosition): number {
  return agent.walk.linksAt(nodeAt(agent, x), nodeAt(agent, y), layer);
}

/** The closed corners of a body's node, and then the solids. */
function obstaclesAt(
  agent: SlidingAgent,
  at: UnitPosition,
  reach: number,
  solids: readonly SlideObstacle[],
): SlideObstacle[] {
  const links = linksAt(agent, at);
  const x = at.x - offCentre(agent, at.x);
  const y = at.y - offCentre(agent, at.y);
  const found: SlideObstacle[] = [];
  for (let corner = 4; corner < 8; corner++) {
    if ((links & (1 << corner)) === 0)
      found.push({ x: x + DIRECTION_X[corner] * halfOf(agent), y: y + DIRECTION_Y[corner] * halfOf(agent), reach });
  }
  for (const solid of solids) found.push(solid);
  return found;
}

function takeStride(
  agent: SlidingAgent,
  body: UnitPosition,
  dx: number,
  dy: number,
  solids: readonly SlideObstacle[],
): void {
  const start = { x: body.x, y: body.y, layer: body.layer };
  const margin = Math.min(halfOf(agent), Math.ceil(agent.margin * UNITS) + SLACK);
  const room = halfOf(agent) - margin;
  const links = linksAt(agent, start);
  const move = {
    x: shortOfEdges(room, links, offCentre(agent, start.x), dx),
    y: shortOfEdges(room, links >> 1, offCentre(agent, start.y), dy),
  };
  const obstacles = obstaclesAt(agent, start, margin, solids);
  let deflected = false;
  for (const obstacle of obstacles) deflected = deflect(start, move, obstacle) || deflected;
  enter(agent, body, start.x + move.x, start.y + move.y);

  // The tangent, or a new node, may have brought another edge into the way.
  const endLinks = linksAt(agent, body);
  const movedX = body.x - start.x;
  const movedY = body.y - start.y;
  body.x = start.x + shortOfEdges(room, endLinks, offCentre(agent, body.x) - movedX, movedX);
  body.y = start.y + shortOfEdges(room, endLinks >> 1, offCentre(agent, body.y) - movedY, movedY);
  const sinksInto = (obstacle: SlideObstacle): boolean => {
    const least = obstacle.reach - SLACK;
    return squaredGap(body, obstacle) < Math.min(least * least, squaredGap(start, obstacle));
  };
  // Wedged between two obstacles.
  if (deflected ? obstaclesAt(agent, body, margin, solids).some(sinksInto) : solids.some(sinksInto))
    Object.assign(body, start);
}

export function squaredGap(a: { x: number; y: number }, b: { x: number; y: number }): number {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/**
 * Cuts a move along one axis short of closed edges. Bits 0 and 2 of `links` are the edges ahead and behind on that
 * axis. A body that is too near one already, as after a drop, may stay so but not come nearer.
 */
function shortOfEdges(room: number, links: number, fromCentre: number, move: number): number {
  if (move > 0 && (links & 1) === 0) return Math.min(move, Math.max(0, room - fromCentre));
  if (move < 0 && (links & 4) === 0) return Math.max(move, Math.min(0, -room - fromCentre));
  return move;
}

/** Turns what is left of a move after touching the obstacle along its tangent. False if it does not touch. */
function deflect(from: UnitPosition, move: { x: number; y: number }, obstacle: SlideObstacle): boolean {
  const awayX = from.x - obstacle.x;
  const awayY = from.y - obstacle.y;
  const approach = -(awayX * move.x + awayY * move.y);
  if (approach <= 0) return false;
  const clearance = squaredGap(from, obstacle) - obstacle.reach * obstacle.reach;
  const squared = move.x * move.x + move.y * move.y;
  const discriminant = approach * approach - squared * Math.max(0, clearance);
  if (discriminant <= 0) return false;
  // The share of the move that is free, in parts of `squared`.
  const free = approach - root(discriminant);
  if (free >= squared) return false;
  // To pass by within what rounding explains is not to touch.
  const inner = Math.max(0, obstacle.reach - 2 * SLACK);
  const endsClear = squaredGap({ x: from.x + move.x, y: from.y + move.y }, obstacle) >= obstacle.reach * obstacle.reach;
  if (endsClear && approach * approach <= squared * (squaredGap(from, obstacle) - inner * inner)) return false;
  const freeX = quotient(move.x * free, squared);
  const freeY = quotient(move.y * free, squared);
  const touchX = awayX + freeX;
  const touchY = awayY + freeY;
  const across = touchX * (move.y - freeY) - touchY * (move.x - freeX);
  const touch = Math.max(1, touchX * touchX + touchY * touchY);
  const x = freeX - quotient(touchY * across, touch);
  const y = freeY + quotient(touchX * across, touch);
  // Rounding must not lengthen a move that only grazes.
  const shortens = x * x + y * y > squared;
  move.x = shortens ? x - Math.sign(x) : x;
  move.y = shortens ? y - Math.sign(y) : y;
  return true;
}

/** Takes the body to (x, y) link by link, giving up an axis whose link is closed. */
function enter(agent: SlidingAgent, body: UnitPosition, x: number, y: number): void {
  const { walk } = agent;
  const nodeX = nodeAt(agent, body.x);
  const nodeY = nodeAt(agent, body.y);
  const acrossX = nodeAt(agent, x) - nodeX;
  const acrossY = nodeAt(agent, y) - nodeY;
  const afterX = acrossX === 0 ? body.layer : walk.stepLayer(nodeX, nodeY, body.layer, acrossX > 0 ? 0 : 2);
  if (afterX !== NO_LAYER) {
    body.x = x;
    body.layer = afterX;
  }
  const afterY =
    acrossY === 0 ? body.layer : walk.stepLayer(nodeAt(agent, body.x), nodeY, body.layer, acrossY > 0 ? 1 : 3);
  if (afterY !== NO_LAYER) {
    body.y = y;
    body.layer = afterY;
  }
}
