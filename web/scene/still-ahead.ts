import { Line3, Vector3 } from "three";
import type { AheadPoint, Point } from "wayfare";

const flat = ({ x, y }: Point): Vector3 => new Vector3(x, y, 0);

/** A way as the lines that are walked, which portals part. */
export function walksOf(way: readonly AheadPoint[]): AheadPoint[][] {
  const walks: AheadPoint[][] = [[]];
  for (const point of way) {
    if (point.via) walks.push([]);
    walks[walks.length - 1].push(point);
  }
  return walks;
}

/** A journey's way is sent only when it is planned, so what the traveller has walked of it since is cut off here. */
export function stillAhead(traveller: Point, way: readonly AheadPoint[]): readonly AheadPoint[] {
  const [{ length }] = walksOf(way);
  if (length < 2) return way;
  const [here, foot] = [flat(traveller), new Vector3()];
  let best = { next: 0, gap: here.distanceTo(flat(way[0])) };
  for (let next = 1; next < length; next++) {
    const gap = new Line3(flat(way[next - 1]), flat(way[next])).closestPointToPoint(here, true, foot).distanceTo(here);
    // The slack keeps rounding from skipping a first point that is not reached yet.
    if (gap < best.gap - 0.01) best = { next, gap };
  }
  return way.slice(best.next);
}
