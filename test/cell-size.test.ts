// The same ground on cells of any size gives the same answers, in metres.
import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import {
  canReach,
  canWalkStraight,
  createZone,
  findPath,
  hasLineOfSight,
  nearestWalkablePoint,
  randomReachablePoint,
  restoreZone,
  Terrain,
} from "../src/index.ts";
import { Link, play } from "./support/link.ts";

const SIZES = [0.5, 0.25, 0.125];
const bounds = { x: -40, y: -10, width: 48, height: 20 };
/** A zone reads all of its ground, so a test that needs less takes less. */
const lane = { x: -36, y: -1, width: 12, height: 3 };
const yard = { x: -36, y: -5, width: 28, height: 11 };
const kinds = { walker: { speed: 4, climb: 0.4, drop: 0.4, opensDoors: true }, castle: { speed: 0 } };

function scattered(seed, cellSize) {
  const random = new Random(seed);
  const walls = Array.from({ length: bounds.width * bounds.height }, () => random.next() < 0.22);
  const isWall = (x, y) => walls[(Math.floor(y) - bounds.y) * bounds.width + Math.floor(x) - bounds.x];
  return Terrain.fromFunction(bounds, (x, y) => ({ blocked: isWall(x, y) }), { cellSize });
}

/** Level, then up one metre in two from x = −30 to −20, then level. */
const rampHeight = (x) => Math.min(5, Math.max(0, (x + 30) / 2));

function ramp(cellSize, box = bounds) {
  const cellAt = (x) => ({
    height: rampHeight(x + cellSize / 2),
    rise: { x: rampHeight(x + cellSize) - rampHeight(x), y: 0 },
  });
  return Terrain.fromFunction(box, cellAt, { cellSize });
}

describe.each(SIZES)("on cells of %f m", (cellSize) => {
  it("queries answer as on cells of a metre", () => {
    const [coarse, fine] = [scattered(1, 1), scattered(1, cellSize)];
    const random = new Random(2);
    const anywhere = () => ({ x: random.below(48) - 39.5, y: random.below(20) - 9.5 });
    expect(fine.bounds).toEqual(bounds);
    let found = 0;
    for (let trip = 0; trip < 40; trip++) {
      const [from, to] = [anywhere(), anywhere()];
      const [expected, path] = [coarse, fine].map((terrain) => findPath(terrain, from, to));
      expect(fine.isBlocked(to.x, to.y)).toBe(coarse.isBlocked(to.x, to.y));
      expect(path.status).toBe(expected.status);
      expect(canReach(fine, from, to)).toBe(path.status === "found");
      if (path.status !== "found") continue;
      found++;
      expect(path.points.at(-1)).toEqual({ ...to, z: 0 });
      expect(path.length).toBeLessThan(expected.length * 1.08);
      expect(path.length).toBeGreaterThan(expected.length * 0.8);
      for (let i = 1; i < path.points.length; i++)
        expect(canWalkStraight(coarse, path.points[i - 1], path.points[i], { mover: { radius: 0.15 } })).toBe(true);
      const near = { x: from.x + 3.1, y: from.y + 0.27 };
      if (!coarse.isBlocked(near.x, near.y))
        expect(hasLineOfSight(fine, from, near)).toBe(hasLineOfSight(coarse, from, near));
      expect(distance(randomReachablePoint(fine, from, { radius: 5, seed: trip }), from)).toBeLessThanOrEqual(5);
      const outside = { x: -43, y: to.y };
      const [a, b] = [coarse, fine].map((terrain) => distance(nearestWalkablePoint(terrain, outside), outside));
      expect(Math.abs(a - b)).toBeLessThan(0.25);
    }
    expect(found).toBeGreaterThan(10);
  });

  it("a walker takes as long, a chaser catches up, and both keep out of walls", () => {
    const [expected, ticks] = [1, cellSize].map((size) => {
      const zone = createZone({ terrain: scattered(3, size), kinds });
      const [walker, chaser] = [0, 1].map((y) => zone.spawn("walker", { at: { x: -35.5, y: y + 3.5 } }));
      const order = walker.travelTo({ x: 5.5, y: 4.5 }, { nearest: true });
      chaser.follow(walker, { within: 1.5 });
      while (!order.end && zone.tick < 2000) {
        zone.step();
        for (const { x, y } of [walker, chaser]) expect(zone.terrain.isBlocked(x, y)).toBe(false);
      }
      expect(distance(walker, { x: 5.5, y: 4.5 })).toBeLessThan(1.5);
      expect(distance(walker, chaser)).toBeLessThan(8);
      return zone.tick;
    });
    expect(Math.abs(ticks / expected - 1)).toBeLessThan(0.15);
  });

  it.each([false, true])("a fast, small body opens a door one cell thin (solid: %s)", (solid) => {
    const door = (x, y) => (x !== -30 ? {} : Math.floor(y) === 0 ? { door: "shut" } : { blocked: true });
    const runner = { speed: 13, radius: 0.1, opensDoors: true, solid };
    for (const start of [-35, -34.85, -34.7, -34.55]) {
      const zone = createZone({ terrain: Terrain.fromFunction(lane, door, { cellSize }), kinds: { runner } });
      const order = zone.spawn("runner", { at: { x: start, y: 0.5 } }).travelTo({ x: -25, y: 0.5 });
      while (!order.end && zone.tick < 100) zone.step();
      expect([order.end?.reason, zone.terrain.cellAt(-30, 0.5).door]).toEqual(["arrived", "open"]);
    }
  });

  it("a door opens, and a wall that is built ahead is walked round", () => {
    const door = (x, y) => (Math.floor(x) !== -30 ? {} : Math.floor(y) === 0 ? { door: "shut" } : { blocked: true });
    const zone = createZone({ terrain: Terrain.fromFunction(yard, door, { cellSize }), kinds });
    const walker = zone.spawn("walker", { at: { x: -35, y: 0.5 } });
    const order = walker.travelTo({ x: -10, y: 0.5 });
    zone.step();
    for (let y = -3; y < 4; y += cellSize) zone.terrain.setBlocked(-20, y, true);
    let farthest = 0;
    while (!order.end && zone.tick < 600) {
      zone.step();
      farthest = Math.max(farthest, Math.abs(walker.y - 0.5));
    }
    expect(order.end.reason).toBe("arrived");
    expect(farthest).toBeGreaterThan(3.5);
    expect(zone.terrain.cellAt(-29.5, 0.5).door).toBe("open");
  });

  it("a snapshot keeps its edits, even for a terrain of another cell size", () => {
    const zone = createZone({ terrain: ramp(cellSize), kinds });
    zone.terrain.setCell(-24.5, -3.5, { cost: 3, jumps: [{ dx: 2, dy: -1 }] });
    const same = restoreZone(zone.snapshot(), { terrain: ramp(cellSize), kinds });
    expect(same.terrain.cellAt(-24.5, -3.5)).toEqual(zone.terrain.cellAt(-24.5, -3.5));
    const coarse = restoreZone(zone.snapshot(), { terrain: ramp(1), kinds });
    expect(coarse.terrain.cellAt(-24.5, -3.5)).toMatchObject({ cost: 3, jumps: [{ dx: 2, dy: -1 }], rise: { x: 0.5 } });
  });

  it("a carrier with a plan of metre cells takes up as many metres, and puts the ground back", async () => {
    const field = { x: -24, y: -4, width: 20, height: 8 };
    const zone = createZone({ terrain: Terrain.fromFunction(field, () => ({}), { cellSize }), kinds });
    const castle = zone.spawn("castle", { at: { x: -9.5, y: 0.5 }, carries: Terrain.fromRows(["#..", "...", "..."]) });
    const blocked = (x) => [x - 0.01, x + 0.01, x + 0.99, x + 1.01].map((at) => zone.terrain.isBlocked(at, -0.5));
    expect(blocked(-11)).toEqual([false, true, true, false]);
    await castle.relocate({ x: -19.5, y: 0.5 });
    zone.step();
    expect(blocked(-21)).toEqual([false, true, true, false]);
    expect(blocked(-11)).toEqual([false, false, false, false]);
  });

  it.each([0.75, 1.25, 2])("a body of radius %f fits a gap as wide as itself, and none narrower", (radius) => {
    const ways = [2 * radius, 2 * radius - cellSize].map((gap) => {
      const cellAt = (x, y) => ({ blocked: Math.floor(x) === 0 && (y < -2 || y >= gap - 2) });
      const terrain = Terrain.fromFunction({ x: -6, y: -4, width: 12, height: 8 }, cellAt, { cellSize });
      return findPath(terrain, { x: -3, y: 1 }, { x: 3.5, y: -1 }, { mover: { radius } }).status;
    });
    expect(ways).toEqual(["found", "no-route"]);
  });

  it("tile movers are refused", () => {
    const mover = { movement: "tiles-4" };
    expect(() => findPath(ramp(cellSize), { x: 0, y: 0 }, { x: 1, y: 1 }, { mover })).toThrow(/need cells of 1 m/);
  });
});

