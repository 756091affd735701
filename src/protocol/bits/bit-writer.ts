/** The most bits that fit a 32-bit word at any offset within a byte. */
export const WORD_BITS = 24;
export const WORD_RANGE = 1 << WORD_BITS;
/** A whole number has from 0 to 53 binary digits. */
export const DIGIT_COUNTS = 54;

/** How many binary digits a whole number has. */
export function digitsOf(value: number): number {
  return value < WORD_RANGE ? 32 - Math.clz32(value) : WORD_BITS + digitsOf(Math.floor(value / WORD_RANGE));
}

export function powerOfTwo(exponent: number): number {
  return exponent < WORD_BITS ? 1 << exponent : WORD_RANGE * powerOfTwo(exponent - WORD_BITS);
}

/** A run of bits that is valid until its writer is rewound. */
export interface Bits {
  readonly source: BitWriter;
  readonly start: number;
  readonly end: number;
}

/** The `count` bits at a bit position. Past the end they are zeros. */
export function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >>> 3;
  const word = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  return count === 0 ? 0 : (word << (position & 7)) >>> (32 - count);
}

/** Writes the protocol's codes, most significant bit first. `BitReader` has a method of the same name for each. */
export class BitWriter {
  buffer = new Uint8Array(64);
  /** In bits. */
  length = 0;

  rewind(length = 0): void {
    this.length = length;
  }

  bits(value: number, count: number): void {
    if (count > WORD_BITS) {
      this.bits(Math.floor(value / WORD_RANGE), count - WORD_BITS);
      this.bits(value % WORD_RANGE, WORD_BITS);
      return;
    }
    const at = this.length >>> 3;
    if (at + 8 > this.buffer.length) this.#grow();
    const { buffer } = this;
    const used = this.length & 7;
    const word = value << (32 - used - count);
    buffer[at] = (buffer[at] & (0xff00 >> used)) | (word >>> 24);
    buffer[at + 1] = word >>> 16;
    buffer[at + 2] = word >>> 8;
    buffer[at + 3] = word;
    this.length += count;
  }

  /** Returns `value`, so that it can stand in the `if` that writes what it announces. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** That many ones, then a zero. */
  unary(value: number): void {
    for (let i = 0; i < value; i++) this.bits(1, 1);
    this.bits(0, 1);
  }

  /** Exponential Golomb: values below 2^order take order + 1 bits, and each doubling two more. */
  uint(value: number, order = 0): void {
    const shifted = value + (1 << order);
    this.bits(shifted, 2 * digitsOf(shifted) - 1 - order);
  }

  int(value: number, order = 0): void {
    this.uint(value > 0 ? 2 * value - 1 : -2 * value, order);
  }

  /** Truncated binary: one of `count` equally likely values. */
  below(value: number, count: number): void {
    const digits = digitsOf(count) - 1;
    const shortCodes = powerOfTwo(digits + 1) - count;
    if (value < shortCodes) this.bits(value, digits);
    else this.bits(value + shortCodes, digits + 1);
  }

  /** Any safe integer from 0 up, as its number of digits and then those after the first. */
  whole(value: number): void {
    const digits = digitsOf(value);
    this.below(digits, DIGIT_COUNTS);
    if (digits > 1) this.bits(value - powerOfTwo(digits - 1), digits - 1);
  }

  /** A vector, as the square ring round the origin that it lies on and its place there. */
  pair(x: number, y: number, order: number): void {
    this.uint(Math.max(Math.abs(x), Math.abs(y)), order);
    this.ringPlace(x, y);
  }

  ringPlace(x: number, y: number): void {
    const ring = Math.max(Math.abs(x), Math.abs(y));
    if (ring === 0) return;
    const turned = x + y < 0 || (x + y === 0 && x < 0);
    const half = turned ? 2 * ring - y + x : 2 * ring + y - x;
    this.below(turned ? 4 * ring + half : half, 8 * ring);
  }

  bytes(bytes: Uint8Array): void {
    this.uint(bytes.length, 4);
    this.#copy(bytes, 0, 8 * bytes.length);
  }

  append({ source, start, end }: Bits): void {
    this.#copy(source.buffer, start, end);
  }

  /** What has been written from `start` on. */
  since(start: number): Bits {
    return { source: this, start, end: this.length };
  }

  /** What has been written, padded with zeros to whole bytes. It is valid until the next write. */
  padded(): Uint8Array<ArrayBuffer> {
    this.bits(0, -this.length & 7);
    return this.buffer.subarray(0, this.length >>> 3);
  }

  /** A copy of `padded()`. */
  finish(): Uint8Array<ArrayBuffer> {
    this.bits(0, -this.length & 7);
    return this.buffer.slice(0, this.length >>> 3);
  }

  /** Frames are mostly copied runs, so whole bytes go straight from one buffer to the other. */
  #copy(bytes: Uint8Array, start: number, end: number): void {
    if (end - start <= WORD_BITS) {
      this.bits(bitsAt(bytes, start, end - start), end - start);
      return;
    }
    const head = -this.length & 7;
    this.bits(bitsAt(bytes, start, head), head);
    const count = (end - start - head) >>> 3;
    const to = this.length >>> 3;
    while (to + count + 8 > this.buffer.length) this.#grow();
    const { buffer } = this;
    const from = (start + head) >>> 3;
    const shift = 8 - ((start + head) & 7);
    for (let i = 0, pair = bytes[from]; i < count; i++) {
      pair = (pair << 8) | bytes[from + i + 1];
      buffer[to + i] = pair >>> shift;
    }
    this.length += 8 * count;
    const tail = (end - start - head) & 7;
    this.bits(bitsAt(bytes, end - tail, tail), tail);
  }

  #grow(): void {
    const larger = new Uint8Array(2 * this.buffer.length);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

/** The bytes that `write` makes. */
export function encode(write: (out: BitWriter) => void): Uint8Array<ArrayBuffer> {
  const out = new BitWriter();
  write(out);
  return out.finish();
}
