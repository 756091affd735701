import type { Bits } from "../../protocol/bits/bit-writer.ts";
import type { SharedBlock } from "../../protocol/frame-assembly.ts";
import { Track } from "../tracks/track.ts";
import { TrackGroup } from "../tracks/track-group.ts";

/** A track for the clients that have its entity in view. */
export class NearTrack extends Track {
  /** The tile that its prediction is in, and the one that it came from at the tick `arrivedAt`. */
  tile: InterestTile | undefined = undefined;
  cameFrom: InterestTile | undefined = undefined;
  arrivedAt = -1;
}

/** A chunk that at least one client watches, and the entities whose predictions are in it. */
export class InterestTile implements SharedBlock {
  readonly x: number;
  readonly y: number;
  readonly key: number;
  watchers = 0;
  occupied = false;
  block: Bits | undefined = undefined;
  /** Whether anything in it moves or has changed in this frame. */
  busy = false;
  /** The tick until which something in it moves without being looked at. */
  runsUntil = 0;
  /** Whether this frame brought it members or terrain that some watchers must be told of one by one. */
  hasNews = false;
  readonly shared = new TrackGroup<NearTrack>();
  /** The members of `shared` that came in this frame. */
  readonly arrivals: NearTrack[] = [];
  /** Those that may be hidden from some watchers, and riders. */
  readonly hideable = new TrackGroup<NearTrack>();

  constructor(x: number, y: number, key: number) {
    this.x = x;
    this.y = y;
    this.key = key;
  }

  groupOf(track: Track): TrackGroup<NearTrack> {
    return track.isPrivate ? this.hideable : this.shared;
  }
}