describe.each([1, ...SIZES])("a ramp on cells of %f m", (cellSize) => {
  it("is walked with no step at all, unless it is too steep", () => {
    const trip = [ramp(cellSize, { x: -36, y: -1, width: 22, height: 5 }), { x: -35, y: 0 }, { x: -15, y: 3 }];
    expect(findPath(...trip, { mover: { climb: 0.02, drop: 0.02 } }).status).toBe("found");
    expect(findPath(...trip, { mover: { maxSlope: 0.4 } }).status).toBe("no-route");
  });

  it("has feet on it at both ends of the wire, and steering is predicted", () => {
    const zone = createZone({ terrain: ramp(cellSize, { ...bounds, y: -8, height: 12 }), kinds });
    const hero = zone.spawn("walker", { at: { x: -35, y: 0.3 }, owner: "ada" });
    const other = zone.spawn("walker", { at: { x: -35, y: -4 } });
    const link = new Link(zone, { controls: hero, view: { radius: 60 }, delayMs: 75 });
    const { client } = link;
    play(zone, link, 2);
    for (let y = -8; y < 4; y += cellSize) zone.terrain.setBlocked(-17, y, true);
    other.travelTo({ x: -19, y: -2 });
    client.me.steer(1, 0.1);
    let last = client.me.x;
    play(zone, link, 6, () => {
      for (const body of [hero, other, client.me, client.entities.get(other.id)])
        expect(Math.abs(body.z - rampHeight(body.x))).toBeLessThan(0.03);
      expect(client.me.x).toBeGreaterThan(last - 0.002);
      last = client.me.x;
    });
    client.me.steer(0, 0);
    play(zone, link, 1);
    // On fine cells a body is a whole number of them wide, less an eighth of one on each side.
    expect(-17 - hero.x).toBeCloseTo({ 1: 0.3, 0.5: 0.1875, 0.25: 0.21875, 0.125: 0.296875 }[cellSize], 2);
    expect(distance(client.me, hero)).toBeLessThan(0.01);
    expect(client.terrain.cellSize).toBe(cellSize);
    for (const x of [-39.9, -25.3, -16.99, 7.9])
      expect(client.terrain.cellsAt(x, -7.1)).toEqual(zone.terrain.cellsAt(x, -7.1));
  });
});
