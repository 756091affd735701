import fc from "fast-check";
import { expect, test } from "vitest";
import { centre } from "../../../../test/support/grounds.ts";
import { finish, KINDS, riverWorld, steps, stepUntil } from "../../../../test/support/zones.ts";
import { distance } from "../../../base/point.ts";
import { createZone } from "../../../index.ts";
import { generateWorld } from "../../../worldgen/index.ts";

const world = generateWorld({ seed: 3, size: 3000 });
const kinds = {
  horse: { speed: 10 },
  cart: { speed: 8, radius: 0.8, surfaces: { road: { speed: 1.5 }, forest: { speed: 0.5 } } },
};
const zoneOnWorld = () => createZone({ terrain: world.terrain.fork(), roads: world.roads, kinds });

test("a watched and an unwatched journey end alike, within 5% in time", () => {
  const place = fc.constantFrom(...world.places);
  const property = fc.property(place, place, fc.constantFrom("horse", "cart"), (from, to, kind) => {
    fc.pre(distance(from, to) > 300);
    const [watched, unwatched] = ["ada", undefined].map((owner) => {
      const zone = zoneOnWorld();
      const order = zone.spawn(kind, { at: from, owner }).travelTo(to);
      let farTicks = 0;
      finish(zone, order, 30_000, () => (farTicks += zone.simulation.population.far.size));
      return { end: order.end, ticks: zone.tick, farTicks };
    });
    expect([watched.end.reason, unwatched.end]).toEqual(["arrived", watched.end]);
    expect([watched.farTicks, unwatched.farTicks > 0.8 * unwatched.ticks]).toEqual([0, true]);
    expect(Math.abs(unwatched.ticks / watched.ticks - 1)).toBeLessThan(0.05);
  });
  fc.assert(property, { seed: 1, numRuns: 5 });
});

test("a far traveller loads no chunks, moves evenly, is found by queries, and is not changed by being looked at", () => {
  const [from, to] = [
    world.places[0],
    world.places.toSorted((a, b) => distance(b, world.places[0]) - distance(a, world.places[0]))[0],
  ];
  const [looked, left] = [zoneOnWorld(), zoneOnWorld()];
  const [rider] = [looked, left].map((zone) => zone.spawn("horse", { at: from }));
  for (const zone of [looked, left]) zone.entities()[0].travelTo(to);
  for (const zone of [looked, left]) steps(zone, 20);
  const { loaded } = looked.stats.chunks;
  let last = { x: rider.x, y: rider.y };
  steps(looked, 1000, () => {
    expect(distance(last, rider)).toBeLessThanOrEqual(0.5 + 1e-6);
    expect(looked.within(last, 1)).toEqual([rider]);
    last = { x: rider.x, y: rider.y };
  });
  steps(left, 1000);
  expect(looked.stats).toMatchObject({ far: 1, walking: 0, chunks: { loaded } });
  expect(looked.stateHash()).toBe(left.stateHash());
});

test("it comes to the ground where it is when someone looks, and goes back on the timer after", () => {
  const { zone, home, market } = riverWorld();
  const rider = zone.spawn("horse", { at: home });
  const order = rider.travelTo(market);
  steps(zone, 200);
  expect([zone.stats.far, rider.x]).toEqual([1, expect.closeTo(120.5, 0)]);
  const connection = zone.connect({ send() {}, view: { at: centre(120, 40), radius: 30 } });
  steps(zone, 10);
  expect([zone.stats.far, rider.x]).toEqual([0, expect.closeTo(125.5, 0)]);
  connection.close();
  stepUntil(zone, () => zone.stats.far === 1, 100);
  rider.setSpeed(20);
  const [{ x }, { tick }] = [rider, zone];
  finish(zone, order);
  expect(Math.abs(zone.tick - tick - (market.x - x))).toBeLessThan(6);
});

test("it goes no further than its stride in the tick in which it comes to the ground", () => {
  const { zone, home, market } = riverWorld();
  const rider = zone.spawn("horse", { at: home });
  zone.connect({ send() {}, view: { at: centre(200, 40), radius: 10 } });
  zone.on("timer", () => rider.travelTo(market));
  zone.setTimer("set out again", 3000);
  let { x } = rider;
  rider.travelTo(market);
  steps(zone, 500, () => {
    expect(rider.x - x).toBeLessThanOrEqual(0.5 + 1e-6);
    x = rider.x;
  });
  expect(x).toBeGreaterThan(260);
});

test.each([200, 330, 460])("a sense added after %i ticks is told only of chunks that then come near", (ticks) => {
  const [watched, unwatched] = ["ada", undefined].map((owner) => {
    const { zone, home, market } = riverWorld();
    zone.spawn("horse", { at: home, owner }).travelTo(market);
    steps(zone, ticks);
    expect(zone.stats.far).toBe(owner ? 0 : 1);
    const told = [];
    zone.addSense({ radius: 32, onNear: (_, chunks) => told.push(chunks) });
    stepUntil(zone, () => told.length === 2);
    return told;
  });
  expect(unwatched).toEqual(watched);
});

test("legs join without a pause", () => {
  const { zone, home, market } = riverWorld();
  const order = zone.spawn("horse", { at: home, owner: "ada" }).travelTo(market);
  expect(stepUntil(zone, () => order.end)).toBeLessThanOrEqual(1522);
});

test.each(["in the map", "built ahead"])("it walks round a hut on its road that is %s", (when) => {
  const { zoneOptions, home, market } = riverWorld();
  const { terrain } = zoneOptions;
  const build = () => {
    for (let i = 0; i < 49; i++) terrain.setBlocked(189 + (i % 7), 37 + Math.floor(i / 7), true);
  };
  if (when === "in the map") build();
  const ground =
    when === "in the map" ? terrain.constructor.fromFunction(terrain.bounds, (x, y) => terrain.cellAt(x, y)) : terrain;
  const zone = createZone({ ...zoneOptions, terrain: ground, kinds: KINDS });
  const rider = zone.spawn("horse", { at: home });
  const order = rider.travelTo(market);
  steps(zone, 100);
  expect(zone.stats.far).toBe(1);
  build();
  expect(finish(zone, order, 2000, () => expect(terrain.isBlocked(rider.x, rider.y)).toBe(false))).toBe("arrived");
});
