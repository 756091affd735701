import { homeTile, MOMENTS, type Moment, writeBaseline } from "../../protocol/baseline.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { SPEED_STEPS, TICK_BEATS } from "../../protocol/predictor.ts";
import { ARRIVAL, BASELINE, FIELDS, GONE, MARK, NEWS_BITS, RECORD, writeRun } from "../bulletin.ts";
import type { SharedGroup, SharedTrack } from "../interest/shared-group.ts";
import type { ReplicationSettings } from "../options.ts";
import type { FieldStore } from "../tracks/field-store.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";

/** Writes the news of each shared group once a frame, for all the relays that watch it. */
export class GroupNews {
  private readonly encoder: TrackEncoder;
  private readonly fields: FieldStore;
  private readonly kindCount: number;
  private readonly out = new BitWriter();
  private readonly piece = new BitWriter();
  private readonly changes = new Map<SharedGroup, Bits>();
  private readonly wholes = new Map<SharedGroup, Bits>();
  private tick = 0;

  constructor(encoder: TrackEncoder, fields: FieldStore, { kinds }: ReplicationSettings) {
    this.encoder = encoder;
    this.fields = fields;
    this.kindCount = kinds.length;
  }

  begin(tick: number): void {
    this.tick = tick;
    this.out.rewind();
    this.changes.clear();
    this.wholes.clear();
  }

  /** For a relay that had the group at the last frame. */
  changesOf(group: SharedGroup): Bits {
    return this.changes.get(group) ?? this.write(group, false);
  }

  /** For one that did not. */
  wholeOf(group: SharedGroup): Bits {
    return this.wholes.get(group) ?? this.write(group, true);
  }

  private write(group: SharedGroup, whole: boolean): Bits {
    const { out } = this;
    const start = out.length;
    const departed = whole ? [] : group.departed;
    const tracks = whole ? group.members : group.changed;
    out.uint(Math.max(0, group.busyUntil - this.tick), 3);
    out.uint(departed.length);
    for (const id of departed) out.whole(id);
    out.uint(tracks.length);
    for (const track of tracks) this.writeMember(track, whole);
    const news = out.since(start);
    (whole ? this.wholes : this.changes).set(group, news);
    return news;
  }

  private writeMember(track: SharedTrack, whole: boolean): void {
    const { out } = this;
    let { news } = track;
    const isNew = whole || (news & ARRIVAL) !== 0;
    if (news & GONE) news &= GONE | ARRIVAL;
    else if (isNew) news |= BASELINE | FIELDS;
    else if (news & RECORD && this.fields.hasChanges(track.slot, track.kind.description.fields))
      news |= BASELINE | FIELDS;
    out.whole(track.id);
    out.bits(news, NEWS_BITS);
    if (news & ARRIVAL) this.writeOrigin(track);
    if (isNew) {
      out.int(track.lastMarkX, 10);
      out.int(track.lastMarkY, 10);
    }
    if (news & MARK) {
      out.int(track.markX - track.lastMarkX, 1);
      out.int(track.markY - track.lastMarkY, 1);
    }
    if (news & RECORD) writeRun(out, track.record);
    if (news & FIELDS) {
      this.encoder.writeDetails(this.piece, track);
      this.writePiece();
    }
    if (news & BASELINE) this.writeEntry(track);
  }

  private writeOrigin({ cameFrom }: SharedTrack): void {
    this.out.flag(cameFrom !== undefined);
    if (!cameFrom) return;
    this.out.int(cameFrom.x, 5);
    this.out.int(cameFrom.y, 5);
  }

  /** An entry up to the end of its baseline, in pieces between its moments. It holds until the track's next record. */
  private writeEntry(track: SharedTrack): void {
    const { out, piece, tick } = this;
    const { rules } = track.kind;
    const motion = track.baselineAt(tick);
    out.int(homeTile(motion, motion.x), 5);
    out.int(homeTile(motion, motion.y), 5);
    piece.whole(track.id);
    piece.below(rules.index, this.kindCount);
    writeBaseline(piece, motion, tick, Math.round(rules.speed * SPEED_STEPS), this.leaveOpen);
    this.writePiece();
    out.flag(false);
  }

  private readonly leaveOpen = (_piece: BitWriter, moment: Moment, at: number, tick: number): void => {
    this.writePiece();
    this.out.flag(true);
    this.out.unary(MOMENTS.indexOf(moment));
    this.out.int((tick - at) * TICK_BEATS, 7);
  };

  private writePiece(): void {
    writeRun(this.out, this.piece.since(0));
    this.piece.rewind();
  }
}
