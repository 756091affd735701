import { type Box, contains } from "../base/point.ts";
import { invalid, requireNumber, requireObject } from "../base/validation.ts";
import type { Floor } from "./cell.ts";
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, Chunk, MAX_COORDINATE } from "./chunk.ts";

/** The layer of a terrain that never changes and that all its forks share: a file, a generator, a function. */
export interface TerrainSource {
  /** In cells. Its edges lie on whole metres. */
  readonly bounds: Box;
  /** Metres: one of `CELL_SIZES`. Default 1. */
  readonly cellSize?: number;
  /** Must give the same floors every time, since chunks are evicted. Columns outside the bounds are ignored. */
  makeChunk(chunkX: number, chunkY: number): Chunk;
  /** Set where it does change, and may have forgotten that at the next start: every column written stays an edit. */
  readonly changing?: boolean;
  /** No floor has a lower `cost`. Give it wherever it is known: without it, searches have to look or to guess. */
  readonly cheapestCost?: number;
  /** The lowest `cost` in a chunk, or 1 if that is less, answered without making it. */
  cheapestIn?(chunkX: number, chunkY: number): number;
  /** Whether a square of 32 m has water too deep to wade and no bridge, answered without making its chunks. */
  isWaterRegion?(chunkX: number, chunkY: number): boolean;
}

export function requireBounds(bounds: Box): Box {
  const { x, y, width, height } = requireObject("bounds", bounds);
  const size = { whole: true, min: 1, max: MAX_COORDINATE };
  const origin = { whole: true, min: -MAX_COORDINATE, max: MAX_COORDINATE };
  const checked = {
    x: requireNumber("bounds.x", x, origin),
    y: requireNumber("bounds.y", y, origin),
    width: requireNumber("width", width, size),
    height: requireNumber("height", height, size),
  };
  const farthest = Math.max(x + width, y + height);
  if (farthest > MAX_COORDINATE) throw invalid("the far edge of the bounds", `at most ${MAX_COORDINATE}`, farthest);
  return checked;
}

export function flatSource(bounds: Box): TerrainSource {
  const level = new Chunk();
  return { bounds, makeChunk: () => level, cheapestCost: 1 };
}

/** `floorsAt` gives one floor or a column of them, lowest first. It is asked only about cells inside the bounds. */
export function columnSource(bounds: Box, floorsAt: (x: number, y: number) => Floor | Floor[]): TerrainSource {
  const makeChunk = (chunkX: number, chunkY: number): Chunk => {
    const chunk = new Chunk();
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const x = chunkX * CHUNK_SIZE + (column & CHUNK_MASK);
      const y = chunkY * CHUNK_SIZE + (column >> CHUNK_SHIFT);
      if (!contains(bounds, x, y)) continue;
      const floors = floorsAt(x, y);
      if (Array.isArray(floors)) chunk.setColumn(column, floors);
      else chunk.setLowest(column, floors.height, floors.water, floors.traits, floors.rise);
    }
    return chunk;
  };
  return { bounds, makeChunk };
}
