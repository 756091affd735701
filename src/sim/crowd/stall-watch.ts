import { grown } from "../../base/columns.ts";
import { length, type Point } from "../../base/point.ts";
import type { SimContext } from "../sim-context.ts";

/** Metres nearer the end that count as progress. */
const LEAST_PROGRESS = 0.25;
/** Metres between the ends of two trails that are the same trip, found anew. */
const SAME_END = 0.5;
/** Seconds unheard of after which a body counts as getting on, and after which its trip is a new one. */
const UNHINDERED = 1;
const FORGOTTEN = 5;
/** Longer ways to the same end on which walking still counts as progress, until it is nearer than ever. */
const MOST_RESTARTS = 4;
/** Seconds that a body waits in a queue that moves while it does not. */
const LONGEST_QUEUE = 300;
/** Bodies ahead in a queue whose progress is heard of at once. Word from further on is passed back look by look. */
const HEARD_AHEAD = 8;

const [END_X, END_Y, SEEN_AT, MARK, MARK_X, MARK_Y, GAINED_AT, BARRED_FOR] = [0, 1, 2, 3, 4, 5, 6, 7];
const [LEAST, RECORD, RESTARTS, BEGUN_AT, ADVANCED_AT, QUEUE_MOVED_AT, BEHIND, STOPPED_AT, FIELDS] = [
  8, 9, 10, 11, 12, 13, 14, 15, 16,
];

/**
 * How solids are getting on. A body is stalled while it makes no headway on the trail that it has. It loses hope only
 * while neither it nor anyone that it waits for comes nearer their ends than before. A restore starts both counts again.
 */
export class StallWatch {
  private readonly sim: SimContext;
  private rows = new Float64Array(0);

  constructor(sim: SimContext) {
    this.sim = sim;
  }

  /** A new trail to the same place goes on counting, so that searching again and again cannot last for ever. */
  begin(slot: number, end: Point): void {
    const at = slot * FIELDS;
    if (at + FIELDS > this.rows.length) this.rows = grown(this.rows, at + FIELDS, -Infinity);
    const { rows } = this;
    const same = length(end.x - rows[at + END_X], end.y - rows[at + END_Y]) < SAME_END;
    rows[at + END_X] = end.x;
    rows[at + END_Y] = end.y;
    rows[at + MARK] = Infinity;
    if (!same) this.startTrip(at);
    else if (rows[at + RESTARTS]++ < MOST_RESTARTS) rows[at + LEAST] = Infinity;
  }

  noteStop(slot: number): void {
    if (slot * FIELDS < this.rows.length) this.rows[slot * FIELDS + STOPPED_AT] = this.sim.clock.tick;
  }

  /** Seconds since a solid last had a trail. */
  stoodFor(slot: number): number {
    const { tick, tickRate } = this.sim.clock;
    return (tick - (this.rows[slot * FIELDS + STOPPED_AT] ?? -Infinity)) / tickRate;
  }

  forget(slot: number): void {
    if (slot * FIELDS < this.rows.length) this.rows[slot * FIELDS + SEEN_AT] = -Infinity;
  }

  /** Notes the metres left, and returns the seconds for which the body has stalled. A slow one needs less headway. */
  note(slot: number, left: number, speed: number): number {
    const { rows } = this;
    const { tick, tickRate } = this.sim.clock;
    const { x, y } = this.sim.population.table;
    const at = slot * FIELDS;
    const unheard = (tick - rows[at + SEEN_AT]) / tickRate;
    const enough = LEAST_PROGRESS * Math.min(1, speed / 2);
    const isNewTrail = rows[at + MARK] === Infinity;
    const headway = isNewTrail
      ? length(x[slot] - rows[at + MARK_X], y[slot] - rows[at + MARK_Y])
      : rows[at + MARK] - left;
    rows[at + SEEN_AT] = tick;
    if (unheard > UNHINDERED || headway > enough) {
      rows[at + MARK] = left;
      rows[at + MARK_X] = x[slot];
      rows[at + MARK_Y] = y[slot];
      rows[at + GAINED_AT] = tick;
      rows[at + BARRED_FOR] = 0;
      rows[at + BEHIND] = -1;
    } else if (isNewTrail) {
      rows[at + MARK] = left;
    }

    if (unheard > FORGOTTEN) this.startTrip(at);
    if (left < rows[at + LEAST] - enough) {
      if (rows[at + LEAST] < Infinity) rows[at + ADVANCED_AT] = rows[at + QUEUE_MOVED_AT] = tick;
      if (left < rows[at + RECORD] - enough) rows[at + RESTARTS] = 0;
      rows[at + LEAST] = left;
      rows[at + RECORD] = Math.min(left, rows[at + RECORD]);
    }
    return (tick - rows[at + GAINED_AT]) / tickRate;
  }

  /** For a body that stands aside on purpose, which is no stall. */
  rest(slot: number): void {
    const at = slot * FIELDS;
    this.rows[at + SEEN_AT] = this.rows[at + GAINED_AT] = this.sim.clock.tick;
  }

  /** Notes seconds spent up against standing solids, and returns their sum since the last headway. */
  noteBarred(slot: number, seconds: number): number {
    this.rows[slot * FIELDS + BARRED_FOR] += seconds;
    return this.rows[slot * FIELDS + BARRED_FOR];
  }

  /** `slot` waits for `other`, which has a trail, and takes hope from its progress. */
  queueBehind(slot: number, other: number): void {
    const { rows } = this;
    const { tick, tickRate } = this.sim.clock;
    const at = slot * FIELDS;
    if (tick - Math.max(rows[at + BEGUN_AT], rows[at + ADVANCED_AT]) > LONGEST_QUEUE * tickRate) return;
    let movedAt = this.isUnhindered(other) ? tick : rows[at + QUEUE_MOVED_AT];
    for (let ahead = other, count = 0; ahead >= 0 && count < HEARD_AHEAD && movedAt < tick; count++) {
      movedAt = Math.max(movedAt, rows[ahead * FIELDS + QUEUE_MOVED_AT]);
      ahead = rows[ahead * FIELDS + BEHIND];
    }
    rows[at + BEHIND] = other;
    rows[at + QUEUE_MOVED_AT] = movedAt;
  }

  /** Whether a body has been sent a longer way, and has not made up for that yet. */
  isSetBack(slot: number): boolean {
    return this.rows[slot * FIELDS + RESTARTS] > 0;
  }

  /** Seconds since the last headway of a solid that is walking. */
  stalledFor(slot: number): number {
    const { tick, tickRate } = this.sim.clock;
    return this.isUnhindered(slot) ? 0 : (tick - this.rows[slot * FIELDS + GAINED_AT]) / tickRate;
  }

  /** The last tick in which a solid that has a trail, or the queue that it is in, made progress. */
  queueMovedAt(slot: number): number {
    return this.rows[slot * FIELDS + QUEUE_MOVED_AT];
  }

  /** Seconds since then, or since its trip began. */
  hopelessFor(slot: number): number {
    const { tick, tickRate } = this.sim.clock;
    return (tick - Math.max(this.queueMovedAt(slot), this.rows[slot * FIELDS + BEGUN_AT])) / tickRate;
  }

  private isUnhindered(slot: number): boolean {
    const { tick, tickRate } = this.sim.clock;
    return tick - this.rows[slot * FIELDS + SEEN_AT] > UNHINDERED * tickRate;
  }

  private startTrip(at: number): void {
    const { rows } = this;
    rows[at + LEAST] = rows[at + RECORD] = Infinity;
    rows[at + RESTARTS] = 0;
    rows[at + BEGUN_AT] = this.sim.clock.tick;
  }
}
