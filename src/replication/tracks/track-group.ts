import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRankGap, writeRecordCount } from "../../protocol/frame.ts";
import type { Track } from "./track.ts";

/** Writes the records of those `members` that have one. Undefined if none does. */
export function writeBlock(
  out: BitWriter,
  members: readonly Track[],
  recordOf: (track: Track) => Bits | undefined,
): Bits | undefined {
  let records = 0;
  for (const track of members) if (recordOf(track)) records++;
  if (records === 0) return undefined;
  const start = out.length;
  writeRecordCount(out, records);
  let gap = 0;
  for (const track of members) {
    const record = recordOf(track);
    if (record) {
      writeRankGap(out, gap, members.length, records);
      out.append(record);
    }
    gap = record ? 0 : gap + 1;
  }
  return out.since(start);
}

/** Tracks whose records all their watchers share. Both ends keep them by id, so a rank is enough to name one. */
export class TrackGroup<Member extends Track = Track> {
  readonly members: Member[] = [];

  add(track: Member): void {
    this.members.splice(this.rankOf(track.id), 0, track);
  }

  delete(track: Member): void {
    this.members.splice(this.members.indexOf(track, this.rankOf(track.id)), 1);
  }

  has(id: number): boolean {
    return this.members[this.rankOf(id)]?.id === id;
  }

  blockAt(tick: number, out: BitWriter): Bits | undefined {
    return writeBlock(out, this.members, (track) => (track.recordAt === tick ? track.record : undefined));
  }

  private rankOf(id: number): number {
    let [low, high] = [0, this.members.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.members[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
