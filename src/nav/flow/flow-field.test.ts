import { describe, expect, it } from "vitest";
import { centre, drawRows } from "../../../test/support/grounds.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { FlowField } from "./flow-field.ts";

const spot = (x, y, layer = 0) => ({ ...centre(x, y), layer });

function fieldTo(terrain, goal, mover = {}, radius = 64) {
  const agent = new NavAgent(terrain, readMover(mover));
  const field = new FlowField(agent);
  field.aim(goal, radius, 0);
  while (field.building) expect(field.advance(100)).toBeLessThanOrEqual(100);
  return { agent, field };
}

function roughGround(random, size) {
  const terrain = Terrain.flat(size, size);
  const pick = (count) => Math.floor(random.next() * count);
  for (let i = 0; i < (size * size) / 3; i++) {
    const [x, y] = [pick(size), pick(size)];
    const jumps = [{ dx: pick(9) - 4, dy: 3 }];
    const cells = [{ blocked: true }, { cost: 4 }, { cost: 0.5 }, { height: 2 }, { height: 1 }, { jumps }];
    if (pick(7) === 0) terrain.setFloors(x, y, [{}, { height: 2 }]);
    else terrain.setCell(x, y, cells[pick(cells.length)]);
  }
  terrain.setFloors(20, 20, [{}]);
  return terrain;
}

/** The cost through the best link out of a node, given the field's costs at the far ends. */
function bestOnwards(walk, field, x, y, layer) {
  const links = [...walk.leapsAt(x, y, layer)];
  for (let d = 0; d < 8; d++) {
    const to = walk.stepLayer(x, y, layer, d);
    if (to >= 0)
      links.push({ x: x + DIRECTION_X[d], y: y + DIRECTION_Y[d], layer: to, length: d < 4 ? 1 : Math.SQRT2 });
  }
  const through = (to) =>
    field.costFrom(spot(to.x, to.y, to.layer)) +
    (to.length * (walk.costAt(x, y, layer) + walk.costAt(to.x, to.y, to.layer))) / 2;
  return Math.min(...links.map(through));
}

describe("a flow field", () => {
  it.each([1, 2, 3])("holds the least cost from every node, over ledges, floors and jumps (seed %i)", (seed) => {
    const { agent, field } = fieldTo(roughGround(new Random(seed), 40), spot(20, 20));
    let reached = 0;
    for (let cell = 0; cell < 1600; cell++) {
      const [x, y] = [cell % 40, Math.floor(cell / 40)];
      for (let layer = 0; layer < agent.walk.layersAt(x, y); layer++) {
        const expected = x === 20 && y === 20 ? 0 : bestOnwards(agent.walk, field, x, y, layer);
        expect(field.costFrom(spot(x, y, layer))).toBeCloseTo(expected, 3);
        if (expected < Infinity) reached++;
      }
    }
    expect(reached).toBeGreaterThan(1000);
  });

  it.each([4, 5])("gives routes that can be walked to the goal and cost no more (seed %i)", (seed) => {
    const random = new Random(seed);
    const { agent, field } = fieldTo(roughGround(random, 40), spot(20, 20));
    const sweep = new Sweep(agent);
    let walked = 0;
    for (let i = 0; i < 200; i++) {
      const from = spot(Math.floor(random.next() * 40), Math.floor(random.next() * 40));
      const points = field.routeFrom(from, 1000);
      if (!points) continue;
      let cost = 0;
      points.slice(1).forEach((to, k) => {
        if (to.via) return;
        expect(sweep.along(points[k].x, points[k].y, points[k].layer, to.x, to.y)).toBe(to.layer);
        cost += sweep.cost;
      });
      expect(points.at(-1)).toMatchObject(spot(20, 20));
      expect(cost).toBeLessThanOrEqual(field.costFrom(from) * 1.002);
      walked++;
    }
    expect(walked).toBeGreaterThan(100);
  });

  it("goes straight over open ground, and tile by tile for tile steps", () => {
    const terrain = Terrain.flat(40, 40);
    expect(fieldTo(terrain, spot(30, 9)).field.routeFrom(spot(2, 2), 100)).toHaveLength(2);
    expect(fieldTo(terrain, spot(30, 9), { movement: "tiles-4" }).field.routeFrom(spot(2, 2), 100)).toHaveLength(36);
  });

  it("reaches no further than its radius, however large the world", () => {
    const { field } = fieldTo(Terrain.flat(100_000, 100_000), spot(5000, 5000), {}, 1e6);
    expect(field.costFrom(spot(5128, 5000))).toBeCloseTo(128);
    expect(field.costFrom(spot(4872, 4872))).toBeCloseTo(128 * Math.SQRT2, 2);
    expect(field.costFrom(spot(5129, 5000))).toBe(Infinity);
  });

  it("answers from the old flood until the new one has spread that far", () => {
    const { field } = fieldTo(Terrain.flat(60, 60), spot(10, 10));
    field.aim(spot(11, 10), 64, 2);
    expect(field.building).toBe(false);
    field.aim(spot(20, 10), 64, 2);
    field.advance(2000);
    expect(field.routeFrom(spot(22, 10), 100).at(-1).x).toBe(20.5);
    expect(field.routeFrom(spot(59, 59), 100).at(-1).x).toBe(10.5);
  });

  it("stops short of a new wall, and goes round it once rebuilt", () => {
    const terrain = Terrain.fromRows(drawRows(20, 9, () => "."));
    const { field } = fieldTo(terrain, spot(18, 1));
    for (let y = 0; y < 8; y++) terrain.setBlocked(10, y, true);
    expect(field.routeFrom(spot(1, 1), 100).at(-1).x).toBeLessThan(10);
    field.aim(spot(18, 1), 64, 0);
    field.advance(10_000);
    expect(field.routeFrom(spot(1, 1), 100).some(({ y }) => y > 8)).toBe(true);
  });
});
