import { expect, test } from "vitest";
import {
  dijkstra,
  keyOf,
  pick,
  randomEdit,
  randomMover,
  randomNode,
  randomTerrain,
} from "../../../test/support/search-oracle.ts";
import { distance } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { NavAgent, type NavPosition } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import { validateAreas } from "../index/validate-index.ts";
import { AreaMap, type CutPlot } from "./area-map.ts";
import { AreaSearch } from "./area-search.ts";
import { CORNER_ESCAPES, CORNER_LAYER, CORNER_NEXT, CORNER_X, CORNER_Y } from "./corners.ts";
import { SQUARES } from "./even-links.ts";

const WORLDS = Number(process.env.SEARCH_WORLDS ?? 12);

/** Even ground only: rocks with ragged edges, thin walls, and mounds with a deck that lies over the ground on one side. */
function evenTerrain(random: Random, side: number): Terrain {
  const bounds = { x: random.below(80) - 60, y: random.below(80) - 60, width: side, height: side };
  const things = Array.from({ length: 1 + random.below(side / 6) }, () => ({
    x: bounds.x + random.below(side),
    y: bounds.y + random.below(side),
    radius: 2 + random.below(side / 5),
    isRock: random.next() < 0.5,
  }));
  const clutter = pick(random, [0, 0.02, 0.1, 0.3]);
  const draws = Array.from({ length: side * side }, () => random.next());
  return Terrain.fromFunction(bounds, (x, y) => {
    const draw = draws[(y - bounds.y) * side + x - bounds.x];
    if (draw < clutter) return draw < clutter / 2 ? { blocked: true } : { walls: ["north"] };
    const thing = things.find((thing) => distance(thing, { x, y }) < thing.radius);
    if (!thing || thing.isRock) return { blocked: thing !== undefined };
    const inward = Math.ceil(thing.radius - distance(thing, { x, y }));
    return inward < 3 && y < thing.y ? { height: inward } : [{}, { height: 3 }];
  });
}

function finds(search: AreaSearch, from: NavPosition, to: NavPosition, mostSteps: number): boolean {
  return search.begin(from, to, mostSteps) && search.run(mostSteps) === true;
}

function searchOver(agent: NavAgent): [AreaSearch, AreaMap] {
  const areas = new AreaMap(agent.walk);
  areas.prepare();
  return [new AreaSearch(areas), areas];
}

/** The length of the way that was found, which a body half a cell wide must be able to walk. */
function walkedLength(
  agent: NavAgent,
  [search, { words }]: [AreaSearch, AreaMap],
  from: NavPosition,
  to: NavPosition,
  note: string,
): number {
  const bends = search.bends().map((corner) => ({
    x: agent.centreOf(words[corner + CORNER_X]),
    y: agent.centreOf(words[corner + CORNER_Y]),
    layer: words[corner + CORNER_LAYER],
  }));
  const sweep = new Sweep(agent);
  return [to, ...bends, from].reverse().reduce((length, b, i, points) => {
    const a = points[Math.max(0, i - 1)];
    if (sweep.along(a.x, a.y, a.layer, b.x, b.y, 0.5) !== b.layer || sweep.crossedOneWay)
      throw new Error(`${note}: segment ${i} is not clear.`);
    return length + distance(a, b);
  }, 0);
}

test("on even ground it finds every way there is, the same length both ways, and none that the grid beats", () => {
  for (let seed = 0; seed < WORLDS; seed++) {
    const random = new Random(seed);
    const terrain = evenTerrain(random, pick(random, [12, 36, 60]));
    const agent = new NavAgent(terrain, readMover({ radius: pick(random, [0.3, 0.5, 0.9]), climb: 1, drop: 1 }));
    const [search, areas] = searchOver(agent);
    const hasSquare = ({ x, y, layer }: NavPosition) =>
      agent.walk.linksAt(agent.nodeOf(x), agent.nodeOf(y), layer) & SQUARES;
    for (let round = 0; round < 2; round++) {
      areas.prepare();
      validateAreas(areas);
      const note = `seed ${seed}, round ${round}`;
      const from = randomNode(random, agent);
      const reached = from && dijkstra(agent, from);
      for (let i = 0; from && i < 15; i++) {
        const to = randomNode(random, agent) ?? from;
        if (!hasSquare(from) || !hasSquare(to)) continue;
        const best = reached?.get(keyOf(to))?.cost;
        expect(finds(search, from, to, Infinity), note).toBe(best !== undefined);
        if (best === undefined) continue;
        const length = walkedLength(agent, [search, areas], from, to, note);
        expect(length, note).toBeLessThan(best + 1e-5);
        finds(search, to, from, Infinity);
        expect(walkedLength(agent, [search, areas], to, from, note), note).toBeCloseTo(length, 5);
      }
      const { x, y, width } = terrain.bounds;
      for (let i = 0; i < 6; i++)
        terrain.setFloors(x + random.below(width), y + random.below(width), [{ blocked: random.next() < 0.5 }]);
    }
  }
});

