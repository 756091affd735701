import { expect, test } from "vitest";
import {
  dijkstra,
  keyOf,
  pick,
  randomEdit,
  randomFeature,
  randomMover,
  randomNode,
  randomTerrain,
} from "../../../test/support/search-oracle.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { Searcher } from "./searcher.ts";

const WORLDS = Number(process.env.SEARCH_WORLDS ?? 25);

/** Walks a route with a sweep, and returns what it cost. */
function walkedCost(agent, { points }, note) {
  const { walk } = agent;
  const sweep = new Sweep(agent);
  let cost = 0;
  for (let i = 1; i < points.length; i++) {
    const [a, b] = [points[i - 1], points[i]];
    const [from, to] = [a, b].map(({ x, y, layer }) => [agent.nodeOf(x), agent.nodeOf(y), layer]);
    if (b.via) {
      const leaps = walk
        .leapsAt(...from)
        .filter((leap) => `${[leap.x, leap.y, leap.layer]}` === `${to}` && leap.kind === b.via);
      expect(leaps, note).not.toEqual([]);
      cost += (Math.min(...leaps.map((leap) => leap.length)) * (walk.costAt(...from) + walk.costAt(...to))) / 2;
    } else {
      if (sweep.along(a.x, a.y, a.layer, b.x, b.y) !== b.layer) throw new Error(`${note}: segment ${i} is not clear.`);
      cost += sweep.cost;
    }
  }
  return cost;
}

/** A rock with a ragged edge, or a deck on a mound with ground beneath. */
function addRoundThing(random, terrain) {
  const { x: left, y: top, width, height } = terrain.bounds;
  const [middleX, middleY, radius] = [left + random.below(width), top + random.below(height), 3 + random.below(9)];
  const isRock = random.next() < 0.6;
  for (let y = Math.max(top, middleY - radius); y < Math.min(top + height, middleY + radius); y++) {
    for (let x = Math.max(left, middleX - radius); x < Math.min(left + width, middleX + radius); x++) {
      const inward = Math.ceil(radius - Math.hypot(x - middleX, y - middleY));
      const deck = inward < 3 && y < middleY ? [{ height: inward }] : [{}, { height: 3 }];
      if (inward > 0) terrain.setFloors(x, y, isRock ? [{ blocked: true }] : deck);
    }
  }
}

function worldOf(seed) {
  const random = new Random(1e6 + seed);
  const terrain = randomTerrain(random);
  for (let i = pick(random, [0, 0, 2, 5]); i > 0; i--) addRoundThing(random, terrain);
  const agent = new NavAgent(terrain, readMover(randomMover(random)));
  return { random, terrain, agent, searcher: new Searcher(agent.walk) };
}

/** Leaves the indexes in every state: missing, whole, half built, out of date and repaired. */
function* roundsIn(world, seed) {
  const { random, terrain, agent, searcher } = world;
  for (let round = 0; round < 3; round++) {
    if (random.next() < 0.4) searcher.prepare();
    for (let i = random.below(3); i > 0; i--) randomEdit(random, terrain);
    searcher.improve(pick(random, [0, 500, 1e6]));
    const from = randomNode(random, agent);
    if (from) yield { ...world, from, note: `seed ${seed}, round ${round}` };
    searcher.validate();
  }
}

function finish(paused, slice, between = () => {}) {
  for (let turns = 0; !paused.route; turns++) {
    if (turns > 50_000) throw new Error("The search never ended.");
    if (turns > 0) between();
    if (paused.advance(slice) > slice) throw new Error("The search overran its slice.");
  }
  return paused.route;
}

/** Routes cost what Dijkstra's do, smoothed ones no more, and regions agree. */
function checkCosts({ random, agent, searcher, from, note }, reached) {
  for (let i = 0; i < 12; i++) {
    const to = randomNode(random, agent) ?? from;
    const best = reached.get(keyOf(to))?.cost;
    expect([undefined, best !== undefined], note).toContain(searcher.canReach(from, to));
    for (const smooth of [false, true]) {
      const request = { agent, from, to, nearest: false, smooth };
      const route = i % 3 ? searcher.search(request, Infinity) : finish(searcher.begin(request), 7);
      expect(route.status, note).toBe(best === undefined ? "no-route" : "found");
      if (best === undefined) continue;
      expect([keyOf(route.points[0]), keyOf(route.points.at(-1))], note).toEqual([keyOf(from), keyOf(to)]);
      const excess = walkedCost(agent, route, note) - best;
      expect(smooth ? excess : Math.abs(excess), note).toBeLessThan(1e-3 + best * 1e-6);
    }
  }
}

