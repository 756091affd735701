import { columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite, ROUGH_NODE } from "../../terrain/walk/walk-chunk.ts";
import { ArcScan } from "./arc-scan.ts";
import { ArcList, LEAP, STAY, TARGET_SHIFT } from "./arcs.ts";
import { BlockFlood } from "./block-flood.ts";
import { BLOCK_SIZE, blockOf, isOnSide, sideOf } from "./blocks.ts";
import { NodeBlock } from "./node-block.ts";
import { BOTH_AXES, NO_JUNCTION, type Tile, type Tiles } from "./tile.ts";

const WORK_PER_NODE = 2;
const WORK_PER_READ = 1 / 8;
const WORK_PER_SETTLED = 1 / 2;
const WORK_PER_LOADED = 1 / 16;
/** Blocks are kept in a table of this many each way, by the low bits of their place. */
const KEPT_BLOCKS = 4;

/** Where an end of a search lies: on a junction that has all its arcs, on even ground, or inside a dense block. */
export type End = "junction" | "even" | "dense";

function isEven(tile: Tile, { x, y, layer }: NavPosition): boolean {
  const slot = tile.chunk.slotOf(columnOf(x, y), layer);
  return !tile.stopsOn(slot, 0) || !tile.stopsOn(slot, 1);
}

/** Works out the arcs of a junction, and those that join the ends of a search to the graph. */
export class ArcFinder {
  /** What the last call found. */
  readonly arcs = new ArcList();
  readonly scan: ArcScan;
  /** Junctions that are as near as their cost says, but that no search has reason to go to from here. */
  private readonly others = new ArcList();
  private readonly tiles: Tiles;
  private readonly diagonals: boolean;
  private readonly flood = new BlockFlood();
  private readonly blocks: (NodeBlock | undefined)[] = Array.from({ length: KEPT_BLOCKS * KEPT_BLOCKS });
  private work = 0;

  constructor(tiles: Tiles, diagonals: boolean) {
    this.tiles = tiles;
    this.diagonals = diagonals;
    this.scan = new ArcScan(tiles, diagonals);
  }

  /** The work done since it was last asked. */
  takeWork(): number {
    const work = this.work + this.scan.takeReads() * WORK_PER_READ;
    this.work = 0;
    return work;
  }

  /** For when tiles have changed, or were missing. */
  forgetBlocks(): void {
    for (const block of this.blocks) if (block) block.places = 0;
  }

  blockAt(blockX: number, blockY: number): NodeBlock {
    const at = (blockY & (KEPT_BLOCKS - 1)) * KEPT_BLOCKS + (blockX & (KEPT_BLOCKS - 1));
    const block = this.blocks[at] ?? new NodeBlock();
    this.blocks[at] = block;
    if (block.places === 0 || block.left !== sideOf(blockX) || block.top !== sideOf(blockY)) {
      block.load(this.tiles, blockX, blockY, this.diagonals);
      this.work += block.places * WORK_PER_LOADED;
    }
    return block;
  }

  /** Returns how many a search may take, which come first. Leaves with `scan` the extents of the ground that they depend on. */
  findAtJunction(tile: Tile, x: number, y: number, layer: number): number {
    const { arcs, others } = this;
    const slot = tile.chunk.slotOf(columnOf(x, y), layer);
    arcs.count = others.count = 0;
    this.work += WORK_PER_NODE;
    this.scan.scan(tile, x, y, layer, tile.axesAt(slot), arcs, others);
    if (tile.dense !== 0 || tile.chunk.rough || tile.landings.length > 0) this.findOnRough(tile, { x, y, layer }, slot);
    const ways = arcs.count;
    for (let i = 0; i < others.count; i++) arcs.add(others.words[i] >> TARGET_SHIFT, 0, others.costs[i]);
    return ways;
  }

  private findOnRough(tile: Tile, node: NavPosition, slot: number): void {
    const { x, y, layer } = node;
    const { chunk } = tile;
    const cost = chunk.costOf(slot);
    if (chunk.flags[slot] & ROUGH_NODE) this.addStepsInto(node, tile, slot);
    for (const leap of chunk.leaps?.get(slot) ?? []) this.addLeap(this.arcs, leap, leap.length, cost);
    for (const landing of tile.landings) {
      if (landing.x === x && landing.y === y && landing.layer === layer)
        this.addLeap(this.others, landing.from, landing.length, cost);
    }
    for (let side = 0; side < 4; side++) {
      if ((side & 1 && !isOnSide(x)) || (side & 2 && !isOnSide(y))) continue;
      const [blockX, blockY] = [blockOf(x) - (side & 1), blockOf(y) - (side >> 1)];
      if (tile.isDense(blockX, blockY)) this.crossBlock(node, blockX, blockY);
    }
  }

