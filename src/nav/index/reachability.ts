import { MinHeap } from "../../base/min-heap.ts";
import { CHUNK_SHIFT, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget, type Sliced } from "../budget.ts";
import type { ChunkGrid } from "../grid/chunk-grid.ts";
import { BOTH_WAYS, IN, OUT, type Region, RegionGraph } from "./region-graph.ts";

/** Chunks that are kept labelled, and so the most that one question looks at: about 5,800 cells squared. */
export const MOST_LABELLED_CHUNKS = 2 ** 15;
/** After edits of no more chunks than this, it is worth checking whether they changed what leads where. */
const MOST_COMPARED_CHUNKS = 8;
const WORK_PER_REGION = 4;

/** Regions that are known to lead to each other, as a set of a union-find. */
class District {
  parent: District = this;
  size = 1;
  /** Whether all of it has been found. */
  isWhole = false;
  /** Every region that it leads to, and every one that leads to it, where a flood has found them all. */
  downstream: ReadonlySet<Region> | undefined;
  upstream: ReadonlySet<Region> | undefined;
}

/** A flood over regions that heads for one of them. */
class Flood {
  readonly seen = new Set<Region>();
  private readonly found: Region[] = [];
  private readonly heap = new MinHeap();
  private readonly target: Region;

  constructor(start: Region, target: Region) {
    this.target = target;
    this.add(start);
  }

  add(region: Region): void {
    if (this.seen.has(region)) return;
    this.seen.add(region);
    const [dx, dy] = [region.chunkX - this.target.chunkX, region.chunkY - this.target.chunkY];
    this.heap.push(this.found.push(region) - 1, dx * dx + dy * dy);
  }

  next(): Region | undefined {
    return this.heap.size > 0 ? this.found[this.heap.pop()] : undefined;
  }
}

/**
 * Says whether one node leads to another. It floods regions from both ends, so a goal that is walled in costs what its
 * own side does, on a map of any size. What the floods learn is kept until an edit changes what leads where.
 */
