import { describe, expect, it } from "vitest";
import { box, doorway, floor, house, objOf, placed, quad } from "../../../test/support/levels.ts";
import { Random } from "../../base/random.ts";
import { createZone, findPath, hasLineOfSight } from "../../index.ts";
import { loadMap } from "../node.ts";

const mover = { climb: 0.4, drop: 0.4 };
const terrainOf = async (objects, options?) => (await loadMap(objOf(objects), options)).terrain;
const reaches = (terrain, from, to, body = {}) =>
  findPath(terrain, from, to, { mover: { ...mover, ...body } }).status === "found";

/** Whether a body gets from one side of `wall` to the other, in a corridor that is turned and shifted. */
async function passes(wall, angle, shift, body?) {
  const terrain = await terrainOf({ all: placed([...floor(-3, -2, 3, 2), ...wall], angle, shift) });
  const [from, to] = placed(
    [
      [-2, 0, 0.5],
      [2, 0, -0.5],
    ],
    angle,
    shift,
  ).map(([x, z, y]) => ({ x, y, z }));
  return reaches(terrain, from, to, body);
}

describe("a mesh as ground", () => {
  it("lets a body through a real doorway wherever it lies, and never through a slit or a sheet", async () => {
    const random = new Random(1);
    const sheet = quad([0, 0, -3], [0, 0, 3], [0, 3, 3], [0, 3, -3]);
    for (let trial = 0; trial < 16; trial++) {
      const shift = trial < 2 ? [0, 0, 0] : [random.between(-40, 40), random.between(-5, 5), random.between(-40, 40)];
      const [square, any] = [(trial * Math.PI) / 2, trial < 4 ? Math.PI / 4 : random.between(0, Math.PI)];
      expect(await passes(doorway(0.76, 3), square, shift), `square ${trial}`).toBe(true);
      expect(await passes(doorway(0.9, 3), any, shift), `turned ${trial}`).toBe(true);
      expect(await passes(doorway(0.45, 3), trial % 2 ? any : square, shift), `slit ${trial}`).toBe(false);
      expect(await passes(sheet, trial % 2 ? any : square, shift, { radius: 0 }), `sheet ${trial}`).toBe(false);
    }
  });

  it("keeps a tall body from under a low lintel, and a wide one from a doorway", async () => {
    expect(await passes(doorway(1.2, 3, 1.5), 0, [0, 0, 0])).toBe(false);
    expect(await passes(doorway(1.2, 3, 1.5), 0, [0, 0, 0], { height: 1.4 })).toBe(true);
    expect(await passes(doorway(1.2, 3), 0, [0, 0, 0], { radius: 0.7 })).toBe(false);
  });

  it("sees a pole that stands between the cells", async () => {
    const terrain = await terrainOf({ ground: floor(-3, -3, 3, 3), pole: box([-0.02, 0, -0.02], [0.02, 3, 0.02]) });
    const { points } = findPath(terrain, { x: -2, y: 0 }, { x: 2, y: 0 }, { mover });
    expect(points.length).toBeGreaterThan(2);
  });

  it.each([
    [0.35, 0.4, true],
    [0.45, 0.4, false],
    [0.2, 0.1, false],
  ])("a step of %f m and a climb of %f m: %s", async (step, climb, expected) => {
    const terrain = await terrainOf({ ground: floor(-3, -2, 3, 2), step: box([0.1, 0, -2], [3, step, 2]) });
    expect(reaches(terrain, { x: -2, y: 0 }, { x: 2, y: 0, z: step }, { climb })).toBe(expected);
  });

  it.each([
    [45, undefined, true],
    [56, undefined, false],
    [56, 1.1, true],
    [30, 0.4, false],
  ])("a slope of %i° and a maxSlope of %s: %s", async (degrees, maxSlope, expected) => {
    const top = 3 * Math.tan((degrees * Math.PI) / 180);
    const ramp = quad([0, 0, -2], [0, 0, 2], [3, top, 2], [3, top, -2]);
    const terrain = await terrainOf(
      { all: [...floor(-3, -2, 0, 2), ...ramp, ...floor(3, -2, 6, 2, top)] },
      { up: "y" },
    );
    expect(reaches(terrain, { x: -2, y: 0 }, { x: 5, y: 0 }, { maxSlope, climb: 0.2 })).toBe(expected);
  });

  it("has storeys, which stairs join and sight does not", async () => {
    const terrain = await terrainOf(house());
    const [yard, hall, loft] = [
      { x: -5, y: 0, z: 0 },
      { x: 4, y: -1, z: 0 },
      { x: 4, y: -1, z: 3 },
    ];
    expect(terrain.bounds).toEqual({ x: -12, y: -10, width: 26, height: 20 });
    expect(terrain.floorsAt(4, -1)).toEqual([0, 3, 6.203125]);
    expect(terrain.cellsAt(4, -1).map(({ headroom }) => headroom)).toEqual([2.75, 3, Infinity]);
    expect(hasLineOfSight(terrain, yard, { ...hall, y: 0 })).toBe(true);
    expect(hasLineOfSight(terrain, { ...yard, y: -3 }, hall)).toBe(false);
    expect(hasLineOfSight(terrain, hall, { ...loft, x: 5 })).toBe(false);
    const zone = createZone({ terrain, kinds: { walker: { ...mover, speed: 4 } } });
    const walker = zone.spawn("walker", { at: yard });
    const order = walker.travelTo(loft);
    while (!order.end && zone.tick < 400) {
      const before = walker.z;
      zone.step();
      expect(Math.abs(walker.z - before)).toBeLessThan(0.45);
    }
    expect(order.end.reason).toBe("arrived");
    expect(walker.z).toBe(3);
  });

  it.each([0.17, 0.2, 0.27])("keeps feet within 0.15 m of stairs that rise by %f m", async (riser) => {
    const stairs = Array.from({ length: 12 }, (_, i) => box([0.31 * i, 0, -1], [0.31 * (i + 1), riser * (i + 1), 1]));
    const terrain = await terrainOf({ all: [...floor(-3, -3, 5, 3), ...stairs.flat()] });
    const zone = createZone({ terrain, kinds: { walker: { ...mover, speed: 1 } } });
    const walker = zone.spawn("walker", { at: { x: -0.52, y: 0 } });
    const order = walker.travelTo({ x: 3.5, y: 0, z: 12 * riser });
    while (!order.end && zone.tick < 200) {
      zone.step();
      expect(Math.abs(walker.z - riser * Math.max(0, Math.ceil(walker.x / 0.31)))).toBeLessThan(0.15);
    }
    expect(order.end.reason).toBe("arrived");
  });

  it("has no room inside a closed block, and a gap stops walkers but not sight or fliers", async () => {
    const terrain = await terrainOf({
      west: box([-9, -4, -4], [-1, 0, 4]),
      east: box([1, -4, -4], [9, 0, 4]),
      rock: box([4, 0, 1], [7, 3, 3.5]),
    });
    const [west, east] = [
      { x: -3, y: 0 },
      { x: 3, y: 0 },
    ];
    expect(terrain.floorsAt(-3, 0)).toEqual([0]);
    expect(terrain.floorsAt(5.5, 2)).toEqual([3]);
    expect(terrain.isBlocked(0, 0)).toBe(true);
    expect(reaches(terrain, west, east)).toBe(false);
    expect(reaches(terrain, west, east, { flies: true })).toBe(true);
    expect(hasLineOfSight(terrain, west, east)).toBe(true);
  });

  it("takes a floor that faces down, a cell size, centimetres and z up", async () => {
    expect((await terrainOf({ all: floor(0, 0, 4, 4, 1).reverse() })).floorsAt(2, 2)).toEqual([1]);
    const sizes = [2, 0.5, 0.3, 0.2, 0.01].map(async (cellSize) => (await terrainOf(house(), { cellSize })).cellSize);
    expect(await Promise.all(sizes)).toEqual([1, 0.5, 0.25, 0.25, 0.125]);
    const soup = Object.values(house()).flat();
    const centimetres = { all: soup.map((corner) => corner.map((metres) => 100 * metres)) };
    const zUp = { all: soup.map(([x, y, z]) => [x, -z, y]) };
    await expect(terrainOf(centimetres)).rejects.toThrow(/centimetres.*Pass \{ scale: 0.01 \}/);
    await expect(terrainOf(zUp)).rejects.toThrow(/z up.*Pass \{ up: "z" \}/);
    for (const terrain of [await terrainOf(centimetres, { scale: 0.01 }), await terrainOf(zUp, { up: "z" })]) {
      expect(terrain.floorsAt(4, -1)).toEqual([0, 3, 6.203125]);
      expect(terrain.floorsAt(3, 3.1)[0]).toBeCloseTo(0.8, 0);
    }
  });

  it.each([
    ["no-open-ground", /no triangles/, "v 0 0 0\nv 1 0 0\nl 1 2", "empty.obj"],
    ["no-open-ground", /no walkable ground/, "v 0 0 0\nv 4 0 4\nv 4 3 4\nv 0 3 0\nf 1 2 3 4"],
    ["malformed-map", /Line 2 .* finite/, "v 0 0 0\nv nan 0 0\nv 0 0 1\nf 1 2 3"],
    ["malformed-map", /Line 3 .* "7"/, "v 0 0 0\nv 1 0 0\nf 1 2 7"],
    ["map-too-large", /too many cells.*cellSize: 0.5.*"Sea"/, "o Sea\nv 0 0 0\nv 0 0 3000\nv 3000 0 0\nf 1 2 3"],
    ["map-too-large", /from the origin/, "v 0 1e9 0\nv 0 1e9 9\nv 9 1e9 0\nf 1 2 3"],
  ])("refuses with %s: %s", async (code, message, text, file = "level.obj") => {
    await expect(loadMap(file, { readFile: () => text })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  it("cuts a concave face along its own outline", async () => {
    const corners = ["8 0 3", "3 0 3", "3 0 8", "0 0 8", "0 0 0", "8 0 0"].map((corner) => `v ${corner}`);
    const { terrain } = await loadMap("l.obj", {
      readFile: () => `${corners.join("\r\n")}\r\nf 6/1 5//1 4/1/1 \\\r\n 3 2 1 # an L`,
    });
    expect(
      [
        [1, 7],
        [7, 1],
        [4, 4],
        [5, 3.6],
      ].map(([x, y]) => terrain.isBlocked(x, y)),
    ).toEqual([false, false, true, true]);
  });
});
