import { readFileSync } from "node:fs";
import { deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import {
  fixture,
  linePoints,
  objectLayer,
  pngFile,
  tiledMap,
  tileLayer,
  tileset,
  voxScene,
  ZSTD_SIZED,
  ZSTD_STREAMED,
} from "../../test/support/maps.ts";
import { WayfareError } from "../base/errors.ts";
import { Random } from "../base/random.ts";
import { loadMap } from "./index.ts";

/** A longer search: MUTATIONS=20000 npx vitest run src/maps/mutation.test.ts */
const ROUNDS = Number(process.env.MUTATIONS ?? 150);
const ODD_TEXT = [
  "-1",
  "0",
  "1e9",
  "4294967296",
  "1e308",
  "0.5",
  "NaN",
  "",
  "null",
  "[]",
  "{}",
  '"',
  "__proto__",
  "constructor",
];
const ODD_VALUES = [null, -1, 0, 0.5, 1e9, -1e11, "", "x", "__proto__", true, [], [null], {}, { toString: 1 }, [[1]]];

const json = (value) => Buffer.from(JSON.stringify(value));
const gids = Buffer.from(new Uint32Array(48).fill(1).buffer);
const packedLayer = (compression, data) => ({
  type: "tilelayer",
  name: "Walls",
  encoding: "base64",
  compression,
  data,
});
const shapes = [
  { x: 9, y: 9, width: 30, height: 20, rotation: 30, ellipse: true },
  { x: 20, y: 40, gid: 1 },
  { polygon: linePoints([0, 0], [40, 5], [9, 30]) },
  { polyline: linePoints([0, 9], [50, 20]) },
];
const shaped = (orientation) =>
  tiledMap(3, 2, [tileLayer("Props", ["101", "010"]), objectLayer("Solid", shapes), objectLayer("Roads", shapes)], {
    orientation,
    hexsidelength: 8,
    tilesets: [tileset([{ id: 0, objectgroup: { objects: [shapes[0], shapes[3]] } }])],
  });
const exact = { collision: [{ tileShapes: "exact" }, { objectLayer: "Solid" }], cellsPerTile: 3 };
const made = {
  "packed.tmj": json(
    tiledMap(4, 12, [
      packedLayer("zlib", deflateSync(gids).toString("base64")),
      packedLayer("gzip", gzipSync(gids).toString("base64")),
    ]),
  ),
  "zstd.tmj": json(tiledMap(4, 12, [packedLayer("zstd", ZSTD_SIZED), packedLayer("zstd", ZSTD_STREAMED)])),
  "infinite.tmj": json(
    tiledMap(
      1,
      1,
      [{ type: "tilelayer", name: "Walls", chunks: [{ x: -2, y: 0, width: 2, height: 1, data: [1, 0] }] }],
      { infinite: true },
    ),
  ),
  "hexagonal.tmj": json(shaped("hexagonal")),
  "isometric.tmj": json(shaped("isometric")),
  "hill.png": pngFile([2, 2, 8, 3], [0, 0, 1, 0, 1, 0], [9, 9, 9, 99, 99, 99]),
  "interlaced.png": pngFile([2, 2, 2, 0, 1], [0, 64, 0, 128, 0, 112]),
  "scene.vox": voxScene(),
};

function mutateValue(value, random) {
  if (typeof value !== "object" || value === null || random.next() < 0.15)
    return ODD_VALUES[random.below(ODD_VALUES.length)];
  const keys = Object.keys(value);
  const key = keys[random.below(keys.length)];
  value[key] = mutateValue(value[key], random);
  return value;
}

function mutate(bytes, random) {
  const text = bytes.toString("latin1");
  const at = random.below(text.length);
  const replaceOne = (pattern, replace) => {
    const matches = [...text.matchAll(pattern)];
    const { index = 0, 0: old = "" } = matches[random.below(matches.length)] ?? {};
    return text.slice(0, index) + replace(old) + text.slice(index + old.length);
  };
  const flipByte = (data) => data.map((byte) => (random.below(data.length) < 2 ? random.below(256) : byte));
  const ways = [
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(at + 1 + random.below(20)),
    () => text.slice(0, at) + text.slice(random.below(at)),
    () => flipByte(bytes).toString("latin1"),
    () => replaceOne(/[\d.]+/g, () => ODD_TEXT[random.below(ODD_TEXT.length)]),
    () => replaceOne(/\w+/g, () => ODD_TEXT[random.below(ODD_TEXT.length)]),
    () => replaceOne(/[\w+/=]{20,}/g, (old) => flipByte(Buffer.from(old, "base64")).toString("base64")),
  ];
  if (text[0] === "{" && random.next() < 0.6) return json(mutateValue(JSON.parse(text), random));
  return Buffer.from(ways[random.below(ways.length)](), "latin1");
}

test.each([
  ...["village.tmx", "village.tmj", "shire.world", "keep.ldtk", "arena.map", "yard.csv", "yard.json"].map((name) => [
    name,
    name,
  ]),
  ...Object.keys(made).map((name) => [name, name]),
  ["sets/terrain.tsx", "village.tmx"],
  ["sets/chest.tx", "village.tmx"],
  ["classes/farm.tiled-project", "classes/maps/pen.tmx"],
  ["keep/Yard.ldtkl", "keep.ldtk"],
])("a damaged %s loads or gives a coded error", async (damaged, entry) => {
  const original = (name) => (Object.hasOwn(made, name) ? made[name] : readFileSync(fixture(name)));
  const options = /^(hexagonal|isometric)/.test(entry)
    ? exact
    : entry.startsWith("classes")
      ? { project: "../farm.tiled-project" }
      : {};
  await loadMap(entry, { ...options, readFile: original });
  let refused = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const bytes = mutate(original(damaged), new Random(seed));
    const loading = loadMap(entry, { ...options, readFile: (name) => (name === damaged ? bytes : original(name)) });
    const map = await loading.catch((error) => {
      if (!(error instanceof WayfareError)) throw new Error(`Seed ${seed} crashed the reader.`, { cause: error });
      expect(error.code, `seed ${seed}: ${error.message}`).not.toBe("invalid-argument");
      refused++;
    });
    if (!map) continue;
    const { x, y } = map.tile(map.tiles.x, map.tiles.y);
    const numbers = [map.terrain.cellAt(x, y).height, x, y, ...map.objects.flatMap((object) => [object.x, object.y])];
    expect(numbers.every(Number.isFinite), `seed ${seed}`).toBe(true);
  }
  expect(refused).toBeGreaterThan(0);
});
