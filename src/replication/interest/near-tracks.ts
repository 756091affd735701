import { grown } from "../../base/columns.ts";
import { length } from "../../base/point.ts";
import { NO_ROW, SlotRows } from "../../base/slot-rows.ts";
import { SlotSet } from "../../base/slot-set.ts";
import type { Pose } from "../../protocol/predictor.ts";
import { tileOf } from "../../protocol/view.ts";
import { ABOARD, FAR, SHIP } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";
import type { Ships } from "../../sim/ships/ships.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { StraightRuns } from "../tracks/straight-runs.ts";
import type { TrackEncoder } from "../tracks/track-encoder.ts";
import { MARK_SLACK } from "./horizon.ts";
import { InterestTile, NearTrack } from "./interest-tile.ts";
import type { GroupChanges } from "./shared-group.ts";

/** Metres. A longer jump leaves and enters, so that the watchers of one end learn nothing of the other. */
export const LONGEST_JUMP = 48;

/** The watched tiles and the tracks in them. An entity that is in no such tile has no track and costs nothing. */
export class NearTracks {
  private readonly population: Population;
  private readonly encoder: TrackEncoder;
  private readonly ships: Ships;
  private readonly changes: GroupChanges;
  private readonly runs: StraightRuns;
  private readonly tiles = new Map<number, InterestTile>();
  /** A view among a million travellers must not cost a column for all of them. */
  private readonly rows = new SlotRows();
  /** By row. */
  private readonly tracks: (NearTrack | undefined)[] = [];
  /** By row, its track's mark again: every mover's is looked at in every frame. */
  private marks = new Float64Array(0);
  /** Slots whose tracks must be checked in the next frame. */
  private readonly active = new SlotSet();
  /** Tiles that have gained their first watcher or lost their last since the last frame. */
  private readonly opened: InterestTile[] = [];
  private readonly deserted: InterestTile[] = [];
  /** The private tracks whose removal is in this frame, and all those whose removal is in the next. */
  private readonly leaving: NearTrack[] = [];
  private readonly forgotten: NearTrack[] = [];

  constructor(population: Population, ships: Ships, encoder: TrackEncoder, changes: GroupChanges) {
    this.changes = changes;
    this.ships = ships;
    this.population = population;
    this.encoder = encoder;
    this.runs = new StraightRuns(population.table);
  }

  trackOf(slot: number): NearTrack | undefined {
    const row = this.rows.of(slot);
    return row === NO_ROW ? undefined : this.tracks[row];
  }

  tileOf(slot: number): InterestTile | undefined {
    return this.trackOf(slot)?.tile;
  }

  tileAt(x: number, y: number): InterestTile | undefined {
    return this.tiles.get(chunkKey(tileOf(x), tileOf(y)));
  }

  /** A tile that has a watcher. */
  watched(tileX: number, tileY: number): InterestTile {
    return this.tiles.get(chunkKey(tileX, tileY)) as InterestTile;
  }

  watch(tileX: number, tileY: number): InterestTile {
    const key = chunkKey(tileX, tileY);
    let tile = this.tiles.get(key);
    if (!tile) {
      tile = new InterestTile(tileX, tileY, key);
      this.tiles.set(key, tile);
      this.opened.push(tile);
    }
    tile.watchers++;
    return tile;
  }

  unwatch(tile: InterestTile): void {
    if (--tile.watchers === 0) this.deserted.push(tile);
  }

  forget(slot: number): void {
    const track = this.trackOf(slot);
    if (!track) return;
    this.detach(track);
    this.forgotten.push(track);
  }

  /** Brings every tile's members and their records to this frame. `dirty` holds the slots that changed since the last. */
  update(tick: number, dirty: SlotSet): void {
    for (const track of this.forgotten.splice(0)) if (track.tile) this.dismiss(track, tick);
    this.advanceAll(tick, dirty);
    // Not sooner: a client follows an entity out of a tile in the very frame that it stops watching the tile.
    for (const tile of this.deserted.splice(0)) if (tile.watchers === 0) this.close(tile, dirty);
    this.adoptAll(tick, dirty);
    for (const tile of this.opened.splice(0)) if (tile.watchers > 0) this.fill(tile, tick);
  }

  /** After every client has had its frame. */
  finish(): void {
    for (const track of this.leaving.splice(0)) track.tile?.hideable.delete(track);
  }

  /** Has the next frame look closely at an entity, for a change that its table row does not show. */
  alert(slot: number): void {
    const row = this.rows.of(slot);
    if (row !== NO_ROW) this.runs.end(row);
  }

  private advanceAll(tick: number, dirty: SlotSet): void {
    const { active, rows, tracks, runs } = this;
    for (let i = 0; i < dirty.size; i++) if (rows.of(dirty.members[i]) !== NO_ROW) active.add(dirty.members[i]);
    active.tidy();
    // Backwards, since deleting moves the last member into the gap.
    for (let i = active.size - 1; i >= 0; i--) {
      const slot = active.members[i];
      const row = rows.of(slot);
      if (!runs.holds(row, slot, tick)) this.advance(tracks[row] as NearTrack, tick, dirty);
    }
  }

  private adoptAll(tick: number, dirty: SlotSet): void {
    const { x, y } = this.population.table;
    for (let i = 0; i < dirty.size; i++) {
      const slot = dirty.members[i];
      const row = this.rows.of(slot);
      if (row === NO_ROW) this.adopt(slot, tick, false);
      else {
        const dx = x[slot] - this.marks[2 * row];
        const dy = y[slot] - this.marks[2 * row + 1];
        if (dx * dx + dy * dy > MARK_SLACK * MARK_SLACK) this.mark(this.tracks[row] as NearTrack);
      }
    }
  }

