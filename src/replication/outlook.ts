import { length, type Point } from "../base/point.ts";
import { ANCHOR_SLACK, cellOf, covers, reachOf, type View } from "../protocol/view.ts";
import type { Cell } from "./cell.ts";
import type { NearTracks } from "./near-tracks.ts";
import type { TerrainFeed } from "./terrain-feed.ts";

/** The cells that one client watches. They follow an anchor, which moves only now and then. */
export class Outlook {
  /** The view of this frame, and that of the last one. They are one object unless it has changed. */
  view: View | undefined;
  lastView: View | undefined;
  /** Whether those two differ. */
  moved = false;
  /** Row by row. */
  cells: Cell[] = [];
  /** The first and last column and row that may be covered. */
  private left = 0;
  private right = 0;
  private top = 0;
  private bottom = 0;
  private readonly near: NearTracks;
  private readonly terrain: TerrainFeed;

  constructor(near: NearTracks, terrain: TerrainFeed) {
    this.near = near;
    this.terrain = terrain;
  }

  /** Once a frame. `at` is the same object as long as a fixed centre stays where it is. */
  aim(x: number, y: number, radius: number, at: Point | undefined): void {
    const { view } = this;
    this.lastView = view;
    this.moved = false;
    const anchored = view !== undefined && length(x - view.x, y - view.y) <= ANCHOR_SLACK;
    if (anchored && view.radius === radius && view.at === at) return;
    this.cover({ x: Math.round(x), y: Math.round(y), radius, at });
  }

  clear(): void {
    this.lastView = this.view;
    this.moved = false;
    if (this.view) this.cover(undefined);
  }

  has({ x, y }: Cell): boolean {
    return y >= this.top && y <= this.bottom && x >= this.left && x <= this.right && covers(this.view, x, y);
  }

  private cover(view: View | undefined): void {
    const old = this.cells;
    this.cells = view ? this.watchAll(view) : [];
    for (const cell of old) {
      this.near.unwatch(cell);
      if (!covers(view, cell.x, cell.y)) this.terrain.unwant(cell);
    }
    this.view = view;
    this.moved = true;
  }

  private watchAll(view: View): Cell[] {
    const cells: Cell[] = [];
    const reach = reachOf(view) + 1;
    [this.left, this.right] = [cellOf(view.x - reach), cellOf(view.x + reach)];
    [this.top, this.bottom] = [cellOf(view.y - reach), cellOf(view.y + reach)];
    for (let y = this.top; y <= this.bottom; y++) {
      for (let x = this.left; x <= this.right; x++) {
        if (covers(view, x, y)) cells.push(this.near.watch(x, y));
      }
    }
    return cells;
  }
}
