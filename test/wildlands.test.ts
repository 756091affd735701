import { expect, test } from "vitest";
import { distance, nearestFirst } from "../examples/wildlands/geometry.ts";
import { hostile, kinds } from "../examples/wildlands/kinds.ts";
import { generateLand } from "../examples/wildlands/maps/land.ts";
import { populate } from "../examples/wildlands/maps/population.ts";
import { createZone } from "../src/index.ts";

const land = generateLand({ progress() {} });

function wildlands() {
  const zone = createZone({ terrain: land.terrain.fork(), roads: land.roads, kinds, hostile, sleepBeyond: 200 });
  populate(zone, land);
  const run = (seconds) => {
    for (let tick = 0; tick < seconds * zone.tickRate; tick++) zone.step();
  };
  return { zone, run };
}

test("caravans keep travelling with nobody there, and some pass the capital", () => {
  const { zone, run } = wildlands();
  const caravans = zone.entities("caravan");
  const starts = caravans.map(({ x, y }) => ({ x, y }));
  expect(starts.filter((start) => distance(start, land.capital) < 200).length).toBeGreaterThanOrEqual(3);
  run(60);
  expect(caravans.filter((caravan, i) => distance(caravan, starts[i]) < 20)).toEqual([]);
});

test("wolves close in on a lone creature near their den, and go home when it leaves", () => {
  const { zone, run } = wildlands();
  const [den] = nearestFirst(
    land.places.filter(({ kind }) => kind === "den"),
    land.capital,
  );
  const pack = zone.within(den, 30).filter(({ kind }) => kind === "wolf");
  expect(pack.length).toBeGreaterThanOrEqual(3);
  const stag = zone.spawn("stag", { at: { x: den.x + 15, y: den.y }, owner: "account-1" });
  run(20);
  expect(pack.filter((wolf) => distance(wolf, stag) < 5).length).toBeGreaterThanOrEqual(2);
  stag.travelTo(land.capital);
  run(40);
  expect(Math.max(...pack.map((wolf) => distance(wolf, den)))).toBeLessThan(70);
});

test("a stag sent over the river sees the fallen bridge and turns back, in time for a newcomer's first minute", () => {
  const { zone, run } = wildlands();
  const stag = zone.spawn("stag", { at: land.capital, owner: "account-1" });
  stag.travelTo(land.bridge.beyond);
  run(3);
  zone.setEdgeBlocked(land.bridge.id, true);
  expect(zone.beliefsOf("account-1")).toEqual([]);
  const away = Array.from({ length: 37 }, () => {
    run(1);
    return distance(stag, land.bridge);
  });
  expect(zone.beliefsOf("account-1")).toMatchObject([{ edge: land.bridge.id }]);
  expect(away.at(-1)).toBeGreaterThan(Math.min(...away) + 10);
});
