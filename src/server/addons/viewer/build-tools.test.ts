import { expect, test } from "vitest";
import { findPath } from "../../../nav/query/index.ts";
import { createRoads } from "../../../nav/roads/roads.ts";
import { Terrain } from "../../../terrain/terrain.ts";
import { BuildTools } from "./build-tools.ts";

const [WEST, EAST] = [
  { x: 2.5, y: 10.5 },
  { x: 37.5, y: 10.5 },
];

/** Grass with a tree, and a river with one bridge. */
function riverside() {
  const original = Terrain.fromFunction({ x: 0, y: 0, width: 40, height: 20 }, (x, y) => {
    if (x === 5 && y === 5) return { blocked: true, surface: "tree", height: 8 };
    if (x < 18 || x > 22) return { surface: "grass" };
    const bed = { height: -4, water: 3 };
    return Math.abs(y - 10) <= 1 ? [bed, { surface: "bridge" }] : bed;
  });
  const { graph } = createRoads({
    nodes: [
      { id: "west", x: 15.5, y: 10.5 },
      { id: "east", x: 25.5, y: 10.5 },
    ],
    edges: [{ id: "bridge", from: "west", to: "east", kind: "bridge" }],
  });
  const terrain = original.fork();
  return { terrain, original, tools: new BuildTools(terrain, original, graph) };
}

test.each([
  [3, 14],
  [14, 3],
  [8, 8],
])("a wall from x %i to x %i has no gap, and clears away whole", (top, bottom) => {
  const { terrain, original, tools } = riverside();
  const ends = [
    { x: top + 1, y: 0 },
    { x: bottom + 1, y: 19 },
  ];
  tools.stroke(...ends, true);
  expect(findPath(terrain, WEST, EAST).status).toBe("no-route");
  tools.stroke(...ends, false);
  for (let y = 6; y < 20; y++)
    for (let x = 0; x < 18; x++) expect(terrain.cellsAt(x, y)).toEqual(original.cellsAt(x, y));
});

test("a felled tree leaves ground as high as that round it", () => {
  const { terrain, tools } = riverside();
  tools.stroke({ x: 5, y: 5 }, { x: 5, y: 5 }, false);
  expect(terrain.cellAt(5, 5)).toMatchObject({ blocked: false, height: 0, surface: "grass" });
});

test("a bridge falls and is mended", () => {
  const { terrain, tools } = riverside();
  expect(tools.toggleBridge({ x: 20, y: 12 })).toBe("The bridge falls.");
  expect(findPath(terrain, WEST, EAST).status).toBe("no-route");
  expect(tools.toggleBridge({ x: 20, y: 10 })).toBe("The bridge stands again.");
  expect(findPath(terrain, WEST, EAST).status).toBe("found");
});

test("what cannot be done is explained, and changes nothing", () => {
  const { terrain, tools } = riverside();
  expect(tools.toggleBridge(WEST)).toMatch(/no bridge/);
  expect(tools.stroke(WEST, { x: -3, y: 10 }, true)).toMatch(/outside/);
  expect(tools.stroke(WEST, { x: 1e9, y: 10 }, true)).toMatch(/at most 256 m/);
  expect(terrain.isBlocked(WEST.x, WEST.y)).toBe(false);
});
