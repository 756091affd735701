import { covers, reachOf, tileOf, type ViewArea } from "../../protocol/view.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";

/** The tiles that a view covers, which are one run in each row. It never changes once made. */
export class TileRange {
  /** For each row its y, its first x and its last. */
  readonly rows: number[] = [];
  readonly size: number = 0;
  /** The first row and the last. */
  private readonly top: number;
  private readonly bottom: number;

  constructor(view: ViewArea | undefined) {
    const { rows } = this;
    if (view) this.fill(view);
    this.top = rows[0] ?? 0;
    this.bottom = this.top + rows.length / 3 - 1;
    for (let row = 0; row < rows.length; row += 3) this.size += rows[row + 2] - rows[row + 1] + 1;
  }

  has(x: number, y: number): boolean {
    const row = 3 * (y - this.top);
    return y >= this.top && y <= this.bottom && x >= this.rows[row + 1] && x <= this.rows[row + 2];
  }

  /** The first x of a row, or one that is after its last if it has no such row. */
  firstIn(y: number): number {
    return y >= this.top && y <= this.bottom ? this.rows[3 * (y - this.top) + 1] : 1;
  }

  lastIn(y: number): number {
    return y >= this.top && y <= this.bottom ? this.rows[3 * (y - this.top) + 2] : 0;
  }

  /** Visits its tiles row by row, but for those that `other` has too, which cost nothing. */
  walk(visit: (x: number, y: number) => void, other?: TileRange): void {
    const { rows } = this;
    for (let row = 0; row < rows.length; row += 3) {
      const y = rows[row];
      for (let x = rows[row + 1]; x <= rows[row + 2]; x++) {
        if (other?.has(x, y)) x = other.rows[3 * (y - other.top) + 2];
        else visit(x, y);
      }
    }
  }

  private fill(view: ViewArea): void {
    const reach = reachOf(view) + 1;
    for (let y = tileOf(view.y - reach); y <= tileOf(view.y + reach); y++) {
      const dy = Math.max(y * CHUNK_SIZE - view.y, 0, view.y - (y + 1) * CHUNK_SIZE);
      // A little too wide, and then `covers` has the last word.
      const half = Math.sqrt(Math.max(0, reach * reach - dy * dy));
      let first = tileOf(view.x - half);
      let last = tileOf(view.x + half);
      while (first <= last && !covers(view, first, y)) first++;
      if (first > last) continue;
      while (!covers(view, last, y)) last--;
      // As small integers, which arrays index by without converting them.
      this.rows.push(y | 0, first | 0, last | 0);
    }
  }
}
