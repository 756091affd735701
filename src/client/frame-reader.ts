import { readBaseline } from "../protocol/baseline.ts";
import { type BitReader, within } from "../protocol/bits/bit-reader.ts";
import { Correction, readRecord } from "../protocol/corrections.ts";
import { type FrameEvent, readEvents } from "../protocol/events.ts";
import { CELL_GAP_ORDER, CHANNELS, type Channel, HOME_CELL_ORDER, readBlock } from "../protocol/frame.ts";
import { Motion, Pose } from "../protocol/motion.ts";
import { readFields } from "../protocol/values/fields.ts";
import { readValue } from "../protocol/values/value-codec.ts";
import { cellOf, covers, VIEW, type View } from "../protocol/view.ts";
import type { KnownKind } from "./known-kind.ts";

/** One prediction of an entity. It may have several: a fine one in view, say, and a coarse one across the zone. */
export interface Lead {
  readonly id: number;
  readonly kind: KnownKind;
  readonly channel: Channel;
  motion: Motion;
  /** Set by a frame that teleported it. */
  snapped: boolean;
  /** The values of fields that the last frame brought. */
  news: [name: string, value: unknown][] | undefined;
  removed: boolean;
}

function byId(a: Lead, b: Lead): number {
  return a.id - b.id;
}

/** Reads frames, and holds the predictions that they correct. */
export class FrameReader {
  view: View | undefined;
  /** Sorted by id. */
  #wide: Lead[] = [];
  #own: Lead[] = [];
  #inCells: Lead[] = [];
  readonly #kinds: readonly KnownKind[];
  readonly #pose = new Pose();
  readonly #correction = new Correction(this.#pose);

  constructor(kinds: readonly KnownKind[]) {
    this.#kinds = kinds;
  }

  /** The finest come last. */
  get leads(): Lead[] {
    const isCoarse = (lead: Lead): boolean => lead.channel === "private-wide";
    return [
      ...this.#wide,
      ...this.#own.filter(isCoarse),
      ...this.#own.filter((lead) => !isCoarse(lead)),
      ...this.#inCells,
    ];
  }

  /** Reads all that follows a frame's header, and returns its events. */
  read(input: BitReader, tick: number, fresh: boolean): FrameEvent[] {
    if (fresh) [this.#wide, this.#own, this.#inCells] = [[], [], []];
    if (input.flag()) this.view = readValue(input, VIEW);
    while (input.flag()) this.#readEntry(input, tick);
    const cells = this.#sortIntoCells(tick);
    const correct = (lead: Lead): void => this.#correct(input, lead, tick);
    if (input.flag()) readBlock(input, this.#own, correct);
    const events = readEvents(input);
    if (input.flag()) readBlock(input, this.#wide.sort(byId), correct);
    for (let index = -1, gap = input.uint(CELL_GAP_ORDER); gap > 0; gap = input.uint(CELL_GAP_ORDER)) {
      index = within(index + gap, cells.length - 1);
      readBlock(input, cells[index].sort(byId), correct);
    }
    input.finish();
    const remaining = (leads: Lead[]): Lead[] => leads.filter(({ removed }) => !removed);
    [this.#wide, this.#own, this.#inCells] = [this.#wide, this.#own, cells.flat()].map(remaining);
    return events;
  }

  #readEntry(input: BitReader, tick: number): void {
    const channel = CHANNELS[input.unary(CHANNELS.length - 1)];
    const cellX = cellOf(this.view?.x ?? 0) + input.pair(HOME_CELL_ORDER);
    const cellY = cellOf(this.view?.y ?? 0) + input.pairY;
    const id = input.whole();
    const kind = this.#kinds[input.below(this.#kinds.length)];
    const blank = new Motion(channel.endsWith("wide") ? kind.far : kind.near, kind.description.speed);
    const motion = readBaseline(input, blank, tick, cellX, cellY);
    const lead: Lead = { id, kind, channel, motion, snapped: false, news: undefined, removed: false };
    this.#readNews(input, lead);
    (channel === "cell" ? this.#inCells : channel === "wide" ? this.#wide : this.#own).push(lead);
  }

  /** The members of each occupied cell in view, row by row. Nothing announces a crossing: the zone does this too. */
  #sortIntoCells(tick: number): Lead[][] {
    const { view } = this;
    const cells = new Map<number, Lead[]>();
    for (const lead of this.#inCells) {
      const { x, y } = lead.motion.sample(tick, this.#pose);
      if (!view || !covers(view, cellOf(x), cellOf(y))) continue;
      const place = (cellOf(y) - cellOf(view.y)) * 1024 + cellOf(x) - cellOf(view.x);
      if (!cells.get(place)?.push(lead)) cells.set(place, [lead]);
    }
    return [...cells].sort(([a], [b]) => a - b).map(([, members]) => members);
  }

  #correct(input: BitReader, lead: Lead, tick: number): void {
    this.#correction.begin(lead.motion, tick);
    const reading = readRecord(input, this.#correction);
    lead.removed = !reading;
    if (!reading) return;
    lead.motion = reading.motion;
    lead.snapped ||= reading.snapped;
    if (reading.hasFields) this.#readNews(input, lead);
  }

  #readNews(input: BitReader, lead: Lead): void {
    readFields(input, lead.kind.description.fields, (name, value) => {
      lead.news ??= [];
      lead.news.push([name, value]);
    });
  }
}
