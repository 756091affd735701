import { expect, test } from "vitest";
import { randomNode } from "../../../test/support/search-oracle.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { Searcher } from "./searcher.ts";

test("a way that passes no junction keeps to its own side of a rock, from whichever end it was searched", () => {
  const blocked: string[] = [];
  for (let seed = 0; seed < 3; seed++) {
    const random = new Random(seed);
    const rocks = Array.from({ length: 7 }, () => ({ x: random.below(48), y: random.below(48) }));
    // With cheaper ground somewhere, no two straight runs are sure to be the best, so the graph is asked.
    const cellAt = (x: number, y: number) => ({
      blocked: x + y > 0 && rocks.some((rock, i) => distance(rock, { x, y }) < 2 + i / 2),
      cost: x + y === 0 ? 0.5 : 1,
    });
    const agent = new NavAgent(Terrain.fromFunction({ x: 0, y: 0, width: 48, height: 48 }, cellAt), readMover());
    const searcher = new Searcher(agent.walk);
    const sweep = new Sweep(agent);
    searcher.prepare();
    for (let trip = 0; trip < 200; trip++) {
      const [from, to] = [0, 1].map(() => randomNode(random, agent) as NavPosition);
      const { points } = searcher.search({ agent, from, to, nearest: false, smooth: false }, Infinity);
      const isClear = points.slice(1).every(({ x, y }, i) => sweep.along(points[i].x, points[i].y, 0, x, y) === 0);
      if (!isClear) blocked.push(`seed ${seed}, trip ${trip}`);
    }
  }
  expect(blocked).toEqual([]);
});
