import { describe, expect, it } from "vitest";
import { clearance, drawRows, scatteredWalls } from "../../test/support/grounds.ts";
import { distance } from "../base/point.ts";
import { Random } from "../base/random.ts";
import { Terrain } from "../terrain/terrain.ts";
import { readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";
import { Avoidance } from "./avoidance.ts";

const SECONDS = 0.05;

/** Bodies that head straight for their goals. One without a goal stands. */
function crowdOn(terrain) {
  const avoidance = new Avoidance(SECONDS);
  const units = [];
  const add = (x, y, goal, { speed = 4, layer = 0, ...mover } = {}) => {
    units.push({ x, y, layer, goal, speed, agent: new NavAgent(terrain, readMover(mover)) });
    return units.at(-1);
  };
  const step = () => {
    const moving = units.map((unit, body) => {
      avoidance.add(body, unit.agent, unit.x, unit.y, unit.agent.levelAt(unit.x, unit.y, unit.layer));
      const gap = unit.goal ? distance(unit, unit.goal) : 0;
      if (gap < 1e-6) return false;
      const rate = Math.min(unit.speed / gap, 1 / SECONDS);
      avoidance.drive(body, unit.layer, unit.speed, (unit.goal.x - unit.x) * rate, (unit.goal.y - unit.y) * rate, gap);
      return true;
    });
    avoidance.solve();
    const { moveX, moveY, endLayer } = avoidance.bodies;
    units.forEach((unit, body) => {
      if (!moving[body]) return;
      if (Math.hypot(moveX[body], moveY[body]) > unit.speed * SECONDS + 1e-9) throw new Error("faster than its speed");
      Object.assign(unit, { x: unit.x + moveX[body], y: unit.y + moveY[body], layer: endLayer[body] });
    });
    return moving.includes(true);
  };
  /** The least distance between two, as a share of that at which they touch. */
  const tightest = () => {
    const share = (a, b) => distance(a, b) / (a.agent.rules.radius + b.agent.rules.radius);
    return Math.min(...units.flatMap((a, i) => units.slice(0, i).map((b) => share(a, b))));
  };
  const run = (limit, eachTick = () => {}) => {
    let ticks = 0;
    for (; ticks < limit && step(); ticks++) eachTick();
    return ticks;
  };
  return { units, add, run, tightest };
}

describe("avoidance", () => {
  it("leaves a lone body on its line", () => {
    const { add, run } = crowdOn(Terrain.flat(30, 30));
    const unit = add(2, 5, { x: 22, y: 5 });
    expect(run(200, () => expect(unit.y).toBe(5))).toBe(100);
  });

  it("passes on the right, head-on", () => {
    const { add, run, tightest } = crowdOn(Terrain.flat(30, 30));
    const [east, west] = [add(5, 10, { x: 15, y: 10 }), add(15, 10, { x: 5, y: 10 })];
    const ticks = run(100, () => {
      expect(tightest()).toBeGreaterThan(0.99);
      if (Math.abs(east.x - west.x) < 0.5) expect(east.y).toBeGreaterThan(west.y);
    });
    expect(ticks).toBeLessThan(60);
  });

  it("gets bodies of every size and speed across a circle", () => {
    const { add, run, tightest } = crowdOn(Terrain.flat(80, 80));
    for (let i = 0; i < 30; i++) {
      const [dx, dy] = [25 * Math.cos((i * Math.PI) / 15), 25 * Math.sin((i * Math.PI) / 15)];
      add(40 + dx, 40 + dy, { x: 40 - dx, y: 40 - dy }, { radius: [0.2, 0.3, 0.5, 1, 2][i % 5], speed: 3 + (i % 3) });
    }
    expect(run(1200, () => expect(tightest()).toBeGreaterThan(0.85))).toBeLessThan(1200);
  });

  it("does not let fast bodies pass through each other", () => {
    const { add, run } = crowdOn(Terrain.fromRows([".".repeat(60)]));
    const [east, west] = [add(5, 0.5, { x: 55, y: 0.5 }, { speed: 60 }), add(54, 0.5, { x: 5, y: 0.5 }, { speed: 60 })];
    run(30, () => expect(east.x).toBeLessThan(west.x));
  });

  it("goes round a row of standing bodies", () => {
    const { add, run, tightest } = crowdOn(Terrain.flat(30, 30));
    for (let i = -3; i <= 3; i++) add(15, 15 + i * 0.7);
    add(5, 15.2, { x: 25, y: 15 });
    expect(run(300, () => expect(tightest()).toBeGreaterThan(0.95))).toBeLessThan(200);
  });

  it("ignores bodies on another floor", () => {
    const terrain = Terrain.flat(20, 3);
    for (let x = 0; x < 20; x++) terrain.setFloors(x, 1, [{}, { height: 4 }]);
    const { add, run } = crowdOn(terrain);
    const units = [add(2, 1.5, { x: 18, y: 1.5 }), add(18, 1.5, { x: 2, y: 1.5 }, { layer: 1 })];
    expect(run(200, () => expect(units.map(({ y }) => y)).toEqual([1.5, 1.5]))).toBe(80);
  });

  it("jostles nobody off a ledge, but lets them walk off it", () => {
    const rows = drawRows(30, 9, (_, y) => (y >= 3 && y <= 4 ? "^" : "."));
    const { units, add, run } = crowdOn(Terrain.fromRows(rows, { "^": { height: 2 } }));
    for (let i = 0; i < 16; i++) {
      const [x, y] = [1 + (i >> 2), 3.4 + (i & 2) * 0.6];
      add(i & 1 ? x : 30 - x, y, { x: i & 1 ? 29 - 2 * x : 2 * x, y });
    }
    run(400, () => expect(units.every(({ y }) => y >= 3 && y < 5)).toBe(true));
    for (const unit of units) unit.goal = { x: unit.x, y: unit.y + 4 };
    run(200);
    expect(units.every(({ y }) => y > 5)).toBe(true);
  });

  it.each([1, 2])("keeps a jostling crowd out of walls (seed %i)", (seed) => {
    const random = new Random(seed);
    const terrain = scatteredWalls(random, 14, 0.2);
    const { units, add, run, tightest } = crowdOn(terrain);
    for (let cell = 0; cell < 196; cell += 3) {
      const [x, y] = [(cell % 14) + 0.5, Math.floor(cell / 14) + 0.5];
      if (!terrain.isBlocked(x, y)) add(x, y, { x: 14 - x, y: 14 - y });
    }
    run(150, () => {
      expect(Math.min(...units.map((unit) => clearance(terrain, unit, 1)))).toBeGreaterThan(0.2999);
      expect(tightest()).toBeGreaterThan(0.85);
    });
  });

  it("parts bodies that start on one spot", () => {
    const { add, run, tightest } = crowdOn(Terrain.flat(100, 40));
    for (let i = 0; i < 40; i++) add(10, 20, { x: 95, y: 20 });
    run(100);
    expect(tightest()).toBeGreaterThan(0.87);
  });
});
