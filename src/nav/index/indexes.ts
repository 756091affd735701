import type { Derived } from "../../terrain/chunk-store.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, type Sliced, UNLIMITED } from "../budget.ts";
import { ChunkGrid } from "../grid/chunk-grid.ts";
import type { Guidance } from "../search/best-first.ts";
import { JunctionGraph } from "./junction-graph.ts";
import { buildLabels } from "./label-builder.ts";
import { type LabelData, leadsTo } from "./labels.ts";
import { buildLandmarks, landmarkWork } from "./landmark-builder.ts";
import { LandmarkWatch } from "./landmark-watch.ts";
import type { Landmarks } from "./landmarks.ts";

/** Enough for 2,048² cells wherever their origin lies. */
const MOST_INDEXED_CHUNKS = 65 * 65;
const WORK_PER_GATE = 1;
/** Landmarks would not have shortened a search of less work than this. */
const SMALL_SEARCH = 128;
/** The share of the landmarks' cost that searches must have spent without them. */
const FIRST_PATIENCE = 1 / 4;
/** Landmarks that have outlived edits still help, so searches count for less towards new ones. */
const WORN_LANDMARKS_SHARE = 1 / 16;

/** What the last `prepareSearch` on a terrain built for a class of mover. An edit drops it. */
class Prepared implements Derived {
  labels: LabelData | undefined;
  landmarks: Landmarks | undefined;
  junctions: JunctionGraph | undefined;

  invalidate(): void {
    this.labels = this.landmarks = this.junctions = undefined;
  }
}

/** One searcher's labels and landmarks. They advance only by counted work, and are used only while they are right. */
export class Indexes {
  /** Whether the terrain is small enough to have any. */
  readonly whole: boolean;
  /** Of use only while `guidance` gives landmarks. */
  junctions: JunctionGraph | undefined;
  private readonly walk: WalkMap;
  private readonly grid: ChunkGrid;
  private labels: LabelData | undefined;
  private watch: LandmarkWatch | undefined;
  private cheapestMet = Infinity;
  private searchWork = 0;
  private patience = FIRST_PATIENCE;
  private readonly budget = new Budget();
  private labelJob: Sliced<LabelData> | undefined;
  private landmarkJob: Sliced<Landmarks> | undefined;
  private junctionJob: Sliced<JunctionGraph | undefined> | undefined;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.grid = new ChunkGrid(walk.bounds);
    this.whole = this.grid.count <= MOST_INDEXED_CHUNKS;
  }

  get wantsWork(): boolean {
    if (!this.whole) return false;
    return !this.currentLabels || this.watch?.hasChecksToDo || this.wantsLandmarks || this.junctionJob !== undefined;
  }

  /** Builds everything now, and offers it to the searchers made from here on. */
  prepare(): void {
    if (!this.whole) return;
    if (this.landmarks?.version !== this.walk.version) {
      this.labelJob = this.landmarkJob = undefined;
      this.searchWork = Infinity;
    }
    while (this.wantsWork) this.improve(UNLIMITED);
    Object.assign(this.prepared, { labels: this.labels, landmarks: this.landmarks, junctions: this.junctions });
  }

  adoptPrepared(): void {
    const { labels, landmarks, junctions } = this.prepared;
    this.labels = labels;
    this.watch = landmarks && new LandmarkWatch(this.walk, landmarks);
    this.junctions = junctions;
  }

  improve(maxNodes: number): number {
    return this.wantsWork ? this.budget.grant(maxNodes, () => this.build()) : 0;
  }

  /** Both are nodes. */
  canReach(from: NavPosition, to: NavPosition): boolean | undefined {
    const labels = this.currentLabels;
    return labels && leadsTo(labels, from, to);
  }

  /** Whether every chunk has been made. */
  get surveyed(): boolean {
    return this.labels !== undefined;
  }

  /** No metre costs less, as far as is known. */
  get cheapest(): number {
    return this.currentLabels?.cheapest ?? Math.min(this.walk.cheapestCost, this.cheapestMet);
  }

  /** For a search to the node `goal`. Spends up to `allowance` on finding out what the latest edits have changed. */
  guidance(goal: NavPosition, budget: Budget, allowance: number): Guidance {
    const { watch } = this;
    if (watch?.hasChecksToDo) watch.check(budget, budget.left - allowance);
    const openings = watch?.isSound ? watch.openings : undefined;
    const detours = openings?.towards(goal);
    if (openings) budget.left -= openings.gates.length * WORK_PER_GATE;
    const landmarks = watch?.isSound && (detours || !openings) ? watch.landmarks : undefined;
    return { cheapest: this.cheapest, landmarks, detours, surveyed: this.surveyed };
  }

  /** `crossed` if the junction graph gave the answer. */
  noteSearch(work: number, crossed: boolean): void {
    const { watch } = this;
    if (work < SMALL_SEARCH || watch?.landmarks.version === this.walk.version) return;
    const helped = watch?.isSound && (crossed || !watch.openings);
    this.searchWork += helped ? work * WORN_LANDMARKS_SHARE : work;
  }

  /** For ground cheaper than the terrain's source said there would be. */
  noteCheapest(cost: number): void {
    this.cheapestMet = Math.min(this.cheapestMet, cost);
  }

  private get prepared(): Prepared {
    return this.walk.store.derive(`prepared ${this.walk.walkClass}`, () => new Prepared());
  }

  private get currentLabels(): LabelData | undefined {
    return this.labels?.version === this.walk.version ? this.labels : undefined;
  }

  private get landmarks(): Landmarks | undefined {
    return this.watch?.landmarks;
  }

  private get wantsLandmarks(): boolean {
    if (this.landmarkJob) return true;
    return this.labels !== undefined && this.searchWork > this.patience * landmarkWork(this.labels);
  }

  private build(): void {
    const { budget } = this;
    if (this.watch?.hasChecksToDo) this.watch.check(budget, 0);
    if (budget.left > 0 && !this.currentLabels) {
      this.labelJob ??= buildLabels(this.walk, this.grid, this.labels, budget);
      const slice = this.labelJob.next();
      if (slice.done) [this.labels, this.labelJob] = [slice.value, undefined];
    }
    if (budget.left > 0 && this.labels && this.wantsLandmarks) this.buildLandmarks(this.labels);
    if (budget.left > 0 && this.junctionJob) {
      const slice = this.junctionJob.next();
      if (slice.done) [this.junctions, this.junctionJob] = [slice.value, undefined];
    }
  }

  private buildLandmarks(labels: LabelData): void {
    this.landmarkJob ??= buildLandmarks(labels, this.budget);
    const slice = this.landmarkJob.next();
    if (!slice.done) return;
    this.landmarkJob = undefined;
    this.searchWork = 0;
    // On a map that changes faster than they are built, each try waits twice as long.
    this.patience = slice.value.version === this.walk.version ? FIRST_PATIENCE : 2 * this.patience;
    this.watch = new LandmarkWatch(this.walk, slice.value);
    this.junctions = this.junctionJob = undefined;
    // The graph relies on chunks agreeing about their borders, which they may not if read either side of an edit.
    if (slice.value.coherent) this.junctionJob = JunctionGraph.build(slice.value, this.walk.diagonals, this.budget);
  }
}
