import type { Budget, Sliced } from "../budget.ts";
import { BucketQueue } from "../grid/bucket-queue.ts";
import { grown } from "../grown.ts";
import { ARC_STRIDE, PAGE_MASK, PAGE_SHIFT, TARGET_SHIFT } from "./arcs.ts";
import type { GraphLog, JunctionGraph } from "./junction-graph.ts";
import { ARC_COUNT, ARCS, FIELD_SHIFT, X, Y } from "./junction-table.ts";

export const MOST_LANDMARKS = 32;
const FEWEST_LANDMARKS = 4;
/** Distances kept, of 4 bytes each. */
const USUAL_DISTANCES = 2 ** 21;
/** A page holds the distances of this many junctions, as a power of two. */
export const ROW_SHIFT = 9;
export const ROW_MASK = (1 << ROW_SHIFT) - 1;
/** From one landmark's distances in a page to the next's. A power of two would have them all share a few lines of the cache. */
export const ROW_LENGTH = (1 << ROW_SHIFT) + 16;
/** The greatest distance, which also stands for none. */
const FAR = 2 ** 30 - 1;
const LONGEST_ARC = 2 ** 28;
/** Units of distance for a cost of 1. A quarter of either, times √2, is all but whole, so that equal ways stay equal. */
const FINE_SCALE = 4 * 5741;
const COARSE_SCALE = 4 * 985;
/** Cells of width and height together up to which the fine scale has range enough. */
const FINE_SPAN = 2200;
/** Work for each junction that badly steered searches must have done before a landmark is placed afresh. */
const WORK_TO_RETIRE = 4;
const WORK_PER_ARC = 1 / 16;
const WORK_PER_DISTANCE = 1 / 64;
const ARCS_PER_JUNCTION = 8;
const NO_ISLAND = -1;
const NO_LANDMARK = -1;

/** Within its page. */
export function placeOf(junction: number, landmark: number): number {
  return (Math.imul(landmark, ROW_LENGTH) + (junction & ROW_MASK)) | 0;
}

function unitsOf(cost: number, scale: number): number {
  const units = cost * scale + 0.25;
  return units < LONGEST_ARC ? units | 0 : LONGEST_ARC;
}

/**
 * Each junction's distance from a few far-flung ones, as if every arc went both ways. All that a search needs of them is
 * that no two joined junctions differ by more than their arc costs. So an edit that makes ways dearer needs no work, and
 * one that makes them cheaper lowers only the distances that it shortens.
 */
export class Landmarks {
  readonly count: number;
  readonly scale: number;
  /** Within a page, each landmark's distances lie together, since a search reads few landmarks at many neighbouring junctions. */
  readonly pages: Int32Array[] = [];
  /** The landmarks whose distances can be relied on, while the graph is whole and `isAbreast`. */
  usable: number[] = [];
  /** Grows whenever one of those is given up. */
  revision = 0;
  private readonly graph: JunctionGraph;
  private readonly log: GraphLog = { added: [], arcs: [], links: 0, isFull: false };
  /** By page, whether a fork has it too. */
  private shared: boolean[] = [];
  /** By landmark: whether it is to be placed afresh, and the junctions whose lower distances have yet to spread. */
  private readonly unplaced: boolean[];
  private readonly lowered: number[][];
  /** The landmark whose distances are spreading now, and the junctions that wait for that. */
  private spreading = NO_LANDMARK;
  private readonly queue = new BucketQueue();
  private waiting = new Uint8Array(0);
  /** A bucket is no wider than the cheapest step. */
  private readonly bucketShift: number;
  private placing: Sliced<void> | undefined;
  /** By landmark, the graph's revision when it was placed. */
  private readonly placedAt: number[];
  private badSteering = 0;
  private islands = new Int32Array(0);
  private islandsRevision = -1;

