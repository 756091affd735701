import { expect, it } from "vitest";
import { Random } from "../base/random.ts";
import { liftFor, pullFor } from "../motion/air.ts";
import { toUnits, UNITS } from "../motion/slide.ts";
import { Terrain } from "../terrain/terrain.ts";
import { readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";
import { JUMP, reachBetween, STILL, type SteeredBody, steerStep } from "./steering.ts";

const ROWS = ["........", ".#...|..", "....#|..", "..^^....", "..^^..#.", "........", "........"];
const LEGEND = { "|": { walls: ["west"] }, "^": { height: 2 } };
const MOVERS = [{}, { radius: 0 }, { radius: 0.5 }, { radius: 0.8 }, { movement: "tiles-4" }, { movement: "tiles-8" }];

const YARD = [".......", ".cc..r.", ".cc..r.", "...|...", ".s..hh.", "......#"];
const YARD_LEGEND = {
  c: { height: 1 },
  h: { height: 2.25 },
  r: { headroom: 2.5 },
  s: { height: 0.25, rise: { x: 0.125, y: 0 } },
  "|": { walls: ["west"] },
  "#": { blocked: true },
};
const JUMPERS = [
  [1, { climb: 0.4 }],
  [1, { climb: 0.4, radius: 0.8 }],
  [1, { climb: 0.4, movement: "tiles-8" }],
  [0.25, { climb: 0.4, drop: 0.5 }],
];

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

// Other steps mean another protocol.
it("gives the steps of the test vectors", async () => {
  const lines = [`ground ${JSON.stringify({ rows: ROWS, legend: LEGEND })}`];
  for (const mover of MOVERS) {
    let begun = false;
    walk(mover, 2, 90, ({ from, to, input, stride, solids }) => {
      if (!begun) lines.push(`start ${JSON.stringify({ mover, at: from, solids })}`);
      begun = true;
      lines.push(`  input ${input} stride ${stride} to ${to.x} ${to.y} ${to.layer}`);
    });
  }
  for (const [cellSize, mover] of JUMPERS) {
    const random = new Random(3);
    const cellAt = (x, y) => YARD_LEGEND[YARD[Math.floor(y)][Math.floor(x)]] ?? {};
    const agent = new NavAgent(
      Terrain.fromFunction({ x: 0, y: 0, width: 7, height: 6 }, cellAt, { cellSize }),
      readMover(mover),
    );
    const body: SteeredBody = toUnits(agent, agent.nearestFreeSpot({ x: 3.5, y: 2.5 }, 8));
    const pull = pullFor(20, 20);
    const lift = liftFor(1.5, pull);
    lines.push(`ground ${JSON.stringify({ rows: YARD, legend: YARD_LEGEND, cellSize })}`);
    lines.push(`start ${JSON.stringify({ mover, at: body, solids: [], pull, lift })}`);
    for (let [step, move] = [0, 0]; step < 150; step++) {
      if (step % 8 === 0) move = random.below(8) === 0 ? STILL : STILL - 1 - random.below(256);
      const input = move + (random.below(10) === 0 ? JUMP : 0);
      steerStep(body, input, { agent, stride: 1024, solids: [], pull, lift });
      const air = body.air ? ` air ${body.air.z} ${body.air.rise}` : "";
      lines.push(`  input ${input} stride 1024 to ${body.x} ${body.y} ${body.layer}${air}`);
    }
  }
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("../../test/fixtures/steering-steps.txt");
});
