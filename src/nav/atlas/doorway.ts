// Where a body can stand inside a portal.
import { distance, type Point, type Position, scaleBox } from "../../base/point.ts";
import { boxAround, type Shape, shapeHolds } from "../../base/shapes.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";

/** The most cells a side that are tried. A larger shape is sampled. */
const TRIES_A_SIDE = 64;
/** Metres by which a spot keeps inside a shape's box, so that rounding leaves it there. */
const INSET = 0.01;

/** A shape, between two heights in metres. */
export interface Doorway {
  readonly shape: Shape;
  readonly minZ: number;
  readonly maxZ: number;
}

export function doorwayHolds({ shape, minZ, maxZ }: Doorway, { x, y, z }: Point): boolean {
  return shapeHolds(shape, x, y) && (z === undefined || (z >= minZ && z <= maxZ));
}

/** A spot in each node of the doorway where the mover fits, those nearest its middle first. */
export function spotsIn(agent: NavAgent, doorway: Doorway): (NavPosition & Position)[] {
  const { x, y, width, height } = boxAround(doorway.shape);
  const middle = { x: x + width / 2, y: y + height / 2 };
  const bounds = scaleBox(agent.walk.bounds, agent.cellSize);
  const nodesAlong = (start: number, size: number, low: number, span: number): number[] => {
    const [first, last] = [agent.nodeOf(Math.max(start, low)), agent.nodeOf(Math.min(start + size, low + span))];
    const stride = Math.max(1, (last - first) / TRIES_A_SIDE);
    return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, i) => first + Math.round(i * stride));
  };
  const spots: (NavPosition & Position)[] = [];
  const columns = nodesAlong(x, width, bounds.x, bounds.width);
  for (const nodeY of nodesAlong(y, height, bounds.y, bounds.height)) {
    for (const nodeX of columns) {
      const centre = { x: agent.centreOf(nodeX), y: agent.centreOf(nodeY) };
      const holdsMiddle = agent.nodeOf(middle.x) === nodeX && agent.nodeOf(middle.y) === nodeY;
      for (let layer = 0; layer < agent.walk.layersAt(nodeX, nodeY); layer++) {
        if (!agent.walk.isOpen(nodeX, nodeY, layer)) continue;
        const z = agent.levelAt(centre.x, centre.y, layer);
        const spot = (holdsMiddle ? [middle, centre] : [centre, middle])
          .map((aim) => ({ ...agent.fitInto(nodeX, nodeY, layer, aim.x, aim.y), z }))
          .find((at) => doorwayHolds(doorway, at) && at.x > x + INSET && at.y > y + INSET);
        if (spot) spots.push(spot);
      }
    }
  }
  return spots.sort((a, b) => distance(a, middle) - distance(b, middle));
}
