import { convertIndexedToRgb, type DecodedPng, decode } from "fast-png";
import { WayfareError } from "../../base/errors.ts";
import type { MapFiles } from "../input/map-files.ts";
import { joinBytes, unpack } from "../input/unpack.ts";
import { requireMapSize } from "../limits.ts";
import { malformed } from "../map-error.ts";

/** Samples from 0 to `white`, `channels` to a pixel, row by row. */
export interface Picture {
  width: number;
  height: number;
  channels: number;
  white: number;
  samples: ArrayLike<number>;
}

const SIGNATURE_BYTES = 8;
/** Length, type and checksum. */
const CHUNK_OVERHEAD = 12;
const HEADER_BYTES = 13;
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];
/** The first x and y, and the steps, of each interlaced pass. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

function splitChunks(bytes: Uint8Array, file: string): Map<string, Uint8Array[]> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const chunks = new Map(["IHDR", "PLTE", "IDAT", "IEND"].map((type) => [type, [] as Uint8Array[]]));
  for (let at = SIGNATURE_BYTES, type = ""; type !== "IEND"; ) {
    const end = at + CHUNK_OVERHEAD + (at + 4 <= bytes.length ? view.getUint32(at) : 0);
    if (end > bytes.length) throw malformed(file, "is a PNG that ends early");
    type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    chunks.get(type)?.push(bytes.subarray(at, end));
    at = end;
  }
  return chunks;
}

function contentsOf(chunk: Uint8Array): Uint8Array {
  return chunk.subarray(8, -4);
}

/** The bytes that the image data must unpack to: each row of each pass, after a byte that names its filter. */
function unpackedSize(header: Uint8Array, file: string): number {
  const view = new DataView(header.buffer, header.byteOffset, header.length);
  const [width, height] = [view.getUint32(0), view.getUint32(4)];
  const [depth, colourType, , , interlaced] = header.subarray(8);
  const bits = depth * CHANNELS_BY_COLOUR_TYPE[colourType];
  if (!(width * height * bits > 0)) throw malformed(file, "is a PNG whose header is not valid");
  requireMapSize(width, height);
  if (interlaced && depth < 8) {
    throw new WayfareError("unsupported-map", `${file} is interlaced with under 8 bits. Save it without interlacing.`);
  }
  return (interlaced ? ADAM7 : [[0, 0, 1, 1]]).reduce((size, [x, y, stepX, stepY]) => {
    const [columns, rows] = [Math.ceil((width - x) / stepX), Math.ceil((height - y) / stepY)];
    return size + (columns > 0 && rows > 0 ? rows * (1 + Math.ceil((columns * bits) / 8)) : 0);
  }, 0);
}

function toPicture(png: DecodedPng, indexed: boolean): Picture {
  const { width, height, depth, channels, data } = png;
  if (!indexed && depth >= 8) return { width, height, channels, white: 2 ** depth - 1, samples: data };
  // Greys of a few bits are packed like indexes, so they are looked up in a palette of their own values.
  const palette = indexed ? png.palette : Array.from({ length: 2 ** depth }, (_, grey) => [grey]);
  const samples = convertIndexedToRgb({ ...png, palette });
  return { width, height, channels: indexed ? 3 : 1, white: indexed ? 255 : 2 ** depth - 1, samples };
}

/** The decoder unpacks without limit, so it is given only the chunks that hold pixels, after their size is checked. */
export function readPng(bytes: Uint8Array, file: string, files: MapFiles): Picture {
  const chunks = splitChunks(bytes, file);
  const headers = (chunks.get("IHDR") ?? []).map(contentsOf);
  if (headers.length !== 1 || headers[0].length !== HEADER_BYTES) throw malformed(file, "is a PNG without one header");
  const size = unpackedSize(headers[0], file);
  files.unpacked.spend(size);
  unpack(joinBytes((chunks.get("IDAT") ?? []).map(contentsOf)), "zlib", size, `The image in ${file}`);
  try {
    const bare = joinBytes([bytes.subarray(0, SIGNATURE_BYTES), ...[...chunks.values()].flat()]);
    return toPicture(decode(bare, { checkCrc: true }), headers[0][9] === 3);
  } catch (error) {
    throw malformed(file, "is not a valid PNG", error);
  }
}
