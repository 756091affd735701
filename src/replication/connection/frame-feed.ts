import { hashIntegers } from "../../base/random.ts";
import { homeCell } from "../../protocol/baseline.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { CHANNELS, type Channel, FRAME_NUMBER_BITS, FRAME_NUMBERS, HOME_CELL_ORDER } from "../../protocol/frame.ts";
import { writeValue } from "../../protocol/values/value-codec.ts";
import { cellOf, VIEW } from "../../protocol/view.ts";
import { writeWelcome } from "../../protocol/welcome.ts";
import { InterestSet } from "../interest/interest-set.ts";
import type { Cell } from "../interest/interest-tile.ts";
import type { ReplicationState } from "../replication-state.ts";
import { PrivateGroup } from "../tracks/private-group.ts";
import type { Track } from "../tracks/track.ts";
import { OwnerFeed } from "./owner-feed.ts";
import type { Seat } from "./seat.ts";
import { TerrainFeed } from "./terrain-feed.ts";

const PRIVATE_CHANNELS = { near: "private-near", owned: "owned", wide: "private-wide" } as const;
/** Bits of a private part that tells nothing: the flags for the view, entries, private block and events. */
const EMPTY_BITS = 4;

/** Why a frame does not build on the last. A number is that of the client's request. */
export type FreshStart = "welcome" | "caught-up" | number;

