import { CHUNK_MASK, CHUNK_SIZE } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { SOLID, UNIFORM } from "../../terrain/walk/walk-lanes.ts";
import type { NodeNumbers } from "./node-numbers.ts";
import { StopPlane } from "./stop-plane.ts";

export const NO_JUNCTION = -1;
const ANY_DISTANCE = 2 ** 20;

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * The cells of a whole map at which a cheapest path may have to turn: those at the outer corner of a wall, those
 * that a leap lands on, and all that are not uniform. They are numbered row by row.
 * Private methods count coordinates from a solid chunk before the map.
 */
export class JunctionGrid {
  count = 0;
  private readonly diagonals: boolean;
  private readonly left: number;
  private readonly top: number;
  private readonly solid: StopPlane;
  /** Solid cells and junctions. */
  private readonly stops: StopPlane;
  /**
   * The same for paths that head south-east or north-west, and for the other two. These leave out the corners that
   * point at such a path, since it cannot bend round them.
   */
  private readonly slanted: readonly [StopPlane, StopPlane];
  /** For each word of a row, its junctions and how many come before it. */
  private readonly junctions: Int32Array;

  constructor({ grid }: NodeNumbers, diagonals: boolean) {
    const plane = (): StopPlane => new StopPlane(grid.width + 2, grid.height + 2);
    this.diagonals = diagonals;
    this.left = (grid.left - 1) * CHUNK_SIZE;
    this.top = (grid.top - 1) * CHUNK_SIZE;
    this.solid = plane();
    this.stops = plane();
    this.slanted = diagonals ? [plane(), plane()] : [this.stops, this.stops];
    this.junctions = new Int32Array(2 * this.solid.area);
  }

  /** Finds the junctions and tells `found` of each in order, until that returns false. */
  survey(numbers: NodeNumbers, found: (x: number, y: number) => boolean): void {
    const { solid, junctions, slanted } = this;
    const { rowWords } = solid;
    this.readChunks(numbers);
    for (let word = rowWords + 1; word < solid.area - rowWords - 1; word++) {
      const [above, below] = [word - rowWords, word + rowWords];
      const falling = junctions[2 * word] | this.cornersIn(word, above, 1) | this.cornersIn(word, below, -1);
      const rising = junctions[2 * word] | this.cornersIn(word, above, -1) | this.cornersIn(word, below, 1);
      junctions[2 * word] = falling | rising;
      junctions[2 * word + 1] = this.count;
      for (let rest = falling | rising; rest !== 0; rest &= rest - 1) {
        const x = (word % rowWords) * CHUNK_SIZE + CHUNK_MASK - Math.clz32(rest & -rest);
        const y = Math.floor(word / rowWords);
        this.stops.add(x, y);
        if (falling & (1 << x)) slanted[0].add(x, y);
        if (rising & (1 << x)) slanted[1].add(x, y);
        this.count++;
        if (!found(x + this.left, y + this.top)) return;
      }
    }
  }

  /** The junction on the lowest floor of a cell, or `NO_JUNCTION`. */
  junctionAt(x: number, y: number): number {
    return this.numberAt(x - this.left, y - this.top);
  }

  /** The directions in which a path may leave a junction that it bends round. */
  bendsAt(x: number, y: number): number {
    const bends = (slant: number): boolean => this.slanted[slant].has(x - this.left, y - this.top);
    return 0x0f | (bends(0) ? 0x50 : 0) | (bends(1) ? 0xa0 : 0);
  }

  /**
   * Lists the junctions that a cell gets to with no other on or between the shortest ways there, and returns how
   * many. Each of `links` must lead from or to a uniform cell. Only those among `headings` are followed.
   */
  listInSight(cellX: number, cellY: number, links: number, headings: number, into: number[]): number {
    const x = cellX - this.left;
    const y = cellY - this.top;
    const gliding = this.diagonals ? 0xf0 : 0b1010;
    let count = 0;
    for (let rest = links & headings; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      if (gliding & (1 << direction)) count = this.glide(x, y, direction, links, into, count);
      else count = this.list(x, y, direction, this.stops.stepsToStop(x, y, direction, ANY_DISTANCE), into, count);
    }
    return count;
  }

  /** Whether the runs of a jump lead from a uniform cell to another without meeting a wall or a junction. */
  isDirect(fromX: number, fromY: number, toX: number, toY: number): boolean {
    const { solid, diagonals } = this;
    const dx = Math.sign(toX - fromX);
    const dy = Math.sign(toY - fromY);
    const plane = this.slanted[dx === dy ? 0 : 1];
    const endX = toX - this.left;
    const endY = toY - this.top;
    let x = fromX - this.left;
    let y = fromY - this.top;
    while (y !== endY && (x !== endX || !diagonals)) {
      if (diagonals && (solid.has(x + dx, y) || solid.has(x, y + dy))) return false;
      if (diagonals) x += dx;
      y += dy;
      if (plane.has(x, y)) return false;
    }
    const steps = Math.abs(endX - x) + Math.abs(endY - y);
    return steps === 0 || plane.stepsToStop(x, y, x !== endX ? 1 - dx : 2 - dy, steps) > steps;
  }

