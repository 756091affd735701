import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import { RegionLabels } from "./region-labels.ts";

/** The ways that a link between two regions can be taken. */
export const OUT = 1;
export const IN = 2;
export const BOTH_WAYS = OUT | IN;

const WORK_PER_LABELLING = 128;
const WORK_PER_LINKING = 48;

/** A part of one chunk within which a mover can go anywhere and back. */
export class Region {
  readonly chunkX: number;
  readonly chunkY: number;
  /** The neighbours, each with `OUT`, `IN` or both. Undefined until they are asked for. */
  links: Map<Region, number> | undefined;

  constructor(chunkX: number, chunkY: number) {
    this.chunkX = chunkX;
    this.chunkY = chunkY;
  }
}

interface LabelledChunk {
  labels: RegionLabels;
  readonly regions: readonly Region[];
  /** Most chunks have one region, which this gives with no look at the labels. */
  readonly only: Region | undefined;
}

/** The regions of the chunks that have been asked about, and the steps and leaps between them. */
export class RegionGraph {
  private readonly walk: WalkMap;
  private readonly chunks = new Map<number, LabelledChunk>();

  constructor(walk: WalkMap) {
    this.walk = walk;
  }

  get chunkCount(): number {
    return this.chunks.size;
  }

  has(key: number): boolean {
    return this.chunks.has(key);
  }

  clear(): void {
    this.chunks.clear();
  }

