// Turns a level's triangles into columns of floors, a chunk at a time and only when asked.
import { type Box, contains } from "../../base/point.ts";
import { hashIntegers } from "../../base/random.ts";
import {
  type CellSpec,
  type Floor,
  floorOf,
  GROUND,
  MAX_FLOORS,
  OPEN,
  quantiseHeight,
  readFloor,
  UNWALKABLE,
} from "../../terrain/cell.ts";
import { CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";
import { Allowance, MAX_TRIANGLE_CHUNKS } from "../limits.ts";
import { UNSTATED_DEPTH } from "../sheet/cell-properties.ts";
import { Fragments, NONE } from "./fragments.ts";
import { extentOf, type MeshNode, type MeshPiece } from "./mesh.ts";
import { FloorMaker, headroomOf, joinSpans, type Solid, SpanFinder, spansUnder } from "./spans.ts";

/** Metres that a floor may lie below the marker that paints it. */
export const PAINT_REACH = 0.5;

/** What a piece of the file does to the ground. */
export interface Part {
  node: MeshNode;
  piece: MeshPiece;
  /** The fields that it gives to the floors on it, or else to those that it covers. */
  cell: CellSpec;
  /** A "paint" marks floors and stops nobody. Nor does "water", which floods up to its top unless `cell` gives a depth. */
  use: "solid" | "paint" | "water";
}

/** Every edge of a closed skin is run along once each way, so their hashes cancel out and this gives 0. */
function rimOf(pieces: readonly MeshPiece[]): number {
  let sum = 0;
  for (const { positions, indices } of pieces) {
    const places = new Int32Array(positions.length / 3).map((_, vertex) => {
      let hash = 0;
      for (let at = 3 * vertex; at < 3 * vertex + 3; at++)
        hash = hashIntegers(hash, Math.round(positions[at] * 1024) | 0);
      return hash;
    });
    for (let corner = 0; corner < indices.length; corner++) {
      const from = places[indices[corner]];
      const to = places[indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
      sum = (sum + hashIntegers(hashIntegers(1, from), to) - hashIntegers(hashIntegers(1, to), from)) | 0;
    }
  }
  return sum;
}

/** What a file blocks has nothing standing on it, whatever surface it is also given. */
function marked(cell: CellSpec, floor: Floor = GROUND): Floor {
  const isBare = cell.blocked || floor.traits.surface === UNWALKABLE;
  return readFloor(isBare ? { ...cell, surface: UNWALKABLE } : cell, floor);
}

/** Each closed object is a shell. An OBJ's groups are one between them, where they close each other. */
function shellsOf(parts: readonly Part[]): Map<MeshNode, number> {
  const nodes = [...new Set(parts.filter(({ use }) => use === "solid").map(({ node }) => node))];
  const rims = nodes.map(({ pieces }) => rimOf(pieces));
  const isOne = nodes.every(({ isPortion }) => isPortion) && rims.reduce((sum, rim) => (sum + rim) | 0, 0) === 0;
  return new Map(nodes.map((node, i) => [node, isOne ? 1 : rims[i] === 0 ? i + 1 : 0]));
}

function solidsOf(parts: readonly Part[]): Solid[] {
  const shells = shellsOf(parts);
  const known = new Map([["{}", OPEN]]);
  return parts.map(({ node, cell }) => {
    const key = JSON.stringify(cell);
    if (!known.has(key)) known.set(key, marked(cell).traits);
    return { traits: known.get(key) ?? OPEN, shell: shells.get(node) ?? 0 };
  });
}

/**
 * `low` and `high` are the heights between which the part crosses the column. Water with no floor under it is given a
 * bed, if it lies below `underside`, where the solids of the column begin.
 */
function paint(floors: Floor[], { cell, use }: Part, low: number, high: number, underside: number): void {
  // An upright door may reach up to the storey above, and is no part of that.
  const top = use === "paint" && cell.door && high - low > 2 * PAINT_REACH ? high - PAINT_REACH : high;
  const under = floors.findLastIndex(({ height }) => height <= top + 1 / 64);
  if (use === "water" && under < 0 && high < underside && floors.length < MAX_FLOORS) {
    const water = cell.water ?? Math.max(high - low, UNSTATED_DEPTH);
    const height = high - water;
    floors.unshift(marked({ ...cell, height, water, headroom: headroomOf(underside - height) }));
  }
  for (let layer = under; layer >= 0; layer--) {
    const { height, traits, rise } = floors[layer];
    if (use === "water" && layer === under) {
      const water = quantiseHeight(Math.max(0, Math.min(high - height, traits.headroom)));
      floors[layer] = marked(cell, floorOf(height, Math.max(water, floors[layer].water), traits, rise));
    } else if (use === "paint" && height >= low - PAINT_REACH) floors[layer] = marked(cell, floors[layer]);
  }
}

/**
 * A mesh is terrain with finer cells, not a second engine. Stores, walk maps and searches count in cells. `NavAgent`
 * and `Searcher` convert, exactly, since a cell size is a power of two, and all else is in metres. The simulation, the
 * store's rows and the wire keep to squares of 32 m, which hold several chunks. Loading only files triangles by chunk,
 * and a chunk is traced when it is first read, so no start waits for the whole level and nothing is
 * cached on disk. A wall takes every cell that it crosses, which widens it, so on fine cells a body's width is rounded
 * to the nearest cell and not up.
 */
export class Rasteriser {
  /** In cells. */
  readonly bounds: Box;
  private readonly parts: readonly Part[];
  private readonly cellSize: number;
  private readonly chunks: Box;
  /** The triangles near chunk c are the pairs of a part and a first corner from `filed[2 * starts[c]]` up to the next chunk's. */
  private readonly starts: Uint32Array;
  private readonly filed: Uint32Array;
  private readonly fragments = new Fragments();
  private readonly spans: SpanFinder;
  private readonly floors = new FloorMaker();
  private readonly feet = new Map<MeshNode, number>();

  constructor(parts: readonly Part[], bounds: Box, cellSize: number, onProgress: (share: number) => void = () => {}) {
    const [x, y] = [bounds.x >> CHUNK_SHIFT, bounds.y >> CHUNK_SHIFT];
    const width = ((bounds.x + bounds.width - 1) >> CHUNK_SHIFT) - x + 1;
    const height = ((bounds.y + bounds.height - 1) >> CHUNK_SHIFT) - y + 1;
    this.parts = parts;
    this.bounds = bounds;
    this.cellSize = cellSize;
    this.chunks = { x, y, width, height };
    this.spans = new SpanFinder(this.fragments, solidsOf(parts), cellSize);
    const starts = new Uint32Array(width * height + 1);
    onProgress(1 / 3);
    this.forEachFiling((chunk) => starts[chunk]++);
    for (let chunk = 1; chunk < starts.length; chunk++) starts[chunk] += starts[chunk - 1];
    const filed = new Uint32Array(2 * starts[starts.length - 1]);
    onProgress(2 / 3);
    this.forEachFiling((chunk, part, first) => {
      const at = 2 * --starts[chunk];
      filed[at] = part;
      filed[at + 1] = first;
    });
    this.starts = starts;
    this.filed = filed;
  }

  /** The chunks that any triangle is near. */
  *usedChunks(): Generator<[chunkX: number, chunkY: number]> {
    const { x, y, width, height } = this.chunks;
    for (let chunk = 0; chunk < width * height; chunk++) {
      if (this.starts[chunk + 1] > this.starts[chunk]) yield [x + (chunk % width), y + Math.floor(chunk / width)];
    }
  }

  /**
   * Gives `take` each column of a chunk that the triangles make or change, by its cell. `present` gives the floors that
   * are there already.
   */
  trace(
    chunkX: number,
    chunkY: number,
    take: (x: number, y: number, floors: Floor[]) => void,
    present?: (x: number, y: number) => Floor[],
  ): void {
    const { fragments, parts, filed, chunks } = this;
    if (!contains(chunks, chunkX, chunkY)) return;
    const chunk = (chunkY - chunks.y) * chunks.width + chunkX - chunks.x;
    fragments.begin(chunkX, chunkY, this.cellSize);
    for (let at = 2 * this.starts[chunk]; at < 2 * this.starts[chunk + 1]; at += 2)
      fragments.add(parts[filed[at]].piece, filed[at + 1], filed[at]);
    fragments.end();
    for (let j = 0; j < CHUNK_SIZE; j++) {
      for (let i = 0; i < CHUNK_SIZE; i++) {
        const x = chunkX * CHUNK_SIZE + i;
        const y = chunkY * CHUNK_SIZE + j;
        const last = fragments.last[fragments.cellAt(i, j)];
        const floors = last !== NONE && contains(this.bounds, x, y) ? this.columnOf(last, present?.(x, y)) : [];
        if (floors.length > 0) take(x, y, floors);
      }
    }
  }

  private columnOf(last: number, present: Floor[] | undefined): Floor[] {
    const { before, piece, low, high } = this.fragments;
    const solid: number[] = [];
    let paints: Map<number, [low: number, high: number]> | undefined;
    for (let at = last; at !== NONE; at = before[at]) {
      if (this.parts[piece[at]].use === "solid") solid.push(at);
      else {
        paints ??= new Map();
        const [lowest, highest] = paints.get(piece[at]) ?? [Infinity, -Infinity];
        paints.set(piece[at], [Math.min(lowest, low[at]), Math.max(highest, high[at])]);
      }
    }
    const own = this.spans.spansOf(solid);
    const spans = present ? joinSpans(spansUnder(present), own) : own;
    const floors = this.floors.floorsOf(spans);
    if (!paints) return floors;
    const underside = Math.min(spans[0]?.low ?? Infinity, this.footOfLand(solid));
    for (const [part, heights] of [...paints].sort(([a], [b]) => a - b))
      paint(floors, this.parts[part], ...heights, underside);
    return floors;
  }

  /**
   * A sheet with no underside is taken to be solid down to its object's lowest point, so that a sea which is drawn right
   * through an island is not found under it. `solid` holds a cell's fragments, lowest first.
   */
  private footOfLand(solid: readonly number[]): number {
    const { facing, piece } = this.fragments;
    const lowest = solid.find((at) => facing[at] !== 0);
    if (lowest === undefined || facing[lowest] !== 1) return Infinity;
    const { node } = this.parts[piece[lowest]];
    const foot = this.feet.get(node) ?? extentOf([node]).low[2];
    this.feet.set(node, foot);
    return foot;
  }

  private forEachFiling(visit: (chunk: number, part: number, first: number) => void): void {
    const { x: left, y: top, width, height } = this.chunks;
    const filings = new Allowance("The triangles overlap too many chunks in all", MAX_TRIANGLE_CHUNKS);
    const scale = 1 / this.cellSize;
    for (const [part, { piece }] of this.parts.entries()) {
      const { positions: p, indices } = piece;
      for (let first = 0; first < indices.length; first += 3) {
        const a = 3 * indices[first];
        const b = 3 * indices[first + 1];
        const c = 3 * indices[first + 2];
        // A chunk also looks at the cells just to its north and west.
        const west = Math.max(0, Math.floor((Math.min(p[a], p[b], p[c]) * scale) / CHUNK_SIZE) - left);
        const east = Math.min(width - 1, Math.floor((Math.max(p[a], p[b], p[c]) * scale + 1.01) / CHUNK_SIZE) - left);
        const north = Math.max(0, Math.floor((Math.min(p[a + 1], p[b + 1], p[c + 1]) * scale) / CHUNK_SIZE) - top);
        const south = Math.min(
          height - 1,
          Math.floor((Math.max(p[a + 1], p[b + 1], p[c + 1]) * scale + 1.01) / CHUNK_SIZE) - top,
        );
        filings.spend(Math.max(0, east - west + 1) * Math.max(0, south - north + 1));
        for (let y = north; y <= south; y++) for (let x = west; x <= east; x++) visit(y * width + x, part, first);
      }
    }
  }
}
