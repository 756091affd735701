import { CHUNK_MASK, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { isUniform } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import { type ChunkGrid, NO_CHUNK } from "../grid/chunk-grid.ts";
import { ChunkRegions, NO_REGION } from "./chunk-regions.ts";
import type { Crossing, LabelData } from "./labels.ts";

/** Includes making the chunk's walk data, whether or not that is cached. */
const WORK_PER_CHUNK = 400;
const WORK_PER_CHUNK_OF_CROSSINGS = 80;
const WORK_PER_JOIN = 1 / 8;

/** Labels the whole map, or with `old` labels only the chunks edited since. */
export function* buildLabels(
  walk: WalkMap,
  grid: ChunkGrid,
  old: LabelData | undefined,
  budget: Budget,
): Sliced<LabelData> {
  const { version } = walk;
  const stale = old ? grid.indexesOf(walk.changedSince(old.version)) : Array.from({ length: grid.count }, (_, i) => i);
  const chunks = old ? [...old.chunks] : [];
  const crossings = old ? [...old.crossings] : [];
  const bordering = new Set<number>();
  let latest: ChunkRegions | undefined;
  for (const index of stale) {
    const [chunkX, chunkY] = [grid.chunkX(index), grid.chunkY(index)];
    const chunk = walk.chunkAt(chunkX, chunkY);
    if (latest?.chunk !== chunk) latest = new ChunkRegions(chunk);
    chunks[index] = latest;
    bordering.add(index);
    if (old) for (let d = 0; d < 8; d++) bordering.add(grid.indexOf(chunkX + DIRECTION_X[d], chunkY + DIRECTION_Y[d]));
    budget.left -= WORK_PER_CHUNK;
    if (budget.left <= 0) yield;
  }
  const coherent = walk.version === version;
  bordering.delete(NO_CHUNK);
  for (const index of bordering) {
    crossings[index] = findCrossings(grid, chunks, index);
    budget.left -= WORK_PER_CHUNK_OF_CROSSINGS;
    if (budget.left <= 0) yield;
  }
  return { version, coherent, grid, chunks, crossings, ...(yield* joinRegions(chunks, crossings, budget)) };
}

function findCrossings(grid: ChunkGrid, chunks: readonly ChunkRegions[], index: number): Crossing[] {
  const own = chunks[index];
  const { chunk } = own;
  const found = new Map<string, Crossing>();
  let last: Crossing | undefined;
  const note = (region: number, x: number, y: number, layer: number, direction: number, fromLayer: number): void => {
    const toChunk = grid.indexOfCell(x, y);
    const toRegion = chunks[toChunk].regionAt(x, y, layer);
    if (toRegion === NO_REGION || (toChunk === index && toRegion === region)) return;
    const other = chunks[toChunk].chunk;
    const twoWay = direction >= 0 && other.stepsTo(other.slotOf(columnOf(x, y), layer), opposite(direction), fromLayer);
    if (last?.region === region && last.toChunk === toChunk && last.toRegion === toRegion && last.twoWay === twoWay) {
      return;
    }
    last = { region, toChunk, toRegion, twoWay };
    found.set(`${region} ${toChunk} ${toRegion} ${twoWay}`, last);
  };
  const [left, top] = [grid.chunkX(index) * CHUNK_SIZE, grid.chunkY(index) * CHUNK_SIZE];
  for (let direction = 0; direction < 4 && own.count > 0; direction++) {
    const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
    for (let y = top; y < top + CHUNK_SIZE; y++) {
      for (let x = left; x < left + CHUNK_SIZE; x++) {
        const staysInside = ((x ^ (x + dx)) | (y ^ (y + dy))) >>> 0 <= CHUNK_MASK;
        if (staysInside && (own.count === 1 || isUniform(chunk.lanes, x, y))) continue;
        const column = columnOf(x, y);
        for (let layer = 0; layer < chunk.layersIn(column); layer++) {
          const slot = chunk.slotOf(column, layer);
          if ((chunk.links[slot] & (1 << direction)) === 0) continue;
          note(own.regionAt(x, y, layer), x + dx, y + dy, chunk.targetLayer(slot, direction), direction, layer);
        }
      }
    }
  }
  for (const [slot, leaps] of chunk.leaps ?? []) {
    const { column, layer } = chunk.placeOf(slot);
    const region = own.regionAt(column & CHUNK_MASK, Math.floor(column / CHUNK_SIZE), layer);
    for (const leap of leaps) note(region, leap.x, leap.y, leap.layer, -1, layer);
  }
  return [...found.values()];
}

function* joinRegions(
  chunks: readonly ChunkRegions[],
  crossings: readonly (readonly Crossing[])[],
  budget: Budget,
): Sliced<Omit<LabelData, "version" | "coherent" | "grid" | "chunks" | "crossings">> {
  const firstRegion = new Int32Array(chunks.length + 1);
  let openNodes = 0;
  let cheapest = Infinity;
  chunks.forEach((regions, index) => {
    firstRegion[index + 1] = firstRegion[index] + regions.count;
    openNodes += regions.openNodes;
    cheapest = Math.min(cheapest, regions.chunk.cheapest);
  });
  const districts = new Int32Array(firstRegion[chunks.length]).map((_, region) => region);
  const islands = districts.slice();
  const oneWay: number[] = [];
  for (let index = 0; index < chunks.length; index++) {
    for (const { region, toChunk, toRegion, twoWay } of crossings[index]) {
      const from = firstRegion[index] + region;
      const to = firstRegion[toChunk] + toRegion;
      unite(islands, from, to);
      if (twoWay) unite(districts, from, to);
      else oneWay.push(from, to);
    }
    budget.left -= (1 + chunks[index].count + crossings[index].length) * WORK_PER_JOIN;
    if (budget.left <= 0) yield;
  }
  // A set's root is its lowest member, so one pass upwards flattens them all.
  for (let region = 0; region < districts.length; region++) {
    districts[region] = districts[districts[region]];
    islands[region] = islands[islands[region]];
  }
  const feeders = new Map<number, Set<number>>();
  for (let i = 0; i < oneWay.length; i += 2) {
    const [from, to] = [districts[oneWay[i]], districts[oneWay[i + 1]]];
    if (from !== to) feeders.set(to, (feeders.get(to) ?? new Set<number>()).add(from));
    if (--budget.left <= 0) yield;
  }
  return { firstRegion, districts, islands, feeders, openNodes, cheapest };
}

function rootOf(parents: Int32Array, member: number): number {
  let at = member;
  while (parents[at] !== at) {
    parents[at] = parents[parents[at]];
    at = parents[at];
  }
  return at;
}

function unite(parents: Int32Array, a: number, b: number): void {
  const rootA = rootOf(parents, a);
  const rootB = rootOf(parents, b);
  parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
}
