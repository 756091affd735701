import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { type OwnPart, writeCadence, writeOwnPart } from "../bulletin.ts";
import { InterestTile } from "../interest/interest-tile.ts";
import type { SharedGroup } from "../interest/shared-group.ts";
import type { ReplicationState } from "./replication-state.ts";

/** The zone's end of one relay: the tiles that its clients watch, and the bulletin that each frame has for it. */
export class Audience {
  /** The last frame's, for whoever carries it to the relay. Every one must get there, in order. */
  bulletin: Uint8Array | undefined;
  private readonly watchers = new Map<InterestTile, number>();
  /** The tiles that the relay has, and those that have gained their first watcher or lost their last since. */
  private readonly known = new Set<InterestTile>();
  private readonly unsettled = new Set<InterestTile>();
  private readonly ownParts = new BitWriter();
  private readonly out = new BitWriter();
  private hasWide = false;

  watch(tile: InterestTile): void {
    const before = this.watchers.get(tile) ?? 0;
    this.watchers.set(tile, before + 1);
    if (before === 0) this.unsettled.add(tile);
  }

  unwatch(tile: InterestTile): void {
    const left = (this.watchers.get(tile) as number) - 1;
    if (left > 0) this.watchers.set(tile, left);
    else {
      this.watchers.delete(tile);
      this.unsettled.add(tile);
    }
  }

  /** Without a part, the client gets no more frames until a fresh one. */
  tell(viewer: number, part: OwnPart | undefined): void {
    this.ownParts.flag(true);
    this.ownParts.uint(viewer, 10);
    writeOwnPart(this.ownParts, part);
  }

  /** After the frame's own parts have been told. */
  publish(state: ReplicationState): void {
    const { out, known, watchers } = this;
    const { wide } = state;
    out.rewind();
    out.whole(state.host.clock.tick);
    writeCadence(out, state.settings.cadence);
    if (out.flag(!this.hasWide || wide.shared.hasNews)) this.tellOf(state, wide.shared, !this.hasWide);
    this.hasWide = true;
    for (const tile of this.unsettled) if (!watchers.has(tile) && known.delete(tile)) this.name(tile, false);
    for (const tile of state.changes.groups) {
      if (!(tile instanceof InterestTile && known.has(tile))) continue;
      this.name(tile, true);
      this.tellOf(state, tile, false);
    }
    for (const tile of this.unsettled) {
      if (!watchers.has(tile) || known.has(tile)) continue;
      known.add(tile);
      this.name(tile, true);
      this.tellOf(state, tile, true);
    }
    this.unsettled.clear();
    out.flag(false);
    out.append(this.ownParts.since(0));
    this.ownParts.rewind();
    out.flag(false);
    this.bulletin = out.finish();
  }

  /** `whole` is for a group that the relay did not have at the last frame. */
  protected tellOf({ news }: ReplicationState, group: SharedGroup, whole: boolean): void {
    this.out.append(whole ? news.wholeOf(group) : news.changesOf(group));
  }

  private name({ x, y }: InterestTile, isWatched: boolean): void {
    this.out.flag(true);
    this.out.int(x, 5);
    this.out.int(y, 5);
    this.out.flag(isWatched);
  }
}
