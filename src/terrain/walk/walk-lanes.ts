// A chunk's ground as bits, one word for each row and each column, so that searches cover 32 cells at a time.
// A cell is uniform where the 3×3 cells round it are a bare grid: single floors, one cost, every two open neighbours
// linked both ways, and no leap from the cell itself.
import { CHUNK_MASK, CHUNK_SIZE } from "../chunk.ts";

// Where each set of words starts. Bit i of a row's word is its cell i, and a column's word comes 32 after its row's.
export const UNIFORM = 0;
/** Cells with no open floor. */
export const SOLID = 2 * CHUNK_SIZE;
/** By row only: cells with a corner or a rough node on any floor, and those with a rough one. */
export const JUNCTIONS = 4 * CHUNK_SIZE;
export const ROUGH = 5 * CHUNK_SIZE;
const HALTS = 6 * CHUNK_SIZE;
export const LANE_WORDS = HALTS + 8 * CHUNK_SIZE;

export function isUniform(lanes: Int32Array, x: number, y: number): boolean {
  return (lanes[UNIFORM + (y & CHUNK_MASK)] & (1 << x)) !== 0;
}

/**
 * The word for going straight along a row or column, with the cell met first in its highest bit. It marks where to
 * halt. The word after it marks those halts at which a path may turn; the others are dead ends.
 */
export function haltsAt(direction: number, line: number): number {
  return HALTS + ((direction << 6) | ((line & CHUNK_MASK) << 1));
}

/** Turns the 32 rows at `from` into 32 columns at `to`. */
export function transpose(words: Int32Array, from: number, to: number): void {
  words.copyWithin(to, from, from + CHUNK_SIZE);
  for (let width = 16, mask = 0xffff; width > 0; width >>= 1, mask ^= mask << width) {
    for (let line = 0; line < CHUNK_SIZE; line = (line + width + 1) & ~width) {
      const swapped = ((words[to + line] >>> width) ^ words[to + line + width]) & mask;
      words[to + line] ^= swapped << width;
      words[to + line + width] ^= swapped;
    }
  }
}

export function reversed(word: number): number {
  let bits = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  bits = ((bits >>> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
  bits = ((bits >>> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
  bits = ((bits >>> 8) & 0x00ff00ff) | ((bits & 0x00ff00ff) << 8);
  return (bits >>> 16) | (bits << 16);
}

const LINES = CHUNK_SIZE + 2;

/** Scratch space in which a chunk's lanes are drawn. Coordinates are the chunk's own, and run from −1 to 32. */
export class LaneDrawing {
  /** The open cells of rows −1 to 32, then of columns −1 to 32. */
  private readonly open = new Int32Array(2 * LINES);
  /** For the same lines, bit 0 for the cell before the word and bit 1 for the cell after it. */
  private readonly openEnds = new Uint8Array(2 * LINES);
  private readonly rough = new Int32Array(CHUNK_SIZE);

  clear(): void {
    this.rough.fill(0);
  }

  /** `cells` has a bit for each cell of row `y` with an open floor. `before` and `after` are 0 or 1. */
  setRow(y: number, before: number, cells: number, after: number): void {
    this.open[y + 1] = cells;
    this.openEnds[y + 1] = before | (after << 1);
  }

  /** Marks a box of cells, ends included, as not uniform. */
  roughen(left: number, top: number, right: number, bottom: number): void {
    if (right < 0 || left > CHUNK_MASK) return;
    const cells = (-1 << Math.max(left, 0)) & (-1 >>> (CHUNK_MASK - Math.min(right, CHUNK_MASK)));
    for (let y = Math.max(top, 0); y <= Math.min(bottom, CHUNK_MASK); y++) this.rough[y] |= cells;
  }

  drawInto(lanes: Int32Array): void {
    for (let y = 0; y < CHUNK_SIZE; y++) {
      lanes[UNIFORM + y] = this.open[y + 1] & ~this.rough[y];
      lanes[SOLID + y] = ~this.open[y + 1];
    }
    transpose(lanes, UNIFORM, UNIFORM + CHUNK_SIZE);
    transpose(lanes, SOLID, SOLID + CHUNK_SIZE);
    this.findOpenColumns();
    for (let line = 0; line < CHUNK_SIZE; line++) {
      this.drawHalts(lanes, 0, line);
      this.drawHalts(lanes, 1, line);
    }
  }

  private findOpenColumns(): void {
    const { open, openEnds } = this;
    const cellAt = (x: number, row: number): number =>
      x < 0 ? openEnds[row] & 1 : x > CHUNK_MASK ? openEnds[row] >> 1 : (open[row] >>> x) & 1;
    transpose(open, 1, LINES + 1);
    open[LINES] = open[2 * LINES - 1] = 0;
    for (let y = 0; y < CHUNK_SIZE; y++) {
      open[LINES] |= cellAt(-1, y + 1) << y;
      open[2 * LINES - 1] |= cellAt(CHUNK_SIZE, y + 1) << y;
    }
    for (let x = -1; x <= CHUNK_SIZE; x++) openEnds[LINES + x + 1] = cellAt(x, 0) | (cellAt(x, LINES - 1) << 1);
  }

  /** A path may turn on rough ground, and where a wall beside it has just ended. Axis 0 is rows, and 1 columns. */
  private drawHalts(lanes: Int32Array, axis: number, line: number): void {
    const { open } = this;
    const at = axis * LINES + line + 1;
    const rough = ~lanes[UNIFORM + axis * CHUNK_SIZE + line];
    const rising = rough | (open[at - 1] & ~this.openBefore(at - 1)) | (open[at + 1] & ~this.openBefore(at + 1));
    const falling = rough | (open[at - 1] & ~this.openAfter(at - 1)) | (open[at + 1] & ~this.openAfter(at + 1));
    lanes[haltsAt(axis, line)] = reversed(rising | ~this.openAfter(at));
    lanes[haltsAt(axis, line) + 1] = reversed(rising);
    lanes[haltsAt(axis + 2, line)] = falling | ~this.openBefore(at);
    lanes[haltsAt(axis + 2, line) + 1] = falling;
  }

  private openBefore(at: number): number {
    return (this.open[at] << 1) | (this.openEnds[at] & 1);
  }

  private openAfter(at: number): number {
    return (this.open[at] >>> 1) | ((this.openEnds[at] >> 1) << 31);
  }
}
