// A bulletin is what a zone says in one frame to one relay, which is whoever holds some clients' channels. The relay
// keeps a copy of the groups that they watch, and makes their frames from it. Both ends are one build, so the format
// is no part of the protocol. It is:
//
// 1. The tick and the `Cadence`.
// 2. `flag`, then the news of the group that is seen across the zone.
// 3. For each interest tile a one, its x and y, `flag` for one that is still watched, and then its news. A zero ends them.
// 4. For each client that has one, a one, its number and its `OwnPart`. A zero ends them.
//
// `group-news.ts` writes a group's news, and `group-reader.ts` reads it. A relay in the zone's own thread
// is handed the groups themselves instead.
import type { BitReader } from "../protocol/bits/bit-reader.ts";
import type { Bits, BitWriter } from "../protocol/bits/bit-writer.ts";
import { FRAME_NUMBER_BITS } from "../protocol/frame.ts";
import { readValue, writeValue } from "../protocol/values/value-codec.ts";
import { VIEW, type ViewArea } from "../protocol/view.ts";

/** What a member's news holds, as bits of one number. */
export const ARRIVAL = 1;
export const MARK = 2;
export const RECORD = 4;
export const BASELINE = 8;
export const FIELDS = 16;
/** The frame removes it. */
export const GONE = 32;
export const NEWS_BITS = 6;

export interface Cadence {
  readonly frameTicks: number;
  /** A client is sent a frame after so many ticks, even if all is still. */
  readonly stillTicks: number;
  /** A client's budget for a frame, and the most that it can save up. */
  readonly bitsPerFrame: number;
  readonly burstBits: number;
}

/** A frame that relies on nothing before it but the terrain. */
export interface Fresh {
  /** The number of the client's first frame. */
  readonly firstNumber: number;
  /** The client's request that it answers, or 0. */
  readonly ask: number;
  readonly welcome: Bits | undefined;
}

/** What one frame has for one client alone. Whatever is left out is as it was. */
export interface OwnPart {
  fresh?: Fresh;
  /** `area` is undefined for a client that sees nothing. */
  view?: { area: ViewArea | undefined };
  /** The mark of the view's centre. */
  eye?: { x: number; y: number };
  /** The ids of those that the client must know of in any tile that it watches. */
  pins?: readonly number[];
  /** Whether frames must come even while all that is shared stands still. */
  restless: boolean;
  /** These three go into the frame as they are. */
  entries?: Bits;
  block?: Bits;
  events?: Bits;
}

export function writeCadence(out: BitWriter, cadence: Cadence): void {
  for (const value of [cadence.frameTicks, cadence.stillTicks, cadence.bitsPerFrame, cadence.burstBits])
    out.whole(value);
}

export function readCadence(input: BitReader): Cadence {
  return {
    frameTicks: input.whole(),
    stillTicks: input.whole(),
    bitsPerFrame: input.whole(),
    burstBits: input.whole(),
  };
}

export function writeRun(out: BitWriter, run: Bits | undefined): void {
  if (!out.flag(run !== undefined)) return;
  out.uint((run as Bits).end - (run as Bits).start, 5);
  out.append(run as Bits);
}

/** For a run that is known to be there, and whose bits are read next. */
export function readRunLength(input: BitReader): number {
  input.flag();
  return input.uint(5);
}

/** `source` holds the bytes that `input` reads. */
export function readRun(input: BitReader, source: BitWriter): Bits | undefined {
  if (!input.flag()) return undefined;
  const length = input.uint(5);
  const start = input.skip(length);
  return { source, start, end: start + length };
}

/** Without a part, the client gets no more frames until a fresh one. */
export function writeOwnPart(out: BitWriter, part: OwnPart | undefined): void {
  out.flag(part !== undefined);
  if (!part) return;
  const { fresh, view, eye, pins } = part;
  out.flag(fresh !== undefined);
  if (fresh) {
    out.bits(fresh.firstNumber, FRAME_NUMBER_BITS);
    out.uint(fresh.ask);
    writeRun(out, fresh.welcome);
  }
  if (out.flag(view !== undefined)) writeValue(out, VIEW, view?.area);
  out.flag(eye !== undefined);
  if (eye) {
    out.int(eye.x, 10);
    out.int(eye.y, 10);
  }
  out.flag(pins !== undefined);
  if (pins) {
    out.uint(pins.length);
    for (const id of pins) out.whole(id);
  }
  out.flag(part.restless);
  writeRun(out, part.entries);
  writeRun(out, part.block);
  writeRun(out, part.events);
}

export function readOwnPart(input: BitReader, source: BitWriter): OwnPart | undefined {
  if (!input.flag()) return undefined;
  return {
    fresh: input.flag()
      ? { firstNumber: input.bits(FRAME_NUMBER_BITS), ask: input.uint(), welcome: readRun(input, source) }
      : undefined,
    view: input.flag() ? { area: readValue(input, VIEW) } : undefined,
    eye: input.flag() ? { x: input.int(10), y: input.int(10) } : undefined,
    pins: input.flag() ? Array.from({ length: input.uint() }, () => input.whole()) : undefined,
    restless: input.flag(),
    entries: readRun(input, source),
    block: readRun(input, source),
    events: readRun(input, source),
  };
}
