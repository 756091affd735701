import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { codeOf, finish, KINDS, riverWorld, steps, stepUntil } from "../../../test/support/zones.ts";
import { distance } from "../../base/point.ts";
import { createRoads, createZone, Terrain } from "../../index.ts";

const DAY_MS = 86_400_000;

/** Rides from home to market, and returns how near the rider came to the near bridge. */
function ride({ zone, home, market, bridge }, owner) {
  const rider = zone.spawn("horse", { at: home, owner });
  let nearest = Infinity;
  expect(finish(zone, rider.travelTo(market), 6000, () => (nearest = Math.min(nearest, distance(rider, bridge))))).toBe(
    "arrived",
  );
  rider.remove();
  return nearest < 3 ? "crossed" : nearest < 100 ? "turned back" : "kept away";
}

const believed = (zone, knower) => zone.beliefsOf(knower).map(({ edge, learnedBy }) => `${edge} by ${learnedBy}`);

test("an owner learns by sight for all its entities, a wild creature only for itself, and it lasts 21 days", () => {
  const world = riverWorld();
  world.setBridge(false);
  expect([ride(world, "ada"), ride(world, "ada"), ride(world), ride(world)]).toEqual([
    "turned back",
    "kept away",
    "turned back",
    "turned back",
  ]);
  expect([...world.zone.simulation.roadTravel.beliefs.byKnower.keys()]).toEqual(["ada"]);
  world.setBridge(true);
  world.zone.passTime(20.9 * DAY_MS);
  expect(ride(world, "ada")).toBe("kept away");
  world.zone.passTime(0.1 * DAY_MS);
  expect(ride(world, "ada")).toBe("crossed");
});

test("a change is seen by exactly those whose 3×3 chunks hold the edge", () => {
  const { zone } = riverWorld();
  zone.spawn("walker", { at: centre(320, 40), owner: "near" });
  zone.spawn("walker", { at: centre(319, 40), owner: "far" });
  zone.spawn("walker", { at: centre(370, 40), owner: "dead" }).kill();
  steps(zone, 1);
  zone.setEdgeBlocked("nw-ne", true);
  expect(["near", "far", "dead"].map((owner) => believed(zone, owner))).toEqual([["nw-ne by sight"], [], []]);
  zone.setEdgeBlocked("nw-ne", false);
  expect(believed(zone, "near")).toEqual([]);
});

test("a belief that changes turns all its knower's journeys at once, and one that is refreshed turns none", () => {
  const { zone, home, market } = riverWorld();
  const changes = [];
  zone.on("belief", ({ knower, edge, blocked }) => changes.push([knower, edge, blocked]));
  zone.setEdgeBlocked("nw-ne", true);
  const rider = zone.spawn("horse", { at: home, owner: "ada" });
  rider.travelTo(market);
  steps(zone, 40);
  const goesSouth = () => rider.journey.ahead.some(({ y }) => y > 400);
  expect(goesSouth()).toBe(false);
  const passerBy = zone.spawn("walker", { at: centre(310, 70), owner: "ada" });
  passerBy.travelTo(centre(325, 70));
  stepUntil(zone, goesSouth, 60);
  const [{ expiresAtMs }] = zone.beliefsOf("ada");
  finish(zone, passerBy.travelTo(centre(360, 70)));
  expect(zone.beliefsOf("ada")[0].expiresAtMs).toBeGreaterThan(expiresAtMs);
  expect(changes).toEqual([["ada", "nw-ne", true]]);
});

test("the omniscient know at any distance, both ways", () => {
  const world = riverWorld();
  world.zone.setOmniscient("oracle", true);
  world.zone.setEdgeBlocked("nw-ne", true);
  expect(ride(world, "oracle")).toBe("kept away");
  world.zone.setEdgeBlocked("nw-ne", false);
  expect(ride(world, "oracle")).toBe("crossed");
});

test("with no known way left a journey ends as no-route, and a short one keeps off a closed bridge", () => {
  const { zone, home, market } = riverWorld();
  zone.setEdgeBlocked("nw-ne", true);
  const neighbour = zone.spawn("horse", { at: centre(385, 40) });
  const visit = neighbour.travelTo(centre(415, 40));
  finish(zone, visit, 4000, () => expect(Math.abs(neighbour.x - 400) > 7 || neighbour.y > 400).toBe(true));
  zone.setEdgeBlocked("sw-se", true);
  expect([visit.end.reason, finish(zone, zone.spawn("horse", { at: home }).travelTo(market), 6000)]).toEqual([
    "arrived",
    "no-route",
  ]);
  expect(codeOf(() => zone.setEdgeBlocked("ferry", true))).toBe("unknown-edge");
});

test("a bridge is severed by a gap but not by a hole, and a gate by its lock", () => {
  const { zone, setBridge } = riverWorld();
  const after = (edit) => {
    edit();
    zone.step();
    return zone.isEdgeBlocked("nw-ne");
  };
  const hole = () => zone.terrain.setCell(400, 40, { water: 3 });
  expect([after(hole), after(() => setBridge(false)), after(() => setBridge(true))]).toEqual([false, true, false]);

  const terrain = Terrain.fromRows(["....#....", "....G....", "....#...."], { G: { door: "locked" } });
  const roads = createRoads({
    nodes: [
      { id: "in", ...centre(1, 1) },
      { id: "out", ...centre(7, 1) },
    ],
    edges: [{ id: "gate", from: "in", to: "out", kind: "gate" }],
  });
  const town = createZone({ terrain, roads, kinds: KINDS });
  expect(town.isEdgeBlocked("gate")).toBe(true);
  terrain.setCell(4, 1, { door: "shut" });
  town.step();
  expect(town.isEdgeBlocked("gate")).toBe(false);
});

test("10 s without progress blames the edge ahead for a day, and the traveller finds another way", () => {
  const world = riverWorld();
  const { zone, home, market } = world;
  // A wall across the road that no leg gets round, and that sight cannot tell from afar.
  for (let y = 0; y < 300; y++) zone.terrain.setBlocked(600, y, true);
  for (let x = 408; x < 600; x++) zone.terrain.setBlocked(x, 299, true);
  const rider = zone.spawn("horse", { at: home, owner: "ada" });
  const order = rider.travelTo(market);
  stepUntil(zone, () => rider.x > 599);
  const waited = stepUntil(zone, () => zone.beliefsOf("ada").length > 0);
  expect(waited).toBeGreaterThanOrEqual(200);
  expect(waited).toBeLessThanOrEqual(240);
  expect(believed(zone, "ada")).toEqual(["ne-market by failure"]);
  expect(zone.beliefsOf("ada")[0].expiresAtMs).toBe(zone.timeMs + DAY_MS);
  expect(finish(zone, order, 12_000)).toBe("arrived");
});

test("30 s without progress is stuck", () => {
  const terrain = Terrain.flat(600, 40);
  const roads = createRoads({
    nodes: [
      { id: "a", ...centre(5, 20) },
      { id: "b", ...centre(595, 20) },
    ],
    edges: [{ id: "ab", from: "a", to: "b", kind: "road" }],
  });
  const zone = createZone({ terrain, roads, kinds: KINDS, travel: { blameAfterMs: Infinity } });
  for (let y = 0; y < 40; y++) terrain.setBlocked(300, y, true);
  const rider = zone.spawn("horse", { at: centre(5, 20) });
  const order = rider.travelTo(centre(595, 20));
  stepUntil(zone, () => rider.x > 299);
  const waited = stepUntil(zone, () => order.end);
  expect([order.end.reason, waited >= 600 && waited <= 640]).toEqual(["stuck", true]);
});
