import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { grown } from "../grown.ts";
import { ARC_STRIDE, type ArcList, ArcPages, PAGE_MASK, PAGE_SHIFT, SMALLEST_PAGE, TARGET_SHIFT } from "./arcs.ts";
import type { Sightings } from "./sightings.ts";
import type { NodeBox } from "./tile-changes.ts";

/** A junction's fields lie side by side, since a search reads them together. */
export const FIELD_SHIFT = 3;
export const X = 0;
export const Y = 1;
/** Its layer, above that the axes on which it counts, and above those its row of `ONWARD`. */
export const LAYER_AND_TURNS = 2;
const AXES_SHIFT = 8;
export const TURNS_SHIFT = 10;
/** How many of its arcs a search may take. The rest only carry the landmarks' distances. */
export const WAY_COUNT = 3;
/** The address of its arcs, or `UNLINKED` or `FREE`. */
export const ARCS = 4;
export const ARC_COUNT = 5;
/** How far the ground that its arcs depend on reaches each way, a byte each: along its row and column, and off them. */
const RAYS = 6;
const AREA = 7;
/** While it is unlinked, the same fields have the address and the count of the arcs that it had. */
const PAST_ARCS = RAYS;
const PAST_COUNT = AREA;

const UNLINKED = -1;
const FREE = -2;
/** Stands for any reach. */
const FARTHEST = 255;

function packReach(x: number, y: number, { left, top, right, bottom }: NodeBox): number {
  const byte = (reach: number, at: number): number => Math.min(reach, FARTHEST) << (8 * at);
  return byte(right - x, 0) | byte(bottom - y, 1) | byte(x - left, 2) | byte(y - top, 3);
}

function reachOf(packed: number, direction: number): number {
  const reach = (packed >> (8 * direction)) & FARTHEST;
  return reach === FARTHEST ? 2 ** 20 : reach;
}

/** Whether a box that starts this far to the east, south, west and north is within a packed reach. */
function reaches(packed: number, east: number, south: number, west: number, north: number): boolean {
  return (
    Math.min(east, FARTHEST) <= (packed & FARTHEST) &&
    Math.min(south, FARTHEST) <= ((packed >> 8) & FARTHEST) &&
    Math.min(west, FARTHEST) <= ((packed >> 16) & FARTHEST) &&
    Math.min(north, FARTHEST) <= packed >>> 24
  );
}

/** The junctions by number, and their arcs. Numbers that are given up are used again. */
export class JunctionTable {
  fields: Int32Array = new Int32Array(256 << FIELD_SHIFT);
  /** No number is this high. */
  end = 0;
  pages = new ArcPages();
  arcCount = 0;
  private free: number[] = [];
  /** Numbers of junctions that are gone, but that past or logged arcs may still name. */
  private retired: number[] = [];
  /** Whether a fork has the same `fields`, so that they must be copied before they are changed. */
  private isShared = false;

  get count(): number {
    return this.numbersInUse - this.retired.length;
  }

  get numbersInUse(): number {
    return this.end - this.free.length;
  }

  fork(): JunctionTable {
    const fork = new JunctionTable();
    [fork.end, fork.arcCount] = [this.end, this.arcCount];
    fork.fields = this.fields;
    fork.isShared = this.isShared = true;
    fork.pages = this.pages.fork();
    fork.free = [...this.free, ...this.retired];
    return fork;
  }

  add(x: number, y: number, layer: number): number {
    this.ownFields();
    const junction = this.free.pop() ?? this.end++;
    const at = junction << FIELD_SHIFT;
    if (at === this.fields.length) this.fields = grown(this.fields, (junction + (junction >> 1)) << FIELD_SHIFT);
    const { fields } = this;
    fields[at + X] = x;
    fields[at + Y] = y;
    fields[at + LAYER_AND_TURNS] = layer;
    fields[at + ARCS] = UNLINKED;
    fields[at + PAST_COUNT] = 0;
    return junction;
  }

  remove(junction: number): void {
    this.unlink(junction);
    this.fields[(junction << FIELD_SHIFT) + ARCS] = FREE;
    this.retired.push(junction);
  }

  /** Lets the numbers of removed junctions be used again. */
  release(): void {
    while (this.retired.length > 0) this.free.push(this.retired.pop() as number);
  }

  nodeOf(junction: number): NavPosition {
    const at = junction << FIELD_SHIFT;
    return { x: this.fields[at + X], y: this.fields[at + Y], layer: this.layerOf(junction) };
  }

  layerOf(junction: number): number {
    return this.fields[(junction << FIELD_SHIFT) + LAYER_AND_TURNS] & ((1 << AXES_SHIFT) - 1);
  }

  /** Of the cheapest of a linked junction's ways that has this word. */
  costOf(junction: number, word: number): number {
    const address = this.fields[(junction << FIELD_SHIFT) + ARCS];
    const words = this.pages.words[address >> PAGE_SHIFT];
    const end = (address & PAGE_MASK) + ARC_STRIDE * this.fields[(junction << FIELD_SHIFT) + WAY_COUNT];
    let cost = Infinity;
    for (let arc = address & PAGE_MASK; arc < end; arc += ARC_STRIDE)
      if (words[arc] === word) cost = Math.min(cost, this.pages.costs[address >> PAGE_SHIFT][arc]);
    return cost;
  }

  isLinked(junction: number): boolean {
    return this.fields[(junction << FIELD_SHIFT) + ARCS] >= 0;
  }

