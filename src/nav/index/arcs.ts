import { ONE_WAY_NODE, ROUGH_NODE } from "../../terrain/walk/walk-chunk.ts";
import { grown } from "../grown.ts";

// An arc is a cost and a word, which holds its target, how it arrives and how it sets out. Each of those is a heading in
// sixteenths of a turn from east, or one of the kinds below. An arc over even ground has one heading for both: an even
// one is a single run, and an odd one a run in each of the directions either side, in any order.
export const KIND_BITS = 5;
export const KIND_MASK = (1 << KIND_BITS) - 1;
export const TARGET_SHIFT = 2 * KIND_BITS;
/** Arrives from across a dense block. Add the direction of its last step. */
export const ACROSS_BLOCK = 16;
export const LEAP = 24;
/** For a search that starts at the junction itself. */
export const STAY = 25;

/** By direction, as walk chunks number them. */
export const HEADINGS = Int32Array.of(0, 4, 8, 12, 2, 6, 10, 14);
/** By eighth of a turn, which is half a heading. */
export const DIRECTIONS = [0, 4, 1, 5, 2, 6, 3, 7];

/** The direction in which a cheapest way over even ground glides. */
export function glideOf(dx: number, dy: number, diagonals: boolean): number {
  return !diagonals ? (dy > 0 ? 1 : 3) : dy > 0 ? (dx > 0 ? 4 : 5) : dx > 0 ? 7 : 6;
}

/** And that in which it goes straight. */
export function straightOf(dx: number, dy: number, diagonals: boolean): number {
  return !diagonals || Math.abs(dx) > Math.abs(dy) ? (dx >> 31) & 2 : 1 + ((dy >> 31) & 2);
}

/** Of an arc over even ground. */
export function headingOf(dx: number, dy: number, diagonals: boolean): number {
  const [glide, straight] = [glideOf(dx, dy, diagonals), straightOf(dx, dy, diagonals)];
  if (dy === 0 || (diagonals && dx === 0)) return HEADINGS[straight];
  if (diagonals ? Math.abs(dx) === Math.abs(dy) : dx === 0) return HEADINGS[glide];
  return HEADINGS[glide] + (straight === (diagonals ? glide - 4 : glide - 1) ? -1 : 1);
}

/** Whether turning from one eighth of a turn to another is beaten by a way past the node. */
function isDetour(from: number, to: number, row: number): boolean {
  const turn = (to - from) & 7;
  // Whatever the costs, one straight step beats a sharp turn. Back along a diagonal may lead onto another floor.
  if (row >= ROUGH_ROW) return turn === 3 || turn === 5 || (turn === 4 && (from & 1) === 0);
  if (turn !== 2 && turn !== 6) return turn > 2 && turn < 6;
  const inner = DIRECTIONS[(to + (turn === 2 ? 1 : -1)) & 7];
  return (from & 1) === 1 || (row & (1 << (inner - 4))) !== 0;
}

const eighthsOf = (heading: number): number[] => [heading >> 1, ((heading + 1) >> 1) & 7];

/** Set in the rows of `ONWARD` for a node beside another cost, and for one at which any turn may pay. */
const ROUGH_ROW = ROUGH_NODE >> 2;
const ANY_TURN = ONE_WAY_NODE >> 2;

/**
 * At `row << KIND_BITS | kind`, a bit for each way of setting out that can follow that arrival on a cheapest path. The row of a junction
 * on even ground is the mask of its diagonal links.
 */
export const ONWARD = new Int32Array((2 * ANY_TURN) << KIND_BITS).map((_, at) => {
  const [row, kind] = [at >> KIND_BITS, at & KIND_MASK];
  if (row >= ANY_TURN || kind >= LEAP) return -1;
  const heading = kind < ACROSS_BLOCK ? kind : HEADINGS[kind - ACROSS_BLOCK];
  let onward = -1;
  for (let next = 0; next < ACROSS_BLOCK; next++) {
    if (eighthsOf(heading).some((from) => eighthsOf(next).some((to) => isDetour(from, to, row))))
      onward &= ~(1 << next);
  }
  return onward;
});

