// From the fragments over a cell to its floors, by way of the stretches of its height that are solid.
import { clamp } from "../../base/point.ts";
import {
  BLOCKED,
  CHASM,
  type Floor,
  floorOf,
  HEIGHT_STEPS_PER_METRE,
  MAX_FLOORS,
  OPEN,
  packRise,
  quantiseHeight,
  type Traits,
  USUAL_STEEPEST,
} from "../../terrain/cell.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { Fragments } from "./fragments.ts";

/** Metres. Nothing gets through a lower gap, so it counts as solid. */
const LEAST_GAP = 0.25;
/** Metres. What stands no higher than this in part of a cell, such as the next stair, leaves its floor where it is. */
const LOW_STEP = 0.3;
/** Metres by which feet may be off a stair. */
const FOOT_SLACK = 0.135;
/** Metres high. */
const LARGE_OBJECT = 1.5;
/** Metres within which two surfaces are one, of which the one that says more of itself counts. */
const FLUSH = 1 / 64;

/** A solid stretch of a column, in metres, and the floor on top of it. */
export interface Span {
  low: number;
  high: number;
  floor: Floor | undefined;
}

/** What a solid piece makes of the floors on it. */
export interface Solid {
  traits: Traits;
  /** The same number for all the pieces of an object that has no hole in its skin. 0 for any other. */
  shell: number;
}

export class SpanFinder {
  private readonly fragments: Fragments;
  private readonly solids: readonly Solid[];
  private readonly gentlest: number;

  constructor(fragments: Fragments, solids: readonly Solid[], cellSize: number) {
    this.fragments = fragments;
    this.solids = solids;
    this.gentlest = (USUAL_STEEPEST * cellSize) ** 2;
  }

  /**
   * `list` holds the solid fragments of one cell, and is sorted in place. Lowest first. The inside of a closed object is
   * solid, but where a large one stands on a floor, that stays as a blocked floor: a point there does not mean its top.
   */
  spansOf(list: number[]): Span[] {
    const { low, high, facing } = this.fragments;
    const spans: Span[] = [];
    if (list.length > 1) list.sort((a, b) => low[a] - low[b]);
    for (let first = 0, end = 1; first < list.length; first = end++) {
      let top = high[list[first]];
      let isBuried = false;
      for (; end < list.length; end++) {
        const gap = low[list[end]] - top;
        if (gap >= LEAST_GAP) {
          if (!this.isInsideShell(list, first, end)) break;
          const floor = top - LOW_STEP;
          isBuried = gap > LARGE_OBJECT && list.slice(first, end).some((at) => facing[at] === 1 && high[at] > floor);
          if (isBuried) break;
        }
        top = Math.max(top, high[list[end]]);
      }
      const floor = this.floorOn(list, first, end, top);
      spans.push({ low: low[list[first]], high: top, floor: isBuried ? { ...floor, traits: BLOCKED } : floor });
    }
    return spans;
  }

  /** Whether the gap below `list[next]` begins at a closed object's underside and ends at its top. */
  private isInsideShell(list: number[], first: number, next: number): boolean {
    const { facing, piece, low } = this.fragments;
    for (let i = next; i < list.length && low[list[i]] < low[list[next]] + LEAST_GAP; i++) {
      const { shell } = this.solids[piece[list[i]]];
      if (shell === 0 || facing[list[i]] !== 1) continue;
      let depth = 0;
      let begins = false;
      for (let below = 0; below < next; below++) {
        if (this.solids[piece[list[below]]].shell !== shell) continue;
        depth -= facing[list[below]];
        begins ||= below >= first && facing[list[below]] === -1;
      }
      if (begins && depth > 0) return true;
    }
    return false;
  }

  /** A gentle surface counts before a steep one, one over the middle of the cell before others, and then the highest. */
  private floorOn(list: number[], first: number, end: number, top: number): Floor {
    const { low, high, middle, riseX, riseY, facing, piece } = this.fragments;
    let [best, bestRank, bestHeight] = [list[first], -1, -Infinity];
    for (let i = first; i < end; i++) {
      const at = list[i];
      if (high[at] < top - LOW_STEP) continue;
      const isWall = Number.isNaN(middle[at]);
      const isGentle = riseX[at] * riseX[at] + riseY[at] * riseY[at] <= this.gentlest;
      const rank = isWall ? 0 : 1 + (isGentle ? 2 : 0) + (facing[at] !== 0 ? 1 : 0);
      const height =
        (isWall ? high[at] : clamp(middle[at], low[at], high[at])) +
        (this.solids[piece[at]].traits === OPEN ? 0 : FLUSH);
      if (rank > bestRank || (rank === bestRank && height > bestHeight))
        [best, bestRank, bestHeight] = [at, rank, height];
    }
    const easing = bestRank > 2 && end - first > 1 ? this.easing(list, first, end, best) : 0;
    const height = bestRank === 0 ? top : clamp(middle[best], low[best], high[best]) + easing;
    const rise = packRise(
      Math.round(riseX[best] * HEIGHT_STEPS_PER_METRE),
      Math.round(riseY[best] * HEIGHT_STEPS_PER_METRE),
    );
    return floorOf(quantiseHeight(height), 0, this.solids[piece[best]].traits, rise);
  }

