import type { SlotSet } from "../../base/slot-set.ts";
import type { Bits } from "../../protocol/bits/bit-writer.ts";
import type { SharedBlock } from "../../protocol/frame-assembly.ts";
import { DRIVEN, FAR } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";
import type { SentKind } from "../options.ts";
import { Track } from "../tracks/track.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";
import { TrackGroup } from "../tracks/track-group.ts";

/** The coarse tracks of the entities that are seen across the zone. */
export class WideTracks implements SharedBlock {
  readonly occupied = true;
  block: Bits | undefined;
  /** Whether any of `shared` moves. */
  busy = false;
  readonly shared = new TrackGroup();
  readonly arrivals: Track[] = [];
  readonly hideable = new TrackGroup();
  private readonly population: Population;
  private readonly kinds: readonly SentKind[];
  private readonly encoder: TrackEncoder;
  private readonly tracks = new Map<number, Track>();
  private readonly active = new Set<Track>();
  private readonly leaving: Track[] = [];

  constructor(population: Population, kinds: readonly SentKind[], encoder: TrackEncoder) {
    this.population = population;
    this.kinds = kinds;
    this.encoder = encoder;
  }

  isWide(slot: number): boolean {
    const { table } = this.population;
    const { zoneWide } = this.kinds[table.kind[slot]];
    return zoneWide === true || (zoneWide === "when-driven" && table.has(slot, DRIVEN));
  }

  /** For an entity that is removed, or is no longer seen across the zone. */
  forget(slot: number, removed: boolean): void {
    const track = this.tracks.get(slot) ?? this.leaving.find((left) => left.slot === slot && !left.gone);
    if (track) track.gone = removed;
    if (!track || !this.tracks.has(slot)) return;
    this.tracks.delete(slot);
    this.active.delete(track);
    this.leaving.push(track);
  }

  update(tick: number, dirty: SlotSet): void {
    const { encoder, population, active } = this;
    for (let i = 0; i < dirty.size; i++) if (this.isWide(dirty.members[i])) this.wake(dirty.members[i]);
    this.busy = false;
    let changed = this.leaving.length > 0;
    for (const track of active) {
      if (track.checkedAt === tick) continue;
      population.settle(track.slot);
      const { moving } = encoder.predict(track);
      if (!encoder.check(track) && !population.table.has(track.slot, FAR)) active.delete(track);
      this.busy ||= moving && !track.kind.hideable;
      changed ||= track.recordAt === tick;
    }
    for (const track of this.leaving) encoder.remove(track);
    this.block = changed ? this.shared.blockAt(tick, encoder.arena) : undefined;
  }

  finish(): void {
    for (const track of this.leaving.splice(0)) this.groupOf(track).delete(track);
    this.arrivals.length = 0;
  }

  private wake(slot: number): void {
    let track = this.tracks.get(slot);
    // One that was removed and put back since the last frame waits, so that no two members have the same id.
    const returning = track ? -1 : this.leaving.findIndex(({ id }) => id === this.population.table.id[slot]);
    if (returning >= 0 && !this.leaving[returning].gone) [track] = this.leaving.splice(returning, 1);
    else if (returning >= 0) {
      this.population.touched.add(slot);
      return;
    }
    if (!track) {
      track = this.encoder.create(Track, slot, "wide");
      this.groupOf(track).add(track);
      if (!track.kind.hideable) this.arrivals.push(track);
    }
    this.tracks.set(slot, track);
    this.active.add(track);
  }

  private groupOf(track: Track): TrackGroup {
    return track.kind.hideable ? this.hideable : this.shared;
  }
}
