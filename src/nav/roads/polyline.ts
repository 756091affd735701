// A polyline is a flat list: x, y, x, y, …
import { clamp, length, type Point } from "../../base/point.ts";

export function polylineLength(line: ArrayLike<number>): number {
  let metres = 0;
  for (let at = 2; at < line.length; at += 2) metres += length(line[at] - line[at - 2], line[at + 1] - line[at - 1]);
  return metres;
}

export function reversePolyline(line: ArrayLike<number>): number[] {
  const reversed: number[] = [];
  for (let at = line.length - 2; at >= 0; at -= 2) reversed.push(line[at], line[at + 1]);
  return reversed;
}

/** The metres along a polyline at which it first comes into a box and last leaves it, if it touches the box. */
export function spanInBox(
  line: ArrayLike<number>,
  left: number,
  top: number,
  right: number,
  bottom: number,
): { from: number; to: number } | undefined {
  let [from, to, metres] = [Infinity, -Infinity, 0];
  for (let at = 0; at + 2 < line.length; at += 2) {
    const [x, y] = [line[at], line[at + 1]];
    const [dx, dy] = [line[at + 2] - x, line[at + 3] - y];
    const enters = Math.max(0, shareToEnter(x, dx, left, right), shareToEnter(y, dy, top, bottom));
    // It leaves where it would enter if it went the other way.
    const leaves = Math.min(1, -shareToEnter(x, -dx, left, right), -shareToEnter(y, -dy, top, bottom));
    const span = length(dx, dy);
    if (enters <= leaves) [from, to] = [Math.min(from, metres + enters * span), metres + leaves * span];
    metres += span;
  }
  return from <= to ? { from, to } : undefined;
}

/** The share of a move along one axis at which its endless line comes between `low` and `high`. */
function shareToEnter(from: number, by: number, low: number, high: number): number {
  if (by === 0) return from >= low && from <= high ? -Infinity : Infinity;
  return ((by > 0 ? low : high) - from) / by;
}

export interface Foot extends Point {
  /** Where in the list the segment that it lies on starts. */
  at: number;
  /** Metres from the point asked about. */
  gap: number;
}

/** The point of a polyline that is nearest (x, y). */
export function footOn(line: ArrayLike<number>, x: number, y: number): Foot {
  let foot = { x: line[0], y: line[1], at: 0, gap: Infinity };
  for (let at = 0; at + 2 < line.length; at += 2) {
    const dx = line[at + 2] - line[at];
    const dy = line[at + 3] - line[at + 1];
    const squared = dx * dx + dy * dy;
    const share = squared > 0 ? clamp(((x - line[at]) * dx + (y - line[at + 1]) * dy) / squared, 0, 1) : 0;
    const gap = length(line[at] + dx * share - x, line[at + 1] + dy * share - y);
    if (gap < foot.gap) foot = { x: line[at] + dx * share, y: line[at + 1] + dy * share, at, gap };
  }
  return foot;
}

/** Whether the segment from a to b meets the one from c to d. Parallel segments never do. */
export function segmentsCross(a: Point, b: Point, c: Point, d: Point): boolean {
  const turn = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
  const alongFirst = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / turn;
  const alongSecond = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / turn;
  return alongFirst >= 0 && alongFirst <= 1 && alongSecond >= 0 && alongSecond <= 1;
}
