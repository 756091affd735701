import { expect, test } from "vitest";
import { load, refusal, tileRows, voxChunk, voxFile, voxModel, voxScene } from "../../../test/support/maps.ts";

// A floor, a bridge over its second cell, and two voxels of colour 2 on its third.
const bridge = voxFile(
  voxModel(
    [4, 1, 5],
    [
      [0, 0, 0, 1],
      [1, 0, 0, 1],
      [2, 0, 0, 1],
      [1, 0, 4, 1],
      [2, 0, 1, 2],
      [2, 0, 2, 2],
    ],
  ),
);

test("the top of each stack is a floor, and an empty column is void", async () => {
  const { terrain, tiles } = await load(bridge);
  expect(tiles).toEqual({ x: 0, y: 0, width: 4, height: 1 });
  expect([0, 1, 2, 3].map((x) => terrain.floorsAt(x, 0))).toEqual([[1], [1, 5], [3], []]);
  expect(terrain.cellsAt(1, 0)[0].headroom).toBe(3);
});

test("colours can be water, ladders or air, and the ground can be walked on or flooded", async () => {
  const cell = async (x, options) => (await load(bridge, options)).terrain.cellAt(x, 0);
  expect(await cell(2, { voxels: { water: [2] } })).toMatchObject({ height: 1, water: 2 });
  expect(await cell(2, { voxels: { ladder: [2] } })).toMatchObject({ height: 1, ladder: 2 });
  expect(await cell(2, { voxels: { air: [2] } })).toMatchObject({ height: 1, water: 0, ladder: 0 });
  expect(await cell(3, { voxels: { ground: true }, waterLevel: 0.5 })).toMatchObject({ blocked: false, water: 0.5 });
  expect(await cell(3, { waterLevel: 0.5 })).toMatchObject({ blocked: true, water: 0 });
  expect((await refusal(cell(0, { voxels: { water: [9] } }))).code).toBe("no-match");
});

test("a scene's models are moved and turned by their groups, and hidden ones are left out", async () => {
  const map = await load(voxScene());
  expect(map.tiles).toEqual({ x: 0, y: -3, width: 7, height: 3 });
  expect(tileRows(map)).toEqual(["######.", ".#####.", "...##.."]);
  expect([map.terrain.floorsAt(0, -1), map.terrain.floorsAt(6, -3)]).toEqual([[1], [3]]);
  const mirrored = await load(voxScene(), { voxels: { mirror: true } });
  expect([mirrored.tiles.y, ...tileRows(mirrored)]).toEqual([0, "...##..", ".#####.", "######."]);
});

test("a scene that holds itself, or doubles at every step, is refused", async () => {
  const model = voxModel([1, 1, 1], [[0, 0, 0, 1]]);
  const doubling = Array.from({ length: 40 }, (_, id) => voxChunk("nGRP", id, {}, 2, id + 1, id + 1));
  for (const nodes of [[voxChunk("nGRP", 0, {}, 1, 0)], [...doubling, voxChunk("nSHP", 40, {}, 1, 0, {})]]) {
    expect((await refusal(load(voxFile(model, ...nodes)))).code).toBe("map-too-large");
  }
});
