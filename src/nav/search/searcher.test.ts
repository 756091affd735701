import { expect, test } from "vitest";
import { centre, drawRows } from "../../../test/support/grounds.ts";
import { GROUND, readFloor } from "../../terrain/cell.ts";
import { CHUNK_COLUMNS, Chunk } from "../../terrain/chunk.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { VoxelTerrain } from "../../terrain/voxel-terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import { CheapestCost } from "../index/cheapest-cost.ts";
import { findPath, findPathToNearest, prepareSearch } from "../query/find-path.ts";
import { Searcher } from "./searcher.ts";

function rooms(size = 160) {
  const isWall = (x, y) =>
    (x % 10 === 0 || y % 10 === 0) && (x % 10) + (y % 10) !== 1 + ((((x / 10) | 0) * 7 + ((y / 10) | 0) * 3) % 8);
  const terrain = Terrain.fromRows(drawRows(size, size, (x, y) => (isWall(x, y) ? "#" : ".")));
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

test("regions come first, and the graph only once searches have earned it", () => {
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

test("regions are repaired for less than their cost, and then refuse a sealed goal at once", () => {
  const { terrain, walk, trip } = rooms();
  const searcher = new Searcher(walk);
  const labelling = improveFully(searcher);
  for (const step of [-1, 1]) {
    terrain.setBlocked(145 + step, 145, true);
    terrain.setBlocked(145, 145 + step, true);
  }
  expect(improveFully(searcher)).toBeLessThan(labelling / 3);
  const { status, nodes } = searcher.search(trip(145, 145), Infinity);
  expect(status).toBe("no-route");
  expect(nodes).toBeLessThan(10);
});

test("a building costs as much to repair on a large map as on a small one", () => {
  const [small, large] = [160, 480].map((size) => {
    const { terrain, walk } = rooms(size);
    const searcher = new Searcher(walk);
    searcher.prepare();
    return [true, false].map((blocked) => {
      for (let i = 0; i < 9; i++) terrain.setBlocked(74 + (i % 3), 74 + Math.floor(i / 3), blocked);
      return improveFully(searcher);
    });
  });
  expect(large[0]).toBeLessThan(1.2 * small[0]);
  expect(large[1]).toBeLessThan(1.2 * small[1]);
});

test("on a map with no end, the ground that is searched gets indexed and a sealed goal is refused", () => {
  const isPen = (x, y) => Math.max(Math.abs(x - 500), Math.abs(y - 500)) === 20;
  const cellAt = (x, y) => ({ blocked: isPen(x, y) || (x % 12 < 5 && y % 12 < 5), cost: 1 + ((x * 7 + y * 13) % 3) });
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 2 ** 24, height: 2 ** 24 }, cellAt, { cheapestCost: 1 });
  const agent = new NavAgent(terrain, readMover());
  const searcher = new Searcher(agent.walk);
  const spot = (x, y) => ({ ...centre(x, y), layer: 0 });
  const trip = { agent, from: spot(330, 330), to: spot(402, 378), nearest: false, smooth: false };
  const first = searcher.search(trip, Infinity);
  for (let i = 0; i < 120; i++) searcher.improve(searcher.search(trip, Infinity).nodes * 4);
  const later = searcher.search(trip, Infinity);
  expect(later.cost).toBeCloseTo(first.cost, 3);
  expect(later.nodes).toBeLessThan(first.nodes / 2);
  expect(searcher.search({ ...trip, to: spot(498, 498) }, Infinity).status).toBe("no-route");
  expect(terrain.store.loadedCount).toBeLessThan(400);
  searcher.validate();
});

test("a cheap detour is found on a large map that does not say what its cheapest ground is", () => {
  const isRoad = (x, y) => (y === 700 && x >= 600 && x <= 800) || ((x === 600 || x === 800) && y >= 640 && y < 700);
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 2 ** 16, height: 2 ** 16 }, (x, y) => ({
    cost: isRoad(x, y) ? 0.1 : 1,
  }));
  expect(findPath(terrain, centre(600, 600), centre(800, 600)).points.some(({ y }) => y > 699)).toBe(true);
});

test.each([
  [5000, 4000, 2300],
  [6000, 100, -2700],
])("a trip of %i m learns of one cheap cell at %i, %i, and makes no chunk for that", (metres, cheapX, cheapY) => {
  const [plain, cheap] = [{}, { cost: 0.25 }];
  const bounds = { x: -32, y: Math.min(0, cheapY), width: metres + 64, height: Math.abs(cheapY) + 1 };
  const terrain = Terrain.fromFunction(bounds, (x, y) => (x === cheapX && y === cheapY ? cheap : plain));
  const cheapest = new CheapestCost(new NavAgent(terrain, readMover()).walk);
  const budget = new Budget();
  const ends = [0, metres].map((x) => ({ x, y: 0, layer: 0 }));
  budget.grant(UNLIMITED, () => cheapest.readAround(ends, metres, true, budget).next());
  expect([cheapest.perMetre, terrain.store.loadedCount]).toEqual([0.25, 0]);
});

