import { clamp } from "../../base/point.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";

/** Metres. Wide enough for a river and its banks. */
const SMALLEST_TILE = 28;

/** The square tiles on which the lie of the land is worked out: 28 m in the smallest world, 250 m in the largest. */
export class Grid {
  /** Metres a side, of the world and of a tile. */
  readonly size: number;
  readonly tile: number;
  /** Tiles a side, and in all. */
  readonly side: number;
  readonly count: number;

  constructor(size: number) {
    this.size = size;
    this.side = Math.round(size / Math.max(SMALLEST_TILE, 0.7 * Math.sqrt(size)));
    this.tile = size / this.side;
    this.count = this.side * this.side;
  }

  xOf(tile: number): number {
    return ((tile % this.side) + 0.5) * this.tile;
  }

  yOf(tile: number): number {
    return (Math.floor(tile / this.side) + 0.5) * this.tile;
  }

  /** The nearest tile. */
  tileAt(x: number, y: number): number {
    const last = this.side - 1;
    return clamp(Math.floor(y / this.tile), 0, last) * this.side + clamp(Math.floor(x / this.tile), 0, last);
  }

  /** The tile in one of eight directions, or −1 past the edge. */
  neighbour(tile: number, direction: number): number {
    const { side } = this;
    const column = (tile % side) + DIRECTION_X[direction];
    const next = tile + DIRECTION_X[direction] + DIRECTION_Y[direction] * side;
    return column < 0 || column >= side || next < 0 || next >= this.count ? -1 : next;
  }

  field(valueAt: (x: number, y: number, tile: number) => number): Float32Array {
    const values = new Float32Array(this.count);
    for (let tile = 0; tile < this.count; tile++) values[tile] = valueAt(this.xOf(tile), this.yOf(tile), tile);
    return values;
  }

  /** A quadratic spline over the 3×3 tiles round a point. Along either axis it is never steeper than they are. */
  sample(values: Float32Array, x: number, y: number): number {
    const { side } = this;
    const u = clamp(x / this.tile, 0, side - 1e-9);
    const v = clamp(y / this.tile, 0, side - 1e-9);
    const column = Math.floor(u);
    const row = Math.floor(v);
    const at = row * side + column;
    const west = column > 0 ? -1 : 0;
    const east = column < side - 1 ? 1 : 0;
    const above = row > 0 ? at - side : at;
    const below = row < side - 1 ? at + side : at;
    return spline(
      spline(values[above + west], values[above], values[above + east], u - column),
      spline(values[at + west], values[at], values[at + east], u - column),
      spline(values[below + west], values[below], values[below + east], u - column),
      v - row,
    );
  }
}

function spline(before: number, here: number, after: number, share: number): number {
  return here + ((before - here) * (1 - share) * (1 - share) + (after - here) * share * share) / 2;
}

/** The value that `share` of a field lies under. */
export function quantile(values: Float32Array, share: number): number {
  return values.slice().sort()[Math.floor(share * (values.length - 1))];
}
