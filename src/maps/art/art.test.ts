import { describe, expect, test } from "vitest";
import {
  load,
  objectLayer,
  pngFile,
  refusal,
  tiledMap,
  tileLayer,
  tileset,
  voxChunk,
  voxFile,
  voxModel,
} from "../../../test/support/maps.ts";

const PNG = pngFile([1, 1, 8, 0], [0, 0]);
const atlas = (more = {}) => ({ tilesets: [tileset([], { image: "art/tiles.png", columns: 3, ...more })] });
const drawingOf = async (file, options = {}) => (await load(file, { collision: "none", ...options })).art.drawing();

/** Each thing drawn: the corner of its source, and where its top left and top right pixels land. */
function drawn({ sprites, placements }) {
  return Array.from({ length: placements.length / 3 }, (_, i) => {
    const [index, x, y] = placements.slice(3 * i);
    const {
      source,
      transform: [a, b, , , e, f],
    } = sprites[index];
    const corners = [x + e, y + f, x + e + a * source.width, y + f + b * source.width];
    return [source.x, source.y, ...corners.map((value) => Math.round(value) + 0)];
  });
}

describe("a Tiled map's drawing", () => {
  test.each([
    [0, [16, 0, 32, 0]],
    [0x80000000, [32, 0, 16, 0]],
    [0x40000000, [16, 16, 32, 16]],
    [0x20000000, [16, 0, 16, 16]],
    [0xa0000000, [32, 0, 32, 16]],
  ])("flips a tile by the bits %d, and finds it past margins and spacing", async (bits, corners) => {
    const file = tiledMap(
      2,
      1,
      [tileLayer("Ground", ["00"], { data: [0, bits + 5] })],
      atlas({ margin: 1, spacing: 2 }),
    );
    expect(drawn(await drawingOf(file))).toEqual([[19, 19, ...corners]]);
  });

  test.each([
    [{ orientation: "orthogonal" }, [32, -16]],
    [{ orientation: "isometric" }, [16, -16]],
    [{ orientation: "staggered", staggeraxis: "y", staggerindex: "odd" }, [48, -24]],
    [{ orientation: "oblique", skewx: 4, skewy: 2 }, [40, -14]],
  ])("stands a tall tile on the bottom left of its own, with %j", async (layout, corner) => {
    const more = { ...atlas({ tilewidth: 32, tileheight: 48 }), tilewidth: 32, ...layout };
    const [[, , ...corners]] = drawn(await drawingOf(tiledMap(2, 2, [tileLayer("Trees", ["00", "01"])], more)));
    expect(corners.slice(0, 2)).toEqual(corner);
  });

  test("follows the layers' order, offsets and opacity, and leaves out what is hidden or only marks collision", async () => {
    const layers = [
      { type: "group", opacity: 0.5, offsetx: 3, layers: [tileLayer("Ground", ["12"], { opacity: 0.5 })] },
      tileLayer("Secret", ["33"], { visible: false }),
      tileLayer("Collision", ["90"]),
      objectLayer("Things", [
        { gid: 3, x: 0, y: 40 },
        { gid: 4, x: 0, y: 20 },
        { gid: 5, visible: false },
      ]),
    ];
    const tilesets = [
      ...atlas().tilesets,
      tileset([], { firstgid: 9, name: "collision", image: "marks.png", columns: 1 }),
    ];
    const drawing = await drawingOf(tiledMap(2, 1, layers, { tilesets, renderorder: "left-down" }));
    expect(drawn(drawing).map((sprite) => sprite.slice(0, 4))).toEqual([
      [16, 0, 19, 0],
      [0, 0, 3, 0],
      [0, 16, 0, 4],
      [32, 0, 0, 24],
    ]);
    expect([drawing.files, drawing.sprites[0].opacity]).toEqual([["tiles.png"], 0.25]);
  });

  test("gives only the images that the map names, and only if they are images", async () => {
    const files = { "art/tiles.png": PNG, "secret.txt": "hunter2" };
    const layers = [
      tileLayer("Ground", ["1"]),
      ...["secret.txt", "lost.png"].map((image) => ({ type: "imagelayer", image })),
    ];
    const read = [];
    const readFile = (path) => read.push(path) && files[path];
    const { art } = await load(tiledMap(1, 1, layers, atlas()), { collision: "none", readFile });
    expect(read).toEqual([]);
    expect(Buffer.from(await art.read(0))).toEqual(PNG);
    const codes = await Promise.all([1, 2, 3, -1].map(async (index) => (await refusal(art.read(index))).code));
    expect(codes).toEqual(["unreadable-file", "missing-file", "invalid-argument", "invalid-argument"]);
  });

  test("says which cells the map itself blocks", async () => {
    const file = tiledMap(3, 2, [tileLayer("Walls", ["110", "001"])], atlas());
    expect((await load(file)).art.drawing().runs).toEqual([0, 2, 3, 1]);
  });
});

test("an LDtk world's drawing has each level's tiles in its place, flipped", async () => {
  const layer = { __identifier: "Art", __type: "Tiles", __gridSize: 8, __cWid: 2, __cHei: 1, __tilesetDefUid: 1 };
  const level = (identifier, worldX, f) => ({
    ...{ identifier, worldX, worldY: 0, pxWid: 16, pxHei: 8 },
    layerInstances: [{ ...layer, gridTiles: [{ px: [8, 0], src: [24, 8], f, t: 7 }] }],
  });
  const defs = { tilesets: [{ uid: 1, relPath: "atlas/cave.png", tileGridSize: 8 }] };
  const drawing = await drawingOf({ jsonVersion: "1.5.3", defs, levels: [level("A", 0, 0), level("B", 32, 3)] });
  expect(drawn(drawing)).toEqual([
    [24, 8, 8, 0, 16, 0],
    [24, 8, 48, 8, 40, 8],
  ]);
  expect(drawing.files).toEqual(["cave.png"]);
});

describe("a voxel scene", () => {
  const tower = voxModel(
    [1, 2, 3],
    [
      [0, 0, 0, 1],
      [0, 0, 1, 1],
      [0, 0, 2, 2],
      [0, 1, 0, 3],
    ],
  );

  test("has its far side to the north, and its own colours or else the editor's", async () => {
    const rgba = Buffer.alloc(1024).fill(Buffer.of(1, 2, 3, 255), 0, 4);
    const { art, terrain } = await load(voxFile(tower, voxChunk("RGBA", rgba)));
    expect([terrain.floorsAt(0, 0), terrain.floorsAt(0, 1)]).toEqual([[1], [3]]);
    expect(art.drawing().columns).toEqual([1, 0, 1, 3, 2, 0, 2, 1, 2, 1, 2]);
    expect(art.drawing().palette[1]).toBe(0x010203);
    const { palette } = (await load(voxFile(tower))).art.drawing();
    expect([palette.length, palette[1], palette[2], palette[216], palette[255]]).toEqual([
      256, 0xffffff, 0xffffcc, 0xee0000, 0x111111,
    ]);
  });

  test.each([Uint8Array, Int32Array])(
    "takes colours by the index that the editor shows, from an IMAP of %o",
    async (List) => {
      const order = List.from({ length: 256 }, (_, i) => (i + 1) & 255);
      [order[1], order[8]] = [order[8], order[1]];
      const file = voxFile(tower, voxChunk("IMAP", Buffer.from(order.buffer)));
      expect((await load(file, { voxels: { water: [9] } })).terrain.cellAt(0, 1)).toMatchObject({
        height: 2,
        water: 1,
      });
      expect((await refusal(load(file, { voxels: { water: [2] } }))).code).toBe("no-match");
    },
  );
});
