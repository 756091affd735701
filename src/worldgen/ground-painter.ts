import { CHUNK_COLUMNS, CHUNK_SIZE } from "../terrain/chunk.ts";
import { type Land, OPEN_WATER_DEPTH, paintOf } from "./land/land.ts";
import { cutValleys, depthIn, gapTo, levelBeside, type RiverReach, type Rivers, VALLEY_REACH } from "./land/rivers.ts";
import { PAINT } from "./surfaces.ts";

/** Cells between the points at which the land is sampled. The cells between are interpolated. */
const STRIDE = 4;
const SAMPLES = CHUNK_SIZE / STRIDE + 1;
/** Metres from a chunk's centre to its corners, rounded up. */
export const CHUNK_RADIUS = 23;
/** How far below a river's level, by `depthIn`, its sandy bank reaches. */
const RIVER_SAND = -1.3;

/** A chunk being drawn: one floor a column, not yet quantised. */
export interface ChunkCanvas {
  /** The first cell. */
  readonly left: number;
  readonly top: number;
  readonly heights: Float32Array;
  readonly waters: Float32Array;
  readonly paints: Uint16Array;
}

/** Spreads samples over the chunk's cells. A sample stands on the centre of its cell. */
function interpolate(samples: Float64Array, cells: Float32Array): void {
  for (let row = 0, column = 0; row < CHUNK_SIZE; row++) {
    const first = Math.floor(row / STRIDE) * SAMPLES;
    const down = (row % STRIDE) / STRIDE;
    let west = samples[first] + (samples[first + SAMPLES] - samples[first]) * down;
    for (let at = first + 1; at < first + SAMPLES; at++) {
      const east = samples[at] + (samples[at + SAMPLES] - samples[at]) * down;
      for (let step = 0; step < STRIDE; step++) cells[column++] = west + ((east - west) * step) / STRIDE;
      west = east;
    }
  }
}

/** Draws the natural ground of chunks: relief, cover and water. */
export class GroundPainter {
  private readonly land: Land;
  private readonly rivers: Rivers;
  /** Scratch space for the top, the shore, the wood, the stone and the snow, in that order. */
  private readonly samples = Array.from({ length: 5 }, () => new Float64Array(SAMPLES * SAMPLES));
  private readonly cells = Array.from({ length: 5 }, () => new Float32Array(CHUNK_COLUMNS));

  constructor(land: Land, rivers: Rivers) {
    this.land = land;
    this.rivers = rivers;
  }

  paint(canvas: ChunkCanvas): void {
    const [x, y] = [canvas.left + CHUNK_SIZE / 2, canvas.top + CHUNK_SIZE / 2];
    const within = (metres: number) => (reach: RiverReach) =>
      gapTo(reach, x, y) < reach.halfWidth + CHUNK_RADIUS + metres;
    const valleys = this.rivers.near(x, y).filter(within(VALLEY_REACH + 1));
    this.sampleLand(canvas, valleys);
    for (const [field, samples] of this.samples.entries()) interpolate(samples, this.cells[field]);
    const [top, shore, wood, stone, snow] = this.cells;
    const { heights, waters, paints } = canvas;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      waters[column] = Math.max(0, shore[column] * OPEN_WATER_DEPTH);
      heights[column] = top[column] - waters[column];
      paints[column] = paintOf(shore[column], wood[column], stone[column], snow[column]);
    }
    for (const reach of valleys.filter(within(2))) cutChannel(canvas, reach);
  }

  private sampleLand({ left, top }: ChunkCanvas, valleys: readonly RiverReach[]): void {
    const [tops, shores, woods, stones, snows] = this.samples;
    for (let at = 0; at < SAMPLES * SAMPLES; at++) {
      const x = left + 0.5 + (at % SAMPLES) * STRIDE;
      const y = top + 0.5 + Math.floor(at / SAMPLES) * STRIDE;
      shores[at] = this.land.shoreAt(x, y);
      tops[at] = cutValleys(this.land.topAt(x, y, shores[at]), valleys, x, y);
      const { wood, stone, snow } = this.land.coverAt(x, y, tops[at]);
      woods[at] = wood;
      stones[at] = stone;
      snows[at] = snow;
    }
  }
}

function cutChannel({ left, top, heights, waters, paints }: ChunkCanvas, reach: RiverReach): void {
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    const x = left + 0.5 + (column % CHUNK_SIZE);
    const y = top + 0.5 + Math.floor(column / CHUNK_SIZE);
    const depth = depthIn(reach, x, y);
    if (depth > waters[column]) {
      heights[column] = levelBeside(reach, x, y) - depth;
      waters[column] = depth;
      paints[column] = PAINT.bed;
    } else if (depth > RIVER_SAND && waters[column] === 0) {
      paints[column] = PAINT.sand;
    }
  }
}
