import { clamp } from "../../base/point.ts";
import { MAX_HEIGHT, OPEN, quantiseHeight } from "../../terrain/cell.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { columnSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { MAX_CELLS_PER_TILE, requireMapSize } from "../limits.ts";
import { HEIGHT_ENCODINGS, type LoadOptions } from "../load-options.ts";
import { type LoadedMap, loadedMap } from "../loaded-map.ts";
import { MapOptionError, type SpellOptions } from "../map-error.ts";
import { UNIT_LAYOUT } from "../projection.ts";
import type { Picture } from "./png.ts";

type Heights = NonNullable<LoadOptions["heights"]>;

/** An eighth of a metre for each grey of an 8-bit image. */
const DEFAULT_HEIGHTS = { min: 0, max: 32 };
/** Metres. A picture that goes past the highest mountain or the deepest trench is in another encoding. */
const HIGHEST_PEAK = 9000;
const DEEPEST_TRENCH = -11_100;
/** Each reads red, green and blue as one number of 24 bits. No height on Earth has the same colour in both. */
const ENCODINGS = {
  "terrain-rgb": { name: "Terrain-RGB", toMetres: (colour: number) => colour / 10 - 10_000 },
  terrarium: { name: "Terrarium", toMetres: (colour: number) => colour / 256 - 32_768 },
};
/** The share of white by which the channels of a grey may differ, as after lossy editing. */
const GREY_TOLERANCE = 0.04;
/** Metres of water that the default mover wades. */
const WADING_DEPTH = 1;
/** Metres that it steps up. */
const CLIMB = 1;
/** With more than this share of steps too steep, the ground begins to fall apart into islands. */
const TOO_STEEP_SHARE = 0.3;
/** The share of steps that the advice makes walkable. */
const MENDED_SHARE = 0.97;
/** A larger map is slow to start. */
const MOST_ADVISED_CELLS = 2 ** 23;
const SAMPLED_PIXELS = 100_000;
const REGION_SAMPLES = [4, 12, 20, 28];

function isGrey({ channels, samples, white }: Picture): boolean {
  for (let i = 0; channels >= 3 && i < samples.length; i += channels) {
    const [red, green, blue] = [samples[i], samples[i + 1], samples[i + 2]];
    if (Math.max(red, green, blue) - Math.min(red, green, blue) > white * GREY_TOLERANCE) return false;
  }
  return true;
}

/** Alpha is ignored. */
function toMetres({ width, height, channels, white, samples }: Picture, heights: Heights): Float32Array {
  const metres = new Float32Array(width * height);
  const [green, blue] = channels >= 3 ? [1, 2] : [0, 0];
  for (let pixel = 0, i = 0; pixel < metres.length; pixel++, i += channels) {
    metres[pixel] =
      typeof heights === "string"
        ? ENCODINGS[heights].toMetres(samples[i] * 65536 + samples[i + green] * 256 + samples[i + blue])
        : heights.min +
          ((samples[i] + samples[i + green] + samples[i + blue]) / (3 * white)) * (heights.max - heights.min);
  }
  return metres;
}

function decodeHeights(picture: Picture, file: string, given: Heights | undefined): [Heights, Float32Array] {
  const range = given ?? (isGrey(picture) ? DEFAULT_HEIGHTS : undefined);
  if (typeof range === "object") return [range, toMetres(picture, range)];
  const [lowest, highest] = range ? [-MAX_HEIGHT / 2, MAX_HEIGHT / 2] : [DEEPEST_TRENCH, HIGHEST_PEAK];
  for (const encoding of range ? [range] : HEIGHT_ENCODINGS) {
    if (picture.channels < 3 || picture.white !== 255) break;
    const metres = toMetres(picture, encoding);
    if (metres.every((value) => value >= lowest && value <= highest)) return [encoding, metres];
  }
  const cause = range
    ? `${file} is not a ${ENCODINGS[range].name} image.`
    : `${file} is not grey, Terrain-RGB or Terrarium.`;
  throw new MapOptionError(
    "unknown-heights",
    (spell) =>
      `${cause} To read its brightness as height, pass ${spell({ heights: DEFAULT_HEIGHTS })} or another range.`,
  );
}