  /** Each scan to a side need go no further than the one before: what lies beyond is reached by way of a junction. */
  private glide(fromX: number, fromY: number, direction: number, links: number, into: number[], known: number): number {
    const { solid, diagonals } = this;
    const plane = this.slanted[direction & 1];
    const dx = DIRECTION_X[direction];
    const dy = DIRECTION_Y[direction];
    // Without diagonals, both sides are along the row.
    const side = diagonals && dx < 0 ? 2 : 0;
    const otherSide = diagonals ? 2 - dy : 2;
    let room = links & (1 << side) ? plane.stepsToStop(fromX, fromY, side, ANY_DISTANCE) - 1 : 0;
    let otherRoom = links & (1 << otherSide) ? plane.stepsToStop(fromX, fromY, otherSide, ANY_DISTANCE) - 1 : 0;
    let count = known;
    let x = fromX + dx;
    let y = fromY + dy;
    for (; !plane.has(x, y); x += dx, y += dy) {
      const steps = plane.stepsAlong(plane.rowWord(x, y), x & CHUNK_MASK, side === 0, room + 1);
      const otherWord = diagonals ? plane.columnWord(x, y) : plane.rowWord(x, y);
      const otherSteps = plane.stepsAlong(otherWord, (diagonals ? y : x) & CHUNK_MASK, otherSide === 1, otherRoom + 1);
      if (steps > room && otherSteps > otherRoom && steps > 1 && otherSteps > 1) continue;
      if (steps <= room) {
        room = steps - 1;
        count = this.list(x, y, side, steps, into, count);
      }
      if (otherSteps <= otherRoom) {
        otherRoom = otherSteps - 1;
        count = this.list(x, y, otherSide, otherSteps, into, count);
      }
      const squeezed = diagonals && (steps === 1 || otherSteps === 1);
      if (squeezed && (solid.has(x + dx, y) || solid.has(x, y + dy))) return count;
    }
    return this.list(x, y, direction, 0, into, count);
  }

  /** Adds the junction some steps away, if there is one, and returns the new count. */
  private list(x: number, y: number, direction: number, steps: number, into: number[], count: number): number {
    const junction = this.numberAt(x + DIRECTION_X[direction] * steps, y + DIRECTION_Y[direction] * steps);
    if (junction === NO_JUNCTION) return count;
    into[count] = junction;
    return count + 1;
  }

  private numberAt(x: number, y: number): number {
    const at = 2 * this.solid.rowWord(x, y);
    const bits = this.junctions[at];
    return bits & (1 << x) ? this.junctions[at + 1] + bitCount(bits & ~(-1 << x)) : NO_JUNCTION;
  }

  /** Marks the solid cells, and the junctions that are not corners. */
  private readChunks({ grid, chunks }: NodeNumbers): void {
    const { solid, junctions } = this;
    for (const [index, { lanes, leaps }] of chunks.entries()) {
      const left = grid.chunkX(index) * CHUNK_SIZE - this.left;
      const top = grid.chunkY(index) * CHUNK_SIZE - this.top;
      for (let line = 0; line < CHUNK_SIZE; line++) {
        solid.words[solid.rowWord(left, top + line)] = lanes[SOLID + line];
        solid.words[solid.columnWord(left + line, top)] = lanes[SOLID + CHUNK_SIZE + line];
        junctions[2 * solid.rowWord(left, top + line)] |= ~(lanes[SOLID + line] | lanes[UNIFORM + line]);
      }
      for (const { x, y } of [...(leaps?.values() ?? [])].flat()) {
        junctions[2 * solid.rowWord(x - this.left, y - this.top)] |= 1 << x;
      }
    }
    for (const plane of [this.stops, ...this.slanted]) plane.words.set(solid.words);
  }

  /** The open cells of a word whose neighbour `dx` along in the word `beside` is solid, between two that are open. */
  private cornersIn(word: number, beside: number, dx: 1 | -1): number {
    const { words } = this.solid;
    return ~words[word] & ~words[beside] & ~shifted(words, word, dx) & shifted(words, beside, dx);
  }
}

/** For each cell of a row's word, the bit of the cell `dx` along. */
function shifted(words: Int32Array, at: number, dx: 1 | -1): number {
  return dx > 0 ? (words[at] >>> 1) | (words[at + 1] << CHUNK_MASK) : (words[at] << 1) | (words[at - 1] >>> CHUNK_MASK);
}
