// A barrier is a line across the middle of a bridge or gate, which one who shuns that edge does not cross.
import { distanceToSegment, length, type Point } from "../../base/point.ts";
import { footOn, segmentsCross } from "./polyline.ts";

export type Barrier = [Point, Point];

/** Metres within which a body stands on a barrier, and so on neither side of it. */
const ON_BARRIER = 0.01;

/** `reach` is in metres to either side. */
export function barrierAcross(line: Float64Array, reach: number): Barrier {
  const middle = footOn(line, (line[0] + line[line.length - 2]) / 2, (line[1] + line[line.length - 1]) / 2);
  const [dx, dy] = [line[middle.at + 2] - line[middle.at], line[middle.at + 3] - line[middle.at + 1]];
  const scale = reach / (length(dx, dy) || 1);
  return [
    { x: middle.x - dy * scale, y: middle.y + dx * scale },
    { x: middle.x + dy * scale, y: middle.y - dx * scale },
  ];
}

export function distanceToBarrier({ x, y }: Point, [a, b]: Barrier): number {
  return distanceToSegment(x, y, a.x, a.y, b.x, b.y);
}

/** One who starts on the barrier may leave to either side. */
export function crossesBarrier(from: Point, to: Point, barrier: Barrier): boolean {
  return segmentsCross(from, to, ...barrier) && distanceToBarrier(from, barrier) > ON_BARRIER;
}
