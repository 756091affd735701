// Plans a course in one go, and spells it out as points.
import { distance, type Point } from "../../src/base/point.ts";
import type { Course, CoursePlanner } from "../../src/nav/roads/course-planner.ts";
import { reversePolyline } from "../../src/nav/roads/polyline.ts";
import type { RoadGraph } from "../../src/nav/roads/road-graph.ts";
import { type Mover, readMover } from "../../src/terrain/walk/mover.ts";

export function planCourse(
  planner: CoursePlanner,
  from: Point,
  to: Point,
  { mover, blocked }: { mover?: Mover; blocked?: number[] } = {},
) {
  const search = planner.begin({ from, to, rules: readMover(mover), blocked: new Set(blocked) });
  const work = search.advance(Infinity);
  return { result: search.result, work };
}

/** The corners of a course, with points between them so that none is further than `spacing` from the next. */
export function pointsOf({ head, edges, tail }: Course, graph: RoadGraph, spacing = Infinity): Point[] {
  const walked = (step: number) => (step & 1 ? reversePolyline : Array.from<number>)(graph.polylineOf(step >> 1));
  const line = [...head, ...[...edges].flatMap(walked), ...tail];
  const points = [{ x: line[0], y: line[1] }];
  for (let at = 2; at < line.length; at += 2) {
    const [a, b] = [points[points.length - 1], { x: line[at], y: line[at + 1] }];
    const pieces = Math.ceil(distance(a, b) / spacing);
    for (let i = 1; i < pieces; i++) {
      points.push({ x: a.x + ((b.x - a.x) * i) / pieces, y: a.y + ((b.y - a.y) * i) / pieces });
    }
    points.push(b);
  }
  return points;
}
