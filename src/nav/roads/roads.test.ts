import { describe, expect, it } from "vitest";
import { distanceToSegment } from "../../base/point.ts";
import { Random } from "../../base/random.ts";
import { readMover } from "../../terrain/walk/mover.ts";
import { PointIndex } from "./point-index.ts";
import { createRoads, requireRoads } from "./roads.ts";

const nodes = [
  { id: "a", x: 0, y: 0 },
  { id: "b", x: 30, y: 40 },
];
const edge = { id: "a-b", from: "a", to: "b", kind: "road" } as const;

describe("createRoads", () => {
  it("keeps an edge's course, and gives data that it takes back", () => {
    const roads = createRoads({ nodes, edges: [{ ...edge, points: [{ x: 30, y: 0 }], width: 4 }] });
    expect([...roads.graph.polylineOf(0)]).toEqual([0, 0, 30, 0, 30, 40]);
    expect(roads.graph.lengthOf(0)).toBe(70);
    expect(roads.graph.edgeIndexOf("a-b")).toBe(0);
    expect(roads.graph.isKnownWalkableFor(readMover())).toBe(false);
    const json = JSON.parse(JSON.stringify(roads));
    expect(json).toEqual({ nodes, edges: [{ ...edge, points: [{ x: 30, y: 0 }], width: 4 }] });
    expect(createRoads(json).edges).toEqual(roads.edges);
    expect(() => requireRoads(json)).toThrow(/createRoads/);
  });

  it.each([
    ["duplicate-id", /nodes\[0\] and nodes\[2\].*"a"/, { nodes: [...nodes, nodes[0]], edges: [] }],
    ["duplicate-id", /"a-b"/, { nodes, edges: [edge, edge] }],
    ["unknown-node", /"a-b" leads to "c"/, { nodes, edges: [{ ...edge, to: "c" }] }],
    ["invalid-argument", /edges\[0\].kind/, { nodes, edges: [{ ...edge, kind: "ferry" }] }],
    ["invalid-argument", /edges\[0\].width/, { nodes, edges: [{ ...edge, width: 0 }] }],
    ["invalid-argument", /points\[0\].y/, { nodes, edges: [{ ...edge, points: [{ x: 1, y: NaN }] }] }],
    ["invalid-argument", /nodes\[0\].x/, { nodes: [{ id: "a", x: 1e12, y: 0 }], edges: [] }],
    ["invalid-argument", /nodes\[0\].id/, { nodes: [{ id: 1, x: 0, y: 0 }], edges: [] }],
    ["invalid-argument", /edges must be an array/, { nodes }],
    ["invalid-argument", /graph must be an object/, undefined],
  ])("refuses with %s: %s", (code, message, graph) => {
    const refusal = expect.objectContaining({ code, message: expect.stringMatching(message) });
    expect(() => createRoads(graph as never)).toThrow(refusal);
  });
});

describe("the indexes", () => {
  const random = new Random(1);
  const scatter = (count: number) =>
    Array.from({ length: count }, (_, i) => ({
      id: `n${i}`,
      x: random.between(-1500, 1500),
      y: random.between(-1500, 1500),
    }));

  it("lists the edges that touch a chunk, and none that is far from it", () => {
    const ends = scatter(60);
    const edges = ends.slice(1).map(({ id }, i) => ({ id, from: `n${i}`, to: id, kind: "wild" as const }));
    const { graph } = createRoads({ nodes: ends, edges });
    for (let trial = 0; trial < 3000; trial++) {
      const [x, y] = [random.below(100) - 50, random.below(100) - 50];
      const listed = graph.edgesInChunk(x, y);
      const wrong = edges.filter((_, i) => {
        const gap = distanceToSegment(x * 32 + 16, y * 32 + 16, ends[i].x, ends[i].y, ends[i + 1].x, ends[i + 1].y);
        return listed.includes(i) ? gap > 17 * Math.SQRT2 : gap < 17;
      });
      expect(wrong).toEqual([]);
    }
  });

  it("finds the nearest nodes, also from outside the graph", () => {
    const points = scatter(300);
    const index = new PointIndex(points);
    for (let trial = 0; trial < 100; trial++) {
      const [x, y] = [random.between(-3000, 3000), random.between(-3000, 3000)];
      const gap = (i: number) => Math.hypot(points[i].x - x, points[i].y - y);
      expect(index.nearest(x, y, 5)).toEqual([...points.keys()].sort((a, b) => gap(a) - gap(b)).slice(0, 5));
    }
  });
});