/** The row of `ONWARD` for a node with these flags and links. To a mover without diagonals, every node counts as one-way. */
export function turnsOf(flags: number, links: number): number {
  return ((flags & (ROUGH_NODE | ONE_WAY_NODE)) >> 2) | (links >> 4);
}

/** At `8 * row + direction`, the same as a bit for each direction that can follow a single step. */
export const STEPS_ONWARD = new Uint8Array(8 * 2 * ANY_TURN).map((_, at) => {
  const onward = ONWARD[((at >> 3) << KIND_BITS) | HEADINGS[at & 7]];
  return HEADINGS.reduce((steps, heading, direction) => steps | (((onward >> heading) & 1) << direction), 0);
});

/** Arcs from one node, as they are found. */
export class ArcList {
  count = 0;
  words = new Int32Array(4);
  costs = new Float32Array(4);

  /** The place of the cheapest. There must be one. */
  cheapest(): number {
    let cheapest = 0;
    for (let at = 1; at < this.count; at++) if (this.costs[at] < this.costs[cheapest]) cheapest = at;
    return cheapest;
  }

  add(target: number, kind: number, cost: number, arrival = kind): void {
    const at = this.count++;
    if (at === this.words.length) {
      this.words = grown(this.words, 2 * at);
      this.costs = grown(this.costs, 2 * at);
    }
    this.words[at] = (target << TARGET_SHIFT) | (arrival << KIND_BITS) | kind;
    this.costs[at] = cost;
  }
}

/** In a page, an arc's word and its cost have the same index and lie side by side in memory. */
export const ARC_STRIDE = 2;
export const PAGE_SHIFT = 18;
export const PAGE_MASK = (1 << PAGE_SHIFT) - 1;
/** Pages grow from this many words, since a search waits for memory less with few of them. */
export const SMALLEST_PAGE = 2 ** 13;

/** Holds lists of arcs one after another, in pages. What is written is never changed, so forks share the pages. */
export class ArcPages {
  readonly words: Int32Array[] = [];
  readonly costs: Float32Array[] = [];
  /** Pages below this came from the graph that this one is a fork of. */
  inherited = 0;
  /** Arcs that the pages of its own have room for. */
  size = 0;
  /** Words of the last page that are in use, and all that it has if it is its own. */
  private used = 0;
  private room = 0;

  /** One that shares the first `pages` of these. */
  fork(pages = this.words.length): ArcPages {
    const fork = new ArcPages();
    for (let page = 0; page < pages; page++)
      [fork.words[page], fork.costs[page]] = [this.words[page], this.costs[page]];
    fork.inherited = pages;
    return fork;
  }

  /** Copies `count` arcs that lie `stride` apart. Returns the list's address: its page, above its place there. */
  add(words: Int32Array, costs: Float32Array, first: number, count: number, stride: number): number {
    if (this.used + ARC_STRIDE * count >= this.room) {
      this.room = Math.min(Math.max(SMALLEST_PAGE, (this.size >> 1) * ARC_STRIDE), 1 << PAGE_SHIFT);
      const page = new Int32Array(Math.max(ARC_STRIDE * count, this.room));
      this.size += page.length / ARC_STRIDE;
      this.words.push(page);
      this.costs.push(new Float32Array(page.buffer, page.BYTES_PER_ELEMENT));
      this.used = 0;
    }
    const page = this.words.length - 1;
    const toWords = this.words[page];
    const toCosts = this.costs[page];
    const at = this.used;
    for (let i = 0; i < count; i++) {
      toWords[at + ARC_STRIDE * i] = words[first + stride * i];
      toCosts[at + ARC_STRIDE * i] = costs[first + stride * i];
    }
    this.used += ARC_STRIDE * count;
    return (page << PAGE_SHIFT) | at;
  }
}
