import { expect, test } from "vitest";
import { pick, randomNode } from "../../../test/support/search-oracle.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import type { Route } from "../grid/route.ts";
import { Searcher } from "./searcher.ts";

const WORLDS = Number(process.env.SEARCH_WORLDS ?? 4);

const FEATURES: CellSpec[][] = [
  [{ blocked: true }],
  [{}],
  [{ cost: 0.5 }],
  [{ cost: 3 }],
  [{ oneWay: ["east"] }],
  [{}, { height: 3 }],
];

/** Round rocks on a slope, 48 cells each way across the corner of four plots. */
function rocks(random: Random, cellSize: number): Terrain {
  const side = 48 * cellSize;
  const middles = Array.from({ length: 9 }, () => ({
    x: (random.next() - 0.5) * side,
    y: (random.next() - 0.5) * side,
  }));
  const cellAt = (x: number, y: number) => ({
    blocked: middles.some((middle, i) => distance(middle, { x, y }) < (1 + i / 2) * cellSize),
    height: x / 16,
    rise: { x: cellSize / 16, y: 0 },
  });
  const bounds = { x: -side / 2, y: -side / 2, width: side, height: side };
  return Terrain.fromFunction(bounds, cellAt, { cellSize, cheapestCost: 1 });
}

function anywhere(random: Random, agent: NavAgent): NavPosition {
  const { x, y, layer } = randomNode(random, agent) as NavPosition;
  const nudge = () => random.between(-0.5, 0.49) * agent.cellSize;
  return agent.fit(x + nudge(), y + nudge(), layer);
}

/** What the route costs, which must be clear and on the ground. */
function walkedCost(agent: NavAgent, { points }: Route, note: string): number {
  const sweep = new Sweep(agent);
  return points.slice(1).reduce((cost, b, i) => {
    const a = points[i];
    expect(sweep.along(a.x, a.y, a.layer, b.x, b.y), note).toBe(b.layer);
    expect(b.z, note).toBeCloseTo(agent.levelAt(b.x, b.y, b.layer), 6);
    return cost + sweep.cost;
  }, 0);
}

test("smoothed routes on fine cells are clear, no dearer than the grid's and within their allowance, through edits", () => {
  for (let seed = 0; seed < WORLDS; seed++) {
    const random = new Random(seed);
    const terrain = rocks(random, 0.25);
    const agent = new NavAgent(terrain, readMover({ radius: pick(random, [0.1, 0.3, 0.4]) }));
    const searcher = new Searcher(agent.walk);
    searcher.prepare();
    for (let trip = 0; trip < 40; trip++) {
      const note = `seed ${seed}, trip ${trip}`;
      if (trip % 10 === 9) {
        const floors = pick(random, FEATURES);
        terrain.setFloors(random.between(-6, 6), random.between(-6, 6), floors);
      }
      const request = {
        agent,
        from: anywhere(random, agent),
        to: anywhere(random, agent),
        nearest: false,
        smooth: true,
      };
      const maxNodes = pick(random, [40, 400, Infinity, Infinity]);
      const route = searcher.search(request, maxNodes);
      const onGrid = searcher.search({ ...request, smooth: false }, Infinity);
      searcher.improve(1e5);
      if (trip % 20 === 19) searcher.validate();
      expect(route.nodes, note).toBeLessThanOrEqual(maxNodes);
      const cost = walkedCost(agent, route, note);
      if (route.status === "partial" && maxNodes < Infinity) continue;
      expect(route.status, note).toBe(onGrid.status);
      if (route.status !== "found") continue;
      expect(route.points[0], note).toMatchObject(request.from);
      expect(route.points.at(-1), note).toMatchObject(request.to);
      if (maxNodes === Infinity) expect(cost, note).toBeLessThan((onGrid.cost as number) + 1e-4);
    }
  }
});

test.each([1, 0.25])(
  "on cells of %f m, searches earn the areas that shorten them, and again after an edit",
  (cellSize) => {
    const isWall = (x: number, y: number) => Math.abs(x / cellSize - 30 + y / cellSize / 3) < 3 && y / cellSize < 40;
    const bounds = { x: 0, y: 0, width: 60 * cellSize, height: 60 * cellSize };
    const terrain = Terrain.fromFunction(bounds, (x, y) => ({ blocked: isWall(x, y) }), { cellSize, cheapestCost: 1 });
    const agent = new NavAgent(terrain, readMover({ radius: 0.1 }));
    const searcher = new Searcher(agent.walk);
    const [from, to] = [5.5, 50.5].map((x) => ({ x: x * cellSize, y: 10.5 * cellSize, layer: 0 }));
    // A route's cost is that before smoothing, so only one that was found at any angle costs its length.
    const isAnyAngle = (): boolean => {
      const { cost, length } = searcher.search({ agent, from, to, nearest: false, smooth: true }, Infinity);
      return Math.abs((cost as number) - length) < 1e-3;
    };
    for (let round = 0; round < 2; round++) {
      expect(isAnyAngle()).toBe(false);
      for (let i = 0; i < 70; i++) {
        while (searcher.improve(1e4) > 0);
        isAnyAngle();
      }
      expect(isAnyAngle()).toBe(true);
      terrain.setBlocked(55 * cellSize, 55 * cellSize, round === 0);
    }
  },
);
