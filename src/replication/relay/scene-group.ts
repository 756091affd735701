import type { BitReader } from "../../protocol/bits/bit-reader.ts";
import type { Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { ARRIVAL, BASELINE, FIELDS, GONE, MARK, NEWS_BITS, RECORD, readRun } from "./bulletin.ts";
import { SceneMember } from "./scene-member.ts";

// A member's row is these numbers: its mark, that at the last frame, and its news.
export const X = 0;
export const Y = 1;
export const LAST_X = 2;
export const LAST_Y = 3;
export const NEWS = 4;
export const ROW = 5;

/** A relay's copy of one shared group: an interest tile, or those that are seen across the zone. */
export class SceneGroup {
  readonly x: number;
  readonly y: number;
  /** In order of id. */
  readonly members: SceneMember[] = [];
  /** Every client's frame reads these, and so they lie together. */
  readonly rows: number[] = [];
  /** The box round the members' marks, in this frame and the last. */
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  busyUntil = 0;
  /** This frame's block for a client that knows every member. */
  block: Bits | undefined = undefined;
  /** What this frame's news holds, over all members. */
  news = 0;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  /** `whole` is for its first news. */
  read(input: BitReader, source: BitWriter, tick: number, whole: boolean): void {
    this.busyUntil = tick + input.uint(3);
    for (let count = input.uint(); count > 0; count--) {
      const id = input.whole();
      const rank = this.rankOf(id);
      if (this.members[rank]?.id === id) this.removeAt(rank);
    }
    for (let count = input.uint(); count > 0; count--) this.readMember(input, source, tick, whole);
    if (this.news & (MARK | GONE)) this.measure();
  }

  /** Forgets a frame's news. */
  settle(): void {
    const { rows, members } = this;
    for (let rank = members.length - 1, at = rank * ROW; rank >= 0; rank--, at -= ROW) {
      const news = rows[at + NEWS];
      if (news === 0) continue;
      rows[at + LAST_X] = rows[at + X];
      rows[at + LAST_Y] = rows[at + Y];
      rows[at + NEWS] = 0;
      if (news & GONE) this.removeAt(rank);
      else if (news & RECORD) members[rank].record = undefined;
    }
    this.news = 0;
    this.block = undefined;
  }

  private readMember(input: BitReader, source: BitWriter, tick: number, whole: boolean): void {
    const { rows, members } = this;
    const id = input.whole();
    const news = input.bits(NEWS_BITS);
    const rank = this.rankOf(id);
    const at = rank * ROW;
    const cameFrom = news & ARRIVAL && input.flag() ? { x: input.int(5), y: input.int(5) } : undefined;
    if (whole || news & ARRIVAL) {
      const [x, y] = [input.int(10), input.int(10)];
      members.splice(rank, 0, new SceneMember(id));
      rows.splice(at, 0, x, y, x, y, 0);
      members[rank].cameFrom = cameFrom;
    }
    if (news & MARK) {
      rows[at + X] += input.int(1);
      rows[at + Y] += input.int(1);
    }
    if (news & ARRIVAL && !cameFrom) {
      rows[at + LAST_X] = rows[at + X];
      rows[at + LAST_Y] = rows[at + Y];
    }
    if (news & RECORD) members[rank].record = readRun(input, source);
    if (news & FIELDS) members[rank].readDetails(input, source);
    if (news & BASELINE) members[rank].readBaseline(input, source, tick);
    rows[at + NEWS] = news;
    this.news |= news;
  }

  private measure(): void {
    const { rows } = this;
    let left = rows[X];
    let right = left;
    let top = rows[Y];
    let bottom = top;
    for (let at = 0; at < rows.length; at += ROW) {
      left = Math.min(left, rows[at + X], rows[at + LAST_X]);
      right = Math.max(right, rows[at + X], rows[at + LAST_X]);
      top = Math.min(top, rows[at + Y], rows[at + LAST_Y]);
      bottom = Math.max(bottom, rows[at + Y], rows[at + LAST_Y]);
    }
    this.left = left;
    this.right = right;
    this.top = top;
    this.bottom = bottom;
  }

  private removeAt(rank: number): void {
    this.members.splice(rank, 1);
    this.rows.splice(rank * ROW, ROW);
  }

  private rankOf(id: number): number {
    let low = 0;
    for (let high = this.members.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.members[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