test("a way that is too long to read all round is found, and a long road to one side is noticed", () => {
  const [ground, road] = [new Chunk(), new Chunk()];
  for (let column = 0; column < CHUNK_COLUMNS; column++)
    road.setColumn(column, [readFloor({ cost: 0.25 }, GROUND, "road", 1)]);
  const bounds = { x: -(2 ** 15), y: -(2 ** 15), width: 2 ** 16, height: 2 ** 16 };
  const plain = Terrain.fromSource({ bounds, makeChunk: () => ground });
  const [from, to] = [centre(16, 16), centre(4216, 16)];
  expect(findPath(plain, from, to).status).toBe("found");
  const terrain = Terrain.fromSource({ bounds, makeChunk: (x, y) => (y === -41 && x > 0 && x < 130 ? road : ground) });
  const cheapest = new CheapestCost(new NavAgent(terrain, readMover()).walk);
  const budget = new Budget();
  budget.grant(UNLIMITED, () => cheapest.readAround([{ ...from, layer: 0 }], 12_000, true, budget).next());
  expect(cheapest.perMetre).toBe(0.25);
});

test("a search that pauses reads no more ground for a trip of 12 km than for one of 4", () => {
  const bounds = { x: -(2 ** 15), y: -(2 ** 15), width: 2 ** 16, height: 2 ** 16 };
  const ground = new Chunk();
  const [short, long] = [4000, 12_000].map((metres) => {
    const terrain = Terrain.fromSource({ bounds, makeChunk: () => ground, cheapestIn: () => 1 });
    const agent = new NavAgent(terrain, readMover());
    const [from, to] = [0, metres].map((x) => ({ ...centre(x, 0), layer: 0 }));
    const paused = new Searcher(agent.walk).begin({ agent, from, to, nearest: false, smooth: true });
    while (!paused.route) paused.advance(20_000);
    return paused.route;
  });
  expect(long.status).toBe("found");
  expect(long.nodes).toBeLessThan(short.nodes);
});

test.each([0, 1, 2])("a cheap detour is found among voxels that do not say what the cheapest block is: %i", (seed) => {
  const [cost, offset] = [0.1 + 0.1 * seed, 70 - 15 * seed];
  const isRoad = (x, y) => y === 20 + offset && x >= 10 && x <= 240;
  const terrain = VoxelTerrain.fromBlocks({
    bounds: { x: 0, y: 0, width: 256, height: 128 },
    maxZ: 3,
    blockAt: (x, y, z) => (z > 0 ? "air" : isRoad(x, y) ? { cost } : "solid"),
  });
  expect(findPath(terrain, centre(10, 20), centre(240, 20)).points.some(({ y }) => y > 20 + offset)).toBe(true);
});

test("a far goal at the end of an unknown road counts as nearer than one over plain ground", () => {
  const blockAt = (x) => (x >= 340 ? { cost: 0.0625 } : "solid");
  const terrain = VoxelTerrain.fromBlocks({ bounds: { x: 0, y: 0, width: 640, height: 4 }, maxZ: 1, blockAt });
  expect(findPathToNearest(terrain, centre(200, 1), [centre(0, 1), centre(630, 1)]).goal).toBe(1);
});

test("a road that is put back is taken at once on a map that was prepared without it", () => {
  const cellAt = (x, y) => ({ cost: y === 7 && x < 640 ? 0.1 : 1 });
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 8224, height: 8 }, cellAt);
  for (let x = 0; x < 640; x++) terrain.setCell(x, 7, { cost: 1 });
  prepareSearch(terrain);
  for (let x = 0; x < 640; x++) terrain.setCell(x, 7, { cost: 0.1 });
  expect(findPath(terrain, centre(0, 0), centre(99, 0)).points.some(({ y }) => y > 7)).toBe(true);
});

test("forks of a map share an index, and each does the same work whether or not another went first", () => {
  const live = (terrain) => {
    const agent = new NavAgent(terrain, readMover());
    const searcher = new Searcher(agent.walk);
    const trip = { ...rooms(10).trip(155, 145), agent };
    terrain.setBlocked(55, 55, true);
    const log = Array.from({ length: 200 }, () => [searcher.search(trip, Infinity).nodes, searcher.improve(3001)]);
    searcher.validate();
    return { log, index: searcher.index };
  };
  const { terrain } = rooms();
  const [first, second] = [live(terrain.fork()), live(terrain.fork())];
  expect(second.log).toEqual(first.log);
  expect(first.log.at(-1)[0]).toBeLessThan(first.log[0][0] / 2);
  expect(second.index.graph.table.pages.words[0]).toBe(first.index.graph.table.pages.words[0]);
  expect(second.index.walk.chunkAt(4, 4)).toBe(first.index.walk.chunkAt(4, 4));
  expect(second.index.walk.chunkAt(1, 1)).not.toBe(first.index.walk.chunkAt(1, 1));
});

