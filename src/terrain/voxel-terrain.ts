import { type Box, contains } from "../base/point.ts";
import { requireFunction, requireNumber, requireObject } from "../base/validation.ts";
import { type Floor, MAX_HEIGHT, MIN_COST } from "./cell.ts";
import { CHUNK_SHIFT, type Chunk, chunkKey, columnOf } from "./chunk.ts";
import { ChunkStore, type ColumnEdit } from "./chunk-store.ts";
import { columnSource, requireBounds, type TerrainSource } from "./source.ts";
import type { Derived } from "./source-chunks.ts";
import { outOfBounds, Terrain } from "./terrain.ts";
import { type Block, deriveFloors } from "./voxel-column.ts";

/** A world of one-metre blocks, for `VoxelTerrain.fromBlocks`. */
export interface VoxelWorld {
  /** The columns that exist. */
  bounds: Box;
  /** The height in metres of the lowest blocks. Default 0. */
  minZ?: number;
  /** The height in metres at which blocks end, at most 4,096 above `minZ`. */
  maxZ: number;
  /** The lowest `cost` of any block. Without it, a search reads all the ground that could hold a cheaper way. */
  cheapestCost?: number;
  /** The block as it is now. It is asked lazily, and again whenever a chunk has been freed. */
  blockAt(x: number, y: number, z: number): Block;
}

export const MAX_VOXEL_DEPTH = 4096;

/** The one source that changes. It keeps its chunks in step with the blocks, for a terrain and all its forks. */
class VoxelSource implements TerrainSource, Derived {
  readonly changing = true;
  readonly bounds: Box;
  readonly cheapestCost: number | undefined;
  private readonly floorsAt: (x: number, y: number) => Floor[];
  private readonly chunks = new Map<number, Chunk>();
  /** Weak, so that a fork that is dropped can be freed. */
  private stores: WeakRef<ChunkStore>[] = [];

  constructor(bounds: Box, cheapestCost: number | undefined, floorsAt: (x: number, y: number) => Floor[]) {
    this.bounds = bounds;
    this.cheapestCost = cheapestCost;
    this.floorsAt = floorsAt;
  }

  makeChunk(chunkX: number, chunkY: number): Chunk {
    const chunk = columnSource(this.bounds, this.floorsAt).makeChunk(chunkX, chunkY);
    this.chunks.set(chunkKey(chunkX, chunkY), chunk);
    return chunk;
  }

  invalidate(): void {}

  evict(key: number): void {
    this.chunks.delete(key);
  }

  adopt(store: ChunkStore): void {
    store.derive("voxel source", () => this);
    this.stores = [...this.stores.filter((held) => held.deref()), new WeakRef(store)];
  }

  refresh(box: Box): void {
    const columns: ColumnEdit[] = [];
    for (let y = box.y; y < box.y + box.height; y++) {
      for (let x = box.x; x < box.x + box.width; x++) columns.push({ x, y, floors: this.floorsAt(x, y) });
    }
    for (const { x, y, floors } of columns) {
      this.chunks.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT))?.setColumn(columnOf(x, y), floors);
    }
    for (const held of this.stores) held.deref()?.setColumns(columns);
  }
}

/**
 * A terrain whose floors are derived from the blocks of your own world.
 *
 * A block is `"air"`, `"solid"`, `"water"`, `"ladder"`, or a `SolidBlock` such as a slab. A ladder counts if it starts
 * at most one block above a floor or its water.
 */
export class VoxelTerrain extends Terrain {
  private readonly source: VoxelSource;

  private constructor(store: ChunkStore, source: VoxelSource) {
    super(store);
    this.source = source;
    source.adopt(store);
  }

  /** Makes a terrain whose floors are the tops of your blocks. */
  static fromBlocks(world: VoxelWorld): VoxelTerrain {
    const bounds = requireBounds(requireObject("world", world).bounds);
    const highest = MAX_HEIGHT - 1;
    const minZ = requireNumber("minZ", world.minZ ?? 0, { whole: true, min: -MAX_HEIGHT, max: highest });
    const range = { whole: true, above: minZ, max: Math.min(highest, minZ + MAX_VOXEL_DEPTH) };
    const maxZ = requireNumber("maxZ", world.maxZ, range);
    requireFunction("blockAt", world.blockAt);
    const cheapest = world.cheapestCost;
    if (cheapest !== undefined) requireNumber("cheapestCost", cheapest, { min: MIN_COST });
    const source = new VoxelSource(bounds, cheapest, (x, y) => deriveFloors((z) => world.blockAt(x, y, z), minZ, maxZ));
    return new VoxelTerrain(new ChunkStore(source), source);
  }

  /**
   * Call it after changing blocks in the column at (x, y), or in `width` × `height` columns from there.
   * Their floors are derived again, here and in every fork, in place of any edits of those columns.
   * They are edits themselves from then on, which a served world stores and a snapshot holds.
   *
   * It reaches zones and clients like any edit, in every fork, and replaces other edits of that column. The column's
   * new floors are stored and snapshotted as an edit. Your blocks are not, so keep them yourself if you change that
   * column again after a restart.
   */
  blocksChanged(x: number, y: number, size: { width: number; height: number } = { width: 1, height: 1 }): void {
    const corner = { x: Math.floor(requireNumber("x", x)), y: Math.floor(requireNumber("y", y)) };
    const box = requireBounds({ ...requireObject("size", size), ...corner });
    const [lastX, lastY] = [box.x + box.width - 1, box.y + box.height - 1];
    if (!contains(this.bounds, x, y)) throw outOfBounds("The column", x, y, this.bounds);
    if (!contains(this.bounds, lastX, lastY)) throw outOfBounds("The last column", lastX, lastY, this.bounds);
    this.source.refresh(box);
  }

  override fork(): VoxelTerrain {
    return new VoxelTerrain(this.store.fork(), this.source);
  }
}
