import type { Clock } from "../../base/clock.ts";
import { grown } from "../../base/columns.ts";
import type { Position } from "../../base/point.ts";
import { FAR } from "../../sim/entities/entity-table.ts";
import type { Population } from "../../sim/entities/population.ts";

// An entry is these numbers. Its place is where the entity was until the entry's tick.
const X = 0;
const Y = 1;
const Z = 2;
/** The number of the same entity's entry before this one. */
const EARLIER = 3;
const ENTRY_SIZE = 4;
const NO_ENTRY = -1;

/** Where entities were during the last second. It logs moves, so that what stands still costs nothing. */
export class PositionHistory {
  /** How far back it reaches. */
  readonly ticks: number;
  private readonly population: Population;
  private readonly clock: Clock;
  /** By slot, an entry's worth: the place at the last tick, NaN if unknown, and the number of the latest entry. */
  private latest = new Float64Array(0);
  private snaps = new Uint8Array(0);
  /** A ring of entries, whose number is a power of two. */
  private log = new Float64Array(64 * ENTRY_SIZE);
  /** By entry, 1 where it was a jump. */
  private jumps = new Uint8Array(64);
  private written = 0;
  /** For each tick in reach, oldest first, how many entries had been written at its end. */
  private readonly ends: number[] = [];
  private lastTick = 0;

  constructor(population: Population, clock: Clock) {
    this.population = population;
    this.clock = clock;
    this.ticks = Math.ceil(clock.tickRate);
  }

  /** At the end of every tick. */
  record(): void {
    const { touched, table } = this.population;
    this.makeRoom(table.end, touched.size);
    this.lastTick = this.clock.tick;
    this.logMoves(touched.members, touched.size);
    if (this.ends.push(this.written) > this.ticks + 1) this.ends.shift();
  }

  private logMoves(slots: Int32Array, count: number): void {
    const { x, y, z, flags, snaps } = this.population.table;
    const { latest, log, jumps } = this;
    let place = this.written % jumps.length;
    for (let i = 0; i < count; i++) {
      const slot = slots[i];
      const at = slot * ENTRY_SIZE;
      const far = (flags[slot] & FAR) !== 0;
      if (far || Number.isNaN(latest[at + X])) latest[at + EARLIER] = NO_ENTRY;
      else {
        const entry = place * ENTRY_SIZE;
        log[entry + X] = latest[at + X];
        log[entry + Y] = latest[at + Y];
        log[entry + Z] = latest[at + Z];
        log[entry + EARLIER] = latest[at + EARLIER];
        jumps[place] = snaps[slot] === this.snaps[slot] ? 0 : 1;
        latest[at + EARLIER] = this.written++;
        place = (place + 1) & (jumps.length - 1);
      }
      latest[at + X] = far ? NaN : x[slot];
      latest[at + Y] = y[slot];
      latest[at + Z] = z[slot];
      this.snaps[slot] = snaps[slot];
    }
  }

  forget(slot: number): void {
    if (slot < this.snaps.length) this.latest[slot * ENTRY_SIZE + X] = NaN;
  }

  /** The place at the end of a whole tick, or as far back as is known. Returns whether the next move was a jump. */
  recall(slot: number, tick: number, place: Position): boolean {
    const { log, latest, jumps, ends } = this;
    const since = ends[Math.max(0, ends.length - 1 - (this.lastTick - tick))];
    let [source, at, jumped] = [latest, slot * ENTRY_SIZE, false];
    while (source[at + EARLIER] >= since) {
      const entry = source[at + EARLIER] % jumps.length;
      jumped = jumps[entry] === 1;
      source = log;
      at = entry * ENTRY_SIZE;
    }
    place.x = source[at + X];
    place.y = source[at + Y];
    place.z = source[at + Z];
    return jumped;
  }

  knows(slot: number): boolean {
    return slot < this.snaps.length && !Number.isNaN(this.latest[slot * ENTRY_SIZE + X]);
  }

  /** Between two ticks the place is interpolated, except across a jump. */
  positionAt(slot: number, tick: number): Position {
    if (tick >= this.clock.tick || !this.knows(slot)) return this.population.positionOf(slot);
    const [from, to] = [
      { x: 0, y: 0, z: 0 },
      { x: 0, y: 0, z: 0 },
    ];
    const jumped = this.recall(slot, Math.floor(tick), from);
    if (Math.ceil(tick) > this.lastTick) Object.assign(to, this.population.positionOf(slot));
    else this.recall(slot, Math.ceil(tick), to);
    const share = jumped ? 0 : tick - Math.floor(tick);
    return {
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      z: from.z + (to.z - from.z) * share,
    };
  }

  private makeRoom(slots: number, entries: number): void {
    if (slots > this.snaps.length) {
      this.snaps = grown(this.snaps, slots);
      this.latest = grown(this.latest, (this.snaps.length * ENTRY_SIZE) / 2, NaN);
    }
    const oldest = this.ends[0] ?? 0;
    let capacity = this.jumps.length;
    while (capacity < this.written + entries - oldest) capacity *= 2;
    if (capacity === this.jumps.length) return;
    // Repeating the ring keeps every entry at its number modulo the new size.
    const [log, jumps] = [new Float64Array(capacity * ENTRY_SIZE), new Uint8Array(capacity)];
    for (let at = 0; at < capacity; at += this.jumps.length) {
      log.set(this.log, at * ENTRY_SIZE);
      jumps.set(this.jumps, at);
    }
    this.log = log;
    this.jumps = jumps;
  }
}
