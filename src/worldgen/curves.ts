import type { Point } from "../base/point.ts";

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function midpoint(a: Point, b: Point): Point {
  return between(a, b, 0.5);
}

export function cellCentre({ x, y }: Point): Point {
  return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
}

/** A quadratic Bézier curve in straight pieces, with both ends. */
export function curve(from: Point, corner: Point, to: Point, pieces: number): Point[] {
  return Array.from({ length: pieces + 1 }, (_, i) =>
    between(between(from, corner, i / pieces), between(corner, to, i / pieces), i / pieces),
  );
}
