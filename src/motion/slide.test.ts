import { expect, test } from "vitest";
import { clearance, scatteredWalls } from "../../test/support/grounds.ts";
import { distance } from "../base/point.ts";
import { Random } from "../base/random.ts";
import { Terrain } from "../terrain/terrain.ts";
import { readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";
import { Sweep } from "../terrain/walk/sweep.ts";
import { slide } from "./slide.ts";

test("a body pressed against a wall slides along it", () => {
  const agent = new NavAgent(Terrain.fromRows(["#####", ".....", "....."]), readMover());
  const body = { x: 0.5, y: 1.5, layer: 0 };
  slide(agent, body, 2, -2);
  expect(body.x).toBeCloseTo(2.5);
  expect(body.y).toBeCloseTo(1.3);
});

test("a body walks off a ledge but not back up", () => {
  const agent = new NavAgent(Terrain.fromRows(["^^.."], { "^": { height: 2 } }), readMover());
  const body = { x: 0.5, y: 0.5, layer: 0 };
  slide(agent, body, 3, 0);
  expect(body.x).toBeCloseTo(3.5);
  slide(agent, body, -3, 0);
  expect(body.x).toBeCloseTo(2.3);
});

test.each([0.05, 0.3, 0.5, 0.9, 1.2])("a body of radius %f never overlaps a wall or overshoots", (radius) => {
  const random = new Random(7);
  const terrain = scatteredWalls(random, 40, radius > 0.5 ? 0.04 : 0.25);
  const agent = new NavAgent(terrain, readMover({ radius }));
  const sweep = new Sweep(agent);
  let clearSweeps = 0;
  for (let walk = 0; walk < 100; walk++) {
    const body = agent.nearestFreeSpot({ x: random.between(0, 40), y: random.between(0, 40) }, 40);
    for (let move = 0; move < 100; move++) {
      const before = { ...body };
      const [dx, dy] = [random.between(-0.8, 0.8), random.between(-0.8, 0.8)];
      const clear = sweep.along(body.x, body.y, 0, body.x + dx, body.y + dy) === 0;
      slide(agent, body, dx, dy);
      expect(clearance(terrain, body, radius)).toBeGreaterThan(radius - 1e-3);
      expect(distance(before, body)).toBeLessThan(Math.hypot(dx, dy) + 1e-9);
      if (!clear) continue;
      clearSweeps++;
      expect(distance(body, { x: before.x + dx, y: before.y + dy })).toBeLessThan(3e-3);
    }
  }
  expect(clearSweeps).toBeGreaterThan(1000);
});

test.each([0.5, 0.25, 0.125])("on cells of %f m, short moves come no nearer a wall than a long one", (cellSize) => {
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 8, height: 8 }, (x) => ({ blocked: x >= 4 }), { cellSize });
  for (const radius of [0.1, 0.2, 0.3, 0.45]) {
    const agent = new NavAgent(terrain, readMover({ radius }));
    const [thrown, nudged] = [0, 1].map(() => ({ x: 3, y: 4, layer: 0 }));
    slide(agent, thrown, 2, 0);
    for (let move = 0; move < 200; move++) slide(agent, nudged, 0.01, 0);
    expect(nudged.x).toBeCloseTo(thrown.x, 2);
  }
});
