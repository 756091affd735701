import { length, type Point } from "../../base/point.ts";
import { ANCHOR_SLACK, type ViewArea } from "../../protocol/view.ts";
import type { InterestTile } from "./interest-tile.ts";
import type { NearTracks } from "./near-tracks.ts";
import { TileRange } from "./tile-range.ts";

/** The tiles that one client watches. They follow an anchor, which moves only now and then. */
export class InterestSet {
  view: ViewArea | undefined;
  /** What this frame's view covers, and what the last one's did. They are one object unless the view has changed. */
  cover: TileRange;
  lastCover: TileRange;
  private readonly near: NearTracks;
  private readonly onLeave: (tile: InterestTile) => void;

  constructor(near: NearTracks, onLeave: (tile: InterestTile) => void) {
    this.near = near;
    this.onLeave = onLeave;
    this.cover = this.lastCover = new TileRange(undefined, (x, y) => near.watch(x, y));
  }

  get moved(): boolean {
    return this.cover !== this.lastCover;
  }

  /** Once a frame. `at` is the same object as long as a fixed centre stays where it is. */
  aim(x: number, y: number, radius: number, at: Point | undefined): void {
    const { view } = this;
    this.lastCover = this.cover;
    const anchored = view !== undefined && length(x - view.x, y - view.y) <= ANCHOR_SLACK;
    if (anchored && view.radius === radius && view.at === at) return;
    this.look({ x: Math.round(x), y: Math.round(y), radius, at });
  }

  clear(): void {
    this.lastCover = this.cover;
    if (this.view) this.look(undefined);
  }

  private look(view: ViewArea | undefined): void {
    const { near, lastCover } = this;
    this.view = view;
    this.cover = new TileRange(view, (x, y) => lastCover.tileAt(x, y) ?? near.watch(x, y));
    lastCover.forEachOutside(this.cover, (tile) => {
      near.unwatch(tile);
      this.onLeave(tile);
    });
  }
}
