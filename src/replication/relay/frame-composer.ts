import { length } from "../../base/point.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CHANNELS, TILE_GAP_ORDER } from "../../protocol/frame.ts";
import { tileOf } from "../../protocol/view.ts";
import { ARRIVAL, GONE, RECORD } from "../bulletin.ts";
import { RingCosts } from "../interest/horizon.ts";
import { BlockBuilder } from "./block-builder.ts";
import {
  BLOCK_END,
  BLOCK_START,
  BOTTOM,
  BUSY,
  CHANGE,
  FIRST_CHANGE,
  FIRST_MEMBER,
  FLAGS,
  HEAD,
  LAST_X,
  LAST_Y,
  LEFT,
  MEMBER,
  NEWS,
  RIGHT,
  type SceneLayout,
  TOP,
} from "./scene-layout.ts";
import type { SceneMember } from "./scene-member.ts";
import type { Sight } from "./sight.ts";

const NEAR = CHANNELS.indexOf("near");
const WIDE = CHANNELS.indexOf("wide");
/** Metres. Keeps rounding from deciding whether a whole group is within reach. */
const HAIR = 0.01;
/** About what a record takes in a block besides itself. */
const RANK_BITS = 6;

/** Less than 0 stays so. */
function squared(metres: number): number {
  return metres * Math.abs(metres);
}

