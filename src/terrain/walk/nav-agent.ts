import type { Box } from "../../base/point.ts";
import { clamp, length, type Point } from "../../base/point.ts";
import { riseTo } from "../cell.ts";
import type { ChunkStore } from "../chunk-store.ts";
import type { MoverRules } from "./mover.ts";
import { DIRECTION_X, DIRECTION_Y, OPEN_NODE, WET } from "./walk-chunk.ts";
import { NO_LAYER } from "./walk-graph.ts";
import { WalkMap } from "./walk-map.ts";

/** Where a body is: a point in metres, and the layer of the node that it is in. */
export interface NavPosition {
  x: number;
  y: number;
  layer: number;
}

/** Keeps a point that is pushed against a cell's far edge inside that cell, in metres. */
const INSIDE = 1e-6;
/** How much more a metre of height counts than a metre of ground, so that a body keeps to its own storey. */
const HEIGHT_WEIGHT = 2;
/** Cells. Where cells are finer than a metre, it leaves a body some play in the narrowest gap that it fits. */
const FINE_MARGIN = 0.375;

/**
 * One mover on one terrain, in metres. Each node has a square of one cell round it. A wide body is its footprint with
 * rounded corners, so that every body, whatever its radius, is a disc of radius `margin` among those squares.
 *
 * Every body is a small disc on a grid of its own. Walk data is derived per chunk and class of mover. A wide body's
 * nodes are squares of narrower nodes, placed on cell corners where its width is even, so it fits any gap as wide as
 * itself. What is left of its radius is at most half a cell, so one sweep and one slide serve all sizes, floors and
 * thin walls.
 */
export class NavAgent {
  readonly rules: MoverRules;
  readonly walk: WalkMap;
  /** From one node to the next. */
  readonly cellSize: number;
  readonly cellsPerMetre: number;
  /** At most half a cell. */
  readonly margin: number;
  /** The same mover with places and lengths over the ground in cells, as searches want it. Heights stay in metres. */
  readonly inCells: NavAgent;

  constructor(terrain: { readonly store: ChunkStore }, rules: MoverRules, cellSize = terrain.store.cellSize) {
    const { store } = terrain;
    this.rules = rules;
    this.walk = WalkMap.of(store, rules);
    this.cellSize = cellSize;
    this.cellsPerMetre = 1 / cellSize;
    const beyond = rules.radius / store.cellSize - (this.walk.footprint - 1) / 2;
    this.margin = clamp(beyond, 0, store.cellSize < 1 ? FINE_MARGIN : 0.5) * cellSize;
    this.inCells = cellSize === 1 ? this : new NavAgent(terrain, rules, 1);
  }

  /** The x or y of the node that a coordinate in metres lies in. */
  nodeOf(metres: number): number {
    return Math.floor(metres * this.cellsPerMetre - this.walk.offset);
  }

  /** The x or y in metres at which a node stands. */
  centreOf(node: number): number {
    return (node + 0.5 + this.walk.offset) * this.cellSize;
  }

  /** The height of a body at a place: on a slope, that of the very point. */
  levelAt(x: number, y: number, layer: number): number {
    const level = this.walk.levelAt(this.nodeOf(x), this.nodeOf(y), layer);
    return this.walk.stepped ? level : this.#levelOnSlope(x, y, layer);
  }

