import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, openZone, steps } from "../../../test/support/zones.ts";
import { createZone, Terrain } from "../../index.ts";

const kinds = {
  pet: { speed: 20 },
  wolf: { speed: 4 },
  townsman: { speed: 1, wakes: "in-view" },
  caravan: { speed: 2, wakes: "always" },
};

test("creatures sleep far from every anchor and view, and townsfolk wake only for a view", () => {
  const zone = openZone(2000, 200, { kinds, sleepBeyond: 100 });
  const locals = ["wolf", "townsman", "caravan"].map((kind) => zone.spawn(kind, { at: centre(1000, 100) }));
  for (const local of locals) local.wander({ radius: 10, maxPauseMs: 100 });
  const awake = () => {
    const before = locals.map(({ x }) => x);
    steps(zone, 40);
    return locals.filter(({ x }, i) => x !== before[i]).map(({ kind }) => kind);
  };
  expect(awake()).toEqual(["caravan"]);
  const pet = zone.spawn("pet", { at: centre(10, 100), owner: "ada" });
  finish(zone, pet.travelTo(centre(950, 100)));
  expect(awake()).toEqual(["wolf", "caravan"]);
  const connection = zone.connect({ send() {}, controls: pet, view: { radius: 80 } });
  expect(awake()).toEqual(["wolf", "townsman", "caravan"]);
  connection.close();
  pet.remove();
  zone.step();
  expect(awake()).toEqual(["caravan"]);
  expect(zone.stats).toMatchObject({ anchors: 0, chunks: { held: 0 } });
});

test("a sleeper has no timer and no trail, but a journey goes on", () => {
  const zone = openZone(500, 500, { kinds, sleepBeyond: 100 });
  for (let i = 0; i < 50; i++) zone.spawn("wolf", { at: centre(9 * i, 100) }).wander({ radius: 10 });
  steps(zone, 5);
  expect([zone.simulation.movement.orders.timers.size, zone.stats.walking, zone.stats.search.searches]).toEqual([
    0, 0, 0,
  ]);
  const wolf = zone.spawn("wolf", { at: centre(1, 1) });
  expect([finish(zone, wolf.travelTo(centre(90, 1))), wolf.asleep]).toEqual(["arrived", true]);
});

test("past the cap, the driven entity holds ground first, then travellers", () => {
  const zone = openZone(5000, 100, { kinds, sleepBeyond: 50, residency: { maxAnchors: 2 } });
  const pets = [0, 1, 2, 3].map((i) => zone.spawn("pet", { at: centre(500 + 1000 * i, 50), owner: "ada" }));
  const holding = () => {
    steps(zone, 2);
    return pets.flatMap((pet, i) => (pet.asleep ? [] : [i]));
  };
  expect(holding()).toEqual([0, 1]);
  pets[2].travelTo(centre(2900, 50));
  expect(holding()).toEqual([0, 2]);
  zone.connect({ send() {}, controls: pets[3], view: { radius: 10 } });
  expect(holding()).toEqual([2, 3]);
  pets[2].remove();
  pets.splice(2, 1);
  expect(holding()).toEqual([0, 2]);
});

test("a hold makes only a few chunks a tick, and unheld ones are evicted without their edits", () => {
  let made = 0;
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 40_000, height: 640 }, (x, y) => {
    if (x % 32 === 0 && y % 32 === 0) made++;
    return {};
  });
  const zone = createZone({ terrain, kinds, residency: { memoryCapMb: 1, anchorRadius: 64 } });
  terrain.setBlocked(5, 5, true);
  const pet = zone.spawn("pet", { at: centre(300, 300), owner: "ada" });
  let before = made;
  steps(zone, 30, () => {
    expect(made - before).toBeLessThanOrEqual(2);
    before = made;
  });
  expect(zone.stats.chunks.loaded).toBe(26);
  for (let x = 400; x < 3900; x += 100) finish(zone, pet.travelTo(centre(x, 300)));
  expect([made > 500, zone.stats.chunks.loaded < 60, terrain.isBlocked(5, 5)]).toEqual([true, true, true]);
});

test("a game's sense is told of the chunks that come near, and finds exactly who covers a point", () => {
  const zone = openZone(400, 400, { kinds });
  const told = [];
  const sense = zone.addSense({
    radius: 32,
    kinds: ["pet"],
    onNear: (_, chunks) => told.push(chunks.map(({ x }) => x)),
  });
  const pet = zone.spawn("pet", { at: centre(100, 100) });
  zone.spawn("wolf", { at: centre(100, 100) });
  finish(zone, pet.travelTo(centre(127, 100)));
  expect(told.map(({ length }) => length)).toEqual([9]);
  finish(zone, pet.travelTo(centre(129, 100)));
  expect(told[1]).toEqual([160, 160, 160]);
  expect([95, 96, 191, 192].map((x) => sense.covering({ x, y: 100 }).length)).toEqual([0, 1, 1, 0]);
});
