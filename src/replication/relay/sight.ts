import { TileRange } from "../interest/tile-range.ts";
import type { SceneGroup } from "./scene-group.ts";

const NOWHERE = new TileRange(undefined);

/**
 * Decides which of a scene's members a client knows at one frame: those in its tiles whose marks are within reach of
 * its eye, or that are pinned. So a relay keeps no list of them, but only this for the last frame.
 */
export class Sight {
  cover = NOWHERE;
  /** The first tile of each of its rows, and the tile that the view is anchored in. */
  rowStarts: readonly SceneGroup[] = [];
  tileX = 0;
  tileY = 0;
  /** The eye. */
  x = 0;
  y = 0;
  /** Metres, for members of tiles and for those that are seen across the zone. Less than 0 for none. */
  near = -1;
  wide = -1;
  pins: ReadonlySet<number> | undefined = undefined;

  /** Takes what is needed to tell whom `other` knew. */
  remember(other: Sight): void {
    this.cover = other.cover;
    this.x = other.x;
    this.y = other.y;
    this.near = other.near;
    this.wide = other.wide;
    this.pins = other.pins;
  }
}
