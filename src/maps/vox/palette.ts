// A file's colours, and the order in which the editor shows them.
import type { VoxFile } from "./vox-file.ts";

export const PALETTE_SIZE = 256;

export interface Palette {
  /** 0xrrggbb, by the index that voxels hold. */
  colours: number[];
  /** The index that voxels hold, by the one that the editor shows. They differ once colours have been dragged about. */
  stored: number[];
}

/** For a file without colours: a cube of six steps a side without its black, then ramps of red, green, blue and grey. */
function defaultColours(): number[] {
  const steps = [0xff, 0xcc, 0x99, 0x66, 0x33, 0];
  const cube = steps.flatMap((red) => steps.flatMap((green) => steps.map((blue) => (red << 16) | (green << 8) | blue)));
  const ramp = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
  return [0, ...cube.slice(0, -1), ...[0x10000, 0x100, 1, 0x10101].flatMap((hue) => ramp.map((level) => hue * level))];
}

/** Both chunks begin at index 1. */
export function paletteOf({ rgba, indexMap }: VoxFile): Palette {
  const byIndex = (entryAt: (place: number) => number): number[] =>
    Array.from({ length: PALETTE_SIZE }, (_, index) => (index === 0 ? 0 : entryAt(index - 1)));
  return {
    colours: rgba ? byIndex((i) => (rgba[4 * i] << 16) | (rgba[4 * i + 1] << 8) | rgba[4 * i + 2]) : defaultColours(),
    stored: byIndex((i) => indexMap?.[i] ?? i + 1),
  };
}
