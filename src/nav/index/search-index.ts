import { CHUNK_SIZE, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, type Sliced, UNLIMITED } from "../budget.ts";
import type { NodeTable } from "../grid/node-table.ts";
import { CheapestCost } from "./cheapest-cost.ts";
import { HotChunks } from "./hot-chunks.ts";
import { chunksUnlikeOrigin, isLikeOrigin, offerOf } from "./index-offers.ts";
import { JunctionGraph } from "./junction-graph.ts";
import { Landmarks } from "./landmarks.ts";
import { Reachability } from "./reachability.ts";
import { SightingUpkeep } from "./sighting-upkeep.ts";
import { Sightings } from "./sightings.ts";

/** Work that searches must have done, for each chunk of a map, before all of it is indexed. */
const EARNED_PER_CHUNK = 4096;
/** The same where a zone has had every chunk made. Nobody waits for that work, which has a budget of its own. */
const EARNED_PER_SURVEYED_CHUNK = 512;
/** No index would have shortened a search of less work than this. */
const SMALL_SEARCH = 128;
/** The most that a search spends on spreading the distances that edits have lowered. The rest is left to `improve`. */
const MOST_SPREADING = 1024;
/** Maps of up to 2,048² cells have their regions labelled before a zone asks. */
const MOST_SURVEYED_CHUNKS = 65 * 65;
/** The first survey makes every chunk, which costs a generator far more than is counted. This is about 8 chunks. */
const FIRST_SURVEY_SLICE = 1500;
const ENOUGH_LANDMARKS = 4;
const SATED_SHARE = 1 / 8;
/** Chunks, enough for 1,024² cells. A few long searches make nearly all of them anyway. */
const SMALL_MAP = 33 * 33;
const MOST_OPEN_QUESTIONS = 16;

/**
 * All that one searcher knows of its map beyond the ground itself, and what to work on next. It advances only by counted
 * work. Parts are indexed as searches earn them, and all of a map that fits once they have earned that.
 */
export class SearchIndex {
  readonly walk: WalkMap;
  readonly reachability: Reachability;
  readonly cheapestCost: CheapestCost;
  graph: JunctionGraph;
  /** Set once the graph is whole: from then on, repairs keep it so. */
  landmarks: Landmarks | undefined;
  private readonly standalone: boolean;
  private readonly budget = new Budget();
  private readonly hot = new HotChunks();
  private readonly questions: Sliced<unknown>[] = [];
  private searchWork = 0;
  /** The revisions of the graphs and landmarks that it has had before these. */
  private pastRevisions = 0;
  private building: Sliced<void> | undefined;
  private upkeep: SightingUpkeep;
  /** As `prepare` left them, since later searches add to the graph's, and no zone may depend on those. */
  private preparedSightings: Sightings | undefined;
  private surveyedOnce = false;
  /** Keys of chunks that searches have had made before that, so that labelling them need not wait its turn. */
  private readonly entered = new Set<number>();

  /** Unless `standalone`, it repairs itself and labels regions ahead of need, and depends on no other's work. */
  constructor(walk: WalkMap, standalone: boolean) {
    this.walk = walk;
    this.graph = new JunctionGraph(walk);
    this.upkeep = new SightingUpkeep(this.graph);
    this.reachability = new Reachability(walk);
    this.cheapestCost = new CheapestCost(walk);
    this.standalone = standalone;
    const common = standalone && walk.origin ? offerOf<SearchIndex>(walk.origin, "common").index : undefined;
    if (common?.landmarks && !common.landmarks.wantsWork && isLikeOrigin(this.graph)) this.adoptCommon(common);
  }

  /** Whether the graph has every junction and arc of the ground as it is now. */
  get isWhole(): boolean {
    return this.landmarks !== undefined && this.graph.isCurrent && this.graph.orphans.length === 0;
  }

  /** Whether a body is known to be at height 0 everywhere. */
  get isLevel(): boolean {
    return this.isWhole && !this.graph.hilly && this.walk.stepped;
  }

  /** The landmarks, if they can steer a search now. */
  get steering(): Landmarks | undefined {
    return this.isWhole && this.landmarks?.isAbreast ? this.landmarks : undefined;
  }

  /** Grows whenever what a paused search has read of the graph or the landmarks may have changed. */
  get revision(): number {
    return this.pastRevisions + this.graph.revision + (this.landmarks?.revision ?? 0);
  }

  /** Whether every chunk has been made, or may as well be. */
  get surveyed(): boolean {
    return this.surveyedOnce || this.landmarks !== undefined || (this.standalone && this.graph.grid.count <= SMALL_MAP);
  }

  /** No metre costs less, as far as is known. */
  get cheapest(): number {
    const { graph } = this;
    return this.landmarks && graph.isCurrent ? graph.cheapest : Math.min(this.cheapestCost.perMetre, graph.cheapest);
  }

