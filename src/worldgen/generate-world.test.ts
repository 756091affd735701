import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { planCourse, pointsOf } from "../../test/support/courses.ts";
import { faultOnEdge } from "../../test/support/worlds.ts";
import { distance } from "../base/point.ts";
import { Random } from "../base/random.ts";
import { type Course, CoursePlanner } from "../nav/roads/course-planner.ts";
import { createRoads } from "../nav/roads/roads.ts";
import { readMover } from "../terrain/walk/mover.ts";
import { NavAgent } from "../terrain/walk/nav-agent.ts";
import { GENERATOR_VERSION, generateWorld, SURFACES, type World } from "./index.ts";

const worlds = new Map<string, World>();
function worldOf(seed: number, size: number) {
  const world = worlds.get(`${seed} ${size}`) ?? generateWorld({ seed, size });
  worlds.set(`${seed} ${size}`, world);
  return world;
}

/** Edges of a kind, nearest the capital first. */
function edgesByCapital({ roads: { graph }, places }: World, kind: string) {
  const gap = (edge: number) => distance(graph.nodes[graph.edges[edge].from], places[0]);
  return [...graph.edges.keys()].filter((edge) => graph.kindOf(edge) === kind).sort((a, b) => gap(a) - gap(b));
}

describe.each([
  [1, 1000],
  [-7, 1000],
  [106, 1000],
  [2 ** 40, 1500],
  [3, 2000],
  [4, 16_000],
])("seed %i at %i m", (seed, size) => {
  it("has named places on open nodes, all joined by edges", () => {
    const { terrain, roads, places } = worldOf(seed, size);
    expect(places.filter(({ kind }) => kind === "town").length).toBeGreaterThanOrEqual(size < 16_000 ? 3 : 9);
    expect(places.filter(({ kind }) => kind === "den").length).toBeGreaterThanOrEqual(size < 16_000 ? 2 : 9);
    for (const { name, x, y } of places) {
      expect(roads.nodes.filter(({ id }) => id === name)).toEqual([{ id: name, x, y }]);
      expect(terrain.cellsAt(x, y)).toMatchObject([{ blocked: false, water: 0 }]);
    }
    const { firstStep, steps, stepEnds } = createRoads(roads).graph;
    const reached = new Set([0]);
    for (const node of reached) {
      for (const step of steps.subarray(firstStep[node], firstStep[node + 1])) reached.add(stepEnds[step]);
    }
    expect(reached.size).toBe(roads.nodes.length);
  });

  it("has edges of every kind that the widest promised body can walk both ways, with dry feet", () => {
    const world = worldOf(seed, size);
    const { graph } = world.roads;
    const rules = readMover({ radius: 1, drop: 1, wade: 0 });
    expect(graph.isKnownWalkableFor(rules)).toBe(true);
    const agent = new NavAgent(world.terrain, rules);
    for (const kind of ["road", "bridge", "gate", "wild"]) {
      const edges = edgesByCapital(world, kind);
      const tried = edges.filter((_, i) => i % Math.ceil(edges.length / (size > 2000 ? 8 : 25)) === 0);
      expect(tried.length).toBeGreaterThan(1);
      expect(tried.flatMap((edge) => faultOnEdge(agent, graph, edge) ?? [])).toEqual([]);
    }
  });

  it("has two bridges over deep water by its capital, with a short way round when one is down", () => {
    const world = worldOf(seed, size);
    const { terrain, roads, places } = world;
    const { graph } = roads;
    const planner = new CoursePlanner(graph, terrain);
    for (const bridge of edgesByCapital(world, "bridge").slice(0, 2)) {
      const [a, b] = [graph.nodes[graph.edges[bridge].from], graph.nodes[graph.edges[bridge].to]];
      const [bed, deck] = terrain.cellsAt((a.x + b.x) / 2, (a.y + b.y) / 2);
      expect(bed.water).toBeGreaterThan(2);
      expect(deck).toMatchObject({ surface: "bridge", water: 0 });
      expect(deck.height).toBeGreaterThan(bed.height + bed.water + 1);
      expect(distance(a, places[0])).toBeLessThan(220);
      const detour = planCourse(planner, a, b, { blocked: [bridge] }).result as Course;
      expect(detour.length).toBeGreaterThan(100);
      expect(detour.length).toBeLessThan(600);
      expect(pointsOf(detour, graph, 1).filter(({ x, y }) => terrain.cellAt(x, y).water > 1)).toEqual([]);
    }
  });
});

