import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { ARRIVAL, BASELINE, GONE, MARK, RECORD } from "../bulletin.ts";
import type { SharedGroup } from "../interest/shared-group.ts";
import { Scene } from "../relay/scene.ts";
import type { SceneGroup } from "../relay/scene-group.ts";
import { SceneMember } from "../relay/scene-member.ts";
import type { Track } from "../tracks/track.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";
import { Audience } from "./audience.ts";
import type { ReplicationState } from "./replication-state.ts";

/** Bits. About what an entry takes for its channel and its home tile. */
const ENTRY_OVERHEAD = 10;

/** Its entry is written only in a frame in which some client needs it. */
class LocalMember extends SceneMember {
  private readonly track: Track;
  private readonly encoder: TrackEncoder;

  constructor(track: Track, encoder: TrackEncoder) {
    super(track.id);
    this.track = track;
    this.encoder = encoder;
  }

  weighEntry(): number {
    const { start, end } = this.encoder.entryOf(this.track);
    return ENTRY_OVERHEAD + end - start;
  }

  writeEntry(out: BitWriter, tileX: number, tileY: number): void {
    this.encoder.writeEntry(out, this.track, tileX, tileY);
  }
}

/** Both ends of a relay in the zone's own thread. Its scene takes the groups' news from the tracks, and not from bits. */
export class LocalRelay extends Audience {
  readonly scene = new Scene((group, whole) => this.mirror(group, whole));
  private readonly encoder: TrackEncoder;
  /** Those that the bulletin names, in its order, and how many of them the scene has had. */
  private readonly told: SharedGroup[] = [];
  private mirrored = 0;

  constructor(encoder: TrackEncoder) {
    super();
    this.encoder = encoder;
  }

  override publish(state: ReplicationState): void {
    this.told.length = this.mirrored = 0;
    super.publish(state);
    this.scene.read(this.bulletin as Uint8Array);
  }

  protected override tellOf(_state: ReplicationState, group: SharedGroup): void {
    this.told.push(group);
  }

  private mirror(copy: SceneGroup, whole: boolean): void {
    const group = this.told[this.mirrored++];
    copy.busyUntil = group.busyUntil;
    if (!whole) for (const id of group.departed) copy.remove(id);
    for (const track of whole ? group.members : group.changed) {
      if (track.news === BASELINE && !whole) continue;
      const news = track.news & GONE ? track.news & (GONE | ARRIVAL) : track.news;
      const { lastMarkX, lastMarkY } = track;
      const rank = copy.rankOf(track.id);
      if (whole || news & ARRIVAL) copy.insert(rank, new LocalMember(track, this.encoder), lastMarkX, lastMarkY);
      const dx = news & MARK ? track.markX - lastMarkX : 0;
      const dy = news & MARK ? track.markY - lastMarkY : 0;
      const member = copy.note(rank, news, track.cameFrom, dx, dy);
      if (news & RECORD) member.record = track.record;
    }
  }
}
