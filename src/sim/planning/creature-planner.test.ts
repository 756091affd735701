import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { finish, openZone, steps } from "../../../test/support/zones.ts";
import { CreaturePlanner } from "./creature-planner.ts";
import { DEFAULT_BUDGETS } from "./search-budgets.ts";

const kinds = { wolf: { speed: 4 }, townsman: { speed: 1, searchClass: "town" } };

/** A planner over searches that end as `status` says once they have used `needs` nodes, or else a whole allowance. */
function rig(budgets, status = () => "found", needs = undefined) {
  const zone = openZone(40, 40, { kinds });
  const { simulation } = zone;
  const served = [];
  const searchers = {
    *searchWithin(budget, { from, to }, maxNodes) {
      yield* budget.pay(needs ?? maxNodes);
      served.push({ tick: simulation.clock.tick, who: to.who, maxNodes });
      const points = Array.from({ length: 50 }, () => from);
      return { status: status(), points, length: 0, nodes: needs ?? maxNodes };
    },
  };
  const planner = new CreaturePlanner(simulation, simulation.movement.walking, searchers, {
    ...DEFAULT_BUDGETS,
    ...budgets,
  });
  const ask = (who, { kind = "wolf", idle = false, onRoute = () => {} } = {}) => {
    const slot = simulation.population.table.slotOf(zone.spawn(kind, { at: centre(1, 1) }).id);
    const request = {
      idle,
      goalOf: () => ({ x: 30, y: 30, layer: 0, who }),
      onRoute: (_, route) => onRoute(again, route),
    };
    const again = () => planner.request(slot, request);
    again();
    return again;
  };
  const run = (ticks) => {
    for (let i = 0; i < ticks; i++) {
      simulation.clock.tick++;
      planner.serve();
      expect(planner.nodesLastTick).toBeLessThanOrEqual(planner.budgets.nodesPerTick);
    }
  };
  return { planner, served, ask, run };
}

test("requests run in the order asked, and one who asks again keeps its one place", () => {
  const { planner, served, ask, run } = rig({ nodesPerTick: 250, nodesPerSearch: 100 }, undefined, 100);
  const again = ["a", "b", "c", "d", "e"].map((who) => ask(who));
  again[2]();
  run(1);
  expect([planner.waiting, planner.longestWait, planner.searchesLastTick]).toEqual([3, 1, 2]);
  again[0]();
  run(3);
  expect(served.map(({ who, tick }) => who + tick)).toEqual(["a1", "b1", "c2", "d2", "e2", "a3"]);
  expect([planner.searches, planner.waiting]).toEqual([6, 0]);
});

test("failures double the allowance up to 8 times and the wait from 1 s to 8 s, until one succeeds", () => {
  let status = "partial";
  const { served, ask, run } = rig({ nodesPerSearch: 100 }, () => status);
  ask("a", { onRoute: (again) => again() });
  run(461);
  expect(served.map(({ maxNodes }) => maxNodes)).toEqual([100, 200, 400, 800, 800, 800]);
  expect(served.map(({ tick }) => tick)).toEqual([1, 21, 61, 141, 301, 461]);
  status = "found";
  run(161);
  expect(served.slice(6).map(({ tick, maxNodes }) => [tick, maxNodes])).toEqual([
    [621, 800],
    [622, 100],
  ]);
});

test("a wanderer gets a quarter and never more, and no allowance passes the tick's budget", () => {
  const { served, ask, run } = rig({ nodesPerTick: 500, nodesPerSearch: 1000 }, () => "no-route");
  ask("hunter", { onRoute: (again) => again() });
  ask("wanderer", { idle: true, onRoute: (again) => again() });
  run(200);
  const allowances = (name) => new Set(served.filter(({ who }) => who === name).map(({ maxNodes }) => maxNodes));
  expect([allowances("wanderer"), allowances("hunter")]).toEqual([new Set([250]), new Set([500])]);
});

test("a greedy class gets three quarters while another waits, and all of it otherwise", () => {
  const { planner, served, ask, run } = rig({ nodesPerTick: 800, nodesPerSearch: 100 });
  for (let i = 0; i < 40; i++) ask("t", { kind: "townsman" });
  for (let i = 0; i < 3; i++) ask("w");
  run(1);
  expect(planner.classes.map(({ name, nodesLastTick }) => [name, nodesLastTick])).toEqual([
    ["default", 200],
    ["town", 600],
  ]);
  run(2);
  expect(served.map(({ who }) => who).join("")).toBe("ttttttww" + "ttttttwt" + "tttttttt");
});

