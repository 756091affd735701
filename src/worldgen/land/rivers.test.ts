import { describe, expect, it } from "vitest";
import { Random } from "../../base/random.ts";
import { Clearance } from "../settlement/clearance.ts";
import { drain } from "./drainage.ts";
import { Grid } from "./grid.ts";
import { Land } from "./land.ts";
import { besideReach, Rivers, VALLEY_REACH } from "./rivers.ts";
import { uplift } from "./uplift.ts";

describe.each([
  [1, 1000],
  [2, 3000],
  [3, 9000],
])("the rivers of seed %i at %i m", (seed, size) => {
  const [grid, random] = [new Grid(size), new Random(seed)];
  const drainage = drain(grid, uplift(grid, random), random);
  const land = new Land(grid, drainage, random);
  const rivers = new Rivers(land, drainage, random);

  it("run downhill, unbroken, into the sea or a lake", () => {
    expect(rivers.reaches.length).toBeGreaterThan(50);
    expect(rivers.reaches.filter(({ a, b }) => !(a.level >= b.level))).toEqual([]);
    expect(rivers.reaches.filter(({ b, next }) => (next ? next.a !== b : land.shoreAt(b.x, b.y) <= 0))).toEqual([]);
  });

  it("leave no step of a metre where a course may be laid", () => {
    const clearance = new Clearance(land, rivers);
    const banks = rivers.reaches.flatMap((reach) =>
      [0, 1, 2, 3].map(() => besideReach(reach, random.between(-1.3, 1.3) * VALLEY_REACH)),
    );
    const anywhere = Array.from({ length: 5000 }, () => ({ x: random.between(0, size), y: random.between(0, size) }));
    const steps = [...banks, ...anywhere]
      .filter((point) => clearance.isClear(point, point))
      .flatMap(({ x, y }) =>
        [rivers.groundAt(x + 1, y), rivers.groundAt(x, y + 1)].map((z) => z - rivers.groundAt(x, y)),
      );
    expect(steps.length).toBeGreaterThan(3000);
    expect(Math.max(...steps.map(Math.abs))).toBeLessThan(0.95);
  });
});
