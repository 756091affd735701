import { expect, test } from "vitest";
import { drawRows } from "../../../test/support/grounds.ts";
import { dijkstra, keyOf, pick, randomNode } from "../../../test/support/search-oracle.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Budget, UNLIMITED } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";
import { Reachability } from "./reachability.ts";

const WORLDS = Number(process.env.SEARCH_WORLDS ?? 4);
const nodeOf = ({ x, y, layer }) => ({ x: Math.floor(x), y: Math.floor(y), layer });

function surveyed(terrain) {
  const { walk } = new NavAgent(terrain, readMover());
  const reachability = new Reachability(walk);
  const budget = new Budget();
  const survey = () => budget.grant(UNLIMITED, () => reachability.survey(new ChunkGrid(walk.bounds), budget));
  survey();
  return { survey, known: (x, y) => reachability.known({ x: 0, y: 0, layer: 0 }, { x, y, layer: 0 }) };
}

test.each([
  ["a pen is shut and opened", (x, y) => Math.max(Math.abs(x - 64), Math.abs(y - 64)) === 9, false],
  ["16 chunks get a rock each", (x, y) => x % 32 === 16 && y % 32 === 16, true],
])("%s for as much work on a large map as on a small one", (_, isEdited, isReached) => {
  const [small, large] = [192, 640].map((size) => {
    const terrain = Terrain.flat(size, size);
    const { survey, known } = surveyed(terrain);
    return [true, false].map((blocked) => {
      for (let y = 0; y < 128; y++) for (let x = 0; x < 128; x++) if (isEdited(x, y)) terrain.setBlocked(x, y, blocked);
      const work = survey();
      expect([known(64, 64), known(size - 1, size - 1)]).toEqual([isReached || !blocked, true]);
      return work;
    });
  });
  expect(large).toEqual(small);
});

test("answers stay right while gates between streets are shut, opened and made one-way", () => {
  const [size, plot] = [113, 16];
  const gates = [[{}], [{}], [{ blocked: true }], [{ blocked: true }], [{ oneWay: ["east"] }], [{ oneWay: ["north"] }]];
  for (let seed = 0; seed < WORLDS; seed++) {
    const random = new Random(seed);
    const terrain = Terrain.fromRows(drawRows(size, size, (x, y) => (x % plot && y % plot ? "#" : ".")));
    const agent = new NavAgent(terrain, readMover());
    const reachability = new Reachability(agent.walk);
    const budget = new Budget();
    const edit = () => {
      const place = [plot * random.below(8), plot * random.below(7) + pick(random, [1, 8, 15])];
      terrain.setFloors(...(random.next() < 0.5 ? place : place.reverse()), pick(random, gates));
    };
    for (let round = 0; round < 12; round++) {
      for (let i = pick(random, [1, 1, 3, 40]); i > 0; i--) edit();
      const slice = pick(random, [0, 0, 600, 3000]);
      budget.grant(slice, () => reachability.survey(new ChunkGrid(agent.walk.bounds), budget));
      const [from, ...goals] = Array.from({ length: 7 }, () => randomNode(random, agent)).filter(Boolean);
      const questions = goals.map((to) => ({ to, asking: reachability.ask(nodeOf(from), nodeOf(to), budget) }));
      let reached: ReturnType<typeof dijkstra> | undefined;
      for (let turn = 0; questions.length > 0; turn++) {
        if (turn % 5 === 4 && turn < 20) {
          edit();
          reached = undefined;
        }
        const { to, asking } = questions[0];
        budget.grant(150, () => {
          const { done, value } = asking.next();
          if (!done) return questions.push(questions.shift());
          questions.shift();
          if (![from, to].map(nodeOf).every(({ x, y }) => agent.walk.isOpen(x, y, 0))) return;
          reached ??= dijkstra(agent, from);
          expect(value, `seed ${seed}, round ${round}`).toBe(reached.has(keyOf(to)));
        });
      }
      reachability.validate();
    }
  }
});
