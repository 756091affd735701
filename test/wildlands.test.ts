// Wildlands with nobody logged in.
import { afterAll, expect, test } from "vitest";
import { testWorld } from "wayfare/testing";
import wildlands from "../examples/wildlands/game.ts";
import { distance, nearestFirst } from "../examples/wildlands/geometry.ts";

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
