import { grown } from "../../base/columns.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRemoval } from "../../protocol/correction-writer.ts";
import { TILE_GAP_ORDER } from "../../protocol/frame.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { GONE, NEWS_BITS, RECORD } from "../bulletin.ts";
import { BlockBuilder } from "./block-builder.ts";
import type { SceneGroup } from "./scene-group.ts";
import type { SceneMember } from "./scene-member.ts";

// A group's head is these numbers. The box is round its members' marks, in this frame and the last.
export const LEFT = 0;
export const TOP = 1;
export const RIGHT = 2;
export const BOTTOM = 3;
/** The news of all its members, and `BUSY`. */
export const FLAGS = 4;
/** Where its members and its changes begin. They end where the next group's begin. */
export const FIRST_MEMBER = 5;
export const FIRST_CHANGE = 6;
/** Where its block ends in `blocks`, or 0 if it has none, and where that begins. */
export const BLOCK_END = 7;
export const BLOCK_START = 8;
export const HEAD = 9;
export const BUSY = 1 << NEWS_BITS;

// A change is these numbers.
export const MEMBER = 0;
export const NEWS = 1;
export const LAST_X = 2;
export const LAST_Y = 3;
export const CHANGE = 4;

/**
 * One frame of a scene in a few flat arrays. Each client's frame reads a part of it, and fetching that from objects
 * took several times as long as the arithmetic.
 */
export class SceneLayout {
  /** That which is seen across the zone, and then the tiles row by row. */
  readonly groups: SceneGroup[];
  heads = new Int32Array(0);
  /** The x and y of each member's mark. */
  marks = new Int32Array(0);
  changes = new Int32Array(0);
  /** By change. */
  readonly changed: SceneMember[] = [];
  /** The blocks for clients that know every member, with the gaps between them, so that a row's are copied at once. */
  readonly blocks = new BitWriter();
  /** The most metres by which a tile's box reaches beyond the tile. */
  overhang = 0;
  readonly removal: Bits;
  private readonly builder = new BlockBuilder();
  /** How many members and changes are laid out, and the gap before the next block. */
  private members = 0;
  private changeCount = 0;
  private gap = 1;

  constructor(wide: SceneGroup) {
    const removal = new BitWriter();
    writeRemoval(removal);
    this.removal = removal.since(0);
    this.groups = [wide];
  }

  add(tile: SceneGroup): void {
    this.groups.splice(this.placeOf(tile), 0, tile);
  }

  delete(tile: SceneGroup): void {
    this.groups.splice(this.placeOf(tile), 1);
  }

  /** After each bulletin. */
  lay(tick: number): void {
    const { groups } = this;
    const end = groups.length * HEAD;
    if (end + HEAD > this.heads.length) this.heads = grown(this.heads, end + HEAD);
    this.members = this.changeCount = this.overhang = 0;
    this.blocks.rewind();
    for (let index = 0; index < groups.length; index++) {
      groups[index].index = index;
      this.layMembers(groups[index], index * HEAD);
      this.layChanges(groups[index], index * HEAD, tick);
      if (index > 0 && groups[index].members.length > 0) this.noteOverhang(groups[index], index * HEAD);
    }
    this.heads[end + FIRST_MEMBER] = this.members;
    this.heads[end + FIRST_CHANGE] = this.changeCount;
    this.changed.length = this.changeCount;
  }

  private layMembers(group: SceneGroup, head: number): void {
    const { marks: given } = group;
    const start = 2 * this.members;
    if (start + given.length > this.marks.length) this.marks = grown(this.marks, start + given.length);
    const { heads, marks } = this;
    heads[head + FIRST_MEMBER] = this.members;
    this.members += given.length / 2;
    if (given.length === 0) return;
    let left = given[0];
    let right = left;
    let top = given[1];
    let bottom = top;
    for (let at = 0; at < given.length; at += 2) {
      const x = given[at];
      const y = given[at + 1];
      marks[start + at] = x;
      marks[start + at + 1] = y;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
    heads[head + LEFT] = left;
    heads[head + RIGHT] = right;
    heads[head + TOP] = top;
    heads[head + BOTTOM] = bottom;
  }

  private layChanges(group: SceneGroup, head: number, tick: number): void {
    const needed = (this.changeCount + group.changed.length) * CHANGE;
    if (needed > this.changes.length) this.changes = grown(this.changes, needed);
    const { heads, changes, builder, blocks } = this;
    let flags = group.busyUntil > tick ? BUSY : 0;
    heads[head + FIRST_CHANGE] = this.changeCount;
    for (const member of group.changed) {
      const { news, lastX, lastY } = member;
      const rank = group.rankOf(member.id);
      const at = this.changeCount * CHANGE;
      this.changed[this.changeCount++] = member;
      changes[at + MEMBER] = heads[head + FIRST_MEMBER] + rank;
      changes[at + NEWS] = news;
      changes[at + LAST_X] = lastX;
      changes[at + LAST_Y] = lastY;
      heads[head + LEFT] = Math.min(heads[head + LEFT], lastX);
      heads[head + RIGHT] = Math.max(heads[head + RIGHT], lastX);
      heads[head + TOP] = Math.min(heads[head + TOP], lastY);
      heads[head + BOTTOM] = Math.max(heads[head + BOTTOM], lastY);
      flags |= news;
      if (news & (GONE | RECORD)) builder.add(rank, member.record ?? this.removal);
    }
    heads[head + FLAGS] = flags;
    heads[head + BLOCK_END] = 0;
    if (builder.records === 0) {
      if (group.members.length > 0) this.gap++;
      return;
    }
    blocks.uint(this.gap, TILE_GAP_ORDER);
    heads[head + BLOCK_START] = blocks.length;
    builder.write(blocks, group.members.length);
    heads[head + BLOCK_END] = blocks.length;
    this.gap = 1;
  }

  private noteOverhang({ x, y }: SceneGroup, head: number): void {
    const { heads } = this;
    const across = Math.max(x * CHUNK_SIZE - heads[head + LEFT], heads[head + RIGHT] - (x + 1) * CHUNK_SIZE);
    const down = Math.max(y * CHUNK_SIZE - heads[head + TOP], heads[head + BOTTOM] - (y + 1) * CHUNK_SIZE);
    this.overhang = Math.max(this.overhang, across, down);
  }

  private placeOf({ x, y }: SceneGroup): number {
    const { groups } = this;
    let low = 1;
    for (let high = groups.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((groups[middle].y - y || groups[middle].x - x) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
