import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, openZone, riverWorld, steps } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";

test("with nearest, a traveller who knows of no bridge goes up to the river", () => {
  const { zone, home, market } = riverWorld();
  for (const bridge of ["nw-ne", "sw-se"]) zone.setEdgeBlocked(bridge, true);
  zone.setOmniscient("ada", true);
  const rider = zone.spawn("horse", { at: home, owner: "ada" });
  expect(finish(zone, rider.travelTo(market, { nearest: true }), 3000)).toBe("nearest");
  expect(distance(rider, centre(391, 40))).toBeLessThan(16);
});

test("a paused traveller stays paused when a wall is built on it", () => {
  const zone = openZone();
  const walker = zone.spawn("walker", { at: centre(2, 2) });
  const order = walker.travelTo(centre(30, 2));
  steps(zone, 20);
  walker.pause();
  zone.terrain.setBlocked(walker.x, walker.y, true);
  steps(zone, 1);
  const { x, y } = walker;
  steps(zone, 100);
  expect([walker.x, walker.y, order.end]).toEqual([x, y, undefined]);
  walker.resume();
  expect(finish(zone, order)).toBe("arrived");
});

test("a traveller that is jostled off its trail at one place again and again ends as stuck", () => {
  const zone = openZone(40, 40, { kinds: { snail: { speed: 1 } } });
  const snail = zone.spawn("snail", { at: { x: 5.5, y: 5.5 } });
  const { population, movement } = zone.simulation;
  const slot = population.table.slotOf(snail.id);
  zone.every(2000, () => {
    movement.walking.drop(slot);
    population.moveTo(slot, 5.5, 5.5, 0);
    movement.orders.tell(slot, "onTrailBroken");
  });
  expect(finish(zone, snail.travelTo({ x: 30.5, y: 5.5 }))).toBe("stuck");
});

test("a tile mover that dies in the middle of a step lies on a tile", () => {
  const zone = openZone(40, 40, { kinds: { guard: { speed: 4, movement: "tiles-4" } } });
  const guard = zone.spawn("guard", { at: centre(5, 5) });
  guard.travelTo(centre(30, 5));
  steps(zone, 6);
  expect(guard.x).toBeCloseTo(6.7);
  guard.kill();
  expect(guard).toMatchObject(centre(6, 5));
});

test.each([
  ["just short of its middle", 398, 415],
  ["just past its middle", 402, 385],
])("one who stands on a closed bridge, %s, goes round by the other", (_, fromX, toX) => {
  const { zone } = riverWorld();
  zone.setEdgeBlocked("nw-ne", true);
  const rider = zone.spawn("horse", { at: centre(fromX, 40) });
  let farthest = 0;
  const reason = finish(zone, rider.travelTo(centre(toX, 40)), 4000, () => (farthest = Math.max(farthest, rider.y)));
  expect([reason, farthest > 400]).toEqual(["arrived", true]);
});

test.each([
  ["from its very middle to a bank", 400, 415],
  ["from its very middle to a far town", 400, 600],
  ["up to its middle", 385, 398],
])("a closed bridge can be walked %s", (_, fromX, toX) => {
  const { zone } = riverWorld();
  zone.setEdgeBlocked("nw-ne", true);
  const rider = zone.spawn("horse", { at: centre(fromX, 40) });
  expect(finish(zone, rider.travelTo(centre(toX, 40)), 2 * (toX - fromX) + 20)).toBe("arrived");
});

test.each([40, 200])("a flier passes over a closed bridge without a pause, on a trip of %i m", (metres) => {
  const { zone } = riverWorld({ kinds: { crow: { speed: 10, flies: true } } });
  zone.setEdgeBlocked("nw-ne", true);
  const crow = zone.spawn("crow", { at: centre(400 - metres / 2, 40) });
  expect(finish(zone, crow.travelTo(centre(400 + metres / 2, 40)), 2 * metres + 3)).toBe("arrived");
});