/** Routes stay the cheapest while single cells change under indexes that are only repaired. */
function checkRepairs({ random, terrain, agent, searcher, from, note }) {
  const { x, y, width, height } = terrain.bounds;
  searcher.prepare();
  for (let i = 1 + random.below(6); i > 0; i--) {
    const floors = pick(random, [[{}], [{ cost: 0.5 }], randomFeature(random), randomFeature(random)]);
    terrain.setFloors(x + random.below(width), y + random.below(height), floors);
  }
  if (!agent.walk.isOpen(agent.nodeOf(from.x), agent.nodeOf(from.y), from.layer)) return;
  const reached = dijkstra(agent, from);
  for (let i = 0; i < 30; i++) {
    const to = randomNode(random, agent) ?? from;
    const { cost } = searcher.search({ agent, from, to, nearest: false, smooth: false }, Infinity);
    expect(cost, note).toBeCloseTo(reached.get(keyOf(to))?.cost ?? Infinity, 2);
  }
}

/** Routes between any two points where the body fits are clear, whatever the allowance. */
function checkAllowances({ random, agent, searcher, from: node, note }) {
  const nudge = ({ x, y, layer }) => agent.fit(x + random.between(-0.5, 0.49), y + random.between(-0.5, 0.49), layer);
  for (let i = 0; i < 12; i++) {
    const [from, to] = [nudge(node), nudge(randomNode(random, agent) ?? node)];
    const request = { agent, from, to, nearest: i % 4 === 0, smooth: i % 3 > 0 };
    const maxNodes = pick(random, [0, 1, 9, 60, 256, 4096]);
    const route = searcher.search(request, maxNodes);
    expect(route.nodes, note).toBeLessThanOrEqual(maxNodes);
    if (route.status !== "partial") expect(route.status, note).toBe(searcher.search(request, Infinity).status);
    if (route.status === "no-route") continue;
    expect(keyOf(route.points[0]), note).toBe(keyOf(from));
    if (route.status === "found") expect(keyOf(route.points.at(-1)), note).toBe(keyOf(to));
    walkedCost(agent, route, note);
  }
}

/** Nearest ends at the reachable node nearest the goal, by the cheapest way. */
function checkNearest({ random, terrain, agent, searcher, from, note }, reached) {
  const { x, y, width, height } = terrain.bounds;
  for (let i = 0; i < 8; i++) {
    const point = { x: random.between(x - 9, x + width + 9), y: random.between(y - 9, y + height + 9) };
    const to = { ...point, layer: agent.layerOf(point) };
    const route = searcher.search({ agent, from, to, nearest: true, smooth: false }, Infinity);
    const node = { ...to, x: agent.centreOf(agent.nodeOf(to.x)), y: agent.centreOf(agent.nodeOf(to.y)) };
    expect(route.status, note).toBe(reached.has(keyOf(node)) ? "found" : "nearest");
    if (route.status === "found") continue;
    const end = route.points.at(-1);
    expect(distance(end, to), note).toBeCloseTo(
      Math.min(...[...reached.values()].map((spot) => distance(spot, to))),
      9,
    );
    expect(walkedCost(agent, route, note), note).toBeCloseTo(reached.get(keyOf(end)).cost, 2);
  }
}

/** A paused search ends though the map is edited at every pause, and its no-route is true. */
function checkPauses({ random, terrain, agent, searcher, from, note }) {
  const to = randomNode(random, agent) ?? from;
  const route = finish(searcher.begin({ agent, from, to, nearest: false, smooth: true }), 100, () => {
    randomEdit(random, terrain);
    searcher.improve(300);
  });
  expect(["found", "no-route"], note).toContain(route.status);
  if (route.status === "no-route") expect(dijkstra(agent, from).has(keyOf(to)), note).toBe(false);
}

// Making a world and its indexes is most of the work, so the checks share them.
test.each(Array.from({ length: WORLDS }, (_, seed) => seed))(
  "searches agree with Dijkstra's under edits: %i",
  (seed) => {
    const world = worldOf(seed);
    const checks = [checkCosts, checkAllowances, checkNearest];
    for (const round of roundsIn(world, seed)) {
      const reached = dijkstra(round.agent, round.from);
      // The first check meets the indexes as the round left them.
      checks.push(...checks.splice(0, 1));
      for (const check of checks) check(round, reached);
    }
    for (const check of [checkRepairs, checkRepairs, checkRepairs, ...(seed % 2 ? [] : [checkPauses])]) {
      const from = randomNode(world.random, world.agent);
      if (from) check({ ...world, from, note: `seed ${seed}` });
    }
    world.searcher.validate();
  },
);
