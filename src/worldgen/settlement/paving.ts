import { distance } from "../../base/point.ts";
import { between, midpoint } from "../curves.ts";
import { type Link, type MeshPoint, otherEnd, type WayMesh } from "./mesh.ts";
import { MeshSearch } from "./mesh-search.ts";
import { Spread } from "./spread.ts";

/** How much more a new road costs than following one that is there, so that roads merge. */
const NEW_ROAD_COST = 1.6;
/** In lattice spacings: the detour that a new bridge is worth, and the gap between bridges that no road needs. */
const NEW_BRIDGE_COST = 0.8;
const COUNTRY_BRIDGE_GAP = 2.5;
const STRAIGHTENING_PASSES = 3;

export function pavedLinksOf(point: MeshPoint): Link[] {
  return point.links.filter((link) => link.paved);
}

/** Pairs with no third town in the circle between them, shortest first. They join all towns, with some loops. */
function neighbouringTowns(squares: readonly MeshPoint[]): [MeshPoint, MeshPoint][] {
  const pairs = squares.flatMap((a, i) => squares.slice(0, i).map((b): [MeshPoint, MeshPoint] => [a, b]));
  const areNeighbours = ([a, b]: [MeshPoint, MeshPoint]): boolean => {
    const [middle, radius] = [midpoint(a, b), distance(a, b) / 2];
    return squares.every((other) => other === a || other === b || distance(other, middle) >= radius);
  };
  return pairs.filter(areNeighbours).sort((p, q) => distance(...p) - distance(...q));
}

/** Paves a link and those that meet it. Before the mesh is woven, they are only the lines onto gates and bridges. */
export function paveWithApproaches({ a, b }: Link): void {
  for (const link of [...a.links, ...b.links]) link.paved = true;
}

/** Paves the easiest way between neighbouring towns. Returns the squares that can be reached from the first. */
export function paveRoads(mesh: WayMesh, squares: readonly MeshPoint[]): MeshPoint[] {
  const search = new MeshSearch(mesh);
  const costOf = ({ effort, paved, kind }: Link): number =>
    paved ? effort : NEW_ROAD_COST * effort + (kind === "bridge" ? NEW_BRIDGE_COST * mesh.latticeSpacing : 0);
  search.run([squares[0]], costOf);
  const joined = squares.filter(({ index }) => search.costs[index] < Infinity);
  for (const [from, to] of neighbouringTowns(joined)) {
    search.run([from], costOf, to);
    for (const link of search.wayBack(to).links) link.paved = true;
  }
  return joined;
}

/** Builds bridges where no road crosses, so that no river is a long barrier. */
export function buildCountryBridges(mesh: WayMesh): void {
  const spread = new Spread(COUNTRY_BRIDGE_GAP * mesh.latticeSpacing);
  for (const bridge of mesh.bridges) if (bridge.paved) spread.add(bridge.a);
  for (const bridge of mesh.bridges) {
    if (bridge.paved || !spread.hasRoomAt(bridge.a)) continue;
    bridge.paved = true;
    spread.add(bridge.a);
  }
}

/** Builds a bridge to each piece of land that rivers cut off from `start`. Returns, by point, 1 for all it then reaches. */
export function bridgeCutOffLand(mesh: WayMesh, start: MeshPoint): Uint8Array {
  const reached = new Uint8Array(mesh.points.length);
  const unbuilt: Link[] = [];
  const flood = (first: MeshPoint): void => {
    reached[first.index] = 1;
    for (let stack = [first], point = stack.pop(); point; point = stack.pop()) {
      for (const link of point.links) {
        const next = otherEnd(link, point);
        if (reached[next.index]) continue;
        if (link.kind === "bridge" && !link.paved) {
          unbuilt.push(link);
        } else {
          reached[next.index] = 1;
          stack.push(next);
        }
      }
    }
  };
  flood(start);
  for (const bridge of unbuilt) {
    const beyond = [bridge.a, bridge.b].find(({ index }) => !reached[index]);
    if (!beyond) continue;
    bridge.paved = true;
    flood(beyond);
  }
  return reached;
}

/** Eases the zigzag that roads take from the mesh. Short links are approaches, which stay lined up. */
export function straightenRoads(mesh: WayMesh): void {
  const isLong = ({ a, b }: Link): boolean => distance(a, b) > 18;
  const bends = mesh.points.filter((point) => pavedLinksOf(point).length === 2 && point.links.every(isLong));
  for (let pass = 0; pass < STRAIGHTENING_PASSES; pass++) {
    for (const point of bends) {
      const [before, after] = pavedLinksOf(point).map((link) => otherEnd(link, point));
      mesh.nudge(point, between(point, midpoint(before, after), 0.4));
    }
  }
}
