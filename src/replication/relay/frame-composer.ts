import { countBits } from "../../base/bits.ts";
import { length } from "../../base/point.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CHANNELS, TILE_GAP_ORDER } from "../../protocol/frame.ts";
import { tileOf } from "../../protocol/view.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { RingCosts } from "../interest/horizon.ts";
import { BlockBuilder } from "./block-builder.ts";
import {
  ARRIVALS,
  BLOCK,
  BLOCKS,
  BOTTOM,
  BUSY,
  CORRECTED,
  END,
  FLEETING,
  greater,
  HEAD,
  LEFT,
  lesser,
  MEMBERS,
  PEOPLED,
  PEOPLED_BEFORE,
  RIGHT,
  type SceneLayout,
  SQUAD,
  SQUAD_SIZE,
  SQUADS,
  START,
  TOP,
} from "./scene-layout.ts";
import type { SceneMember } from "./scene-member.ts";
import { lowestOf, Sieve } from "./sieve.ts";
import type { Sight } from "./sight.ts";

const NEAR = CHANNELS.indexOf("near");
const WIDE = CHANNELS.indexOf("wide");
/** About what a record takes in a block besides itself. */
const RANK_BITS = 6;

/**
 * Writes the shared parts of one client's frame after another. A run of tiles that is wholly within the client's reach
 * costs one copy of their blocks, however long it is. Only those that the edge cuts through are sifted.
 */
export class FrameComposer {
  /** The frame, to which `compose` adds entries, and the blocks that must end it. */
  readonly out = new BitWriter();
  readonly blocks = new BitWriter();
  /** The tick of the layout. */
  tick = 0;
  /** Of the last frame that was composed. */
  hasBlocks = false;
  isBusy = false;
  private readonly layout: SceneLayout;
  private readonly sieve: Sieve;
  private readonly builder = new BlockBuilder();
  private readonly costs = new RingCosts();
  private sight!: Sight;
  private lastSight!: Sight;
  private channel = NEAR;
  /** The gap before the next tile's block. */
  private gap = 1;

  constructor(layout: SceneLayout) {
    this.layout = layout;
    this.sieve = new Sieve(layout);
  }

  /** For a client that saw with `lastSight` in the frame before. Gives the bits that it has written. */
  compose(sight: Sight, lastSight: Sight): number {
    const { out, blocks } = this;
    const { rows } = sight.cover;
    const start = out.length;
    this.hasBlocks = this.isBusy = false;
    blocks.rewind();
    if (this.layout.heads[HEAD + MEMBERS] > 0) {
      this.aim(sight, lastSight, WIDE);
      this.composeGroup(0, true);
    }
    if (blocks.length === 0) blocks.flag(false);
    this.aim(sight, lastSight, NEAR);
    this.gap = 1;
    // A sight that has been narrowed costs only the tiles that it reaches.
    const reach = Math.sqrt(Math.max(0, this.sieve.neither)) + this.layout.overhang;
    const left = tileOf(sight.x - reach - 1);
    const right = tileOf(sight.x + reach);
    const top = tileOf(sight.y - reach - 1);
    const bottom = tileOf(sight.y + reach);
    for (let row = 0, at = 0; at < rows.length && rows[at] <= bottom; row++, at += 3) {
      if (rows[at] < top) continue;
      const origin = sight.rowStarts[row].index - rows[at + 1];
      this.composeRow(origin, Math.max(left, rows[at + 1]) | 0, Math.min(right, rows[at + 2]) | 0, rows[at]);
    }
    blocks.uint(0, TILE_GAP_ORDER);
    return out.length - start + blocks.length;
  }

  /** What the frame would cost. The result is reused. */
  weigh(sight: Sight, lastSight: Sight): RingCosts {
    const { rows } = sight.cover;
    this.costs.clear();
    this.aim(sight, lastSight, WIDE);
    this.weighGroup(0, true);
    this.aim(sight, lastSight, NEAR);
    for (let row = 0; row < rows.length; row += 3) {
      let { index } = sight.rowStarts[row / 3];
      for (let x = rows[row + 1]; x <= rows[row + 2]; x++) this.weighGroup(index++, lastSight.cover.has(x, rows[row]));
    }
    return this.costs;
  }

  private aim(sight: Sight, lastSight: Sight, channel: number): void {
    this.sight = sight;
    this.lastSight = lastSight;
    this.channel = channel;
    this.sieve.aim(sight, lastSight, channel === WIDE);
  }

  /** A tile's index is `origin` plus its x. */
  private composeRow(origin: number, firstX: number, lastX: number, tileY: number): void {
    const { overhang } = this.layout;
    const { x, y } = this.sight;
    const firstCovered = this.lastSight.cover.firstIn(tileY);
    const lastCovered = this.lastSight.cover.lastIn(tileY);
    const farY = greater(y - tileY * CHUNK_SIZE, (tileY + 1) * CHUNK_SIZE - y) + overhang;
    // The tiles from `inner` up to `outer` are within reach wherever their members stand.
    const half = Math.sqrt(Math.max(0, this.sieve.both - farY * farY)) - overhang;
    const inner = greater(Math.ceil((x - half) / CHUNK_SIZE) | 0, greater(firstX, firstCovered));
    const outer = lesser(tileOf(x + half) | 0, lesser(lastX, lastCovered) + 1);
    for (let tileX = firstX; tileX <= lastX; tileX++) {
      if (tileX === inner && inner < outer && this.takeWhole(origin + inner, origin + outer)) tileX = outer - 1;
      else this.composeGroup(origin + tileX, tileX >= firstCovered && tileX <= lastCovered);
    }
  }