/** The index of the first of `cells`, which are row by row, that is in row `y` or a later one. */
function firstFromRow(cells: readonly Cell[], y: number): number {
  let low = 0;
  for (let high = cells.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (cells[middle].y < y) low = middle + 1;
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
  private readonly stage: ReplicationState;
  private readonly seat: Seat;
  private readonly hides: (id: number) => boolean;
  private readonly owner: OwnerFeed;
  /** Most clients have nothing of these in most frames, and then no object is read to find that out. */
  private privates: PrivateGroup | undefined;
  private wanted: Track[] | undefined;
  private wantsTerrain = false;
  private number: number;
  private lastTick = 0;

  constructor(stage: ReplicationState, seat: Seat, hides: (id: number) => boolean) {
    this.stage = stage;
    this.seat = seat;
    this.hides = hides;
    // Not 0, so that a client that misses the welcome does not take these frames for its last zone's.
    this.number = hashIntegers(stage.host.clock.tick, 0) % FRAME_NUMBERS;
    this.terrain = new TerrainFeed(stage.chunks);
    this.interest = new InterestSet(stage.near, this.terrain);
    this.owner = new OwnerFeed(stage, seat);
  }

  /** Asks the game's rule what this client may see. It comes first, since a rule might do anything. */
  chooseHideable(): void {
    const { seat } = this;
    const wanted: Track[] = [];
    const offer = (track: Track): void => {
      if (!track.gone && (seat.mayOrder(track.slot) || !this.hides(track.id))) wanted.push(track);
    };
    for (const cell of this.interest.cover.cells) cell.hideable.members.forEach(offer);
    this.stage.wide.hideable.members.forEach(offer);
    this.wanted = wanted;
  }

  /** Undefined while all is still. A fresh frame relies on nothing before it but the terrain. */
  nextPart(start: FreshStart | undefined): Bits | undefined {
    const { stage, interest, mail } = this;
    const { ownPart: out, wide } = stage;
    const { tick, tickRate } = stage.host.clock;
    const fresh = start !== undefined;
    out.rewind();
    if (start === "welcome") writeWelcome(out, stage.settings.welcome);
    this.writeHeader(out, start);
    const headerEnd = out.length;
    if (out.flag(fresh || interest.moved)) writeValue(out, VIEW, interest.view);
    if (fresh || interest.moved) this.writeWholeView(fresh);
    else this.writeNewsInView();
    for (const track of fresh ? wide.shared.members : wide.arrivals) this.enter(track, "wide");
    this.writePrivates(out, fresh);
    this.owner.write(out, fresh);
    this.wantsTerrain &&= this.terrain.write(out, interest.view, interest.cover.cells.length);
    if (mail.length > 0) out.append(mail.since(0));
    mail.rewind();
    out.flag(false);

    if (out.length === headerEnd + EMPTY_BITS && tick - this.lastTick < tickRate && this.isStill()) return undefined;
    this.number = (this.number + 1) % FRAME_NUMBERS;
    this.lastTick = tick;
    return out.since(0);
  }

  private writeHeader(out: BitWriter, start: FreshStart | undefined): void {
    const { frameTicks } = this.stage.settings.welcome;
    const { tick } = this.stage.host.clock;
    out.flag(true);
    out.bits(this.number, FRAME_NUMBER_BITS);
    if (out.flag(start !== undefined)) {
      out.uint(typeof start === "number" ? start : 0);
      out.whole(tick);
    } else out.uint((tick - this.lastTick) / frameTicks - 1);
  }

  /** Whether nothing is going on that the client may know of. */
  private isStill(): boolean {
    const { wide, host } = this.stage;
    const isBusy = (cell: Cell): boolean => cell.busy || cell.cruisedUntil > host.clock.tick;
    return !wide.busy && !wide.block && !this.privates && !this.interest.cover.cells.some(isBusy);
  }

  private writeWholeView(fresh: boolean): void {
    const { lastCover, cover } = this.interest;
    for (const cell of cover.cells) {
      if (fresh || !lastCover.has(cell.x, cell.y)) {
        this.wantTerrain(cell);
        this.enterNew(cell.shared.members, fresh);
      } else if (cell.hasNews) this.writeNews(cell);
    }
  }

  /** A view that has not moved needs only the cells with news in its rows, which are usually the fewer. */
  private writeNewsInView(): void {
    const { cover } = this.interest;
    const { news } = this.stage;
    const start = firstFromRow(news, cover.top);
    const end = firstFromRow(news, cover.bottom + 1);
    if (end - start > cover.cells.length) this.writeWholeView(false);
    else for (let i = start; i < end; i++) if (cover.has(news[i].x, news[i].y)) this.writeNews(news[i]);
  }

  private writeNews(cell: Cell): void {
    if (this.stage.edited.size > 0 && this.stage.edited.has(cell)) this.wantTerrain(cell);
    this.enterNew(cell.arrivals, false);
  }

  private wantTerrain(cell: Cell): void {
    this.terrain.want(cell);
    this.wantsTerrain = true;
  }

  /** Leaves out those that the client has followed here from another cell. */
  private enterNew(tracks: readonly Track[], fresh: boolean): void {
    const { tick } = this.stage.host.clock;
    for (const track of tracks) {
      const from: Cell | undefined = track.arrivedAt === tick && !fresh ? track.cameFrom : undefined;
      if (!from || !this.interest.lastCover.has(from.x, from.y)) this.enter(track, "cell");
    }
  }

  /** Writes the private entries, the end of all entries, and the private block. */
  private writePrivates(out: BitWriter, fresh: boolean): void {
    const { stage } = this;
    let { wanted } = this;
    this.wanted = undefined;
    this.owner.gather();
    for (const slot of this.owner.slots) {
      const cell = stage.near.trackOf(slot)?.cell;
      if (cell && this.interest.cover.has(cell.x, cell.y)) continue;
      wanted ??= [];
      wanted.push(stage.owned.trackAt(slot, stage.host.clock.tick));
    }
    if (fresh) this.privates = undefined;
    if (!wanted?.length && !this.privates) {
      out.bits(0, 2);
      return;
    }
    const privates = this.privates ?? new PrivateGroup(stage);
    privates.admit(wanted ?? [], (track) => this.enter(track, PRIVATE_CHANNELS[track.tier]));
    out.flag(false);
    privates.write(out);
    this.privates = privates.size > 0 ? privates : undefined;
  }

  private enter(track: Track, channel: Channel): void {
    const { ownPart: out, encoder, host } = this.stage;
    const { view } = this.interest;
    const motion = track.baselineAt(host.clock.tick);
    out.flag(true);
    out.unary(CHANNELS.indexOf(channel));
    const cellX = homeCell(motion, motion.x) - cellOf(view?.x ?? 0);
    out.pair(cellX, homeCell(motion, motion.y) - cellOf(view?.y ?? 0), HOME_CELL_ORDER);
    out.append(encoder.entryOf(track));
  }
}
