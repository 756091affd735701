import { MOMENTS, writeMoment } from "../../protocol/baseline.ts";
import type { BitReader } from "../../protocol/bits/bit-reader.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { HOME_TILE_ORDER } from "../../protocol/frame.ts";
import { TICK_BEATS } from "../../protocol/predictor.ts";
import { readRun } from "./bulletin.ts";

/** Bits. About what an entry takes besides those that are kept. */
const ENTRY_OVERHEAD = 28;

/** A relay's copy of one track: enough to enter it in any frame, without knowing what the bits mean. */
export class SceneMember {
  readonly id: number;
  /** In this frame. */
  record: Bits | undefined = undefined;
  /** In the frame in which it arrives: the tile that it was in, unless it is new. */
  cameFrom: { x: number; y: number } | undefined = undefined;
  private homeX = 0;
  private homeY = 0;
  /** The end of its entry, from the ship's part on, and then the rest without its moments. */
  private readonly bits = new BitWriter();
  private detailsEnd = 0;
  /** For each moment: where in `bits` it belongs, its index in `MOMENTS`, and its tick. */
  private moments: number[] = [];

  constructor(id: number) {
    this.id = id;
  }

  get entryBits(): number {
    return this.bits.length + ENTRY_OVERHEAD;
  }

  /** A baseline must follow. */
  readDetails(input: BitReader, source: BitWriter): void {
    this.bits.rewind();
    this.bits.append(readRun(input, source) as Bits);
    this.detailsEnd = this.bits.length;
  }

  readBaseline(input: BitReader, source: BitWriter, tick: number): void {
    const { bits } = this;
    this.homeX = input.int(5);
    this.homeY = input.int(5);
    this.moments = [];
    bits.rewind(this.detailsEnd);
    bits.append(readRun(input, source) as Bits);
    while (input.flag()) {
      this.moments.push(bits.length, input.unary(MOMENTS.length), tick - input.int(7) / TICK_BEATS);
      bits.append(readRun(input, source) as Bits);
    }
  }

  /** All of its entry after the channel, for a view that is anchored in this tile. */
  writeEntry(out: BitWriter, tileX: number, tileY: number, tick: number): void {
    const { bits: source, moments } = this;
    let start = this.detailsEnd;
    out.pair(this.homeX - tileX, this.homeY - tileY, HOME_TILE_ORDER);
    for (let i = 0; i < moments.length; i += 3) {
      out.append({ source, start, end: moments[i] });
      writeMoment(out, MOMENTS[moments[i + 1]], moments[i + 2], tick);
      start = moments[i];
    }
    out.append({ source, start, end: source.length });
    out.append({ source, start: 0, end: this.detailsEnd });
  }
}
