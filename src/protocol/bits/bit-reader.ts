import { WayfareError } from "../../base/errors.ts";
import { bitsAt, DIGIT_COUNTS, digitsOf, powerOfTwo, WORD_BITS, WORD_RANGE } from "./bit-writer.ts";

/** Keeps every sum of two decoded values a safe integer. */
const MOST_GOLOMB_DIGITS = 48;

export function malformed(cause: string): WayfareError {
  return new WayfareError(
    "malformed-message",
    `A message is malformed: ${cause}. Pass each one on whole and in order.`,
  );
}

/** Reads what `BitWriter` wrote. Whatever the bytes, it returns a value in range or throws `malformed`. */
export class BitReader {
  /** The second number of the last `pair` or `ringPlace`, which return the first. */
  pairY = 0;
  readonly #buffer: Uint8Array;
  #position: number;

  constructor(buffer: Uint8Array, position = 0) {
    this.#buffer = buffer;
    this.#position = position;
  }

  bits(count: number): number {
    if (count > WORD_BITS) return this.bits(count - WORD_BITS) * WORD_RANGE + this.bits(WORD_BITS);
    this.#need(count);
    this.#position += count;
    return bitsAt(this.#buffer, this.#position - count, count);
  }

  flag(): boolean {
    this.#need(1);
    const position = this.#position++;
    return (this.#buffer[position >>> 3] & (0x80 >> (position & 7))) !== 0;
  }

  unary(max: number): number {
    let value = 0;
    while (this.flag()) within(++value, max);
    return value;
  }

  uint(order = 0, max = Infinity): number {
    // Nearly every code lies within one word, and is read at once.
    const word = bitsAt(this.#buffer, this.#position, WORD_BITS);
    const length = 2 * (Math.clz32(word) - (32 - WORD_BITS)) + 1 + order;
    if (length <= WORD_BITS) {
      this.skip(length);
      return within((word >>> (WORD_BITS - length)) - (1 << order), max);
    }
    let digits = order;
    while (!this.flag()) within(++digits, MOST_GOLOMB_DIGITS);
    return within(powerOfTwo(digits) + this.bits(digits) - (1 << order), max);
  }

  int(order = 0): number {
    const folded = this.uint(order);
    return folded % 2 === 1 ? (folded + 1) / 2 : 0 - folded / 2;
  }

  below(count: number): number {
    if (count < 1) throw malformed("it names one of none");
    const digits = digitsOf(count) - 1;
    const shortCodes = powerOfTwo(digits + 1) - count;
    const start = this.bits(digits);
    return start < shortCodes ? start : 2 * start + this.bits(1) - shortCodes;
  }

  whole(): number {
    const digits = this.below(DIGIT_COUNTS);
    return digits <= 1 ? digits : powerOfTwo(digits - 1) + this.bits(digits - 1);
  }

  pair(order: number): number {
    return this.ringPlace(this.uint(order));
  }

  ringPlace(ring: number): number {
    const place = ring === 0 ? 0 : this.below(8 * ring);
    const sign = place < 4 * ring ? 1 : -1;
    const half = sign > 0 ? place : place - 4 * ring;
    // Adding 0 turns −0 into 0.
    this.pairY = sign * Math.min(ring, half - ring) + 0;
    return sign * Math.min(ring, 3 * ring - half) + 0;
  }

  bytes(): Uint8Array {
    const length = this.uint(4);
    this.#need(8 * length);
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++, this.#position += 8) bytes[i] = bitsAt(this.#buffer, this.#position, 8);
    return bytes;
  }

  /** Gives the position of the first bit that it passes over. */
  skip(count: number): number {
    this.#need(count);
    this.#position += count;
    return this.#position - count;
  }

  /** Only padding may be left. */
  finish(): void {
    const left = 8 * this.#buffer.length - this.#position;
    if (left >= 8 || this.bits(left) !== 0) throw malformed("it goes on past its end");
  }

  #need(count: number): void {
    if (this.#position + count > 8 * this.#buffer.length) throw malformed("it is cut short");
  }
}

export function within(value: number, max: number): number {
  if (!(value <= max)) throw malformed("a number is out of range");
  return value;
}

/** What `read` makes of `bytes`, which must hold nothing more. */
export function decode<Value>(bytes: Uint8Array, read: (input: BitReader) => Value): Value {
  const input = new BitReader(bytes);
  const value = read(input);
  input.finish();
  return value;
}
