import { describe, expect, it } from "vitest";
import { planCourse, pointsOf } from "../../../test/support/courses.ts";
import { centre } from "../../../test/support/grounds.ts";
import { distance, distanceToSegment, type Point } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { GROUND, readFloor } from "../../terrain/cell.ts";
import { columnSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { type Mover, readMover } from "../../terrain/walk/mover.ts";
import { type Course, CoursePlanner } from "./course-planner.ts";
import type { EdgeKind } from "./road-graph.ts";
import { createRoads } from "./roads.ts";

/** `links` are "from to kind [width]". */
function land(terrain: Terrain, at: Record<string, [number, number]>, links: string[]) {
  const { graph } = createRoads({
    nodes: Object.entries(at).map(([id, [x, y]]) => ({ id, ...centre(x, y) })),
    edges: links
      .map((link) => link.split(" "))
      .map(([from, to, kind, width]) => ({
        id: `${from}-${to}`,
        from,
        to,
        kind: kind as EdgeKind,
        width: width ? Number(width) : undefined,
      })),
  });
  const planner = new CoursePlanner(graph, terrain);
  const plan = (from: Point, to: Point, down: string[] = [], mover: Mover = {}) =>
    planCourse(planner, from, to, { mover, blocked: down.map((id) => graph.edgeIndexOf(id) as number) })
      .result as Course;
  const idsOf = (course: Course) => [...course.edges].map((step) => graph.idOf(step >> 1));
  const nearestTo = (course: Course, { x, y }: Point) => {
    const points = pointsOf(course, graph);
    return Math.min(...points.slice(1).map((b, i) => distanceToSegment(x, y, points[i].x, points[i].y, b.x, b.y)));
  };
  const wetMetres = (course: Course) =>
    pointsOf(course, graph, 1).filter(({ x, y }) => terrain.cellAt(x, y).water > 1).length;
  return { terrain, graph, planner, plan, idsOf, nearestTo, wetMetres };
}

function flooded(width: number, height: number, wet: (x: number, y: number) => boolean) {
  const water = readFloor({ water: 3 });
  return Terrain.fromSource(columnSource({ x: 0, y: 0, width, height }, (x, y) => (wet(x, y) ? water : GROUND)));
}

/** A river from north to south, with a narrow bridge a-b in the north and a wide one c-d in the south. */
function valley(bank = 300) {
  const wet = (x: number, y: number) => x >= bank && x < bank + 12 && Math.abs(y - 60) > 3 && Math.abs(y - 400) > 3;
  const [left, right] = [bank - 8, bank + 20];
  return land(
    flooded(640, 480, wet),
    { w: [20, 60], e: [620, 60], a: [left, 60], b: [right, 60], c: [left, 400], d: [right, 400] },
    ["w a road", "a b bridge 2", "b e road", "w c road", "c d bridge", "d e road", "a c wild", "b d wild"],
  );
}
const [west, east] = [centre(20, 60), centre(620, 60)];

describe("a course", () => {
  it("from node to node is edges alone, each with its direction", () => {
    const { plan } = valley();
    expect(plan(west, east)).toEqual({ head: [], edges: Int32Array.of(0, 2, 4), tail: [], length: 600 });
    expect([...plan(east, west).edges]).toEqual([5, 3, 1]);
    expect(plan(west, west)).toMatchObject({ head: [west.x, west.y], tail: [west.x, west.y], length: 0 });
  });

  it("keeps off a bridge believed down, and off one that is too narrow", () => {
    const { plan, idsOf } = valley();
    expect(idsOf(plan(west, east, ["a-b"]))).toEqual(["w-c", "c-d", "d-e"]);
    expect(idsOf(plan(west, east, [], { radius: 1 }))).toContain("a-b");
    expect(idsOf(plan(west, east, [], { radius: 1.1 }))).toContain("c-d");
  });

  it.each([290, 300, 314, 320])("turns back at once and stays dry, with the bank at x %i", (bank) => {
    const { plan, nearestTo, wetMetres } = valley(bank);
    expect(nearestTo(plan(centre(bank - 54, 60), east, ["a-b"]), centre(bank + 6, 60))).toBeGreaterThan(55);
    for (const x of [bank - 54, bank - 8, bank - 2]) {
      const course = plan(centre(x, 60), centre(bank + 14, 70), ["a-b"]);
      expect(nearestTo(course, centre(bank + 6, 400))).toBeLessThan(5);
      expect(wetMetres(course)).toBe(0);
    }
  });

  it("is no-route when every bridge is believed down, unless the mover swims or flies", () => {
    const { plan } = valley();
    expect(plan(west, east, ["a-b", "c-d"])).toBe("no-route");
    expect(plan(west, east, ["a-b", "c-d"], { swims: true }).length).toBeLessThan(750);
    expect(plan(west, east, ["a-b"], { flies: true }).length).toBe(600);
  });

  it("knows nothing of edits", () => {
    const { plan, idsOf, terrain } = valley();
    for (let x = 300; x < 312; x++) {
      for (let y = 0; y < 300; y++) terrain.setCell(x, y, { water: y < 100 ? 3 : 0 });
    }
    expect(idsOf(plan(west, east))).toContain("a-b");
    expect(idsOf(plan(centre(280, 200), centre(330, 200), ["a-b"]))).toContain("c-d");
  });

  it("prefers a road to a slightly shorter wild edge, but not to a much shorter one", () => {
    const over = (y: number) => {
      const at = { a: [0, 0], b: [1000, 0], c: [500, y] } as Record<string, [number, number]>;
      const { plan, idsOf } = land(Terrain.flat(1100, 600), at, ["a b wild", "a c road", "c b road"]);
      return idsOf(plan(centre(0, 0), centre(1000, 0)));
    };
    expect(over(200)).toEqual(["a-c", "c-b"]);
    expect(over(360)).toEqual(["a-b"]);
  });

  it("goes on along the edge that it starts on", () => {
    const points = [centre(200, 60), centre(300, 10)];
    const { graph } = createRoads({
      nodes: [0, 400, 2000].map((x) => ({ id: `${x}`, ...centre(x, 60) })),
      edges: [
        { id: "bent", from: "0", to: "400", kind: "road", points },
        { id: "straight", from: "400", to: "2000", kind: "road" },
      ],
    });
    const { result } = planCourse(new CoursePlanner(graph, Terrain.flat(2100, 99)), centre(100, 60), centre(2000, 60));
    expect(result).toMatchObject({ head: [100.5, 60.5, 200.5, 60.5, 300.5, 10.5], edges: Int32Array.of(2) });
  });

  it("winds round a lake to reach the road", () => {
    const lake = flooded(9500, 500, (x, y) => x > 100 && x < 200 && y < 350);
    const { plan, idsOf, wetMetres } = land(lake, { a: [260, 40], b: [9400, 40] }, ["a b road"]);
    for (const course of [plan(centre(30, 30), centre(9400, 40)), plan(centre(9400, 40), centre(30, 30))]) {
      expect([idsOf(course), wetMetres(course)]).toEqual([["a-b"], 0]);
      expect(course.length).toBeLessThan(10_000);
    }
  });

  it("passes over near nodes that are cut off, at either end", () => {
    const lone = Object.fromEntries([0, 1, 2, 3, 4, 5].map((i) => [`lone${i}`, [10 * i, 20] as [number, number]]));
    const { plan, idsOf } = land(Terrain.flat(9500, 99), { ...lone, a: [260, 40], b: [9400, 40] }, ["a b road"]);
    expect(idsOf(plan(centre(30, 30), centre(9400, 40)))).toEqual(["a-b"]);
    expect(idsOf(plan(centre(9400, 40), centre(30, 20)))).toEqual(["a-b"]);
  });

  it("finds its way off a spit that is narrower than a region", () => {
    const spit = (x: number, y: number) => (x > 40 && x < 50 && y > 40 && y < 210) || (x > 40 && y > 200 && y < 210);
    const sea = flooded(900, 300, (x, y) => x < 300 && !spit(x, y));
    const { plan, wetMetres } = land(sea, { a: [400, 40], b: [880, 40] }, ["a b road"]);
    expect(wetMetres(plan(centre(45, 45), centre(880, 40)))).toBe(0);
    expect(wetMetres(plan(centre(880, 40), centre(45, 45)))).toBe(0);
  });

  it("soon gives up on a goal on an island", () => {
    const moat = flooded(5000, 5000, (x, y) => Math.abs(Math.max(Math.abs(x - 300), Math.abs(y - 300)) - 100) < 30);
    const { planner } = land(moat, { a: [600, 600], b: [4000, 4000] }, ["a b road"]);
    const { result, work } = planCourse(planner, centre(4000, 4000), centre(300, 300));
    expect([result, work < 1_000_000]).toEqual(["no-route", true]);
  });

  it("goes round a lake however much land must be read first", () => {
    const lake = flooded(2400, 2400, (x, y) => x > 1150 && x < 1250 && y < 2300);
    const { plan, wetMetres } = land(lake, { a: [20, 20], b: [60, 20] }, ["a b road"]);
    expect(wetMetres(plan(centre(1100, 20), centre(1300, 20)))).toBe(0);
  });

  it.each([300, 905])("finds a causeway at y = %i, far from both ends", (at) => {
    const strait = flooded(900, 1000, (x, y) => x > 400 && x < 500 && (y < at || y > at + 9));
    const { plan, wetMetres } = land(strait, { a: [20, 20], b: [60, 20] }, ["a b road"]);
    expect(wetMetres(plan(centre(300, 20), centre(600, 20)))).toBe(0);
  });

  it("starts and ends in water by the nearest bank", () => {
    const { plan, nearestTo, wetMetres } = valley();
    const course = plan(centre(301, 200), centre(310, 200), ["a-b"]);
    expect([course.head.slice(0, 2), course.tail.slice(-2)]).toEqual([
      [301.5, 200.5],
      [310.5, 200.5],
    ]);
    expect(nearestTo(course, centre(306, 400))).toBeLessThan(5);
    expect(wetMetres(course)).toBeLessThan(6);
  });
});

describe("the direct way", () => {
  /** A road from (0, 0) to (span, 0) that is `stretch` times as long as the straight line. */
  const bowed = (span: number, stretch: number, terrain = Terrain.flat(span + 1, span)) => {
    const y = Math.round((span / 2) * Math.sqrt(stretch * stretch - 1));
    const place = land(terrain, { a: [0, 0], b: [span, 0], c: [span / 2, y] }, ["a c road", "c b road"]);
    return { ...place, course: place.plan(centre(0, 0), centre(span, 0)) };
  };

  it("is taken when the course is over 1.25 times as long", () => {
    expect(bowed(1000, 1.24).course.edges).toHaveLength(2);
    expect(bowed(1000, 1.26).course).toMatchObject({ head: [0.5, 0.5], tail: [1000.5, 0.5], length: 1000 });
  });

  it("is not looked for beyond 8 km", () => {
    expect(bowed(8000, 1.5).course.edges).toHaveLength(0);
    expect(bowed(8002, 1.5).course.edges).toHaveLength(2);
  });

  it("goes round water, and is dropped when that makes it nearly as long", () => {
    const lake = (reach: number) => flooded(601, 600, (x, y) => Math.abs(x - 300) < 40 && y < reach);
    const { course, wetMetres } = bowed(600, 1.6, lake(90));
    expect([course.edges.length, wetMetres(course)]).toEqual([0, 0]);
    expect(bowed(600, 1.6, lake(250)).course.edges).toHaveLength(2);
  });

  it("crosses a deck, and serves where the graph is empty", () => {
    const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 300, height: 300 }, (x, y) => {
      if (x < 135 || x > 150) return {};
      return Math.abs(y - 240) < 3 ? [{ height: -4, water: 3 }, {}] : { height: -4, water: 3 };
    });
    const { plan, nearestTo } = land(terrain, {}, []);
    expect(nearestTo(plan(centre(20, 20), centre(280, 20)), centre(142, 240))).toBeLessThan(5);
  });

  it("asks a source that knows its water instead of making chunks", () => {
    const makeChunk = () => expect.unreachable();
    const bounds = { x: 0, y: 0, width: 1001, height: 1000 };
    const { course } = bowed(1000, 1.5, Terrain.fromSource({ bounds, makeChunk, isWaterRegion: () => false }));
    expect(course.length).toBe(1000);
  });
});