  #levelOnSlope(atX: number, atY: number, nodeLayer: number): number {
    let { walk } = this;
    let x = this.nodeOf(atX);
    let y = this.nodeOf(atY);
    let layer = nodeLayer;
    const cellsX = atX * this.cellsPerMetre;
    const cellsY = atY * this.cellsPerMetre;
    if (walk.offset > 0 && walk.store.cellSize < 1) {
      // The node is on a corner, and is named for the north-west of the four cells there.
      walk = walk.narrowest;
      const east = cellsX >= x + 1 ? walk.joinedLayer(x, y, layer, 0) : NO_LAYER;
      if (east !== NO_LAYER) {
        x++;
        layer = east;
      }
      const south = cellsY >= y + 1 ? walk.joinedLayer(x, y, layer, 1) : NO_LAYER;
      if (south !== NO_LAYER) {
        y++;
        layer = south;
      }
    }
    return walk.levelAt(x, y, layer) + riseTo(walk.riseAt(x, y, layer), cellsX - x - 0.5, cellsY - y - 0.5);
  }

  flagsAt(x: number, y: number, layer: number): number {
    return this.walk.flagsAt(this.nodeOf(x), this.nodeOf(y), layer);
  }

  speedAt(x: number, y: number, layer: number): number {
    return this.walk.speedAt(this.nodeOf(x), this.nodeOf(y), layer);
  }

  /** The layer whose level is nearest `z`, open or not. */
  layerNear(x: number, y: number, z: number): number {
    const { walk } = this;
    const nodeX = this.nodeOf(x);
    const nodeY = this.nodeOf(y);
    let nearest = 0;
    for (let layer = walk.layersAt(nodeX, nodeY) - 1; layer > 0; layer--) {
      const gap = Math.abs(walk.levelAt(nodeX, nodeY, layer) - z);
      if (gap < Math.abs(walk.levelAt(nodeX, nodeY, nearest) - z)) nearest = layer;
    }
    return nearest;
  }

  /**
   * The open layer that a point means, or `NO_LAYER`. With a `z`, that is the floor nearest it. Without, it is the
   * dry floor nearest `moverHeight` (the lowest if that is not given), and failing that a wet one.
   */
  layerOf(point: Point, moverHeight?: number): number {
    const { walk } = this;
    const nodeX = this.nodeOf(point.x);
    const nodeY = this.nodeOf(point.y);
    if (!this.#isNearBounds(point.x, point.y, 1)) return NO_LAYER;
    const isSingle = walk.layersAt(nodeX, nodeY) === 1;
    if (!isSingle && point.z === undefined) return this.#usualLayerIn(nodeX, nodeY, moverHeight);
    const layer = isSingle ? 0 : this.layerNear(point.x, point.y, point.z as number);
    return walk.isOpen(nodeX, nodeY, layer) ? layer : NO_LAYER;
  }

  #usualLayerIn(nodeX: number, nodeY: number, moverHeight: number | undefined): number {
    const { walk } = this;
    let [best, bestIsWet, bestGap] = [NO_LAYER, true, Infinity];
    for (let layer = 0; layer < walk.layersAt(nodeX, nodeY); layer++) {
      const flags = walk.flagsAt(nodeX, nodeY, layer);
      if ((flags & OPEN_NODE) === 0) continue;
      const wet = (flags & WET) !== 0;
      const gap = moverHeight === undefined ? layer : Math.abs(walk.levelAt(nodeX, nodeY, layer) - moverHeight);
      if (wet === bestIsWet ? gap < bestGap : bestIsWet) [best, bestIsWet, bestGap] = [layer, wet, gap];
    }
    return best;
  }

  /** The nearest spot to (x, y) within the open node given at which the body is clear of every wall. */
  fitInto(nodeX: number, nodeY: number, layer: number, x: number, y: number): NavPosition {
    const centreX = this.centreOf(nodeX);
    const centreY = this.centreOf(nodeY);
    if (this.rules.movement !== "free") return { x: centreX, y: centreY, layer };
    const links = this.walk.linksAt(nodeX, nodeY, layer);
    const { margin } = this;
    const half = this.cellSize / 2;
    const room = (direction: number): number => half - (links & (1 << direction) ? 0 : margin);
    const spot = {
      x: Math.max(centreX - room(2), Math.min(x, centreX + Math.min(room(0), half - INSIDE))),
      y: Math.max(centreY - room(3), Math.min(y, centreY + Math.min(room(1), half - INSIDE))),
      layer,
    };
    for (let corner = 4; corner < 8; corner++) {
      if (links & (1 << corner)) continue;
      const cornerX = centreX + DIRECTION_X[corner] * half;
      const cornerY = centreY + DIRECTION_Y[corner] * half;
      const gap = length(spot.x - cornerX, spot.y - cornerY);
      if (gap >= margin - INSIDE) continue;
      const away = gap > INSIDE ? spot : { x: centreX, y: centreY };
      const scale = margin / length(away.x - cornerX, away.y - cornerY);
      [spot.x, spot.y] = [cornerX + (away.x - cornerX) * scale, cornerY + (away.y - cornerY) * scale];
    }
    return spot;
  }

  /** The spot itself if the body is clear there, or else the nearest within its node, which must be open. */
  fit(x: number, y: number, layer: number): NavPosition {
    const fitted = this.fitInto(this.nodeOf(x), this.nodeOf(y), layer, x, y);
    // Rounding must not move a point that is just touching.
    return length(fitted.x - x, fitted.y - y) < 2 * INSIDE ? { x, y, layer } : fitted;
  }

  /** The nearest spot within `reach` metres where the body is clear. Floors are chosen as by `layerOf`. */
  nearestFreeSpot(point: Point, reach: number, moverHeight?: number): NavPosition | undefined {
    if (!this.#isNearBounds(point.x, point.y, reach)) return undefined;
    const own = this.layerOf(point, moverHeight);
    if (own !== NO_LAYER) return this.fit(point.x, point.y, own);
    const [originX, originY] = [this.nodeOf(point.x), this.nodeOf(point.y)];
    const { x, y, width, height } = this.walk.bounds;
    const lastRing = Math.min(
      reach * this.cellsPerMetre + 1,
      Math.max(originX - x, x + width - originX, originY - y, y + height - originY),
    );
    let best: NavPosition | undefined;
    let bestGap = Infinity;
    for (let ring = 0; ring <= lastRing && (ring - 1) * this.cellSize < bestGap; ring++) {
      for (let nodeY = Math.max(y, originY - ring); nodeY <= Math.min(y + height - 1, originY + ring); nodeY++) {
        const stride = Math.abs(nodeY - originY) === ring ? 1 : 2 * ring;
        for (let nodeX = originX - ring; nodeX <= originX + ring; nodeX += stride) {
          const layer = this.#openLayerIn(nodeX, nodeY, point.z, moverHeight);
          if (layer === NO_LAYER) continue;
          const spot = this.fitInto(nodeX, nodeY, layer, point.x, point.y);
          const across = length(spot.x - point.x, spot.y - point.y);
          const rise = point.z === undefined ? 0 : this.walk.levelAt(nodeX, nodeY, layer) - point.z;
          const gap = length(across, HEIGHT_WEIGHT * rise);
          if (gap < bestGap && across <= reach) [best, bestGap] = [spot, gap];
        }
      }
    }
    return best;
  }

  #openLayerIn(nodeX: number, nodeY: number, z: number | undefined, moverHeight: number | undefined): number {
    const { walk } = this;
    const layers = walk.layersAt(nodeX, nodeY);
    if (layers === 1) return walk.isOpen(nodeX, nodeY, 0) ? 0 : NO_LAYER;
    const [x, y] = [this.centreOf(nodeX), this.centreOf(nodeY)];
    const named = z === undefined ? NO_LAYER : this.layerOf({ x, y, z });
    return named !== NO_LAYER ? named : this.layerOf({ x, y }, z ?? moverHeight);
  }

  /** Far outside the bounds, cell numbers overflow 32 bits and would alias cells inside. */
  #isNearBounds(x: number, y: number, reach: number): boolean {
    const { bounds } = this.walk;
    const { cellSize } = this;
    return (
      x >= bounds.x * cellSize - reach &&
      y >= bounds.y * cellSize - reach &&
      x <= (bounds.x + bounds.width) * cellSize + reach &&
      y <= (bounds.y + bounds.height) * cellSize + reach
    );
  }
}

/** The nearest point that lies within the bounds. */
export function intoBounds({ x, y, width, height }: Box, atX: number, atY: number): Point {
  return { x: clamp(atX, x, x + width - INSIDE), y: clamp(atY, y, y + height - INSIDE) };
}
