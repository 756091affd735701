import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  cellRows,
  fixture,
  load,
  objectLayer,
  refusal,
  tiledMap,
  tileLayer,
  tileRows,
  tileset,
  ZSTD_SIZED,
  ZSTD_STREAMED,
} from "../../../test/support/maps.ts";
import { loadMap } from "../node.ts";

const walls = { collision: { layer: "Walls" } };

describe.each(["village.tmx", "village.tmj"])("%s", (name) => {
  const village = () => loadMap(fixture(name), { collision: { layer: "collision" } });

  test("moves a group's tiles by its offset, flipped ones too", async () => {
    expect(tileRows(await village())).toEqual(["...##...", "...#....", "........", "........", "........"]);
  });

  test("takes cost, surface, water, height and doors from properties", async () => {
    const { terrain } = await village();
    expect(terrain.cellAt(1, 2)).toMatchObject({ cost: 2.5, surface: "mud" });
    expect(terrain.cellAt(1, 3).water).toBe(1.5);
    expect(terrain.cellAt(7, 2)).toMatchObject({ height: 0.5, door: "locked" });
    expect(terrain.cellAt(5, 4).cost, "a chest's price is not the ground's cost").toBe(1);
  });

  test("gives objects in metres, with their templates filled in", async () => {
    const map = await village();
    expect(map.properties).toEqual({ music: "reeds" });
    expect(map.spawns).toMatchObject([{ name: "Arrival", shape: "point", x: 0.5, y: 0.5 }]);
    expect(map.portals).toMatchObject([{ x: 7.5, y: 0.5, properties: { to: { map: "cellar", x: 3 } } }]);
    expect(map.areas).toMatchObject([{ name: "Porch", x: 7, y: 2.5 }]);
    expect(map.patrols[0].points.map(({ x, y }) => `${x},${y}`)).toEqual(["0.5,4.5", "3.5,4.5", "3.5,2.5"]);
    const chest = { name: "Chest", type: "Furniture", x: 6, y: 4.5, properties: { loot: "silver", cost: 30 } };
    expect(map.objects[2]).toMatchObject(chest);
  });

  test("is the terrain's source, not edits", async () => {
    expect((await village()).terrain.store.edits()).toEqual([]);
  });
});

describe("layer data", () => {
  const gids = Array.from({ length: 12 }, () => [1, 0, 0, 2]).flat();
  const bytes = Buffer.from(Uint32Array.from(gids).buffer);
  const packed = (compression, data) => `<data encoding="base64" compression="${compression}">\n ${data}\n</data>`;
  const tmx = (data, height = 12) =>
    `<map width="4" height="${height}" tilewidth="8" tileheight="8"><tileset firstgid="1" name="art"/>
     <layer name="Walls" width="4" height="${height}">${data}</layer></map>`;
  const forms = {
    csv: `<data encoding="csv">${gids}</data>`,
    xml: `<data>${gids.map((gid) => (gid ? `<tile gid="${gid}"/>` : "<tile/>")).join("")}</data>`,
    base64: `<data encoding="base64">${bytes.toString("base64")}</data>`,
    zlib: packed("zlib", deflateSync(bytes).toString("base64")),
    gzip: packed("gzip", gzipSync(bytes).toString("base64")),
    zstd: packed("zstd", ZSTD_SIZED),
    "zstd without a size": packed("zstd", ZSTD_STREAMED),
  };

  test.each(Object.entries(forms))("as %s", async (_, data) => {
    expect(tileRows(await load(tmx(data), walls))).toEqual(Array(12).fill("#..#"));
    for (const height of [11, 13]) expect((await refusal(load(tmx(data, height), walls))).code).toBe("malformed-map");
  });
});

test("an infinite map is the box round its chunks, whatever its header says", async () => {
  const chunk = (x, y, data) => `<chunk x="${x}" y="${y}" width="2" height="2">${data}</chunk>`;
  const map = await load(
    `<map width="30" height="30" tilewidth="8" tileheight="8" infinite="1"><tileset firstgid="1" name="art"/>
     <layer name="Walls"><data encoding="csv">${chunk(-4, -2, "1,0,0,0")}${chunk(0, 0, "0,0,0,1")}</data></layer>
     <layer name="Unused"><data encoding="csv"/></layer></map>`,
  );
  expect(map.tiles).toEqual({ x: -4, y: -2, width: 6, height: 4 });
  expect(map.tile(-4, -2)).toEqual({ x: -3.5, y: -1.5 });
  expect(tileRows(map)).toEqual(["#.....", "......", "......", ".....#"]);
});

test("JSON from before Tiled 1.2 keeps its tile properties", async () => {
  const old = tileset([], { tiles: { 0: { type: "Grass" } }, tileproperties: { 1: { collides: "true" } } });
  const map = await load(tiledMap(3, 1, [tileLayer("Ground", ["121"])], { type: undefined, tilesets: [old] }));
  expect(tileRows(map)).toEqual([".#."]);
});