test("a class's first search of a tick runs whatever its share", () => {
  const { served, ask, run } = rig({ nodesPerTick: 400, nodesPerSearch: 100, shares: { town: 0 } });
  for (let i = 0; i < 5; i++) ask("t", { kind: "townsman" });
  for (let i = 0; i < 5; i++) ask("w");
  run(1);
  expect(served.map(({ who }) => who).join("")).toBe("twww");
});

test.each([30, 170, 400])("no budget is left while requests wait, when each search needs %i nodes", (needs) => {
  const { planner, served, ask, run } = rig(
    { nodesPerTick: 1000, nodesPerSearch: 600, shares: { town: 0.1, default: 0.1 } },
    undefined,
    needs,
  );
  for (let i = 0; i < 200; i++) ask(i, { kind: i % 2 ? "wolf" : "townsman" });
  for (let tick = 0; tick < 5; tick++) {
    run(1);
    expect(planner.nodesLastTick).toBe(1000);
  }
  expect([served.length, planner.waiting]).toEqual([Math.floor(5000 / needs), 200 - served.length]);
});

test.each(["wolf", "pawn"])(
  "a %s whose searches pause while it walks and the ground changes keeps out of walls",
  (kind) => {
    const kinds = { wolf: { speed: 4 }, pawn: { speed: 4, movement: "tiles-8" }, hare: { speed: 2 } };
    const zone = openZone(41, 21, { kinds, search: { nodesPerTick: 300 } });
    const { terrain } = zone;
    for (let x = 4; x < 40; x += 4) for (let y = 0; y < 21; y++) terrain.setBlocked(x, y, (y + x) % 7 > 1);
    const pack = [1, 5, 9, 13, 17].map((y) => zone.spawn(kind, { at: centre(1, y) }));
    const hare = zone.spawn("hare", { at: centre(38, 1) });
    hare.patrol([centre(38, 19), centre(38, 1)]);
    const orders = pack.map((one) => one.follow(hare, { within: 1.5, once: true }));
    let pauses = 0;
    steps(zone, 900, () => {
      pauses += zone.simulation.movement.planner.classes[0].lane.paused.size;
      terrain.setBlocked(20, 1, zone.tick % 6 < 3);
      expect(zone.stats.search.nodesLastTick).toBeLessThanOrEqual(300);
      expect(pack.filter(({ x, y }) => terrain.isBlocked(x, y))).toEqual([]);
    });
    expect([pauses > 0, ...new Set(orders.map(({ end }) => end?.reason))]).toEqual([true, "arrived"]);
  },
);

test("a path keeps at most maxPathPoints", () => {
  const { ask, run } = rig({ maxPathPoints: 4 });
  const routes = [];
  ask("a", { onRoute: (_, route) => routes.push([route.status, route.points.length]) });
  run(1);
  expect(routes).toEqual([["partial", 4]]);
});

test("a creature with short paths asks again and still arrives", () => {
  const zone = openZone(41, 9, { kinds, search: { maxPathPoints: 3 } });
  for (let x = 2; x < 40; x += 4) for (let y = 0; y < 7; y++) zone.terrain.setBlocked(x, x % 8 === 2 ? y : 8 - y, true);
  const [wolf, prey] = [centre(0, 0), centre(40, 8)].map((at) => zone.spawn("wolf", { at }));
  expect(finish(zone, wolf.follow(prey, { within: 1, once: true }))).toBe("arrived");
  expect(zone.stats.search.searches).toBeGreaterThan(5);
});

test("with a budget of 0 creatures walk straight and are stopped by walls, until it is raised", () => {
  const zone = openZone(30, 12, { kinds, search: { nodesPerTick: 0 } });
  for (let y = 0; y < 9; y++) zone.terrain.setBlocked(15, y, true);
  const [wolf, prey] = [centre(2, 2), centre(27, 2)].map((at) => zone.spawn("wolf", { at }));
  wolf.follow(prey, { within: 1 });
  steps(zone, 150, () => expect(zone.stats.search.nodesLastTick).toBe(0));
  expect(wolf.x).toBeGreaterThan(14.6);
  expect([wolf.x <= 14.7, wolf.y, zone.stats.search.searches]).toEqual([true, 2.5, 0]);
  zone.setSearch({ nodesPerTick: 4096 });
  steps(zone, 400);
  expect(wolf.x).toBeGreaterThan(26);
});
