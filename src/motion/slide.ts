import { length } from "../base/point.ts";
import { INSIDE, type NavAgent, type NavPosition } from "../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk/walk-graph.ts";

/** Metres. Short strides follow the curve round a corner. */
const LONGEST_STRIDE = 0.2;
const SHORTEST_STRIDE = 0.002;

/**
 * Moves `body` by up to (dx, dy) metres, sliding along whatever it may not enter. It never goes further than asked.
 * The server and the client's prediction both move with this.
 */
export function slide(agent: NavAgent, body: NavPosition, dx: number, dy: number): void {
  const metres = length(dx, dy);
  if (metres === 0 || movesFreely(agent, body, dx, dy)) return;
  // A stride ends just over the border of its node, because only that node's walls are looked at.
  for (let left = 1; left > 0; ) {
    const toBorder = Math.min(shareToBorder(agent, body.x, dx), shareToBorder(agent, body.y, dy));
    const share = Math.min(left, LONGEST_STRIDE / metres, Math.max(toBorder, SHORTEST_STRIDE / metres));
    takeStride(agent, body, dx * share, dy * share);
    left -= share;
  }
}

function shareToBorder(agent: NavAgent, at: number, move: number): number {
  if (move === 0) return Infinity;
  return (agent.centreOf(agent.nodeOf(at)) + Math.sign(move) * (0.5 + INSIDE) - at) / move;
}

/** The common case: the move is within a node, or to the one beside it, with open ground all round. */
function movesFreely(agent: NavAgent, body: NavPosition, dx: number, dy: number): boolean {
  const { walk } = agent;
  const nodeX = agent.nodeOf(body.x);
  const nodeY = agent.nodeOf(body.y);
  if (walk.linksAt(nodeX, nodeY, body.layer) !== 0xff) return false;
  const acrossX = agent.nodeOf(body.x + dx) - nodeX;
  const acrossY = agent.nodeOf(body.y + dy) - nodeY;
  if (acrossX !== 0 || acrossY !== 0) {
    if (Math.abs(acrossX) + Math.abs(acrossY) > 1) return false;
    const layer = walk.stepLayer(nodeX, nodeY, body.layer, acrossX !== 0 ? 1 - acrossX : 2 - acrossY);
    if (walk.linksAt(nodeX + acrossX, nodeY + acrossY, layer) !== 0xff) return false;
    body.layer = layer;
  }
  body.x += dx;
  body.y += dy;
  return true;
}

function takeStride(agent: NavAgent, body: NavPosition, dx: number, dy: number): void {
  const startX = body.x;
  const startY = body.y;
  const startLayer = body.layer;
  const nodeX = agent.nodeOf(startX);
  const nodeY = agent.nodeOf(startY);
  const links = agent.walk.linksAt(nodeX, nodeY, body.layer);
  const fromX = startX - agent.centreOf(nodeX);
  const fromY = startY - agent.centreOf(nodeY);
  let moveX = shortOfEdges(agent, links, fromX, dx);
  let moveY = shortOfEdges(agent, links >> 1, fromY, dy);
  let deflected = false;
  for (let corner = 4; corner < 8; corner++) {
    if (links & (1 << corner)) continue;
    const awayX = fromX - DIRECTION_X[corner] / 2;
    const awayY = fromY - DIRECTION_Y[corner] / 2;
    const share = blockedShare(awayX, awayY, moveX, moveY, agent.margin);
    if (share === 0) continue;
    // What is left of the move after touching goes along the tangent.
    const touchX = awayX + moveX * (1 - share);
    const touchY = awayY + moveY * (1 - share);
    const inward = (share * (moveX * touchX + moveY * touchY)) / (touchX * touchX + touchY * touchY);
    moveX -= inward * touchX;
    moveY -= inward * touchY;
    deflected = true;
  }
  enter(agent, body, nodeX, nodeY, startX + moveX, startY + moveY);

  // The tangent, or a new node, may have brought another edge into the way.
  const endX = agent.nodeOf(body.x);
  const endY = agent.nodeOf(body.y);
  const endLinks = agent.walk.linksAt(endX, endY, body.layer);
  body.x = startX + shortOfEdges(agent, endLinks, startX - agent.centreOf(endX), body.x - startX);
  body.y = startY + shortOfEdges(agent, endLinks >> 1, startY - agent.centreOf(endY), body.y - startY);
  if (deflected && overlapAt(agent, body.x, body.y, body.layer) > overlapAt(agent, startX, startY, startLayer)) {
    // Wedged between two obstacles.
    body.x = startX;
    body.y = startY;
    body.layer = startLayer;
  }
}

/** How deep the body is in a closed corner of its node, but at least `INSIDE`, so that rounding does not count. */
function overlapAt(agent: NavAgent, x: number, y: number, layer: number): number {
  const links = agent.walk.linksAt(agent.nodeOf(x), agent.nodeOf(y), layer);
  const fromX = x - agent.centreOf(agent.nodeOf(x));
  const fromY = y - agent.centreOf(agent.nodeOf(y));
  let overlap = INSIDE;
  for (let corner = 4; corner < 8; corner++) {
    if (links & (1 << corner)) continue;
    overlap = Math.max(
      overlap,
      agent.margin - length(fromX - DIRECTION_X[corner] / 2, fromY - DIRECTION_Y[corner] / 2),
    );
  }
  return overlap;
}

/**
 * Cuts a move along one axis short of closed edges. Bits 0 and 2 of `links` are the edges ahead and behind on that
 * axis. A body that is too near one already, as after a drop, may stay so but not come nearer.
 */
function shortOfEdges(agent: NavAgent, links: number, fromCentre: number, move: number): number {
  const room = 0.5 - Math.max(agent.margin, INSIDE);
  if (move > 0 && (links & 1) === 0) return Math.min(move, Math.max(0, room - fromCentre));
  if (move < 0 && (links & 4) === 0) return Math.max(move, Math.min(0, -room - fromCentre));
  return move;
}

/** The share of a move that is left when a body, starting at (awayX, awayY) from a corner, touches the corner. */
function blockedShare(awayX: number, awayY: number, moveX: number, moveY: number, margin: number): number {
  const approach = -(awayX * moveX + awayY * moveY);
  if (approach <= 0 || margin === 0) return 0;
  const clearance = awayX * awayX + awayY * awayY - margin * margin;
  if (clearance <= 0) return 1;
  const squared = moveX * moveX + moveY * moveY;
  const discriminant = approach * approach - squared * clearance;
  return discriminant <= 0 ? 0 : Math.max(0, 1 - (approach - Math.sqrt(discriminant)) / squared);
}

/** Takes the body to (x, y) link by link, giving up an axis whose link is closed. */
function enter(agent: NavAgent, body: NavPosition, nodeX: number, nodeY: number, x: number, y: number): void {
  const { walk } = agent;
  const acrossX = agent.nodeOf(x) - nodeX;
  const acrossY = agent.nodeOf(y) - nodeY;
  const afterX = acrossX === 0 ? body.layer : walk.stepLayer(nodeX, nodeY, body.layer, acrossX > 0 ? 0 : 2);
  if (afterX !== NO_LAYER) {
    body.x = x;
    body.layer = afterX;
  }
  const afterY =
    acrossY === 0 ? body.layer : walk.stepLayer(agent.nodeOf(body.x), nodeY, body.layer, acrossY > 0 ? 1 : 3);
  if (afterY !== NO_LAYER) {
    body.y = y;
    body.layer = afterY;
  }
}