/**
 * Writes the shared parts of one client's frame after another. A run of tiles that is wholly within the client's reach
 * costs one copy of their blocks. Only those that the edge cuts through are sifted, member by member.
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
  private readonly builder = new BlockBuilder();
  private readonly costs = new RingCosts();
  private sight!: Sight;
  private lastSight!: Sight;
  private channel = NEAR;
  private hasPins = false;
  /** Whether all who have not changed are known just as they were. */
  private isSteady = false;
  /** Squared metres: the reach in this frame and the last, and those from the eye that are within both or neither. */
  private now = 0.5;
  private last = 0.5;
  private both = 0.5;
  private neither = 0.5;
  /** The gap before the next tile's block. */
  private gap = 1;

  constructor(layout: SceneLayout) {
    this.layout = layout;
  }

  /** For a client that saw with `lastSight` in the frame before. Gives the bits that it has written. */
  compose(sight: Sight, lastSight: Sight): number {
    const { out, blocks } = this;
    const { rows } = sight.cover;
    const start = out.length;
    this.hasBlocks = this.isBusy = false;
    blocks.rewind();
    if (this.layout.heads[HEAD + FIRST_MEMBER] > 0) {
      this.aim(sight, lastSight, WIDE);
      this.composeRow(0, 0, 0, 0);
    }
    if (blocks.length === 0) blocks.flag(false);
    this.aim(sight, lastSight, NEAR);
    this.gap = 1;
    // A sight that has been narrowed costs only the tiles that it reaches.
    const reach = Math.sqrt(Math.max(0, this.neither)) + this.layout.overhang;
    const [left, right] = [tileOf(sight.x - reach - 1), tileOf(sight.x + reach)];
    const [top, bottom] = [tileOf(sight.y - reach - 1), tileOf(sight.y + reach)];
    for (let row = 0; row < rows.length && rows[row] <= bottom; row += 3) {
      if (rows[row] < top) continue;
      const first = Math.max(left, rows[row + 1]) | 0;
      const last = Math.min(right, rows[row + 2]) | 0;
      this.composeRow(sight.rowStarts[row / 3].index + first - rows[row + 1], first, last, rows[row]);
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
    const now = channel === NEAR ? sight.near : sight.wide;
    const last = channel === NEAR ? lastSight.near : lastSight.wide;
    const moved = length(sight.x - lastSight.x, sight.y - lastSight.y);
    this.sight = sight;
    this.lastSight = lastSight;
    this.channel = channel;
    this.hasPins = channel === NEAR && (sight.pins !== undefined || lastSight.pins !== undefined);
    this.isSteady = moved === 0 && now === last && !this.hasPins;
    this.now = squared(now);
    this.last = squared(last);
    this.both = squared(Math.min(now, last) - moved - HAIR);
    this.neither = this.hasPins ? Infinity : squared(Math.max(now, last) + moved + HAIR);
  }

  /** `index` is that of the row's first tile. */
  private composeRow(index: number, firstX: number, lastX: number, tileY: number): void {
    const { heads } = this.layout;
    const { both, neither, builder } = this;
    const { x, y, cover } = this.sight;
    const lastCover = this.lastSight.cover;
    const allWereCovered = cover === lastCover || this.channel === WIDE;
    let flagsHeld = 0;
    // The shared blocks that wait to be copied.
    let runStart = 0;
    let runEnd = 0;
    for (let tileX = firstX, head = index * HEAD; tileX <= lastX; tileX++, head += HEAD) {
      if (heads[head + FIRST_MEMBER] === heads[head + HEAD + FIRST_MEMBER]) continue;
      const flags = heads[head + FLAGS];
      const west = x - heads[head + LEFT];
      const east = heads[head + RIGHT] - x;
      const north = y - heads[head + TOP];
      const south = heads[head + BOTTOM] - y;
      const farX = Math.max(west, east);
      const farY = Math.max(north, south);
      const wasCovered = allWereCovered || lastCover.has(tileX, tileY);
      if (farX * farX + farY * farY <= both && wasCovered && (!(flags & ARRIVAL) || this.enterArrivals(head))) {
        flagsHeld |= flags;
        if (heads[head + BLOCK_END] === 0) this.gap++;
        else {
          if (runEnd === 0) {
            this.beginBlock();
            runStart = heads[head + BLOCK_START];
          }
          runEnd = heads[head + BLOCK_END];
          this.gap = 1;
        }
        continue;
      }
      if (runEnd > 0) this.blocks.append({ source: this.layout.blocks, start: runStart, end: runEnd });
      runEnd = 0;
      const nearX = Math.max(0, 0 - Math.min(west, east));
      const nearY = Math.max(0, 0 - Math.min(north, south));
      const held = nearX * nearX + nearY * nearY > neither ? 0 : this.sift(head, wasCovered);
      if (held === 0) continue;
      flagsHeld |= flags;
      if (builder.records === 0) this.gap++;
      else {
        this.beginBlock();
        builder.write(this.blocks, held);
      }
    }
    if (runEnd > 0) this.blocks.append({ source: this.layout.blocks, start: runStart, end: runEnd });
    if (flagsHeld & BUSY) this.isBusy = true;
  }

  private beginBlock(): void {
    if (this.channel === WIDE) this.blocks.flag(true);
    else this.blocks.uint(this.gap, TILE_GAP_ORDER);
    this.gap = 1;
    this.hasBlocks = true;
  }

  /** For a group that is wholly within reach. False, with nothing written, if its block removes one that the client lacks. */
  private enterArrivals(head: number): boolean {
    const { heads, changes, changed } = this.layout;
    const start = this.out.length;
    for (let change = heads[head + FIRST_CHANGE]; change < heads[head + HEAD + FIRST_CHANGE]; change++) {
      const news = changes[change * CHANGE + NEWS];
      if (!(news & ARRIVAL) || this.wasInCover(changed[change])) continue;
      if (news & GONE) {
        this.out.rewind(start);
        return false;
      }
      this.enter(changed[change]);
    }
    return true;
  }

  /**
   * Enters the members that the client must learn of, and gathers its records. Gives how many it then has, or, without
   * a record, at least 1 if it has any.
   */
  private sift(head: number, wasCovered: boolean): number {
    const { heads, changes, changed, removal } = this.layout;
    const end = heads[head + HEAD + FIRST_MEMBER];
    const isSteady = this.isSteady && wasCovered;
    // `held` counts those before `next`. A steady sight needs them counted only for the rank of a record.
    let next = heads[head + FIRST_MEMBER];
    let held = 0;
    for (let change = heads[head + FIRST_CHANGE]; change < heads[head + HEAD + FIRST_CHANGE]; change++) {
      const member = changes[change * CHANGE + MEMBER];
      const news = changes[change * CHANGE + NEWS];
      const was = this.wasKnown(change, wasCovered);
      const is =
        !(news & GONE) && (this.isInReach(member) || (this.hasPins && this.sight.pins?.has(changed[change].id)));
      const record = is ? (news & RECORD ? changed[change].record : undefined) : was ? removal : undefined;
      if (!isSteady || record !== undefined || news & GONE) {
        held = isSteady
          ? held + this.countInReach(next, member)
          : this.siftUnchanged(head, next, member, held, wasCovered);
        next = member + 1;
        if (record !== undefined) this.builder.add(held, record);
        if (is || was) held++;
      }
      if (is && !was) this.enter(changed[change]);
    }
    if (!isSteady) return this.siftUnchanged(head, next, end, held, wasCovered);
    if (this.builder.records > 0) return held + this.countInReach(next, end);
    while (held === 0 && next < end) held = Number(this.isInReach(next++));
    return held;
  }

  private countInReach(first: number, end: number): number {
    const { marks } = this.layout;
    const { x, y } = this.sight;
    const { now } = this;
    let count = 0;
    for (let at = 2 * first; at < 2 * end; at += 2) {
      const dx = marks[at] - x;
      const dy = marks[at + 1] - y;
      count += Number(dx * dx + dy * dy <= now);
    }
    return count;
  }

  /** For members that have no news, when the client's sight has changed. `before` counts those that it has so far. */
  private siftUnchanged(head: number, first: number, end: number, before: number, wasCovered: boolean): number {
    const { marks, removal } = this.layout;
    const { x, y, pins } = this.sight;
    const { x: lastX, y: lastY, pins: lastPins } = this.lastSight;
    const { now, hasPins } = this;
    const last = wasCovered ? this.last : -1;
    let held = before;
    for (let member = first; member < end; member++) {
      const dx = marks[2 * member] - x;
      const dy = marks[2 * member + 1] - y;
      const lastDx = marks[2 * member] - lastX;
      const lastDy = marks[2 * member + 1] - lastY;
      let is = Number(dx * dx + dy * dy <= now);
      let was = Number(lastDx * lastDx + lastDy * lastDy <= last);
      if (hasPins && (is & was) === 0) {
        const { id } = this.memberAt(head, member);
        if (pins?.has(id)) is = 1;
        if (wasCovered && lastPins?.has(id)) was = 1;
      }
      if (is > was) this.enter(this.memberAt(head, member));
      else if (was > is) this.builder.add(held, removal);
      held += is | was;
    }
    return held;
  }

  private weighGroup(index: number, wasCovered: boolean): void {
    const { heads, marks, changes } = this.layout;
    const { sight, lastSight } = this;
    const head = index * HEAD;
    let change = heads[head + FIRST_CHANGE];
    for (let member = heads[head + FIRST_MEMBER]; member < heads[head + HEAD + FIRST_MEMBER]; member++) {
      const hasNews = change < heads[head + HEAD + FIRST_CHANGE] && changes[change * CHANGE + MEMBER] === member;
      const news = hasNews ? changes[change++ * CHANGE + NEWS] : 0;
      if (news & GONE || !this.isInReach(member)) continue;
      const lastDx = marks[2 * member] - lastSight.x;
      const lastDy = marks[2 * member + 1] - lastSight.y;
      const was = hasNews
        ? this.wasKnown(change - 1, wasCovered)
        : wasCovered && lastDx * lastDx + lastDy * lastDy <= this.last;
      if (was && !(news & RECORD)) continue;
      const { record, entryBits } = this.memberAt(head, member);
      const metres = length(marks[2 * member] - sight.x, marks[2 * member + 1] - sight.y);
      this.costs.add(metres, was ? 0 : entryBits, record ? record.end - record.start + RANK_BITS : 0);
    }
  }

  private isInReach(member: number): boolean {
    const dx = this.layout.marks[2 * member] - this.sight.x;
    const dy = this.layout.marks[2 * member + 1] - this.sight.y;
    return dx * dx + dy * dy <= this.now;
  }

  private wasKnown(change: number, wasCovered: boolean): boolean {
    const { changes, changed } = this.layout;
    const { x, y, pins } = this.lastSight;
    const at = change * CHANGE;
    const dx = changes[at + LAST_X] - x;
    const dy = changes[at + LAST_Y] - y;
    if (dx * dx + dy * dy > this.last && !(this.hasPins && pins?.has(changed[change].id))) return false;
    return changes[at + NEWS] & ARRIVAL ? this.wasInCover(changed[change]) : wasCovered;
  }

  /** For an arrival. A client follows those that it knows from tile to tile by itself. */
  private wasInCover({ cameFrom }: SceneMember): boolean {
    return cameFrom !== undefined && this.lastSight.cover.has(cameFrom.x, cameFrom.y);
  }

  private memberAt(head: number, member: number): SceneMember {
    const { groups, heads } = this.layout;
    return groups[head / HEAD].members[member - heads[head + FIRST_MEMBER]];
  }

  private enter(member: SceneMember): void {
    const { out, sight } = this;
    out.flag(true);
    out.unary(this.channel);
    member.writeEntry(out, sight.tileX, sight.tileY, this.tick);
  }
}
