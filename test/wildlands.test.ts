// Wildlands with nobody logged in.
import { afterAll, expect, test } from "vitest";
import { createZone } from "wayfare";
import { testWorld } from "wayfare/testing";
import wildlands from "../examples/wildlands/game.ts";
import { distance, nearestFirst } from "../examples/wildlands/geometry.ts";
import { kinds } from "../examples/wildlands/kinds.ts";
import { company } from "../examples/wildlands/parts/company.ts";

const world = await testWorld(wildlands);
const [zone, land] = [world.zone("wildlands"), world.ground("wildlands")];
const run = (seconds) => world.advance(seconds * 1000);
afterAll(() => world.close());

test("caravans keep travelling with nobody there, and some pass the capital", async () => {
  const caravans = zone.entities("caravan");
  const starts = caravans.map(({ x, y }) => ({ x, y }));
  expect(starts.filter((start) => distance(start, land.capital) < 200).length).toBeGreaterThanOrEqual(3);
  await run(60);
  expect(caravans.filter((caravan, i) => distance(caravan, starts[i]) < 20)).toEqual([]);
});

test("a pack surrounds one who stands among it", async () => {
  const den = nearestFirst(
    land.places.filter(({ kind }) => kind === "den"),
    land.capital,
  )[1];
  const stag = zone.spawn("stag", { at: { x: den.x, y: den.y }, owner: "ann" });
  stag.set("shield", 10_000);
  const pack = zone.within(den, 45).filter(({ kind }) => kind === "wolf");
  for (const wolf of pack) wolf.set("shield", 10_000);
  const stop = zone.every(50, () => stag.setTimer("cried", 1000));
  await run(1);
  // All from one side, so that they have to go round.
  for (const [i, wolf] of pack.entries()) wolf.teleport({ x: den.x + 7 + (i % 3), y: den.y - 1 + Math.floor(i / 3) });
  await run(10);
  const biting = pack.filter((wolf) => distance(wolf, stag) <= 2);
  const bearings = biting.map(({ x, y }) => Math.atan2(y - stag.y, x - stag.x)).sort((a, b) => a - b);
  const gaps = bearings.map((bearing, i) => (bearings[i + 1] ?? bearings[0] + 2 * Math.PI) - bearing);
  expect([pack.length >= 6, biting.length]).toEqual([true, pack.length]);
  expect(Math.max(...gaps)).toBeLessThan(Math.PI);
  for (const wolf of pack) expect(pack.filter((other) => distance(other, wolf) < 0.7)).toEqual([wolf]);
  stop();
  stag.remove();
});

test("the company marches to each gate in column, and back to stand in a block", () => {
  // In a zone of its own, since the rest of the world would make minutes of marching slow.
  const square = createZone({ terrain: land.terrain.fork(), roads: land.roads, kinds: { soldier: kinds.soldier } });
  company.start({ zone: Object.defineProperty(square, "map", { value: "wildlands" }), ground: land });
  const soldiers = square.entities("soldier");
  const ends = [];
  square.on("order-end", ({ reason }) => ends.push(reason));
  const span = () => Math.max(...soldiers.flatMap((one) => soldiers.map((other) => distance(one, other))));
  for (let march = 1; march <= 8; march++) {
    let longest = 0;
    for (let tick = 0; tick < 1800 && ends.length < 12 * march; tick++) {
      square.step();
      if (tick % 20 === 0) longest = Math.max(longest, span());
    }
    const [isOut, metres] = [march % 2 === 1, distance(soldiers[0], land.capital)];
    expect([ends.length, longest < 16, span() > 5.5, metres > 18]).toEqual([12 * march, true, isOut, isOut]);
  }
  expect(new Set(ends)).toEqual(new Set(["arrived"]));
});

test("wolves close in on a lone creature near their den, and go home when it leaves", async () => {
  const [den] = nearestFirst(
    land.places.filter(({ kind }) => kind === "den"),
    land.capital,
  );
  const pack = zone.within(den, 30).filter(({ kind }) => kind === "wolf");
  expect(pack.length).toBeGreaterThanOrEqual(3);
  const stag = zone.spawn("stag", { at: { x: den.x + 15, y: den.y }, owner: "account-1" });
  // So that it outlives the bites, and the wolves its kicks.
  for (const fighter of [stag, ...pack]) fighter.set("shield", 10_000);
  await run(20);
  expect(pack.filter((wolf) => distance(wolf, stag) < 5).length).toBeGreaterThanOrEqual(2);
  stag.travelTo(land.capital);
  await run(40);
  expect(Math.max(...pack.map((wolf) => distance(wolf, den)))).toBeLessThan(70);
});

test("a stag sent over the river sees the fallen bridge and turns back, in time for a newcomer's first minute", async () => {
  const stag = zone.spawn("stag", { at: land.capital, owner: "account-2" });
  stag.travelTo(land.bridge.beyond);
  await run(3);
  zone.setEdgeBlocked(land.bridge.id, true);
  expect(zone.beliefsOf("account-2")).toEqual([]);
  const away = [];
  while (away.length < 37) {
    await run(1);
    away.push(distance(stag, land.bridge));
  }
  expect(zone.beliefsOf("account-2")).toMatchObject([{ edge: land.bridge.id }]);
  expect(away.at(-1)).toBeGreaterThan(Math.min(...away) + 10);
});
