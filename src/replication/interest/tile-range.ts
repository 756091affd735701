import { cellOf, covers, reachOf, type View } from "../../protocol/view.ts";
import type { Cell } from "./interest-tile.ts";

/** The cells that a view covers, which are one run in each row. It never changes once made. */
export class TileRange {
  /** For each row its y, its first x and its last. */
  readonly rows: number[] = [];
  /** Row by row. */
  readonly cells: Cell[] = [];
  /** The first row and the last. */
  readonly top: number;
  readonly bottom: number;
  /** By row, where it begins in `cells`. */
  private readonly starts: number[] = [];

  constructor(view: View | undefined, cellAt: (x: number, y: number) => Cell) {
    if (view) this.fill(view, cellAt);
    this.top = this.rows[0] ?? 0;
    this.bottom = this.top + this.starts.length - 1;
  }

  has(x: number, y: number): boolean {
    const row = 3 * (y - this.top);
    return y >= this.top && y <= this.bottom && x >= this.rows[row + 1] && x <= this.rows[row + 2];
  }

  cellAt(x: number, y: number): Cell | undefined {
    const row = y - this.top;
    return this.has(x, y) ? this.cells[this.starts[row] + x - this.rows[3 * row + 1]] : undefined;
  }

  /** Visits those of its cells that `other` lacks, and reads none of the rest. */
  forEachOutside(other: TileRange, visit: (cell: Cell) => void): void {
    const { rows, cells } = this;
    for (let row = 0, at = 0; row < rows.length; row += 3) {
      for (let x = rows[row + 1]; x <= rows[row + 2]; x++, at++) if (!other.has(x, rows[row])) visit(cells[at]);
    }
  }

  private fill(view: View, cellAt: (x: number, y: number) => Cell): void {
    const reach = reachOf(view) + 1;
    const [left, right] = [cellOf(view.x - reach), cellOf(view.x + reach)];
    for (let y = cellOf(view.y - reach); y <= cellOf(view.y + reach); y++) {
      let first = left;
      let last = right;
      while (first <= last && !covers(view, first, y)) first++;
      if (first > last) continue;
      while (!covers(view, last, y)) last--;
      this.rows.push(y, first, last);
      this.starts.push(this.cells.length);
      for (let x = first; x <= last; x++) this.cells.push(cellAt(x, y));
    }
  }
}