  /** Metres to raise the plane of `best` in a cell that has parts of two stairs, so that feet are near both. */
  private easing(list: number[], first: number, end: number, best: number): number {
    const { middle, riseX, riseY, edges } = this.fragments;
    let [least, most] = [0, 0];
    for (let direction = 0; direction < 4; direction++) {
      const [dx, dy] = [DIRECTION_X[direction] / 2, DIRECTION_Y[direction] / 2];
      let above = -Infinity;
      for (let i = first; i < end; i++) {
        const at = list[i];
        if (edges[at] & (1 << direction))
          above = Math.max(
            above,
            middle[at] - middle[best] + (riseX[at] - riseX[best]) * dx + (riseY[at] - riseY[best]) * dy,
          );
      }
      if (Math.abs(above) <= LOW_STEP) [least, most] = [Math.min(least, above), Math.max(most, above)];
    }
    return most - least > 2 * FOOT_SLACK ? (least + most) / 2 : clamp(0, most - FOOT_SLACK, least + FOOT_SLACK);
  }
}

/** The solid parts of a column that a terrain has already. */
export function spansUnder(floors: readonly Floor[]): Span[] {
  const spans: Span[] = [];
  let low = -Infinity;
  for (const [i, floor] of floors.entries()) {
    const { blocked, surface, headroom } = floor.traits;
    if (surface === CHASM || (blocked && headroom === 0 && floors.length === 1)) continue;
    spans.push({ low, high: floor.height, floor });
    low = Math.min(floor.height + headroom, floors[i + 1]?.height ?? Infinity);
  }
  return spans.length > 0 && low < Infinity ? [...spans, { low, high: Infinity, floor: undefined }] : spans;
}

/** Where the two are flush, the floor of `added` counts. Water stays at its level. */
export function joinSpans(present: readonly Span[], added: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of [...present, ...added].sort((a, b) => (a.low < b.low ? -1 : a.low > b.low ? 1 : 0))) {
    const last = joined.at(-1);
    if (!last || span.low >= last.high + LEAST_GAP) joined.push({ ...span });
    else if (span.high > last.high - (added.includes(span) ? FLUSH : 0))
      Object.assign(last, { high: Math.max(last.high, span.high), floor: span.floor });
  }
  for (const span of joined) {
    const { floor } = span;
    const under = floor && present.findLast(({ high }) => high <= floor.height)?.floor;
    const water = under ? under.height + under.water - floor.height : 0;
    if (floor && water > floor.water) span.floor = { ...floor, water };
  }
  return joined;
}

/** Rounded down, and the more coarsely the higher, so that the floors of a chunk share few traits. */
export function headroomOf(metres: number): number {
  const step = metres < 3 ? 1 / 16 : metres < 8 ? 1 / 4 : 1;
  return Math.max(0, Math.floor(metres / step + 1e-3) * step);
}

/** Gives equal floors the same traits, which a chunk then knows at once. */
export class FloorMaker {
  private readonly roofed = new Map<Traits, Map<number, Traits>>();

  /** Of more floors than a column can have, those with the least headroom are left out. */
  floorsOf(spans: readonly Span[]): Floor[] {
    const floors: Floor[] = [];
    for (let i = 0; i < spans.length; i++) {
      const { floor } = spans[i];
      if (!floor) continue;
      const ceiling = spans[i + 1]?.low ?? Infinity;
      const { height, water, traits, rise } = floor;
      const isKept = ceiling >= height + traits.headroom;
      floors.push(isKept ? floor : floorOf(height, water, this.roof(traits, headroomOf(ceiling - height)), rise));
    }
    if (floors.length <= MAX_FLOORS) return floors;
    const roomiest = new Set(floors.toSorted((a, b) => b.traits.headroom - a.traits.headroom).slice(0, MAX_FLOORS));
    return floors.filter((floor) => roomiest.has(floor));
  }

  private roof(traits: Traits, headroom: number): Traits {
    const known = this.roofed.get(traits) ?? new Map<number, Traits>();
    const roofed = known.get(headroom) ?? { ...traits, headroom };
    this.roofed.set(traits, known.set(headroom, roofed));
    return roofed;
  }
}
