import { expect, test } from "vitest";
import { centre, scatteredWalls } from "../../../test/support/grounds.ts";
import { finish, KINDS, steps, stepUntil } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { createZone, findPath } from "../../index.ts";

function thicket(search) {
  const terrain = scatteredWalls(new Random(2), 200, 0.2);
  for (const corner of [0, 194])
    for (let i = 0; i < 36; i++) terrain.setBlocked(corner + (i % 6), corner + Math.floor(i / 6), false);
  const [from, to] = [centre(2, 2), centre(197, 197)];
  expect(findPath(terrain, from, to).status).toBe("found");
  return { zone: createZone({ terrain, kinds: KINDS, search: { indexNodesPerTick: 0, ...search } }), from, to };
}

test("a search pauses across ticks within its budget, survives edits, and is not cut short", () => {
  const { zone, from, to } = thicket({ journeyNodesPerTick: 300 });
  const horse = zone.spawn("horse", { at: from });
  const order = horse.travelTo(to);
  const random = new Random(4);
  const waited = stepUntil(
    zone,
    () => horse.x !== from.x || order.end,
    5000,
    () => {
      expect(zone.stats.journeys.nodesLastTick).toBeLessThanOrEqual(300);
      expect(zone.stats.search.nodesLastTick).toBe(0);
      zone.terrain.setBlocked(20 + random.below(160), 20 + random.below(160), false);
    },
  );
  expect(waited).toBeGreaterThan(10);
  expect(finish(zone, order, 5000)).toBe("arrived");
});

test("journeys are served longest wait first, and waiting is not being stuck", () => {
  const { zone, from, to } = thicket({ journeyNodesPerTick: 120 });
  const horses = Array.from({ length: 12 }, () => zone.spawn("horse", { at: from }));
  const orders = horses.map((horse) => horse.travelTo(to));
  const started = new Set();
  stepUntil(
    zone,
    () => started.size === 12,
    20_000,
    () => {
      for (const horse of horses) if (distance(horse, from) > 0) started.add(horse);
    },
  );
  expect(zone.tick).toBeGreaterThan(600);
  expect([...started].map(({ id }) => id)).toEqual(horses.map(({ id }) => id));
  expect(finish(zone, orders[11])).toBe("arrived");
});

test("clicks start within 4 ticks whatever waits, and neither budget starves the other", () => {
  const { zone, from, to } = thicket({ journeyNodesPerTick: 2048, nodesPerTick: 2048 });
  const prey = zone.spawn("walker", { at: to });
  for (let i = 0; i < 200; i++) {
    zone.spawn("walker", { at: from }).travelTo(to);
    zone.spawn("walker", { at: from }).patrol([from, prey]);
  }
  steps(zone, 3);
  const players = Array.from({ length: 20 }, (_, i) => zone.spawn("horse", { at: from, owner: `player ${i}` }));
  const clicks = players.map((player) => player.travelTo(to));
  steps(zone, 4, () => expect(zone.stats.search.nodesLastTick).toBeGreaterThan(0));
  expect(players.filter((player) => distance(player, from) > 0.1)).toHaveLength(20);
  expect(zone.stats.journeys.waiting).toBeGreaterThan(100);
  expect(finish(zone, clicks[19], 5000)).toBe("arrived");
});

test("with a journey budget of 0 a traveller goes straight, and is stuck at a wall", () => {
  const { zone, from, to } = thicket({ journeyNodesPerTick: 0 });
  const walker = zone.spawn("walker", { at: from });
  expect([finish(zone, walker.travelTo(centre(4, 3))), finish(zone, walker.travelTo(to))]).toEqual([
    "arrived",
    "stuck",
  ]);
});