  isUnlinked(junction: number): boolean {
    return this.fields[(junction << FIELD_SHIFT) + ARCS] === UNLINKED;
  }

  /** `rays` and `area` hold all the ground that the arcs depend on. */
  link(junction: number, axes: number, turns: number, arcs: ArcList, ways: number, rays: NodeBox, area: NodeBox): void {
    const fields = this.ownFields();
    const at = junction << FIELD_SHIFT;
    fields[at + LAYER_AND_TURNS] = this.layerOf(junction) | (axes << AXES_SHIFT) | (turns << TURNS_SHIFT);
    fields[at + WAY_COUNT] = ways;
    fields[at + ARCS] = this.pages.add(arcs.words, arcs.costs, 0, arcs.count, 1);
    fields[at + ARC_COUNT] = arcs.count;
    fields[at + RAYS] = packReach(fields[at + X], fields[at + Y], rays);
    fields[at + AREA] = packReach(fields[at + X], fields[at + Y], area);
    this.arcCount += arcs.count;
  }

  unlink(junction: number): void {
    const fields = this.ownFields();
    const at = junction << FIELD_SHIFT;
    this.arcCount -= fields[at + ARC_COUNT];
    fields[at + PAST_ARCS] = fields[at + ARCS];
    fields[at + PAST_COUNT] = fields[at + ARC_COUNT];
    fields[at + ARC_COUNT] = 0;
    fields[at + ARCS] = UNLINKED;
  }

  /** Lists the junction, target and cost of each of `arcs` that an unlinked junction did not have before. */
  listNewArcs(junction: number, arcs: ArcList, list: number[]): void {
    const address = this.fields[(junction << FIELD_SHIFT) + PAST_ARCS];
    const count = this.fields[(junction << FIELD_SHIFT) + PAST_COUNT];
    const words = count > 0 ? this.pages.words[address >> PAGE_SHIFT] : arcs.words;
    const costs = count > 0 ? this.pages.costs[address >> PAGE_SHIFT] : arcs.costs;
    const end = (address & PAGE_MASK) + ARC_STRIDE * count;
    // Arcs are found in much the same order each time.
    for (let arc = 0, next = address & PAGE_MASK; arc < arcs.count; arc++) {
      let at = next;
      while (at < end && words[at] !== arcs.words[arc]) at += ARC_STRIDE;
      if (at < end && costs[at] === arcs.costs[arc]) next = at + ARC_STRIDE;
      else list.push(junction, arcs.words[arc] >> TARGET_SHIFT, arcs.costs[arc]);
    }
  }

  /** Whether it has arcs that depend on ground within `extent`. */
  dependsOn(junction: number, { left, top, right, bottom }: NodeBox): boolean {
    const { fields } = this;
    const at = junction << FIELD_SHIFT;
    const east = left - fields[at + X];
    const south = top - fields[at + Y];
    const west = fields[at + X] - right;
    const north = fields[at + Y] - bottom;
    const isInLine = (east <= 0 && west <= 0) || (south <= 0 && north <= 0);
    if (fields[at + ARCS] < 0) return false;
    if (isInLine && reaches(fields[at + RAYS], east, south, west, north)) return true;
    const axis = east > 0 === south > 0 ? 1 : 2;
    return (
      (isInLine || ((fields[at + LAYER_AND_TURNS] >> AXES_SHIFT) & axis) !== 0) &&
      reaches(fields[at + AREA], east, south, west, north)
    );
  }

  /** Drops the tables of all tiles with a node that a linked junction may see. */
  dropSightings(junction: number, sightings: Sightings): void {
    const { fields } = this;
    const at = junction << FIELD_SHIFT;
    const x = fields[at + X];
    const y = fields[at + Y];
    const rays = fields[at + RAYS];
    const area = fields[at + AREA];
    if (fields[at + ARCS] < 0 || !sightings.isInUse) return;
    sightings.drop(x - reachOf(rays, 2), y, x + reachOf(rays, 0), y);
    sightings.drop(x, y - reachOf(rays, 3), x, y + reachOf(rays, 1));
    const axes = fields[at + LAYER_AND_TURNS] >> AXES_SHIFT;
    const [left, right] = [x - reachOf(area, 2), x + reachOf(area, 0)];
    sightings.drop(axes & 1 ? left : x, y - reachOf(area, 3), axes & 2 ? right : x, y);
    sightings.drop(axes & 2 ? left : x, y, axes & 1 ? right : x, y + reachOf(area, 1));
  }

  /** Gives back the room of dropped arcs once they take more than the others, and returns how many arcs it moved. */
  compact(): number {
    const { pages } = this;
    if (pages.size <= 2 * this.arcCount + 4 * SMALLEST_PAGE) return 0;
    const fields = this.ownFields();
    this.pages = pages.fork(pages.inherited);
    for (let at = 0; at < this.end << FIELD_SHIFT; at += 1 << FIELD_SHIFT) {
      const page = fields[at + ARCS] >> PAGE_SHIFT;
      if (page < pages.inherited) continue;
      const first = fields[at + ARCS] & PAGE_MASK;
      fields[at + ARCS] = this.pages.add(
        pages.words[page],
        pages.costs[page],
        first,
        fields[at + ARC_COUNT],
        ARC_STRIDE,
      );
    }
    return this.pages.size;
  }

  private ownFields(): Int32Array {
    if (this.isShared) this.fields = this.fields.slice(0, (this.end + 64) << FIELD_SHIFT);
    this.isShared = false;
    return this.fields;
  }
}
