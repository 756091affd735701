import { distance, type Point, type Position } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { invalid, requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { NodeTable } from "../grid/node-table.ts";
import { PathFinder } from "./path-finder.ts";
import type { QueryOptions } from "./queries.ts";

/** Give either `seed` or `random`. */
export interface RandomPointOptions extends QueryOptions {
  /** Metres from the start, as the crow flies. No limit by default. */
  radius?: number;
  /** A whole number. The same seed on the same terrain gives the same point. */
  seed?: number;
  /** Gives numbers from 0 up to but not including 1, as `Math.random` does. */
  random?: () => number;
}

/** Points tried at random, and of those how many are searched for, before the start's surroundings are listed instead. */
const MOST_DRAWS = 256;
const MOST_SEARCHES = 32;
const MOST_LISTED = 2 ** 16;

function readRandom({ seed, random }: RandomPointOptions): () => number {
  if (random === undefined) {
    if (seed === undefined) throw invalid("seed", "a whole number, unless random is given (such as Math.random)", seed);
    const generator = new Random(requireNumber("seed", seed, { whole: true }));
    return () => generator.next();
  }
  requireFunction("random", random);
  if (seed !== undefined) throw invalid("seed", "left out when random is given", seed);
  return () => {
    const value = random();
    if (!(value >= 0 && value < 1)) throw invalid("what random() gives", "at least 0 and below 1", value);
    return value;
  };
}

/** A point that the mover can get to, with its body clear of walls. Undefined if it cannot stand at `from`. */
export function randomReachablePoint(terrain: Terrain, from: Point, options: RandomPointOptions): Position | undefined {
  const { mover, radius = Infinity } = requireObject("options", options);
  requireNumber("radius", radius, { min: 0, unlimited: true });
  const random = readRandom(options);
  const finder = PathFinder.of(terrain, mover);
  const start = finder.spotOf(requirePoint("from", from));
  if (start.layer === NO_LAYER) return undefined;
  const { agent } = finder;
  const { x, y, width, height } = terrain.bounds;
  const draw = (middle: number, low: number, high: number): number => {
    const least = Math.max(low, middle - radius);
    return least + random() * (Math.min(high, middle + radius) - least);
  };
  for (let draws = 0, searches = 0; draws < MOST_DRAWS && searches < MOST_SEARCHES; draws++) {
    const point = { x: draw(start.x, x, x + width), y: draw(start.y, y, y + height) };
    const [nodeX, nodeY] = [agent.nodeOf(point.x), agent.nodeOf(point.y)];
    const layer = Math.floor(random() * agent.walk.layersAt(nodeX, nodeY));
    if (!agent.walk.isOpen(nodeX, nodeY, layer)) continue;
    const spot = agent.fit(point.x, point.y, layer);
    if (distance(start, spot) > radius) continue;
    if (finder.reaches(start, spot)) return finder.positionOf(spot);
    searches++;
  }
  const { xs, ys, layers, count } = listAround(agent, start, radius);
  const node = Math.floor(random() * count);
  const centre = { x: agent.centreOf(xs[node]), y: agent.centreOf(ys[node]), layer: layers[node] };
  return finder.positionOf(node === 0 ? agent.fit(start.x, start.y, start.layer) : centre);
}

/** The nodes that can be reached without leaving the radius, the start's first. */
function listAround(agent: NavAgent, start: NavPosition, radius: number): NodeTable {
  const { walk } = agent;
  const nodes = new NodeTable();
  const add = (x: number, y: number, layer: number): void => {
    const near = distance(start, { x: agent.centreOf(x), y: agent.centreOf(y) }) <= radius;
    if (near && layer !== NO_LAYER) nodes.add(x, y, layer);
  };
  nodes.add(agent.nodeOf(start.x), agent.nodeOf(start.y), start.layer);
  for (let node = 0; node < nodes.count && nodes.count < MOST_LISTED; node++) {
    const [x, y, layer] = [nodes.xs[node], nodes.ys[node], nodes.layers[node]];
    for (let d = 0; d < 4; d++) add(x + DIRECTION_X[d], y + DIRECTION_Y[d], walk.stepLayer(x, y, layer, d));
    for (const leap of walk.leapsAt(x, y, layer)) add(leap.x, leap.y, leap.layer);
  }
  return nodes;
}