test("what an edited fork prepares for its zones does not depend on whether another zone indexed the map first", () => {
  const [alone, second] = [false, true].map((hasOther) => {
    const { terrain, spot, trip } = rooms();
    const [other, own] = [terrain.fork(), terrain.fork()];
    if (hasOther) new Searcher(new NavAgent(other, readMover()).walk).prepare();
    own.setBlocked(55, 55, true);
    prepareSearch(own);
    const agent = new NavAgent(own, readMover());
    const searcher = new Searcher(agent.walk, { adoptPrepared: true });
    return [5, 53].map((at) => searcher.search({ ...trip(155, 145), agent, from: spot(at, at) }, Infinity));
  });
  expect(second).toEqual(alone);
});

/** A chasm that only one jump crosses, from the first chunk to well inside the second. */
function chasm() {
  const cellAt = (x, y) => (x === 30 && y === 9 ? { jumps: [{ dx: 7, dy: 0 }] } : { blocked: x > 30 && x < 36 });
  return Terrain.fromFunction({ x: 0, y: 0, width: 96, height: 32 }, cellAt);
}

test("an index that was adopted notices that a jump's landing in another chunk is blocked", () => {
  const terrain = chasm();
  const agent = new NavAgent(terrain, readMover());
  const [from, to] = [5, 90].map((x) => ({ ...centre(x, 20), layer: 0 }));
  prepareSearch(terrain.fork());
  const searcher = new Searcher(agent.walk, { standalone: true });
  terrain.setBlocked(37, 9, true);
  expect(searcher.search({ agent, from, to, nearest: false, smooth: false }, Infinity).status).toBe("no-route");
  searcher.validate();
});

test("the chunks that an edit near a jump lists do not depend on what another fork has read", () => {
  const [alone, second] = [false, true].map((hasOther) => {
    const terrain = chasm();
    const { walk } = new NavAgent(terrain, readMover());
    if (hasOther) findPath(terrain.fork(), centre(5, 20), centre(90, 20));
    terrain.setBlocked(37, 9, true);
    return walk.changedSince(0);
  });
  expect(second).toEqual(alone);
});

test("what leads where stays known after an edit that does not change it", () => {
  const terrain = Terrain.fromRows(
    drawRows(200, 40, (x) => (x === 70 ? "#" : x < 30 ? "^" : ".")),
    { "^": { height: 2 } },
  );
  const searcher = new Searcher(new NavAgent(terrain, readMover()).walk, { standalone: true });
  const budget = Object.assign(new Budget(), { left: UNLIMITED });
  const trips = [
    [5, 65],
    [65, 5],
    [65, 195],
  ].map((ends) => ends.map((x) => ({ ...centre(x, 5), layer: 0 })));
  const answers = () => trips.map(([from, to]) => searcher.reaches(from, to, budget).next().value);
  expect(answers()).toEqual([true, false, false]);
  terrain.setBlocked(50, 20, true);
  searcher.reaches(...trips[0], budget).next();
  expect(searcher.canReach(...trips[2])).toBe(false);
  terrain.setBlocked(70, 20, false);
  expect(answers()).toEqual([true, false, true]);
});

test("the validator notices an arc or a distance that is wrong", () => {
  const spoil = (change) => () => {
    const searcher = new Searcher(rooms(60).walk);
    searcher.prepare();
    change(searcher.index);
    searcher.validate();
  };
  expect(spoil(({ graph }) => graph.table.pages.costs[0][0]++)).toThrow(/arcs from/);
  expect(spoil(({ landmarks }) => (landmarks.pages[0][20] += 1e8))).toThrow(/overestimates/);
});

test("ends are looked up once prepared, scanned for where an edit reaches, and looked up again when that is earned", () => {
  const { terrain, walk, trip: tripTo } = rooms(128);
  const searcher = new Searcher(walk);
  const trip = tripTo(115, 115);
  const tables = () => [0, 3].map((chunk) => searcher.index.graph.sightings.has(chunk, chunk));
  searcher.prepare();
  expect(tables()).toEqual([true, true]);
  terrain.setBlocked(7, 7, true);
  const { cost } = searcher.search(trip, Infinity);
  expect(tables()).toEqual([false, true]);
  for (let i = 0; i < 300; i++) searcher.improve(searcher.search(trip, Infinity).nodes);
  expect(tables()).toEqual([true, true]);
  expect(searcher.search(trip, Infinity).cost).toBeCloseTo(cost, 6);
  searcher.validate();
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

test("a paused search that an edit interrupts goes back to the graph", () => {
  const { terrain, walk, trip } = rooms();
  const unaided = new Searcher(walk).search(trip(155, 145), Infinity).nodes;
  const searcher = new Searcher(walk);
  searcher.prepare();
  const paused = searcher.begin(trip(155, 145));
  paused.advance(40);
  terrain.setBlocked(15, 145, true);
  improveFully(searcher);
  while (!paused.route) paused.advance(40);
  expect(paused.route.nodes).toBeLessThan(unaided / 2);
});
