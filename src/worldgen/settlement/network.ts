// Turns the paved mesh into the edges of the road graph.
import { clamp, distance, type Point } from "../../base/point.ts";
import type { EdgeKind } from "../../nav/roads/road-graph.ts";
import { between, curve } from "../curves.ts";
import type { Clearance } from "./clearance.ts";
import { type Link, type MeshPoint, otherEnd, type WayMesh } from "./mesh.ts";
import { MeshSearch } from "./mesh-search.ts";
import { pavedLinksOf } from "./paving.ts";

/** How far along its two sides a corner's curve begins. The first that is clear is taken. */
const ROUNDINGS = [0.5, 0.25, 0.1];
const METRES_PER_CURVE_PIECE = 14;

export interface NetworkWay {
  readonly from: MeshPoint;
  readonly to: MeshPoint;
  readonly kind: EdgeKind;
  /** Ends included. */
  readonly points: readonly Point[];
}

function roundCorners(points: readonly Point[], clearance: Clearance): Point[] {
  const rounded = points.flatMap((corner, i) => {
    if (i === 0 || i === points.length - 1) return corner;
    for (const share of ROUNDINGS) {
      const [from, to] = [between(corner, points[i - 1], share), between(corner, points[i + 1], share)];
      const bend = curve(from, corner, to, clamp(Math.round(distance(from, to) / METRES_PER_CURVE_PIECE), 4, 6));
      if (clearance.isLineClear(bend)) return bend;
    }
    return corner;
  });
  return rounded.filter((point, i) => i === 0 || distance(rounded[i - 1], point) > 0.01);
}

function cutCorners(points: readonly Point[], clearance: Clearance): Point[] {
  const kept = [points[0]];
  for (let at = 0; at < points.length - 1; ) {
    let next = points.length - 1;
    while (next > at + 1 && !clearance.isClear(points[at], points[next])) next--;
    kept.push(points[next]);
    at = next;
  }
  return kept;
}

/** Splits the paving into edges, with a node at each junction and bridge end, and more along long roads. */
function builtWays(mesh: WayMesh, clearance: Clearance): NetworkWay[] {
  for (const point of mesh.points) {
    const paved = pavedLinksOf(point);
    if (paved.length > 0) point.isNode = paved.length !== 2 || paved.some(({ kind }) => kind !== "open");
  }
  const ways: NetworkWay[] = [];
  const used = new Set<Link>();
  const nodes = mesh.points.filter(({ isNode }) => isNode);
  for (const from of nodes) {
    for (const first of pavedLinksOf(from)) {
      if (used.has(first)) continue;
      const points = [from];
      let [to, metres] = [from, 0];
      for (let link: Link | undefined = first; link; ) {
        used.add(link);
        metres += distance(link.a, link.b);
        to = otherEnd(link, to);
        points.push(to);
        if (!to.isNode && metres > 0.85 * mesh.latticeSpacing) {
          to.isNode = true;
          nodes.push(to);
        }
        link = to.isNode ? undefined : pavedLinksOf(to).find((onward) => !used.has(onward));
      }
      const kind = first.kind === "gate" || first.kind === "bridge" ? first.kind : "road";
      ways.push({ from, to, kind, points: roundCorners(points, clearance) });
    }
  }
  return ways;
}

/** Gives each node the country that is nearest to it, and joins every two whose countries meet. */
function wildWays(mesh: WayMesh, clearance: Clearance, built: readonly NetworkWay[]): NetworkWay[] {
  const search = new MeshSearch(mesh);
  const { costs, origins } = search;
  const lengthOf = ({ a, b, kind }: Link): number => (kind === "open" ? distance(a, b) : Infinity);
  const pairOf = (a: number, b: number): number => Math.min(a, b) * mesh.points.length + Math.max(a, b);
  const lengthThrough = (link: Link): number => costs[link.a.index] + lengthOf(link) + costs[link.b.index];
  search.run(
    mesh.points.filter(({ isNode }) => isNode),
    lengthOf,
  );
  const borders = new Map<number, Link>();
  for (const point of mesh.points) {
    for (const link of point.links) {
      if (link.a !== point || origins[link.a.index] === origins[link.b.index]) continue;
      const pair = pairOf(origins[link.a.index], origins[link.b.index]);
      const rival = borders.get(pair);
      if (lengthThrough(link) < (rival ? lengthThrough(rival) : Infinity)) borders.set(pair, link);
    }
  }
  for (const { from, to } of built) borders.delete(pairOf(from.index, to.index));
  return [...borders.values()].map(({ a, b }) => {
    const points = [...search.wayBack(a).points.reverse(), ...search.wayBack(b).points];
    return { from: points[0], to: points[points.length - 1], kind: "wild", points: cutCorners(points, clearance) };
  });
}

export function layWays(mesh: WayMesh, clearance: Clearance): NetworkWay[] {
  const built = builtWays(mesh, clearance);
  return [...built, ...wildWays(mesh, clearance, built)];
}
