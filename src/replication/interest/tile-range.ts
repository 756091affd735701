import { covers, reachOf, tileOf, type ViewArea } from "../../protocol/view.ts";

/** The tiles that a view covers, which are one run in each row. It never changes once made. */
export class TileRange<Tile> {
  /** For each row its y, its first x and its last. */
  readonly rows: number[] = [];
  /** Row by row. */
  readonly tiles: Tile[] = [];
  /** The first row and the last. */
  readonly top: number;
  readonly bottom: number;
  /** By row, where it begins in `tiles`. */
  private readonly starts: number[] = [];

  constructor(view: ViewArea | undefined, tileAt: (x: number, y: number) => Tile) {
    if (view) this.fill(view, tileAt);
    this.top = this.rows[0] ?? 0;
    this.bottom = this.top + this.starts.length - 1;
  }

  has(x: number, y: number): boolean {
    const row = 3 * (y - this.top);
    return y >= this.top && y <= this.bottom && x >= this.rows[row + 1] && x <= this.rows[row + 2];
  }

  tileAt(x: number, y: number): Tile | undefined {
    const row = y - this.top;
    return this.has(x, y) ? this.tiles[this.starts[row] + x - this.rows[3 * row + 1]] : undefined;
  }

  /** Visits those of its tiles that `other` lacks, and reads none of the rest. */
  forEachOutside(other: TileRange<Tile>, visit: (tile: Tile) => void): void {
    const { rows, tiles } = this;
    for (let row = 0, at = 0; row < rows.length; row += 3) {
      for (let x = rows[row + 1]; x <= rows[row + 2]; x++, at++) if (!other.has(x, rows[row])) visit(tiles[at]);
    }
  }

  private fill(view: ViewArea, tileAt: (x: number, y: number) => Tile): void {
    const reach = reachOf(view) + 1;
    const [left, right] = [tileOf(view.x - reach), tileOf(view.x + reach)];
    for (let y = tileOf(view.y - reach); y <= tileOf(view.y + reach); y++) {
      let first = left;
      let last = right;
      while (first <= last && !covers(view, first, y)) first++;
      if (first > last) continue;
      while (!covers(view, last, y)) last--;
      this.rows.push(y, first, last);
      this.starts.push(this.tiles.length);
      for (let x = first; x <= last; x++) this.tiles.push(tileAt(x, y));
    }
  }
}
