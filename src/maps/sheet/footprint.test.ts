import { expect, test } from "vitest";
import { drawRows } from "../../../test/support/grounds.ts";
import { load, objectLayer, propertyList, tiledMap, tileLayer, tileRows, tileset } from "../../../test/support/maps.ts";
import { Random } from "../../base/random.ts";

const SIDE = 9;
const only = (test) => drawRows(SIDE, SIDE, (x, y) => (test(x, y) ? "#" : "."));
const layerWith = (name, gid) =>
  tileLayer(name, Array(SIDE).fill("0".repeat(SIDE)), {
    data: Array(SIDE * SIDE)
      .fill(0)
      .with(6 * SIDE + 2, gid),
  });

test("a large tile blocks the tile under its trunk, however it is marked, placed and flipped", async () => {
  const random = new Random(20);
  for (let round = 0; round < 60; round++) {
    const [columns, rows] = [1 + random.below(4), 2 + random.below(4)];
    const [column, row, inset] = [random.below(columns), random.below(rows), random.below(7)];
    const [flipped, asObject, cellsPerTile] = [random.below(2), random.below(2), 1 + random.below(3)];
    const trunk = { x: 16 * column + inset, y: 16 * row, width: 16 - 2 * inset, height: 16 - 2 * inset };
    const properties = propertyList(random.below(2) ? { collides: true } : {});
    const tree = {
      id: 0,
      imagewidth: 16 * columns,
      imageheight: 16 * rows,
      objectgroup: { objects: [trunk] },
      properties,
    };
    const gid = 1 + flipped * 0x80000000;
    const layer = asObject ? objectLayer("Trees", [{ gid, x: 32, y: 112 }]) : layerWith("Trees", gid);
    const map = await load(tiledMap(SIDE, SIDE, [layer], { tilesets: [tileset([tree])] }), { cellsPerTile });
    const at = [2 + (flipped ? columns - 1 - column : column), 7 - rows + row];
    expect(tileRows(map)).toEqual(only((x, y) => x === at[0] && y === at[1]));
  }
});

test.each([
  [16, 48, 1, 1],
  [32, 32, 2, 2],
  [48, 16, 3, 1],
])("one of %d × %d px without shapes stands on %d × %d tiles", async (tilewidth, tileheight, across, deep) => {
  const map = await load(
    tiledMap(SIDE, SIDE, [layerWith("Walls", 1)], { tilesets: [tileset([], { tilewidth, tileheight })] }),
  );
  expect(tileRows(map)).toEqual(only((x, y) => x >= 2 && x < 2 + across && y <= 6 && y > 6 - deep));
});

test("a property and shapes on the same tiles are one convention, and on different tiles two", async () => {
  const [collides, shaped] = [
    { properties: propertyList({ collides: true }) },
    { objectgroup: { objects: [{ width: 8, height: 8 }] } },
  ];
  const mapOf = (...tiles) =>
    load(
      tiledMap(4, 1, [tileLayer("Ground", ["1234"])], {
        tilesets: [tileset(tiles.map((tile, id) => ({ id, ...tile })))],
      }),
    );
  expect(tileRows(await mapOf({ ...collides, ...shaped }, collides))).toEqual(["##.."]);
  expect(tileRows(await mapOf({ ...collides, ...shaped }, collides, shaped))).toEqual(["###."]);
  await expect(mapOf(collides, shaped)).rejects.toMatchObject({ code: "ambiguous-collision" });
});
