import type { Box } from "../../base/point.ts";
import { type Floor, MAX_HEIGHT, quantiseHeight } from "../../terrain/cell.ts";
import { columnSource } from "../../terrain/source.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { type Block, deriveFloors } from "../../terrain/voxel-column.ts";
import { MAX_VOXEL_DEPTH } from "../../terrain/voxel-terrain.ts";
import { requireMapSize, tooLarge } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";
import { type LoadedMap, loadedMap } from "../loaded-map.ts";
import { MapOptionError, malformed } from "../map-error.ts";
import { UNIT_LAYOUT } from "../projection.ts";
import { counted } from "../sheet/conventions.ts";
import type { Instance } from "./scene.ts";

const PALETTE_SIZE = 256;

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

function blocksByIndex({ entries }: Columns, file: string, voxels: LoadOptions["voxels"] = {}): Block[] {
  const blocks = Array.from({ length: PALETTE_SIZE }, (_, index): Block => (index === 0 ? "air" : "solid"));
  for (const block of ["air", "water", "ladder"] as const) {
    const indexes = voxels[block] ?? [];
    for (const index of indexes) blocks[index] = block;
    if (indexes.length > 0 && !entries.some((entry) => indexes.includes(entry & 0xff))) {
      const option = { voxels: { [block]: indexes } };
      throw new MapOptionError("no-match", (spell) => `${spell(option)} matches no voxel in ${file}.`);
    }
  }
  return blocks;
}

function flood(floor: Floor, waterLevel: number): Floor {
  const depth = quantiseHeight(Math.min(waterLevel - floor.height, floor.traits.headroom));
  return depth > floor.water ? { ...floor, water: depth } : floor;
}

export function buildVoxelMap(instances: Instance[], file: string, options: LoadOptions): LoadedMap {
  const { waterLevel = -Infinity, voxels } = options;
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
  const blocks = blocksByIndex(columns, file, voxels);
  const source = columnSource(bounds, (cellX, cellY) => {
    const column = (cellY - y) * bounds.width + cellX - x;
    const entries = columns.entries.subarray(columns.starts[column], columns.starts[column + 1]);
    const minZ = groundZ ?? lowest;
    const maxZ = entries.reduce((most, entry) => Math.max(most, entry >> 8), minZ) + 1;
    const indexes = new Uint8Array(maxZ - minZ);
    for (const entry of entries) indexes[(entry >> 8) - minZ] ||= entry & 0xff;
    const floors = deriveFloors((z) => (z === groundZ ? "solid" : blocks[indexes[z - minZ]]), minZ, maxZ);
    return floors.map((floor) => flood(floor, waterLevel));
  });
  const size = `${counted(columns.entries.length, "voxel")} in ${counted(instances.length, "model")}`;
  return loadedMap({
    format: "vox",
    terrain: Terrain.fromSource({ ...source, cheapestCost: 1 }),
    tiles: bounds,
    projection: { ...UNIT_LAYOUT, cellsPerTile: 1 },
    convention: { detected: true, description: `the top of each solid voxel is a floor (${size})` },
  });
}
