// Terrain on the wire: the chunks of an interest tile, and patches of edited columns.
import {
  BLOCKED,
  DOOR_STATES,
  type Floor,
  floorOf,
  HEIGHT_STEPS_PER_METRE,
  MAX_COST,
  MAX_FLOORS,
  MAX_JUMP,
  MIN_COST,
  OPEN,
  packRise,
  riseAlongX,
  riseAlongY,
  sameTraits,
  type Traits,
} from "../terrain/cell.ts";
import { CHUNK_COLUMNS, Chunk } from "../terrain/chunk.ts";
import { type BitReader, decode, within } from "./bits/bit-reader.ts";
import { type BitWriter, encode } from "./bits/bit-writer.ts";
import { readPlane, writePlane } from "./plane-codec.ts";
import { readValue, writeValue } from "./values/value-codec.ts";

const TRAITS = {
  record: {
    blocked: "boolean",
    cost: "number",
    headroom: { optional: "number" },
    surface: "text",
    walls: "integer",
    oneWay: "integer",
    door: { oneOf: DOOR_STATES },
    ladder: "number",
    jumps: { listOf: { record: { dx: "integer", dy: "integer", dz: "number" } } },
  },
} as const;
const USUAL_TRAITS = [OPEN, BLOCKED];
const HEIGHT_ORDER = 7;
const RISES = [riseAlongX, riseAlongY];

export type Columns = ReadonlyMap<number, readonly Floor[]>;

function writePalette(out: BitWriter, palette: readonly Traits[]): void {
  out.uint(palette.length);
  for (const traits of palette) {
    const usual = USUAL_TRAITS.findIndex((known) => sameTraits(known, traits));
    out.unary(usual < 0 ? USUAL_TRAITS.length : usual);
    const headroom = traits.headroom === Infinity ? undefined : traits.headroom;
    if (usual < 0) writeValue(out, TRAITS, { ...traits, headroom });
  }
}

function readTraits(input: BitReader): Traits {
  const traits = { headroom: Infinity, ...readValue(input, TRAITS) };
  within(MIN_COST, within(traits.cost, MAX_COST));
  for (const { dx, dy } of traits.jumps) within(Math.max(Math.abs(dx), Math.abs(dy)), MAX_JUMP);
  return traits;
}

function readPalette(input: BitReader): Traits[] {
  const length = input.uint(0, CHUNK_COLUMNS * MAX_FLOORS);
  return Array.from({ length }, () => USUAL_TRAITS[input.unary(USUAL_TRAITS.length)] ?? readTraits(input));
}

function writeColumns(out: BitWriter, columns: Columns): void {
  const palette: Traits[] = [];
  const indexOf = (traits: Traits): number => palette.findIndex((known) => sameTraits(known, traits));
  const sorted = [...columns].sort(([a], [b]) => a - b);
  for (const [, floors] of sorted) for (const { traits } of floors) if (indexOf(traits) < 0) palette.push(traits);
  writePalette(out, palette);
  out.uint(sorted.length);
  const sloped = sorted.length > 0 && out.flag(sorted.some(([, floors]) => floors.some(({ rise }) => rise)));
  let [lastColumn, lastHeight] = [-1, 0];
  for (const [column, floors] of sorted) {
    out.uint(column - lastColumn - 1);
    out.uint(floors.length - 1);
    lastColumn = column;
    for (const { height, water, traits, rise = 0 } of floors) {
      if (out.flag(height !== lastHeight)) out.int((height - lastHeight) * HEIGHT_STEPS_PER_METRE, HEIGHT_ORDER);
      out.uint(water * HEIGHT_STEPS_PER_METRE);
      out.below(indexOf(traits), palette.length);
      if (sloped) for (const along of RISES) out.int(along(rise));
      lastHeight = height;
    }
  }
}

function readColumns(input: BitReader, most: number): Columns {
  const palette = readPalette(input);
  const columns = new Map<number, Floor[]>();
  let [column, height] = [-1, 0];
  const count = input.uint(0, most);
  const sloped = count > 0 && input.flag();
  for (let left = count; left > 0; left--) {
    column = within(column + input.uint() + 1, most - 1);
    const floors = Array.from({ length: input.uint(0, MAX_FLOORS - 1) + 1 }, () => {
      if (input.flag()) height += input.int(HEIGHT_ORDER) / HEIGHT_STEPS_PER_METRE;
      const [water, traits] = [input.uint() / HEIGHT_STEPS_PER_METRE, palette[input.below(palette.length)]];
      return floorOf(height, water, traits, sloped ? packRise(input.int(), input.int()) : 0);
    });
    columns.set(column, floors);
  }
  return columns;
}

/** Column c of the nth chunk of a tile has the number 1,024 n + c. */
export function encodePatch(columns: Columns): Uint8Array {
  return encode((out) => writeColumns(out, columns));
}

export function decodePatch(bytes: Uint8Array, chunks: number): Columns {
  return decode(bytes, (input) => readColumns(input, chunks * CHUNK_COLUMNS));
}

function toSteps(metres: Float32Array | undefined): Int32Array {
  return new Int32Array(metres?.map((value) => value * HEIGHT_STEPS_PER_METRE) ?? new Int32Array(CHUNK_COLUMNS));
}

function toMetres(steps: Int32Array): Float32Array | undefined {
  return steps.some(Boolean) ? new Float32Array(steps).map((value) => value / HEIGHT_STEPS_PER_METRE) : undefined;
}

function writeChunk(out: BitWriter, chunk: Chunk): void {
  // Numbering the traits as they are met leaves out the unused ones, and gives equal chunks equal bytes.
  const palette: Traits[] = [];
  const renumbered: number[] = [];
  const indexes = new Int32Array(chunk.traitIndexes).map((index) => {
    renumbered[index] ??= palette.push(chunk.palette[index]) - 1;
    return renumbered[index];
  });
  writePalette(out, palette);
  for (const plane of [indexes, toSteps(chunk.heights), toSteps(chunk.waters)]) writePlane(out, plane);
  const rises = new Int32Array(chunk.rises ?? []);
  if (out.flag(rises.some(Boolean))) for (const along of RISES) writePlane(out, rises.map(along));
  writeColumns(out, chunk.upper ?? new Map());
}

function readChunk(input: BitReader): Chunk {
  const chunk = new Chunk();
  chunk.palette = readPalette(input);
  chunk.traitIndexes.set(readPlane(input).map((index) => within(index >>> 0, chunk.palette.length - 1)));
  chunk.heights = toMetres(readPlane(input));
  chunk.waters = toMetres(readPlane(input));
  if (input.flag()) {
    const [alongX, alongY] = [readPlane(input), readPlane(input)];
    chunk.rises = Int16Array.from(alongX, (steps, column) => packRise(steps, alongY[column]));
  }
  const upper = readColumns(input, CHUNK_COLUMNS);
  for (const floors of upper.values()) within(floors.length, MAX_FLOORS - 1);
  if (upper.size > 0) chunk.upper = new Map(upper);
  return chunk;
}

/** The chunks of one interest tile, row by row. */
export function encodeChunks(chunks: readonly Chunk[]): Uint8Array {
  return encode((out) => {
    for (const chunk of chunks) writeChunk(out, chunk);
  });
}

export function decodeChunks(bytes: Uint8Array, length: number): Chunk[] {
  return decode(bytes, (input) => Array.from({ length }, () => readChunk(input)));
}
