import { MinHeap } from "../../base/min-heap.ts";
import { distance } from "../../base/point.ts";
import { type Link, type MeshPoint, otherEnd, type WayMesh } from "./mesh.ts";

/** The cost per metre that a search expects on the way to its goal. */
const HASTE = 1.25;

/** The cheapest ways over the mesh from some starts, as a tree of links. */
export class MeshSearch {
  /** By point. Infinity where the last search did not come. */
  readonly costs: Float64Array;
  /** By point, the index of the start that it was reached from. */
  readonly origins: Int32Array;
  private readonly mesh: WayMesh;
  private readonly arrivals: (Link | undefined)[];
  private readonly settled: Uint8Array;

  constructor(mesh: WayMesh) {
    this.mesh = mesh;
    this.costs = new Float64Array(mesh.points.length);
    this.origins = new Int32Array(mesh.points.length);
    this.settled = new Uint8Array(mesh.points.length);
    this.arrivals = mesh.points.map(() => undefined);
  }

  /** With a goal it stops there, and takes a good way rather than the best. */
  run(starts: readonly MeshPoint[], costOf: (link: Link) => number, goal?: MeshPoint): void {
    const { costs, origins, arrivals, settled } = this;
    const frontier = new MinHeap();
    costs.fill(Infinity);
    settled.fill(0);
    for (const { index } of starts) {
      [costs[index], origins[index], arrivals[index]] = [0, index, undefined];
      frontier.push(index, 0);
    }
    while (frontier.size > 0) {
      const point = this.mesh.points[frontier.pop()];
      if (point === goal) return;
      if (settled[point.index]) continue;
      settled[point.index] = 1;
      for (const link of point.links) {
        const next = otherEnd(link, point);
        const cost = costs[point.index] + costOf(link);
        if (cost >= costs[next.index] || settled[next.index]) continue;
        costs[next.index] = cost;
        origins[next.index] = origins[point.index];
        arrivals[next.index] = link;
        frontier.push(next.index, cost + (goal ? HASTE * distance(next, goal) : 0));
      }
    }
  }

  /** The points and links from a point that was reached back to its start. */
  wayBack(from: MeshPoint): { points: MeshPoint[]; links: Link[] } {
    const way = { points: [from], links: [] as Link[] };
    for (let point = from, link = this.arrivals[from.index]; link; link = this.arrivals[point.index]) {
      point = otherEnd(link, point);
      way.points.push(point);
      way.links.push(link);
    }
    return way;
  }
}
