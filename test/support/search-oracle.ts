// Random terrain with every feature, and a plain Dijkstra over the walk graph to judge searches by.
import { MinHeap } from "../../src/base/min-heap.ts";
import type { Box } from "../../src/base/point.ts";
import type { Random } from "../../src/base/random.ts";
import { type CellSpec, SIDES } from "../../src/terrain/cell.ts";
import { Terrain } from "../../src/terrain/terrain.ts";
import type { Mover } from "../../src/terrain/walk/mover.ts";
import type { NavAgent, NavPosition } from "../../src/terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../src/terrain/walk/walk-chunk.ts";

export const pick = <Item>(random: Random, items: readonly Item[]): Item => items[random.below(items.length)];

export function randomFeature(random: Random): CellSpec[] {
  const side = pick(random, SIDES);
  const jump = { dx: random.below(13) - 6, dy: random.below(13) - 6 };
  return pick<CellSpec[]>(random, [
    [{ blocked: true }],
    [{}],
    [{ cost: pick(random, [0.5, 0.8, 2, 7, 900]) }],
    [{ height: pick(random, [0.5, 1, 2, 2.5, 5]) }],
    [{ height: -2, water: 2 }],
    [{ surface: pick(random, ["road", "lava"]) }],
    [{ walls: [side] }],
    [{ oneWay: [side] }],
    [{ door: pick(random, ["open", "shut", "locked"] as const) }],
    [{ ladder: 5 }],
    [{ jumps: [jump] }],
    [{ headroom: 1.5 }],
    [{ ladder: 3 }, { height: 3 }],
    [{}, { height: 2.5, jumps: [jump] }],
    [{ height: -2 }, { height: 0 }, { height: 3, cost: 2 }],
  ]);
}

export function randomMover(random: Random): Mover {
  return {
    radius: pick(random, [0, 0.3, 0.3, 0.3, 0.5, 0.9, 1.3]),
    movement: pick(random, ["free", "free", "free", "tiles-4", "tiles-8"] as const),
    flies: pick(random, [false, false, false, false, false, false, true, "when-needed"] as const),
    swims: random.next() < 0.3,
    opensDoors: random.next() < 0.5,
    climbsLadders: random.next() < 0.7,
    surfaces: random.next() < 0.3 ? { road: { cost: 0.5 }, lava: "forbidden" } : {},
  };
}

/** Fills a random box, often a thin or a hollow one. */
export function paint(
  random: Random,
  bounds: Box,
  floors: CellSpec[],
  set: (x: number, y: number, floors: CellSpec[]) => void,
): void {
  const [left, top] = [bounds.x + random.below(bounds.width), bounds.y + random.below(bounds.height)];
  const right = Math.min(bounds.x + bounds.width - 1, left + pick(random, [0, 0, 1, 4, 9, 30]));
  const bottom = Math.min(bounds.y + bounds.height - 1, top + pick(random, [0, 0, 1, 4, 9, 30]));
  const hollow = random.next() < 0.5;
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++)
      if (!hollow || x === left || x === right || y === top || y === bottom) set(x, y, floors);
  }
}

export function randomTerrain(random: Random): Terrain {
  const bounds = {
    x: random.below(80) - 60,
    y: random.below(80) - 60,
    width: 8 + random.below(70),
    height: 8 + random.below(70),
  };
  const columns = new Map<string, CellSpec[]>();
  const featured = pick(random, [0, 0.1, 0.5, 0.9]);
  const clutter = pick(random, [0, 0, 0.03, 0.25]);
  for (let i = (bounds.width * bounds.height) / pick(random, [30, 100, 400]); i > 0; i--) {
    const floors = random.next() < featured ? randomFeature(random) : [{ blocked: true }];
    paint(random, bounds, floors, (x, y) => columns.set(`${x},${y}`, floors));
  }
  for (let i = bounds.width * bounds.height * clutter; i > 0; i--) {
    const key = `${bounds.x + random.below(bounds.width)},${bounds.y + random.below(bounds.height)}`;
    columns.set(key, random.next() < featured ? randomFeature(random) : [{ blocked: true }]);
  }
  return Terrain.fromFunction(bounds, (x, y) => columns.get(`${x},${y}`) ?? {});
}

export function randomEdit(random: Random, terrain: Terrain): void {
  const floors = pick(random, [[{ blocked: true }], [{ blocked: true }], [{}], randomFeature(random)]);
  paint(random, terrain.bounds, floors, (x, y) => terrain.setFloors(x, y, floors));
}

/** The centre of an open node, if a few tries find one. */
export function randomNode(random: Random, agent: NavAgent): NavPosition | undefined {
  const { walk } = agent;
  for (let tries = 0; tries < 50; tries++) {
    const [x, y] = [walk.bounds.x + random.below(walk.bounds.width), walk.bounds.y + random.below(walk.bounds.height)];
    const layer = random.below(walk.layersAt(x, y));
    if (walk.isOpen(x, y, layer)) return { x: agent.centreOf(x), y: agent.centreOf(y), layer };
  }
  return undefined;
}

export const keyOf = ({ x, y, layer }: NavPosition): string => `${x},${y},${layer}`;

/** The cost to the centre of every node in reach, by `keyOf`. */
export function dijkstra(agent: NavAgent, from: NavPosition): Map<string, NavPosition & { cost: number }> {
  const { walk } = agent;
  const settled = new Map<string, NavPosition & { cost: number }>();
  const { x: left, y: top, width, height } = walk.bounds;
  const visits: (NavPosition & { cost: number })[] = [];
  const best = new Map<number, number>();
  const numberOf = (x: number, y: number, layer: number): number => (layer * height + y - top) * width + x - left;
  const heap = new MinHeap();
  const reach = (x: number, y: number, layer: number, cost: number): void => {
    if (cost >= (best.get(numberOf(x, y, layer)) ?? Infinity)) return;
    best.set(numberOf(x, y, layer), cost);
    heap.push(visits.push({ x, y, layer, cost }) - 1, cost);
  };
  reach(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer, 0);
  while (heap.size > 0) {
    const { x, y, layer, cost } = visits[heap.pop()];
    if (cost !== best.get(numberOf(x, y, layer))) continue;
    const spot = { x: agent.centreOf(x), y: agent.centreOf(y), layer, cost };
    settled.set(keyOf(spot), spot);
    const here = walk.costAt(x, y, layer);
    const go = (toX: number, toY: number, toLayer: number, length: number): void =>
      reach(toX, toY, toLayer, cost + (length * (here + walk.costAt(toX, toY, toLayer))) / 2);
    for (let d = 0; d < 8; d++) {
      const next = walk.stepLayer(x, y, layer, d);
      if (next >= 0) go(x + DIRECTION_X[d], y + DIRECTION_Y[d], next, d < 4 ? 1 : Math.SQRT2);
    }
    for (const leap of walk.leapsAt(x, y, layer)) go(leap.x, leap.y, leap.layer, leap.length);
  }
  return settled;
}
