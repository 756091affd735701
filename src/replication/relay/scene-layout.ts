import { grown } from "../../base/columns.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRemoval } from "../../protocol/correction-writer.ts";
import { TILE_GAP_ORDER } from "../../protocol/frame.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { ARRIVAL, GONE, MARK, RECORD } from "../bulletin.ts";
import { BlockBuilder } from "./block-builder.ts";
import type { SceneGroup } from "./scene-group.ts";
import type { SceneMember } from "./scene-member.ts";

// A group's head is these numbers. The box is round its members' marks, in this frame and the last.
export const LEFT = 0;
export const TOP = 1;
export const RIGHT = 2;
export const BOTTOM = 3;
// The rest count what the groups before it have, so that two heads tell all that a run of groups holds.
export const MEMBERS = 4;
export const SQUADS = 5;
export const ARRIVALS = 6;
export const BLOCKS = 7;
/** Groups with members, those of them in which something moves, and those whose blocks remove an arrival. */
export const PEOPLED = 8;
export const BUSY = 9;
export const FLEETING = 10;
export const HEAD = 11;

/** A squad is up to so many members of one group. It is these numbers, which have a bit for each. */
export const SQUAD_SIZE = 32;
export const CORRECTED = 0;
export const REMOVED = 1;
export const ARRIVED = 2;
export const MOVED = 3;
export const SQUAD = 4;

// A block is these numbers: its bits, and how many groups with members come before its own.
export const START = 0;
export const END = 1;
export const PEOPLED_BEFORE = 2;
export const BLOCK = 3;

/** A mark in one number. The difference of two tells how they lie, if they are less than 32 km apart. */
export function packed(x: number, y: number): number {
  return ((x << 16) + y) | 0;
}

/** For whole metres. `Math.min` would branch, and guess wrong. */
export function lesser(a: number, b: number): number {
  return b + ((a - b) & ((a - b) >> 31));
}

export function greater(a: number, b: number): number {
  return a - ((a - b) & ((a - b) >> 31));
}

/**
 * One frame of a scene in a few flat arrays. Each client's frame reads a part of it, and fetching that from objects
 * took several times as long as the arithmetic.
 */
export class SceneLayout {
  /** That which is seen across the zone, and then the tiles row by row. */
  readonly groups: SceneGroup[];
  heads = new Int32Array(2 * HEAD);
  /** By member, `packed`. Only one that has moved has a last mark. */
  marks = new Int32Array(0);
  lastMarks = new Int32Array(0);
  squads = new Int32Array(0);
  blocks = new Int32Array(0);
  /** By member that has a record, its place in `records`. */
  recordOf = new Int32Array(0);
  readonly records: Bits[] = [];
  readonly arrivals: SceneMember[] = [];
  /** The blocks for clients that know every member, with the gaps between them, so that a row's are copied at once. */
  readonly blockBits = new BitWriter();
  /** The most metres by which a tile's box reaches beyond the tile. */
  overhang = 0;
  readonly removal: Bits;
  private readonly builder = new BlockBuilder();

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
    if (groups.length * BLOCK > this.blocks.length) this.blocks = grown(this.blocks, groups.length * BLOCK);
    const { heads } = this;
    this.overhang = this.records.length = this.arrivals.length = 0;
    this.blockBits.rewind();
    for (let index = 0, head = 0; index < groups.length; index++, head += HEAD) {
      const group = groups[index];
      group.index = index;
      for (let count = head + MEMBERS; count < head + HEAD; count++) heads[count + HEAD] = heads[count];
      if (group.marks.length === 0) continue;
      heads[head + HEAD + PEOPLED]++;
      if (group.busyUntil > tick) heads[head + HEAD + BUSY]++;
      this.layMembers(group, head);
      if (group.changed.length > 0) this.layChanges(group, head);
      if (this.builder.records > 0) this.layBlock(head);
      if (index > 0) this.noteOverhang(group, head);
    }
  }

  private layMembers({ marks: given }: SceneGroup, head: number): void {
    const { heads } = this;
    const members = heads[head + MEMBERS] + (given.length >> 1);
    const squadsEnd = heads[head + SQUADS] + Math.ceil((given.length >> 1) / SQUAD_SIZE);
    heads[head + HEAD + MEMBERS] = members;
    heads[head + HEAD + SQUADS] = squadsEnd;
    if (members > this.marks.length) {
      this.marks = grown(this.marks, members);
      this.lastMarks = grown(this.lastMarks, members);
      this.recordOf = grown(this.recordOf, members);
    }
    if (squadsEnd * SQUAD > this.squads.length) this.squads = grown(this.squads, squadsEnd * SQUAD);
    const { marks, squads } = this;
    for (let at = heads[head + SQUADS] * SQUAD; at < squadsEnd * SQUAD; at++) squads[at] = 0;
    let left = given[0];
    let right = left;
    let top = given[1];
    let bottom = top;
    for (let from = 0, at = heads[head + MEMBERS]; from < given.length; from += 2, at++) {
      const x = given[from];
      const y = given[from + 1];
      marks[at] = packed(x, y);
      left = lesser(left, x);
      right = greater(right, x);
      top = lesser(top, y);
      bottom = greater(bottom, y);
    }
    heads[head + LEFT] = left;
    heads[head + RIGHT] = right;
    heads[head + TOP] = top;
    heads[head + BOTTOM] = bottom;
  }

  private layChanges(group: SceneGroup, head: number): void {
    const { heads, lastMarks, squads, builder } = this;
    for (const changed of group.changed) {
      const { news, lastX, lastY } = changed;
      const rank = group.rankOf(changed.id);
      const member = heads[head + MEMBERS] + rank;
      const squad = (heads[head + SQUADS] + Math.floor(rank / SQUAD_SIZE)) * SQUAD;
      const bit = 1 << (rank % SQUAD_SIZE);
      lastMarks[member] = packed(lastX, lastY);
      if (news & MARK) squads[squad + MOVED] |= bit;
      heads[head + LEFT] = lesser(heads[head + LEFT], lastX);
      heads[head + RIGHT] = greater(heads[head + RIGHT], lastX);
      heads[head + TOP] = lesser(heads[head + TOP], lastY);
      heads[head + BOTTOM] = greater(heads[head + BOTTOM], lastY);
      if (news & ARRIVAL) {
        squads[squad + ARRIVED] |= bit;
        heads[head + HEAD + ARRIVALS] = this.arrivals.push(changed);
        if (news & GONE) heads[head + HEAD + FLEETING]++;
      }
      if (!(news & (GONE | RECORD))) continue;
      const record = changed.record ?? this.removal;
      squads[squad + (news & GONE ? REMOVED : CORRECTED)] |= bit;
      this.recordOf[member] = this.records.push(record) - 1;
      builder.add(rank, record);
    }
  }

  private layBlock(head: number): void {
    const { heads, blocks, blockBits } = this;
    const at = heads[head + HEAD + BLOCKS]++ * BLOCK;
    if (at > 0) blockBits.uint(heads[head + PEOPLED] - blocks[at - BLOCK + PEOPLED_BEFORE], TILE_GAP_ORDER);
    blocks[at + START] = blockBits.length;
    this.builder.write(blockBits, heads[head + HEAD + MEMBERS] - heads[head + MEMBERS]);
    blocks[at + END] = blockBits.length;
    blocks[at + PEOPLED_BEFORE] = heads[head + PEOPLED];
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
