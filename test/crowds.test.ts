import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { createZone, restoreZone, Terrain } from "../src/index.ts";
import { arena, closest, kinds, open, placesOf } from "./support/crowds.ts";
import { centre, clearance, drawRows } from "./support/grounds.ts";

const block = (spawn, kind, count, left, top, width = 5) =>
  Array.from({ length: count }, (_, i) => spawn(kind, left + (i % width), top + Math.floor(i / width)));
const corridor = drawRows(30, 7, (x, y) => (x >= 8 && x < 22 && y !== 3 ? "#" : "."));
const rubble = (random, size) => drawRows(size, size, () => (random.next() < 0.18 ? "#" : "."));

describe("solids", () => {
  it("walk exactly as others do when alone, to the very point", () => {
    const rows = drawRows(30, 12, (x, y) => (x % 8 === 4 && y % 11 !== x % 3 ? "#" : "."));
    const { spawn, finish } = arena(rows);
    const pair = [spawn("solid", 1, 5), spawn("walker", 1, 5)];
    const orders = pair.map((unit) => unit.travelTo({ x: 26.37, y: 7.81 }));
    expect(finish(orders, 600, () => expect(closest(pair)).toBe(0))).toBe("arrived");
    expect(pair[0]).toMatchObject({ x: 26.37, y: 7.81 });
  });

  it("go round one that stands, without moving it, and still reach the very point", () => {
    const { spawn, finish } = arena(open(20, 9));
    const pair = [spawn("solid", 1, 4), spawn("ogre", 10, 4)];
    const reason = finish(pair[0].travelTo(centre(18, 4)), 120, () => expect(closest(pair)).toBeGreaterThan(1.19));
    expect(reason).toBe("arrived");
    expect(placesOf(pair)).toEqual([centre(18, 4), centre(10, 4)]);
  });

  it("walk through the dead, but not once they are revived", () => {
    const { spawn, finish } = arena([".........."]);
    const [unit, guard] = [spawn("solid", 0, 0), spawn("solid", 5, 0)];
    guard.kill();
    expect(finish(unit.travelTo(centre(9, 0)), 60)).toBe("arrived");
    guard.revive();
    expect(finish(unit.travelTo(centre(0, 0)), 700)).toBe("stuck");
    expect(unit.x).toBeGreaterThan(6);
  });

  it.each([
    ["solid", 80, 6.5],
    ["ogre", 20, 8],
    ["rook", 30, 6],
    ["king", 30, 6],
  ])("%s: a group of %i spreads round one spot, arrives and rests", (kind, count, spread) => {
    const { spawn, finish, play } = arena(open(70, 40));
    const gap = kind === "ogre" ? 2 : 1;
    const units = Array.from({ length: count }, (_, i) => spawn(kind, 2 + (i % 8) * gap, 12 + (i >> 3) * gap));
    const orders = units.map((unit) => unit.travelTo(centre(50, 20)));
    expect(finish(orders, 1200)).toBe("arrived");
    const rest = placesOf(units);
    play(40);
    expect(placesOf(units)).toEqual(rest);
    expect(closest(units)).toBeGreaterThan(kind === "ogre" ? 1.55 : 0.52);
    expect(Math.max(...units.map((unit) => distance(unit, centre(50, 20))))).toBeLessThan(spread);
  });

  it.each([40, 60, 80])("a group of %i arrives in a corner", (count) => {
    const { spawn, finish } = arena(open(40, 40));
    const orders = block(spawn, "solid", count, 20, 25, 8).map((unit) => unit.travelTo(centre(0, 0)));
    expect(finish(orders, 700)).toBe("arrived");
  });

  it("queue through a door one cell wide", () => {
    const { spawn, finish, terrain } = arena(drawRows(50, 21, (x, y) => (x === 20 && y !== 4 ? "#" : ".")));
    const units = block(spawn, "solid", 60, 5, 5);
    const orders = units.map((unit) => unit.travelTo(centre(40, 15)));
    const clear = () => expect(Math.min(...units.map((unit) => clearance(terrain, unit, 1)))).toBeGreaterThan(0.299);
    expect(finish(orders, 1500, clear)).toBe("arrived");
    expect(units.every(({ x }) => x > 30)).toBe(true);
  });

  it.each(["solid", "rook"])("%s: two that meet in a corridor resolve it, one backing out", (kind) => {
    const { spawn, finish } = arena(corridor);
    const pair = [spawn(kind, 2, 3), spawn(kind, 27, 3)];
    const orders = [pair[0].travelTo(centre(28, 1)), pair[1].travelTo(centre(1, 5))];
    expect(finish(orders, 600, () => expect(closest(pair)).toBeGreaterThan(0.52))).toBe("arrived");
  });

  it.each(["solid", "rook"])("%s: two that cannot pass give up", (kind) => {
    const { spawn, finish, play } = arena([".".repeat(20)]);
    const pair = [spawn(kind, 3, 0), spawn(kind, 16, 0)];
    expect(finish([pair[0].travelTo(centre(15, 0)), pair[1].travelTo(centre(4, 0))], 900)).toContain("stuck");
    expect(pair.map(({ order }) => order)).toEqual([undefined, undefined]);
    play(5);
    expect(pair[0].x).toBeLessThan(pair[1].x);
  });

  it.each(["solid", "rook"])("%s: those spawned on one spot part when they move", (kind) => {
    const { spawn, finish } = arena(open(40, 20));
    const units = Array.from({ length: 20 }, () => spawn(kind, 5, 10));
    const orders = units.map((unit) => unit.travelTo(centre(30, 10)));
    expect(finish(orders, 900)).toBe("arrived");
    expect(closest(units)).toBeGreaterThan(0.52);
  });

  it.each(["solid", "king"])("%s: two groups pass each other on a bridge", (kind) => {
    const { spawn, finish } = arena(
      drawRows(50, 21, (x, y) => (x >= 22 && x < 27 && Math.abs(y - 10) > 2 ? "#" : ".")),
    );
    const orders = [
      ...block(spawn, kind, 15, 10, 9).map((unit) => unit.travelTo(centre(44, 10))),
      ...block(spawn, kind, 15, 34, 9).map((unit) => unit.travelTo(centre(5, 10))),
    ];
    expect(finish(orders, 1500)).toBe("arrived");
  });

  it.each(["solid", "rook"])("%s: take turns at a jump, following one target", (kind) => {
    const { terrain, spawn, play } = arena(drawRows(40, 11, (x) => (x >= 15 && x < 18 ? "#" : ".")));
    terrain.setCell(14, 5, { jumps: [{ dx: 4, dy: 0 }] });
    const target = spawn("walker", 35, 5);
    const units = block(spawn, kind, 15, 2, 4);
    for (const unit of units) unit.follow(target, { within: 2 });
    play(900);
    expect(Math.max(...units.map((unit) => distance(unit, target)))).toBeLessThan(6);
    expect(closest(units)).toBeGreaterThan(0.52);
  });

  it("pass a waypoint that somebody stands on", () => {
    const { spawn, finish } = arena(open(20, 20));
    const [unit] = [spawn("solid", 1, 1), spawn("solid", 10, 1)];
    expect(finish(unit.travelTo([centre(10, 1), centre(10, 15)]), 200)).toBe("arrived");
    expect(unit).toMatchObject(centre(10, 15));
  });

  it.each([1, 2])("keep apart, out of walls and within their speed on every order (seed %i)", (seed) => {
    const random = new Random(seed);
    const { terrain, zone, spawn, play } = arena(rubble(random, 30), { seed });
    const cells = Array.from({ length: 900 }, (_, i) => [i % 30, Math.floor(i / 30)]);
    const free = cells.filter(([x, y]) => !terrain.isBlocked(x, y));
    const units = free.filter((_, i) => i % 9 === 0).map(([x, y]) => spawn("solid", x, y));
    const anywhere = () => centre(...free[Math.floor(random.next() * free.length)]);
    const give = (unit, i) =>
      [
        () => unit.travelTo(anywhere()),
        () => unit.wander({ radius: 8, maxPauseMs: 500 }),
        () => unit.patrol([anywhere(), anywhere(), anywhere()], { spline: i % 2 === 0 }),
        () => unit.flee(units[i - 1], { distance: 15 }),
        () => unit.follow(units[1], { within: 2 }),
      ][i % 5]();
    let [before, metres] = [placesOf(units), 0];
    play(500, () => {
      const steps = units.map((unit, i) => distance(unit, before[i]));
      metres += steps.reduce((sum, step) => sum + step);
      before = placesOf(units);
      expect(Math.max(...steps)).toBeLessThan(0.20001);
      expect(closest(units)).toBeGreaterThan(0.5);
      expect(Math.min(...units.map((unit) => clearance(terrain, unit, 0.5)))).toBeGreaterThan(0.299);
      for (const [i, unit] of units.entries()) if (!unit.order) give(unit, i);
    });
    expect(metres / units.length).toBeGreaterThan(30);

    const snapshot = zone.snapshot();
    const hashes = [0, 1].map(() => {
      const restored = restoreZone(snapshot, { terrain: terrain.fork(), kinds });
      for (let tick = 0; tick < 100; tick++) restored.step();
      return restored.stateHash();
    });
    expect(hashes[0]).toBe(hashes[1]);
  });
});

