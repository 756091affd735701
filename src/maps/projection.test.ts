import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { drawRows } from "../../test/support/grounds.ts";
import { load, tiledMap, tileLayer, tileRows } from "../../test/support/maps.ts";
import { distance } from "../base/point.ts";
import { Random } from "../base/random.ts";
import { findPath } from "../nav/query/index.ts";
import { metresToPixel, metresToTile, pixelToMetres } from "./projection.ts";

const layout = (orientation, staggeraxis?, staggerindex?) => ({
  orientation,
  staggeraxis,
  staggerindex,
  tilewidth: 32,
  tileheight: 24,
  hexsidelength: 12,
});

// Each with the pixel where Tiled draws the centre of tile (3, 1) on a map 6 tiles high.
describe.each([
  [layout("orthogonal"), 112, 36],
  [{ ...layout("oblique"), skewx: 8, skewy: -4 }, 124, 22],
  [layout("isometric"), 128, 60],
  [layout("staggered", "y", "odd"), 128, 24],
  [layout("staggered", "y", "even"), 112, 24],
  [layout("staggered", "x", "odd"), 64, 48],
  [layout("staggered", "x", "even"), 64, 36],
  [layout("hexagonal", "y", "odd"), 128, 30],
  [layout("hexagonal", "y", "even"), 112, 30],
  [layout("hexagonal", "x", "odd"), 82, 48],
  [layout("hexagonal", "x", "even"), 82, 36],
])("%o", (header, x, y) => {
  const random = new Random(5);
  const mapOf = (rows, cellsPerTile?) =>
    load(tiledMap(6, 6, [tileLayer("Walls", rows)], header), { collision: { layer: "Walls" }, cellsPerTile });
  const open = drawRows(6, 6, () => "0");

  test("converts between pixels, tiles and metres after a trip through JSON", async () => {
    const map = await mapOf(open);
    const projection = JSON.parse(JSON.stringify(map.projection));
    expect(distance(metresToPixel(projection, map.tile(3, 1)), { x, y })).toBeLessThan(1e-9);
    expect(distance(pixelToMetres(projection, { x, y }), map.tile(3, 1))).toBeLessThan(1e-9);
    for (let i = 0; i < 200; i++) {
      const [column, row] = [random.below(20) - 10, random.below(20) - 10];
      const centre = map.tile(column, row);
      const jitter = () => random.between(-0.3, 0.3) * projection.cellsPerTile;
      expect(metresToTile(projection, { x: centre.x + jitter(), y: centre.y + jitter() })).toEqual({ column, row });
    }
  });

  test.each([3, 4, 7])("blocks the very cells of its tiles, at %i cells a tile", async (cellsPerTile) => {
    const rows = drawRows(6, 6, () => String(random.below(2)));
    const map = await mapOf(rows, cellsPerTile);
    expect(tileRows(map)).toEqual(rows.map((row) => row.replaceAll("0", ".").replaceAll("1", "#")));
    const { x: left, y: top, width, height } = map.terrain.bounds;
    const around = (isBlocked) =>
      drawRows(width + 4, height + 4, (i, j) => String(Number(isBlocked({ x: left + i - 1.5, y: top + j - 1.5 }))));
    const byTile = (point) => {
      const { column, row } = metresToTile(map.projection, point);
      return rows[row]?.[column] !== "0";
    };
    expect(around((point) => map.terrain.isBlocked(point.x, point.y))).toEqual(around(byTile));
  });

  test("lets a mover pass between two lone tiles exactly when they share an edge", async () => {
    const { tile, projection } = await mapOf(open, 3);
    let neighbours = 0;
    for (let other = 0; other < 36; other++) {
      const [column, row] = [other % 6, Math.floor(other / 6)];
      const gap = distance(tile(2, 3), tile(column, row)) / projection.cellsPerTile;
      if (gap === 0 || gap > 2) continue;
      const rows = drawRows(6, 6, (i, j) => ((i === 2 && j === 3) || (i === column && j === row) ? "0" : "1"));
      const { status } = findPath((await mapOf(rows, 3)).terrain, tile(2, 3), tile(column, row));
      expect(status).toBe(gap < 1.001 ? "found" : "no-route");
      neighbours += Number(status === "found");
    }
    expect(neighbours).toBe(header.orientation === "hexagonal" ? 6 : 4);
  });
});

test("a browser bundle of the conversions leaves the readers out, and one of loadMap needs no Node", async () => {
  const bundle = async (name) => {
    const stdin = { contents: `export { ${name} } from "./index.ts"`, resolveDir: import.meta.dirname };
    // These are vendored without their class for Node, which test/product/bundles.test.ts shows.
    const external = ["@gltf-transform/*"];
    return (await build({ stdin, external, bundle: true, format: "esm", minify: true, write: false })).outputFiles[0]
      .text;
  };
  expect((await bundle("pixelToMetres, metresToTile")).length).toBeLessThan(2000);
  expect(await bundle("loadMap")).toContain("malformed-map");
});
