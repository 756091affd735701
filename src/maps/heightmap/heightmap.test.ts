import { expect, test } from "vitest";
import { load, pngFile, refusal } from "../../../test/support/maps.ts";
import { Random } from "../../base/random.ts";

const heightsOf = ({ terrain }) => Array.from({ length: terrain.bounds.width }, (_, x) => terrain.floorsAt(x, 0)[0]);
const heights = { min: -10, max: 500 };

test.each([
  ["8-bit grey", pngFile([2, 1, 8, 0], [0, 51, 102]), [92, 194]],
  ["16-bit grey", pngFile([2, 1, 16, 0], [0, 51, 51, 51, 180]), [92, 93]],
  ["grey with alpha", pngFile([2, 1, 8, 4], [0, 51, 0, 102, 255]), [92, 194]],
  ["RGB", pngFile([2, 1, 8, 2], [0, 51, 51, 51, 255, 255, 255]), [92, 500]],
  ["a palette", pngFile([2, 1, 8, 3], [0, 1, 0], [51, 51, 51, 102, 102, 102]), [194, 92]],
  ["2-bit grey", pngFile([2, 1, 2, 0], [0, 0b0111_0000]), [160, 500]],
  ["interlaced grey", pngFile([2, 1, 8, 0, 1], [0, 51, 0, 102]), [92, 194]],
])("%s spans the full range, whatever its own extremes", async (_, file, expected) => {
  expect(heightsOf(await load(file, { heights }))).toEqual(expected);
});

test("Terrain-RGB is recognised, and other colours are not taken for it", async () => {
  const map = await load(pngFile([2, 1, 8, 2], [0, 1, 134, 160, 1, 138, 141]));
  expect([heightsOf(map), map.convention]).toEqual([
    [0, 100.5],
    { detected: true, description: "Terrain-RGB heights" },
  ]);
  const photo = await refusal(load(pngFile([1, 1, 8, 2], [0, 200, 30, 30])));
  expect(photo).toMatchObject({ code: "unknown-heights", message: expect.stringContaining("{ heights: { min: 0") });
  expect((await refusal(load(pngFile([1, 1, 8, 0], [0, 1]), { heights: "terrain-rgb" }))).code).toBe("unknown-heights");
});

test("finer cells run straight between pixels, and water fills what lies low", async () => {
  const map = await load(pngFile([2, 1, 8, 0], [0, 0, 255]), {
    heights: { min: 0, max: 8 },
    cellsPerTile: 2,
    waterLevel: 3,
  });
  expect(heightsOf(map)).toEqual([0, 2, 6, 8]);
  expect([0, 1, 2].map((x) => map.terrain.cellAt(x, 1).water)).toEqual([3, 1, 0]);
});

test("it tells where deep water is without making chunks", async () => {
  const shore = pngFile([2, 1, 8, 0], [0, 0, 255]);
  const { store } = (await load(shore, { cellsPerTile: 32, waterLevel: 16 })).terrain;
  expect([store.source.isWaterRegion?.(0, 0), store.source.isWaterRegion?.(1, 0), store.loadedCount]).toEqual([
    true,
    false,
    0,
  ]);
});

/** The pass of each pixel in a block of 8 × 8, as the PNG standard draws it. */
const PASSES = ["16462646", "77777777", "56565656", "77777777", "36463646", "77777777", "56565656", "77777777"];

function scanline(greys, depth) {
  const bits = greys.map((grey) => grey.toString(2).padStart(depth, "0")).join("");
  return [0, ...bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2))];
}

test.each([1, 2, 4, 8, 16])("greys of %i bits read alike, interlaced or not, at any size", async (depth) => {
  const random = new Random(depth);
  const white = 2 ** depth - 1;
  for (const [width, height] of [
    [1, 1],
    [3, 2],
    [1, 9],
    [13, 11],
  ]) {
    const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => random.below(white + 1)));
    const interlaced = [..."1234567"].flatMap((pass) =>
      rows.map((row, y) => row.filter((_, x) => PASSES[y % 8][x % 8] === pass)).filter((row) => row.length > 0),
    );
    for (const [isInterlaced, lines] of [rows, interlaced].entries()) {
      const file = pngFile(
        [width, height, depth, 0, isInterlaced],
        lines.flatMap((line) => scanline(line, depth)),
      );
      const { terrain } = await load(file, { heights: { min: 0, max: 255 } });
      const read = rows.map((row, y) => row.map((_, x) => terrain.floorsAt(x, y)[0]));
      expect(read).toEqual(rows.map((row) => row.map((grey) => expect.closeTo((255 * grey) / white, 1))));
    }
  }
});

test("a changed byte is refused", async () => {
  const file = pngFile([2, 1, 8, 3], [0, 1, 0], [51, 51, 51, 102, 102, 102]);
  file[file.indexOf("PLTE") + 4]++;
  expect((await refusal(load(file))).message).toContain("checksum of its PLTE chunk");
});

test("Terrarium is recognised, above and below the sea, and is not taken for Terrain-RGB", async () => {
  const file = pngFile([3, 1, 8, 2], [0, 128, 0, 0, 137, 219, 128, 127, 246, 0]);
  const map = await load(file);
  expect([heightsOf(map), map.convention.description]).toEqual([[0, 2523.5, -10], "Terrarium heights"]);
  expect(heightsOf(await load(file, { heights: "terrarium" }))).toEqual([0, 2523.5, -10]);
  expect((await refusal(load(file, { heights: "terrain-rgb" }))).code).toBe("unknown-heights");
});
