import type { Bits } from "../../protocol/bits/bit-writer.ts";
import type { SharedBlock } from "../connection/assembler.ts";
import { Group } from "../tracks/group.ts";
import type { Track } from "../tracks/track.ts";

/** A chunk that at least one client watches, and the entities whose predictions are in it. */
export class Cell implements SharedBlock {
  readonly x: number;
  readonly y: number;
  readonly key: number;
  watchers = 0;
  occupied = false;
  block: Bits | undefined = undefined;
  /** Whether anything in it moves or has changed in this frame. */
  busy = false;
  /** The tick until which something in it moves without being looked at. */
  cruisedUntil = 0;
  /** Whether this frame brought it members or terrain that some watchers must be told of one by one. */
  hasNews = false;
  readonly shared = new Group();
  /** The members of `shared` that came in this frame. */
  readonly arrivals: Track[] = [];
  /** Those that may be hidden from some watchers. */
  readonly hideable = new Group();

  constructor(x: number, y: number, key: number) {
    this.x = x;
    this.y = y;
    this.key = key;
  }

  groupOf(track: Track): Group {
    return track.kind.hideable ? this.hideable : this.shared;
  }
}
