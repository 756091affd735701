import { expect, test } from "vitest";
import { linePoints, load, objectLayer, propertyList, tiledMap } from "../../../test/support/maps.ts";

async function roadsOf(...objects) {
  const { roads } = await load(tiledMap(40, 40, [objectLayer("Roads", objects)]), { collision: "none" });
  const place = new Map(roads?.nodes.map(({ id, x, y }) => [id, `${x},${y}`]));
  return roads?.edges.map(({ id, kind, from, to, points, width }) =>
    [id, kind, place.get(from), ...points.map(({ x, y }) => `(${x},${y})`), place.get(to), width ?? []]
      .flat()
      .join(" "),
  );
}

test("lines join where they end near each other or on another's side", async () => {
  const edges = await roadsOf(
    { name: "High", polyline: linePoints([0, 0], [320, 0], [320, 160]) },
    {
      name: "Span",
      type: "Bridge",
      polyline: linePoints([322, 163], [480, 160]),
      properties: propertyList({ width: 3 }),
    },
    { id: 7, polyline: linePoints([160, 0], [160, 80]) },
  );
  expect(edges).toEqual([
    "High road 0,0 10,0",
    "High#2 road 10,0 (20,0) 20,10",
    "Span bridge 20,10 30,10 3",
    "road-7 road 10,0 10,5",
  ]);
});

test("lines that only cross stay apart, unless they share a corner", async () => {
  const across = { name: "A", polyline: linePoints([0, 80], [80, 80], [160, 80]) };
  expect(await roadsOf(across, { name: "B", polyline: linePoints([48, 0], [48, 160]) })).toHaveLength(2);
  expect(await roadsOf(across, { name: "B", polyline: linePoints([80, 0], [80, 80], [80, 160]) })).toHaveLength(4);
});

test("a ring is two edges, and a map without lines has no roads", async () => {
  const ring = { name: "Ring", polyline: linePoints([0, 0], [80, 0], [80, 80], [0, 80], [0, 0]) };
  expect(await roadsOf(ring)).toEqual(["Ring road 0,0 (5,0) 5,5", "Ring#2 road 5,5 (0,5) 0,0"]);
  expect(await roadsOf()).toBeUndefined();
});
