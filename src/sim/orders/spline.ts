import { distance, type Point } from "../../base/point.ts";

/** Metres between samples, roughly. */
const SPACING = 0.75;
const MOST_SAMPLES = 64;

/**
 * Points along a curve from `points[from]` to the one after it in `direction`, which is the last of them. It is a
 * centripetal Catmull-Rom spline, which makes no loops or cusps however unevenly the points are spaced.
 */
export function sampleSpan(points: readonly Point[], from: number, direction: 1 | -1, closed: boolean): Point[] {
  const count = points.length;
  const at = (steps: number): Point => {
    const index = from + steps * direction;
    return points[closed ? (index + 2 * count) % count : Math.max(0, Math.min(count - 1, index))];
  };
  const [start, end] = [at(0), at(1)];
  const parts = Math.min(MOST_SAMPLES, Math.ceil(distance(start, end) / SPACING));
  if (parts <= 1) return [end];
  const leaving = tangentAt(start, end, at(-1));
  const arriving = tangentAt(end, start, at(2));
  const samples = Array.from({ length: parts - 1 }, (_, part) => ({
    x: blend(start.x, end.x, leaving.x, -arriving.x, (part + 1) / parts),
    y: blend(start.y, end.y, leaving.y, -arriving.y, (part + 1) / parts),
  }));
  return [...samples, end];
}

/** The curve's velocity at `point` on its way from `before` to `after`, where reaching `after` takes a time of 1. */
function tangentAt(point: Point, after: Point, before: Point): Point {
  const ahead = Math.sqrt(distance(point, after));
  const behind = Math.sqrt(distance(before, point));
  const along = (axis: "x" | "y"): number => {
    const chord = after[axis] - point[axis];
    if (behind === 0) return chord;
    return chord + ahead * ((point[axis] - before[axis]) / behind - (after[axis] - before[axis]) / (behind + ahead));
  };
  return { x: along("x"), y: along("y") };
}

function blend(from: number, to: number, leaving: number, arriving: number, t: number): number {
  const cubic = 2 * (from - to) + leaving + arriving;
  return from + t * (leaving + t * (3 * (to - from) - 2 * leaving - arriving + t * cubic));
}