export class Reachability {
  private readonly walk: WalkMap;
  private readonly graph: RegionGraph;
  private districts = new Map<Region, District>();
  /** How many of the map's chunks `survey` has been through since `districts` was last emptied. */
  private surveyed = 0;
  /** The keys of labelled chunks that were edited up to `version`, and not looked at since. */
  private readonly edited = new Set<number>();
  private version: number;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.graph = new RegionGraph(walk);
    this.version = walk.version;
  }

  /** The answer if it takes no work. Both are nodes. */
  known(from: NavPosition, to: NavPosition): boolean | undefined {
    if (this.districts.size === 0 || !this.isCurrent()) return undefined;
    const start = this.graph.find(from);
    const goal = this.graph.find(to);
    return start && goal && (start === goal || this.between(start, goal));
  }

  /** Undefined only where it has given up, because both sides are too large, or an edit has walled up an end. */
  *ask(from: NavPosition, to: NavPosition, budget: Budget): Sliced<boolean | undefined> {
    if (this.graph.chunkCount > MOST_LABELLED_CHUNKS / 2) this.trim();
    for (;;) {
      this.repair(budget);
      const { districts } = this;
      const [start, goal] = [this.regionAt(from, budget), this.regionAt(to, budget)];
      if (!start || !goal) return undefined;
      const [forward, backward] = [new Flood(start, goal), new Flood(goal, start)];
      for (let way = IN; districts === this.districts; way ^= BOTH_WAYS) {
        const known = this.between(start, goal);
        if (known !== undefined || this.graph.chunkCount > MOST_LABELLED_CHUNKS) return known;
        const [flood, other] = way === OUT ? [forward, backward] : [backward, forward];
        const region = flood.next();
        if (region && other.seen.has(region)) return true;
        if (region) this.spread(region, way, flood, budget);
        else if (way === OUT) this.districtOf(start).downstream = flood.seen;
        else this.districtOf(goal).upstream = flood.seen;
        if (budget.left > 0) continue;
        yield;
        this.repair(budget);
        // A wall that has moved past an end leaves the same regions and links, but that end in another region.
        if (this.graph.find(from) !== start || this.graph.find(to) !== goal) break;
      }
    }
  }

  isSurveyed(grid: ChunkGrid): boolean {
    return this.isCurrent() && this.surveyed === grid.count;
  }

  /** Labels every node of a map that has few enough chunks, so that `known` has the answers. */
  *survey(grid: ChunkGrid, budget: Budget): Sliced<void> {
    for (this.repair(budget); this.surveyed < grid.count; this.repair(budget)) {
      const { districts } = this;
      for (const home of this.graph.regionsIn(grid.chunkX(this.surveyed), grid.chunkY(this.surveyed), budget)) {
        if (districts !== this.districts || this.districtOf(home).isWhole) continue;
        const flood = new Flood(home, home);
        for (let region = flood.next(); region && districts === this.districts; region = flood.next()) {
          this.spread(region, BOTH_WAYS, flood, budget);
          if (budget.left > 0) continue;
          yield;
          this.repair(budget);
        }
        if (districts === this.districts) this.close(this.districtOf(home), flood.seen);
      }
      if (districts === this.districts) this.surveyed++;
      if (budget.charge(1)) yield;
    }
  }

  /** Throws unless the regions are as the ground has them, and all that is remembered follows from their links. */
  validate(): void {
    if (!this.isCurrent()) return;
    this.graph.validate(new Budget());
    for (const region of this.districts.keys()) {
      const { isWhole, downstream, upstream } = this.districtOf(region);
      for (const [other, ways] of region.links ?? []) {
        const parted = isWhole && ways === BOTH_WAYS && this.districtOf(other) !== this.districtOf(region);
        const leaks = (ways & OUT && downstream?.has(other) === false) || (ways & IN && upstream?.has(other) === false);
        if (parted || leaks) throw new Error(`A district of chunk ${region.chunkX},${region.chunkY} is not closed.`);
      }
    }
  }

  private between(start: Region, goal: Region): boolean | undefined {
    const home = this.districtOf(start);
    const away = this.districtOf(goal);
    return home === away || (home.downstream?.has(goal) ?? away.upstream?.has(start));
  }

  private regionAt({ x, y, layer }: NavPosition, budget: Budget): Region | undefined {
    return this.walk.isOpen(x, y, layer) ? this.graph.regionAt(x, y, layer, budget) : undefined;
  }

  private spread(region: Region, way: number, flood: Flood, budget: Budget): void {
    for (const [other, ways] of this.graph.linksOf(region, budget)) {
      if (ways === BOTH_WAYS) this.unite(this.districtOf(region), this.districtOf(other));
      if ((ways & way) === way) flood.add(other);
    }
    budget.charge(WORK_PER_REGION);
  }

  /** Notes that `regions` are all of the district. */
  private close(district: District, regions: ReadonlySet<Region>): void {
    let outerWays = 0;
    for (const { links } of regions)
      for (const [other, ways] of links ?? []) if (!regions.has(other)) outerWays |= ways;
    district.isWhole = true;
    if ((outerWays & OUT) === 0) district.downstream = regions;
    if ((outerWays & IN) === 0) district.upstream = regions;
  }

  private districtOf(region: Region): District {
    let district = this.districts.get(region);
    if (!district) {
      district = new District();
      this.districts.set(region, district);
    }
    while (district.parent !== district) district = district.parent;
    return district;
  }

  private unite(a: District, b: District): void {
    if (a === b) return;
    const [larger, smaller] = a.size < b.size ? [b, a] : [a, b];
    smaller.parent = larger;
    larger.size += smaller.size;
    larger.downstream ??= smaller.downstream;
    larger.upstream ??= smaller.upstream;
  }

  private isCurrent(): boolean {
    const { walk } = this;
    if (this.version !== walk.version) {
      for (const key of walk.changedSince(this.version)) if (this.graph.has(key)) this.edited.add(key);
      this.version = walk.version;
    }
    return this.edited.size === 0;
  }

  private repair(budget: Budget): void {
    if (this.isCurrent()) return;
    const places = [...this.edited].map((key) => [chunkXOf(key), chunkYOf(key)] as const);
    this.edited.clear();
    if (places.length <= MOST_COMPARED_CHUNKS && this.graph.relabel(places, budget)) return;
    for (const [chunkX, chunkY] of places) this.graph.forget(chunkX, chunkY);
    this.forgetDistricts();
  }

  /** Makes room for a question on a map that is too large to keep whole. */
  private trim(): void {
    const { width, height } = this.walk.bounds;
    if (((width >> CHUNK_SHIFT) + 4) * ((height >> CHUNK_SHIFT) + 4) <= MOST_LABELLED_CHUNKS) return;
    this.graph.clear();
    this.edited.clear();
    this.forgetDistricts();
  }

  private forgetDistricts(): void {
    this.districts = new Map();
    this.surveyed = 0;
  }
}
