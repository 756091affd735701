import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, KINDS, steps } from "../../../test/support/zones.ts";
import { Random } from "../../base/random.ts";
import { createRoads, createZone, Terrain } from "../../index.ts";

const [DRY, MUD, WALL, WATER] = [{}, { cost: 2 }, { blocked: true }, { water: 3 }];

/** A long wall at x = 200 with a gap at its far end, and a short one at x = 20. */
function marsh(search = {}) {
  const cellAt = (x, y) => {
    if ((x === 200 && y < 396) || (x === 20 && y > 5 && y < 25)) return WALL;
    return x > 40 && ((x >> 2) * 7 + (y >> 2) * 13) % 5 === 0 ? MUD : DRY;
  };
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 400, height: 400 }, cellAt, { cheapestCost: 1 });
  return createZone({ terrain, kinds: KINDS, search: { indexNodesPerTick: 0, journeyNodesPerTick: 4096, ...search } });
}

function ticksForClick(zone) {
  const start = zone.tick;
  expect(finish(zone, zone.spawn("horse", { at: centre(15, 15), owner: "b" }).travelTo(centre(25, 15)))).toBe(
    "arrived",
  );
  return zone.tick - start;
}

test.each([
  [1, 1],
  [1, 300],
  [3, 20],
])("a short click is not held up by %i owners with %i long journeys each", (owners, each) => {
  const random = new Random(owners + each);
  const zone = marsh();
  for (let i = 0; i < owners * each; i++) {
    const y = random.below(50);
    zone.spawn("horse", { at: centre(195, y), owner: `a${i % owners}` }).travelTo(centre(210, y));
  }
  steps(zone, 1 + random.below(3));
  expect(zone.stats.journeys.waiting).toBe(owners * each);
  expect(ticksForClick(zone)).toBeLessThanOrEqual(ticksForClick(marsh()) + 3);
});

test("one owner's pack does not hold up another's pet", () => {
  const zone = marsh({ nodesPerTick: 4096 });
  for (let i = 0; i < 300; i++)
    zone.spawn("walker", { at: centre(195, 9), owner: "a" }).patrol([centre(210, 9), centre(195, 9)]);
  steps(zone, 2);
  const pet = zone.spawn("walker", { at: centre(15, 15), owner: "b" });
  pet.patrol([centre(25, 15), centre(15, 15)]);
  steps(zone, 4);
  expect([pet.x !== 15.5, zone.stats.search.waiting > 250]).toEqual([true, true]);
});

test("previews are shared among owners, and a cancelled one costs nothing more", () => {
  const zone = marsh();
  const { journeys, population } = zone.simulation;
  const answers = [];
  const preview = (owner, at, to) =>
    journeys.planner.previews.request(
      { slot: population.table.slotOf(zone.spawn("horse", { at, owner }).id), waypoints: [to], nearest: false },
      ({ status }) => answers.push([owner, status]),
    );
  const cancel = preview("a", centre(195, 9), centre(210, 9));
  zone.step();
  preview("b", centre(15, 15), centre(25, 15));
  steps(zone, 2);
  expect(zone.stats.journeys.nodesLastTick).toBe(4096);
  cancel();
  zone.step();
  expect([answers, zone.stats.journeys.nodesLastTick]).toEqual([[["b", "found"]], 0]);
});

test("a long way round that only the ground search can see is taken", () => {
  const cellAt = (x, y) => (x > 20 && x < 60 && y !== 250 ? WATER : DRY);
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 96, height: 256 }, cellAt);
  const nodes = [10, 40].map((y) => ({ id: `${y}`, ...centre(5, y) }));
  const roads = createRoads({ nodes, edges: [{ id: "lane", from: "10", to: "40", kind: "road" }] });
  const zone = createZone({ terrain, roads, kinds: KINDS });
  expect(finish(zone, zone.spawn("horse", { at: centre(15, 9) }).travelTo(centre(70, 9)), 4000)).toBe("arrived");
});

test.each([1, 2, 3])("a far journey finds a winding causeway %i m wide, and without one is refused", (width) => {
  const ends = [true, false].map((whole) => {
    const onLane = (at, from) => at >= from && at < from + width;
    const isCauseway = (x, y) =>
      (onLane(y, 150) && x < 131 + width) || (onLane(x, 131) && y >= 30 && y <= 150) || (onLane(y, 30) && x >= 131);
    const cellAt = (x, y) => (x > 70 && x < 200 && !(isCauseway(x, y) && (whole || y !== 90)) ? WATER : DRY);
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 320, height: 192 }, cellAt);
    const nodes = [10, 40].map((y) => ({ id: `${y}`, ...centre(5, y) }));
    const roads = createRoads({ nodes, edges: [{ id: "lane", from: "10", to: "40", kind: "road" }] });
    const zone = createZone({ terrain, roads, kinds: KINDS });
    return finish(zone, zone.spawn("horse", { at: centre(15, 9) }).travelTo(centre(300, 9)), 4000);
  });
  expect(ends).toEqual(["arrived", "no-route"]);
});

test("a journey whose search gave up ends as stuck, and one to an island as no-route", () => {
  const size = 40_000;
  const isWater = (x, y) => x >> 5 === 600 || Math.max(Math.abs((x >> 5) - 300), Math.abs((y >> 5) - 600)) === 3;
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: size, height: size }, (x, y) =>
    isWater(x, y) ? WATER : DRY,
  );
  terrain.store.source.isWaterRegion = (x, y) => isWater(x << 5, y << 5);
  const home = centre(18_000, 19_000);
  const nodes = [home, centre(18_100, 19_000)].map((at, i) => ({ id: `${i}`, ...at }));
  const roads = createRoads({ nodes, edges: [{ id: "lane", from: "0", to: "1", kind: "road" }] });
  const zone = createZone({ terrain, roads, kinds: KINDS, search: { indexNodesPerTick: 0, journeyNodesPerTick: 1e7 } });
  const ends = [centre(20_000, 19_000), centre(9610, 19_210)].map((to) =>
    finish(zone, zone.spawn("horse", { at: home }).travelTo(to), 2000),
  );
  expect(ends).toEqual(["stuck", "no-route"]);
});
