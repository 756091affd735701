// Terrain on the wire: whole chunks, and patches of edited columns.
import {
  BLOCKED,
  DOOR_STATES,
  type Floor,
  HEIGHT_STEPS_PER_METRE,
  MAX_COST,
  MAX_FLOORS,
  MAX_JUMP,
  MIN_COST,
  OPEN,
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
  let [lastColumn, lastHeight] = [-1, 0];
  for (const [column, floors] of sorted) {
    out.uint(column - lastColumn - 1);
    out.uint(floors.length - 1);
    lastColumn = column;
    for (const { height, water, traits } of floors) {
      if (out.flag(height !== lastHeight)) out.int((height - lastHeight) * HEIGHT_STEPS_PER_METRE, HEIGHT_ORDER);
      out.uint(water * HEIGHT_STEPS_PER_METRE);
      out.below(indexOf(traits), palette.length);
      lastHeight = height;
    }
  }
}

function readColumns(input: BitReader): Columns {
  const palette = readPalette(input);
  const columns = new Map<number, Floor[]>();
  let [column, height] = [-1, 0];
  for (let count = input.uint(0, CHUNK_COLUMNS); count > 0; count--) {
    column = within(column + input.uint() + 1, CHUNK_COLUMNS - 1);
    const floors = Array.from({ length: input.uint(0, MAX_FLOORS - 1) + 1 }, () => {
      if (input.flag()) height += input.int(HEIGHT_ORDER) / HEIGHT_STEPS_PER_METRE;
      return { height, water: input.uint() / HEIGHT_STEPS_PER_METRE, traits: palette[input.below(palette.length)] };
    });
    columns.set(column, floors);
  }
  return columns;
}

export function encodePatch(columns: Columns): Uint8Array {
  return encode((out) => writeColumns(out, columns));
}

export function decodePatch(bytes: Uint8Array): Columns {
  return decode(bytes, readColumns);
}

function toSteps(metres: Float32Array | undefined): Int32Array {
  return new Int32Array(metres?.map((value) => value * HEIGHT_STEPS_PER_METRE) ?? new Int32Array(CHUNK_COLUMNS));
}

function toMetres(steps: Int32Array): Float32Array | undefined {
  return steps.some(Boolean) ? new Float32Array(steps).map((value) => value / HEIGHT_STEPS_PER_METRE) : undefined;
}

export function encodeChunk(chunk: Chunk): Uint8Array {
  // Numbering the traits as they are met leaves out the unused ones, and gives equal chunks equal bytes.
  const palette: Traits[] = [];
  const renumbered: number[] = [];
  const indexes = new Int32Array(chunk.traitIndexes).map((index) => {
    renumbered[index] ??= palette.push(chunk.palette[index]) - 1;
    return renumbered[index];
  });
  return encode((out) => {
    writePalette(out, palette);
    for (const plane of [indexes, toSteps(chunk.heights), toSteps(chunk.waters)]) writePlane(out, plane);
    writeColumns(out, chunk.upper ?? new Map());
  });
}

export function decodeChunk(bytes: Uint8Array): Chunk {
  return decode(bytes, (input) => {
    const chunk = new Chunk();
    chunk.palette = readPalette(input);
    chunk.traitIndexes.set(readPlane(input).map((index) => within(index >>> 0, chunk.palette.length - 1)));
    chunk.heights = toMetres(readPlane(input));
    chunk.waters = toMetres(readPlane(input));
    const upper = readColumns(input);
    for (const floors of upper.values()) within(floors.length, MAX_FLOORS - 1);
    if (upper.size > 0) chunk.upper = new Map(upper);
    return chunk;
  });
}
