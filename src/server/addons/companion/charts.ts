// A map as it was loaded, for drawing. It shows no edit, so it tells nobody of a blockage that they have not seen.
import { type Box, contains, type Point } from "../../../base/point.ts";
import type { RoadEdge, RoadNode } from "../../../nav/roads/roads.ts";
import type { Cell } from "../../../terrain/cell.ts";
import { CHUNK_SHIFT, chunkKey } from "../../../terrain/chunk.ts";
import type { Terrain } from "../../../terrain/terrain.ts";
import type { ObserverContext } from "../../game/addon.ts";
import type { Ground } from "../../game/player.ts";

/** Sampling gives way to the thread's ticks this often. */
const SLICE_MS = 4;
/** Metres. Reading a cell makes its whole chunk, so a wider picture is made of fewer samples than it has pixels. */
const MAX_EXACT_SPAN = 2100;
const COARSE_SAMPLES = 64;

export interface MapChart {
  bounds: Box;
  places: (Point & { name: string; kind?: string })[];
  roads: { nodes: RoadNode[]; edges: RoadEdge[] };
}

/** A grid of points to sample, row by row from (x, y), `spacing` metres apart. */
export interface SampleGrid {
  x: number;
  y: number;
  spacing: number;
  columns: number;
  rows: number;
}

/** The top floor of the map as it was loaded, so that it tells of no edit. */
export interface Samples {
  heights: number[];
  /** Depths. */
  water: number[];
  /** Indexes into `legend`, or −1 outside the map. */
  ground: number[];
  legend: { surface: string; blocked: boolean }[];
}

interface CellReader {
  cellAt(x: number, y: number): Cell;
  release(): void;
}

export function chartOf({ terrain, roads, places = [] }: Ground): MapChart {
  return {
    bounds: { ...terrain.bounds },
    places: places.map(({ name, kind, x, y }) => ({ name, kind, x, y })),
    roads: { nodes: [...(roads?.nodes ?? [])], edges: (roads?.edges ?? []).map((edge) => ({ ...edge })) },
  };
}

/** Reads a terrain row by row, and frees the chunks that it had to make as soon as it is past them. */
function cellReader(original: Terrain, { spacing, columns, rows }: SampleGrid): CellReader {
  const terrain = original.fork();
  const { store, bounds, cellSize } = terrain;
  const span = Math.min(spacing * Math.max(columns, rows), Math.max(bounds.width, bounds.height));
  const step = span > MAX_EXACT_SPAN ? Math.max(spacing, span / COARSE_SAMPLES) : cellSize;
  const made: number[] = [];
  let chunkRow = 0;
  const release = (): void => {
    for (const key of made.splice(0)) store.evict(key);
  };
  const cellAt = (atX: number, atY: number): Cell => {
    const x = store.cellOf(bounds.x + Math.floor((atX - bounds.x) / step) * step);
    const y = store.cellOf(bounds.y + Math.floor((atY - bounds.y) / step) * step);
    if (y >> CHUNK_SHIFT !== chunkRow) release();
    chunkRow = y >> CHUNK_SHIFT;
    const loaded = store.loadedCount;
    const cell = terrain.cellAt(x * cellSize, y * cellSize);
    if (store.loadedCount > loaded) made.push(chunkKey(x >> CHUNK_SHIFT, chunkRow));
    return cell;
  };
  return { cellAt, release };
}

export async function sampleGround(
  { loaded: ground, nowMs, giveWay }: ObserverContext,
  grid: SampleGrid,
): Promise<Samples> {
  const { spacing, columns, rows } = grid;
  const { cellAt, release } = cellReader(ground.terrain, grid);
  const samples: Samples = { heights: [], water: [], ground: [], legend: [] };
  const indexes = new Map<string, number>();
  let sliceEndMs = nowMs() + SLICE_MS;
  for (let i = 0; i < columns * rows; i++) {
    const [x, y] = [grid.x + (i % columns) * spacing, grid.y + Math.floor(i / columns) * spacing];
    const inside = contains(ground.terrain.bounds, x, y);
    const cell = inside ? (ground.overview?.(x, y, Math.min(spacing, 2048)) ?? cellAt(x, y)) : undefined;
    samples.heights.push(cell?.height ?? 0);
    samples.water.push(cell?.water ?? 0);
    if (cell) {
      const blocked = "blocked" in cell && cell.blocked === true;
      const key = `${blocked} ${cell.surface}`;
      if (!indexes.has(key)) indexes.set(key, samples.legend.push({ surface: cell.surface, blocked }) - 1);
      samples.ground.push(indexes.get(key) as number);
    } else samples.ground.push(-1);
    if (i % 16 > 0 || nowMs() < sliceEndMs) continue;
    await giveWay();
    sliceEndMs = nowMs() + SLICE_MS;
  }
  release();
  return samples;
}
