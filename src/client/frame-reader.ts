import { readBaseline } from "../protocol/baseline.ts";
import { type BitReader, within } from "../protocol/bits/bit-reader.ts";
import { Correction, readRecord } from "../protocol/corrections.ts";
import { type Hull, SHIPPING } from "../protocol/decks.ts";
import { type FrameEvent, readEvents } from "../protocol/events.ts";
import { CHANNELS, type Channel, HOME_TILE_ORDER, readBlock, TILE_GAP_ORDER } from "../protocol/frame.ts";
import { GRAINS, Motion, Prediction } from "../protocol/predictor.ts";
import { readFields } from "../protocol/values/fields.ts";
import { readValue } from "../protocol/values/value-codec.ts";
import { covers, tileOf, VIEW, type ViewArea } from "../protocol/view.ts";
import type { KnownKind } from "./known-kind.ts";

/** One prediction of an entity. It may have several: a fine one in view, say, and a coarse one across the zone. */
export interface ClientTrack {
  readonly id: number;
  readonly kind: KnownKind;
  readonly channel: Channel;
  /** The id of the ship on whose deck its motion is. */
  readonly aboard?: number | undefined;
  readonly hull?: Hull | undefined;
  motion: Motion;
  /** Set by a frame that teleported it. */
  snapped: boolean;
  /** The values of fields that the last frame brought. */
  news: [name: string, value: unknown][] | undefined;
  removed: boolean;
}

function byId(a: ClientTrack, b: ClientTrack): number {
  return a.id - b.id;
}

function remaining(tracks: ClientTrack[]): ClientTrack[] {
  return tracks.filter(({ removed }) => !removed);
}

/** Reads frames, and holds the predictions that they correct. */
export class FrameReader {
  view: ViewArea | undefined;
  /** Whether it reads each frame only as far as its events, and so follows no shared entity. */
  skims = false;
  /** Sorted by id. */
  #wide: ClientTrack[] = [];
  #own: ClientTrack[] = [];
  #inTiles: ClientTrack[] = [];
  readonly #kinds: readonly KnownKind[];
  readonly #at = new Prediction();
  readonly #correction = new Correction();

  constructor(kinds: readonly KnownKind[]) {
    this.#kinds = kinds;
  }

  /** The finest come last. */
  get tracks(): ClientTrack[] {
    const isCoarse = (track: ClientTrack): boolean => track.channel === "private-wide";
    const all = [
      ...this.#wide,
      ...this.#own.filter(isCoarse),
      ...this.#own.filter((track) => !isCoarse(track)),
      ...this.#inTiles,
    ];
    // A rider is nowhere without its ship.
    return all.filter(({ aboard }) => aboard === undefined || all.some(({ id, hull }) => hull && id === aboard));
  }

  /** Reads all that follows a frame's header, and returns its events. */
  read(input: BitReader, tick: number, fresh: boolean): FrameEvent[] {
    if (fresh) [this.#wide, this.#own, this.#inTiles] = [[], [], []];
    if (input.flag()) this.view = readValue(input, VIEW);
    while (input.flag()) this.#readEntry(input, tick);
    if (this.skims) [this.#wide, this.#inTiles] = [[], []];
    const tiles = this.#sortIntoTiles(tick);
    const correct = (track: ClientTrack): void => this.#correct(input, track, tick);
    if (input.flag()) readBlock(input, this.#own, correct);
    const events = readEvents(input);
    this.#own = remaining(this.#own);
    if (this.skims) return events;
    if (input.flag()) readBlock(input, this.#wide.sort(byId), correct);
    for (let index = -1, gap = input.uint(TILE_GAP_ORDER); gap > 0; gap = input.uint(TILE_GAP_ORDER)) {
      index = within(index + gap, tiles.length - 1);
      readBlock(input, tiles[index].sort(byId), correct);
    }
    input.finish();
    this.#wide = remaining(this.#wide);
    this.#inTiles = [];
    for (const members of tiles) for (const track of members) if (!track.removed) this.#inTiles.push(track);
    return events;
  }

  #readEntry(input: BitReader, tick: number): void {
    const channel = CHANNELS[input.unary(CHANNELS.length - 1)];
    const tileX = tileOf(this.view?.x ?? 0) + input.pair(HOME_TILE_ORDER);
    const tileY = tileOf(this.view?.y ?? 0) + input.pairY;
    const id = input.whole();
    const kind = this.#kinds[input.below(this.#kinds.length)];
    const blank = new Motion(channel.endsWith("wide") ? kind.far : kind.near, kind.description.speed);
    const motion = readBaseline(input, blank, tick, tileX, tileY);
    const { aboard, hull } = readValue(input, SHIPPING) ?? {};
    const track: ClientTrack = {
      id,
      kind: hull ? kind.withHull(hull) : kind,
      channel,
      aboard,
      hull,
      motion,
      snapped: false,
      news: undefined,
      removed: false,
    };
    this.#readNews(input, track);
    (channel === "near" ? this.#inTiles : channel === "wide" ? this.#wide : this.#own).push(track);
  }

  /** The members of each occupied tile in view, row by row. Nothing announces a crossing: the zone does this too. */
  #sortIntoTiles(tick: number): ClientTrack[][] {
    const { view } = this;
    const tiles = new Map<number, ClientTrack[]>();
    for (const track of this.#inTiles) {
      const at = track.motion.predict(tick, this.#at);
      const grains = GRAINS * track.motion.scale.steps;
      const [x, y] = [at.x / grains, at.y / grains];
      if (!view || !covers(view, tileOf(x), tileOf(y))) continue;
      const place = (tileOf(y) - tileOf(view.y)) * 1024 + tileOf(x) - tileOf(view.x);
      if (!tiles.get(place)?.push(track)) tiles.set(place, [track]);
    }
    return [...tiles].sort(([a], [b]) => a - b).map(([, members]) => members);
  }

  #correct(input: BitReader, track: ClientTrack, tick: number): void {
    this.#correction.begin(track.motion, tick);
    const reading = readRecord(input, this.#correction);
    track.removed = !reading;
    if (!reading) return;
    track.motion = reading.motion;
    track.snapped ||= reading.snapped;
    if (reading.hasFields) this.#readNews(input, track);
  }

  #readNews(input: BitReader, track: ClientTrack): void {
    readFields(input, track.kind.description.fields, (name, value) => {
      track.news ??= [];
      track.news.push([name, value]);
    });
  }
}