describe("solids that take tile steps", () => {
  it.each(["rook", "king"])("%s: two that meet in the open step round each other", (kind) => {
    const { spawn, finish } = arena(open(20, 5));
    const pair = [spawn(kind, 2, 2), spawn(kind, 17, 2)];
    expect(finish([pair[0].travelTo(centre(17, 2)), pair[1].travelTo(centre(2, 2))], 160)).toBe("arrived");
    expect(placesOf(pair)).toEqual([centre(17, 2), centre(2, 2)]);
  });

  it.each([1, 2])("never share a tile (seed %i)", (seed) => {
    const random = new Random(seed);
    const { terrain, spawn, play } = arena(rubble(random, 16), { seed });
    const units = [];
    for (let cell = 0; cell < 256; cell += 7) {
      if (!terrain.isBlocked(cell % 16, cell >> 4)) units.push(spawn(cell % 2 ? "rook" : "king", cell % 16, cell >> 4));
    }
    for (const unit of units) unit.wander({ radius: 8, maxPauseMs: 300 });
    for (const unit of units.slice(1, 11)) unit.follow(units[0], { within: 1 });
    let [before, moves] = [placesOf(units), 0];
    play(600, () => {
      const tiles = new Set(units.map(({ x, y }) => `${Math.floor(x)} ${Math.floor(y)}`));
      expect(tiles.size).toBe(units.length);
      expect(closest(units)).toBeGreaterThan(0.999);
      moves += units.filter((unit, i) => distance(unit, before[i]) > 0).length;
      units[Math.floor(random.next() * 400)]?.push({ x: random.between(-2, 2), y: random.between(-2, 2) });
      before = placesOf(units);
    });
    expect(moves).toBeGreaterThan(150 * units.length);
  });
});

