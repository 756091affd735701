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

export function boxesOverlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
