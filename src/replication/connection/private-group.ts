import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import type { Track } from "../tracks/track.ts";
import { writeBlock } from "../tracks/track-group.ts";
import type { ReplicationState } from "./replication-state.ts";

/** The tracks that one client follows by itself: those that can be hidden, and its own beyond its view. */
export class PrivateGroup {
  /** In the order in which the client learned of them. */
  private members: Track[] = [];
  private readonly state: ReplicationState;
  private wantedMark = 0;

  constructor(state: ReplicationState) {
    this.state = state;
  }

  get size(): number {
    return this.members.length;
  }

  /** Riders wake their tiles when they move. Frames must not stop for the others, or their timing would tell. */
  get hasOnlyRiders(): boolean {
    return this.members.every(({ deck, kind }) => deck && !kind.hideable);
  }

  /** Calls `enter` for those of `wanted` that the client does not have. */
  admit(wanted: readonly Track[], enter: (track: Track) => void): void {
    const knownMark = this.state.newMark();
    this.wantedMark = this.state.newMark();
    for (const track of this.members) track.mark = knownMark;
    for (const track of wanted) {
      if (track.mark !== knownMark) {
        this.members.push(track);
        enter(track);
      }
      track.mark = this.wantedMark;
    }
  }

  /** Must follow `admit`. Members that are no longer wanted are removed. */
  write(out: BitWriter): void {
    const { encoder, host } = this.state;
    const { tick } = host.clock;
    const isWanted = (track: Track): boolean => track.mark === this.wantedMark;
    const start = out.length;
    out.flag(true);
    const block = writeBlock(out, this.members, (track) => {
      if (!isWanted(track)) return encoder.removal;
      return track.recordAt === tick ? track.record : undefined;
    });
    if (block) this.members = this.members.filter(isWanted);
    else {
      out.rewind(start);
      out.flag(false);
    }
  }
}