  /** The graph must be whole. */
  constructor(graph: JunctionGraph, like?: Landmarks) {
    const { width, height } = graph.walk.bounds;
    const affordable = Math.floor(USUAL_DISTANCES / (graph.table.count + 1));
    this.graph = graph;
    this.count = like?.count ?? Math.max(FEWEST_LANDMARKS, Math.min(MOST_LANDMARKS, affordable));
    this.scale = width + height <= FINE_SPAN ? FINE_SCALE : COARSE_SCALE;
    this.unplaced = Array.from({ length: this.count }, (_, landmark) => !like?.usable.includes(landmark));
    this.lowered = this.unplaced.map(() => []);
    this.bucketShift = 31 - Math.clz32(this.unitsOf(graph.cheapest));
    this.placedAt = this.unplaced.map(() => 0);
    graph.log = this.log;
    if (like) {
      this.pages.push(...like.pages);
      this.shared = like.pages.map(() => true);
      like.shared = [...this.shared];
      this.usable = [...like.usable];
    }
    this.makeRoom();
  }

  /** Whether it has taken in all that has changed in the graph. */
  get isAbreast(): boolean {
    return this.log.added.length + this.log.arcs.length + this.log.links === 0;
  }

  get wantsWork(): boolean {
    return !this.isAbreast || this.usable.length < this.count;
  }

  /** A cost in units of distance, rounded so that a sum of them is not too great. */
  unitsOf(cost: number): number {
    return unitsOf(cost, this.scale);
  }

  distanceOf(junction: number, landmark: number): number {
    return this.pages[junction >> ROW_SHIFT][placeOf(junction, landmark)];
  }

  /** Ground that grows dearer leaves the distances sound but weak. Searches that suffer pay for new ones, one by one. */
  noteBadSteering(work: number): void {
    const { placedAt, graph } = this;
    if (this.wantsWork) return;
    this.badSteering += work;
    if (this.badSteering < WORK_TO_RETIRE * graph.table.count) return;
    this.badSteering = 0;
    const oldest = placedAt.indexOf(Math.min(...placedAt));
    if (placedAt[oldest] < graph.revision) this.unplace(oldest);
  }

  /** Has every landmark placed afresh, if the ground has changed since any was. */
  renew(): void {
    if (this.graph.isCurrent && Math.min(...this.placedAt) === this.graph.revision) return;
    for (let landmark = 0; landmark < this.count; landmark++) this.unplace(landmark);
  }

  /** Takes in the graph's changes. The graph must be whole. */
  takeIn(budget: Budget, keep: number): void {
    const { log } = this;
    const { added, arcs } = log;
    const { count } = this;
    this.makeRoom();
    for (const junction of added) {
      const page = this.ownPage(junction);
      for (let landmark = 0; landmark < count; landmark++) page[placeOf(junction, landmark)] = FAR;
    }
    added.length = 0;
    if (log.isFull) {
      for (let landmark = 0; landmark < count; landmark++) this.unplace(landmark);
      arcs.length = 0;
    }
    log.links = 0;
    log.isFull = false;
    while (arcs.length > 0 && budget.left > keep) {
      const last = arcs.length - 3;
      this.push(arcs[last] | 0, arcs[last + 1] | 0, arcs[last + 2]);
      arcs.length = last;
      budget.charge(count * WORK_PER_DISTANCE);
    }
    this.listUsable();
  }

  /** Spreads lowered distances until the budget is down to `keep`. It must be abreast of a whole graph. */
  spreadAll(budget: Budget, keep: number): void {
    while (budget.left > keep) {
      if (this.spreading === NO_LANDMARK) {
        const next = this.lowered.findIndex((junctions) => junctions.length > 0);
        if (next < 0) break;
        this.startSpreading(next);
      }
      this.spread(budget, keep);
    }
    this.listUsable();
  }

  /** The same, and then measures from the landmarks that are yet to be placed. Always give it the same budget. */
  improve(budget: Budget): void {
    for (this.spreadAll(budget, 0); budget.left > 0 && this.unplaced.includes(true); this.spreadAll(budget, 0)) {
      this.placing ??= this.place(this.unplaced.indexOf(true), budget);
      if (this.placing.next().done) this.placing = undefined;
    }
  }

