import { clamp, length } from "../../base/point.ts";
import { CHUNK_MASK, columnOf } from "../chunk.ts";
import type { NavAgent } from "./nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "./walk-chunk.ts";
import { NO_LAYER } from "./walk-graph.ts";

/** Cells of overlap that count as touching. */
const TOUCH = 1e-5;
/** Shares of the segment closer than this are one crossing, through a corner. */
const SAME_CROSSING = 1e-9;

/** Moves a body along straight lines in thought, to see whether it could walk them. Keep one and reuse it. */
export class Sweep {
  /** What the last clear sweep found: its metres weighted by cost, and its dearest node. */
  cost = 0;
  dearest = 0;
  /** Whether the last clear sweep took a step that cannot be taken back, such as off a ledge. */
  crossedOneWay = false;
  /** Nodes that the last sweep looked at, for budgets. */
  visited = 0;
  /** Bit `layer & 31` for each layer that the last clear sweep was on. */
  layers = 0;
  readonly agent: NavAgent;
  // The segment, in cells of the nodes' grid.
  #startX = 0;
  #startY = 0;
  #dx = 0;
  #dy = 0;

  constructor(agent: NavAgent) {
    this.agent = agent;
  }

  /**
   * The layer on which a straight walk ends, or `NO_LAYER` if the body would touch a wall or take a forbidden step.
   * A body that starts too near a wall may move away from it. A `margin` of 0 sweeps the centre line alone.
   */
  along(fromX: number, fromY: number, fromLayer: number, toX: number, toY: number, margin = this.agent.margin): number {
    const { walk, cellsPerMetre } = this.agent;
    const startX = fromX * cellsPerMetre - walk.offset;
    const startY = fromY * cellsPerMetre - walk.offset;
    const dx = (toX - fromX) * cellsPerMetre;
    const dy = (toY - fromY) * cellsPerMetre;
    const lastX = this.agent.nodeOf(toX);
    const lastY = this.agent.nodeOf(toY);
    let x = Math.floor(startX) | 0;
    let y = Math.floor(startY) | 0;
    let layer = fromLayer;
    this.#begin(startX, startY, dx, dy);
    if (!walk.isOpen(x, y, layer)) return NO_LAYER;
    let chunk = walk.chunkOf(x, y);
    for (let entered = 0; ; ) {
      const reach = chunk.clearances ? chunk.clearances[chunk.slotOf(columnOf(x, y), layer)] - 1 : 0;
      if (reach > 0) {
        // On to the last node of the even ground round this one, which then stands for them all.
        const edgeX = clamp(clamp(lastX, x - reach, x + reach), x & ~CHUNK_MASK, x | CHUNK_MASK);
        const edgeY = clamp(clamp(lastY, y - reach, y + reach), y & ~CHUNK_MASK, y | CHUNK_MASK);
        const share = Math.min(leaving(edgeX, lastX, startX, dx), leaving(edgeY, lastY, startY, dy), 1);
        x = clamp(Math.floor(startX + dx * share), Math.min(x, edgeX), Math.max(x, edgeX)) | 0;
        y = clamp(Math.floor(startY + dy * share), Math.min(y, edgeY), Math.max(y, edgeY)) | 0;
      }
      const leavesX = leaving(x, lastX, startX, dx);
      const leavesY = leaving(y, lastY, startY, dy);
      const left = Math.min(leavesX, leavesY, 1);
      const slot = chunk.slotOf(columnOf(x, y), layer);
      const links = chunk.links[slot];
      if (links !== 0xff && margin > 0 && this.#touches(links, x, y, entered, left, margin * cellsPerMetre))
        return NO_LAYER;
      const cost = chunk.costOf(slot);
      this.cost += cost * (left - entered);
      this.dearest = Math.max(this.dearest, cost);
      this.layers |= 1 << layer;
      this.visited++;
      if (x === lastX && y === lastY) break;

      const direction = directionOut(leavesX, leavesY, dx, dy);
      if ((links & (1 << direction)) === 0) return NO_LAYER;
      const next = chunk.targetLayer(slot, direction);
      x += DIRECTION_X[direction];
      y += DIRECTION_Y[direction];
      chunk = walk.chunkOf(x, y);
      if (!chunk.stepsTo(chunk.slotOf(columnOf(x, y), next), opposite(direction), layer)) this.crossedOneWay = true;
      layer = next;
      entered = left;
    }
    this.cost *= length(toX - fromX, toY - fromY);
    return layer;
  }

  #begin(startX: number, startY: number, dx: number, dy: number): void {
    this.#startX = startX;
    this.#startY = startY;
    this.#dx = dx;
    this.#dy = dy;
    this.cost = this.dearest = this.visited = this.layers = 0;
    this.crossedOneWay = false;
  }

  /** Whether the body comes too near a closed edge or corner of a node between two shares of the segment. */
  #touches(links: number, x: number, y: number, entered: number, left: number, margin: number): boolean {
    const dx = this.#dx;
    const dy = this.#dy;
    const fromCentreX = this.#startX - x - 0.5;
    const fromCentreY = this.#startY - y - 0.5;
    const room = 0.5 - margin + TOUCH;
    if (dx !== 0 && (links & (dx > 0 ? 1 : 4)) === 0 && Math.sign(dx) * (fromCentreX + dx * left) > room) return true;
    if (dy !== 0 && (links & (dy > 0 ? 2 : 8)) === 0 && Math.sign(dy) * (fromCentreY + dy * left) > room) return true;
    for (let corner = 4; corner < 8; corner++) {
      if (links & (1 << corner)) continue;
      const toCornerX = DIRECTION_X[corner] / 2 - fromCentreX;
      const toCornerY = DIRECTION_Y[corner] / 2 - fromCentreY;
      const nearest = Math.min(left, (toCornerX * dx + toCornerY * dy) / (dx * dx + dy * dy));
      const approaches = nearest > entered + SAME_CROSSING;
      if (approaches && length(toCornerX - dx * nearest, toCornerY - dy * nearest) < margin - TOUCH) return true;
    }
    return false;
  }
}

/** The share of a move along one axis at which it leaves a node. */
function leaving(node: number, last: number, start: number, move: number): number {
  return node === last ? Infinity : (node + (move > 0 ? 1 : 0) - start) / move;
}

function directionOut(leavesX: number, leavesY: number, dx: number, dy: number): number {
  if (Math.abs(leavesX - leavesY) < SAME_CROSSING) return dy > 0 ? (dx > 0 ? 4 : 5) : dx > 0 ? 7 : 6;
  if (leavesX < leavesY) return dx > 0 ? 0 : 2;
  return dy > 0 ? 1 : 3;
}
