import { setDense } from "../../base/columns.ts";
import { length } from "../../base/point.ts";
import { SlotSet } from "../../base/slot-set.ts";
import type { Pose } from "../../protocol/motion.ts";
import { cellOf } from "../../protocol/view.ts";
import { FAR } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import { Cell } from "../interest/interest-tile.ts";
import { Cruises } from "./cruises.ts";
import type { Track } from "./track.ts";
import type { TrackEncoder } from "./track-encoder.ts";

/** Metres. A longer jump leaves and enters, so that the watchers of one end learn nothing of the other. */
const LONGEST_JUMP = 48;

/** The watched cells and the tracks in them. An entity that is in no such cell has no track and costs nothing. */
export class NearTracks {
  private readonly population: Population;
  private readonly encoder: TrackEncoder;
  private readonly cruises: Cruises;
  private readonly cells = new Map<number, Cell>();
  private readonly tracks: (Track | undefined)[] = [];
  /** Slots whose tracks must be checked in the next frame. */
  private readonly active = new SlotSet();
  /** Cells that have gained their first watcher or lost their last since the last frame. */
  private readonly opened: Cell[] = [];
  private readonly deserted: Cell[] = [];
  private readonly busy: Cell[] = [];
  private readonly changed = new Set<Cell>();
  /** Tracks whose removal is in this frame, or in the next. */
  private readonly leaving: Track[] = [];
  private readonly forgotten: Track[] = [];

  constructor(population: Population, encoder: TrackEncoder) {
    this.population = population;
    this.encoder = encoder;
    this.cruises = new Cruises(population.table);
  }

  trackOf(slot: number): Track | undefined {
    return this.tracks[slot];
  }

  cellAt(x: number, y: number): Cell | undefined {
    return this.cells.get(chunkKey(cellOf(x), cellOf(y)));
  }

  watch(cellX: number, cellY: number): Cell {
    const key = chunkKey(cellX, cellY);
    let cell = this.cells.get(key);
    if (!cell) {
      cell = new Cell(cellX, cellY, key);
      this.cells.set(key, cell);
      this.opened.push(cell);
    }
    cell.watchers++;
    return cell;
  }

  unwatch(cell: Cell): void {
    if (--cell.watchers === 0) this.deserted.push(cell);
  }

  forget(slot: number): void {
    const track = this.tracks[slot];
    if (!track) return;
    this.detach(track);
    this.forgotten.push(track);
  }

  /** Brings every cell's members and block to this frame. `dirty` holds the slots that changed since the last. */
  update(tick: number, dirty: SlotSet): void {
    const { encoder } = this;
    for (const track of this.forgotten.splice(0)) if (track.cell) this.dismiss(track, tick);
    this.advanceAll(tick, dirty);
    // Not sooner: a client follows an entity out of a cell in the very frame that it stops watching the cell.
    for (const cell of this.deserted.splice(0)) if (cell.watchers === 0) this.close(cell, dirty);
    this.adoptAll(tick, dirty);
    for (const cell of this.opened.splice(0)) if (cell.watchers > 0) this.fill(cell, tick);
    for (const cell of this.busy) cell.occupied = cell.shared.members.length > 0;
    for (const cell of this.changed) cell.block = cell.shared.blockAt(tick, encoder.arena);
  }

  /** After every client has had its frame. */
  finish(): void {
    for (const track of this.leaving.splice(0)) track.cell?.groupOf(track).delete(track);
    for (const cell of this.busy.splice(0)) {
      cell.busy = cell.hasNews = false;
      cell.block = undefined;
      cell.occupied = cell.shared.members.length > 0;
      if (cell.arrivals.length > 0) cell.arrivals.length = 0;
    }
    this.changed.clear();
  }

  /** The cells that have news in this frame, row by row. */
  withNews(): Cell[] {
    return this.busy.filter(({ hasNews }) => hasNews).sort((a, b) => a.y - b.y || a.x - b.x);
  }

  wake(cell: Cell): void {
    if (!cell.busy) this.busy.push(cell);
    cell.busy = true;
  }

  /** Has the next frame look closely at an entity, for a change that its table row does not show. */
  alert(slot: number): void {
    this.cruises.end(slot);
  }

  private advanceAll(tick: number, dirty: SlotSet): void {
    const { active, tracks, cruises } = this;
    for (let i = 0; i < dirty.size; i++) if (tracks[dirty.members[i]] !== undefined) active.add(dirty.members[i]);
    // Backwards, since deleting moves the last member into the gap.
    for (let i = active.size - 1; i >= 0; i--) {
      const slot = active.members[i];
      if (!cruises.holds(slot, tick)) this.advance(tracks[slot] as Track, tick, dirty);
    }
  }

