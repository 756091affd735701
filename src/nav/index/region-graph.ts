import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { Budget } from "../budget.ts";
import { Districts, IN, OUT, Region, UNEXPLORED } from "./districts.ts";
import { RegionLabels } from "./region-labels.ts";

/** For labelling a chunk and linking it. */
const WORK_PER_CHUNK = 176;
export const WORK_PER_REGION = 4;

interface LabelledChunk {
  readonly chunkX: number;
  readonly chunkY: number;
  readonly labels: RegionLabels;
  readonly regions: readonly Region[];
  /** Most chunks have one region, which this gives with no look at the labels. */
  readonly only: Region | undefined;
  /** Whether the eight round it are labelled too. */
  isExplored: boolean;
}

function link(from: Region, to: Region): void {
  if (from === to) return;
  from.links.set(to, (from.links.get(to) ?? 0) | OUT);
  to.links.set(from, (to.links.get(from) ?? 0) | IN);
}

/** The regions of the chunks that have been asked about, and the steps and leaps between them. */
export class RegionGraph {
  /** Grows whenever a repair changes a district that a closure rests on. */
  revision = 0;
  private readonly walk: WalkMap;
  private readonly chunks = new Map<number, LabelledChunk>();
  private readonly districts = new Districts();
  /** What is left to repair, in turn: chunks edited up to `version`, those whose labels are gone, and their regions. */
  private readonly edited = new Set<number>();
  private readonly unlabelled: LabelledChunk[] = [];
  private readonly outdated: Region[] = [];
  private removing: Generator<void, void, void> | undefined;
  private version: number;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.version = walk.version;
  }

  get chunkCount(): number {
    return this.chunks.size;
  }

  /** Whether all is as the ground has it. Nothing but `repair` may be used otherwise. */
  get isCurrent(): boolean {
    const { walk } = this;
    if (this.version !== walk.version) {
      for (const key of walk.changedSince(this.version)) if (this.chunks.has(key)) this.edited.add(key);
      this.version = walk.version;
    }
    return this.edited.size + this.unlabelled.length + this.outdated.length === 0 && !this.removing;
  }

  /** The region of a node, if it is open and its chunk has been labelled. */
  find({ x, y, layer }: NavPosition): Region | undefined {
    const known = this.chunks.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
    if (!known || !this.walk.isOpen(x, y, layer)) return undefined;
    return known.only ?? known.regions[known.labels.regionOf(this.walk.chunkOf(x, y).slotOf(columnOf(x, y), layer))];
  }

  /** The same, labelling its chunk if need be. */
  regionAt(node: NavPosition, budget: Budget): Region | undefined {
    this.label(node.x >> CHUNK_SHIFT, node.y >> CHUNK_SHIFT, false, budget);
    return this.find(node);
  }

  /** Gives a chunk's regions all their links, and returns them. */
  explore(chunkX: number, chunkY: number, budget: Budget): readonly Region[] {
    const chunk = this.label(chunkX, chunkY, false, budget);
    if (chunk.isExplored) return chunk.regions;
    for (let d = 0; d < 8; d++) this.label(chunkX + DIRECTION_X[d], chunkY + DIRECTION_Y[d], false, budget);
    chunk.isExplored = true;
    for (const region of chunk.regions) region.file(region.marks & ~UNEXPLORED);
    return chunk.regions;
  }

  /** Takes in edits while the budget lasts, and returns whether it has them all. */
  repair(budget: Budget): boolean {
    const { districts, unlabelled, outdated } = this;
    districts.isDisturbed = false;
    while (!this.isCurrent && budget.left > 0) {
      if (this.removing) {
        if (this.removing.next().done) this.removing = undefined;
        budget.charge(WORK_PER_REGION);
      } else if (this.edited.size > 0) {
        this.dropLabels();
      } else if (unlabelled.length > 0) {
        const { chunkX, chunkY, isExplored } = unlabelled.pop() as LabelledChunk;
        this.label(chunkX, chunkY, isExplored, budget);
      } else {
        this.removing = districts.remove(outdated.pop() as Region);
      }
    }
    if (districts.isDisturbed) this.revision++;
    return this.isCurrent;
  }

  /** Throws unless the regions, their links and their districts are as labelling afresh makes them. */
  validate(): void {
    const fresh = new RegionGraph(this.walk);
    const twins = new Map<Region, Region>();
    const fault = ({ chunkX, chunkY }: Region | LabelledChunk): Error =>
      new Error(`The regions of chunk ${chunkX},${chunkY} are out of date.`);
    for (const chunk of this.chunks.values()) {
      const { regions } = fresh.label(chunk.chunkX, chunk.chunkY, chunk.isExplored, new Budget());
      if (regions.length !== chunk.regions.length) throw fault(chunk);
      for (const [i, region] of regions.entries()) twins.set(chunk.regions[i], region);
    }
    const pairs = new Map<unknown, unknown>();
    for (const [region, twin] of twins) {
      const [ours, theirs] = [region.district, twin.district];
      const isLinkedAlike = [...region.links].every(([to, ways]) => twin.links.get(twins.get(to) as Region) === ways);
      const isPaired = (pairs.get(ours) ?? theirs) === theirs && (pairs.get(theirs) ?? ours) === ours;
      const isCounted = [OUT, IN].every((way) => ours.isClosed(way) === theirs.isClosed(way));
      if (region.links.size !== twin.links.size || !isLinkedAlike || !isPaired || !isCounted) throw fault(region);
      if (region.marks !== twin.marks || (region.marks !== 0 && !ours.rim?.has(region))) throw fault(region);
      pairs.set(ours, theirs).set(theirs, ours);
      this.validateClosures(region);
    }
  }

  private validateClosures(region: Region): void {
    const { district, chunkX, chunkY } = region;
    for (const [way, closure] of [[OUT, district.downstream] as const, [IN, district.upstream] as const]) {
      if (closure?.revision !== this.revision || district.rim?.values().next().value !== region) continue;
      for (const { rim } of closure.districts) {
        for (const { marks, links } of rim ?? []) {
          const leaks = [...links].some(([to, ways]) => ways === way && !closure.districts.has(to.district));
          if (leaks || marks & UNEXPLORED) throw new Error(`A district of chunk ${chunkX},${chunkY} is not closed.`);
        }
      }
    }
  }

  private dropLabels(): void {
    for (const key of this.edited) {
      const chunk = this.chunks.get(key) as LabelledChunk;
      this.chunks.delete(key);
      this.unlabelled.push(chunk);
      for (const region of chunk.regions) {
        region.isOutdated = true;
        this.outdated.push(region);
      }
    }
    this.edited.clear();
  }

  /** Labels a chunk unless it is already, and links it with those round it that are. */
  label(chunkX: number, chunkY: number, isExplored: boolean, budget: Budget): LabelledChunk {
    const known = this.chunks.get(chunkKey(chunkX, chunkY));
    if (known) return known;
    const walkChunk = this.walk.chunkAt(chunkX, chunkY);
    const labels = RegionLabels.of(walkChunk);
    const regions = Array.from({ length: labels.count }, () => new Region(chunkX, chunkY));
    const chunk = { chunkX, chunkY, labels, regions, only: regions.length === 1 ? regions[0] : undefined, isExplored };
    this.chunks.set(chunkKey(chunkX, chunkY), chunk);
    if (regions.length > 1 && !walkChunk.plain) this.crossWithin(chunk);
    this.leap(chunk, chunk);
    for (let direction = 0; direction < 8 && regions.length > 0; direction++) {
      const other = this.chunks.get(chunkKey(chunkX + DIRECTION_X[direction], chunkY + DIRECTION_Y[direction]));
      if (!other) continue;
      this.leap(chunk, other);
      this.leap(other, chunk);
      // Straight steps are enough, since a diagonal one is allowed only beside them.
      if (direction >= 4) continue;
      this.crossBorder(chunk, other, direction);
      this.crossBorder(other, chunk, opposite(direction));
    }
    for (const region of regions) this.districts.admit(region, isExplored);
    budget.charge(WORK_PER_CHUNK + regions.length * WORK_PER_REGION);
    return chunk;
  }

  private leap(from: LabelledChunk, to: LabelledChunk): void {
    for (const [slot, leaps] of this.walk.chunkAt(from.chunkX, from.chunkY).leaps ?? []) {
      for (const leap of leaps) {
        if (leap.x >> CHUNK_SHIFT === to.chunkX && leap.y >> CHUNK_SHIFT === to.chunkY)
          link(from.regions[from.labels.regionOf(slot)], this.find(leap) as Region);
      }
    }
  }

  private crossBorder(here: LabelledChunk, there: LabelledChunk, direction: number): void {
    const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
    const [chunk, next] = [this.walk.chunkAt(here.chunkX, here.chunkY), this.walk.chunkAt(there.chunkX, there.chunkY)];
    const edge = direction < 2 ? CHUNK_MASK : 0;
    let [lastFrom, lastTo] = [-1, -1];
    for (let i = 0; i < CHUNK_SIZE; i++) {
      const x = dx === 0 ? i : edge;
      const y = dx === 0 ? edge : i;
      for (let layer = chunk.layersIn(columnOf(x, y)) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(columnOf(x, y), layer);
        if ((chunk.links[slot] & (1 << direction)) === 0) continue;
        const from = here.labels.regionOf(slot);
        const to = there.labels.regionOf(next.slotOf(columnOf(x + dx, y + dy), chunk.targetLayer(slot, direction)));
        if (from !== lastFrom || to !== lastTo) link(here.regions[from], there.regions[to]);
        lastFrom = from;
        lastTo = to;
      }
    }
  }

  /** Links the regions of one chunk that one-way steps lead between. */
  private crossWithin({ chunkX, chunkY, labels, regions }: LabelledChunk): void {
    const chunk = this.walk.chunkAt(chunkX, chunkY);
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        for (let direction = 0; direction < 4; direction++) {
          const x = (column & CHUNK_MASK) + DIRECTION_X[direction];
          const y = (column >> CHUNK_SHIFT) + DIRECTION_Y[direction];
          if ((chunk.links[slot] & (1 << direction)) === 0 || (x | y) >>> CHUNK_SHIFT !== 0) continue;
          const next = chunk.slotOf(columnOf(x, y), chunk.targetLayer(slot, direction));
          link(regions[labels.regionOf(slot)], regions[labels.regionOf(next)]);
        }
      }
    }
  }
}
