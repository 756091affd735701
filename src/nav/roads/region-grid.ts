import { clamp, type Point } from "../../base/point.ts";
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, type Chunk, chunkKey } from "../../terrain/chunk.ts";
import type { TerrainSource } from "../../terrain/source.ts";
import type { Budget } from "../budget.ts";
import { BoundedCache } from "./bounded-cache.ts";
import type { RoadGraph } from "./road-graph.ts";

/** A "crossing" holds deep water, but can be passed from any side to any other, as by a bridge. */
export type Wetness = "dry" | "crossing" | "water";

const CHUNK_WORK = 1000;
const ASKING_WORK = 6;
const REMEMBERED_MASKS = 32_768;

interface WaterMask {
  readonly region: Wetness;
  /** A bit for each cell that is too deep, one word a row. Undefined where there is none. */
  readonly deepRows: Int32Array | undefined;
}

const ALL_DRY: WaterMask = { region: "dry", deepRows: undefined };

/** Grows `piece` over all the dry cells that are joined to it. */
function flood(piece: Int32Array, deepRows: Int32Array): void {
  for (let grew = true; grew; ) {
    grew = false;
    for (let row = 0; row < CHUNK_SIZE; row++) {
      const [above, below] = [row > 0 ? piece[row - 1] : 0, row < CHUNK_MASK ? piece[row + 1] : 0];
      const grown = (piece[row] | (piece[row] << 1) | (piece[row] >>> 1) | above | below) & ~deepRows[row];
      grew ||= grown !== piece[row];
      piece[row] = grown;
    }
  }
}

/** Whether one piece of dry ground touches all four sides. */
function joinsAllSides(deepRows: Int32Array): boolean {
  for (let untried = ~deepRows[0]; untried !== 0; ) {
    const piece = new Int32Array(CHUNK_SIZE);
    piece[0] = untried & -untried;
    flood(piece, deepRows);
    const columns = piece.reduce((all, row) => all | row);
    if (columns === -1 && piece[CHUNK_MASK] !== 0) return true;
    untried &= ~piece[0];
  }
  return false;
}

function maskOf(chunk: Chunk, wade: number): WaterMask {
  const { waters, upper } = chunk;
  if (!waters) return ALL_DRY;
  const deepRows = new Int32Array(CHUNK_SIZE);
  for (let column = 0; column < CHUNK_COLUMNS; column++) {
    if (waters[column] <= wade) continue;
    const decked = upper?.get(column)?.some(({ water, traits }) => water <= wade && !traits.blocked);
    if (!decked) deepRows[column >> CHUNK_SHIFT] |= 1 << (column & CHUNK_MASK);
  }
  if (deepRows.every((row) => row === 0)) return ALL_DRY;
  return { region: joinsAllSides(deepRows) ? "crossing" : "water", deepRows };
}

/**
 * Where the water is for movers that wade to one depth, in regions of one chunk. It reads the terrain's source alone,
 * since nobody knows of an edit before seeing it, and keeps its own record so that other caches cannot change its work.
 */
export class RegionGrid {
  private readonly source: TerrainSource;
  private readonly graph: RoadGraph;
  private readonly wade: number;
  private readonly budget: Budget;
  private readonly masks = new BoundedCache<number, WaterMask>(REMEMBERED_MASKS);

  constructor(source: TerrainSource, graph: RoadGraph, wade: number, budget: Budget) {
    this.source = source;
    this.graph = graph;
    this.wade = wade;
    this.budget = budget;
  }

  /** Whether any of a square of cells is inside the terrain. */
  holds(left: number, top: number, size: number): boolean {
    const { x, y, width, height } = this.source.bounds;
    return left + size > x && top + size > y && left < x + width && top < y + height;
  }

  /** The point itself, or the centre of the nearest cell if it is outside the terrain. */
  keptInside(point: Point): Point {
    const { x, y, width, height } = this.source.bounds;
    return { x: clamp(point.x, x + 0.5, x + width - 0.5), y: clamp(point.y, y + 0.5, y + height - 0.5) };
  }

  regionAt(regionX: number, regionY: number): Wetness {
    this.budget.charge(ASKING_WORK);
    if (this.wade === Infinity) return "dry";
    if (!this.source.isWaterRegion) return this.maskAt(regionX, regionY).region;
    if (this.source.isWaterRegion(regionX, regionY)) return "water";
    return this.bridgeIn(regionX, regionY) === undefined ? "dry" : "crossing";
  }

  bridgeIn(regionX: number, regionY: number): number | undefined {
    return this.graph.edgesInChunk(regionX, regionY).find((edge) => this.graph.kindOf(edge) === "bridge");
  }

  /** Whether any of a small square of cells within one region is too deep and has no deck over it. */
  isAnyDeep(left: number, top: number, size: number): boolean {
    const { deepRows } = this.maskAt(left >> CHUNK_SHIFT, top >> CHUNK_SHIFT);
    const columns = ((1 << size) - 1) << (left & CHUNK_MASK);
    for (let y = top; deepRows && y < top + size; y++) if (deepRows[y & CHUNK_MASK] & columns) return true;
    return false;
  }

  private maskAt(regionX: number, regionY: number): WaterMask {
    const key = chunkKey(regionX, regionY);
    let mask = this.masks.get(key);
    if (!mask) {
      this.budget.charge(CHUNK_WORK);
      const inside = this.holds(regionX * CHUNK_SIZE, regionY * CHUNK_SIZE, CHUNK_SIZE);
      mask = inside ? maskOf(this.source.makeChunk(regionX, regionY), this.wade) : ALL_DRY;
      this.masks.set(key, mask);
    }
    return mask;
  }
}
