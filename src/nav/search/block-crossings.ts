import { CHUNK_SHIFT, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { HALF_LENGTHS } from "../grid/frontier.ts";
import { grown } from "../grown.ts";
import { type ArcPages, DIRECTIONS, glideOf, KIND_MASK, straightOf, TARGET_SHIFT } from "../index/arcs.ts";
import { BlockFlood, NO_PLACE } from "../index/block-flood.ts";
import { blockOf } from "../index/blocks.ts";
import type { JunctionGraph } from "../index/junction-graph.ts";
import { ARCS, FIELD_SHIFT } from "../index/junction-table.ts";

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);
/** An arc's cost is kept in 32 bits. */
const ROUNDING = 2e-7;
const MOST_KNOWN = 2 ** 13;
const WORK_PER_STEP = 1 / 8;
const WORK_PER_SETTLED = 1 / 2;

/** Each run is two numbers: its steps, layer and direction in one, and the cost of a metre at its end. */
export type Runs = readonly number[];
export const LAYER_SHIFT = 3;
export const STEPS_SHIFT = 11;

/** Finds the steps of ways through dense blocks, of which the graph keeps only the costs. */
export class BlockCrossings {
  /** Done since the caller last set this to 0. */
  work = 0.5;
  private readonly walk: WalkMap;
  private readonly flood = new BlockFlood();
  private readonly known = new Map<number, { address: number; word: number; runs: Runs }>();
  /** The pages that those addresses are in. */
  private pages: ArcPages | undefined;
  /** The steps that were found last: the direction of each with its layer above that, and the cost of a metre at its end. */
  private steps = new Int32Array(64);
  private costs = new Float32Array(64);

  constructor(walk: WalkMap) {
    this.walk = walk;
  }

  /** For an arc of a linked junction. Trips share most of their arcs, so these are remembered. */
  alongArc(graph: JunctionGraph, from: number, word: number): Runs {
    const { known } = this;
    const { table } = graph;
    if (this.pages !== table.pages || known.size > MOST_KNOWN) known.clear();
    this.pages = table.pages;
    // A junction's arcs get a new address whenever they are found anew.
    const address = table.fields[(from << FIELD_SHIFT) + ARCS];
    const key = (from ^ Math.imul(word, 0x9e3779b1)) >> 2;
    const crossing = known.get(key);
    if (crossing?.address === address && crossing.word === word) return crossing.runs;
    const runs = this.findArc(graph, table.nodeOf(from), word, table.costOf(from, word) * (1 + ROUNDING));
    known.set(key, { address, word, runs });
    return runs;
  }

  /** From where a flood started to a node, or the other way for one that ran `backwards`. */
  alongFlood(flood: BlockFlood, { x, y, layer }: NavPosition, backwards: boolean): Runs {
    const { parents } = flood;
    const end = flood.placeOf(x, y, layer);
    let count = 0;
    for (let place = end; parents[place] !== NO_PLACE; place = parents[place]) count++;
    this.makeRoom(count);
    for (let step = 0, place = end; step < count; step++, place = parents[place]) {
      const at = backwards ? step : count - 1 - step;
      const reached = backwards ? parents[place] : place;
      const direction = backwards ? opposite(flood.lastStepTo(place)) : flood.lastStepTo(place);
      this.steps[at] = direction | (flood.layerOf(reached) << LAYER_SHIFT);
      this.costs[at] = this.walk.costAt(flood.xOf(reached), flood.yOf(reached), flood.layerOf(reached));
    }
    this.work += count * WORK_PER_STEP;
    return this.runsOf(count);
  }

  /** Many arcs are two runs, which spares a flood. */
  private findArc({ table, finder }: JunctionGraph, from: NavPosition, word: number, most: number): Runs {
    const { flood } = this;
    const to = table.nodeOf(word >> TARGET_SHIFT);
    const first = DIRECTIONS[(word & KIND_MASK) >> 1];
    const runs = this.tryRuns(from, to, first >= 4 || !this.walk.diagonals, most);
    if (runs) return runs;
    const block = finder.blockAt(blockOf(from.x + STEP_X[first]), blockOf(from.y + STEP_Y[first]));
    flood.seek(block, block.placeOf(from), block.placeOf(to), first, most);
    this.work += flood.settled * WORK_PER_SETTLED;
    return this.alongFlood(flood, to, false);
  }

  /** A step onto another cost or layer is a run of its own, and so is the first. */
  private runsOf(count: number): Runs {
    const { steps, costs } = this;
    const runs: number[] = [];
    for (let at = 0, wasEven = false; at < count; at++) {
      const isEven = at > 0 && costs[at] === costs[at - 1] && (steps[at] ^ steps[at - 1]) >> LAYER_SHIFT === 0;
      if (isEven && wasEven && steps[at] === steps[at - 1]) runs[runs.length - 2] += 1 << STEPS_SHIFT;
      else runs.push(steps[at] | (1 << STEPS_SHIFT), costs[at]);
      wasEven = isEven;
    }
    return runs;
  }

  /** Tries a glide and a straight run, in either order, and returns them if they get there for no more than `most`. */
  private tryRuns(from: NavPosition, to: NavPosition, glidesFirst: boolean, most: number): Runs | undefined {
    const { walk } = this;
    const { diagonals } = walk;
    let { layer } = from;
    let x = from.x | 0;
    let y = from.y | 0;
    const dx = (to.x | 0) - x;
    const dy = (to.y | 0) - y;
    const glided = diagonals ? Math.min(Math.abs(dx), Math.abs(dy)) : Math.abs(dy);
    const count = Math.abs(dx) + Math.abs(dy) - (diagonals ? glided : 0);
    const bend = glidesFirst ? glided : count - glided;
    const glide = glideOf(dx, dy, diagonals);
    const side = straightOf(dx, dy, diagonals);
    this.makeRoom(count);
    this.work += count * WORK_PER_STEP;
    const { steps, costs } = this;
    let chunk = walk.chunkOf(x, y);
    let slot = chunk.slotOf(columnOf(x, y), layer);
    let here = chunk.costOf(slot);
    let cost = 0;
    for (let step = 0; step < count; step++) {
      const direction = step < bend === glidesFirst ? glide : side;
      if ((chunk.links[slot] & (1 << direction)) === 0) return undefined;
      const nextX = x + STEP_X[direction];
      const nextY = y + STEP_Y[direction];
      layer = chunk.targetLayer(slot, direction);
      if (((x ^ nextX) | (y ^ nextY)) >> CHUNK_SHIFT) chunk = walk.chunkOf(nextX, nextY);
      x = nextX;
      y = nextY;
      slot = chunk.slotOf(columnOf(x, y), layer);
      const there = chunk.costOf(slot);
      cost += (here + there) * HALF_LENGTHS[direction];
      steps[step] = direction | (layer << LAYER_SHIFT);
      costs[step] = here = there;
    }
    return cost <= most && layer === to.layer ? this.runsOf(count) : undefined;
  }

  private makeRoom(count: number): void {
    if (count <= this.costs.length) return;
    this.steps = grown(this.steps, 2 * count);
    this.costs = grown(this.costs, 2 * count);
  }
}
