import type { Track } from "./track.ts";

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
