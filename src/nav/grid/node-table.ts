import { CHUNK_COLUMNS, CHUNK_SHIFT, columnOf } from "../../terrain/chunk.ts";
import { grown } from "../grown.ts";
import { NO_PAGE, PageDirectory } from "./page-directory.ts";

export const NO_NODE = -1;

const FIRST_CAPACITY = 256;
const FIRST_PAGES = 4;
const LAST_BASE = 2 ** 30;
/** A page and the chunk behind it take about as much memory as this many nodes. */
const NODES_PER_PAGE = 64;

/**
 * Numbers the nodes that a search meets, from 0 up. It has a page of places for each layer of each chunk entered,
 * so its memory follows the search, not the terrain.
 */
export class NodeTable {
  count = 0;
  xs = new Int32Array(FIRST_CAPACITY);
  ys = new Int32Array(FIRST_CAPACITY);
  layers = new Uint8Array(FIRST_CAPACITY);
  /** By node, its place. */
  homes = new Int32Array(FIRST_CAPACITY);
  /** By place, `base` + the node there. Raising `base` empties them all without touching them. */
  places = new Int32Array(FIRST_PAGES * CHUNK_COLUMNS);
  base = 1;
  readonly directory = new PageDirectory();

  /** The memory in use, counted in nodes. */
  get load(): number {
    return Math.max(this.count, this.directory.count * NODES_PER_PAGE);
  }

  clear(): void {
    this.directory.clear();
    this.base += this.count;
    this.count = 0;
    if (this.base < LAST_BASE) return;
    this.places.fill(0);
    this.base = 1;
  }

  /** The node's number, or `NO_NODE`. */
  find(x: number, y: number, layer: number): number {
    const page = this.directory.find(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, layer);
    return page === NO_PAGE
      ? NO_NODE
      : Math.max(NO_NODE, this.places[page * CHUNK_COLUMNS + columnOf(x, y)] - this.base);
  }

  /** The places of a chunk's layer are in the order of its columns. */
  private placeOf(x: number, y: number, layer: number): number {
    const first = this.directory.add(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, layer) * CHUNK_COLUMNS;
    if (first === this.places.length) this.places = grown(this.places, 2 * first);
    return first + columnOf(x, y);
  }

  /** The node's number, which is the old `count` if it is new. */
  add(x: number, y: number, layer: number): number {
    return this.addAt(this.placeOf(x, y, layer), x, y, layer);
  }

  /** The same for a node whose place is known from a neighbour's. */
  addAt(place: number, x: number, y: number, layer: number): number {
    const known = this.places[place] - this.base;
    if (known >= 0) return known;
    const node = this.count++;
    if (node === this.xs.length) this.grow(2 * node);
    this.xs[node] = x;
    this.ys[node] = y;
    this.layers[node] = layer;
    this.homes[node] = place;
    this.places[place] = this.base + node;
    return node;
  }

  private grow(capacity: number): void {
    this.xs = grown(this.xs, capacity);
    this.ys = grown(this.ys, capacity);
    this.layers = grown(this.layers, capacity);
    this.homes = grown(this.homes, capacity);
  }
}