/** With several cells to a pixel, heights run straight from one pixel's centre to the next. */
function sampler(metres: Float32Array, width: number, cellsPerPixel: number): (x: number, y: number) => number {
  if (cellsPerPixel === 1) return (x, y) => metres[y * width + x];
  const height = metres.length / width;
  return (x, y) => {
    const u = clamp((x + 0.5) / cellsPerPixel - 0.5, 0, width - 1);
    const v = clamp((y + 0.5) / cellsPerPixel - 0.5, 0, height - 1);
    const alongRow = (row: number): number => {
      const left = metres[row * width + Math.floor(u)];
      return left + (metres[row * width + Math.ceil(u)] - left) * (u % 1);
    };
    const upper = alongRow(Math.floor(v));
    return upper + (alongRow(Math.ceil(v)) - upper) * (v % 1);
  };
}

/** The rises between neighbouring pixels, across and down, from a sample. Least first. */
function risesOf(metres: Float32Array, width: number): Float32Array {
  const rises: number[] = [];
  for (let i = 0; i < metres.length; i += Math.floor(metres.length / SAMPLED_PIXELS) | 1) {
    if (i % width > 0) rises.push(Math.abs(metres[i] - metres[i - 1]));
    if (i >= width) rises.push(Math.abs(metres[i] - metres[i - width]));
  }
  return Float32Array.from(rises).sort();
}

/** Names the options with which nearly every step can be taken. */
function steepnessNotes(metres: Float32Array, width: number, options: LoadOptions, spell: SpellOptions): string[] {
  const { cellsPerTile = 1, heightScale = 1 } = options;
  const rises = risesOf(metres, width);
  const steep = rises.filter((rise) => rise > CLIMB * cellsPerTile).length / rises.length;
  if (!(steep > TOO_STEEP_SHARE)) return [];
  const needed = rises[Math.floor(rises.length * MENDED_SHARE)] / CLIMB;
  const lowered = (heightScale * cellsPerTile) / needed;
  const digit = 10 ** Math.floor(Math.log10(lowered));
  const lower = spell({ heightScale: Number((Math.floor(lowered / digit) * digit).toPrecision(1)) });
  const wider = Math.ceil(needed);
  const fits = wider <= MAX_CELLS_PER_TILE && metres.length * wider * wider <= MOST_ADVISED_CELLS;
  return [
    `${Math.round(steep * 100)}% of the ground is too steep to walk, with ${cellsPerTile} m to a pixel. Pass ${lower} to lower it${fits ? `, or ${spell({ cellsPerTile: wider })} to widen it` : ""}.`,
  ];
}

export function buildHeightmap(picture: Picture, file: string, options: LoadOptions, spell: SpellOptions): LoadedMap {
  const { cellsPerTile = 1, waterLevel = -Infinity, heightScale = 1 } = options;
  const tiles = { x: 0, y: 0, width: picture.width, height: picture.height };
  const bounds = { ...tiles, width: tiles.width * cellsPerTile, height: tiles.height * cellsPerTile };
  requireMapSize(bounds.width, bounds.height);
  const [heights, metres] = decodeHeights(picture, file, options.heights);
  if (heightScale !== 1) for (let i = 0; i < metres.length; i++) metres[i] *= heightScale;
  const heightAt = sampler(metres, tiles.width, cellsPerTile);
  const source = columnSource(bounds, (x, y) => {
    const height = quantiseHeight(heightAt(x, y));
    return { height, water: quantiseHeight(Math.max(0, waterLevel - height)), traits: OPEN };
  });
  const isWaterRegion = (chunkX: number, chunkY: number): boolean => {
    const along = (chunk: number, size: number): number[] =>
      REGION_SAMPLES.map((cell) => clamp(chunk * CHUNK_SIZE + cell, 0, size - 1));
    const beds = along(chunkY, bounds.height).flatMap((y) => along(chunkX, bounds.width).map((x) => heightAt(x, y)));
    return beds.filter((bed) => waterLevel - bed > WADING_DEPTH).length > beds.length / 2;
  };
  const description =
    typeof heights === "string"
      ? `${ENCODINGS[heights].name} heights`
      : `heights from ${heights.min} m (black) to ${heights.max} m (white)`;
  return loadedMap({
    format: "heightmap",
    terrain: Terrain.fromSource({ ...source, isWaterRegion, cheapestCost: 1 }),
    tiles,
    projection: { ...UNIT_LAYOUT, cellsPerTile },
    convention: {
      detected: options.heights === undefined,
      description: heightScale === 1 ? description : `${description}, times ${heightScale}`,
    },
    notes: steepnessNotes(metres, tiles.width, options, spell),
  });
}