  private adoptAll(tick: number, dirty: SlotSet): void {
    for (let i = 0; i < dirty.size; i++)
      if (this.tracks[dirty.members[i]] === undefined) this.adopt(dirty.members[i], tick, false);
  }

  private advance(track: Track, tick: number, dirty: SlotSet): void {
    const { table } = this.population;
    const { slot } = track;
    const pose = this.encoder.predict(track);
    if (!this.file(track, pose, tick)) this.detach(track);
    else if (table.has(slot, FAR) || length(table.x[slot] - pose.x, table.y[slot] - pose.y) > LONGEST_JUMP) {
      this.detach(track);
      this.dismiss(track, tick);
    } else {
      if (!this.encoder.check(track)) this.active.delete(slot);
      this.settle(track, pose, tick);
      return;
    }
    dirty.add(slot);
  }

  /** After a check: queues its record, or lets it cruise. */
  private settle(track: Track, pose: Pose, tick: number): void {
    const cell = track.cell as Cell;
    const corrected = track.recordAt === tick;
    const until = corrected ? tick : this.cruises.begin(track, pose, tick);
    if (corrected) this.cruises.end(track.slot);
    if (track.kind.hideable) return;
    if (corrected) this.changed.add(cell);
    cell.cruisedUntil = Math.max(cell.cruisedUntil, Math.ceil(until));
  }

  /** Puts a track in the cell of its prediction, as clients do. False if nobody watches that cell. */
  private file(track: Track, { x, y }: Pose, tick: number): boolean {
    const from = track.cell;
    // Even the timing of frames must not give a hidden entity away.
    if (from && !track.kind.hideable) this.wake(from);
    if (from && cellOf(x) === from.x && cellOf(y) === from.y) return true;
    from?.groupOf(track).delete(track);
    const cell = this.cellAt(x, y);
    track.cell = cell;
    if (!cell) return false;
    track.cameFrom = from;
    track.arrivedAt = tick;
    cell.groupOf(track).add(track);
    if (track.kind.hideable) return true;
    cell.arrivals.push(track);
    cell.hasNews = true;
    this.wake(cell);
    return true;
  }

  private dismiss(track: Track, tick: number): void {
    if (!this.file(track, this.encoder.predict(track), tick)) return;
    this.encoder.remove(track);
    if (!track.kind.hideable) this.changed.add(track.cell as Cell);
    this.leaving.push(track);
  }

  private detach(track: Track): void {
    this.tracks[track.slot] = undefined;
    this.active.delete(track.slot);
    this.cruises.end(track.slot);
  }

  private adopt(slot: number, tick: number, nearCell: boolean): void {
    const { table } = this.population;
    if (this.tracks[slot] || table.has(slot, FAR) || !(nearCell || this.cellAt(table.x[slot], table.y[slot]))) return;
    const track = this.encoder.create(slot, "near");
    const pose = this.encoder.predict(track);
    if (this.cellAt(pose.x, pose.y)?.groupOf(track).has(track.id)) {
      // It was removed and put back since the last frame. It waits, so that no two members have the same id.
      this.population.touched.add(slot);
      return;
    }
    if (!this.file(track, pose, tick)) return;
    setDense(this.tracks, slot, track);
    this.active.add(slot);
  }

  private fill(cell: Cell, tick: number): void {
    const found: number[] = [];
    const [left, top] = [cell.x * CHUNK_SIZE, cell.y * CHUNK_SIZE];
    // Rounding can put an entity's prediction over the border of its true cell.
    this.population.grid.collect(left - 1, top - 1, left + CHUNK_SIZE + 1, top + CHUNK_SIZE + 1, found);
    const { x, y } = this.population.table;
    const off = (at: number, low: number): boolean => Math.abs(at - low - CHUNK_SIZE / 2) > CHUNK_SIZE / 2 + 1;
    for (const slot of found) if (!off(x[slot], left) && !off(y[slot], top)) this.adopt(slot, tick, true);
  }

  private close(cell: Cell, dirty: SlotSet): void {
    if (this.cells.get(cell.key) !== cell) return;
    this.cells.delete(cell.key);
    for (const track of [...cell.shared.members, ...cell.hideable.members]) {
      track.cell = undefined;
      if (this.tracks[track.slot] !== track) continue;
      this.detach(track);
      dirty.add(track.slot);
    }
  }
}
