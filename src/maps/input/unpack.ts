import { Gunzip, Unzlib } from "fflate";
import { decompress, Decompress as ZstdStream } from "fzstd";
import { malformed } from "../map-error.ts";
import { adler32, crc32 } from "./checksums.ts";

export type Compression = "zlib" | "gzip" | "zstd";

/** Deflate expands at most 1,032 times, so a piece this size cannot overshoot by more than 17 MB. */
const PIECE_BYTES = 2 ** 14;
const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_RUN_BLOCK = 1;
/** The stream decoder moves its whole window once a block. */
const MAX_ZSTD_WINDOW_MOVES = 2 ** 33;
/** What the reference decoder accepts. */
const MAX_ZSTD_WINDOW = 2 ** 27;

type Sink = (piece: Uint8Array) => void;

function inflate(packed: Uint8Array, compression: "zlib" | "gzip", sink: Sink): void {
  const stream = compression === "zlib" ? new Unzlib(sink) : new Gunzip(sink);
  for (let start = 0; start < packed.length; start += PIECE_BYTES) {
    stream.push(packed.subarray(start, start + PIECE_BYTES), start + PIECE_BYTES >= packed.length);
  }
}

function littleEndian(bytes: Uint8Array, start: number, count: number): number {
  if (start + count > bytes.length) throw new Error("it ends early");
  return bytes.subarray(start, start + count).reduceRight((value, byte) => value * 256 + byte, 0);
}

/** The decoder allocates whatever a frame's header asks for, so the header (RFC 8878, 3.1.1) is checked first. */
function unpackZstd(packed: Uint8Array, size: number, sink: Sink): void {
  if (littleEndian(packed, 0, 4) !== ZSTD_MAGIC) throw new Error("it does not start like zstd data");
  const flags = packed[4];
  const singleSegment = (flags >> 5) & 1;
  const sizeBytes = [singleSegment, 2, 4, 8][flags >> 6];
  let end = 6 - singleSegment + [0, 1, 2, 4][flags & 3];
  const declared = littleEndian(packed, end, sizeBytes) + (sizeBytes === 2 ? 256 : 0);
  end += sizeBytes;
  let blocks = 0;
  for (let header = 0; (header & 1) === 0; blocks++) {
    header = littleEndian(packed, end, 3);
    end += 3 + (((header >> 1) & 3) === ZSTD_RUN_BLOCK ? 1 : header >> 3);
  }
  const frame = packed.subarray(0, end + (flags & 4));
  if (sizeBytes > 0) {
    if (declared !== size) throw new Error(`it holds ${declared} bytes`);
    sink(decompress(frame));
    return;
  }
  const window = 2 ** (10 + (packed[5] >> 3));
  if (window > MAX_ZSTD_WINDOW || window * blocks > MAX_ZSTD_WINDOW_MOVES) throw new Error("its window is too large");
  new ZstdStream(sink).push(frame, true);
}

/** Damaged data often still unpacks to the right size, and would give other tiles without a word. */
export function requireChecksum(packed: Uint8Array, compression: Compression, whole: Uint8Array, where: string): void {
  const isRight =
    compression === "zlib"
      ? viewOf(packed).getUint32(packed.length - 4) === adler32(whole)
      : compression === "zstd" || littleEndian(packed, packed.length - 8, 4) === crc32(whole);
  if (!isRight) throw malformed(where, `is damaged: the checksum of its ${compression} data is wrong`);
}

/** Unpacks data that must come to exactly `size` bytes, and stops as soon as it comes to more. */
export function unpack(packed: Uint8Array, compression: Compression, size: number, where: string): Uint8Array {
  const pieces: Uint8Array[] = [];
  let filled = 0;
  const sink: Sink = (piece) => {
    filled += piece.length;
    if (filled > size) throw new Error("it holds more");
    pieces.push(piece);
  };
  try {
    if (compression === "zstd") unpackZstd(packed, size, sink);
    else inflate(packed, compression, sink);
    if (filled < size) throw new Error(`it holds ${filled} bytes`);
  } catch (error) {
    throw malformed(where, `should unpack from ${compression} to ${size} bytes, but does not`, error);
  }
  return joinBytes(pieces);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}
