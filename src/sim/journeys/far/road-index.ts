import { assert } from "../../../base/assert.ts";
import { grown } from "../../../base/columns.ts";
import { spanInBox } from "../../../nav/roads/polyline.ts";
import type { RoadGraph } from "../../../nav/roads/road-graph.ts";

// An entry is these numbers. At tick t its traveller is START + (t − SINCE) × STRIDE metres along its step.
const SLOT = 0;
const START = 1;
const SINCE = 2;
const STRIDE = 3;
const ENTRY_SIZE = 4;
const NO_STEP = -1;
/** Metres by which a search is widened, for rounding. */
const SLACK = 0.001;

/**
 * Far travellers, filed by the road edge that they are on and by time. An entry holds for the whole edge, so nothing is
 * refiled as a traveller moves, and a search reads only the packed entries of the edges that it touches.
 */
export class RoadIndex {
  size = 0;
  private readonly graph: RoadGraph;
  /** By step, which is an edge with a direction. */
  private readonly entries: (number[] | undefined)[];
  /** By slot: its step, and where among that step's entries its own begins. */
  private steps = new Int32Array(0);
  private places = new Int32Array(0);

  constructor(graph: RoadGraph) {
    this.graph = graph;
    this.entries = Array.from({ length: 2 * graph.edgeCount }, () => undefined);
  }

  has(slot: number): boolean {
    return slot < this.steps.length && this.steps[slot] !== NO_STEP;
  }

  stepOf(slot: number): number {
    return this.steps[slot];
  }

  /** Files or refiles a slot that was `start` metres along a step at the tick `since`, and goes `stride` metres a tick. */
  file(slot: number, step: number, start: number, since: number, stride: number): void {
    if (slot >= this.steps.length) {
      this.steps = grown(this.steps, slot, NO_STEP);
      this.places = grown(this.places, slot);
    }
    this.remove(slot);
    this.entries[step] ??= [];
    this.steps[slot] = step;
    this.places[slot] = this.entries[step].push(slot, start, since, stride) - ENTRY_SIZE;
    this.size++;
  }

  remove(slot: number): void {
    if (!this.has(slot)) return;
    const entries = this.entriesOf(slot);
    const place = this.places[slot];
    const last = entries.length - ENTRY_SIZE;
    this.places[entries[last + SLOT]] = place;
    for (let field = 0; field < ENTRY_SIZE; field++) entries[place + field] = entries[last + field];
    entries.length = last;
    this.steps[slot] = NO_STEP;
    this.size--;
  }

  /** Metres along its step at a tick. It may be past the step's end, but is never before where it was filed. */
  metresAt(slot: number, tick: number): number {
    const entries = this.entriesOf(slot);
    const at = this.places[slot];
    return entries[at + START] + Math.max(0, tick - entries[at + SINCE]) * entries[at + STRIDE];
  }

  /** The tick, with its fraction, at which it is so many metres along its step. Infinity if it never will be. */
  tickAt(slot: number, metres: number): number {
    const entries = this.entriesOf(slot);
    const at = this.places[slot];
    const ahead = metres - entries[at + START];
    return entries[at + SINCE] + (ahead > 0 ? ahead / entries[at + STRIDE] : 0);
  }

  /** `visit` must not file or remove any. */
  forEachOn(edge: number, visit: (slot: number) => void): void {
    for (const entries of [this.entries[2 * edge], this.entries[2 * edge + 1]]) {
      for (let at = 0; entries && at < entries.length; at += ENTRY_SIZE) visit(entries[at + SLOT] | 0);
    }
  }

  /** Appends to `found` every slot that is in the box at some time in the tick, and perhaps a few more on the same edges. */
  collect(left: number, top: number, right: number, bottom: number, tick: number, found: number[]): void {
    const { graph, entries } = this;
    if (this.size === 0) return;
    for (const edge of graph.edgesInBox(left, top, right, bottom)) {
      const [forwards, backwards] = [entries[2 * edge], entries[2 * edge + 1]];
      if (!forwards?.length && !backwards?.length) continue;
      const span = spanInBox(graph.polylineOf(edge), left - SLACK, top - SLACK, right + SLACK, bottom + SLACK);
      if (!span) continue;
      const metres = graph.lengthOf(edge);
      if (forwards) collectBetween(forwards, span.from, span.to, tick, found);
      if (backwards) collectBetween(backwards, metres - span.to, metres - span.from, tick, found);
    }
  }

  /** Throws unless slots and entries lead to each other. */
  validate(): void {
    let count = 0;
    for (const [step, entries = []] of this.entries.entries()) {
      for (let at = 0; at < entries.length; at += ENTRY_SIZE, count++) {
        const slot = entries[at + SLOT];
        assert(this.steps[slot] === step && this.places[slot] === at, "an entry's slot leads back to it");
      }
    }
    const filed = this.steps.reduce((sum, step) => sum + Number(step !== NO_STEP), 0);
    assert(count === this.size && filed === count, "every filed slot has an entry and is counted");
  }

  private entriesOf(slot: number): number[] {
    return this.entries[this.steps[slot]] as number[];
  }
}

/** One whose timer has yet to ring in this tick waits where that is due, up to a stride behind. */
function collectBetween(entries: readonly number[], from: number, to: number, tick: number, found: number[]): void {
  for (let at = 0; at < entries.length; at += ENTRY_SIZE) {
    const stride = entries[at + STRIDE];
    const metres = entries[at + START] + (tick - entries[at + SINCE]) * stride;
    if (metres >= from - SLACK && metres - stride <= to + SLACK) found.push(entries[at + SLOT] | 0);
  }
}
