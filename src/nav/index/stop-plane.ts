import { CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE } from "../../terrain/chunk.ts";

/** A bit for each cell of a map, kept both by rows and by columns. All start set, and those at the edges must stay so. */
export class StopPlane {
  /** Every row, and then every column. */
  readonly words: Int32Array;
  readonly rowWords: number;
  /** How many words the rows take. */
  readonly area: number;
  private readonly columnWords: number;

  /** The size is in chunks. */
  constructor(width: number, height: number) {
    this.rowWords = width;
    this.columnWords = height;
    this.area = width * height * CHUNK_SIZE;
    this.words = new Int32Array(2 * this.area).fill(-1);
  }

  rowWord(x: number, y: number): number {
    return y * this.rowWords + (x >> CHUNK_SHIFT);
  }

  columnWord(x: number, y: number): number {
    return this.area + x * this.columnWords + (y >> CHUNK_SHIFT);
  }

  has(x: number, y: number): boolean {
    return (this.words[this.rowWord(x, y)] & (1 << x)) !== 0;
  }

  add(x: number, y: number): void {
    this.words[this.rowWord(x, y)] |= 1 << x;
    this.words[this.columnWord(x, y)] |= 1 << y;
  }

  /** Steps in a straight direction to the next set bit, or some number above `enough` if that is further. */
  stepsToStop(x: number, y: number, direction: number, enough: number): number {
    return direction & 1
      ? this.stepsAlong(this.columnWord(x, y), y & CHUNK_MASK, direction < 2, enough)
      : this.stepsAlong(this.rowWord(x, y), x & CHUNK_MASK, direction < 2, enough);
  }

  /** The same from a bit of a word. */
  stepsAlong(firstWord: number, bit: number, rising: boolean, enough: number): number {
    const { words } = this;
    let word = firstWord;
    if (rising) {
      let bits = words[word] & (-2 << bit);
      let steps = CHUNK_MASK - bit;
      for (; bits === 0 && steps < enough; steps += CHUNK_SIZE) bits = words[++word];
      return bits === 0 ? steps + 1 : steps - Math.clz32(bits & -bits);
    }
    let bits = words[word] & ~(-1 << bit);
    let steps = bit;
    for (; bits === 0 && steps < enough; steps += CHUNK_SIZE) bits = words[--word];
    return bits === 0 ? steps + 1 : steps - CHUNK_MASK + Math.clz32(bits);
  }
}