  private mark(track: NearTrack): void {
    const { slot } = track;
    const row = this.rows.of(slot);
    const { x, y } = this.population.table;
    this.changes.mark(track, x[slot], y[slot]);
    if (2 * row >= this.marks.length) this.marks = grown(this.marks, 2 * row + 2);
    this.marks[2 * row] = track.markX;
    this.marks[2 * row + 1] = track.markY;
  }

  private advance(track: NearTrack, tick: number, dirty: SlotSet): void {
    const { table } = this.population;
    const { slot } = track;
    const pose = this.encoder.predict(track);
    const off = track.deck ? 0 : length(table.x[slot] - pose.x, table.y[slot] - pose.y);
    if (!this.file(track, pose, tick)) this.detach(track);
    else if (table.has(slot, FAR) || this.encoder.hasCrossed(track) || off > LONGEST_JUMP) {
      this.detach(track);
      this.dismiss(track, tick);
    } else {
      if (!this.encoder.check(track)) this.active.delete(slot);
      this.settle(track, pose, tick);
      return;
    }
    dirty.add(slot);
  }

  /** After a check: queues its record, or begins a straight run. */
  private settle(track: NearTrack, pose: Pose, tick: number): void {
    const tile = track.tile as InterestTile;
    const corrected = track.recordAt === tick;
    const row = this.rows.of(track.slot);
    const until = corrected ? tick : this.runs.begin(row, track, pose, tick);
    if (corrected) this.runs.end(row);
    if (track.isPrivate) return;
    if (corrected) this.changes.noteRecord(track);
    this.changes.keepBusy(tile, Math.ceil(until));
  }

  /** Puts a track in the tile of its prediction, as clients do, or a rider in its ship's. False if nobody watches that. */
  private file(track: NearTrack, pose: Pose, tick: number): boolean {
    const x = track.deck ? track.deck.x : pose.x;
    const y = track.deck ? track.deck.y : pose.y;
    const from = track.tile;
    // Even the timing of frames must not give a hidden entity away.
    if (from && !track.kind.hideable) this.changes.keepBusy(from, tick + 1);
    if (from && tileOf(x) === from.x && tileOf(y) === from.y) return true;
    if (track.isPrivate) from?.hideable.delete(track);
    else this.changes.depart(track);
    const tile = this.tileAt(x, y);
    track.tile = tile;
    if (!tile) return false;
    if (track.isPrivate) tile.hideable.add(track);
    else {
      this.changes.arrive(track, tile, from);
      this.changes.keepBusy(tile, tick + 1);
    }
    return true;
  }

  private dismiss(track: NearTrack, tick: number): void {
    if (!this.file(track, this.encoder.predict(track), tick)) return;
    this.encoder.remove(track);
    if (track.isPrivate) this.leaving.push(track);
    else this.changes.noteRecord(track);
  }

  private detach({ slot }: NearTrack): void {
    const row = this.rows.of(slot);
    this.tracks[row] = undefined;
    this.runs.end(row);
    this.rows.delete(slot);
    this.active.delete(slot);
  }

  private adopt(slot: number, tick: number, nearTile: boolean): void {
    const { table } = this.population;
    if (this.trackOf(slot) || table.has(slot, FAR)) return;
    const deck = table.has(slot, ABOARD) ? this.ships.riders.get(slot)?.level : undefined;
    if (!(nearTile || this.tileAt(deck?.x ?? table.x[slot], deck?.y ?? table.y[slot]))) return;
    const track = this.encoder.create(NearTrack, slot, "near");
    const pose = this.encoder.predict(track);
    const tile = this.tileAt(deck?.x ?? pose.x, deck?.y ?? pose.y);
    if ((track.isPrivate ? tile?.hideable : tile)?.has(track.id)) {
      // It was removed and put back since the last frame. It waits, so that no two members have the same id.
      this.population.touched.add(slot);
      return;
    }
    if (!this.file(track, pose, tick)) return;
    this.tracks[this.rows.add(slot)] = track;
    this.mark(track);
    this.active.add(slot);
    if (table.has(slot, SHIP))
      for (const rider of this.ships.decks.get(slot)?.riders ?? []) this.adopt(rider, tick, true);
  }

  private fill(tile: InterestTile, tick: number): void {
    const found: number[] = [];
    const [left, top] = [tile.x * CHUNK_SIZE, tile.y * CHUNK_SIZE];
    // Rounding can put an entity's prediction over the border of its true tile.
    this.population.grid.collect(left - 1, top - 1, left + CHUNK_SIZE + 1, top + CHUNK_SIZE + 1, found);
    const { x, y } = this.population.table;
    const off = (at: number, low: number): boolean => Math.abs(at - low - CHUNK_SIZE / 2) > CHUNK_SIZE / 2 + 1;
    for (const slot of found) if (!off(x[slot], left) && !off(y[slot], top)) this.adopt(slot, tick, true);
  }

  private close(tile: InterestTile, dirty: SlotSet): void {
    if (this.tiles.get(tile.key) !== tile) return;
    this.tiles.delete(tile.key);
    for (const track of [...tile.members, ...tile.hideable.members]) {
      track.tile = track.group = undefined;
      if (this.trackOf(track.slot) !== track) continue;
      this.detach(track);
      dirty.add(track.slot);
    }
  }
}
