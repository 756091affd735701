import { CHUNK_MASK, columnOf } from "../../terrain/chunk.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, ONE_WAY_NODE } from "../../terrain/walk/walk-chunk.ts";
import { ORDINARY_COSTS } from "../grid/frontier.ts";
import { grown } from "../grown.ts";
import { turnsOf } from "./arcs.ts";
import { BLOCK_SIZE, sideOf } from "./blocks.ts";
import { NO_JUNCTION, type Tile, type Tiles } from "./tile.ts";

export const SIDE = BLOCK_SIZE + 1;
export const AREA = SIDE * SIDE;
export const STRIDES = Int32Array.from(DIRECTION_X, (dx, direction) => dx + DIRECTION_Y[direction] * SIDE);
/** By column of a block, the directions that stay within it. */
export const INWARD = Uint8Array.from({ length: AREA }, (_, at) => {
  const within = (along: number, step: number): boolean => along + step >= 0 && along + step < SIDE;
  const stays = (d: number): boolean =>
    within(at % SIDE, DIRECTION_X[d]) && within(Math.floor(at / SIDE), DIRECTION_Y[d]);
  return DIRECTION_X.reduce((links, _dx, d) => (stays(d) ? links | (1 << d) : links), 0);
});

/** A copy of one block's nodes, sides included. A place is `layer * AREA + row * SIDE + column`. */
export class NodeBlock {
  left = 0;
  top = 0;
  places = 0;
  links = new Uint8Array(AREA);
  /** Its row of `STEPS_ONWARD`. */
  turns = new Uint8Array(AREA);
  /** Half the cost of a metre, which is what a node adds to a step. */
  halfCosts = new Float32Array(AREA);
  junctions = new Int32Array(AREA);
  /** At `place * 8 + direction`, where the step leads. Kept only if `layered`. */
  targets = new Int32Array(0);
  layered = false;
  /** Whether every step can be taken back. */
  twoWay = true;
  cheapest = 1.5;

  load(tiles: Tiles, blockX: number, blockY: number, diagonals: boolean): void {
    const left = sideOf(blockX);
    const top = sideOf(blockY);
    this.left = left;
    this.top = top;
    this.places = AREA;
    this.layered = false;
    this.twoWay = true;
    this.cheapest = Infinity;
    for (let y = top; y < top + SIDE; y = (y | CHUNK_MASK) + 1) {
      for (let x = left; x < left + SIDE; x = (x | CHUNK_MASK) + 1) {
        const tile = tiles.tileOf(x, y);
        const right = Math.min(left + SIDE, (x | CHUNK_MASK) + 1);
        const bottom = Math.min(top + SIDE, (y | CHUNK_MASK) + 1);
        this.loadLowest(tile, x, y, right, bottom, diagonals);
        if (tile.layers > 1) this.loadUpper(tile, x, y, right, bottom, diagonals);
      }
    }
    if (this.layered) this.loadTargets(tiles);
  }

  placeOf({ x, y, layer }: NavPosition): number {
    return layer * AREA + (y - this.top) * SIDE + x - this.left;
  }

  targetOf(place: number, direction: number): number {
    return this.layered ? this.targets[place * 8 + direction] : place + STRIDES[direction];
  }

  /** Copies the lowest floor of the part that lies in one tile. Most of the time of a short search can go here. */
  private loadLowest(tile: Tile, left: number, top: number, right: number, bottom: number, diagonals: boolean): void {
    const { links, turns, halfCosts, junctions } = this;
    const { flags, links: allLinks, costs = ORDINARY_COSTS } = tile.chunk;
    const anyTurn = diagonals ? 0 : ONE_WAY_NODE;
    const within = (-1 << left) & (-1 >>> -right);
    let { cheapest } = this;
    let allFlags = 0;
    for (let y = top; y < bottom; y++) {
      const first = columnOf(left, y);
      const shift = (y - this.top) * SIDE + left - this.left - first;
      for (let slot = first, end = first + right - left; slot < end; slot++) {
        const cost = costs[slot];
        links[slot + shift] = allLinks[slot] & INWARD[slot + shift];
        turns[slot + shift] = turnsOf(flags[slot] | anyTurn, allLinks[slot]);
        halfCosts[slot + shift] = cost * 0.5;
        junctions[slot + shift] = NO_JUNCTION;
        if (cost < cheapest) cheapest = cost;
        allFlags |= flags[slot];
      }
      tile.copyJunctions(y & CHUNK_MASK, within, junctions, shift + columnOf(0, y));
    }
    this.cheapest = cheapest;
    if (allFlags & ONE_WAY_NODE) this.twoWay = false;
  }

  private loadUpper(tile: Tile, left: number, top: number, right: number, bottom: number, diagonals: boolean): void {
    const { chunk } = tile;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const at = (y - this.top) * SIDE + x - this.left;
        const layers = chunk.layersIn(columnOf(x, y));
        if (layers > 1) this.makeRoom(layers * AREA);
        for (let layer = 1, place = at + AREA; layer < layers; layer++, place += AREA) {
          const slot = chunk.slotOf(columnOf(x, y), layer);
          this.links[place] = chunk.links[slot] & INWARD[at];
          this.turns[place] = turnsOf(chunk.flags[slot] | (diagonals ? 0 : ONE_WAY_NODE), chunk.links[slot]);
          this.halfCosts[place] = chunk.costOf(slot) / 2;
          this.junctions[place] = tile.junctionAt(slot);
          this.cheapest = Math.min(this.cheapest, chunk.costOf(slot));
          if (chunk.flags[slot] & ONE_WAY_NODE) this.twoWay = false;
        }
      }
    }
  }

  private makeRoom(places: number): void {
    this.layered = true;
    if (places <= this.places) return;
    if (places > this.links.length) {
      this.links = grown(this.links, places);
      this.turns = grown(this.turns, places);
      this.halfCosts = grown(this.halfCosts, places);
      this.junctions = grown(this.junctions, places);
      this.targets = new Int32Array(8 * places);
    }
    this.links.fill(0, this.places, places);
    this.places = places;
  }

  private loadTargets(tiles: Tiles): void {
    for (let place = 0; place < this.places; place++) {
      if (this.links[place] === 0) continue;
      const at = place % AREA;
      const x = this.left + (at % SIDE);
      const y = this.top + ((at / SIDE) | 0);
      const { chunk } = tiles.tileOf(x, y);
      const slot = chunk.slotOf(columnOf(x, y), (place - at) / AREA);
      for (let d = 0; d < 8; d++) this.targets[place * 8 + d] = at + STRIDES[d] + AREA * chunk.targetLayer(slot, d);
    }
  }
}
