// Finds the parts of a map that a mover cannot get to from its largest open part.

import { type Box, contains, type Point, type Position, scaleBox } from "../../base/point.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";

export interface Island {
  /** Floors that can be stood on. */
  cells: number;
  /** One of them. */
  at: Position;
  /** In metres. */
  box: Box;
}

export interface Connectivity {
  /** All that can be reached from the largest part in which every step can be taken back. */
  main?: Island;
  /** The largest, largest first. */
  islands: Island[];
  islandCount: number;
  islandCells: number;
  /** Takes a node. */
  isIsland(x: number, y: number, layer: number): boolean;
  /** Visits the places of the main part, row by row. */
  forEachMainCell(visit: (place: Position) => void): void;
}

export type Seed = [x: number, y: number, layer: number];
/** The layer of the neighbour that a flood spreads to, or `NO_LAYER`. */
type Spread = (x: number, y: number, layer: number, direction: number) => number;

/** Each pass marks nodes with its own number, and enters only those with a lower one. */
const [COUNTED, MAIN, ISLAND] = [1, 2, 3];
const LISTED_ISLANDS = 100;
/** A diagonal never joins what straight steps do not. */
const STRAIGHT_DIRECTIONS = 4;
/** Metres. A marker is often drawn on a wall's foot, or over its floor. */
const ENTRANCE_REACH = 4;
const PROGRESS_STEP = 2 ** 16;

function placeOf(walk: WalkMap, [x, y, layer]: Seed): Position {
  const { cellSize } = walk.store;
  return { x: (x + 0.5 + walk.offset) * cellSize, y: (y + 0.5 + walk.offset) * cellSize, z: walk.levelAt(x, y, layer) };
}

class Flood {
  private readonly walk: WalkMap;
  private readonly bounds: Box;
  private readonly lowest: Uint8Array;
  private readonly upper = new Map<number, number>();
  private readonly onProgress: (share: number) => void;
  private visits = 0;

  constructor(walk: WalkMap, bounds: Box, onProgress: (share: number) => void) {
    this.walk = walk;
    this.bounds = bounds;
    this.lowest = new Uint8Array(bounds.width * bounds.height);
    this.onProgress = onProgress;
  }

  markAt(x: number, y: number, layer: number): number {
    const index = this.indexOf(x, y, layer);
    return layer === 0 ? this.lowest[index] : (this.upper.get(index) ?? 0);
  }

  /** Visits each open node that has a mark below `mark` when its turn comes. */
  forEachBelow(mark: number, visit: (seed: Seed) => void): void {
    const { walk } = this;
    const { x: left, y: top, width, height } = this.bounds;
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        for (let layer = walk.layersAt(x, y) - 1; layer >= 0; layer--) {
          if (this.markAt(x, y, layer) < mark && walk.isOpen(x, y, layer)) visit([x, y, layer]);
        }
      }
    }
  }

  /** Breadth first, so that only the front is held. */
  fill(seed: Seed, mark: number, spread: Spread): Island {
    const { walk } = this;
    let [left, top, right, bottom, cells] = [seed[0], seed[1], seed[0], seed[1], 0];
    let next: number[] = [];
    const enter = (x: number, y: number, layer: number): void => {
      const known = layer === NO_LAYER || !contains(this.bounds, x, y) ? mark : this.markAt(x, y, layer);
      if (known >= Math.min(mark, MAIN)) return;
      if (layer === 0) this.lowest[this.indexOf(x, y, 0)] = mark;
      else this.upper.set(this.indexOf(x, y, layer), mark);
      next.push(x, y, layer);
    };
    enter(...seed);
    while (next.length > 0) {
      const front = next;
      next = [];
      for (let i = 0; i < front.length; i += 3, cells++) {
        const [x, y, layer] = [front[i], front[i + 1], front[i + 2]];
        left = Math.min(left, x);
        right = Math.max(right, x);
        top = Math.min(top, y);
        bottom = Math.max(bottom, y);
        for (let direction = 0; direction < STRAIGHT_DIRECTIONS; direction++) {
          enter(x + DIRECTION_X[direction], y + DIRECTION_Y[direction], spread(x, y, layer, direction));
        }
        for (const leap of walk.leapsAt(x, y, layer)) enter(leap.x, leap.y, leap.layer);
        // Each floor is flooded twice.
        if (++this.visits % PROGRESS_STEP === 0) this.onProgress(Math.min(0.99, this.visits / this.lowest.length / 2));
      }
    }
    return {
      cells,
      at: placeOf(walk, seed),
      box: scaleBox({ x: left, y: top, width: right - left + 1, height: bottom - top + 1 }, walk.store.cellSize),
    };
  }

  private indexOf(x: number, y: number, layer: number): number {
    const { bounds } = this;
    return layer * this.lowest.length + (y - bounds.y) * bounds.width + x - bounds.x;
  }
}

/** The node at or beside the first of the author's entrances that has one. */
export function entranceOf(agent: NavAgent, entrances: readonly Point[]): Seed | undefined {
  for (const entrance of entrances) {
    const spot = agent.nearestFreeSpot(entrance, ENTRANCE_REACH);
    if (spot) return [agent.nodeOf(spot.x), agent.nodeOf(spot.y), spot.layer];
  }
  return undefined;
}

/** It looks no further than `bounds`, which count cells. The main part is that of `start`, if one is given. */
export function findIslands(
  walk: WalkMap,
  onProgress: (share: number) => void = () => {},
  bounds = walk.bounds,
  start?: Seed,
): Connectivity {
  const flood = new Flood(walk, bounds, onProgress);
  const onward: Spread = (x, y, layer, direction) => walk.stepLayer(x, y, layer, direction);
  const thereAndBack: Spread = (x, y, layer, direction) => {
    const there = onward(x, y, layer, direction);
    const back = onward(x + DIRECTION_X[direction], y + DIRECTION_Y[direction], there, opposite(direction));
    return back === layer ? there : NO_LAYER;
  };
  let largest = start && contains(bounds, start[0], start[1]) ? { seed: start, cells: Infinity } : undefined;
  flood.forEachBelow(COUNTED, (seed) => {
    const { cells } = flood.fill(seed, COUNTED, thereAndBack);
    if (cells > (largest?.cells ?? 0)) largest = { seed, cells };
  });
  const reach: Connectivity = {
    main: largest && flood.fill(largest.seed, MAIN, onward),
    islands: [],
    islandCount: 0,
    islandCells: 0,
    isIsland: (x, y, layer) => flood.markAt(x, y, layer) === ISLAND,
    forEachMainCell: (visit) => flood.forEachBelow(ISLAND, (seed) => visit(placeOf(walk, seed))),
  };
  const keepLargest = (): unknown => reach.islands.sort((a, b) => b.cells - a.cells).splice(LISTED_ISLANDS);
  flood.forEachBelow(MAIN, (seed) => {
    const island = flood.fill(seed, ISLAND, (x, y, layer, direction) => walk.joinedLayer(x, y, layer, direction));
    reach.islandCount++;
    reach.islandCells += island.cells;
    if (reach.islands.push(island) > 2 * LISTED_ISLANDS) keepLargest();
  });
  keepLargest();
  onProgress(1);
  return reach;
}
