// Builds small map files for tests, and shows what was loaded as text.
import { fileURLToPath } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import type { WayfareError } from "../../src/base/errors.ts";
import type { LoadedMap, LoadOptions } from "../../src/maps/index.ts";
import { loadMap } from "../../src/maps/node.ts";
import { drawRows } from "./grounds.ts";

export const fixture = (name: string): string => fileURLToPath(new URL(`../fixtures/maps/${name}`, import.meta.url));

/** The gids 1, 0, 0, 2 twelve times over, packed by the zstd command with and without their size in the header. */
export const ZSTD_SIZED = "KLUv/STAnQAAQAEAAgAAAAEAAwChmRSAXTaABUCCZ1Q=";
export const ZSTD_STREAMED = "KLUv/QRYnQAAQAEAAgAAAAEAAwChmRSAXTaABUCCZ1Q=";

/** Text is the file itself; any other value is written as JSON. */
export function load(contents: unknown, options?: LoadOptions): Promise<LoadedMap> {
  if (contents instanceof Uint8Array) return loadMap(contents, options);
  return loadMap(Buffer.from(typeof contents === "string" ? contents : JSON.stringify(contents)), options);
}

export function refusal(loading: Promise<unknown>): Promise<WayfareError> {
  return loading.then(
    () => Promise.reject(new Error("It loaded.")),
    (error) => error,
  );
}

/** A character for each tile. */
export function tileRows({ tiles, terrain, tile }: LoadedMap): string[] {
  return drawRows(tiles.width, tiles.height, (column, row) => {
    const { x, y } = tile(tiles.x + column, tiles.y + row);
    return terrain.isBlocked(x, y) ? "#" : ".";
  });
}

/** A character for each cell. */
export function cellRows({ terrain }: LoadedMap): string[] {
  const { x, y, width, height } = terrain.bounds;
  return drawRows(width, height, (i, j) => (terrain.isBlocked(x + i, y + j) ? "#" : "."));
}

export const propertyList = (values: object): object[] =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

/** Each digit is a gid. */
export function tileLayer(name: string, rows: string[], more = {}): object {
  const data = [...rows.join("")].map(Number);
  return { type: "tilelayer", name, width: rows[0].length, height: rows.length, data, ...more };
}

export function objectLayer(name: string, objects: object[], more = {}): object {
  return { type: "objectgroup", name, objects, ...more };
}

export function tileset(tiles: object[] = [], more = {}): object {
  return { firstgid: 1, name: "art", tilewidth: 16, tileheight: 16, tiles, ...more };
}

export function tiledMap(width: number, height: number, layers: object[], more = {}): object {
  return { type: "map", width, height, tilewidth: 16, tileheight: 16, tilesets: [tileset()], layers, ...more };
}

export const linePoints = (...pairs: [number, number][]): object[] => pairs.map(([x, y]) => ({ x, y }));

/** `scanlines` is the image data before it is packed, with each row's filter byte. */
export function pngFile(
  header: [number, number, ...number[]],
  scanlines: ArrayLike<number>,
  palette?: number[],
): Buffer {
  const word = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer).swap32();
  const chunk = (type: string, data: Uint8Array): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const [width, height, depth, colourType, interlaced = 0] = header;
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.of(depth, colourType, 0, 0, interlaced)])),
    ...(palette ? [chunk("PLTE", Buffer.from(palette))] : []),
    chunk("IDAT", deflateSync(Uint8Array.from(scanlines))),
    chunk("IEND", Buffer.of()),
  ]);
}

type VoxValue = number | Record<string, string> | Buffer;

function voxBytes(value: VoxValue): Buffer {
  if (Buffer.isBuffer(value)) return value;
  if (typeof value === "number") return Buffer.from(Int32Array.of(value).buffer);
  const texts = Object.entries(value).flat();
  return Buffer.concat([
    voxBytes(texts.length / 2),
    ...texts.flatMap((text) => [voxBytes(text.length), Buffer.from(text)]),
  ]);
}

export function voxChunk(type: string, ...values: VoxValue[]): Buffer {
  const body = Buffer.concat(values.map(voxBytes));
  return Buffer.concat([Buffer.from(type), voxBytes(body.length), voxBytes(0), body]);
}

/** Each voxel is x, y, z and palette index. */
export function voxModel(size: number[], voxels: number[][]): Buffer {
  return Buffer.concat([voxChunk("SIZE", ...size), voxChunk("XYZI", voxels.length, Buffer.from(voxels.flat()))]);
}

export function voxFile(...chunks: Buffer[]): Buffer {
  const body = Buffer.concat(chunks);
  return Buffer.concat([
    Buffer.from("VOX "),
    voxBytes(150),
    Buffer.from("MAIN"),
    voxBytes(0),
    voxBytes(body.length),
    body,
  ]);
}

/** An L of four voxels: as it is, turned a quarter inside a moved group, and hidden in two ways. */
export function voxScene(): Buffer {
  const transform = (id: number, child: number, frame = {}, attributes = {}, layer = 0): Buffer =>
    voxChunk("nTRN", id, attributes, child, -1, layer, 1, frame);
  const ell = [0, 1, 2].map((x) => [x, 0, 0, 1]).concat([[0, 1, 0, 1]]);
  return voxFile(
    voxModel([3, 2, 1], ell),
    transform(0, 1),
    voxChunk("nGRP", 1, {}, 4, 2, 3, 6, 7),
    transform(2, 9, { _t: "1 1 0" }),
    transform(3, 4, { _t: "5 1 2", _r: "17" }),
    voxChunk("nGRP", 4, {}, 1, 5),
    transform(5, 9, { _t: "0 -1 0" }),
    transform(6, 9, { _t: "40 0 0" }, { _hidden: "1" }),
    transform(7, 9, { _t: "0 40 0" }, {}, 3),
    voxChunk("nSHP", 9, {}, 1, 0, {}),
    voxChunk("LAYR", 3, { _hidden: "1" }, -1),
  );
}