test("among costs, ledges and leaps, and with edits that it has not taken in, it gives up or is right", () => {
  let found = 0;
  for (let seed = 0; seed < WORLDS; seed++) {
    const random = new Random(1e6 + seed);
    const terrain = randomTerrain(random);
    const rules = readMover({ ...randomMover(random), movement: "free" });
    const agent = new NavAgent(terrain, rules);
    const [search, areas] = searchOver(agent);
    for (let i = 0; i < 3; i++) randomEdit(random, terrain);
    if (seed % 4 > 0) areas.prepare();
    if (seed % 2 === 0) validateAreas(areas);
    const from = randomNode(random, agent);
    if (!from) continue;
    const reached = [...dijkstra(agent, from).values()];
    const costAt = ({ x, y, layer }: NavPosition) => agent.walk.costAt(agent.nodeOf(x), agent.nodeOf(y), layer);
    if (reached.length < 2 || reached.some((node) => costAt(node) < costAt(from))) continue;
    for (let i = 0; i < 20; i++) {
      const to = reached[1 + Math.floor(random.next() ** 3 * (reached.length - 1))];
      if (!finds(search, from, to, Infinity)) continue;
      found++;
      expect(walkedLength(agent, [search, areas], from, to, `seed ${seed}`) * costAt(from)).toBeLessThan(
        to.cost + 1e-4,
      );
    }
  }
  expect(found).toBeGreaterThan(WORLDS);
});

test("the work follows the corners on the way, and not the cells", () => {
  const stepsAt = (scale: number): number => {
    const isWall = (x: number, y: number) => Math.abs(x / scale - 16) < 2 && y / scale < 20;
    const side = 32 * scale;
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: side, height: side }, (x, y) => ({
      blocked: isWall(x, y),
    }));
    const [search] = searchOver(new NavAgent(terrain, readMover()));
    const [from, to] = [4, 28].map((x) => ({ x: x * scale + 0.5, y: 4 * scale + 0.5, layer: 0 }));
    expect(finds(search, from, to, Infinity)).toBe(true);
    expect(search.length).toBeCloseTo(scale * (2 * Math.hypot(10, 16) + 4), 0);
    const { steps } = search;
    expect(finds(search, from, to, steps / 2)).toBe(false);
    return steps;
  };
  // Areas end at the sides of plots, so a larger map has a few more.
  expect(stepsAt(4)).toBeLessThan(4 * stepsAt(1));
});

test("the validator notices an area, an outline or a corner that is wrong", () => {
  const spoil = (change: (areas: AreaMap, plot: CutPlot, corner: number) => unknown) => () => {
    const terrain = Terrain.fromRows(["......", "......", "..#...", "......", "......"]);
    const [, areas] = searchOver(new NavAgent(terrain, readMover()));
    const [plot] = areas.plots.values();
    const [corner] = plot.corners.values();
    change(areas, plot, corner);
    validateAreas(areas);
  };
  expect(spoil(() => {})).not.toThrow();
  expect(spoil((_, plot) => plot.owners[0]++)).toThrow(/areas of/);
  expect(spoil(({ words, outlines }, plot) => words[outlines[4 * plot.first]]++)).toThrow(/outlines of/);
  for (const field of [CORNER_NEXT, CORNER_ESCAPES])
    expect(spoil(({ words }, _, corner) => words[corner + field]++)).toThrow(/corners of/);
});
