import { expect, test } from "vitest";
import { centre, drawRows } from "../../../test/support/grounds.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { VoxelTerrain } from "../../terrain/voxel-terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import { Searcher } from "./searcher.ts";

const spot = (x, y) => ({ ...centre(x, y), layer: 0 });

function finish(paused) {
  while (!paused.route) paused.advance(100);
  return paused.route;
}

test.each([0, 1, 2])("a search that is cut short after an edit follows no junction that has moved: %i", (seed) => {
  const random = new Random(seed);
  const isRock = (x, y) => x > 1 && x < 28 && y % 2 === 0 && random.next() < 0.4;
  const terrain = Terrain.fromRows(drawRows(96, 32, (x, y) => (x === 48 || isRock(x, y) ? "#" : ".")));
  const agent = new NavAgent(terrain, readMover());
  const searcher = new Searcher(agent.walk);
  searcher.prepare();
  const paused = searcher.begin({ agent, from: spot(0, 0), to: spot(30, 31), nearest: false, smooth: true }, 24);
  paused.advance(21);
  expect(paused.route).toBeUndefined();
  // The rocks move beyond the wall, and their junctions' numbers go with them.
  for (const left of [0, 66]) {
    for (let i = 0; i < 28 * 32; i++) terrain.setBlocked(left + (i % 28), Math.floor(i / 28), left > 0 && i % 5 === 0);
    searcher.improve(UNLIMITED);
  }
  expect(finish(paused).points.filter(({ x }) => x > 48)).toEqual([]);
});

test.each([
  ["other searches find", (searcher, request) => searcher.search({ ...request, from: spot(1, 2) }, Infinity)],
  ["a whole index finds", (searcher) => searcher.prepare()],
])("a cheap detour is taken when %s the cheap ground during a pause", (_, meanwhile) => {
  const blockAt = (x, y, z) => (x === 64 && y < 3 ? "solid" : z > 0 ? "air" : y === 36 ? { cost: 0.1 } : "solid");
  const terrain = VoxelTerrain.fromBlocks({ bounds: { x: 0, y: 0, width: 128, height: 40 }, maxZ: 3, blockAt });
  const agent = new NavAgent(terrain, readMover());
  const searcher = new Searcher(agent.walk);
  const request = { agent, from: spot(1, 1), to: spot(126, 1), nearest: false, smooth: true };
  const paused = searcher.begin(request);
  paused.advance(12);
  meanwhile(searcher, request);
  expect(finish(paused).cost).toBeCloseTo(searcher.search(request, Infinity).cost, 4);
});

test.each([
  [10, 5, true],
  [5, 10, false],
])("a paused question notices a wall that moves from %i to %i, past its start", (before, after, answer) => {
  const terrain = Terrain.fromRows(drawRows(320, 8, (x) => (x === before ? "#" : ".")));
  const searcher = new Searcher(new NavAgent(terrain, readMover()).walk);
  const budget = Object.assign(new Budget(), { left: 1 });
  const question = searcher.reaches(spot(8, 5), spot(310, 5), budget);
  expect(question.next().done).toBe(false);
  for (let y = 0; y < 8; y++) {
    terrain.setBlocked(before, y, false);
    terrain.setBlocked(after, y, true);
  }
  budget.left = UNLIMITED;
  expect(question.next().value).toBe(answer);
});

test("a paused flood does the same work whichever chunks another fork has made", () => {
  const workOf = (hasSibling) => {
    const rows = drawRows(640, 32, (x, y) => (x === 60 ? "#" : x === 610 && y === 5 ? "j" : "."));
    const map = Terrain.fromRows(rows, { j: { jumps: [{ dx: 3, dy: 0 }] } });
    if (hasSibling) new NavAgent(map.fork(), readMover()).walk.chunkOf(610, 5);
    const terrain = map.fork();
    const agent = new NavAgent(terrain, readMover());
    const to = { x: -50_000, y: 5, layer: NO_LAYER };
    const paused = new Searcher(agent.walk).begin({ agent, from: spot(5, 5), to, nearest: true, smooth: false }, 6000);
    for (let turn = 0; !paused.route; turn++) {
      paused.advance(400);
      terrain.setBlocked(598, 5, turn % 2 === 0);
    }
    return paused.route;
  };
  expect(workOf(true)).toEqual(workOf(false));
});
