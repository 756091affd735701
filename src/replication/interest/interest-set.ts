import { length, type Point } from "../../base/point.ts";
import { ANCHOR_SLACK, type View } from "../../protocol/view.ts";
import type { TerrainFeed } from "../connection/terrain-feed.ts";
import type { NearTracks } from "../tracks/near-tracks.ts";
import { TileRange } from "./tile-range.ts";

/** The cells that one client watches. They follow an anchor, which moves only now and then. */
export class InterestSet {
  view: View | undefined;
  /** What this frame's view covers, and what the last one's did. They are one object unless the view has changed. */
  cover: TileRange;
  lastCover: TileRange;
  private readonly near: NearTracks;
  private readonly terrain: TerrainFeed;

  constructor(near: NearTracks, terrain: TerrainFeed) {
    this.near = near;
    this.terrain = terrain;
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

  private look(view: View | undefined): void {
    const { near, terrain, lastCover } = this;
    this.view = view;
    this.cover = new TileRange(view, (x, y) => lastCover.cellAt(x, y) ?? near.watch(x, y));
    lastCover.forEachOutside(this.cover, (cell) => {
      near.unwatch(cell);
      terrain.unwant(cell);
    });
  }
}
