import type { Point } from "../../base/point.ts";
import { ARRIVAL, GONE, MARK, RECORD } from "../bulletin.ts";
import type { SceneMember } from "./scene-member.ts";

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

  /** `x` and `y` are its mark at the last frame. */
  insert(rank: number, member: SceneMember, x: number, y: number): void {
    this.ids.splice(rank, 0, member.id);
    this.members.splice(rank, 0, member);
    this.marks.splice(2 * rank, 0, x | 0, y | 0);
  }

  /** Takes a member's news. `dx` and `dy` are the metres by which its mark has moved. */
  note(rank: number, news: number, cameFrom: Point | undefined, dx: number, dy: number): SceneMember {
    const { marks, changed } = this;
    const member = this.members[rank];
    const isBorn = news & ARRIVAL && !cameFrom;
    marks[2 * rank] += dx | 0;
    marks[2 * rank + 1] += dy | 0;
    member.lastX = marks[2 * rank] - (isBorn ? 0 : dx | 0);
    member.lastY = marks[2 * rank + 1] - (isBorn ? 0 : dy | 0);
    member.cameFrom = cameFrom;
    member.news = news;
    if (news & (ARRIVAL | MARK | RECORD | GONE)) changed.push(member);
    return member;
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

  remove(id: number): void {
    const rank = this.rankOf(id);
    if (this.ids[rank] !== id) return;
    this.ids.splice(rank, 1);
    this.members.splice(rank, 1);
    this.marks.splice(2 * rank, 2);
  }
}
