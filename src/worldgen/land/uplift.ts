import { cosine, sine } from "../../base/angles.ts";
import type { Random } from "../../base/random.ts";
import { type Grid, quantile } from "./grid.ts";
import { ease, fractalNoise } from "./noise.ts";

/** Metres, before erosion. */
const HIGHEST_PEAK = 2400;
const WIDEST_RANGE_SPACING = 52_000;

/** Positive on land. The land is a rough disc, pushed to one side so that it leaves room for a sea. */
function continent(grid: Grid, random: Random): Float32Array {
  const { size } = grid;
  const coast = fractalNoise(random, 0.42 * size, 6);
  const bearing = random.between(0, 2 * Math.PI);
  const roominess = ease(size, 1000, 16_000);
  const push = 0.22 - 0.16 * roominess;
  const [middleX, middleY] = [0.5 + push * cosine(bearing), 0.5 + push * sine(bearing)];
  const shape = grid.field((x, y) => {
    const [dx, dy] = [x / size - middleX, y / size - middleY];
    return 0.5 * coast(x, y) - 2.6 * (dx * dx + dy * dy);
  });
  const seaLevel = quantile(shape, 0.1 + 0.18 * roominess);
  return shape.map((value) => value - seaLevel);
}

/** Heights before any water has run over them: plains, hills, and ranges with gaps. Below 0 is under the sea. */
export function uplift(grid: Grid, random: Random): Float32Array {
  const { size, tile } = grid;
  const peak = Math.min(HIGHEST_PEAK, 30 + 0.055 * size);
  const spacing = Math.min(WIDEST_RANGE_SPACING, 0.8 * size);
  const land = continent(grid, random);
  const ranges = fractalNoise(random, spacing, 3);
  const gaps = fractalNoise(random, 0.45 * spacing, 2);
  const crests = fractalNoise(random, 16 * tile, 3);
  const hills = fractalNoise(random, 22 * tile, 4);
  const hilliness = fractalNoise(random, 0.5 * spacing, 1);
  return grid.field((x, y, at) => {
    if (land[at] < 0) return land[at];
    const inland = ease(land[at], 0, 0.3);
    const range = ease(Math.abs(ranges(x, y)), 0.4, -0.05) * ease(gaps(x, y), -0.55, 0.45);
    const mountains = range === 0 ? 0 : range * range * (1 - 0.75 * Math.abs(crests(x, y)));
    const rolling = (1 + hills(x, y)) * (0.25 + 1.9 * ease(hilliness(x, y), -0.35, 0.9));
    return peak * (0.07 * land[at] + inland * (0.065 * rolling + mountains));
  });
}
