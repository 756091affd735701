import { TrackGroup } from "../tracks/track-group.ts";
import { SharedGroup, SharedTrack } from "./shared-group.ts";

/** A track for the clients that have its entity in view. */
export class NearTrack extends SharedTrack {
  /** The tile that its prediction is in. */
  tile: InterestTile | undefined = undefined;
}

/** A chunk that at least one client watches, and the entities whose predictions are in it. */
export class InterestTile extends SharedGroup<NearTrack> {
  readonly x: number;
  readonly y: number;
  readonly key: number;
  watchers = 0;
  /** Those that may be hidden from some watchers, and riders. They are not among `members`. */
  readonly hideable = new TrackGroup<NearTrack>();

  constructor(x: number, y: number, key: number) {
    super();
    this.x = x;
    this.y = y;
    this.key = key;
  }
}
