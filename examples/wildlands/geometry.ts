import type { Point } from "wayfare";

export function distance(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

export function nearestFirst<Spot extends Point>(spots: readonly Spot[], to: Point): Spot[] {
  return spots.toSorted((a, b) => distance(a, to) - distance(b, to));
}

/** The point `share` of the way from `a` to `b`, or beyond `b` if that is over 1. */
export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function offset(from: Point, x: number, y: number): Point {
  return { x: from.x + x, y: from.y + y };
}
