import { hashIntegers } from "../../base/random.ts";
import { homeTile } from "../../protocol/baseline.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CHANNELS, type Channel, FRAME_NUMBER_BITS, FRAME_NUMBERS, HOME_TILE_ORDER } from "../../protocol/frame.ts";
import { writeValue } from "../../protocol/values/value-codec.ts";
import { tileOf, VIEW } from "../../protocol/view.ts";
import { writeWelcome } from "../../protocol/welcome.ts";
import { InterestSet } from "../interest/interest-set.ts";
import type { InterestTile, NearTrack } from "../interest/interest-tile.ts";
import type { Track } from "../tracks/track.ts";
import type { Authority } from "./authority.ts";
import { OwnerFeed } from "./owner-feed.ts";
import { PrivateGroup } from "./private-group.ts";
import type { ReplicationState } from "./replication-state.ts";
import { TerrainFeed } from "./terrain-feed.ts";

const PRIVATE_CHANNELS = { near: "private-near", owned: "owned", wide: "private-wide" } as const;
/** Bits of a private part that tells nothing: the flags for the view, entries, private block and events. */
const EMPTY_BITS = 4;

/** Why a frame does not build on the last. A number is that of the client's request. */
export type FreshStart = "welcome" | "caught-up" | number;

/** The index of the first of `tiles`, which are row by row, that is in row `y` or a later one. */
function firstFromRow(tiles: readonly InterestTile[], y: number): number {
  let low = 0;
  for (let high = tiles.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (tiles[middle].y < y) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Writes one client's private part of each frame. */
export class FrameFeed {
  readonly terrain: TerrainFeed;
  readonly interest: InterestSet;
  /** Events that must arrive even if frames are dropped, waiting for the next one. */
  readonly mail = new BitWriter();
  private readonly state: ReplicationState;
  private readonly authority: Authority;
  private readonly hides: (id: number) => boolean;
  readonly owner: OwnerFeed;
  /** Most clients have nothing of these in most frames, and then no object is read to find that out. */
  private privates: PrivateGroup | undefined;
  private wanted: Track[] | undefined;
  private wantsTerrain = false;
  private number: number;
  private lastTick = 0;

  constructor(state: ReplicationState, authority: Authority, hides: (id: number) => boolean) {
    this.state = state;
    this.authority = authority;
    this.hides = hides;
    // Not 0, so that a client that misses the welcome does not take these frames for its last zone's.
    this.number = hashIntegers(state.host.clock.tick, 0) % FRAME_NUMBERS;
    this.terrain = new TerrainFeed(state.chunks);
    this.interest = new InterestSet(state.near, (tile) => this.terrain.unwant(tile));
    this.owner = new OwnerFeed(state, authority, hides);
  }

  /** Asks the game's rule what this client may see. It comes first, since a rule might do anything. */
  chooseHideable(): void {
    const { authority } = this;
    const wanted: Track[] = [];
    const ship = this.state.host.ships.riders.get(authority.slot)?.level.slot;
    const offer = (track: Track): void => {
      const isOwn = authority.mayOrder(track.slot) || track.slot === ship;
      if (!track.gone && (isOwn || !track.kind.hideable || !this.hides(track.id))) wanted.push(track);
    };
    for (const tile of this.interest.cover.tiles) tile.hideable.members.forEach(offer);
    this.state.wide.hideable.members.forEach(offer);
    this.wanted = wanted;
  }

  /** Undefined while all is still. A fresh frame relies on nothing before it but the terrain. */
  nextPart(start: FreshStart | undefined): Bits | undefined {
    const { state, interest, mail } = this;
    const { ownPart: out, wide } = state;
    const { tick, tickRate } = state.host.clock;
    const fresh = start !== undefined;
    out.rewind();
    if (start === "welcome") writeWelcome(out, state.settings.welcome);
    this.writeHeader(out, start);
    const headerEnd = out.length;
    if (out.flag(fresh || interest.moved)) writeValue(out, VIEW, interest.view);
    if (fresh || interest.moved) this.writeWholeView(fresh);
    else this.writeNewsInView();
    for (const track of fresh ? wide.shared.members : wide.arrivals) this.enter(track, "wide");
    this.writePrivates(out, fresh);
    this.owner.write(out, fresh);
    this.wantsTerrain &&= this.terrain.write(out, interest.view, interest.cover.tiles.length);
    if (mail.length > 0) out.append(mail.since(0));
    mail.rewind();
    out.flag(false);

    if (out.length === headerEnd + EMPTY_BITS && tick - this.lastTick < tickRate && this.isStill()) return undefined;
    this.number = (this.number + 1) % FRAME_NUMBERS;
    this.lastTick = tick;
    return out.since(0);
  }

  private writeHeader(out: BitWriter, start: FreshStart | undefined): void {
    const { frameTicks } = this.state.settings.welcome;
    const { tick } = this.state.host.clock;
    out.flag(true);
    out.bits(this.number, FRAME_NUMBER_BITS);
    if (out.flag(start !== undefined)) {
      out.uint(typeof start === "number" ? start : 0);
      out.whole(tick);
    } else out.uint((tick - this.lastTick) / frameTicks - 1);
  }

  /** Whether nothing is going on that the client may know of. */
  private isStill(): boolean {
    const { wide, host } = this.state;
    const isBusy = (tile: InterestTile): boolean => tile.busy || tile.runsUntil > host.clock.tick;
    return (
      !wide.busy && !wide.block && (this.privates?.hasOnlyRiders ?? true) && !this.interest.cover.tiles.some(isBusy)
    );
  }

  private writeWholeView(fresh: boolean): void {
    const { lastCover, cover } = this.interest;
    for (const tile of cover.tiles) {
      if (fresh || !lastCover.has(tile.x, tile.y)) {
        this.wantTerrain(tile);
        this.enterNew(tile.shared.members, fresh);
      } else if (tile.hasNews) this.writeNews(tile);
    }
  }

  /** A view that has not moved needs only the tiles with news in its rows, which are usually the fewer. */
  private writeNewsInView(): void {
    const { cover } = this.interest;
    const { news } = this.state;
    const start = firstFromRow(news, cover.top);
    const end = firstFromRow(news, cover.bottom + 1);
    if (end - start > cover.tiles.length) this.writeWholeView(false);
    else for (let i = start; i < end; i++) if (cover.has(news[i].x, news[i].y)) this.writeNews(news[i]);
  }

  private writeNews(tile: InterestTile): void {
    if (this.state.edited.size > 0 && this.state.edited.has(tile)) this.wantTerrain(tile);
    this.enterNew(tile.arrivals, false);
  }

  private wantTerrain(tile: InterestTile): void {
    this.terrain.want(tile);
    this.wantsTerrain = true;
  }

  /** Leaves out those that the client has followed here from another tile. */
  private enterNew(tracks: readonly NearTrack[], fresh: boolean): void {
    const { tick } = this.state.host.clock;
    for (const track of tracks) {
      const from: InterestTile | undefined = track.arrivedAt === tick && !fresh ? track.cameFrom : undefined;
      if (!from || !this.interest.lastCover.has(from.x, from.y)) this.enter(track, "near");
    }
  }

  /** Writes the private entries, the end of all entries, and the private block. */
  private writePrivates(out: BitWriter, fresh: boolean): void {
    const { state } = this;
    let { wanted } = this;
    this.wanted = undefined;
    this.owner.gather();
    for (const slot of this.owner.slots) {
      const tile = state.near.trackOf(slot)?.tile;
      if (tile && this.interest.cover.has(tile.x, tile.y)) continue;
      wanted ??= [];
      wanted.push(state.owned.trackAt(slot, state.host.clock.tick));
    }
    if (fresh) this.privates = undefined;
    if (!wanted?.length && !this.privates) {
      out.bits(0, 2);
      return;
    }
    const privates = this.privates ?? new PrivateGroup(state);
    privates.admit(wanted ?? [], (track) => this.enter(track, PRIVATE_CHANNELS[track.tier]));
    out.flag(false);
    privates.write(out);
    this.privates = privates.size > 0 ? privates : undefined;
  }

  private enter(track: Track, channel: Channel): void {
    const { ownPart: out, encoder, host } = this.state;
    const { view } = this.interest;
    const motion = track.baselineAt(host.clock.tick);
    out.flag(true);
    out.unary(CHANNELS.indexOf(channel));
    const tileX = homeTile(motion, motion.x) - tileOf(view?.x ?? 0);
    out.pair(tileX, homeTile(motion, motion.y) - tileOf(view?.y ?? 0), HOME_TILE_ORDER);
    out.append(encoder.entryOf(track));
  }
}