  private listUsable(): void {
    const { usable } = this;
    usable.length = 0;
    for (let landmark = 0; landmark < this.count; landmark++) {
      if (!this.unplaced[landmark] && this.lowered[landmark].length === 0 && landmark !== this.spreading)
        usable.push(landmark);
    }
  }

  private unplace(landmark: number): void {
    this.unplaced[landmark] = true;
    this.lowered[landmark].length = 0;
    if (landmark === this.spreading) this.spreading = NO_LANDMARK;
    this.revision++;
    this.listUsable();
  }

  private makeRoom(): void {
    while (this.pages.length << ROW_SHIFT < this.graph.table.end) {
      this.pages.push(new Int32Array(this.count * ROW_LENGTH).fill(FAR));
      this.shared.push(false);
    }
    if (this.waiting.length < this.pages.length << ROW_SHIFT)
      this.waiting = grown(this.waiting, this.pages.length << ROW_SHIFT);
  }

  private ownPage(junction: number): Int32Array {
    const page = junction >> ROW_SHIFT;
    if (this.shared[page]) [this.pages[page], this.shared[page]] = [this.pages[page].slice(), false];
    return this.pages[page];
  }

  private lower(junction: number, landmark: number, distance: number): void {
    this.ownPage(junction)[placeOf(junction, landmark)] = distance;
    this.lowered[landmark].push(junction);
  }

  /** Lowers the distances of an arc's target to what the arc allows. */
  private push(from: number, to: number, cost: number): void {
    const { count, pages } = this;
    const units = this.unitsOf(cost);
    const own = pages[from >> ROW_SHIFT];
    const theirs = pages[to >> ROW_SHIFT];
    for (let landmark = 0; landmark < count; landmark++) {
      const distance = (own[placeOf(from, landmark)] + units) | 0;
      if (distance < theirs[placeOf(to, landmark)] && !this.unplaced[landmark]) this.lower(to, landmark, distance);
    }
  }

  /** Dijkstra's algorithm from the junctions that `spreading` has waiting, as far as it lowers anything. */
  private spread(budget: Budget, keep: number): void {
    const { fields, pages: arcs } = this.graph.table;
    const { pages, shared, queue, waiting, spreading: landmark, scale, bucketShift } = this;
    const allowance = Math.min(budget.left - keep, 2 ** 24) / WORK_PER_ARC;
    let work = 0;
    while (work < allowance && !queue.isEmpty) {
      const junction = queue.pop();
      const address = fields[(junction << FIELD_SHIFT) + ARCS];
      if (waiting[junction] === 0) continue;
      waiting[junction] = 0;
      if (address < 0) continue;
      const distance = pages[junction >> ROW_SHIFT][placeOf(junction, landmark)];
      const arcCount = fields[(junction << FIELD_SHIFT) + ARC_COUNT];
      const words = arcs.words[address >> PAGE_SHIFT];
      const costs = arcs.costs[address >> PAGE_SHIFT];
      for (let arc = address & PAGE_MASK, end = arc + ARC_STRIDE * arcCount; arc < end; arc += ARC_STRIDE) {
        const other = words[arc] >> TARGET_SHIFT;
        const further = distance + unitsOf(costs[arc], scale);
        const at = placeOf(other, landmark);
        if (further >= pages[other >> ROW_SHIFT][at]) continue;
        if (shared[other >> ROW_SHIFT]) this.ownPage(other);
        pages[other >> ROW_SHIFT][at] = further;
        waiting[other] = 1;
        queue.push(other, further >> bucketShift);
      }
      work += ARCS_PER_JUNCTION + arcCount;
    }
    budget.charge(work * WORK_PER_ARC);
    if (queue.isEmpty) this.spreading = NO_LANDMARK;
  }

  /** Has the junctions whose distances from a landmark were lowered wait to spread them. */
  private startSpreading(landmark: number): void {
    const lowered = this.lowered[landmark];
    this.spreading = landmark;
    this.queue.reset(
      lowered.reduce((least, junction) => Math.min(least, this.distanceOf(junction, landmark)), FAR) >>
        this.bucketShift,
    );
    for (const junction of lowered) {
      this.waiting[junction] = 1;
      this.queue.push(junction, this.distanceOf(junction, landmark) >> this.bucketShift);
    }
    lowered.length = 0;
  }

