// What people and beasts add to the land: towns, bridges, roads and dens, and the graph that joins them.
import { distance, type Point } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { type GraphEdge, RoadGraph } from "../../nav/roads/road-graph.ts";
import type { Land } from "../land/land.ts";
import { shuffled } from "../land/noise.ts";
import type { Rivers } from "../land/rivers.ts";
import { type BridgeSite, DECK_WIDTH, findBridgeSites } from "./bridges.ts";
import { Clearance } from "./clearance.ts";
import { type MeshPoint, WayMesh } from "./mesh.ts";
import { denNames, townNames } from "./names.ts";
import { layWays, type NetworkWay } from "./network.ts";
import {
  bridgeCutOffLand,
  buildCountryBridges,
  pavedLinksOf,
  paveRoads,
  paveWithApproaches,
  straightenRoads,
} from "./paving.ts";
import { Spread } from "./spread.ts";
import { FIELD_REACH, STREET_WIDTH, type Town } from "./town-plan.ts";
import { TownSites } from "./town-sites.ts";

/** A named place. It is on open, dry ground, at the node of the road graph whose id is its name. */
export interface Place {
  /** Unique in its world. */
  name: string;
  /** A walled town, or a den in a clearing. */
  kind: "town" | "den";
  /** Metres east. */
  x: number;
  /** Metres south. */
  y: number;
  /** Metres: to a town's wall, or to the edge of a den's clearing. */
  radius: number;
}

export interface Settlement {
  readonly towns: readonly Town[];
  readonly places: Place[];
  readonly graph: RoadGraph;
}

const DEN_RADIUS = 9;
const FEWEST_TOWNS = 3;
/** Tiles of river between the places where a bridge could stand. */
const BRIDGE_SITE_GAP = 3;
/** Metres. A deck that runs aslant loses a cell on either side. */
const WIDTHS = { road: Infinity, wild: Infinity, gate: STREET_WIDTH, bridge: DECK_WIDTH - 2 };

/** Of towns, and of dens. */
function placeCount(size: number): number {
  return 2 + Math.round(size / 1000);
}

/** Nodes of the lattice that are away from roads and towns, and from each other. */
function chooseDens(land: Land, nodes: MeshPoint[], towns: Town[], clearance: Clearance, random: Random): MeshPoint[] {
  const count = placeCount(land.grid.size);
  const spread = new Spread((0.45 * land.grid.size) / Math.sqrt(count));
  const farmland = new Spread(FIELD_REACH * Math.max(...towns.map(({ radius }) => radius)) + DEN_RADIUS);
  for (const town of towns) farmland.add(town);
  const wild = nodes.filter((node) => pavedLinksOf(node).length === 0);
  const dens: MeshPoint[] = [];
  for (const node of shuffled(wild, random)) {
    if (dens.length === count) break;
    if (!spread.hasRoomAt(node) || !farmland.hasRoomAt(node) || !clearance.isClear(node, node, DEN_RADIUS)) continue;
    spread.add(node);
    dens.push(node);
  }
  return dens;
}

function graphOf(nodes: MeshPoint[], ways: NetworkWay[], names: Map<Point, string>, towns: Town[]): RoadGraph {
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  const edges = ways.map(
    ({ from, to, kind, points }, index): GraphEdge => ({
      id: `${kind}-${index}`,
      from: indexes.get(from) as number,
      to: indexes.get(to) as number,
      kind,
      polyline: Float64Array.from(points.flatMap(({ x, y }) => [x, y])),
      width: WIDTHS[kind],
    }),
  );
  const named = nodes.map((node, index) => ({ id: names.get(node) ?? `node-${index}`, x: node.x, y: node.y }));
  return new RoadGraph(named, edges, { knownWalkable: true, enclosures: towns });
}

/** Undefined if the land has no room for a capital and enough other places. `progress` is told shares of this work. */
export function settle(
  land: Land,
  rivers: Rivers,
  random: Random,
  progress: (share: number) => void,
): Settlement | undefined {
  const { size, tile } = land.grid;
  const clearance = new Clearance(land, rivers);
  const sites = new TownSites(land, rivers, clearance, random);
  const capital = sites.foundCapital();
  if (!capital) return undefined;
  const planned = sites.foundTowns(capital.town, placeCount(size));

  const mesh = new WayMesh(land, clearance);
  const squares = planned.map((town) => mesh.addTown(town));
  for (const site of capital.bridges) paveWithApproaches(mesh.addBridge(site));
  for (const [from, to] of capital.lanes) paveWithApproaches(mesh.addLane(from, to));
  // No other bridge stands as near the capital as its own two, so that a game can find those.
  const gapOf = ({ ends }: BridgeSite): number[] => ends.map((end) => distance(end, capital.town));
  const capitalReach = Math.max(...capital.bridges.flatMap(gapOf));
  for (const site of findBridgeSites(rivers, clearance, BRIDGE_SITE_GAP * tile, capital.bridges)) {
    if (Math.min(...gapOf(site)) > capitalReach) mesh.addBridge(site);
  }
  progress(0.1);
  mesh.weave(random);
  progress(0.35);
  const joined = paveRoads(mesh, squares);
  progress(0.6);
  buildCountryBridges(mesh);
  const reached = bridgeCutOffLand(mesh, squares[0]);
  straightenRoads(mesh);
  const ways = layWays(mesh, clearance).filter(({ from }) => reached[from.index]);
  progress(0.9);

  const towns = planned.filter((_, i) => joined.includes(squares[i]));
  const nodes = [...new Set(ways.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a.index - b.index);
  const dens = chooseDens(land, nodes, towns, clearance, random);
  if (towns.length < Math.max(FEWEST_TOWNS, placeCount(size) / 2) || dens.length < placeCount(size) / 2)
    return undefined;
  const names = [...townNames(towns.length, random), ...denNames(dens.length, random)];
  const named = [...joined, ...dens];
  const places = named.map(({ x, y }, i): Place => {
    const town: Town | undefined = towns[i];
    return { name: names[i], kind: town ? "town" : "den", x, y, radius: town?.radius ?? DEN_RADIUS };
  });
  return { towns, places, graph: graphOf(nodes, ways, new Map(named.map((node, i) => [node, names[i]])), towns) };
}
