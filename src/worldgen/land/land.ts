import { length } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { PAINT } from "../surfaces.ts";
import type { Drainage } from "./drainage.ts";
import { type Grid, quantile } from "./grid.ts";
import { ease, fractalNoise, type Noise } from "./noise.ts";

/** Under 1, so that a tile with no water beside it is dry throughout. */
const SHORE_RAGGEDNESS = 0.6;
/** Metres of water where `shore` is 1. */
export const OPEN_WATER_DEPTH = 9;
const BEACH = -0.22;
/** Metres. Lower worlds have no snow. */
const LOWEST_SNOW = 330;

/** What covers a place, as signed amounts that can be interpolated. Each applies where it is above 0. */
export interface Cover {
  wood: number;
  stone: number;
  snow: number;
}

export function paintOf(shore: number, wood: number, stone: number, snow: number): number {
  if (shore > BEACH) return shore > 0 ? PAINT.bed : PAINT.sand;
  if (snow > 0) return PAINT.snow;
  if (stone > 0) return PAINT.rock;
  return wood > 0 ? PAINT.forest : PAINT.grass;
}

/** The ground at any point, before rivers are cut into it and anything is built. */
export class Land {
  readonly grid: Grid;
  /** By tile: 1 where sea or lake may reach. */
  readonly coastal: Uint8Array;
  /** By tile: rise per metre. */
  readonly slopes: Float32Array;
  /** Metres. */
  readonly treeLine: number;
  private readonly snowLine: number;
  private readonly heights: Float32Array;
  /** By tile: 1 for water and −1 for land. */
  private readonly wetness: Float32Array;
  private readonly knolls: Noise;
  private readonly bumps: Noise;
  private readonly coves: Noise;
  private readonly woods: Noise;
  private readonly patches: Noise;

  constructor(grid: Grid, { heights, wet }: Drainage, random: Random) {
    this.grid = grid;
    this.heights = heights;
    this.wetness = grid.field((_x, _y, tile) => 2 * wet[tile] - 1);
    this.coastal = wet.slice();
    for (let tile = 0; tile < grid.count; tile++) {
      for (let direction = 0; wet[tile] && direction < 8; direction++) {
        const next = grid.neighbour(tile, direction);
        if (next >= 0) this.coastal[next] = 1;
      }
    }
    this.slopes = grid.field((_x, _y, tile) => {
      const beside = (direction: number): number => heights[grid.neighbour(tile, direction)] ?? heights[tile];
      return length(beside(0) - beside(2), beside(1) - beside(3)) / (2 * grid.tile);
    });
    const summits = quantile(heights, 0.985);
    this.snowLine = Math.max(LOWEST_SNOW, summits);
    this.treeLine = Math.max(35, 0.68 * summits);
    this.knolls = fractalNoise(random, 1.6 * grid.tile, 1);
    this.bumps = fractalNoise(random, 55, 1);
    this.coves = fractalNoise(random, 2.2 * grid.tile, 4);
    this.woods = fractalNoise(random, 18 * grid.tile + 0.06 * grid.size, 5);
    this.patches = fractalNoise(random, 70 + 0.6 * grid.tile, 3);
  }

  /** 1 in open water, 0 on the shore and −1 well inland. */
  shoreAt(x: number, y: number): number {
    const wetness = this.grid.sample(this.wetness, x, y);
    const nearness = ease(Math.abs(wetness), 1, 0.4);
    return nearness === 0 ? wetness : wetness + SHORE_RAGGEDNESS * nearness * this.coves(x, y);
  }

  /** Metres: the dry ground, or the surface of the sea or lake. */
  topAt(x: number, y: number, shore = this.shoreAt(x, y)): number {
    const { tile } = this.grid;
    const level = this.grid.sample(this.heights, x, y);
    if (shore >= 0) return level;
    const hilly = 0.3 + 0.7 * ease(level, 0, 0.5 * this.treeLine);
    const relief = 1.5 + hilly * (0.026 * tile * (1 + this.knolls(x, y)) + 0.5 * (1 + this.bumps(x, y)));
    return level + relief * (0.15 * -shore + 0.85 * shore * shore);
  }

  coverAt(x: number, y: number, top: number): Cover {
    const patch = this.patches(x, y);
    const slope = this.grid.sample(this.slopes, x, y);
    const alpine = top / this.treeLine;
    return {
      wood: this.woods(x, y) + 0.16 * patch + 1.2 * Math.min(slope, 0.2) - 0.16 - ease(alpine, 0.6, 1),
      stone: Math.max(alpine - 1 + 0.5 * slope, 2 * (slope - 0.5)) + 0.2 * patch,
      snow: top / this.snowLine - 1 + 0.1 * patch,
    };
  }
}
