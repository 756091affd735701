import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { gaitFor } from "../src/client/animation.ts";
import { createZone, Terrain } from "../src/index.ts";
import { Link, play } from "./support/link.ts";

/** A spectator with no delay, who sees 60 m round (50, 50), and a creature there. */
function scene({ kind = {}, replication = {}, client = {} } = {}) {
  const zone = createZone({ terrain: Terrain.flat(400, 100), kinds: { deer: { speed: 4, ...kind } }, replication });
  const deer = zone.spawn("deer", { at: { x: 50, y: 50 } });
  const link = new Link(zone, { view: { at: { x: 50, y: 50 }, radius: 60 }, client });
  const run = (seconds, each) => play(zone, link, seconds, each);
  run(1);
  return { zone, deer, link, drawn: link.client.entities.get(deer.id), run };
}

describe("the predictor", () => {
  it.each([
    [0.05, 50],
    [0.25, 100],
    [1, 250],
  ])("keeps a placed entity within %f m at each frame, %i ms apart", (tolerance, frameIntervalMs) => {
    const { zone, deer, drawn, run } = scene({ kind: { tolerance }, replication: { frameIntervalMs } });
    const errors = [];
    run(10, () => {
      if (zone.tick % (frameIntervalMs / 50) === 0) errors.push(distance(drawn.predicted, deer));
      deer.place({ x: 50 + 3 * Math.sin(zone.tick / 13), y: 50 + 3 * Math.sin(zone.tick / 21) });
    });
    expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
    expect(Math.max(...errors)).toBeGreaterThan(tolerance / 4);
  });

  it("keeps a kind that is seen across the zone within its far tolerance", () => {
    const { deer, drawn, run } = scene({ kind: { zoneWide: true, farTolerance: 2 } });
    deer.teleport({ x: 300, y: 20 });
    deer.wander({ radius: 15 });
    run(1);
    run(20, () => expect(distance(drawn.predicted, deer)).toBeLessThan(2.5));
  });

  it("gives away no more of a stranger's path than pathAhead", () => {
    const firstBytesFor = (goalX) => {
      const { deer, link, run } = scene({ replication: { pathAhead: 10 } });
      deer.travelTo({ x: goalX, y: 50 });
      run(4);
      return link.received;
    };
    expect(firstBytesFor(85)).toEqual(firstBytesFor(105));
    expect(firstBytesFor(85)).not.toEqual(firstBytesFor(68));
  });
});

describe("what is drawn", () => {
  it("enters at the view's radius and leaves further out", () => {
    const { deer, link, run } = scene();
    const shownAt = (metres) => {
      deer.teleport({ x: 50 + metres, y: 50 });
      run(0.2);
      return link.client.entities.has(deer.id);
    };
    expect([59, 62, 64, 62, 59].map(shownAt)).toEqual([true, true, false, false, true]);
  });

  it.each([
    ["blends a correction in", "place", 3, false],
    ["snaps past the set distance", "place", 6, true],
    ["snaps at a teleport, however short", "teleport", 1, true],
  ])("%s", (_, move, metres, snaps) => {
    const { deer, drawn, run } = scene({ client: { snapDistance: 4 } });
    deer[move]({ x: 50 + metres, y: 50 });
    run(0.1);
    expect(distance(drawn, deer) < 0.25).toBe(snaps);
    run(1);
    expect(distance(drawn, deer)).toBeLessThan(0.25);
  });

  it("turns the shortest way, no faster than its limit", () => {
    const { deer, drawn, run } = scene({ client: { turnRate: 2 } });
    deer.place({ x: 50, y: 50, yaw: 2.6 });
    run(2);
    deer.place({ x: 50, y: 50, yaw: -2.6 });
    const rates = [];
    run(1, () => rates.push(drawn.turnRate) && expect(Math.abs(drawn.yaw)).toBeGreaterThan(2.5));
    expect(drawn.yaw).toBeCloseTo(-2.6, 1);
    expect([Math.min(...rates), Math.round(Math.max(...rates))]).toEqual([0, 2]);
  });

  it("keeps its gait and facing near their thresholds", () => {
    let gait = "idle";
    const gaitAt = (speed) => (gait = gaitFor(gait, speed, 3, 0));
    expect([2, 3.2, 4, 2.8, 2, 0].map(gaitAt)).toEqual(["walk", "walk", "run", "run", "walk", "idle"]);
    const { deer, drawn, run } = scene();
    const facingAt = (yaw) => {
      deer.place({ x: deer.x, y: deer.y, yaw });
      run(0.5);
      return drawn.facing4;
    };
    expect([0, 0.85, 1.5, 0.72, 0].map(facingAt)).toEqual(["east", "east", "south", "south", "east"]);
  });

  it("is faster than its kind only during a push", () => {
    const { deer, drawn, run } = scene({ kind: { maxSpeed: 4 } });
    const speeds = [];
    deer.push({ x: 20, y: 0 });
    run(1, () => speeds.push(drawn.speed));
    expect(Math.max(...speeds)).toBeGreaterThan(8);
  });
});
