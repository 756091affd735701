import { expect, test } from "vitest";
import { centre, drawRows } from "../../../test/support/grounds.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { findPath, prepareSearch } from "../query/find-path.ts";
import { Searcher } from "./searcher.ts";

function rooms() {
  const isWall = (x, y) =>
    (x % 10 === 0 || y % 10 === 0) && (x % 10) + (y % 10) !== 1 + ((((x / 10) | 0) * 7 + ((y / 10) | 0) * 3) % 8);
  const terrain = Terrain.fromRows(drawRows(160, 160, (x, y) => (isWall(x, y) ? "#" : ".")));
  const agent = new NavAgent(terrain, readMover());
  const spot = (x, y) => ({ ...centre(x, y), layer: 0 });
  const trip = (x, y) => ({ agent, from: spot(5, 5), to: spot(x, y), nearest: false, smooth: true });
  return { terrain, walk: agent.walk, spot, trip };
}

function improveFully(searcher) {
  let total = 0;
  for (let work = 1; work > 0; total += work) work = searcher.improve(1000);
  return total;
}

test("labels come first, and landmarks only once searches have earned them", () => {
  const { walk, trip } = rooms();
  const searcher = new Searcher(walk);
  const { from, to } = trip(155, 145);
  expect(searcher.canReach(from, to)).toBeUndefined();
  const labelling = improveFully(searcher);
  expect([searcher.canReach(from, to), searcher.improve(1000)]).toEqual([true, 0]);
  const unaided = searcher.search(trip(155, 145), Infinity).nodes;
  for (let i = 0; i < 100; i++) searcher.search(trip(155, 145), Infinity);
  expect(improveFully(searcher)).toBeGreaterThan(labelling);
  expect(searcher.search(trip(155, 145), Infinity).nodes).toBeLessThan(unaided / 2);
});

test("labels are repaired for a fraction of their cost, and then refuse a sealed goal at once", () => {
  const { terrain, walk, trip } = rooms();
  const searcher = new Searcher(walk);
  const labelling = improveFully(searcher);
  for (const [x, y] of [
    [144, 145],
    [146, 145],
    [145, 144],
    [145, 146],
  ])
    terrain.setBlocked(x, y, true);
  expect(improveFully(searcher)).toBeLessThan(labelling / 5);
  const { status, nodes } = searcher.search(trip(145, 145), Infinity);
  expect(status).toBe("no-route");
  expect(nodes).toBeLessThan(10);
});

test("mud and a bridge far from a trip leave its work as it was", () => {
  const { terrain, walk, trip } = rooms();
  const work = () => {
    const searcher = new Searcher(walk);
    searcher.prepare();
    return searcher.search(trip(155, 25), Infinity).nodes;
  };
  const before = work();
  terrain.setCell(15, 155, { cost: 4 });
  terrain.setFloors(145, 155, [{}, { height: 3 }]);
  expect(work()).toBeLessThan(1.5 * before);
});

test.each([
  ["a gap in a wall", (terrain) => terrain.setBlocked(20, 159, false)],
  ["a stretch of road", (terrain) => terrain.setCell(28, 159, { cost: 0.5 })],
  [
    "a bridge over a wall",
    (terrain) => {
      for (const x of [19, 21]) terrain.setCell(x, 159, { height: 1 });
      terrain.setFloors(20, 159, [{ height: -2, blocked: true }, { height: 2 }]);
    },
  ],
])("%s is taken at once, and a trip far from it keeps its indexes", (_, edit) => {
  const { terrain, walk, spot, trip } = rooms();
  const searcher = new Searcher(walk);
  const far = { ...trip(155, 25), smooth: false };
  const near = { ...far, from: spot(12, 159), to: spot(28, 159) };
  searcher.prepare();
  const [farBefore, nearBefore] = [far, near].map((request) => searcher.search(request, Infinity));
  edit(terrain);
  const nearAfter = searcher.search(near, Infinity);
  expect(nearAfter.cost).toBeLessThan(nearBefore.cost);
  expect(nearAfter.cost).toBeCloseTo(new Searcher(walk).search(near, Infinity).cost, 4);
  // The first search after an edit pays for looking at it.
  searcher.search(far, Infinity);
  expect(searcher.search(far, Infinity).nodes).toBeLessThan(1.2 * farBefore.nodes);
});

test("results do not depend on searches made elsewhere, unless prepared indexes are adopted", () => {
  const [quiet, busy] = [rooms(), rooms()];
  prepareSearch(busy.terrain);
  findPath(busy.terrain, centre(155, 5), centre(5, 155));
  const routeIn = ({ walk, trip }, options) => new Searcher(walk, options).search(trip(155, 145), Infinity);
  expect(routeIn(busy)).toEqual(routeIn(quiet, { adoptPrepared: true }));
  expect(routeIn(busy, { adoptPrepared: true }).nodes).toBeLessThan(routeIn(quiet).nodes / 2);
  for (const { terrain } of [quiet, busy]) terrain.setBlocked(5, 155, true);
  expect(routeIn(busy, { adoptPrepared: true })).toEqual(routeIn(quiet));
});

test("paused searches and immediate ones do not disturb each other", () => {
  const { walk, trip } = rooms();
  const searcher = new Searcher(walk);
  const trips = [trip(155, 145), trip(15, 155), trip(155, 15)];
  const paused = trips.map((request) => searcher.begin(request));
  while (paused.some(({ route }) => !route)) {
    for (const search of paused) search.advance(20);
    searcher.search(trip(75, 75), 50);
  }
  expect(paused.map(({ route }) => route.cost)).toEqual(
    trips.map((request) => expect.closeTo(searcher.search(request, Infinity).cost, 6)),
  );
});

test("a paused search notices a way that opens behind it", () => {
  const { terrain, walk, trip } = rooms();
  for (let y = 0; y < 160; y++) terrain.setBlocked(80, y, true);
  const paused = new Searcher(walk).begin(trip(155, 5));
  paused.advance(400);
  terrain.setBlocked(80, 5, false);
  while (!paused.route) paused.advance(100);
  expect(paused.route.status).toBe("found");
});
