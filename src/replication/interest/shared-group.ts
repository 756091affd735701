import type { Point } from "../../base/point.ts";
import { ARRIVAL, BASELINE, GONE, MARK, RECORD } from "../bulletin.ts";
import { Track } from "../tracks/track.ts";
import { TrackGroup } from "../tracks/track-group.ts";

/** A track that relays keep a copy of, unless it is private. */
export class SharedTrack extends Track {
  group: SharedGroup | undefined = undefined;
  /** Roughly where the entity is, in whole metres, and what that was at the last frame. It decides who sees it. */
  markX = 0;
  markY = 0;
  lastMarkX = 0;
  lastMarkY = 0;
  /** What relays have to be told of it in this frame. */
  news = 0;
  /** With `ARRIVAL`: the tile that it was in at the last frame, if it is not new. */
  cameFrom: Point | undefined = undefined;
}

/** The tracks of one interest tile, or those seen across the zone, and what this frame changes about them. */
export class SharedGroup<Member extends SharedTrack = SharedTrack> extends TrackGroup<Member> {
  readonly changed: Member[] = [];
  /** The ids of those that have moved on. */
  readonly departed: number[] = [];
  /** The tick until which something in it moves. */
  busyUntil = 0;
  hasNews = false;
}

/** Gathers what has changed in the shared groups since the last frame. */
export class GroupChanges {
  /** Those with news. Their `changed` lists are whole after `close`. */
  readonly groups: SharedGroup[] = [];
  private noted: SharedTrack[] = [];
  /** Those with a record in the last frame, whose baselines it has outdated. */
  private corrected: SharedTrack[] = [];

  arrive(track: SharedTrack, group: SharedGroup, from: Point | undefined): void {
    group.add(track);
    track.group = group;
    track.cameFrom = from;
    this.note(track, ARRIVAL);
  }

  depart(track: SharedTrack): void {
    const { group } = track;
    if (!group) return;
    group.delete(track);
    group.departed.push(track.id);
    track.group = undefined;
    this.touch(group);
  }

  mark(track: SharedTrack, x: number, y: number): void {
    // Adding 0 turns −0 into 0.
    track.markX = Math.round(x) + 0;
    track.markY = Math.round(y) + 0;
    this.note(track, MARK);
  }

  noteRecord(track: SharedTrack): void {
    this.note(track, track.gone ? GONE : RECORD);
  }

  keepBusy(group: SharedGroup, untilTick: number): void {
    if (untilTick <= group.busyUntil) return;
    group.busyUntil = untilTick;
    this.touch(group);
  }

  /** Once every track is right for the frame. */
  close(): void {
    for (const track of this.corrected) this.note(track, BASELINE);
    for (const track of this.noted) {
      if (!track.group) continue;
      track.group.changed.push(track);
      this.touch(track.group);
    }
  }

  /** After every relay has had its bulletin. */
  finish(): void {
    this.corrected = this.noted.filter(({ news }) => news & RECORD);
    for (const track of this.noted) {
      if (track.news & GONE) {
        track.group?.delete(track);
        track.group = undefined;
      }
      track.news = 0;
      track.cameFrom = undefined;
      track.lastMarkX = track.markX;
      track.lastMarkY = track.markY;
    }
    this.noted = [];
    for (const group of this.groups.splice(0)) {
      group.hasNews = false;
      group.changed.length = 0;
      if (group.departed.length > 0) group.departed.length = 0;
    }
  }

  private note(track: SharedTrack, news: number): void {
    if (track.news === 0) this.noted.push(track);
    track.news |= news;
  }

  private touch(group: SharedGroup): void {
    if (!group.hasNews) this.groups.push(group);
    group.hasNews = true;
  }
}
