// What the peers' maps do not show: weighted ground, sealed goals, and a few special cells on a plain map.
import { Random } from "../../src/base/random.ts";
import { findPath, prepareSearch, Terrain } from "../../src/index.ts";
import { BestFirst } from "../../src/search/best-first.ts";
import { Budget, UNLIMITED } from "../../src/search/budget.ts";
import { readMover } from "../../src/terrain/mover.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../src/terrain/walk-chunk.ts";
import { WalkMap } from "../../src/terrain/walk-map.ts";
import { elapsedMs, queryMicros } from "./measure.ts";
import { drawRows, type Query, randomQueries, sample, type Trial } from "./trials.ts";

const WEIGHTED_SIZE = 512;
const QUERIES = 150;

/** Millions of nodes expanded a second, without indexes, where every cell has a random cost and nothing can jump. */
export function weightedRate(): number {
  const random = new Random(1);
  const rows = drawRows(WEIGHTED_SIZE, () => (random.next() < 0.1 ? "#" : ".abc"[random.below(4)]));
  const terrain = Terrain.fromRows(rows, { a: { cost: 1.5 }, b: { cost: 2 }, c: { cost: 4 } });
  const search = new BestFirst(WalkMap.of(terrain.store, readMover()));
  const budget = new Budget();
  const rates = randomQueries(terrain, 15, random).map(({ from, to }) => {
    const [start, goal] = [from, to].map(({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y), layer: 0 }));
    let expanded = 0;
    const ms = elapsedMs(() => {
      search.start(start, goal, { cheapest: 1, landmarks: undefined, surveyed: true }, "best", Infinity);
      expanded = budget.grant(UNLIMITED, () => search.run(budget, 0, Infinity));
    });
    return expanded / ms / 1000;
  });
  return rates.sort((a, b) => a - b)[rates.length >> 1];
}

/** µs a query on one map: as it is, after special cells are added, and to a goal that has been walled in. */
export function hardCases({ rows, queries }: Trial): Record<string, number> {
  const terrain = Terrain.fromRows(rows);
  const time = (among: Query[]): number =>
    queryMicros(among, QUERIES, ({ from, to }) => elapsedMs(() => findPath(terrain, from, to, { smooth: false })));
  prepareSearch(terrain);
  const plain = time(queries);
  const [{ from: mud }, { from: bridge }, { to: cell }] = sample(queries, 3, 0.5);
  terrain.setCell(mud.x, mud.y, { cost: 4 });
  const withMud = time(queries);
  const walls = DIRECTION_X.map((dx, direction) => ({ x: cell.x + dx, y: cell.y + DIRECTION_Y[direction] }));
  for (const { x, y } of walls) if (!terrain.isBlocked(x, y)) terrain.setBlocked(x, y, true);
  const sealed = time(queries.map((query) => ({ ...query, to: cell })));
  terrain.setFloors(bridge.x, bridge.y, [{}, { height: 3 }]);
  const justBridged = time(queries);
  prepareSearch(terrain);
  return {
    plain,
    "sealed goal": sealed,
    "mud added": withMud,
    "bridge added": justBridged,
    "both, prepared": time(queries),
  };
}
