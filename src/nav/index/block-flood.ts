import { DIRECTION_X, opposite } from "../../terrain/walk/walk-chunk.ts";
import { ACROSS_BLOCK, type ArcList, HEADINGS, STEPS_ONWARD } from "./arcs.ts";
import { BLOCK_SIZE } from "./blocks.ts";
import { AREA, INWARD, type NodeBlock, SIDE, STRIDES } from "./node-block.ts";
import { NO_JUNCTION } from "./tile.ts";

export const NO_PLACE = -1;
const RING = 64;
const END = -1;
/** Sums of the same steps in another order differ by less. */
const SAME_COST = 1e-9;
const LENGTHS = Float64Array.from(DIRECTION_X, (_, direction) => (direction < 4 ? 1 : Math.SQRT2));
/** At the difference between two columns' offsets, plus the greatest offset, the least metres between them. */
const SPAN = 2 * SIDE - 1;
const OFFSETS = Int32Array.from({ length: AREA }, (_, at) => Math.floor(at / SIDE) * SPAN + (at % SIDE));
const METRES = Float64Array.from({ length: SPAN * SPAN }, (_, at) => {
  const [wide, tall] = [at % SPAN, Math.floor(at / SPAN)].map((along) => Math.abs(along - BLOCK_SIZE));
  return Math.max(wide, tall) + (Math.SQRT2 - 1) * Math.min(wide, tall);
});
/** In a place's state, below the direction of its last step and that of its first, three bits each. */
const DIRECT = 1;
const SETTLED = 2;
const LAST_SHIFT = 2;
const FIRST_SHIFT = 5;

/**
 * Dijkstra's algorithm within one block. A place is direct unless a way as cheap passes a junction, and the flood ends
 * once none that waits is.
 */
export class BlockFlood {
  /** Nodes that the last run settled. */
  settled = 0;
  /** By place. A parent is the place before it in the flood, whichever way that ran. */
  parents = new Int32Array(AREA);
  private costs = new Float64Array(AREA);
  private states = new Uint8Array(AREA);
  private left = 0;
  private top = 0;
  /** Buckets as wide as the cheapest step, so that no node can improve another in its own. Pairs of a place and the next. */
  private readonly heads = new Int32Array(RING);
  private entries = new Int32Array(16 * AREA);
  private used = 0;
  private direct = 0;
  private bucket = 0;
  private bucketsPerUnit = 1.5;

  /** The cost to a place, or Infinity if the last flood did not get there. */
  costOf(place: number): number {
    return this.states[place] & SETTLED ? this.costs[place] : Infinity;
  }

  xOf(place: number): number {
    return this.left + (place % SIDE);
  }

  yOf(place: number): number {
    return this.top + (((place % AREA) / SIDE) | 0);
  }

  layerOf(place: number): number {
    return (place / AREA) | 0;
  }

  /** The direction from its parent. */
  lastStepTo(place: number): number {
    return (this.states[place] >> LAST_SHIFT) & 7;
  }

  placeOf(x: number, y: number, layer: number): number {
    return layer * AREA + (y - this.top) * SIDE + x - this.left;
  }

  /**
   * Floods from `source`, or `backwards` towards it. Adds an arc for each junction that is direct, leaving out a
   * junction's neighbours.
   */
  run(block: NodeBlock, source: number, backwards: boolean, arcs: ArcList): void {
    this.start(block, source);
    const { heads, costs, states, entries, bucketsPerUnit } = this;
    const { links, turns, halfCosts, junctions } = block;
    const skipped = junctions[source] === NO_JUNCTION ? NO_PLACE : source;
    const reverses = backwards && !block.twoWay;
    for (let bucket = 0; this.direct > 0; bucket++) {
      let entry = heads[bucket & (RING - 1)];
      heads[bucket & (RING - 1)] = END;
      this.bucket = bucket;
      for (let following = END; entry !== END; entry = following) {
        const place = entries[entry];
        following = entries[entry + 1];
        const cost = costs[place];
        let state = states[place];
        if (state & SETTLED) continue;
        if (((cost * bucketsPerUnit) | 0) > bucket) {
          this.link(entry, bucket);
          continue;
        }
        states[place] = state | SETTLED;
        this.settled++;
        this.direct -= state & DIRECT;
        if (state & DIRECT && junctions[place] !== NO_JUNCTION && place !== source) {
          const last = ACROSS_BLOCK + ((state >> LAST_SHIFT) & 7);
          if (this.parents[place] !== skipped) arcs.add(junctions[place], HEADINGS[state >> FIRST_SHIFT], cost, last);
          state ^= DIRECT;
        }
        if (reverses) {
          this.stepBack(block, place, state);
          continue;
        }
        const here = halfCosts[place];
        const onward = place === source ? 0xff : STEPS_ONWARD[8 * turns[place] + ((state >> LAST_SHIFT) & 7)];
        for (let rest = links[place] & onward; rest !== 0; rest &= rest - 1) {
          const direction = 31 - Math.clz32(rest & -rest);
          const next = block.targetOf(place, direction);
          const further = cost + (here + halfCosts[next]) * LENGTHS[direction];
          if (further < costs[next] + SAME_COST) this.reach(next, further, place, state, direction);
        }
      }
    }
  }

