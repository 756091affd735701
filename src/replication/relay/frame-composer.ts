import { length } from "../../base/point.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { writeRemoval } from "../../protocol/correction-writer.ts";
import { CHANNELS, TILE_GAP_ORDER } from "../../protocol/frame.ts";
import { RingCosts } from "../interest/horizon.ts";
import { BlockBuilder } from "./block-builder.ts";
import { ARRIVAL, GONE, RECORD } from "./bulletin.ts";
import type { Scene } from "./scene.ts";
import { LAST_X, LAST_Y, NEWS, ROW, type SceneGroup, X, Y } from "./scene-group.ts";
import type { Viewer } from "./viewer.ts";

const NEAR = CHANNELS.indexOf("near");
const WIDE = CHANNELS.indexOf("wide");
/** Metres. Keeps rounding from deciding whether a whole group is within reach. */
const HAIR = 0.01;
/** About what a record takes in a block besides itself. */
const RANK_BITS = 6;

// What a client has of a group in one frame.
const NOTHING = 0;
const NO_RECORDS = 1;
const SHARED_BLOCK = 2;
const OWN_BLOCK = 3;

/** Less than 0 stays so. */
function squared(metres: number): number {
  return metres * Math.abs(metres);
}

/**
 * Writes the shared parts of one client's frame after another. A group that is wholly within the client's reach costs
 * a copy of its block. Only those that the edge cuts through are sifted, member by member.
 */
export class FrameComposer {
  /** The frame, to which `compose` adds entries, and the blocks that must end it. */
  readonly out = new BitWriter();
  readonly blocks = new BitWriter();
  readonly removal: Bits;
  /** Of the last frame that was composed. */
  hasBlocks = false;
  isBusy = false;
  private readonly scene: Scene;
  private readonly builder = new BlockBuilder();
  private readonly costs = new RingCosts();
  private viewer!: Viewer;
  private channel = NEAR;
  /** Squared metres: the reach in this frame and the last, and those from the eye that are within both or neither. */
  private readonly limits = { now: 0.5, last: 0.5, both: 0.5, neither: 0.5 };

  constructor(scene: Scene) {
    const removal = new BitWriter();
    writeRemoval(removal);
    this.removal = removal.since(0);
    this.scene = scene;
  }

  /** Gives the bits that it has written. */
  compose(viewer: Viewer): number {
    const { out, blocks } = this;
    const { cover } = viewer.sight;
    const lastCover = viewer.lastSight.cover;
    const { wide } = this.scene;
    const start = out.length;
    this.hasBlocks = this.isBusy = false;
    blocks.rewind();
    this.aim(viewer, WIDE);
    const ofWide = wide.rows.length === 0 ? NOTHING : this.look(wide, true);
    if (blocks.flag(ofWide >= SHARED_BLOCK)) this.writeBlock(wide, ofWide);
    this.aim(viewer, NEAR);
    let gap = 1;
    for (const tile of cover.tiles) {
      const held =
        tile.rows.length === 0 ? NOTHING : this.look(tile, cover === lastCover || lastCover.has(tile.x, tile.y));
      if (held === NO_RECORDS) gap++;
      else if (held !== NOTHING) {
        blocks.uint(gap, TILE_GAP_ORDER);
        this.writeBlock(tile, held);
        gap = 1;
      }
    }
    blocks.uint(0, TILE_GAP_ORDER);
    return out.length - start + blocks.length;
  }

  /** What the frame would cost. The result is reused. */
  weigh(viewer: Viewer): RingCosts {
    const { cover } = viewer.sight;
    this.costs.clear();
    this.aim(viewer, WIDE);
    this.weighGroup(this.scene.wide, true);
    this.aim(viewer, NEAR);
    for (const tile of cover.tiles) this.weighGroup(tile, viewer.lastSight.cover.has(tile.x, tile.y));
    return this.costs;
  }

  private aim(viewer: Viewer, channel: number): void {
    const { limits } = this;
    const { sight, lastSight } = viewer;
    const now = channel === NEAR ? sight.near : sight.wide;
    const last = channel === NEAR ? lastSight.near : lastSight.wide;
    const moved = length(sight.x - lastSight.x, sight.y - lastSight.y) + HAIR;
    this.viewer = viewer;
    this.channel = channel;
    limits.now = squared(now);
    limits.last = squared(last);
    limits.both = squared(Math.min(now, last) - moved);
    limits.neither = this.hasPins() ? Infinity : squared(Math.max(now, last) + moved);
  }

  private hasPins(): boolean {
    const { sight, lastSight } = this.viewer;
    return this.channel === NEAR && (sight.pins !== undefined || lastSight.pins !== undefined);
  }

