import { MinHeap } from "../../base/min-heap.ts";
import type { Random } from "../../base/random.ts";
import { type Grid, quantile } from "./grid.ts";

/** Rise per metre along either axis. With the finer relief on top, every step stays under a metre. */
const STEEPEST = 0.62;
/** The slope of a valley that drains one tile. It falls with the square root of the tiles drained. */
const VALLEY_SLOPE = 0.8;
const EROSION = 0.7;
const LAKE_SHARE = 0.022;
const SMALLEST_LAKE = 4;
/** Rise per metre that water may ignore in choosing its way, so that streams do not run side by side. */
const WANDER = 0.02;

/** The land after water has shaped it. Everything is by tile. */
export interface Drainage {
  /** Metres. On the sea and lakes, and one tile round them, this is the water's level. */
  readonly heights: Float32Array;
  /** 1 for sea or lake. */
  readonly wet: Uint8Array;
  /** Where the tile's water goes, or −1 in the sea. */
  readonly downstream: Int32Array;
  /** How many tiles drain through this one, itself included. */
  readonly catchment: Float32Array;
  /** Every tile, each after the one that it drains to. */
  readonly order: Int32Array;
}

/** Floods inland from the sea, lowest tile first, so that every hollow drains over its lowest rim. */
function traceFlow(grid: Grid, raw: Float32Array, random: Random): Omit<Drainage, "heights"> {
  const [wet, seen] = [new Uint8Array(grid.count), new Uint8Array(grid.count)];
  const downstream = new Int32Array(grid.count).fill(-1);
  const order = new Int32Array(grid.count);
  const frontier = new MinHeap();
  const lowest = raw.indexOf(raw.reduce((least, height) => Math.min(least, height)));
  for (let tile = 0; tile < grid.count; tile++) {
    const onEdge = grid.neighbour(tile, 4) < 0 || grid.neighbour(tile, 6) < 0;
    if (tile !== lowest && !(onEdge && raw[tile] < 0)) continue;
    wet[tile] = seen[tile] = 1;
    frontier.push(tile, raw[tile]);
  }
  for (let done = 0; frontier.size > 0; done++) {
    const tile = frontier.pop();
    order[done] = tile;
    for (let direction = 0; direction < 8; direction++) {
      const next = grid.neighbour(tile, direction);
      if (next < 0 || seen[next]) continue;
      seen[next] = 1;
      if (wet[tile] && raw[next] < 0) wet[next] = 1;
      else downstream[next] = tile;
      frontier.push(next, raw[next] + (wet[next] ? 0 : random.next() * (WANDER * grid.tile + 0.03 * raw[next])));
    }
  }
  const catchment = new Float32Array(grid.count).fill(1);
  for (const tile of order.toReversed()) if (downstream[tile] >= 0) catchment[downstream[tile]] += catchment[tile];
  return { wet, downstream, catchment, order };
}

/** The groups of joined tiles that pass a test. */
export function patchesOf(grid: Grid, belongs: (tile: number) => boolean): number[][] {
  const seen = new Uint8Array(grid.count);
  const patches: number[][] = [];
  for (let first = 0; first < grid.count; first++) {
    if (seen[first] || !belongs(first)) continue;
    const patch = [first];
    seen[first] = 1;
    for (const tile of patch) {
      for (let direction = 0; direction < 4; direction++) {
        const next = grid.neighbour(tile, direction);
        if (next < 0 || seen[next] || !belongs(next)) continue;
        seen[next] = 1;
        patch.push(next);
      }
    }
    patches.push(patch);
  }
  return patches;
}

/** The deepest hollows for their height, so that lowlands have lakes too. */
function findLakes(grid: Grid, raw: Float32Array, filled: Float32Array, sea: Uint8Array): number[][] {
  const depths = grid.field((_x, _y, tile) => (sea[tile] ? 0 : (filled[tile] - raw[tile]) / (filled[tile] + 20)));
  const least = Math.max(0.02, quantile(depths, 1 - LAKE_SHARE));
  return patchesOf(grid, (tile) => depths[tile] > least).filter((lake) => lake.length >= SMALLEST_LAKE);
}

function levelShores(grid: Grid, { heights, wet }: Drainage): void {
  for (let tile = 0; tile < grid.count; tile++) {
    for (let direction = 0; wet[tile] && direction < 8; direction++) {
      const next = grid.neighbour(tile, direction);
      if (next >= 0 && !wet[next]) heights[next] = heights[tile];
    }
  }
}

/** Cuts down whatever is too steep. One sweep each way is enough for a limit along the axes. */
function limitSlopes(grid: Grid, heights: Float32Array): void {
  const cut = (tile: number, direction: number): void => {
    const next = grid.neighbour(tile, direction);
    if (next >= 0) heights[tile] = Math.min(heights[tile], heights[next] + STEEPEST * grid.tile);
  };
  for (let tile = 0; tile < grid.count; tile++) for (let back = 2; back < 4; back++) cut(tile, back);
  for (let tile = grid.count - 1; tile >= 0; tile--) for (let on = 0; on < 2; on++) cut(tile, on);
}

/** Fills hollows, keeps the deepest as lakes, and cuts a valley for every stream. */
export function drain(grid: Grid, raw: Float32Array, random: Random): Drainage {
  const flow = traceFlow(grid, raw, random);
  const { wet, downstream, catchment, order } = flow;
  const [filled, eroded] = [new Float32Array(grid.count), new Float32Array(grid.count)];
  for (const tile of order) if (downstream[tile] >= 0) filled[tile] = Math.max(raw[tile], filled[downstream[tile]]);
  const lakes = findLakes(grid, raw, filled, wet);
  for (const tile of lakes.flat()) wet[tile] = 1;
  for (const tile of order) {
    if (downstream[tile] < 0) continue;
    const rise = wet[tile] ? 0 : (VALLEY_SLOPE * grid.tile) / Math.sqrt(catchment[tile]);
    eroded[tile] = Math.min(filled[tile], eroded[downstream[tile]] + rise);
  }
  const heights = filled.map((height, tile) => height + EROSION * (eroded[tile] - height));
  for (const lake of lakes) {
    const level = lake.reduce((least, tile) => Math.min(least, heights[tile]), Infinity);
    for (const tile of lake) heights[tile] = level;
  }
  const drainage = { ...flow, heights };
  levelShores(grid, drainage);
  limitSlopes(grid, heights);
  return drainage;
}
