// Throngs so great that those who only creep take their steps in turns.
import { expect, test } from "vitest";
import { distance } from "../src/base/point.ts";
import { arena, closest, placesOf } from "./support/crowds.ts";
import { drawRows } from "./support/grounds.ts";

test("a great throng gets through a gate in turns, and nobody is squeezed, hurried or left waiting half way", () => {
  const rows = drawRows(70, 30, (x, y) => (x === 34 && Math.abs(y - 15) > 4 ? "#" : "."));
  const { terrain, zone, spawn } = arena(rows);
  const target = spawn("walker", 68, 15);
  let units = Array.from({ length: 750 }, (_, i) => spawn("solid", 8 + Math.floor(i / 30), i % 30));
  for (const unit of units) unit.follow(target, { within: 1 });
  let [longest, tightest, mostResting] = [0, Infinity, 0];
  while (units.length > 0 && zone.tick < 1800) {
    const before = placesOf(units);
    zone.step();
    const steps = placesOf(units).map((at, i) => distance(at, before[i]));
    longest = Math.max(longest, ...steps);
    mostResting = Math.max(mostResting, steps.filter((step) => step === 0).length / 750);
    if (zone.tick % 25 > 0) continue;
    if (zone.tick % 100 === 0) tightest = Math.min(tightest, closest(units));
    expect(units.filter(({ x, y }) => terrain.isBlocked(x, y))).toEqual([]);
    for (const unit of units) if (unit.x > 40) unit.remove();
    units = units.filter(({ removed }) => !removed);
  }
  expect(mostResting).toBeGreaterThan(0.5);
  expect(units).toHaveLength(0);
  expect(longest).toBeLessThan(4 / 20 + 1e-9);
  expect(tightest).toBeGreaterThan(0.85 * 0.6);
});