describe("many followers of one target", () => {
  const maze = drawRows(61, 40, (x, y) => (x % 12 === 6 && (x % 24 === 6 ? y < 36 : y > 3) ? "#" : "."));

  it.each([16_384, 500])("share a field within a budget of %i instead of searching", (nodesPerTick) => {
    const { zone, spawn, finish } = arena(maze, { search: { nodesPerTick } });
    const target = spawn("walker", 59, 2);
    const orders = block(spawn, "walker", 100, 0, 0).map((unit) => unit.follow(target, { within: 1, once: true }));
    const budget = () => expect(zone.stats.search.nodesLastTick).toBeLessThanOrEqual(nodesPerTick);
    expect(finish(orders, 1400, budget)).toBe("arrived");
    expect(zone.stats.search.searches).toBe(0);
  });

  it("keep up as it moves and as the ground changes", () => {
    const { terrain, spawn, finish, play } = arena(maze);
    const target = spawn("walker", 25, 20);
    const units = block(spawn, "walker", 20, 0, 0);
    const orders = units.map((unit) => unit.follow(target, { within: 1, once: true }));
    target.travelTo(centre(50, 20));
    play(30);
    for (let y = 36; y < 40; y++) terrain.setBlocked(6, y, true);
    terrain.setBlocked(6, 0, false);
    const clear = () => expect(Math.min(...units.map((unit) => clearance(terrain, unit, 1)))).toBeGreaterThan(0.299);
    expect(finish(orders, 1200, clear)).toBe("arrived");
  });

  it("learn that it is sealed in", () => {
    const { spawn, finish } = arena(drawRows(30, 10, (x) => (x === 25 ? "#" : ".")));
    const target = spawn("walker", 28, 5);
    const orders = block(spawn, "walker", 20, 0, 0).map((unit) => unit.follow(target, { within: 1, once: true }));
    expect(finish(orders, 400)).toBe("no-route");
  });

  it("come to rest round it when solid, and set off again when it does", () => {
    const { spawn, play } = arena(open(80, 40));
    const target = spawn("solid", 30, 20);
    const units = block(spawn, "solid", 80, 0, 10);
    for (const unit of units) unit.follow(target, { within: 1.5 });
    play(500);
    const rest = placesOf(units);
    play(100, () => expect(placesOf(units)).toEqual(rest));
    expect(Math.max(...units.map((unit) => distance(unit, target)))).toBeLessThan(6);
    target.teleport(centre(70, 20));
    play(400);
    expect(Math.max(...units.map((unit) => distance(unit, target)))).toBeLessThan(6);
  });
});

describe("a guard that is spawned after a group has lost a member", () => {
  it("holds its gate against the rest", () => {
    const zone = createZone({ terrain: Terrain.fromRows(corridor), kinds });
    const members = [2, 4].map((y) => zone.spawn("solid", { at: centre(2, y) }));
    zone.moveGroup(members, centre(26, 3));
    members[1].remove();
    zone.step();
    const guard = zone.spawn("solid", { at: centre(8, 3) });
    for (let tick = 0; tick < 400; tick++) {
      zone.step();
      expect(distance(guard, centre(8, 3))).toBe(0);
    }
  });
});