describe("a generated world", () => {
  it("has sea, lakes above it, mountains and every kind of ground", () => {
    const { overview } = worldOf(4, 16_000);
    const samples = Array.from({ length: 10_000 }, (_, i) => overview((i % 100) * 160, Math.floor(i / 100) * 160));
    const levels = samples.filter(({ water }) => water > 5).map(({ height, water }) => height + water);
    expect(levels.filter((level) => Math.abs(level) < 0.01).length).toBeGreaterThan(1500);
    expect(levels.filter((level) => level > 2).length).toBeGreaterThan(20);
    expect(Math.max(...samples.map(({ height }) => height))).toBeGreaterThan(300);
    const surfaces = [...new Set(samples.map(({ surface }) => surface))];
    expect(surfaces).toEqual(expect.arrayContaining(["grass", "forest", "field", "sand", "rock", "snow", "bed"]));
  });

  it("walls its towns in, so that the gates are the only ways out", () => {
    const { terrain, places } = worldOf(3, 2000);
    for (const town of places.filter(({ kind }) => kind === "town")) {
      const inside = new Set([Math.floor(town.y) * 2000 + Math.floor(town.x)]);
      const met = new Map<string, number>();
      for (const cell of inside) {
        const [x, y] = [cell % 2000, Math.floor(cell / 2000)];
        const { blocked, door, surface, height } = terrain.cellAt(x, y);
        met.set(surface, (met.get(surface) ?? 0) + 1);
        if (surface === "wall") expect(height).toBeGreaterThan(worldOf(3, 2000).overview(x, y).height + 5);
        if (distance({ x, y }, town) > town.radius + 3) expect.unreachable(`${town.name} leaks at ${x}, ${y}`);
        if (!blocked && door === "none") for (const step of [1, -1, 2000, -2000]) inside.add(cell + step);
      }
      expect(met.get("gate")).toBe(20);
      expect([...met.keys()]).toEqual(expect.arrayContaining(["plaza", "street", "house", "wall", "tower"]));
    }
  });

  it("leads courses through gates, and finds none into a town whose gates are all believed shut", () => {
    const world = worldOf(3, 2000);
    const { graph } = world.roads;
    const planner = new CoursePlanner(graph, world.terrain);
    const [town] = world.places;
    const aslant = (metres: number) => ({ x: town.x + metres * Math.SQRT1_2, y: town.y + metres * Math.SQRT1_2 });
    const [outside, inside] = [aslant(town.radius + 6), aslant(town.radius - 4)];
    const gates = edgesByCapital(world, "gate").slice(0, 4);
    const course = planCourse(planner, outside, inside).result as Course;
    expect(gates.filter((gate) => course.edges.some((step) => step >> 1 === gate))).toHaveLength(1);
    expect(planCourse(planner, outside, inside, { blocked: gates }).result).toBe("no-route");
    expect(planCourse(planner, outside, inside, { mover: { flies: true } }).result).toMatchObject({
      edges: { length: 0 },
    });
  });

  it("has a course between nearly any two dry points, however its rivers cut up the land", () => {
    const random = new Random(2);
    const results = [119, 121, 126, 144].flatMap((seed) => {
      const { terrain, roads, overview } = worldOf(seed, 1000);
      const planner = new CoursePlanner(roads.graph, terrain);
      const points = Array.from({ length: 30 }, () => ({ x: random.between(0, 1000), y: random.between(0, 1000) }));
      const dry = points.filter(({ x, y }) => overview(x, y).water === 0);
      return dry.map((from) => planCourse(planner, from, roads.nodes[0]).result);
    });
    expect(results.filter((result) => result === "no-route").length).toBeLessThan(results.length / 50);
  });

  it("tells where its water is without making chunks", () => {
    const { terrain, roads, overview } = worldOf(1, 1000);
    const { source } = terrain.store;
    const random = new Random(1);
    let [water, wetEnough] = [0, 0];
    for (let region = 0; region < 31 * 31; region++) {
      const [x, y] = [region % 31, Math.floor(region / 31)];
      const deep = source.makeChunk(x, y).waters?.filter((depth) => depth > 1).length ?? 0;
      const bridged = roads.graph.edgesInChunk(x, y).some((edge) => roads.graph.kindOf(edge) === "bridge");
      if (deep > 8) expect(source.isWaterRegion?.(x, y)).toBe(!bridged);
      if (source.isWaterRegion?.(x, y)) [water, wetEnough] = [water + 1, wetEnough + Math.sign(deep)];

      const [sampleX, sampleY] = [x * 32 + random.below(32) + 0.5, y * 32 + random.below(32) + 0.5];
      const [lowest] = terrain.cellsAt(sampleX, sampleY);
      expect(SURFACES).toContain(lowest.surface);
      if (lowest.blocked || lowest.water > 0 || lowest.surface === "bridge") continue;
      const { height, water: depth } = overview(sampleX, sampleY);
      expect(Math.abs(height + depth - lowest.height)).toBeLessThan(1.5);
    }
    expect(wetEnough / water).toBeGreaterThan(0.7);
  });

  it("shows rivers on a coarse map when told its spacing", () => {
    const world = worldOf(4, 16_000);
    const { graph } = world.roads;
    const { x, y } = graph.nodes[graph.edges[edgesByCapital(world, "bridge")[0]].from];
    expect(world.overview(x, y).water).toBe(0);
    expect(world.overview(x, y, 400).water).toBeGreaterThan(2);
  });

  it("promises its edges only to movers that are able enough", () => {
    const { graph } = worldOf(1, 1000).roads;
    const unable = [{ radius: 1.1 }, { climb: 0.5 }, { maxSlope: 0.5 }, { surfaces: { snow: "forbidden" as const } }];
    for (const mover of unable) expect(graph.isKnownWalkableFor(readMover(mover))).toBe(false);
  });

  it("comes out the same in any order, and changes only with GENERATOR_VERSION", () => {
    const digestOf = ({ terrain, roads, places }: World, order: number[]) => {
      const [left, top] = [(places[0].x >> 5) - 6, (places[0].y >> 5) - 6];
      const chunks: string[] = [];
      for (const at of order) {
        const { heights, waters, traitIndexes, upper } = terrain.store.source.makeChunk(
          left + (at % 12),
          top + Math.floor(at / 12),
        );
        chunks[at] = JSON.stringify([heights?.join(), waters?.join(), traitIndexes.join(), [...(upper ?? [])]]);
      }
      return createHash("sha256")
        .update(JSON.stringify([roads, places, chunks]))
        .digest("hex")
        .slice(0, 16);
    };
    const order = [...Array(144).keys()];
    const digest = digestOf(worldOf(3, 2000), order);
    expect(digestOf(generateWorld({ seed: 3, size: 2000 }), order.toReversed())).toBe(digest);
    expect([GENERATOR_VERSION, digest]).toEqual([1, "e7d317b55892ac2e"]);
  });

  it("reports progress that rises from 0 to 1", () => {
    const shares: number[] = [];
    generateWorld({ seed: 5, size: 1000, onProgress: (share) => shares.push(share) });
    expect([shares[0], shares.at(-1)]).toEqual([0, 1]);
    expect(shares.length).toBeGreaterThan(5);
    expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
  });

  it.each([
    [/size must be .* at least 1000/, { seed: 1, size: 999 }],
    [/size must be .* at most 131072/, { seed: 1, size: 1e6 }],
    [/seed must be a whole number/, { size: 2000 }],
    [/onProgress must be a function/, { seed: 1, size: 2000, onProgress: true }],
    [/options must be an object/, undefined],
  ])("refuses bad options: %s", (message, options) => {
    expect(() => generateWorld(options as never)).toThrow(message);
  });
});
