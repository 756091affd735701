import { expect, test } from "vitest";
import { centre } from "../../../test/support/grounds.ts";
import { KINDS, openZone, riverWorld, steps, stepUntil } from "../../../test/support/zones.ts";
import { createZone, overlayOf, Terrain } from "../../index.ts";

test("it says what an entity waits for", () => {
  const zone = openZone(40, 9);
  const walker = zone.spawn("walker", { at: centre(1, 1) });
  const prey = zone.spawn("walker", { at: centre(38, 4) });
  const after = (action, ticks = 0) => {
    action();
    steps(zone, ticks);
    return walker.explain().waitsFor;
  };
  expect(after(() => {})).toBe("order");
  expect(after(() => walker.travelTo(centre(30, 1)))).toBe("search");
  expect(after(() => {}, 2)).toBe("nothing");
  expect(walker.explain()).toMatchObject({
    leg: [centre(30, 1)],
    lastSearch: { tick: 1, outcome: "found" },
    order: { type: "journey" },
  });
  expect(after(() => walker.setSpeed(0))).toBe("speed");
  expect(after(() => walker.pause() ?? walker.setSpeed(4))).toBe("resume");
  for (let y = 0; y < 9; y++) zone.terrain.setBlocked(5, y, true);
  walker.follow(prey, { within: 1 });
  stepUntil(zone, () => walker.explain().waitsFor === "back-off", 200);
  expect(after(() => walker.kill())).toBe("revival");
});

test("it gives the course and the beliefs that shaped it, and changes nothing", () => {
  const { zone, home, market } = riverWorld();
  zone.spawn("walker", { at: centre(370, 40), owner: "ada" });
  zone.setEdgeBlocked("nw-ne", true);
  const rider = zone.spawn("horse", { at: home, owner: "ada" });
  rider.travelTo(market);
  steps(zone, 10);
  const before = zone.stateHash();
  const explanation = rider.explain();
  expect(explanation).toMatchObject({
    course: { edges: ["home-sw", "sw-se", "se-market"], far: false },
    beliefs: [{ edge: "nw-ne" }],
  });
  const blockedFor = (believedBy) =>
    overlayOf(zone, { show: "roads", box: zone.terrain.bounds, believedBy }).lines.flatMap(({ label, edge }) =>
      label === "blocked" ? [edge] : [],
    );
  expect([undefined, rider, "bo"].map(blockedFor)).toEqual([["nw-ne"], ["nw-ne"], []]);
  expect([structuredClone(explanation), zone.stateHash()]).toEqual([explanation, before]);
});

test("overlays show ground, reach, holds and sleepers as plain geometry", () => {
  const zone = createZone({ terrain: Terrain.fromRows(["..m#.."], { m: { cost: 3 } }), kinds: KINDS, sleepBeyond: 10 });
  const box = { x: -2, y: 0, width: 20, height: 1 };
  const patches = (request) =>
    overlayOf(zone, { box, ...request }).patches.map(({ x, width, label }) => `${x}+${width} ${label}`);
  expect(patches({ show: "walkable", kind: "walker" })).toEqual(["0+2 walkable", "2+1 dear", "4+2 walkable"]);
  expect(patches({ show: "reachable", kind: "walker", from: centre(0, 0) })).toEqual(["0+3 reachable", "4+2 cut-off"]);
  const { id } = zone.spawn("walker", { at: centre(1, 0) });
  expect([patches({ show: "held" }), overlayOf(zone, { show: "sleepers", box }).dots]).toEqual([
    [],
    [{ ...centre(1, 0), z: 0, label: "asleep", id }],
  ]);
  zone.spawn("walker", { at: centre(0, 0), owner: "ada" });
  expect([patches({ show: "held" }), overlayOf(zone, { show: "sleepers", box }).dots]).toEqual([["0+32 held"], []]);
});

test("it tells how the last order ended, and not that of an earlier entity in its slot", () => {
  const zone = createZone({ terrain: Terrain.fromRows(["..#.."]), kinds: KINDS });
  const walker = zone.spawn("walker", { at: centre(0, 0) });
  walker.travelTo(centre(4, 0));
  stepUntil(zone, () => !walker.journey, 50);
  expect(walker.explain()).toMatchObject({
    summary: 'It has no order. Its last journey order ended with "no-route".',
    lastOrder: { type: "journey", reason: "no-route", tick: zone.tick, goal: centre(4, 0) },
  });
  walker.remove();
  expect(zone.spawn("walker", { at: centre(0, 0) }).explain().lastOrder).toBeNull();
});

test("it names the edges that the omniscient avoid, of which they hold no belief", () => {
  const { zone, home, market } = riverWorld();
  const rider = zone.spawn("horse", { at: home, owner: "ada" });
  zone.setOmniscient("ada", true);
  zone.setEdgeBlocked("nw-ne", true);
  rider.travelTo(market);
  steps(zone, 10);
  const { avoids, owner, course } = rider.explain();
  expect([avoids, owner, course.ahead.at(-1)]).toMatchObject([["nw-ne"], "ada", { x: market.x, y: market.y }]);
});

test.for(["free", "tiles-4"])("a %s solid that others hold up says so", (movement) => {
  const kinds = { guard: { speed: 3, radius: 0.45, solid: true, movement } };
  const zone = createZone({ terrain: Terrain.fromRows(["........"]), kinds });
  zone.spawn("guard", { at: centre(4, 0) }).setSpeed(0);
  const guard = zone.spawn("guard", { at: centre(0, 0) });
  guard.travelTo(centre(7, 0));
  const waits = new Set();
  stepUntil(zone, () => waits.add(guard.explain().waitsFor).has("crowd"), 200);
  expect([waits.has("nothing"), guard.x < 4]).toEqual([true, true]);
});
