// Many solids of one owner go about a house of twelve rooms, whose doors are one cell wide.
import { expect, test } from "vitest";
import { Random } from "../src/base/random.ts";
import { createZone, Terrain } from "../src/index.ts";
import { crowdFamilies, housePlan } from "./support/crowd-families.ts";
import { playScenario, range } from "./support/scenarios.ts";

const kinds = {
  free: { speed: 4, solid: true },
  king: { speed: 4, solid: true, movement: "tiles-8" },
  mark: { speed: 4 },
};

function house(seed) {
  let state = seed * 7919;
  const next = () => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) | 0;
    return (state >>> 8) / 2 ** 24;
  };
  const plan = housePlan((count) => Math.floor(next() * count));
  const rows = range(23).map((y) =>
    range(31)
      .map((x) => plan.cellAt(x, y))
      .join(""),
  );
  const spot = () => {
    const [x, y] = plan.spot();
    return { x: x + 0.5, y: y + 0.5 };
  };
  return { zone: createZone({ terrain: Terrain.fromRows(rows), kinds }), spot };
}

function play(seed, how) {
  const { zone, spot } = house(seed);
  const marks = range(9).map(() => zone.spawn("mark", { at: spot() }));
  const orders = range(36).map((i) => {
    const body = zone.spawn(i % 2 ? "king" : "free", { at: spot(), owner: "ada" });
    return how === "chase" ? body.follow(marks[i % 9], { within: 2.5, once: true }) : body.travelTo(spot());
  });
  while (zone.tick < 2400 && orders.some(({ end }) => !end)) zone.step();
  return new Set(orders.map(({ end }) => end?.reason));
}

test.each([
  ...[21, 28, 36, 39, 317, 331].map((seed) => ["travel", seed]),
  ...[1, 2, 3, 6, 10, 35, 73, 96, 139].map((seed) => ["chase", seed]),
])("everyone gets there (%s, seed %i)", (how, seed) => {
  expect([...play(seed, how)]).toEqual(["arrived"]);
});

test("nobody circles between a pillar and an idler", () => {
  playScenario(crowdFamilies["a host goes about its house"], 25);
});

test.each([1, 2, 3])("solids that give way among pillars never clip one (seed %i)", (seed) => {
  const random = new Random(seed);
  const terrain = Terrain.fromRows(
    range(30).map(() =>
      range(30)
        .map(() => (random.below(6) ? "." : "#"))
        .join(""),
    ),
  );
  const zone = createZone({ terrain, kinds, seed });
  const bodies = range(900)
    .map((i) => ({ x: (i % 30) + 0.5, y: Math.floor(i / 30) + 0.5 }))
    .filter(({ x, y }) => !terrain.isBlocked(x, y) && random.below(7) === 0)
    .map((at) => zone.spawn("free", { at }));
  for (const body of bodies) body.wander({ radius: 10 });
  const rim = range(16).map((i) => ({
    dx: 0.29 * Math.cos((i * Math.PI) / 8),
    dy: 0.29 * Math.sin((i * Math.PI) / 8),
  }));
  const blocked = range(32).map((y) => range(32).map((x) => terrain.isBlocked(x - 0.5, y - 0.5)));
  const clips = ({ x, y }) => rim.some(({ dx, dy }) => blocked[Math.floor(y + dy) + 1][Math.floor(x + dx) + 1]);
  while (zone.tick < 500) {
    zone.step();
    expect(bodies.filter(clips).map(({ x, y }) => [x, y])).toEqual([]);
  }
});
