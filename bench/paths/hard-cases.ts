// What the peers' maps do not show: weighted ground, sealed goals, and a few special cells on a plain map.
import { Random } from "../../src/base/random.ts";
import { type CellSpec, type Point, Terrain } from "../../src/index.ts";
import { Budget, UNLIMITED } from "../../src/nav/budget.ts";
import { BestFirst } from "../../src/nav/search/best-first.ts";
import { Searcher } from "../../src/nav/search/searcher.ts";
import { readMover } from "../../src/terrain/walk/mover.ts";
import { NavAgent } from "../../src/terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../src/terrain/walk/walk-chunk.ts";
import { WalkMap } from "../../src/terrain/walk/walk-map.ts";
import { elapsedMs, median, queryMicros, warmUp } from "./measure.ts";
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
  return median(rates);
}

/** The middle of the first wall one cell thick that lies east of any of the points, or else the first point. */
function thinWallNear(terrain: Terrain, points: Point[]): Point {
  for (const { x, y } of points) {
    let wall = x;
    while (!terrain.isBlocked(wall, y)) wall++;
    if (!terrain.isBlocked(wall + 1, y)) return { x: wall, y };
  }
  return points[0];
}

/** µs a query on one map: as it is, after each of some edits that are then undone, and to a goal that is walled in. */
export function hardCases({ rows, queries }: Trial): Record<string, number> {
  const terrain = Terrain.fromRows(rows);
  const agent = new NavAgent(terrain, readMover());
  // Unlike `findPath`, a searcher rebuilds its indexes only when told to.
  const searcher = new Searcher(agent.walk);
  searcher.prepare();
  const timeOne = ({ from, to }: Query): number =>
    elapsedMs(() => {
      const ends = { from: { ...from, layer: 0 }, to: { ...to, layer: agent.layerOf(to) } };
      searcher.search({ agent, ...ends, nearest: false, smooth: false }, Infinity);
    });
  const time = (among: Query[]): number => {
    warmUp(among, timeOne);
    return queryMicros(among, QUERIES, [timeOne])[0];
  };
  const timeWith = ({ x, y }: Point, floors: CellSpec[]): number => {
    const blocked = terrain.isBlocked(x, y);
    terrain.setFloors(x, y, floors);
    const micros = time(queries);
    terrain.setFloors(x, y, [{ blocked }]);
    return micros;
  };
  const { from: site, to: cell } = queries[queries.length >> 1];
  const cases = {
    None: time(queries),
    Mud: timeWith(site, [{ cost: 4 }]),
    "Upper floor": timeWith(site, [{}, { height: 3 }]),
    "Gap in a wall": timeWith(
      thinWallNear(
        terrain,
        sample(queries, QUERIES, 0.5).map(({ from }) => from),
      ),
      [{}],
    ),
  };
  DIRECTION_X.forEach((dx, direction) => {
    const [x, y] = [cell.x + dx, cell.y + DIRECTION_Y[direction]];
    if (!terrain.isBlocked(x, y)) terrain.setBlocked(x, y, true);
  });
  const sealed = queries.map((query) => ({ ...query, to: cell }));
  const justSealed = time(sealed);
  while (searcher.canReach({ ...site, layer: 0 }, { ...cell, layer: 0 }) === undefined && searcher.improve(1000) > 0);
  return { ...cases, "Goal just sealed": justSealed, "Sealed, labels repaired": time(sealed) };
}