  /**
   * Finds the arcs from the start of a search, or `backwards` those to its goal. For one inside a dense block, `flood` is
   * left with the ways.
   */
  findAtEnd(
    tile: Tile,
    node: NavPosition,
    backwards: boolean,
    flood: BlockFlood,
    arcs: ArcList,
    passed?: ArcList,
  ): End {
    // Positions in metres have the same shape, so without this the scan would be compiled for fractions.
    const x = node.x | 0;
    const y = node.y | 0;
    const { layer } = node;
    const slot = tile.chunk.slotOf(columnOf(x, y), layer);
    const axes = tile.axesAt(slot);
    arcs.count = 0;
    if (axes !== 0) arcs.add(tile.junctionAt(slot), STAY, 0);
    if (axes === BOTH_AXES) return "junction";
    if (axes !== 0 || !tile.stopsAt(slot)) {
      this.scan.scan(tile, x, y, layer, BOTH_AXES, arcs, passed);
      return "even";
    }
    this.run(flood, this.blockAt(blockOf(x), blockOf(y)), node, backwards, arcs);
    return "dense";
  }

  /** The cost of the way between two nodes that passes no junction, if both lie on even ground and there is one. */
  costBetween(fromTile: Tile, from: NavPosition, toTile: Tile, to: NavPosition): number {
    if (!isEven(fromTile, from) || !isEven(toTile, to)) return Infinity;
    const metres = this.scan.metresBetween(from, to);
    if (metres === Infinity) return metres;
    return metres * fromTile.chunk.costOf(fromTile.chunk.slotOf(columnOf(from.x, from.y), from.layer));
  }

  /** Finds all the junctions that one sees, whichever way they lie, for a landmark that is placed there. */
  findAllSeen(node: NavPosition): void {
    const { arcs, others } = this;
    others.count = 0;
    this.findAtEnd(this.tiles.tileOf(node.x, node.y), node, false, this.flood, arcs, others);
    for (let i = 0; i < others.count; i++) arcs.add(others.words[i] >> TARGET_SHIFT, 0, others.costs[i]);
  }

  private run(flood: BlockFlood, block: NodeBlock, node: NavPosition, backwards: boolean, arcs: ArcList): void {
    flood.run(block, block.placeOf(node), backwards, arcs);
    this.work += flood.settled * WORK_PER_SETTLED;
  }

  private crossBlock(node: NavPosition, blockX: number, blockY: number): void {
    const block = this.blockAt(blockX, blockY);
    // The block may have been loaded for another junction.
    for (let corner = 0; corner < 4; corner++) {
      this.read(block.left + (corner & 1) * BLOCK_SIZE, block.top + (corner >> 1) * BLOCK_SIZE);
    }
    this.run(this.flood, block, node, false, this.arcs);
    if (!block.twoWay) this.run(this.flood, block, node, true, this.others);
  }

  private addLeap(arcs: ArcList, { x, y, layer }: NavPosition, length: number, cost: number): void {
    const tile = this.read(x, y);
    const junction = tile.junctionOf(x, y, layer);
    if (junction === NO_JUNCTION) return;
    arcs.add(junction, LEAP, (length * (cost + tile.chunk.costOf(tile.chunk.slotOf(columnOf(x, y), layer)))) / 2);
  }

  /** Adds the steps from other junctions that cannot be taken back. */
  private addStepsInto(node: NavPosition, home: Tile, homeSlot: number): void {
    for (let direction = 0; direction < 8; direction++) {
      const [x, y] = [node.x + DIRECTION_X[direction], node.y + DIRECTION_Y[direction]];
      const { chunk } = this.read(x, y);
      for (let layer = chunk.layersIn(columnOf(x, y)) - 1; layer >= 0; layer--) {
        if (!chunk.stepsTo(chunk.slotOf(columnOf(x, y), layer), opposite(direction), node.layer)) continue;
        if (home.chunk.stepsTo(homeSlot, direction, layer)) continue;
        this.addLeap(this.others, { x, y, layer }, direction < 4 ? 1 : Math.SQRT2, home.chunk.costOf(homeSlot));
      }
    }
  }

  private read(x: number, y: number): Tile {
    this.scan.extent.include(x, y);
    return this.tiles.tileOf(x, y);
  }
}
