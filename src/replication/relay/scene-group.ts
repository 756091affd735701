import type { BitReader } from "../../protocol/bits/bit-reader.ts";
import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { ARRIVAL, BASELINE, FIELDS, GONE, MARK, NEWS_BITS, RECORD, readRun } from "../bulletin.ts";
import { SceneMember } from "./scene-member.ts";

/** A relay's copy of one shared group: an interest tile, or those that are seen across the zone. */
export class SceneGroup {
  readonly x: number;
  readonly y: number;
  /** In order of id. */
  readonly members: SceneMember[] = [];
  readonly ids: number[] = [];
  /** The x and y of each one's mark. */
  readonly marks: number[] = [];
  /** Those whose news in this frame matters to a client that knows them. */
  changed: SceneMember[] = [];
  busyUntil = 0;
  /** Its place in the scene's layout. */
  index = 0;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  /** `whole` is for its first news. */
  read(input: BitReader, source: BitWriter, tick: number, whole: boolean): void {
    this.busyUntil = tick + input.uint(3);
    for (let count = input.uint(); count > 0; count--) this.remove(input.whole());
    for (let count = input.uint(); count > 0; count--) this.readMember(input, source, tick, whole);
    if (this.changed.length > 1) this.changed.sort((a, b) => a.id - b.id);
  }

  /** Forgets a frame's news. */
  settle(): void {
    for (const member of this.changed) {
      member.record = undefined;
      if (member.news & GONE) this.remove(member.id);
    }
    this.changed = [];
  }

  rankOf(id: number): number {
    const { ids } = this;
    let low = 0;
    for (let high = ids.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private readMember(input: BitReader, source: BitWriter, tick: number, whole: boolean): void {
    const { marks, members } = this;
    const id = input.whole();
    const news = input.bits(NEWS_BITS);
    const rank = this.rankOf(id);
    const cameFrom = news & ARRIVAL && input.flag() ? { x: input.int(5), y: input.int(5) } : undefined;
    if (whole || news & ARRIVAL) {
      this.ids.splice(rank, 0, id);
      members.splice(rank, 0, new SceneMember(id));
      marks.splice(2 * rank, 0, input.int(10) | 0, input.int(10) | 0);
    }
    const member = members[rank];
    const isBorn = news & ARRIVAL && !cameFrom;
    const dx = news & MARK ? input.int(1) | 0 : 0;
    const dy = news & MARK ? input.int(1) | 0 : 0;
    marks[2 * rank] += dx;
    marks[2 * rank + 1] += dy;
    member.lastX = marks[2 * rank] - (isBorn ? 0 : dx);
    member.lastY = marks[2 * rank + 1] - (isBorn ? 0 : dy);
    member.cameFrom = cameFrom;
    member.news = news;
    if (news & RECORD) member.record = readRun(input, source);
    if (news & FIELDS) member.readDetails(input);
    if (news & BASELINE) member.readBaseline(input, tick);
    if (news & (ARRIVAL | MARK | RECORD | GONE)) this.changed.push(member);
  }

  private remove(id: number): void {
    const rank = this.rankOf(id);
    if (this.ids[rank] !== id) return;
    this.ids.splice(rank, 1);
    this.members.splice(rank, 1);
    this.marks.splice(2 * rank, 2);
  }
}