  /**
   * Puts a landmark on each island, as far as can be from the others. Edits during a pause do no harm, since distances
   * from any junctions at all are sound.
   */
  private *place(landmark: number, budget: Budget): Sliced<void> {
    const { table } = this.graph;
    if (this.islandsRevision !== this.graph.revision) yield* this.findIslands(budget);
    const { islands } = this;
    const best = new Map<number, { junction: number; remoteness: number }>();
    let leader = { junction: 0, remoteness: 0 };
    for (let junction = 0, island = NO_ISLAND; junction < table.end; junction++) {
      const { usable } = this;
      const page = this.ownPage(junction);
      page[placeOf(junction, landmark)] = FAR;
      if (junction < islands.length && islands[junction] !== NO_ISLAND) {
        const at = junction << FIELD_SHIFT;
        const remoteness =
          usable.length > 0 ? this.remotenessOf(junction) : table.fields[at + X] + table.fields[at + Y];
        if (islands[junction] !== island) {
          island = islands[junction];
          leader = best.get(island) ?? { junction, remoteness };
          best.set(island, leader);
        }
        if (remoteness > leader.remoteness) {
          leader.junction = junction;
          leader.remoteness = remoteness;
        }
      }
      if ((junction & ROW_MASK) === ROW_MASK && budget.charge(ROW_MASK * (4 + usable.length) * WORK_PER_DISTANCE))
        yield;
    }
    this.unplaced[landmark] = false;
    this.placedAt[landmark] = this.graph.revision;
    const { finder } = this.graph;
    for (const { junction } of best.values()) {
      if (!table.isLinked(junction)) continue;
      finder.findAllSeen(table.nodeOf(junction));
      for (let arc = 0; arc < finder.arcs.count; arc++) {
        const [other, distance] = [finder.arcs.words[arc] >> TARGET_SHIFT, this.unitsOf(finder.arcs.costs[arc])];
        if (distance < this.distanceOf(other, landmark)) this.lower(other, landmark, distance);
      }
    }
    budget.charge(finder.takeWork());
  }

  /** Far from the nearest landmark, and from all of them, since one at the rim steers more trips than one in the middle. */
  private remotenessOf(junction: number): number {
    const { usable } = this;
    const page = this.pages[junction >> ROW_SHIFT];
    let nearest = FAR;
    let sum = 0;
    for (let i = 0; i < usable.length; i++) {
      nearest = Math.min(nearest, page[placeOf(junction, usable[i])]);
      sum += page[placeOf(junction, usable[i])];
    }
    return nearest * sum * sum * sum * sum;
  }

  /** An island is all that arcs join, whichever way they go. Each is known by one of its junctions. */
  private *findIslands(budget: Budget): Sliced<void> {
    const { table } = this.graph;
    const islands = new Int32Array(table.end).map((_, junction) => junction);
    const rootOf = (junction: number): number => {
      let root = junction;
      for (; islands[root] !== root; root = islands[root]) islands[root] = islands[islands[root]];
      return root;
    };
    this.islandsRevision = this.graph.revision;
    for (let junction = 0; junction < islands.length; junction++) {
      const address = table.fields[(junction << FIELD_SHIFT) + ARCS];
      const arcCount = table.fields[(junction << FIELD_SHIFT) + ARC_COUNT];
      let root = rootOf(junction);
      for (let arc = address & PAGE_MASK, end = arc + ARC_STRIDE * arcCount; arc < end; arc += ARC_STRIDE) {
        const other = table.pages.words[address >> PAGE_SHIFT][arc] >> TARGET_SHIFT;
        if (other >= islands.length || islands[other] === root) continue;
        const otherRoot = rootOf(other);
        islands[Math.max(root, otherRoot)] = Math.min(root, otherRoot);
        root = Math.min(root, otherRoot);
      }
      if (budget.charge(arcCount * WORK_PER_ARC)) yield;
    }
    this.islands = islands.map((_, junction) => (table.isLinked(junction) ? rootOf(junction) : NO_ISLAND));
  }
}