  /** Finds a way to `goal` that sets out in direction `first` and costs no more than `most`. There must be one. */
  seek(block: NodeBlock, source: number, goal: number, first: number, most: number): void {
    this.start(block, source);
    const { heads, costs, states, entries, bucketsPerUnit } = this;
    const { links, turns, halfCosts, cheapest } = block;
    const goalAt = OFFSETS[goal % AREA] - OFFSETS[AREA - 1];
    for (let bucket = 0; this.direct > 0; bucket++) {
      let entry = heads[bucket & (RING - 1)];
      heads[bucket & (RING - 1)] = END;
      this.bucket = bucket;
      for (let following = END; entry !== END; entry = following) {
        const place = entries[entry];
        following = entries[entry + 1];
        const cost = costs[place];
        const state = states[place];
        if (state & SETTLED) continue;
        if (((cost * bucketsPerUnit) | 0) > bucket) {
          this.link(entry, bucket);
          continue;
        }
        states[place] = state | SETTLED;
        this.settled++;
        this.direct--;
        const here = halfCosts[place];
        const onward = place === source ? 1 << first : STEPS_ONWARD[8 * turns[place] + ((state >> LAST_SHIFT) & 7)];
        for (let rest = links[place] & onward; rest !== 0; rest &= rest - 1) {
          const direction = 31 - Math.clz32(rest & -rest);
          const next = block.targetOf(place, direction);
          const further = cost + (here + halfCosts[next]) * LENGTHS[direction];
          if (further + METRES[OFFSETS[next % AREA] - goalAt] * cheapest > most || further >= costs[next] + SAME_COST)
            continue;
          this.reach(next, further, place, state, direction);
          if (next === goal) return;
        }
      }
    }
    throw new Error(`An arc from ${this.xOf(source)},${this.yOf(source)} has no way across its block.`);
  }

  private start(block: NodeBlock, source: number): void {
    if (block.places > this.states.length) {
      this.states = new Uint8Array(block.places);
      this.costs = new Float64Array(block.places);
      this.parents = new Int32Array(block.places);
      this.entries = new Int32Array(16 * block.places);
    }
    this.left = block.left;
    this.top = block.top;
    this.states.fill(0, 0, block.places);
    this.costs.fill(Infinity, 0, block.places);
    this.heads.fill(END);
    this.used = this.direct = this.settled = 0;
    this.bucket = -1;
    this.bucketsPerUnit = 1 / block.cheapest;
    this.reach(source, 0, NO_PLACE, DIRECT, 0);
  }

  /** Follows the steps that lead into a place. More than one floor of a neighbour may have one. */
  private stepBack(block: NodeBlock, place: number, state: number): void {
    const { costs } = this;
    const at = place % AREA;
    for (let rest = INWARD[at]; rest !== 0; rest &= rest - 1) {
      const direction = 31 - Math.clz32(rest & -rest);
      const back = opposite(direction);
      for (let next = at + STRIDES[direction]; next < block.places; next += AREA) {
        if ((block.links[next] & (1 << back)) === 0 || block.targetOf(next, back) !== place) continue;
        const further = costs[place] + (block.halfCosts[place] + block.halfCosts[next]) * LENGTHS[direction];
        if (further < costs[next] + SAME_COST) this.reach(next, further, place, state, direction);
      }
    }
  }

  /** For a way that is no dearer than any before it, by a step in `direction` from `parent`, which has `state`. */
  private reach(place: number, cost: number, parent: number, state: number, direction: number): void {
    const { states, costs } = this;
    const was = states[place];
    const before = costs[place];
    if (was & SETTLED) return;
    // Of two equal ways, one past a junction is kept, and otherwise one that goes straight on.
    if (
      cost > before - SAME_COST &&
      !(was & DIRECT && (!(state & DIRECT) || direction === ((state >> LAST_SHIFT) & 7)))
    )
      return;
    // Only the source is in the first bucket.
    const first = this.bucket === 0 ? direction : state >> FIRST_SHIFT;
    states[place] = (state & DIRECT) | (direction << LAST_SHIFT) | (first << FIRST_SHIFT);
    costs[place] = cost;
    this.parents[place] = parent;
    this.direct += (state & DIRECT) - (was & DIRECT);
    const bucket = (cost * this.bucketsPerUnit) | 0;
    if (before * this.bucketsPerUnit < bucket + 1) return;
    this.entries[this.used] = place;
    // Rounding must not put a node in the bucket that is being emptied.
    this.link(this.used, Math.max(bucket, this.bucket + 1));
    this.used += 2;
  }

  private link(entry: number, bucket: number): void {
    this.entries[entry + 1] = this.heads[bucket & (RING - 1)];
    this.heads[bucket & (RING - 1)] = entry;
  }
}
