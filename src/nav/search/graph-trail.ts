import { CHUNK_MASK, CHUNK_SIZE, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { FIRST_LEAP, LEAP_KINDS } from "../grid/frontier.ts";
import { NO_NODE } from "../grid/node-table.ts";
import type { CellTrail } from "../grid/trail.ts";
import { ACROSS_BLOCK, glideOf, KIND_BITS, KIND_MASK, LEAP, straightOf } from "../index/arcs.ts";
import type { JunctionGraph } from "../index/junction-graph.ts";
import { FIELD_SHIFT, X, Y } from "../index/junction-table.ts";
import { BlockCrossings, LAYER_SHIFT, type Runs, STEPS_SHIFT } from "./block-crossings.ts";
import type { GraphSearch } from "./graph-search.ts";

const STEP_X = Int32Array.from(DIRECTION_X);
const STEP_Y = Int32Array.from(DIRECTION_Y);

const WORK_PER_STEP = 1 / 8;
const WORK_PER_EVEN_STEP = 1 / 32;

function stepsOutOfChunk(at: number, step: number): number {
  return step === 0 ? CHUNK_SIZE : CHUNK_SIZE - ((at ^ (step >> 1)) & CHUNK_MASK);
}

/** Turns the arcs that a search of the graph took into the steps that they stand for. */
export class GraphTrail {
  private readonly trail: CellTrail;
  private readonly walk: WalkMap;
  /** From a node's number to its place. */
  private readonly centre: number = 0.5;
  private readonly crossings: BlockCrossings;
  private readonly chain: number[] = [];
  /** The node that the trail has got to, the direction of its last step, and the cost of a metre there. */
  private x = 0;
  private y = 0;
  private layer = 0;
  private direction = -1;
  private perMetre = 1.5;
  /** Whether the trail's last run is all of one cost and layer, so that more of the same may be added to it. */
  private isEven = false;
  private work = 0;

  constructor(trail: CellTrail, walk: WalkMap) {
    this.trail = trail;
    this.walk = walk;
    this.centre = 0.5 + walk.offset;
    this.crossings = new BlockCrossings(walk);
  }

  /** Adds the way to the goal, or else to where the search got nearest, and returns the work that it took. */
  follow(search: GraphSearch, graph: JunctionGraph): number {
    const { chain, trail, walk, crossings } = this;
    const start = search.start.node;
    const goal = search.goal.node;
    const { fields } = graph.table;
    const first = trail.count - 1;
    this.x = start.x | 0;
    this.y = start.y | 0;
    this.layer = trail.layers[first] = start.layer;
    this.direction = -1;
    this.isEven = false;
    trail.xs[first] = this.x + this.centre;
    trail.ys[first] = this.y + this.centre;
    this.perMetre = walk.costAt(this.x, this.y, this.layer);
    this.work = crossings.work = 0;
    let count = 0;
    const end = search.reachedGoal ? search.last : search.closest;
    for (let visit = end; visit !== NO_NODE; visit = search.parentOf(visit)) chain[count++] = visit;
    while (count > 0) {
      const visit = chain[--count];
      const at = search.junctionOf(visit) << FIELD_SHIFT;
      const x = fields[at + X];
      const y = fields[at + Y];
      const layer = graph.table.layerOf(search.junctionOf(visit));
      const word = search.arcTo(visit);
      const kind = (word >> KIND_BITS) & KIND_MASK;
      const parent = search.parentOf(visit);
      if (parent === NO_NODE ? search.start.ground !== "dense" : kind < ACROSS_BLOCK) this.goStraight(x, y, graph);
      else if (parent === NO_NODE) this.take(crossings.alongFlood(search.start.flood, { x, y, layer }, false));
      else if (kind === LEAP) this.leap({ x, y, layer });
      else this.take(crossings.alongArc(graph, search.junctionOf(parent), word));
    }
    if (search.reachedGoal) {
      const here = { x: this.x, y: this.y, layer: this.layer };
      // Of a way that passes no junction only one side was read: the diagonal first, before the ends changed places.
      const isDirectBack = end === NO_NODE && search.isReversed;
      if (search.goal.ground !== "dense") this.goStraight(goal.x | 0, goal.y | 0, graph, isDirectBack);
      else if (end === NO_NODE) this.take(crossings.alongFlood(search.start.flood, goal, false));
      else this.take(crossings.alongFlood(search.goal.flood, here, true));
    }
    if (search.isReversed) trail.reverseFrom(first);
    return this.work + crossings.work + graph.takeWork();
  }

  /** Takes the two runs of an arc over even ground, in the order that saves a turn if either does. */
  private goStraight(toX: number, toY: number, graph: JunctionGraph, straightFirst = false): void {
    const dx = toX - this.x;
    const dy = toY - this.y;
    const wide = Math.abs(dx);
    const tall = Math.abs(dy);
    const { diagonals } = this.walk;
    const glided = diagonals ? Math.min(wide, tall) : tall;
    const straight = diagonals ? wide + tall - 2 * glided : wide;
    const glide = glideOf(dx, dy, diagonals);
    const side = straightOf(dx, dy, diagonals);
    let goesStraight = straightFirst || side === this.direction;
    for (let part = 0; part < 2; part++, goesStraight = !goesStraight) {
      const direction = goesStraight ? side : glide;
      const steps = goesStraight ? straight : glided;
      if (steps === 0) continue;
      // Only a single step can lead onto ground of another cost, but any may lead onto another layer.
      if (graph.layered || (steps === 1 && graph.weighted)) this.runOverLayers(direction, steps);
      else this.advance(direction, steps, 0, this.perMetre);
    }
  }

  private runOverLayers(direction: number, steps: number): void {
    const dx = STEP_X[direction];
    const dy = STEP_Y[direction];
    for (let left = steps; left > 0; ) {
      let { x, y } = this;
      let even = 0;
      let layer = 0;
      for (;;) {
        const chunk = this.walk.chunkOf(x, y);
        const slot = chunk.slotOf(columnOf(x, y), this.layer);
        layer = chunk.targetLayer(slot, direction);
        if (even === left - 1 || layer !== this.layer) break;
        const level = chunk.targetLayers ? chunk.clearances?.[slot] || 1 : CHUNK_SIZE;
        const stride = Math.min(level, stepsOutOfChunk(x, dx), stepsOutOfChunk(y, dy), left - 1 - even);
        x += Math.imul(dx, stride);
        y += Math.imul(dy, stride);
        even += stride;
      }
      if (even > 0) this.advance(direction, even, this.layer, this.perMetre);
      this.step(direction, layer);
      this.work += even * WORK_PER_EVEN_STEP;
      left -= even + 1;
    }
  }

  private step(direction: number, layer: number): void {
    this.work += WORK_PER_STEP;
    this.advance(direction, 1, layer, this.walk.costAt(this.x + STEP_X[direction], this.y + STEP_Y[direction], layer));
  }

  private advance(direction: number, steps: number, layer: number, perMetre: number): void {
    const { trail, centre } = this;
    const cost = trail.cost + steps * (this.perMetre + perMetre) * (direction < 4 ? 0.5 : Math.SQRT1_2);
    const isEven = perMetre === this.perMetre && layer === this.layer;
    this.x += Math.imul(STEP_X[direction], steps);
    this.y += Math.imul(STEP_Y[direction], steps);
    if (isEven && this.isEven && direction === this.direction)
      trail.lengthen(this.x + centre, this.y + centre, cost, steps);
    else trail.add(this.x + centre, this.y + centre, layer, cost, steps);
    this.layer = layer;
    this.direction = direction;
    this.perMetre = perMetre;
    this.isEven = isEven;
  }

  private leap({ x, y, layer }: NavPosition): void {
    const { walk, trail, centre } = this;
    const [shortest] = walk
      .leapsAt(this.x, this.y, this.layer)
      .filter((leap) => leap.x === x && leap.y === y && leap.layer === layer)
      .sort((a, b) => a.length - b.length);
    const perMetre = walk.costAt(x, y, layer);
    const cost = trail.cost + (shortest.length * (this.perMetre + perMetre)) / 2;
    trail.add(x + centre, y + centre, layer, cost, 1, FIRST_LEAP + LEAP_KINDS.indexOf(shortest.kind));
    [this.x, this.y, this.layer, this.direction, this.perMetre, this.isEven] = [
      x | 0,
      y | 0,
      layer,
      -1,
      perMetre,
      false,
    ];
  }

  private take(runs: Runs): void {
    for (let at = 0; at < runs.length; at += 2)
      this.advance(runs[at] & 7, runs[at] >> STEPS_SHIFT, (runs[at] >> LAYER_SHIFT) & 255, runs[at + 1]);
    this.work += runs.length * WORK_PER_STEP;
  }
}