  private composeGroup(index: number, wasCovered: boolean): void {
    const { heads } = this.layout;
    const { x, y } = this.sight;
    const head = index * HEAD;
    const members = heads[head + HEAD + MEMBERS] - heads[head + MEMBERS];
    if (members === 0) return;
    const west = x - heads[head + LEFT];
    const east = heads[head + RIGHT] - x;
    const north = y - heads[head + TOP];
    const south = heads[head + BOTTOM] - y;
    const farX = greater(west, east);
    const farY = greater(north, south);
    if (farX * farX + farY * farY <= this.sieve.both && wasCovered && this.takeWhole(index, index + 1)) return;
    const nearX = lesser(0, lesser(west, east));
    const nearY = lesser(0, lesser(north, south));
    if (nearX * nearX + nearY * nearY <= this.sieve.neither) this.takeSome(index, members, wasCovered);
  }

  /**
   * For groups that are wholly within reach, and were watched before. False, with nothing written, if a block of theirs
   * may remove one that the client lacks.
   */
  private takeWhole(first: number, end: number): boolean {
    const { heads, blocks, arrivals, blockBits } = this.layout;
    const from = first * HEAD;
    const to = end * HEAD;
    if (heads[from + FLEETING] !== heads[to + FLEETING]) return false;
    for (let arrival = heads[from + ARRIVALS]; arrival < heads[to + ARRIVALS]; arrival++)
      if (!this.sieve.knewArrival(arrivals[arrival])) this.enter(arrivals[arrival]);
    this.isBusy ||= heads[from + BUSY] !== heads[to + BUSY];
    const firstBlock = heads[from + BLOCKS] * BLOCK;
    const lastBlock = (heads[to + BLOCKS] - 1) * BLOCK;
    if (lastBlock < firstBlock) this.gap += heads[to + PEOPLED] - heads[from + PEOPLED];
    else {
      this.gap += blocks[firstBlock + PEOPLED_BEFORE] - heads[from + PEOPLED];
      this.beginBlock();
      this.blocks.append({ source: blockBits, start: blocks[firstBlock + START], end: blocks[lastBlock + END] });
      this.gap = heads[to + PEOPLED] - blocks[lastBlock + PEOPLED_BEFORE];
    }
    return true;
  }

  /** Enters the members that the client must learn of, and writes a block for those that it then has. */
  private takeSome(index: number, members: number, wasCovered: boolean): void {
    const { sieve, builder } = this;
    const { heads, squads } = this.layout;
    const head = index * HEAD;
    let held = 0;
    for (let rank = 0, squad = heads[head + SQUADS] * SQUAD; rank < members; rank += SQUAD_SIZE, squad += SQUAD) {
      sieve.sift(index, rank, lesser(SQUAD_SIZE, members - rank), heads[head + MEMBERS] + rank, squad, wasCovered);
      const { is, was } = sieve;
      const corrected = is & squads[squad + CORRECTED];
      if (((is ^ was) | corrected) !== 0) this.takeNews(index, rank, held, corrected);
      held += countBits(is | was);
    }
    if (!this.isBusy && held > 0) this.isBusy = heads[head + BUSY] !== heads[head + HEAD + BUSY];
    if (builder.records === 0) this.gap += lesser(held, 1);
    else {
      this.beginBlock();
      builder.write(this.blocks, held);
    }
  }

  /** For the squad that has just been sifted. The client has `held` of the members before it. */
  private takeNews(index: number, rank: number, held: number, corrected: number): void {
    const { groups, heads, records, recordOf, removal } = this.layout;
    const { is, was } = this.sieve;
    const first = heads[index * HEAD + MEMBERS] + rank;
    for (let left = is & ~was; left !== 0; left &= (left - 1) | 0)
      this.enter(groups[index].members[rank + lowestOf(left)]);
    for (let left = corrected | (was & ~is); left !== 0; left &= (left - 1) | 0) {
      const place = lowestOf(left);
      const record = corrected & (1 << place) ? records[recordOf[first + place]] : removal;
      this.builder.add(held + countBits((is | was) & ~(-1 << place)), record);
    }
  }

  private beginBlock(): void {
    if (this.channel === WIDE) this.blocks.flag(true);
    else this.blocks.uint(this.gap, TILE_GAP_ORDER);
    this.gap = 1;
    this.hasBlocks = true;
  }

  private weighGroup(index: number, wasCovered: boolean): void {
    const { groups, heads, squads } = this.layout;
    const { sight, sieve } = this;
    const { members, marks } = groups[index];
    const head = index * HEAD;
    let squad = heads[head + SQUADS] * SQUAD;
    for (let rank = 0; rank < members.length; rank += SQUAD_SIZE, squad += SQUAD) {
      const count = lesser(SQUAD_SIZE, members.length - rank);
      sieve.sift(index, rank, count, heads[head + MEMBERS] + rank, squad, wasCovered);
      const { is, was } = sieve;
      for (let left = is & (~was | squads[squad + CORRECTED]); left !== 0; left &= (left - 1) | 0) {
        const place = lowestOf(left);
        const member = members[rank + place];
        const { id, record } = member;
        const x = marks[2 * (rank + place)];
        const y = marks[2 * (rank + place) + 1];
        // No horizon keeps a pinned one out.
        if (sight.pins?.has(id) && !sieve.reaches(x, y)) continue;
        const metres = length(x - sight.x, y - sight.y);
        this.costs.add(
          metres,
          was & (1 << place) ? 0 : member.weighEntry(),
          record ? record.end - record.start + RANK_BITS : 0,
        );
      }
    }
  }

  private enter(member: SceneMember): void {
    const { out, sight } = this;
    out.flag(true);
    out.unary(this.channel);
    member.writeEntry(out, sight.tileX, sight.tileY, this.tick);
  }
}