  /** Enters those of a group that the client must learn of, and says what it then has. */
  private look(group: SceneGroup, wasCovered: boolean): number {
    const { x, y } = this.viewer.sight;
    const { left, top, right, bottom, news } = group;
    const farX = Math.max(x - left, right - x);
    const farY = Math.max(y - top, bottom - y);
    let held: number;
    // One that both arrives and goes may not be the client's to remove.
    if (farX * farX + farY * farY <= this.limits.both && wasCovered && !(news & ARRIVAL && news & GONE)) {
      if (news & ARRIVAL) this.enterArrivals(group);
      held = group.block === undefined ? NO_RECORDS : SHARED_BLOCK;
    } else {
      const nearX = Math.max(left - x, 0, x - right);
      const nearY = Math.max(top - y, 0, y - bottom);
      held = nearX * nearX + nearY * nearY > this.limits.neither ? NOTHING : this.sift(group, wasCovered);
    }
    if (held !== NOTHING && group.busyUntil > this.scene.tick) this.isBusy = true;
    return held;
  }

  private enterArrivals(group: SceneGroup): void {
    const { rows } = group;
    for (let rank = 0, at = 0; at < rows.length; rank++, at += ROW)
      if (rows[at + NEWS] & ARRIVAL && !this.wasInCover(group, rank)) this.enter(group, rank);
  }

  private sift(group: SceneGroup, wasCovered: boolean): number {
    const { builder } = this;
    const { rows, members } = group;
    const { sight, lastSight } = this.viewer;
    const { x, y } = sight;
    const { x: lastX, y: lastY } = lastSight;
    const { now, last } = this.limits;
    const hasPins = this.hasPins();
    builder.begin();
    for (let rank = 0, at = 0; at < rows.length; rank++, at += ROW) {
      const news = rows[at + NEWS];
      const dx = rows[at + X] - x;
      const dy = rows[at + Y] - y;
      const lastDx = rows[at + LAST_X] - lastX;
      const lastDy = rows[at + LAST_Y] - lastY;
      let is = dx * dx + dy * dy <= now;
      let was = lastDx * lastDx + lastDy * lastDy <= last;
      if (hasPins) {
        is ||= sight.pins?.has(members[rank].id) === true;
        was ||= lastSight.pins?.has(members[rank].id) === true;
      }
      if (was && !(news & ARRIVAL ? this.wasInCover(group, rank) : wasCovered)) was = false;
      if (is && !(news & GONE)) {
        if (!was) this.enter(group, rank);
        builder.add(news & RECORD ? members[rank].record : undefined);
      } else if (was) builder.add(this.removal);
    }
    return builder.records > 0 ? OWN_BLOCK : builder.members > 0 ? NO_RECORDS : NOTHING;
  }

  private weighGroup(group: SceneGroup, wasCovered: boolean): void {
    const { rows, members } = group;
    const { sight, lastSight } = this.viewer;
    for (let rank = 0, at = 0; at < rows.length; rank++, at += ROW) {
      const news = rows[at + NEWS];
      const dx = rows[at + X] - sight.x;
      const dy = rows[at + Y] - sight.y;
      if (news & GONE || dx * dx + dy * dy > this.limits.now) continue;
      const lastDx = rows[at + LAST_X] - lastSight.x;
      const lastDy = rows[at + LAST_Y] - lastSight.y;
      const was =
        lastDx * lastDx + lastDy * lastDy <= this.limits.last &&
        (news & ARRIVAL ? this.wasInCover(group, rank) : wasCovered);
      if (was && !(news & RECORD)) continue;
      const { record, entryBits } = members[rank];
      this.costs.add(length(dx, dy), was ? 0 : entryBits, record ? record.end - record.start + RANK_BITS : 0);
    }
  }

  /** For an arrival. A client follows those that it knows from tile to tile by itself. */
  private wasInCover({ members }: SceneGroup, rank: number): boolean {
    const { cameFrom } = members[rank];
    return cameFrom !== undefined && this.viewer.lastSight.cover.has(cameFrom.x, cameFrom.y);
  }

  private enter({ members }: SceneGroup, rank: number): void {
    const { out, viewer } = this;
    out.flag(true);
    out.unary(this.channel);
    members[rank].writeEntry(out, viewer.tileX, viewer.tileY, this.scene.tick);
  }

  private writeBlock({ block }: SceneGroup, held: number): void {
    if (held === OWN_BLOCK) this.builder.write(this.blocks);
    else this.blocks.append(block as Bits);
    this.hasBlocks = true;
  }
}