describe("the planner", () => {
  const SIDE = 30;
  function lattice() {
    const random = new Random(5);
    const at: Record<string, [number, number]> = {};
    const links: string[] = [];
    for (let n = 0; n < SIDE * SIDE; n++) {
      at[`n${n}`] = [(n % SIDE) * 9000 + random.below(500), Math.floor(n / SIDE) * 9000 + random.below(500)];
      const others = [n % SIDE > 0 ? n - 1 : -1, n - SIDE].filter((other) => other >= 0);
      for (const other of others) links.push(`n${other} n${n} ${random.next() < 0.5 ? "road" : "wild"}`);
    }
    return land(Terrain.flat(300_000, 300_000), at, links);
  }

  it("finds the cheapest course, by A* and from a shared tree, whatever is believed", () => {
    const { graph, planner } = lattice();
    const random = new Random(6);
    for (let trial = 0; trial < 30; trial++) {
      const blocked = Array.from({ length: trial % 2 ? 60 : 0 }, () => random.below(graph.edgeCount));
      const costs = graph.nodes.map((_, node) => (node === 465 ? 0 : Infinity));
      const open = [...graph.edges.entries()].filter(([edge]) => !blocked.includes(edge));
      for (let round = 0; round < 2 * SIDE; round++) {
        for (const [edge, { from, to }] of open) {
          costs[from] = Math.min(costs[from], costs[to] + graph.costs[edge]);
          costs[to] = Math.min(costs[to], costs[from] + graph.costs[edge]);
        }
      }
      const start = random.below(400);
      const course = planCourse(planner, graph.nodes[start], graph.nodes[465], { blocked }).result as Course;
      expect(course.edges.reduce((sum, step) => sum + graph.costs[step >> 1], 0)).toBeCloseTo(costs[start], 5);
      const points = pointsOf(course, graph);
      expect(points.slice(1).reduce((sum, b, i) => sum + distance(points[i], b), 0)).toBeCloseTo(course.length, 5);
    }
  });

  it("shares the search to one destination, and equal courses", () => {
    const { graph, planner } = lattice();
    const to = graph.nodes[899];
    const plans = graph.nodes.slice(0, 100).map((from) => planCourse(planner, from, to));
    expect(plans[99].work).toBeLessThan(plans[0].work / 10);
    expect(planCourse(planner, graph.nodes[7], to).result).toBe(plans[7].result);
  });

  it("keeps to its budget, and gives the same course however that is sliced", () => {
    const [from, to] = [centre(250, 70), centre(400, 90)];
    const search = valley().planner.begin({ from, to, rules: readMover(), blocked: new Set([1]) });
    const slices = [];
    while (!search.result) slices.push(search.advance(500));
    expect(slices.length).toBeGreaterThan(20);
    expect(Math.max(...slices)).toBeLessThan(3000);
    expect(search.result).toEqual(valley().plan(from, to, ["a-b"]));
    expect(search.advance(500)).toBe(0);
  });

  it("gives the same courses when searches take turns", () => {
    const { graph, planner } = lattice();
    const ends = [
      [0, 899],
      [29, 870],
      [450, 3],
    ].map((pair) => pair.map((node) => graph.nodes[node]));
    const searches = ends.map(([from, to]) => planner.begin({ from, to, rules: readMover(), blocked: new Set() }));
    while (searches.some(({ result }) => !result)) for (const search of searches) search.advance(20);
    expect(searches.map(({ result }) => result)).toEqual(ends.map(([from, to]) => lattice().plan(from, to)));
  });

  it("is unharmed by a search that was dropped half way", () => {
    const { graph, planner } = lattice();
    const request = { from: graph.nodes[0], to: graph.nodes[899], rules: readMover(), blocked: new Set<number>() };
    for (let dropped = 0; dropped < 5; dropped++) planner.begin(request).advance(200);
    expect(planCourse(planner, request.from, request.to).result).toEqual(lattice().plan(request.from, request.to));
  });
});