  get knowsCheapest(): boolean {
    return (this.landmarks !== undefined && this.graph.isCurrent) || this.cheapestCost.isCertain;
  }

  /** Looks for cheaper ground on which a way between `ends` might cost less than `cost`, and lowers `cheapest` if it finds any. */
  *checkCheapest(ends: readonly NavPosition[], cost: number, atOnce: boolean, budget: Budget): Sliced<void> {
    if (this.knowsCheapest) return;
    // Reading stops at the first ground that is cheaper than it knew of, so it must know all that estimates do.
    this.cheapestCost.note(this.graph.cheapest);
    yield* this.cheapestCost.readAround(ends, cost, atOnce, budget);
  }

  get needsRepair(): boolean {
    return !this.graph.isCurrent || this.graph.orphans.length > 0 || this.landmarks?.isAbreast === false;
  }

  /** Brings the graph and the landmarks up to date with the latest edits, within `allowance`. */
  repair(budget: Budget, allowance: number): void {
    const { graph, landmarks } = this;
    const keep = Math.max(0, budget.left - allowance);
    if (!graph.isCurrent || graph.orphans.length > 0) graph.repair(budget, keep);
    // Edits have made the ground too intricate to hold, so from here on only what is searched is indexed.
    if (graph.isFull && (landmarks || !graph.isCurrent)) {
      this.replaceGraph(new JunctionGraph(this.walk));
      this.graph.fits = false;
      this.landmarks = this.building = undefined;
      return;
    }
    if (!landmarks || landmarks.isAbreast || !this.isWhole) return;
    landmarks.takeIn(budget, keep);
    if (landmarks.isAbreast) landmarks.spreadAll(budget, Math.max(keep, budget.left - MOST_SPREADING));
  }

  /** For a search of the graph. It was badly steered if the way cost much more than was foretold. */
  noteGraphSearch(work: number, badlySteered: boolean): void {
    this.searchWork += work;
    if (badlySteered) this.landmarks?.noteBadSteering(work);
  }

  /** For a search that went node by node, and met `nodes`. */
  noteGridSearch(work: number, nodes: NodeTable): void {
    if (work < SMALL_SEARCH || this.landmarks) return;
    this.searchWork += work;
    if (this.hasEarnedWhole && (this.surveyedOnce || !this.surveys)) return;
    const keys = nodes.directory.chunkKeys();
    this.hot.warm(keys, work);
    if (this.surveys && !this.surveyedOnce) for (const key of keys) this.entered.add(key);
  }

  /** Has it found out later whether one node leads to another, for a search that could not afford to. */
  wonder(from: NavPosition, to: NavPosition): void {
    if (this.questions.length < MOST_OPEN_QUESTIONS) this.questions.push(this.reachability.ask(from, to, this.budget));
  }

  /** Does up to `maxNodes` of the work that is due, and returns how much. */
  improve(maxNodes: number): number {
    if (this.surveys && !this.surveyedOnce) {
      const work = this.budget.grant(Math.min(maxNodes, FIRST_SURVEY_SLICE), this.survey);
      return work + this.budget.grant(maxNodes - work, this.labelEntered);
    }
    // Without a zone's ticks all work is some caller's wait, and further landmarks gain little.
    const isSated = this.standalone && (this.landmarks?.usable.length ?? 0) >= ENOUGH_LANDMARKS;
    return this.wantsWork ? this.budget.grant(isSated ? Math.floor(maxNodes * SATED_SHARE) : maxNodes, this.work) : 0;
  }

  /** Indexes all of a map that fits, now, and offers that to the indexes made from here on. */
  prepare(): void {
    this.searchWork = Infinity;
    if (!isLikeOrigin(this.graph)) this.landmarks?.renew();
    else if (!this.landmarks || this.standalone) this.startAfresh();
    this.budget.grant(UNLIMITED, this.work);
    if (!this.landmarks) return;
    if (!isLikeOrigin(this.graph) || !this.upkeep.hasPaintedAll) this.upkeep.paintAll();
    this.budget.grant(UNLIMITED, this.survey);
    this.preparedSightings = new Sightings(this.graph.grid, this.walk.diagonals);
    this.preparedSightings.adopt(this.graph.sightings);
    offerOf<SearchIndex>(this.walk, "prepared").index = this;
  }

  adoptPrepared(): void {
    const { index } = offerOf<SearchIndex>(this.walk, "prepared");
    if (!index?.preparedSightings) return;
    this.adopt(index, []);
    this.graph.sightings.adopt(index.preparedSightings);
    if (this.surveys) this.budget.grant(UNLIMITED, this.survey);
  }

  /** What it has now may depend on whether another had indexed the ground first, and no zone may inherit that. */
  private startAfresh(): void {
    this.landmarks = undefined;
    this.building = this.shareWhole();
  }