  /** The region of a node, if it is open and its chunk has been labelled. */
  find({ x, y, layer }: NavPosition): Region | undefined {
    const known = this.chunks.get(chunkKey(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
    if (!known || !this.walk.isOpen(x, y, layer)) return undefined;
    return known.only ?? known.regions[known.labels.regionOf(this.walk.chunkOf(x, y).slotOf(columnOf(x, y), layer))];
  }

  regionsIn(chunkX: number, chunkY: number, budget: Budget): readonly Region[] {
    return this.label(chunkX, chunkY, budget).regions;
  }

  /** The region of an open node. */
  regionAt(x: number, y: number, layer: number, budget: Budget): Region {
    const { labels, regions } = this.label(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, budget);
    return regions[labels.regionOf(this.walk.chunkOf(x, y).slotOf(columnOf(x, y), layer))];
  }

  linksOf(region: Region, budget: Budget): ReadonlyMap<Region, number> {
    if (!region.links) this.link(region.chunkX, region.chunkY, budget);
    return region.links as Map<Region, number>;
  }

  /** Labels edited chunks again, and returns whether all regions and the links between them are as they were. */
  relabel(places: readonly (readonly [number, number])[], budget: Budget): boolean {
    const before = new Map<Region, Map<Region, number>>();
    for (const [chunkX, chunkY] of places) {
      const known = this.chunks.get(chunkKey(chunkX, chunkY)) as LabelledChunk;
      const labels = RegionLabels.of(this.walk.chunkAt(chunkX, chunkY));
      budget.charge(WORK_PER_LABELLING);
      if (labels.count !== known.labels.count) return false;
      known.labels = labels;
      for (const region of this.regionsAround(chunkX, chunkY)) if (region.links) before.set(region, region.links);
    }
    for (const region of before.keys()) region.links = undefined;
    return [...before].every(([region, links]) => sameLinks(links, this.linksOf(region, budget)));
  }

  forget(chunkX: number, chunkY: number): void {
    for (const region of this.regionsAround(chunkX, chunkY)) region.links = undefined;
    this.chunks.delete(chunkKey(chunkX, chunkY));
  }

  /** Throws unless all labels and links are as the ground has them now. */
  validate(budget: Budget): void {
    for (const { labels, regions } of [...this.chunks.values()]) {
      if (regions.length === 0) continue;
      const { chunkX, chunkY } = regions[0];
      const kept = regions.map(({ links }) => links);
      const fault = new Error(`The regions of chunk ${chunkX},${chunkY} are out of date.`);
      if (RegionLabels.of(this.walk.chunkAt(chunkX, chunkY)).count !== labels.count) throw fault;
      if (!kept[0]) continue;
      this.link(chunkX, chunkY, budget);
      if (!kept.every((links, i) => links && sameLinks(links, this.linksOf(regions[i], budget)))) throw fault;
    }
  }

  private regionsAround(chunkX: number, chunkY: number): Region[] {
    const regions: Region[] = [];
    for (let y = chunkY - 1; y <= chunkY + 1; y++) {
      for (let x = chunkX - 1; x <= chunkX + 1; x++) regions.push(...(this.chunks.get(chunkKey(x, y))?.regions ?? []));
    }
    return regions;
  }

  private label(chunkX: number, chunkY: number, budget: Budget): LabelledChunk {
    const key = chunkKey(chunkX, chunkY);
    let known = this.chunks.get(key);
    if (!known) {
      const labels = RegionLabels.of(this.walk.chunkAt(chunkX, chunkY));
      const regions = Array.from({ length: labels.count }, () => new Region(chunkX, chunkY));
      known = { labels, regions, only: regions.length === 1 ? regions[0] : undefined };
      this.chunks.set(key, known);
      budget.charge(WORK_PER_LABELLING);
    }
    return known;
  }

  private link(chunkX: number, chunkY: number, budget: Budget): void {
    const { walk } = this;
    const { regions } = this.label(chunkX, chunkY, budget);
    for (const region of regions) region.links = new Map();
    const note = (from: Region, to: Region): void => {
      if (from === to) return;
      if (from.chunkX === chunkX && from.chunkY === chunkY) from.links?.set(to, (from.links.get(to) ?? 0) | OUT);
      if (to.chunkX === chunkX && to.chunkY === chunkY) to.links?.set(from, (to.links.get(from) ?? 0) | IN);
    };
    // All eight neighbours are labelled, so that an edit of any is noticed.
    for (let y = chunkY - 1; y <= chunkY + 1; y++) {
      for (let x = chunkX - 1; x <= chunkX + 1; x++) {
        this.label(x, y, budget);
        const chunk = walk.chunkAt(x, y);
        for (const [slot, leaps] of chunk.leaps ?? []) {
          const { labels, regions: origins } = this.label(x, y, budget);
          for (const leap of leaps) {
            const concerns =
              (x === chunkX && y === chunkY) || (leap.x >> CHUNK_SHIFT === chunkX && leap.y >> CHUNK_SHIFT === chunkY);
            if (concerns) note(origins[labels.regionOf(slot)], this.regionAt(leap.x, leap.y, leap.layer, budget));
          }
        }
      }
    }
    // Straight steps are enough, since a diagonal one is allowed only beside them.
    for (let direction = 0; direction < 4; direction++) {
      this.crossBorder(chunkX, chunkY, direction, note);
      this.crossBorder(chunkX + DIRECTION_X[direction], chunkY + DIRECTION_Y[direction], opposite(direction), note);
    }
    if (regions.length > 1 && !walk.chunkAt(chunkX, chunkY).plain) this.crossWithin(chunkX, chunkY, note);
    budget.charge(WORK_PER_LINKING);
  }

  private crossBorder(chunkX: number, chunkY: number, direction: number, note: (from: Region, to: Region) => void) {
    const [dx, dy] = [DIRECTION_X[direction], DIRECTION_Y[direction]];
    const [chunk, next] = [this.walk.chunkAt(chunkX, chunkY), this.walk.chunkAt(chunkX + dx, chunkY + dy)];
    const here = this.chunks.get(chunkKey(chunkX, chunkY)) as LabelledChunk;
    const there = this.chunks.get(chunkKey(chunkX + dx, chunkY + dy)) as LabelledChunk;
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
        if (from !== lastFrom || to !== lastTo) note(here.regions[from], there.regions[to]);
        lastFrom = from;
        lastTo = to;
      }
    }
  }

  /** Notes the one-way steps between regions of one chunk. */
  private crossWithin(chunkX: number, chunkY: number, note: (from: Region, to: Region) => void): void {
    const chunk = this.walk.chunkAt(chunkX, chunkY);
    const { labels, regions } = this.chunks.get(chunkKey(chunkX, chunkY)) as LabelledChunk;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        for (let direction = 0; direction < 4; direction++) {
          const x = (column & CHUNK_MASK) + DIRECTION_X[direction];
          const y = (column >> CHUNK_SHIFT) + DIRECTION_Y[direction];
          if ((chunk.links[slot] & (1 << direction)) === 0 || (x | y) >>> CHUNK_SHIFT !== 0) continue;
          const next = chunk.slotOf(columnOf(x, y), chunk.targetLayer(slot, direction));
          note(regions[labels.regionOf(slot)], regions[labels.regionOf(next)]);
        }
      }
    }
  }
}

function sameLinks(a: ReadonlyMap<Region, number>, b: ReadonlyMap<Region, number>): boolean {
  return a.size === b.size && [...a].every(([region, ways]) => b.get(region) === ways);
}
