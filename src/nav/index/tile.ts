import { countBits } from "../../base/bits.ts";
import { CHUNK_COLUMNS, CHUNK_MASK, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { bareLinks, CORNER_NODE, OPEN_NODE, ROUGH_NODE, type WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { WalkGraph } from "../../terrain/walk/walk-graph.ts";
import { JUNCTIONS, SOLID } from "../../terrain/walk/walk-lanes.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { blockOf, isDenseBlock, isOnSide } from "./blocks.ts";
import { ALL_HALTS, drawHalts } from "./halts.ts";

export const NO_JUNCTION = -1;
/**
 * A path can only wrap round a corner while it heads along one diagonal: axis 0 is south-east and north-west, and axis 1
 * the other. So a junction has a bit for each axis on which it counts, and a ragged wall is not seen from in front.
 */
export const BOTH_AXES = 3;
/** `Tile.marks` has these fields for each 32 slots, and then the junctions' numbers. */
const STOPS = 0;
const ON_AXIS = 1;
const FIRST_NUMBER = 3;
const FIELDS = 4;
/** The most blocks that touch a chunk, along each axis. */
const BLOCKS_ACROSS = 3;

/** A leap that ends in a tile. */
export interface LeapEnd extends NavPosition {
  readonly from: NavPosition;
  readonly length: number;
}

const NO_LANDINGS: readonly LeapEnd[] = [];

/**
 * One chunk's junctions. A junction is a node at which a cheapest path may have to turn: a corner, a rough node, an end
 * of a leap, or a side of a dense block. A stop is a junction, a closed node or the inside of a dense block.
 */
export class Tile {
  readonly chunkX: number = 0;
  readonly chunkY: number = 0;
  readonly key: number;
  /** Of the ground as it was when it was marked. These and `marks` are replaced, never changed, so forks share them. */
  chunk: WalkChunk;
  landings = NO_LANDINGS;
  /** A bit for each block that touches it and is dense. */
  dense = 0;
  marks: Int32Array = ALL_STOPS;
  numbersAt = ALL_STOPS.length;
  /** See halts.ts. */
  halts: Int32Array = ALL_HALTS;
  /** Of its highest column. */
  layers = 1;
  /** By direction, the next tile where the graph has it. */
  beside: (Tile | undefined)[] = [undefined, undefined, undefined, undefined];
  /** Keys of the tiles with a junction whose arcs depend on this one. Replaced, never changed. */
  watchers: readonly number[] = [];
  /** The last key added to `watchers` or found there. */
  lastWatcher = Number.NaN;

  constructor(chunkX: number, chunkY: number, chunk: WalkChunk) {
    this.chunkX = chunkX;
    this.chunkY = chunkY;
    this.key = chunkKey(chunkX, chunkY);
    this.chunk = chunk;
  }

  copy(): Tile {
    const copy = new Tile(this.chunkX, this.chunkY, this.chunk);
    [copy.landings, copy.dense, copy.marks, copy.numbersAt] = [this.landings, this.dense, this.marks, this.numbersAt];
    [copy.halts, copy.layers, copy.watchers] = [this.halts, this.layers, this.watchers];
    return copy;
  }

  get junctions(): Int32Array {
    return this.marks.subarray(this.numbersAt);
  }

  /** The nodes of a row of the lowest floor that are marked otherwise in another marking of the tile. */
  differencesIn(row: number, other: Tile): number {
    let differ = 0;
    for (let at = fieldsOf(row << CHUNK_SHIFT), end = at + FIRST_NUMBER; at < end; at++)
      differ |= this.marks[at] ^ other.marks[at];
    return differ;
  }

  /** A bit for each stop in a row of the lowest floor. */
  stopsIn(row: number): number {
    return this.marks[fieldsOf(row << CHUNK_SHIFT) + STOPS];
  }

  stopsAt(slot: number): boolean {
    return (this.marks[fieldsOf(slot) + STOPS] & (1 << slot)) !== 0;
  }

  stopsOn(slot: number, axis: number): boolean {
    return (stopsAround(this.marks, slot, axis) & (1 << slot)) !== 0;
  }

  /** 0 where there is no junction. */
  axesAt(slot: number): number {
    const at = fieldsOf(slot) + ON_AXIS;
    return ((this.marks[at] >> slot) & 1) | (((this.marks[at + 1] >> slot) & 1) << 1);
  }

  junctionAt(slot: number): number {
    const { marks } = this;
    const at = fieldsOf(slot);
    const word = marks[at + ON_AXIS] | marks[at + ON_AXIS + 1];
    return (word & (1 << slot)) === 0 ? NO_JUNCTION : marks[marks[at + FIRST_NUMBER] + countBits(word & ~(-1 << slot))];
  }

  /** Writes the junctions among the columns `within` a row of the lowest floor, each at `shift` plus its x in the tile. */
  copyJunctions(row: number, within: number, into: Int32Array, shift: number): void {
    const { marks } = this;
    const at = fieldsOf(row << CHUNK_SHIFT);
    const word = marks[at + ON_AXIS] | marks[at + ON_AXIS + 1];
    let number = marks[at + FIRST_NUMBER] + countBits(word & ~(within | -within));
    for (let rest = word & within; rest !== 0; rest &= rest - 1)
      into[shift + 31 - Math.clz32(rest & -rest)] = marks[number++];
  }

  /** The junction at a slot, if it counts on that axis. */
  junctionOn(slot: number, axis: number): number {
    return this.marks[fieldsOf(slot) + ON_AXIS + axis] & (1 << slot) ? this.junctionAt(slot) : NO_JUNCTION;
  }

  /** The junction at a node of this tile, which need not exist. */
  junctionOf(x: number, y: number, layer: number): number {
    const column = columnOf(x, y);
    return layer < this.chunk.layersIn(column) ? this.junctionAt(this.chunk.slotOf(column, layer)) : NO_JUNCTION;
  }

  /** For a block that touches the tile. */
  isDense(blockX: number, blockY: number): boolean {
    return this.dense !== 0 && (this.dense & this.bitOf(blockX, blockY)) !== 0;
  }

  /** Marks the ground as it is now. `numberOf` is asked about each junction. */
  mark(walk: WalkMap, numberOf: (x: number, y: number, layer: number) => number): void {
    const chunk = walk.chunkAt(this.chunkX, this.chunkY);
    this.chunk = chunk;
    this.lookAround(walk);
    this.numbersAt = fieldsOf(chunk.flags.length + CHUNK_MASK);
    const fields = new Int32Array(this.numbersAt);
    if (this.dense === 0 && !chunk.upperStart) this.markRows(fields, walk.diagonals);
    else this.markNodes(fields, walk.diagonals);
    if (chunk.leaps) for (const slot of chunk.leaps.keys()) addJunction(fields, slot, BOTH_AXES);
    for (const { x, y, layer } of this.landings) addJunction(fields, chunk.slotOf(columnOf(x, y), layer), BOTH_AXES);

    const numbers: number[] = [];
    for (let at = 0, column = 0; at < fields.length; at += FIELDS) {
      fields[at + FIRST_NUMBER] = fields.length + numbers.length;
      for (let rest = fields[at + ON_AXIS] | fields[at + ON_AXIS + 1]; rest !== 0; rest &= rest - 1) {
        const slot = (at / FIELDS) * 32 + 31 - Math.clz32(rest & -rest);
        if (slot < CHUNK_COLUMNS || !chunk.upperStart) {
          numbers.push(numberOf(this.xOf(slot), this.yOf(slot), 0));
          continue;
        }
        while (chunk.upperStart[column + 1] <= slot) column++;
        numbers.push(numberOf(this.xOf(column), this.yOf(column), slot - chunk.upperStart[column] + 1));
      }
    }
    this.marks = new Int32Array(fields.length + numbers.length);
    this.marks.set(fields);
    this.marks.set(numbers, fields.length);
    this.layers = 1;
    if (chunk.upperStart) {
      for (let column = 0; column < CHUNK_COLUMNS; column++)
        this.layers = Math.max(this.layers, chunk.layersIn(column));
    }
    this.halts = drawHalts(chunk, this.layers, walk.diagonals, (slot, axis) => stopsAround(fields, slot, axis));
  }

  xOf(column: number): number {
    return (this.chunkX << CHUNK_SHIFT) | (column & CHUNK_MASK);
  }

  yOf(column: number): number {
    return (this.chunkY << CHUNK_SHIFT) | (column >> CHUNK_SHIFT);
  }

  private bitOf(blockX: number, blockY: number): number {
    return 1 << ((blockY - blockOf(this.yOf(0) - 1)) * BLOCKS_ACROSS + blockX - blockOf(this.xOf(0) - 1));
  }

  /** Finds the leaps that land here and the dense blocks, both of which reach into the chunks around. */
  private lookAround(walk: WalkGraph): void {
    let rough = false;
    const landings: LeapEnd[] = [];
    for (let chunkY = this.chunkY - 1; chunkY <= this.chunkY + 1; chunkY++) {
      for (let chunkX = this.chunkX - 1; chunkX <= this.chunkX + 1; chunkX++) {
        const chunk = walk.chunkAt(chunkX, chunkY);
        rough ||= chunk.rough;
        if (chunk.leaps) this.findLandings(chunk, chunkX, chunkY, landings);
      }
    }
    this.landings = landings.length > 0 ? landings : NO_LANDINGS;
    this.dense = 0;
    if (!rough) return;
    const last = CHUNK_COLUMNS - 1;
    for (let blockY = blockOf(this.yOf(0) - 1); blockY <= blockOf(this.yOf(last)); blockY++) {
      for (let blockX = blockOf(this.xOf(0) - 1); blockX <= blockOf(this.xOf(last)); blockX++) {
        if (isDenseBlock(walk, blockX, blockY)) this.dense |= this.bitOf(blockX, blockY);
      }
    }
  }

  private findLandings(chunk: WalkChunk, chunkX: number, chunkY: number, landings: LeapEnd[]): void {
    for (const [slot, leaps] of chunk.leaps ?? []) {
      for (const { x, y, layer, length } of leaps) {
        if (x >> CHUNK_SHIFT !== this.chunkX || y >> CHUNK_SHIFT !== this.chunkY) continue;
        const { column, layer: fromLayer } = chunk.placeOf(slot);
        const fromX = chunkX * CHUNK_SIZE + (column & CHUNK_MASK);
        const from = { x: fromX, y: chunkY * CHUNK_SIZE + (column >> CHUNK_SHIFT), layer: fromLayer };
        landings.push({ x, y, layer, from, length });
      }
    }
  }

  /** The short way, for a single floor with no dense block. */
  private markRows(fields: Int32Array, diagonals: boolean): void {
    const { chunk } = this;
    for (let y = 0; y < CHUNK_SIZE; y++) {
      fields[fieldsOf(y << CHUNK_SHIFT) + STOPS] = chunk.lanes[SOLID + y];
      for (let rest = chunk.lanes[JUNCTIONS + y]; rest !== 0; rest &= rest - 1) {
        const slot = (y << CHUNK_SHIFT) + 31 - Math.clz32(rest & -rest);
        addJunction(fields, slot, axesOf(chunk, slot, diagonals));
      }
    }
  }

  private markNodes(fields: Int32Array, diagonals: boolean): void {
    const { chunk } = this;
    for (let column = 0; column < CHUNK_COLUMNS; column++) {
      const x = this.xOf(column);
      const y = this.yOf(column);
      const inside = this.isDense(blockOf(x), blockOf(y));
      const onSide =
        (isOnSide(x) || isOnSide(y)) &&
        (inside ||
          this.isDense(blockOf(x - 1), blockOf(y)) ||
          this.isDense(blockOf(x), blockOf(y - 1)) ||
          this.isDense(blockOf(x - 1), blockOf(y - 1)));
      for (let layer = chunk.layersIn(column) - 1; layer >= 0; layer--) {
        const slot = chunk.slotOf(column, layer);
        const flags = chunk.flags[slot];
        if ((flags & OPEN_NODE) === 0 || (inside && !onSide)) fields[fieldsOf(slot) + STOPS] |= 1 << slot;
        else if (onSide) addJunction(fields, slot, BOTH_AXES);
        else if (flags & (CORNER_NODE | ROUGH_NODE)) addJunction(fields, slot, axesOf(chunk, slot, diagonals));
      }
    }
  }
}

/** Where the graph's tiles come from. */
export interface Tiles {
  /** The tile with the node (x, y). Where there is none, one that is all stops and has no junction. */
  tileOf(x: number, y: number): Tile;
  /** For a tile that was reached by `beside`, since `tileOf` notes who reads what. */
  noteRead(tile: Tile): void;
}

function fieldsOf(slot: number): number {
  return (slot >> 5) * FIELDS;
}

const ALL_STOPS = new Int32Array(fieldsOf(CHUNK_COLUMNS)).map((_, at) => (at % FIELDS === STOPS ? -1 : 0));

/** The stops among a slot's 32, but for the junctions that count only on the other axis. */
function stopsAround(fields: Int32Array, slot: number, axis: number): number {
  const at = fieldsOf(slot);
  return (fields[at + STOPS] & ~fields[at + ON_AXIS + (axis ^ 1)]) | fields[at + ON_AXIS + axis];
}

/** For a corner or a rough node. A corner counts on the axis that lies across its missing diagonal. */
function axesOf({ flags, links }: WalkChunk, slot: number, diagonals: boolean): number {
  if (flags[slot] & ROUGH_NODE || !diagonals) return BOTH_AXES;
  const missing = bareLinks(links[slot] & 15, 15) & ~links[slot];
  return (missing & 0xa0 ? 1 : 0) | (missing & 0x50 ? 2 : 0);
}

function addJunction(fields: Int32Array, slot: number, axes: number): void {
  const at = fieldsOf(slot);
  fields[at + STOPS] |= 1 << slot;
  fields[at + ON_AXIS] |= (axes & 1) << slot;
  fields[at + ON_AXIS + 1] |= (axes >> 1) << slot;
}