  private get wantsWork(): boolean {
    const { graph, landmarks, surveys } = this;
    return Boolean(
      (landmarks
        ? landmarks.wantsWork || this.upkeep.wantsWork
        : this.hasEarnedWhole || this.hot.any || this.building || graph.isFull) ||
        this.questions.length > 0 ||
        (!this.standalone && this.needsRepair) ||
        (surveys && !this.reachability.isSurveyed(graph.grid)),
    );
  }

  private get surveys(): boolean {
    return !this.standalone && this.graph.grid.count <= MOST_SURVEYED_CHUNKS;
  }

  private get hasEarnedWhole(): boolean {
    const perChunk = this.surveys ? EARNED_PER_SURVEYED_CHUNK : EARNED_PER_CHUNK;
    return this.graph.fits && this.searchWork > perChunk * this.graph.grid.count;
  }

  private replaceGraph(graph: JunctionGraph): void {
    this.pastRevisions = this.revision + 1;
    this.graph = graph;
    this.upkeep = new SightingUpkeep(graph);
  }

  /** Takes over a whole index of a map that has the same ground but for the chunks `differing`. */
  private adopt(other: SearchIndex, differing: Iterable<number>): void {
    this.replaceGraph(other.graph.fork(this.walk, differing));
    this.landmarks = new Landmarks(this.graph, other.landmarks);
    this.hot.clear();
  }

  private adoptCommon(common: SearchIndex): void {
    this.adopt(common, chunksUnlikeOrigin(this.walk));
    this.walk.inheritJumps();
    // Whether it has any depends on who went first.
    if (this.standalone) this.upkeep.adopt(common.upkeep);
  }

  private readonly survey = (): void => {
    this.reachability.survey(this.graph.grid, this.budget);
    this.surveyedOnce ||= this.reachability.isSurveyed(this.graph.grid);
    if (this.surveyedOnce) this.entered.clear();
  };

  private readonly labelEntered = (): void => {
    for (const key of this.entered) {
      if (!this.reachability.label(chunkXOf(key), chunkYOf(key), this.budget)) return;
      this.entered.delete(key);
    }
  };

  private readonly work = (): void => {
    const { budget, questions } = this;
    this.repair(budget, Infinity);
    if (budget.left > 0 && this.surveys) this.survey();
    while (budget.left > 0 && questions.length > 0 && questions[0].next().done) questions.shift();
    while (budget.left > 0 && !this.landmarks && this.graph.isCurrent && this.build())
      budget.charge(this.graph.takeWork());
    this.repair(budget, Infinity);
    if (budget.left > 0) this.steering?.improve(budget);
    if (this.isWhole) this.upkeep.improve(budget);
  };

  /** Takes one step towards a graph of what searches have earned, and returns whether there was one to take. */
  private build(): boolean {
    const { graph } = this;
    if (graph.isFull) {
      graph.fits = false;
      graph.evict();
      return true;
    }
    if (this.hasEarnedWhole)
      this.building ??= !this.standalone && isLikeOrigin(this.graph) ? this.shareWhole() : this.buildWhole();
    else if (this.hot.any) this.building ??= this.hot.indexNext(graph, this.budget);
    if (!this.building) return false;
    if (this.building.next().done) this.building = undefined;
    return true;
  }

  private *buildWhole(): Sliced<void> {
    const { graph } = this;
    const { grid, table } = graph;
    for (let index = 0; index < grid.count && graph.fits; index++) {
      graph.credit = 1;
      graph.tileOf(grid.chunkX(index) * CHUNK_SIZE, grid.chunkY(index) * CHUNK_SIZE);
      yield;
    }
    for (let junction = 0; junction < table.end && graph.fits; junction++) {
      if (!table.isUnlinked(junction)) continue;
      graph.link(junction);
      yield;
    }
    if (!graph.fits) return;
    this.landmarks = new Landmarks(graph);
    this.hot.clear();
  }

  /**
   * Pays for the index of the ground without edits, which all forks of a terrain share, and then adopts it. Whoever pays
   * first has it built, but each pays in full, so that what a zone does never depends on another.
   */
  private *shareWhole(): Sliced<void> {
    const { budget } = this;
    const origin = this.walk.origin as WalkMap;
    const offer = offerOf<SearchIndex>(origin, "common");
    const common = offer.index ?? new SearchIndex(origin, true);
    offer.index = common;
    common.searchWork = Infinity;
    for (let paid = 0; ; yield) {
      const due = paid + budget.left;
      while (common.budget.spent <= due && common.wantsWork)
        common.budget.grant(Math.ceil(due - common.budget.spent) + 1, common.work);
      const total = Math.ceil(common.budget.spent);
      const isPaid = common.budget.spent <= due;
      budget.charge((isPaid ? total : due) - paid);
      paid = due;
      if (isPaid) break;
    }
    if (common.landmarks && this.standalone) common.upkeep.paintAll();
    if (common.landmarks) this.adoptCommon(common);
    else this.graph.fits = false;
  }
}
