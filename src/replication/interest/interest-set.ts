import { length, type Point } from "../../base/point.ts";
import { ANCHOR_SLACK, type ViewArea } from "../../protocol/view.ts";
import type { InterestTile } from "./interest-tile.ts";
import type { NearTracks } from "./near-tracks.ts";
import { TileRange } from "./tile-range.ts";

/** Metres by which a view moves on early, at the most. */
const LONGEST_STRIDE = 1;

/** The metres that a walker is taken to go in the tick before a frame. */
export function strideOf(speed: number, tickRate: number): number {
  return Math.min(LONGEST_STRIDE, speed / tickRate);
}

/** Hears of each tile that comes into a view, or leaves it. */
export interface TileWatcher {
  onWatch(tile: InterestTile): void;
  onUnwatch(tile: InterestTile): void;
}

/** The tiles that one client watches. They follow an anchor, which moves only now and then. */
export class InterestSet {
  view: ViewArea | undefined;
  cover = new TileRange(undefined);
  /** Whether the view has changed since the client was last told of it. */
  moved = false;
  private readonly near: NearTracks;
  private readonly watcher: TileWatcher;
  private listed: InterestTile[] | undefined = undefined;

  constructor(near: NearTracks, watcher: TileWatcher) {
    this.near = near;
    this.watcher = watcher;
  }

  /** Those of `cover`, row by row. */
  get tiles(): readonly InterestTile[] {
    if (this.listed) return this.listed;
    const tiles: InterestTile[] = [];
    this.cover.walk((x, y) => tiles.push(this.near.watched(x, y)));
    this.listed = tiles;
    return tiles;
  }

  /**
   * `at` is the same object as long as a fixed centre stays where it is. `stride` is the metres that the centre may yet
   * go before the frame.
   */
  aim(x: number, y: number, radius: number, at: Point | undefined, stride = 0): void {
    const { view } = this;
    const anchored = view !== undefined && length(x - view.x, y - view.y) + stride <= ANCHOR_SLACK;
    if (anchored && view.radius === radius && view.at === at) return;
    this.look({ x: Math.round(x), y: Math.round(y), radius, at });
  }

  clear(): void {
    if (this.view) this.look(undefined);
  }

  private look(view: ViewArea | undefined): void {
    const { near, watcher, cover: lastCover } = this;
    this.view = view;
    this.moved = true;
    this.listed = undefined;
    this.cover = new TileRange(view);
    this.cover.walk((x, y) => watcher.onWatch(near.watch(x, y)), lastCover);
    lastCover.walk((x, y) => {
      const tile = near.watched(x, y);
      near.unwatch(tile);
      watcher.onUnwatch(tile);
    }, this.cover);
  }
}
