import { expect, it } from "vitest";
import { Random } from "../base/random.ts";
import { toUnits, UNITS } from "../motion/slide.ts";
import { Terrain } from "../terrain/terrain.ts";
import { readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";
import { reachBetween, STILL, steerStep } from "./steering.ts";

const ROWS = ["........", ".#...|..", "....#|..", "..^^....", "..^^..#.", "........", "........"];
const LEGEND = { "|": { walls: ["west"] }, "^": { height: 2 } };
const MOVERS = [{}, { radius: 0 }, { radius: 0.5 }, { radius: 0.8 }, { movement: "tiles-4" }, { movement: "tiles-8" }];

function walk(mover, seed: number, steps: number, each): void {
  const random = new Random(seed);
  const agent = new NavAgent(Terrain.fromRows(ROWS, LEGEND), readMover(mover));
  const body = toUnits(agent, agent.nearestFreeSpot({ x: 3.5, y: 3.5 }, 8));
  const solids = [5, 7].map((x) => ({ x: x * UNITS, y: 22_000, reach: reachBetween(agent, 0.4) }));
  for (let [step, input, stride] = [0, 0, 0]; step < steps; step++) {
    if (step % 6 === 0) [input, stride] = [STILL - 1 - random.below(1500), 20 + random.below(2400)];
    const from = { ...body };
    steerStep(body, input, { agent, stride, solids, pull: 0, lift: 0 });
    each({ from, to: body, input, stride, solids });
  }
}

it.each(MOVERS)("keeps a mover %j on whole units and within its stride", (mover) => {
  let moved = 0;
  walk(mover, 1, 6000, ({ from, to, stride }) => {
    const gone = Math.hypot(to.x - from.x, to.y - from.y);
    // A tile mover may finish a tile with a 64th more.
    if (!Number.isInteger(to.x) || !Number.isInteger(to.y) || gone > stride * (mover.movement ? 65 / 64 : 1))
      expect.fail(JSON.stringify({ from, to, stride }));
    moved += gone / UNITS;
  });
  expect(moved).toBeGreaterThan(200);
});
