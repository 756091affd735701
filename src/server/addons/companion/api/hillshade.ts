// Paints a tile: a colour for each surface, lit from the north-west, and water by its depth.
import { encode } from "fast-png";
import { clamp } from "../../../../base/point.ts";
import { TILE_SIZE } from "../../../../companion/limits.ts";
import type { SampleGrid, Samples } from "../charts.ts";

export interface PictureTile {
  /** A pixel is 2^level metres wide. */
  level: number;
  x: number;
  y: number;
}

/** With a sample more on each side, so that slopes run on across the seams. */
const SIDE = TILE_SIZE + 2;

/** The first pattern that a surface's name matches decides. */
const INKS: [RegExp, number][] = [
  [/street|plaza|square|pave|gate|floor/, 0xe9dfc8],
  [/tree/, 0x86ab74],
  [/forest|wood/, 0x9dbf85],
  [/house|building|hut/, 0xb98568],
  [/wall|tower|fence/, 0x7f766b],
  [/road|path|trail|bridge/, 0xe6d3a3],
  [/field|farm|crop/, 0xe2d99c],
  [/sand|beach|shore|desert|bed/, 0xeee2b8],
  [/marsh|swamp/, 0xa5bb9b],
  [/dirt|mud|den|earth/, 0xc2a784],
  [/rock|stone|cliff|scree|boulder/, 0xbfb8aa],
  [/snow|ice/, 0xf4f5f2],
  [/water|river|lake|sea/, 0x8fc0d6],
  [/lava|fire/, 0xe0764a],
];
const OPEN_GROUND = 0xcad9a2;
const BLOCKED_GROUND = 0x7d8474;
const SHALLOWS = 0xa9d2de;
const DEEPS = 0x6aa3c4;
const DEEP_METRES = 12;

export function gridOf({ level, x, y }: PictureTile): SampleGrid {
  const spacing = 2 ** level;
  const first = (index: number): number => (index * TILE_SIZE - 0.5) * spacing;
  return { x: first(x), y: first(y), spacing, columns: SIDE, rows: SIDE };
}

function inkOf({ surface, blocked }: Samples["legend"][number]): number {
  const name = surface.toLowerCase();
  return INKS.find(([pattern]) => pattern.test(name))?.[1] ?? (blocked ? BLOCKED_GROUND : OPEN_GROUND);
}

/** A PNG, clear outside the map. */
export function drawHillshade({ heights, water, ground, legend }: Samples, spacing: number): Buffer {
  const inks = legend.map(inkOf);
  const data = new Uint8ClampedArray(4 * TILE_SIZE * TILE_SIZE);
  // Wide steps flatten every slope, so they get more contrast.
  const contrast = 0.28 * spacing ** 0.25;
  for (let pixel = 0; pixel < TILE_SIZE * TILE_SIZE; pixel++) {
    const at = (Math.floor(pixel / TILE_SIZE) + 1) * SIDE + (pixel % TILE_SIZE) + 1;
    if (ground[at] < 0) continue;
    const heightAt = (step: number): number => heights[ground[at + step] < 0 ? at : at + step];
    const rise = (heightAt(1) - heightAt(-1) + heightAt(SIDE) - heightAt(-SIDE)) / (2 * spacing);
    const light = 1 + clamp(contrast * rise, -0.26, 0.12);
    const depth = Math.sqrt(Math.min(water[at] / DEEP_METRES, 1));
    for (let channel = 0; channel < 3; channel++) {
      const part = (ink: number): number => (ink >> (16 - 8 * channel)) & 255;
      data[4 * pixel + channel] =
        depth > 0 ? part(SHALLOWS) + (part(DEEPS) - part(SHALLOWS)) * depth : part(inks[ground[at]]) * light;
    }
    data[4 * pixel + 3] = 255;
  }
  return Buffer.from(encode({ width: TILE_SIZE, height: TILE_SIZE, data, channels: 4 }, { zlib: { level: 2 } }));
}
