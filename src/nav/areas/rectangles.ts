import { columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, opposite, ROUGH_NODE } from "../../terrain/walk/walk-chunk.ts";
import type { WalkGraph } from "../../terrain/walk/walk-graph.ts";
import { EXIT, evenLinksAt } from "./even-links.ts";
import { PLOT_SHIFT, PLOT_SIZE, type Plot } from "./plot.ts";

const EAST = 0;
const SOUTH = 1;
const WEST = 2;
const NORTH = 3;
const SOUTH_EAST = 4;
const NO_SQUARE = -1;
/** Squares no wider than this are taken as they come, which keeps intricate ground quick to cut. */
const SMALL = 2;

/** Of even squares. Its sides run through the centres of nodes, and `layer` is that of its north-west node. */
export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly layer: number;
  /** Whether a node leaves even ground, not counting those of its east and south sides. */
  readonly hasExit: boolean;
}

/**
 * Cuts a plot's even squares into rectangles, the widest first, so that a line meets few of them. A square goes by the
 * slot of its north-west node, and a rectangle follows its floor whatever layers that is on.
 */
export class RectangleCut {
  readonly rectangles: Rectangle[] = [];
  /** By slot, one more than the number of the rectangle, or 0 where there is no square. */
  readonly owners: Uint16Array;
  private readonly plot: Plot;
  /** At `4 * slot + direction`, the square next to it within the plot. */
  private readonly beside: Int32Array;
  /** By slot: its layer, row and column in the plot, whether it is an exit, and how many free squares it is the north-west of each way. */
  private readonly places: Int32Array;
  private readonly exits: Uint8Array;
  private readonly widths: Uint8Array;
  /** The squares that no rectangle has, from the south-east on. */
  private readonly free: number[] = [];

  constructor(walk: WalkGraph, plot: Plot) {
    const { slots } = plot;
    this.plot = plot;
    this.owners = new Uint16Array(slots);
    this.beside = new Int32Array(4 * slots).fill(NO_SQUARE);
    this.places = new Int32Array(slots);
    this.exits = new Uint8Array(slots);
    this.widths = new Uint8Array(slots);
    this.findSquares(walk);
    for (let widest = this.widest(); widest !== NO_SQUARE; widest = this.widest()) this.growFrom(widest);
    for (const slot of this.free.reverse()) if (this.owners[slot] === 0) this.growFrom(slot);
  }

  private findSquares(walk: WalkGraph): void {
    const { beside, widths, plot } = this;
    const { left, top } = plot;
    for (let y = top + PLOT_SIZE - 1; y >= top; y--) {
      for (let x = left + PLOT_SIZE - 1; x >= left; x--) {
        const chunk = walk.chunkOf(x, y);
        for (let layer = chunk.layersIn(columnOf(x, y)) - 1; layer >= 0; layer--) {
          const own = chunk.slotOf(columnOf(x, y), layer);
          const links = chunk.flags[own] & ROUGH_NODE ? evenLinksAt(walk, x, y, layer) : chunk.links[own];
          if ((links & (1 << SOUTH_EAST)) === 0) continue;
          const slot = plot.slotOf(x, y, layer);
          this.free.push(slot);
          this.places[slot] = (layer * PLOT_SIZE + y - top) * PLOT_SIZE + x - left;
          this.exits[slot] = links & EXIT ? 1 : 0;
          widths[slot] = 1;
          for (let direction = EAST; direction <= SOUTH; direction++) {
            if ((direction === EAST ? x - left : y - top) === PLOT_SIZE - 1) continue;
            const next = plot.slotOf(
              x + DIRECTION_X[direction],
              y + DIRECTION_Y[direction],
              chunk.targetLayer(own, direction),
            );
            if (widths[next] === 0) continue;
            beside[4 * slot + direction] = next;
            beside[4 * next + opposite(direction)] = slot;
          }
        }
      }
    }
  }

  /** The north-west of the widest block of free squares, unless that is small. */
  private widest(): number {
    const { free, beside, widths, owners } = this;
    let widest = NO_SQUARE;
    let most = SMALL + 1;
    let kept = 0;
    for (let at = 0; at < free.length; at++) {
      const slot = free[at];
      if (owners[slot] !== 0) continue;
      free[kept++] = slot;
      const east = beside[4 * slot + EAST];
      const south = beside[4 * slot + SOUTH];
      const across = east === NO_SQUARE || south === NO_SQUARE ? NO_SQUARE : beside[4 * east + SOUTH];
      widths[slot] = across === NO_SQUARE ? 1 : 1 + Math.min(widths[east], widths[south], widths[across]);
      if (widths[slot] < most) continue;
      widest = slot;
      most = widths[slot];
    }
    free.length = kept;
    return widest;
  }

  /** Makes a rectangle of a free square, and of all that it can be widened over. */
  private growFrom(first: number): void {
    const { beside } = this;
    let northWest = first;
    let northEast = first;
    let southWest = first;
    let width = 1;
    let height = 1;
    for (let grows = true; grows; ) {
      const before = width + height;
      if (this.isFreeBeyond(northEast, EAST, height)) {
        northEast = beside[4 * northEast + EAST];
        width++;
      }
      if (this.isFreeBeyond(southWest, SOUTH, width)) {
        southWest = beside[4 * southWest + SOUTH];
        height++;
      }
      grows = width + height > before;
    }
    for (; this.isFreeBeyond(northWest, WEST, height); width++) northWest = beside[4 * northWest + WEST];
    for (; this.isFreeBeyond(northWest, NORTH, width); height++) northWest = beside[4 * northWest + NORTH];
    this.take(northWest, width, height);
  }

  /** Whether all squares are free that lie beyond a side of `count`, which starts at `first` and runs east or south. */
  private isFreeBeyond(first: number, direction: number, count: number): boolean {
    const { beside, owners } = this;
    const along = direction & 1 ? EAST : SOUTH;
    for (let slot = first, left = count; left > 0; slot = beside[4 * slot + along], left--) {
      const next = beside[4 * slot + direction];
      if (next === NO_SQUARE || owners[next] !== 0) return false;
    }
    return true;
  }

  private take(northWest: number, width: number, height: number): void {
    const { beside, owners, widths, exits, rectangles } = this;
    let exit = 0;
    for (let first = northWest, y = 0; y < height; first = beside[4 * first + SOUTH], y++) {
      for (let slot = first, x = 0; x < width; slot = beside[4 * slot + EAST], x++) {
        owners[slot] = rectangles.length + 1;
        widths[slot] = 0;
        exit |= exits[slot];
      }
    }
    const place = this.places[northWest];
    const left = this.plot.left + (place & (PLOT_SIZE - 1));
    const top = this.plot.top + ((place >> PLOT_SHIFT) & (PLOT_SIZE - 1));
    const layer = place >> (2 * PLOT_SHIFT);
    rectangles.push({ left, top, right: left + width, bottom: top + height, layer, hasExit: exit !== 0 });
  }
}
