import { MinHeap } from "../../base/min-heap.ts";
import { CHUNK_SHIFT } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget, Sliced } from "../budget.ts";
import type { ChunkGrid } from "../grid/chunk-grid.ts";
import { type Closure, type District, IN, OUT, type Region, UNEXPLORED } from "./districts.ts";
import { RegionGraph, WORK_PER_REGION } from "./region-graph.ts";

/** Chunks that are kept labelled, and so the most that one question looks at: about 5,800 cells squared. */
export const MOST_LABELLED_CHUNKS = 2 ** 15;
/** Times that edits may overtake one question before it is given up. */
const MOST_SETBACKS = 32;
/** The fewest regions that a flood explores before it takes stock. */
const SHORTEST_ROUND = 16;

/** Regions that are yet to be explored, with the nearest to a target first. */
class Prospects {
  private readonly seen = new Set<Region>();
  private readonly found: Region[] = [];
  private readonly heap = new MinHeap();
  private readonly target: Region;

  constructor(target: Region) {
    this.target = target;
  }

  add(region: Region): void {
    if ((region.marks & UNEXPLORED) === 0 || this.seen.has(region)) return;
    this.seen.add(region);
    const [dx, dy] = [region.chunkX - this.target.chunkX, region.chunkY - this.target.chunkY];
    this.heap.push(this.found.push(region) - 1, dx * dx + dy * dy);
  }

  next(): Region | undefined {
    return this.heap.size > 0 ? this.found[this.heap.pop()] : undefined;
  }
}

/**
 * Says whether one node leads to another. It floods from both ends, so a goal that is walled in costs what its own side
 * does, on a map of any size. What the floods learn is kept, and an edit changes only the districts that it joins or parts.
 */
export class Reachability {
  private readonly walk: WalkMap;
  private graph: RegionGraph;
  /** How many of the map's chunks `survey` has explored. */
  private surveyed = 0;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.graph = new RegionGraph(walk);
  }

  /** The answer if it takes no work. Both are nodes. */
  known(from: NavPosition, to: NavPosition): boolean | undefined {
    const { graph } = this;
    if (graph.chunkCount === 0 || !graph.isCurrent) return undefined;
    const start = graph.find(from);
    const goal = graph.find(to);
    return start && goal && this.between(start.district, goal.district);
  }

  /** Undefined only where it has given up: both sides are too large, an end is walled up, or edits keep overtaking it. */
  *ask(from: NavPosition, to: NavPosition, budget: Budget): Sliced<boolean | undefined> {
    if (this.graph.chunkCount > MOST_LABELLED_CHUNKS / 2) this.trim();
    let floods: Generator<void, boolean, void>[] = [];
    let basis: unknown[] = [];
    // Work that the flood from the start has done more than that from the goal.
    let lead = 0;
    for (let setbacks = 0; setbacks < MOST_SETBACKS; ) {
      const { graph, walk } = this;
      const { version } = walk;
      if (!graph.repair(budget)) {
        yield;
        if (walk.version !== version) setbacks++;
        continue;
      }
      const [start, goal] = [graph.regionAt(from, budget), graph.regionAt(to, budget)];
      if (!start || !goal) return undefined;
      const now = (): unknown[] => [graph, graph.revision, start.district, goal.district];
      if (now().some((part, i) => part !== basis[i])) {
        const [home, away] = [start.district, goal.district];
        floods = [this.flood(home, away, goal, OUT, budget), this.flood(away, home, start, IN, budget)];
        setbacks++;
      }
      do {
        const known = this.between(start.district, goal.district);
        if (known !== undefined || graph.chunkCount > MOST_LABELLED_CHUNKS) return known;
        const { spent } = budget;
        const { done, value } = floods[lead < 0 ? 0 : 1].next();
        if (done) return value;
        lead += lead < 0 ? budget.spent - spent : spent - budget.spent;
      } while (budget.left > 0);
      basis = now();
      yield;
    }
    return undefined;
  }

  /** Labels one chunk ahead of `survey`, unless the budget has run out. Returns whether it did. */
  label(chunkX: number, chunkY: number, budget: Budget): boolean {
    if (!this.graph.repair(budget) || budget.left <= 0) return false;
    this.graph.label(chunkX, chunkY, false, budget);
    return true;
  }

  isSurveyed(grid: ChunkGrid): boolean {
    return this.graph.isCurrent && this.surveyed === grid.count;
  }

  /** Labels the nodes of a map that has few enough chunks, while the budget lasts, so that `known` has the answers. */
  survey(grid: ChunkGrid, budget: Budget): void {
    const { graph } = this;
    if (!graph.repair(budget)) return;
    for (; this.surveyed < grid.count && budget.left > 0; this.surveyed++) {
      graph.explore(grid.chunkX(this.surveyed), grid.chunkY(this.surveyed), budget);
      budget.charge(1);
    }
  }

  /** Throws unless the regions are as the ground has them, and all that is remembered follows from their links. */
  validate(): void {
    if (this.graph.isCurrent) this.graph.validate();
  }

  private between(home: District, away: District): boolean | undefined {
    if (home === away) return true;
    if (home.isClosed(OUT) || away.isClosed(IN)) return false;
    return this.holds(home.downstream, away) ?? this.holds(away.upstream, home);
  }

  private holds(closure: Closure | undefined, district: District): boolean | undefined {
    return closure?.revision === this.graph.revision ? closure.districts.has(district) : undefined;
  }

  /**
   * Says whether links that go one `way` lead from one district to another, yielding after each step. Each round lists the
   * districts in reach, and then explores at least as many regions as that took a look at.
   */
  private *flood(
    home: District,
    target: District,
    toward: Region,
    way: number,
    budget: Budget,
  ): Generator<void, boolean, void> {
    const { graph } = this;
    for (;;) {
      const districts = new Set([home.root]);
      const prospects = new Prospects(toward);
      let round = SHORTEST_ROUND;
      let isClosed = true;
      for (const district of districts) {
        if (district.parent !== district) districts.add(district.parent);
        district.isCited = true;
        isClosed &&= district.unexplored === 0;
        for (const region of district.rim ?? []) {
          prospects.add(region);
          for (const [other, ways] of region.links) if (ways === way) districts.add(other.district);
          round++;
          budget.charge(WORK_PER_REGION);
          yield;
        }
        if (districts.has(target.root)) break;
      }
      if (districts.has(target.root)) return true;
      if (isClosed) {
        home.root[way === OUT ? "downstream" : "upstream"] = { revision: graph.revision, districts };
        return false;
      }
      for (let region = prospects.next(); region && round > 0; region = prospects.next(), round--) {
        graph.explore(region.chunkX, region.chunkY, budget);
        for (const [other, ways] of region.links) if (ways & way) prospects.add(other);
        budget.charge(WORK_PER_REGION);
        yield;
      }
    }
  }

  /** Makes room for a question on a map that is too large to keep whole. */
  private trim(): void {
    const { width, height } = this.walk.bounds;
    if (((width >> CHUNK_SHIFT) + 4) * ((height >> CHUNK_SHIFT) + 4) > MOST_LABELLED_CHUNKS)
      this.graph = new RegionGraph(this.walk);
  }
}
