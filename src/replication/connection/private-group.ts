import { length, type Point } from "../../base/point.ts";
import type { Bits } from "../../protocol/bits/bit-writer.ts";
import { CHANNELS } from "../../protocol/frame.ts";
import { tileOf, type ViewArea } from "../../protocol/view.ts";
import { Horizon, sightOf } from "../interest/horizon.ts";
import type { InterestSet } from "../interest/interest-set.ts";
import type { SharedTrack } from "../interest/shared-group.ts";
import type { Track } from "../tracks/track.ts";
import type { Authority } from "./authority.ts";
import type { ReplicationState } from "./replication-state.ts";

const CHANNEL_OF = { near: "private-near", owned: "owned", wide: "private-wide" } as const;

function bitsIn(run: Bits | undefined): number {
  return run ? run.end - run.start : 0;
}

/** The tracks that one client follows by itself: those that can be hidden, riders, and its own beyond its view. */
export class PrivateGroup {
  /** In the order in which the client learned of them. */
  private members: Track[] = [];
  /** Those that this frame is to leave it with, and their distances in metres, which are 0 for its own. */
  private wanted: Track[] = [];
  private distances: number[] = [];
  private readonly state: ReplicationState;
  private readonly horizon = new Horizon();

  constructor(state: ReplicationState) {
    this.state = state;
    this.horizon.reset(state.settings.cadence);
  }

  get isIdle(): boolean {
    return this.members.length === 0 && this.horizon.reach === Infinity;
  }

  /** Frames must not stop while there are any, or their timing would tell when those beside them are hidden. */
  get isRestless(): boolean {
    const { tick } = this.state.host.clock;
    const isAtRest = ({ deck, kind, slot }: Track): boolean =>
      deck !== undefined && !kind.hideable && (this.state.near.tileOf(slot)?.busyUntil ?? 0) <= tick;
    return !this.members.every(isAtRest);
  }

  /** Wants the hideable ones and riders that are in sight and not hidden. */
  choose({ tiles, view }: InterestSet, eye: Point, authority: Authority, hides: (id: number) => boolean): void {
    const { host, wide } = this.state;
    const { x, y } = host.population.table;
    const ship = host.ships.riders.get(authority.slot)?.level.slot;
    const offer = (track: SharedTrack, sight: number): void => {
      const { slot, deck } = track;
      if (track.gone) return;
      const metres = length((deck ? x[slot] : track.markX) - eye.x, (deck ? y[slot] : track.markY) - eye.y);
      if (authority.mayOrder(slot) || slot === ship) this.want(track);
      else if (metres <= sight && !(track.kind.hideable && hides(track.id))) this.want(track, metres);
    };
    const sight = sightOf(view?.radius ?? 0);
    this.wanted = [];
    this.distances = [];
    for (const tile of tiles) for (const track of tile.hideable.members) offer(track, sight);
    for (const track of wide.hideable.members) offer(track, Infinity);
  }

  want(track: Track, metres = 0): void {
    this.wanted.push(track);
    this.distances.push(metres);
  }

  /** Enters those that are wanted, nearest first within the budget, and removes those that no longer are. */
  write(view: ViewArea | undefined, fresh: boolean): void {
    const { state, horizon, wanted, distances } = this;
    const { encoder, builder, ownPart, settings } = state;
    const { tick } = state.host.clock;
    const knownMark = state.newMark();
    const wantedMark = state.newMark();
    if (fresh) {
      this.members = [];
      horizon.reset(settings.cadence);
    } else horizon.earn(settings.cadence);
    for (const track of this.members) track.mark = knownMark;
    this.moveHorizon(knownMark);
    for (const [i, track] of wanted.entries()) {
      if (distances[i] > horizon.reach) continue;
      if (track.mark !== knownMark) this.enter(track, view);
      track.mark = wantedMark;
    }
    this.members.forEach((track, rank) => {
      if (track.mark !== wantedMark) builder.add(rank, encoder.removal);
      else if (track.recordAt === tick) builder.add(rank, track.record as Bits);
    });
    if (builder.records > 0) {
      builder.write(ownPart.block, this.members.length);
      this.members = this.members.filter(({ mark }) => mark === wantedMark);
    }
    horizon.spend(ownPart.entries.length + ownPart.block.length, settings.cadence);
    this.wanted = [];
    this.distances = [];
  }

  private moveHorizon(knownMark: number): void {
    const { horizon, distances } = this;
    const { encoder, costs, settings, host } = this.state;
    const widens = horizon.mayWiden(settings.cadence);
    costs.clear();
    for (const [i, track] of this.wanted.entries()) {
      if (distances[i] > horizon.reach && !widens) continue;
      const entry = track.mark === knownMark ? undefined : encoder.entryOf(track);
      const record = track.recordAt === host.clock.tick ? track.record : undefined;
      if (entry || record) costs.add(distances[i], bitsIn(entry), bitsIn(record));
    }
    if (widens) horizon.widen(costs, settings.cadence);
    else horizon.narrow(costs, settings.cadence);
  }

  private enter(track: Track, view: ViewArea | undefined): void {
    const { ownPart, encoder } = this.state;
    const { entries: out } = ownPart;
    this.members.push(track);
    out.flag(true);
    out.unary(CHANNELS.indexOf(CHANNEL_OF[track.tier]));
    encoder.writeEntry(out, track, tileOf(view?.x ?? 0), tileOf(view?.y ?? 0));
  }
}