describe("objects", () => {
  const blockedBy = async (object, more = {}) =>
    cellRows(await load(tiledMap(4, 4, [objectLayer("Solid", [object])], more)));

  test("turn clockwise about their origin", async () => {
    const turned = await blockedBy({ x: 32, y: 16, width: 48, height: 16, rotation: 90 });
    expect(turned).toEqual(["....", ".#..", ".#..", ".#.."]);
  });

  test("that are tiles hang from their anchor", async () => {
    const crate = { gid: 1, x: 16, y: 32, width: 32, height: 32 };
    expect(await blockedBy(crate)).toEqual([".##.", ".##.", "....", "...."]);
    const centred = { tilesets: [tileset([], { objectalignment: "center" })] };
    expect(await blockedBy(crate, centred)).toEqual(["....", "##..", "##..", "...."]);
  });

  test("can be ellipses and capsules", async () => {
    const round = [".##.", "####", "####", ".##."];
    expect(await blockedBy({ x: 0, y: 0, width: 64, height: 64, ellipse: true })).toEqual(round);
    expect(await blockedBy({ x: 0, y: 0, width: 64, height: 64, capsule: true })).toEqual(round);
  });

  test("lie along the tiles' axes on an isometric map", async () => {
    const isometric = { orientation: "isometric", tilewidth: 32, tilesets: [tileset([], { tilewidth: 32 })] };
    expect(await blockedBy({ x: 16, y: 0, width: 48, height: 16 }, isometric)).toEqual([
      ".###",
      "....",
      "....",
      "....",
    ]);
    const tree = { gid: 1, x: 32, y: 48, width: 32, height: 64 };
    expect(await blockedBy(tree, isometric)).toEqual(["....", "....", ".#..", "...."]);
  });
});

test.each([
  ["as drawn", 0, ["##..", "....", "....", "...."]],
  ["flipped across", 0x80000000, ["..##", "....", "....", "...."]],
  ["flipped down", 0x40000000, ["....", "....", "....", "##.."]],
  ["flipped diagonally", 0x20000000, ["#...", "#...", "....", "...."]],
  ["turned right", 0xa0000000, ["...#", "...#", "....", "...."]],
])("a tile's exact shape follows it %s", async (_, flags, expected) => {
  const post = tileset([{ id: 0, objectgroup: { objects: [{ x: 0, y: 0, width: 8, height: 4 }] } }]);
  const file = tiledMap(1, 1, [tileLayer("Props", ["1"], { data: [flags + 1] })], { tilesets: [post] });
  expect(cellRows(await load(file, { collision: { tileShapes: "exact" }, cellsPerTile: 4 }))).toEqual(expected);
});

test("a tall tile's shape is placed from the bottom of its image", async () => {
  const trunk = {
    id: 0,
    imagewidth: 16,
    imageheight: 48,
    objectgroup: { objects: [{ y: 16, width: 16, height: 32 }] },
  };
  const file = tiledMap(1, 3, [tileLayer("Trees", ["0", "0", "1"])], { tilesets: [tileset([trunk])] });
  expect(cellRows(await load(file, { collision: { tileShapes: "exact" } }))).toEqual([".", "#", "#"]);
  expect(cellRows(await load(file, { collision: { tileShapes: "whole-tile" } }))).toEqual([".", "#", "#"]);
});

test("shapes drawn on a tileset's isometric grid, or on an image fitted to the map's, land on their tile", async () => {
  const half = (width, height) => [{ id: 0, objectgroup: { objects: [{ width, height }] } }];
  const exact = { collision: { tileShapes: "exact" }, cellsPerTile: 2 };
  const layers = [tileLayer("Props", ["01"])];
  const grid = { orientation: "isometric", width: 32, height: 16 };
  const standing = tileset(half(8, 16), { tilewidth: 32, tileheight: 48, grid });
  const isometric = tiledMap(2, 1, layers, { orientation: "isometric", tilewidth: 32, tilesets: [standing] });
  const fitted = tileset(half(32, 64), { tilewidth: 64, tileheight: 64, tilerendersize: "grid" });
  for (const file of [isometric, tiledMap(2, 1, layers, { tilesets: [fitted] })]) {
    expect(cellRows(await load(file, exact))).toEqual(["..#.", "..#."]);
  }
});

test.each([
  ["zlib", deflateSync, 5],
  ["gzip", gzipSync, 9],
])("%s data with one changed byte is refused, though it has the right size", async (compression, pack, fromEnd) => {
  const packed = pack(new Uint8Array(4 * 6000).fill(1), { level: 0 });
  const map = () => {
    const data = packed.toString("base64");
    return load(tiledMap(6000, 1, [{ type: "tilelayer", name: "Walls", encoding: "base64", compression, data }]));
  };
  expect((await map()).tiles.width).toBe(6000);
  packed[packed.length - fromEnd] ^= 1;
  expect(await refusal(map())).toMatchObject({ code: "malformed-map", message: expect.stringContaining("checksum") });
});

test("lists hold plain values, however they are nested, in TMX and JSON alike", async () => {
  const xml = `<map width="1" height="1" tilewidth="16" tileheight="16"><properties><property name="loot" type="list">
    <item type="int" value="3"/><item type="list"><item value="a"/></item>
    <item type="class" propertytype="Drop"><properties><property name="odds" type="list"><item type="float" value="0.5"/></property></properties></item>
    </property></properties></map>`;
  const value = [
    { type: "int", value: 3 },
    { type: "list", value: [{ type: "string", value: "a" }] },
    { type: "class", propertytype: "Drop", value: { odds: [{ type: "float", value: 0.5 }] } },
  ];
  for (const file of [xml, tiledMap(1, 1, [], { properties: [{ name: "loot", type: "list", value }] })]) {
    expect((await load(file, { collision: "none" })).properties).toEqual({ loot: [3, ["a"], { odds: [0.5] }] });
  }
});

test("an oblique map's objects slant with its tiles", async () => {
  const layers = [objectLayer("Walls", [{ x: 16, y: 16, width: 32, height: 16 }])];
  const map = await load(tiledMap(4, 3, layers, { orientation: "oblique", skewx: 12, skewy: -5 }));
  expect(cellRows(map)).toEqual(["....", ".##.", "...."]);
});
