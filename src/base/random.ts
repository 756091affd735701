const UINT32_RANGE = 2 ** 32;
const GOLDEN_RATIO_BITS = 0x9e3779b9;

function scramble(bits: number): number {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

/** 32 well-mixed bits that depend only on the three 32-bit integers given. */
export function hashIntegers(a: number, b: number, c = 0): number {
  return scramble(scramble(scramble(a + GOLDEN_RATIO_BITS) ^ b) + c);
}

export type RandomState = [number, number, number, number];

/** A seeded generator (sfc32) whose whole state is four integers. */
export class Random {
  private readonly words = new Int32Array(4);

  constructor(seed: number) {
    const high = Math.floor(seed / UINT32_RANGE);
    for (let i = 0; i < 4; i++) this.words[i] = hashIntegers(seed | 0, high | 0, i);
  }

  /** A number in [0, 1). */
  next(): number {
    const words = this.words;
    const result = (words[0] + words[1] + words[3]) | 0;
    words[3] += 1;
    words[0] = words[1] ^ (words[1] >>> 9);
    words[1] = words[2] + (words[2] << 3);
    words[2] = ((words[2] << 21) | (words[2] >>> 11)) + result;
    return (result >>> 0) / UINT32_RANGE;
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  /** A whole number in [0, count). */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  save(): RandomState {
    return [this.words[0], this.words[1], this.words[2], this.words[3]];
  }

  load(state: RandomState): void {
    this.words.set(state);
  }
}
