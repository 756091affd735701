// The same ground on cells of another size.
import { scaleBox } from "../base/point.ts";
import {
  type Floor,
  floorOf,
  MAX_JUMP,
  MAX_RISE,
  packRise,
  quantiseHeight,
  riseAlongX,
  riseAlongY,
  riseTo,
  type Traits,
} from "./cell.ts";
import { CHUNK_SHIFT, type Chunk, chunkKey, columnOf } from "./chunk.ts";
import type { ColumnEdit } from "./chunk-store.ts";
import { columnSource, type TerrainSource } from "./source.ts";

/** `parts` new cells span an old one, and `sides` has a bit for each of the old cell's sides that the new one is on. */
function rescaleTraits(traits: Traits, parts: number, sides: number): Traits {
  if (((traits.walls | traits.oneWay) & ~sides) === 0 && traits.jumps.length === 0) return traits;
  const jumps = traits.jumps
    .map(({ dx, dy, dz }) => ({ dx: Math.round(dx * parts), dy: Math.round(dy * parts), dz }))
    .filter(({ dx, dy }) => Math.max(Math.abs(dx), Math.abs(dy)) <= MAX_JUMP);
  return { ...traits, walls: traits.walls & sides, oneWay: traits.oneWay & sides, jumps };
}

/** The new cell's middle is (dx, dy) old cells from the old one's. */
function rescaleFloor({ height, water, traits, rise = 0 }: Floor, parts: number, sides: number, dx = 0, dy = 0): Floor {
  const scaled = (steps: number): number => Math.max(-MAX_RISE, Math.min(Math.round(steps / parts), MAX_RISE));
  return floorOf(
    quantiseHeight(height + riseTo(rise, dx, dy)),
    water,
    rescaleTraits(traits, parts, sides),
    packRise(scaled(riseAlongX(rise)), scaled(riseAlongY(rise))),
  );
}

function split({ x, y, floors }: ColumnEdit, parts: number): ColumnEdit[] {
  return Array.from({ length: parts * parts }, (_, part) => {
    const [i, j] = [part % parts, Math.floor(part / parts)];
    const sides = (i === parts - 1 ? 1 : 0) | (j === parts - 1 ? 2 : 0) | (i === 0 ? 4 : 0) | (j === 0 ? 8 : 0);
    const [dx, dy] = [(i + 0.5) / parts - 0.5, (j + 0.5) / parts - 0.5];
    return {
      x: x * parts + i,
      y: y * parts + j,
      floors: floors.map((floor) => rescaleFloor(floor, parts, sides, dx, dy)),
    };
  });
}

/** Smaller cells each take their part of a column. A larger one takes, of the columns in it, that nearest its middle. */
export function resampleColumns(columns: ColumnEdit[], fromSize: number, toSize: number): ColumnEdit[] {
  const parts = fromSize / toSize;
  if (parts === 1) return columns;
  if (parts > 1) return columns.flatMap((column) => split(column, parts));
  const chosen = new Map<string, ColumnEdit & { gap: number }>();
  for (const { x: oldX, y: oldY, floors } of columns) {
    const [x, y] = [Math.floor(oldX * parts), Math.floor(oldY * parts)];
    const gap = Math.abs((oldX + 0.5) * parts - x - 0.5) + Math.abs((oldY + 0.5) * parts - y - 0.5);
    if (gap < (chosen.get(`${x},${y}`)?.gap ?? Infinity)) chosen.set(`${x},${y}`, { x, y, floors, gap });
  }
  return [...chosen.values()].map(({ x, y, floors }) => ({
    x,
    y,
    floors: floors.map((floor) => rescaleFloor(floor, parts, 15)),
  }));
}

/** A source as those see it who plan by the metre: each square metre is the cell at its middle. */
export function byTheMetre(source: TerrainSource): TerrainSource {
  const { cellSize = 1 } = source;
  if (cellSize === 1) return source;
  const made = new Map<number, Chunk>();
  const { bounds, makeChunk } = columnSource(scaleBox(source.bounds, cellSize), (metreX, metreY) => {
    const [x, y] = [(metreX + 0.5) / cellSize, (metreY + 0.5) / cellSize];
    const key = chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    const chunk = made.get(key) ?? source.makeChunk(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    made.set(key, chunk);
    return chunk.floorsOf(columnOf(x, y));
  });
  return {
    bounds,
    isWaterRegion: source.isWaterRegion,
    makeChunk(chunkX, chunkY): Chunk {
      const chunk = makeChunk(chunkX, chunkY);
      made.clear();
      return chunk;
    },
  };
}
