import { expect, test } from "vitest";
import { centre } from "../../test/support/grounds.ts";
import { KINDS, openZone, steps } from "../../test/support/zones.ts";

test("thousands of listeners may each give an order, without one running inside another", () => {
  const zone = openZone(100, 100);
  let [depth, deepest, heard] = [0, 0, 0];
  zone.on("timer", ({ entity }) => {
    deepest = Math.max(deepest, ++depth);
    entity.stop();
    heard++;
    depth--;
  });
  for (let i = 0; i < 5000; i++)
    zone.spawn("walker", { at: centre(i % 100, Math.floor(i / 100)) }).setTimer("bell", 50);
  steps(zone, 3);
  expect([heard, deepest]).toEqual([5000, 1]);
});

test("a hostile rule that changes the zone is refused", () => {
  const codes = new Set();
  const zone = openZone(40, 40, {
    kinds: { ...KINDS, wolf: { speed: 5, notices: 20 } },
    hostile: (_, other) => other.remove(),
    onError: (error) => codes.add(error.code),
  });
  const prey = zone.spawn("walker", { at: centre(8, 8), owner: "ada" });
  const wolf = zone.spawn("wolf", { at: centre(5, 5) });
  steps(zone, 40);
  expect([wolf.enemy, prey.removed, [...codes]]).toEqual([undefined, false, ["read-only"]]);
});

test("a nearest query whose filter removes entities gives one that is still there", () => {
  const zone = openZone();
  const [first, second, third] = [2, 4, 6].map((x) => zone.spawn("walker", { at: centre(x, 0) }));
  const where = (entity) => {
    if (entity === first) for (const doomed of [first, second]) doomed.remove();
    return true;
  };
  expect(zone.nearest(centre(0, 0), { where })).toBe(third);
});
