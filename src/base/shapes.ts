import { type Box, contains, length, type Point } from "./point.ts";
import { invalid, requireArray, requireNumber, requireObject, requirePoint } from "./validation.ts";

/** A rectangle from its top left corner, a circle round its centre, or a polygon. In metres. */
export type Shape = Box | { x: number; y: number; radius: number } | { points: readonly Point[] };

const MAX_CORNERS = 1024;

/** Returns a plain copy. */
export function requireShape(name: string, shape: Shape): Shape {
  requireObject(name, shape);
  if ("points" in shape && shape.points !== undefined) {
    const count = requireArray(`${name}.points`, shape.points).length;
    if (count < 3 || count > MAX_CORNERS) throw invalid(`${name}.points.length`, `from 3 to ${MAX_CORNERS}`, count);
    return { points: shape.points.map((point, i) => requirePoint(`${name}.points[${i}]`, point)) };
  }
  const { x, y } = requirePoint(name, shape as Point);
  if ("radius" in shape) return { x, y, radius: requireNumber(`${name}.radius`, shape.radius, { above: 0 }) };
  const { width, height } = shape as Box;
  return {
    x,
    y,
    width: requireNumber(`${name}.width`, width, { above: 0 }),
    height: requireNumber(`${name}.height`, height, { above: 0 }),
  };
}

export function boxAround(shape: Shape): Box {
  if ("radius" in shape)
    return { x: shape.x - shape.radius, y: shape.y - shape.radius, width: 2 * shape.radius, height: 2 * shape.radius };
  if (!("points" in shape)) return shape;
  const [xs, ys] = [shape.points.map(({ x }) => x), shape.points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function shapeHolds(shape: Shape, x: number, y: number): boolean {
  if ("radius" in shape) return length(x - shape.x, y - shape.y) <= shape.radius;
  if (!("points" in shape)) return contains(shape, x, y);
  let inside = false;
  let before = shape.points[shape.points.length - 1];
  for (const corner of shape.points) {
    const straddles = corner.y > y !== before.y > y;
    if (straddles && x < corner.x + ((y - corner.y) * (before.x - corner.x)) / (before.y - corner.y)) inside = !inside;
    before = corner;
  }
  return inside;
}

/** The shares of the line from `from` to `to`, rising, at which it meets the shape's outline. */
export function crossingsOf(shape: Shape, from: Point, to: Point): number[] {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  let shares: number[];
  if ("radius" in shape) {
    const [squared, offX, offY] = [dx * dx + dy * dy, shape.x - from.x, shape.y - from.y];
    const nearest = (offX * dx + offY * dy) / squared;
    const half = Math.sqrt(nearest * nearest - (offX * offX + offY * offY - shape.radius * shape.radius) / squared);
    shares = [nearest - half, nearest + half];
  } else {
    const corners = "points" in shape ? shape.points : cornersOf(shape);
    shares = corners.flatMap((a, i) => {
      const b = corners[(i + 1) % corners.length];
      const turn = dx * (b.y - a.y) - dy * (b.x - a.x);
      const alongSide = ((a.x - from.x) * dy - (a.y - from.y) * dx) / turn;
      return alongSide >= 0 && alongSide <= 1
        ? ((a.x - from.x) * (b.y - a.y) - (a.y - from.y) * (b.x - a.x)) / turn
        : [];
    });
  }
  return shares.filter((share) => share >= 0 && share <= 1).sort((a, b) => a - b);
}

function cornersOf({ x, y, width, height }: Box): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function boxesOverlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
