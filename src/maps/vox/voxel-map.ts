import type { Box } from "../../base/point.ts";
import { invalid } from "../../base/validation.ts";
import { type Floor, MAX_HEIGHT, quantiseHeight } from "../../terrain/cell.ts";
import { columnSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { type Block, deriveFloors } from "../../terrain/voxel-column.ts";
import { MAX_VOXEL_DEPTH } from "../../terrain/voxel-terrain.ts";
import type { VoxelDrawing } from "../art/drawing.ts";
import { Allowance, MAX_SPRITES, requireMapSize, tooLarge } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";
import { type LoadedMap, loadedMap } from "../loaded-map.ts";
import { MapOptionError, malformed } from "../map-error.ts";
import { UNIT_LAYOUT } from "../projection.ts";
import { counted } from "../sheet/conventions.ts";
import { PALETTE_SIZE, type Palette, paletteOf } from "./palette.ts";
import { type Instance, placeModels } from "./scene.ts";
import type { VoxFile } from "./vox-file.ts";

/** Of the editor's ground plane, which takes the index that no voxel has. */
const GROUND_COLOUR = 0x8c8c88;

/** The voxels of column c are `entries[starts[c]]` up to `entries[starts[c + 1]]`: z × 256 + palette index. */
interface Columns {
  starts: Uint32Array;
  entries: Int32Array;
}

function sortIntoColumns(instances: Instance[], bounds: Box, file: string): Columns {
  const forEachVoxel = (visit: (column: number, entry: number) => void): void => {
    for (const { model, axes, signs, shift } of instances) {
      const { voxels, size } = model;
      for (let i = 0; i < voxels.length; i += 4) {
        if (voxels[i] >= size[0] || voxels[i + 1] >= size[1] || voxels[i + 2] >= size[2]) {
          throw malformed(file, "has a voxel outside its model");
        }
        const x = signs[0] * voxels[i + axes[0]] + shift[0] - bounds.x;
        const y = signs[1] * voxels[i + axes[1]] + shift[1] - bounds.y;
        const z = signs[2] * voxels[i + axes[2]] + shift[2];
        visit(y * bounds.width + x, z * PALETTE_SIZE + voxels[i + 3]);
      }
    }
  };
  const starts = new Uint32Array(bounds.width * bounds.height + 1);
  forEachVoxel((column) => starts[column]++);
  for (let column = 1; column < starts.length; column++) starts[column] += starts[column - 1];
  const entries = new Int32Array(starts[starts.length - 1]);
  forEachVoxel((column, entry) => {
    entries[--starts[column]] = entry;
  });
  return { starts, entries };
}

function blocksByIndex(
  { entries }: Columns,
  file: string,
  { stored }: Palette,
  voxels: LoadOptions["voxels"] = {},
): Block[] {
  const blocks = Array.from({ length: PALETTE_SIZE }, (_, index): Block => (index === 0 ? "air" : "solid"));
  for (const block of ["air", "water", "ladder"] as const) {
    const indexes = (voxels[block] ?? []).map((index) => (voxels.fileIndexes ? index : stored[index]));
    for (const index of indexes) blocks[index] = block;
    if (indexes.length > 0 && !entries.some((entry) => indexes.includes(entry & 0xff))) {
      const option = { voxels: { [block]: voxels[block] } };
      throw new MapOptionError("no-match", (spell) => `${spell(option)} matches no voxel in ${file}.`);
    }
  }
  return blocks;
}

function flood(floor: Floor, waterLevel: number): Floor {
  const depth = quantiseHeight(Math.min(waterLevel - floor.height, floor.traits.headroom));
  return depth > floor.water ? { ...floor, water: depth } : floor;
}

/** The palette index at each height of a column, from `minZ` up to its top. */
function stackOf({ starts, entries }: Columns, column: number, minZ: number): Uint8Array {
  const own = entries.subarray(starts[column], starts[column + 1]);
  const indexes = new Uint8Array(own.reduce((most, entry) => Math.max(most, entry >> 8), minZ) + 1 - minZ);
  for (const entry of own) indexes[(entry >> 8) - minZ] ||= entry & 0xff;
  return indexes;
}

/** Water is left to the viewer, which draws it from the terrain. */
function runsOf(columns: Columns, minZ: number, blocks: Block[], hasGround: boolean): number[] {
  const allowance = new Allowance("The map has too many voxels to draw", MAX_SPRITES);
  const runs: number[] = [];
  for (let column = 0; column < columns.starts.length - 1; column++) {
    const start = runs.push(0);
    if (hasGround) runs.push(minZ, 1, 0);
    stackOf(columns, column, minZ).forEach((index, i, stack) => {
      if (index === 0 || blocks[index] === "water") return;
      if (stack[i - 1] === index) runs[runs.length - 2]++;
      else runs.push(minZ + i, 1, index);
    });
    runs[start - 1] = (runs.length - start) / 3;
    allowance.spend(Math.max(1 / 3, runs[start - 1]));
  }
  return runs;
}

export function buildVoxelMap(vox: VoxFile, file: string, options: LoadOptions): LoadedMap {
  const { waterLevel = -Infinity, voxels } = options;
  const instances = placeModels(vox, file, voxels?.mirror);
  const palette = paletteOf(vox);
  const [x, y, lowest] = [0, 1, 2].map((i) => instances.reduce((least, { low }) => Math.min(least, low[i]), Infinity));
  const [right, bottom, top] = [0, 1, 2].map((i) =>
    instances.reduce((most, { high }) => Math.max(most, high[i]), -Infinity),
  );
  const bounds = { x, y, width: right - x, height: bottom - y };
  // The ground plane is a layer of blocks under height 0.
  const groundZ = voxels?.ground ? Math.min(lowest, 0) - 1 : undefined;
  const depth = top - (groundZ ?? lowest);
  requireMapSize(bounds.width, bounds.height);
  if (depth > MAX_VOXEL_DEPTH) throw tooLarge(`${file} is too many voxels high`, depth, MAX_VOXEL_DEPTH);
  if (Math.abs(top) > MAX_HEIGHT / 2) throw tooLarge(`${file} lies too far from height 0`, top, MAX_HEIGHT / 2);
  const columns = sortIntoColumns(instances, bounds, file);
  const blocks = blocksByIndex(columns, file, palette, voxels);
  const minZ = groundZ ?? lowest;
  const source = columnSource(bounds, (cellX, cellY) => {
    const indexes = stackOf(columns, (cellY - y) * bounds.width + cellX - x, minZ);
    const maxZ = minZ + indexes.length;
    const floors = deriveFloors((z) => (z === groundZ ? "solid" : blocks[indexes[z - minZ]]), minZ, maxZ);
    return floors.map((floor) => flood(floor, waterLevel));
  });
  const size = `${counted(columns.entries.length, "voxel")} in ${counted(instances.length, "model")}`;
  const drawing = (): VoxelDrawing => ({
    kind: "voxels",
    files: [],
    bounds,
    palette: palette.colours.with(0, GROUND_COLOUR),
    columns: runsOf(columns, minZ, blocks, groundZ !== undefined),
  });
  return loadedMap({
    format: "vox",
    terrain: Terrain.fromSource({ ...source, cheapestCost: 1 }),
    tiles: bounds,
    art: { drawing, read: (index) => Promise.reject(invalid("index", "that of one of the drawing's files", index)) },
    projection: { ...UNIT_LAYOUT, cellsPerTile: 1 },
    convention: { detected: true, description: `the top of each solid voxel is a floor (${size})` },
  });
}
