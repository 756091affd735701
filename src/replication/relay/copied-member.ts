import { MOMENTS, writeMoment } from "../../protocol/baseline.ts";
import type { BitReader } from "../../protocol/bits/bit-reader.ts";
import { type BitWriter, WORD_BITS } from "../../protocol/bits/bit-writer.ts";
import { HOME_TILE_ORDER } from "../../protocol/frame.ts";
import { TICK_BEATS } from "../../protocol/predictor.ts";
import { readRunLength } from "../bulletin.ts";
import { SceneMember } from "./scene-member.ts";

/** Bits. About what an entry takes for its channel, its home tile and its moments. */
const ENTRY_OVERHEAD = 26;
/** A word holds up to `WORD_BITS` bits, and below them their count. */
const COUNT_BITS = 5;
const COUNT_MASK = (1 << COUNT_BITS) - 1;

/** A member as bulletins have told of it. It keeps the bits of its entry, without knowing what they mean. */
export class CopiedMember extends SceneMember {
  private entryBits = 0;
  private homeX = 0;
  private homeY = 0;
  /**
   * Its details and then its baseline, up to `end`, so that a new baseline is written over the last. A moment is −1
   * less its index in `MOMENTS`, and then its time in beats.
   */
  private readonly words: number[] = [];
  private end = 0;
  /** How many words, and how many bits, the details take. */
  private detailWords = 0;
  private detailBits = 0;

  /** A baseline must follow. */
  readDetails(input: BitReader): void {
    this.end = 0;
    this.detailBits = this.readWords(input);
    this.detailWords = this.end;
  }

  readBaseline(input: BitReader, tick: number): void {
    this.end = this.detailWords;
    this.homeX = input.int(5);
    this.homeY = input.int(5);
    this.entryBits = ENTRY_OVERHEAD + this.detailBits + this.readWords(input);
    while (input.flag()) {
      this.words[this.end++] = -1 - input.unary(MOMENTS.length);
      this.words[this.end++] = tick * TICK_BEATS - input.int(7);
      this.entryBits += this.readWords(input);
    }
  }

  weighEntry(): number {
    return this.entryBits;
  }

  writeEntry(out: BitWriter, tileX: number, tileY: number, tick: number): void {
    out.pair(this.homeX - tileX, this.homeY - tileY, HOME_TILE_ORDER);
    this.writeWords(out, this.detailWords, this.end, tick);
    this.writeWords(out, 0, this.detailWords, tick);
  }

  /** Gives the run's length in bits. */
  private readWords(input: BitReader): number {
    const length = readRunLength(input);
    for (let left = length; left > 0; left -= WORD_BITS) {
      const count = Math.min(left, WORD_BITS);
      this.words[this.end++] = (input.bits(count) << COUNT_BITS) | count;
    }
    return length;
  }

  private writeWords(out: BitWriter, start: number, end: number, tick: number): void {
    const { words } = this;
    for (let i = start; i < end; i++) {
      const word = words[i];
      if (word >= 0) out.bits(word >> COUNT_BITS, word & COUNT_MASK);
      else writeMoment(out, MOMENTS[-1 - word], words[++i] / TICK_BEATS, tick);
    }
  }
}
