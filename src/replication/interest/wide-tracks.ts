import { length } from "../../base/point.ts";
import type { SlotSet } from "../../base/slot-set.ts";
import { DRIVEN, FAR } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";
import type { SentKind } from "../options.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";
import { TrackGroup } from "../tracks/track-group.ts";
import { type GroupChanges, SharedGroup, SharedTrack } from "./shared-group.ts";

/** Metres that one may stray from its mark, which only says whom a client over its budget loses first. */
const MARK_SLACK = 32;

/** The coarse tracks of the entities that are seen across the zone. */
export class WideTracks {
  readonly shared = new SharedGroup();
  readonly hideable = new TrackGroup<SharedTrack>();
  private readonly changes: GroupChanges;
  private readonly population: Population;
  private readonly kinds: readonly SentKind[];
  private readonly encoder: TrackEncoder;
  private readonly tracks = new Map<number, SharedTrack>();
  private readonly active = new Set<SharedTrack>();
  private readonly leaving: SharedTrack[] = [];

  constructor(population: Population, kinds: readonly SentKind[], encoder: TrackEncoder, changes: GroupChanges) {
    this.changes = changes;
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
    const { encoder, population, active, changes } = this;
    const { x, y } = population.table;
    for (let i = 0; i < dirty.size; i++) if (this.isWide(dirty.members[i])) this.wake(dirty.members[i]);
    for (const track of active) {
      if (track.checkedAt === tick) continue;
      population.settle(track.slot);
      const { moving } = encoder.predict(track);
      if (!encoder.check(track) && !population.table.has(track.slot, FAR)) active.delete(track);
      const { slot, markX, markY } = track;
      if (length(x[slot] - markX, y[slot] - markY) > MARK_SLACK) changes.mark(track, x[slot], y[slot]);
      if (track.isPrivate) continue;
      if (moving) changes.keepBusy(this.shared, tick + 1);
      if (track.recordAt === tick) changes.noteRecord(track);
    }
    for (const track of this.leaving) {
      encoder.remove(track);
      if (!track.isPrivate) changes.noteRecord(track);
    }
  }

  finish(): void {
    for (const track of this.leaving.splice(0)) if (track.isPrivate) this.hideable.delete(track);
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
      const { x, y } = this.population.table;
      track = this.encoder.create(SharedTrack, slot, "wide");
      if (track.isPrivate) this.hideable.add(track);
      else this.changes.arrive(track, this.shared, undefined);
      this.changes.mark(track, x[slot], y[slot]);
    }
    this.tracks.set(slot, track);
    this.active.add(track);
  }
}
