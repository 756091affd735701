import { convertIndexedToRgb, type DecodedPng, decode } from "fast-png";
import { zlibSync } from "fflate";
import { crc32 } from "../input/checksums.ts";
import type { MapFiles } from "../input/map-files.ts";
import { joinBytes, unpack, viewOf } from "../input/unpack.ts";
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

/** The pixels from (x, y) on at these steps, which are stored like an image of their own. */
interface Pass {
  x: number;
  y: number;
  stepX: number;
  stepY: number;
  columns: number;
  rows: number;
  /** Unpacked: each row follows a byte that names its filter. */
  size: number;
}

const SIGNATURE_BYTES = 8;
/** Length, type and checksum. */
const CHUNK_OVERHEAD = 12;
const HEADER_BYTES = 13;
/** Places in the header. */
const [WIDTH, HEIGHT, DEPTH, COLOUR_TYPE, INTERLACE] = [0, 4, 8, 9, 12];
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];
const INDEXED = 3;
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

/** The contents of the chunks that say what the pixels are. */
function splitChunks(bytes: Uint8Array, file: string): Record<"IHDR" | "PLTE" | "IDAT", Uint8Array[]> {
  const view = viewOf(bytes);
  const chunks = { IHDR: [] as Uint8Array[], PLTE: [] as Uint8Array[], IDAT: [] as Uint8Array[] };
  for (let at = SIGNATURE_BYTES, type = ""; type !== "IEND"; ) {
    const end = at + CHUNK_OVERHEAD + (at + 4 <= bytes.length ? view.getUint32(at) : 0);
    if (end > bytes.length) throw malformed(file, "is a PNG that ends early");
    type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (type === "IHDR" || type === "PLTE" || type === "IDAT") {
      if (crc32(bytes.subarray(at + 4, end - 4)) !== view.getUint32(end - 4))
        throw malformed(file, `is a damaged PNG: the checksum of its ${type} chunk is wrong`);
      chunks[type].push(bytes.subarray(at + 8, end - 4));
    }
    at = end;
  }
  return chunks;
}

/** Its checksum is left at 0, since the decoder is not asked to check it. */
function chunkOf(type: string, contents: Uint8Array): Uint8Array[] {
  const start = new TextEncoder().encode(`size${type}`);
  viewOf(start).setUint32(0, contents.length);
  return [start, contents, new Uint8Array(4)];
}

function passesOf(header: Uint8Array, width: number, height: number): Pass[] {
  const bits = header[DEPTH] * CHANNELS_BY_COLOUR_TYPE[header[COLOUR_TYPE]];
  return (header[INTERLACE] ? ADAM7 : [[0, 0, 1, 1]]).flatMap(([x, y, stepX, stepY]) => {
    const [columns, rows] = [Math.ceil((width - x) / stepX), Math.ceil((height - y) / stepY)];
    const size = rows * (1 + Math.ceil((columns * bits) / 8));
    return columns > 0 && rows > 0 && bits > 0 ? [{ x, y, stepX, stepY, columns, rows, size }] : [];
  });
}

function toPicture(png: DecodedPng, indexed: boolean): Picture {
  const { width, height, depth, channels, data } = png;
  if (!indexed && depth >= 8) return { width, height, channels, white: 2 ** depth - 1, samples: data };
  // Greys of a few bits are packed like indexes, so they are looked up in a palette of their own values.
  const palette = indexed ? png.palette : Array.from({ length: 2 ** depth }, (_, grey) => [grey]);
  const samples = convertIndexedToRgb({ ...png, palette });
  return { width, height, channels: indexed ? 3 : 1, white: indexed ? 255 : 2 ** depth - 1, samples };
}

function interleave(passes: Pass[], parts: Picture[], width: number, height: number): Picture {
  const { channels, white } = parts[0];
  const samples = new (white > 255 ? Uint16Array : Uint8Array)(width * height * channels);
  for (const [pass, { x, y, stepX, stepY, columns, rows }] of passes.entries()) {
    const part = parts[pass].samples;
    for (let row = 0, from = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const to = ((y + row * stepY) * width + x + column * stepX) * channels;
        for (let channel = 0; channel < channels; channel++) samples[to + channel] = part[from++];
      }
    }
  }
  return { width, height, channels, white, samples };
}

/**
 * The decoder unpacks without limit, and misreads interlaced pixels of under 8 bits. So the data is unpacked here, and
 * each pass is handed to it as a plain image.
 */
export function readPng(bytes: Uint8Array, file: string, files: MapFiles): Picture {
  const { IHDR: headers, PLTE: palettes, IDAT: packed } = splitChunks(bytes, file);
  const [header] = headers;
  if (headers.length !== 1 || header.length !== HEADER_BYTES) throw malformed(file, "is a PNG without one header");
  const [width, height] = [viewOf(header).getUint32(WIDTH), viewOf(header).getUint32(HEIGHT)];
  const passes = passesOf(header, width, height);
  if (passes.length === 0) throw malformed(file, "is a PNG whose header is not valid");
  requireMapSize(width, height);
  const total = passes.reduce((sum, { size }) => sum + size, 0);
  files.unpacked.spend(total);
  const data = unpack(joinBytes(packed), "zlib", total, `The image in ${file}`);

  let read = 0;
  const decodePass = ({ columns, rows, size }: Pass): Picture => {
    const plain = Uint8Array.from(header);
    viewOf(plain).setUint32(WIDTH, columns);
    viewOf(plain).setUint32(HEIGHT, rows);
    plain[INTERLACE] = 0;
    read += size;
    const image = joinBytes([
      bytes.subarray(0, SIGNATURE_BYTES),
      ...chunkOf("IHDR", plain),
      ...(palettes.length > 0 ? chunkOf("PLTE", palettes[0]) : []),
      ...chunkOf("IDAT", zlibSync(data.subarray(read - size, read), { level: 0 })),
      ...chunkOf("IEND", new Uint8Array()),
    ]);
    return toPicture(decode(image), header[COLOUR_TYPE] === INDEXED);
  };
  try {
    const parts = passes.map(decodePass);
    return parts.length === 1 ? parts[0] : interleave(passes, parts, width, height);
  } catch (error) {
    throw malformed(file, "is not a valid PNG", error);
  }
}
