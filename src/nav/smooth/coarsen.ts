// Ways as they are shown: their length, and a few points that keep their shape.
import { distance, distanceToSegment, type Point } from "../../base/point.ts";

/** Metres by which the coarse way may stray from the planned one. It doubles until the points are few enough. */
const FINEST_TOLERANCE = 0.1;

export function lengthOf(way: readonly Point[]): number {
  return way.reduce((metres, point, i) => (i > 0 ? metres + distance(way[i - 1], point) : 0), 0);
}

/** At most `most` of the points, and at least two, which keep the way's shape, its two ends among them. */
export function coarsen(way: readonly Point[], most: number): Point[] {
  let points = way;
  for (
    let tolerance = FINEST_TOLERANCE;
    tolerance === FINEST_TOLERANCE || points.length > Math.max(2, most);
    tolerance *= 2
  ) {
    points = simplify(points, tolerance);
  }
  return points.map(({ x, y }) => ({ x, y }));
}

/** Douglas and Peucker's method. */
function simplify(points: readonly Point[], tolerance: number): Point[] {
  const kept = new Set([0, points.length - 1]);
  const spans = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    let [farthest, widest] = [first, tolerance];
    for (let i = first + 1; i < last; i++) {
      const gap = distanceToSegment(
        points[i].x,
        points[i].y,
        points[first].x,
        points[first].y,
        points[last].x,
        points[last].y,
      );
      if (gap > widest) [farthest, widest] = [i, gap];
    }
    if (farthest === first) continue;
    kept.add(farthest);
    spans.push([first, farthest], [farthest, last]);
  }
  return points.filter((_, i) => kept.has(i));
}
