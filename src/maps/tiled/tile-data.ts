import { show } from "../../base/errors.ts";
import type { Box } from "../../base/point.ts";
import type { Fields } from "../input/fields.ts";
import type { MapFiles } from "../input/map-files.ts";
import { requireChecksum, unpack } from "../input/unpack.ts";
import { requireMapSize } from "../limits.ts";
import { malformed } from "../map-error.ts";
import type { Patch } from "../sheet/sheet.ts";

const LARGEST_GID = 2 ** 32 - 1;
const [SPACE, COMMA, ZERO] = [" ", ",", "0"].map((character) => character.charCodeAt(0));

function wrongCount(where: string, found: number, { width, height }: Box): Error {
  return malformed(where, `should hold ${width} × ${height} tiles, but holds ${found}`);
}

function fromList(list: unknown[], box: Box, where: string): Uint32Array {
  if (list.length !== box.width * box.height) throw wrongCount(where, list.length, box);
  const wrong = list.findIndex((gid) => typeof gid !== "number" || (gid >>> 0 !== gid && (gid | 0) !== gid));
  if (wrong >= 0) throw malformed(where, `has ${show(list[wrong])} where a tile's id should be`);
  return new Uint32Array(list as number[]);
}

function fromCsv(text: string, box: Box, where: string): Uint32Array {
  const gids = new Uint32Array(Math.min(box.width * box.height, text.length));
  let count = 0;
  let gid = -1;
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : COMMA;
    if (code === COMMA || code <= SPACE) {
      if (gid >= 0) gids[count++] = gid;
      gid = -1;
      continue;
    }
    gid = Math.max(gid, 0) * 10 + code - ZERO;
    if (code < ZERO || code > ZERO + 9 || gid > LARGEST_GID) {
      throw malformed(where, `has ${show(text.slice(i, i + 12))} where the id of tile ${count} should be`);
    }
  }
  if (count !== box.width * box.height) throw wrongCount(where, count, box);
  return gids;
}

function decodeBase64(text: string, where: string): Uint8Array {
  try {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  } catch (error) {
    throw malformed(where, "is not valid base64", error);
  }
}

function fromBase64(text: string, layer: Fields, box: Box, where: string): Uint32Array {
  const compression = layer.choice("compression", ["", "zlib", "gzip", "zstd"], "");
  const size = box.width * box.height * 4;
  const packed = decodeBase64(text, where);
  const bytes = compression ? unpack(packed, compression, size, where) : packed;
  if (compression) requireChecksum(packed, compression, bytes, where);
  if (bytes.length !== size) throw wrongCount(where, bytes.length / 4, box);
  const view = new DataView(bytes.buffer);
  // In place, since a layer can take hundreds of megabytes.
  const gids = new Uint32Array(bytes.buffer);
  for (let i = 0; i < gids.length; i++) gids[i] = view.getUint32(i * 4, true);
  return gids;
}

function readPatch(holder: Fields, layer: Fields, box: Box, files: MapFiles): Patch {
  const { where, record } = holder;
  requireMapSize(box.width, box.height);
  files.unpacked.spend(box.width * box.height * 4);
  if (Array.isArray(record.data)) return { ...box, values: fromList(record.data, box, where) };
  const text = holder.text("data");
  const packed = layer.choice("encoding", ["csv", "base64"], "csv") === "base64";
  return { ...box, values: packed ? fromBase64(text, layer, box, where) : fromCsv(text, box, where) };
}

/** The global tile ids of a tile layer: one patch, or one for each chunk of an infinite map. */
export function readPatches(layer: Fields, map: Fields, files: MapFiles): Patch[] {
  const boxOf = (holder: Fields, size?: Fields): Box => ({
    x: holder.integer("x", 0),
    y: holder.integer("y", 0),
    width: holder.size("width", size?.size("width")),
    height: holder.size("height", size?.size("height")),
  });
  if (layer.has("chunks")) return layer.list("chunks").map((chunk) => readPatch(chunk, layer, boxOf(chunk), files));
  const { data = [] } = layer.record;
  const empty = typeof data === "string" ? data.trim() === "" : Array.isArray(data) && data.length === 0;
  return empty && map.flag("infinite") ? [] : [readPatch(layer, layer, boxOf(layer, map), files)];
}
